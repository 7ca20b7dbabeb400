"""PyTorch's fused LSTM and GRU."""

from __future__ import annotations

import warnings

import torch

from .native import Tensor


def fused_recurrence(x: Tensor, states: list[Tensor], weights: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """An LSTM for two states, a GRU for one. `x` has time first, and `weights` the target's layout."""
    starts = [state.unsqueeze(0).contiguous() for state in states]
    kernel, start = (torch.lstm, starts) if len(starts) == 2 else (torch.gru, starts[0])
    with warnings.catch_warnings():
        # The weights keep Keras's layout, so cuDNN has to copy them into its own.
        warnings.filterwarnings("ignore", "RNN module weights are not part")
        outputs, *ends = kernel(x, start, weights, True, 1, 0.0, torch.is_grad_enabled(), False, False)
    return outputs, [end[0] for end in ends]
