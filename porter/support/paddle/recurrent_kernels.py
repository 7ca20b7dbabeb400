"""Paddle's fused LSTM and GRU."""

from __future__ import annotations

import paddle

from .native import Tensor


def fused_recurrence(x: Tensor, states: list[Tensor], weights: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """An LSTM for two states, a GRU for one. `x` has time first, and `weights` the target's layout."""
    starts = [state.unsqueeze(0).contiguous() for state in states]
    mode, sizes = "LSTM" if len(starts) == 2 else "GRU", (x.shape[-1], states[0].shape[-1])
    scratch, inference = paddle.zeros([0], paddle.uint8), not paddle.is_grad_enabled()
    # The op behind paddle.nn.LSTM, which itself runs only on weights of its own.
    outputs, _, ends = paddle._C_ops.rnn(
        x.contiguous(), starts, weights, None, scratch, 0.0, False, *sizes, 1, mode, 0, inference
    )
    return outputs, [end[0] for end in ends]
