"""Clipping by norm. A sparse gradient is measured by its rows, before equal indices are summed."""

from __future__ import annotations

import math
from collections.abc import Iterable

from .kinds import IntsLike, TensorLike
from .native import Tensor, convert, xp
from .slices import attach_rows, is_sliced, map_rows, rows_or_all
from .tensors import int_list, tensor


def clip_by_norm(t: TensorLike, clip_norm: TensorLike, axes: IntsLike = None) -> Tensor:
    def clip(values: Tensor) -> Tensor:
        limit = tensor(clip_norm, values.dtype)
        squares = values * values
        if over := list(range(values.ndim)) if axes is None else int_list(axes):
            squares = squares.sum(over, keepdim=True)
        positive, unlimited = squares > 0, xp.isinf(limit)
        # The inner `where` keeps the root's infinite slope at zero out of the gradient.
        norm = xp.where(positive, xp.sqrt(xp.where(positive, squares, xp.ones_like(squares))), squares)
        limit = xp.where(unlimited, xp.ones_like(limit), xp.clamp(limit, min=0))
        return xp.where(unlimited, values, values * limit / xp.where(norm >= limit, norm, limit))

    return map_rows(clip, t)


def global_norm(t_list: Iterable[TensorLike]) -> Tensor:
    values = [rows_or_all(item) for item in t_list if item is not None]
    if not values:
        return tensor(0.0)
    return xp.sqrt(xp.stack([(item * item).sum() for item in values]).sum())


def clip_by_global_norm(
    t_list: Iterable[TensorLike], clip_norm: TensorLike, use_norm: TensorLike = None
) -> tuple[list[Tensor], Tensor]:
    items = list(t_list)
    norm = global_norm(items) if use_norm is None else tensor(use_norm)
    if isinstance(clip_norm, (int, float)) and math.isfinite(clip_norm) and clip_norm:
        scale = clip_norm * xp.clamp(1 / norm, max=1 / clip_norm)
    else:
        limit = tensor(clip_norm, norm.dtype)
        scale = xp.where(xp.isinf(limit), xp.ones_like(norm), limit * xp.minimum(1 / norm, 1 / limit))
    scale = scale + (norm - norm)  # a norm that is not finite turns everything into NaN
    return [None if item is None else scaled(item, scale) for item in items], norm


def scaled(value: TensorLike, scale: Tensor) -> Tensor:
    """Multiply by a scalar, keeping the rows of a sparse gradient."""
    if is_sliced(value) and not isinstance(value, xp.Tensor):
        return map_rows(lambda rows: rows * convert(scale, rows.dtype), value)
    value = tensor(value)
    scale = convert(scale, value.dtype)
    return (
        attach_rows(value * scale, value.values * scale, value.indices) if is_sliced(value) else value * scale
    )


def clip_by_average_norm(t: TensorLike, clip_norm: TensorLike) -> Tensor:
    t = tensor(t)
    limit = tensor(clip_norm, t.dtype)
    return t * limit * xp.minimum(xp.rsqrt((t * t).sum()) * math.prod(t.shape), 1 / limit)
