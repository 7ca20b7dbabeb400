"""Every random number of a port is drawn here: from the active stream, or else by the target."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from ..plain.streams import active_stream, stateless
from .native import TARGET, DType, Tensor, convert, from_array, to_array, xp


def seeded(seed: int | None) -> AbstractContextManager[None]:
    """Draws in the block start from `seed`, and leave the global stream alone. None has no effect."""
    return nullcontext() if seed is None else stateless(seed)


def _unit(shape: Sequence[int], dtype: DType) -> Tensor:
    if (stream := active_stream()) is None:
        return xp.rand(list(shape), dtype=dtype)
    return convert(
        from_array(stream.random(tuple(shape), "float64" if dtype == xp.float64 else "float32")), dtype
    )


def draw_uniform(shape: Sequence[int], low: float, high: float, dtype: DType) -> Tensor:
    return _unit(shape, dtype) * (high - low) + low


def draw_normal(shape: Sequence[int], mean: float, stddev: float, dtype: DType) -> Tensor:
    if (stream := active_stream()) is None:
        return xp.randn(list(shape), dtype=dtype) * stddev + mean
    return convert(from_array(stream.standard_normal(tuple(shape))), dtype) * stddev + mean


def draw_truncated_normal(shape: Sequence[int], mean: float, stddev: float, dtype: DType) -> Tensor:
    """A normal draw, cut at two standard deviations."""
    inside = math.erf(2 / math.sqrt(2))
    standard = xp.erfinv((_unit(shape, xp.float64) * 2 - 1) * inside) * math.sqrt(2)
    return convert(standard * stddev + mean, dtype)


def draw_integers(shape: Sequence[int], low: int, high: int, dtype: DType) -> Tensor:
    stream = active_stream()
    # Paddle's bounds are 32 bits wide, and it cannot draw a scalar.
    if stream is None and TARGET == "paddle" and (max(abs(low), abs(high)) >= 2**31 or not len(shape)):
        stream = _host_stream()
    if stream is None:
        return convert(xp.randint(low, high, list(shape)), dtype)
    return convert(from_array(stream.integers(low, high, tuple(shape))), dtype)


def draw_keep_mask(shape: Sequence[int], keep: float) -> Tensor:
    """A boolean mask, true with probability `keep`."""
    return _unit(shape, xp.float32) < keep


def draw_permutation(count: int) -> list[int]:
    if (stream := active_stream()) is not None:
        return stream.permutation(count).tolist()
    return xp.randperm(count).tolist() if count else []


def host_seed() -> int:
    """The seed of a numpy stream, for distributions that are sampled on the host."""
    return int(to_array(draw_integers([1], 0, 2**31 - 1, xp.int64))[0])


def _host_stream() -> np.random.Generator:
    return np.random.default_rng(xp.randint(0, 2**31 - 1, [2]).tolist())
