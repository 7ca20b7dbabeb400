"""Every random number of a port is drawn here."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .native import DType, Tensor, convert, xp


def draw_uniform(shape: Sequence[int], low: float, high: float, dtype: DType) -> Tensor:
    return xp.rand(list(shape), dtype=dtype) * (high - low) + low


def draw_normal(shape: Sequence[int], mean: float, stddev: float, dtype: DType) -> Tensor:
    return xp.randn(list(shape), dtype=dtype) * stddev + mean


def draw_truncated_normal(shape: Sequence[int], mean: float, stddev: float, dtype: DType) -> Tensor:
    """A normal draw, cut at two standard deviations."""
    inside = math.erf(2 / math.sqrt(2))
    standard = xp.erfinv((xp.rand(list(shape), dtype=xp.float64) * 2 - 1) * inside) * math.sqrt(2)
    return convert(standard * stddev + mean, dtype)


def draw_integers(shape: Sequence[int], low: int, high: int, dtype: DType) -> Tensor:
    return convert(xp.randint(low, high, list(shape)), dtype)


def draw_keep_mask(shape: Sequence[int], keep: float) -> Tensor:
    """A boolean mask, true with probability `keep`."""
    return xp.rand(list(shape)) < keep


def draw_permutation(count: int) -> list[int]:
    return xp.randperm(count).tolist() if count else []
