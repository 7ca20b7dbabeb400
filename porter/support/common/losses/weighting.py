"""How Keras lines up the ranks of labels, predictions, masks and weights."""

from __future__ import annotations

from ...plain.keras.settings import is_keras3
from ..native import Tensor, xp


def aligned(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Drop a last axis of 1 that only one has. Keras 3 gives it to the other, if that is a vector."""
    if x.ndim == y.ndim + 1 and x.shape[-1] == 1:
        return (x, y.unsqueeze(-1)) if y.ndim == 1 and is_keras3() else (x.squeeze(-1), y)
    return aligned(y, x)[::-1] if y.ndim == x.ndim + 1 and y.shape[-1] == 1 else (x, y)


def with_weights(values: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    if is_keras3():
        return aligned(values, weights)
    if weights.ndim and abs(values.ndim - weights.ndim) == 1:
        return values, weights.unsqueeze(-1) if weights.ndim < values.ndim else weights.squeeze(-1)
    return values, weights


def masked(weights: Tensor | None, mask: Tensor) -> Tensor:
    if weights is None:
        return mask
    mask, weights = with_weights(mask, weights)
    return mask * weights


def ratio(x: Tensor, y: Tensor) -> Tensor:
    """x / y, and 0 where y is 0."""
    zero = y == 0
    quotient = x / xp.where(zero, xp.ones_like(y), y)
    return xp.where(zero, xp.zeros_like(quotient), quotient)
