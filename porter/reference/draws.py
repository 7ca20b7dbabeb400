"""Every random number of the reference is drawn here, so that parity can hand it to the port."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from porter.support.plain.streams import active_stream, stateless

from .core import Tensor, as_dtype

_generator = np.random.default_rng()


def reseed(seed: int | None) -> None:
    global _generator
    _generator = np.random.default_rng(seed)


def seeded(seed: int | None) -> AbstractContextManager[None]:
    """Draws in the block start from `seed`, and leave the global stream alone. None has no effect."""
    return nullcontext() if seed is None else stateless(seed)


def _stream() -> np.random.Generator:
    return active_stream() or _generator


def _typed(values: Any, dtype: Any) -> Tensor:
    return Tensor(np.asarray(values).astype(as_dtype(dtype).numpy))


def draw_uniform(shape: Sequence[int], low: float, high: float, dtype: Any) -> Tensor:
    unit = _stream().random(tuple(shape), np.float64 if as_dtype(dtype).size == 8 else np.float32)
    return _typed(unit * (high - low) + low, dtype)


def draw_normal(shape: Sequence[int], mean: float, stddev: float, dtype: Any) -> Tensor:
    return _typed(_stream().standard_normal(tuple(shape)) * stddev + mean, dtype)


def draw_truncated_normal(shape: Sequence[int], mean: float, stddev: float, dtype: Any) -> Tensor:
    """A normal draw, cut at two standard deviations."""
    standard = np.asarray(_stream().standard_normal(tuple(shape)))
    while (outside := np.abs(standard) > 2).any():
        standard[outside] = _stream().standard_normal(int(outside.sum()))
    return _typed(standard * stddev + mean, dtype)


def draw_integers(shape: Sequence[int], low: int, high: int, dtype: Any) -> Tensor:
    return _typed(_stream().integers(low, high, tuple(shape)), dtype)


def draw_keep_mask(shape: Sequence[int], keep: float) -> Tensor:
    """A boolean mask, true with probability `keep`."""
    return Tensor(_stream().random(tuple(shape), np.float32) < keep)


def draw_permutation(count: int) -> list[int]:
    return _stream().permutation(count).tolist()


def host_seed() -> int:
    """The seed of a numpy stream, for distributions that both sides sample with numpy."""
    return int(draw_integers([1], 0, 2**31 - 1, "int64"))
