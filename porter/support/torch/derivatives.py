"""PyTorch's kernels have derivatives of every order, and need no help."""

from __future__ import annotations

from collections.abc import Callable

from .native import Tensor


def with_exact_orders(function: Callable[[Tensor, Tensor], Tensor], x: Tensor, weight: Tensor) -> Tensor:
    return function(x, weight)
