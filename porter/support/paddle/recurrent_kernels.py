"""Paddle's fused LSTM and GRU."""

from __future__ import annotations

import math

import paddle

from .native import Tensor


def fused_recurrence(x: Tensor, states: list[Tensor], weights: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """An LSTM for two states, a GRU for one. `x` has time first, and `weights` the target's layout."""
    inference = not paddle.is_grad_enabled()
    operands = [x, *(state.unsqueeze(0) for state in states), *weights]
    x, *others = [operand.contiguous() for operand in (operands if inference else _tied(operands))]
    starts, weights = others[: len(states)], others[len(states) :]
    mode, sizes = "LSTM" if len(starts) == 2 else "GRU", (x.shape[-1], states[0].shape[-1])
    scratch = paddle.zeros([0], paddle.uint8)
    # The op behind paddle.nn.LSTM, which itself runs only on weights of its own.
    outputs, _, ends = paddle._C_ops.rnn(
        x, starts, weights, None, scratch, 0.0, False, *sizes, 1, mode, 0, inference
    )
    return outputs, [end[0] for end in ends]


def _tied(operands: list[Tensor]) -> list[Tensor]:
    """Copies that all need a gradient if one does: the backward kernel fails when any is left out."""
    joined = paddle.concat([operand.flatten() for operand in operands])
    parts = paddle.split(joined, [math.prod(operand.shape) for operand in operands])
    return [part.reshape(operand.shape) for part, operand in zip(parts, operands)]
