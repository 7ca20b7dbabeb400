"""Every random number of the reference is drawn here, so that parity can hand it to the port."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .core import Tensor, as_dtype

_generator = np.random.default_rng()


def reseed(seed: int | None) -> None:
    global _generator
    _generator = np.random.default_rng(seed)


def _typed(values: Any, dtype: Any) -> Tensor:
    return Tensor(np.asarray(values).astype(as_dtype(dtype).numpy))


def draw_uniform(shape: Sequence[int], low: float, high: float, dtype: Any) -> Tensor:
    unit = _generator.random(tuple(shape), np.float64 if as_dtype(dtype).size == 8 else np.float32)
    return _typed(unit * (high - low) + low, dtype)


def draw_normal(shape: Sequence[int], mean: float, stddev: float, dtype: Any) -> Tensor:
    return _typed(_generator.standard_normal(tuple(shape)) * stddev + mean, dtype)


def draw_truncated_normal(shape: Sequence[int], mean: float, stddev: float, dtype: Any) -> Tensor:
    """A normal draw, cut at two standard deviations."""
    standard = np.asarray(_generator.standard_normal(tuple(shape)))
    while (outside := np.abs(standard) > 2).any():
        standard[outside] = _generator.standard_normal(int(outside.sum()))
    return _typed(standard * stddev + mean, dtype)


def draw_integers(shape: Sequence[int], low: int, high: int, dtype: Any) -> Tensor:
    return _typed(_generator.integers(low, high, tuple(shape)), dtype)


def draw_keep_mask(shape: Sequence[int], keep: float) -> Tensor:
    """A boolean mask, true with probability `keep`."""
    return Tensor(_generator.random(tuple(shape)) < keep)


def draw_permutation(count: int) -> list[int]:
    return _generator.permutation(count).tolist()
