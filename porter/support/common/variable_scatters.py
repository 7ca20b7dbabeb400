"""The methods of a variable that read or change some of its rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .kinds import TensorLike
from .native import Tensor, Variable, xp
from .segments import (
    tensor_scatter_nd_add,
    tensor_scatter_nd_max,
    tensor_scatter_nd_min,
    tensor_scatter_nd_sub,
    tensor_scatter_nd_update,
    unsorted_segment_prod,
)
from .slices import gather_rows, is_sliced
from .tensors import tensor
from .variables import assign


def _rows(ref: Variable, delta: Any, updates: TensorLike) -> tuple[Tensor, Tensor]:
    """Flat indices and their rows, from IndexedSlices or from TensorFlow 1's `indices, updates`."""
    if updates is None:
        if not is_sliced(delta):
            raise TypeError(f"a scatter needs IndexedSlices, not {type(delta).__name__}")
        delta, updates = delta.indices, delta.values
    indices, tail = tensor(delta, "int64"), list(ref.shape[1:])
    rows = xp.broadcast_to(tensor(updates, ref.dtype).detach(), [*indices.shape, *tail])
    return indices.reshape([-1]), rows.reshape([-1, *tail])


def _scatter(change: Callable[..., Tensor], ref: Variable, delta: Any, updates: TensorLike) -> Variable:
    indices, rows = _rows(ref, delta, updates)
    return assign(ref, change(ref.detach(), indices[:, None], rows))


def _factors(ref: Variable, delta: Any, updates: TensorLike) -> Tensor:
    indices, rows = _rows(ref, delta, updates)
    return unsorted_segment_prod(rows, indices, ref.shape[0])


def scatter_update(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return _scatter(tensor_scatter_nd_update, ref, indices, updates)


def scatter_add(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return _scatter(tensor_scatter_nd_add, ref, indices, updates)


def scatter_sub(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return _scatter(tensor_scatter_nd_sub, ref, indices, updates)


def scatter_min(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return _scatter(tensor_scatter_nd_min, ref, indices, updates)


def scatter_max(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return _scatter(tensor_scatter_nd_max, ref, indices, updates)


def scatter_mul(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    return assign(ref, ref.detach() * _factors(ref, indices, updates))


def scatter_div(ref: Variable, indices: Any, updates: TensorLike = None) -> Variable:
    # Assigning converts a quotient of integers back, which truncates as TensorFlow does.
    wide = ref.dtype if xp.is_floating_point(ref) else xp.float64
    return assign(ref, tensor(ref.detach(), wide) / tensor(_factors(ref, indices, updates), wide))


def scatter_nd_update(ref: Variable, indices: TensorLike, updates: TensorLike) -> Variable:
    return assign(ref, tensor_scatter_nd_update(ref.detach(), indices, updates))


def scatter_nd_add(ref: Variable, indices: TensorLike, updates: TensorLike) -> Variable:
    return assign(ref, tensor_scatter_nd_add(ref.detach(), indices, updates))


def scatter_nd_sub(ref: Variable, indices: TensorLike, updates: TensorLike) -> Variable:
    return assign(ref, tensor_scatter_nd_sub(ref.detach(), indices, updates))


def scatter_nd_min(ref: Variable, indices: TensorLike, updates: TensorLike) -> Variable:
    return assign(ref, tensor_scatter_nd_min(ref.detach(), indices, updates))


def scatter_nd_max(ref: Variable, indices: TensorLike, updates: TensorLike) -> Variable:
    return assign(ref, tensor_scatter_nd_max(ref.detach(), indices, updates))


def sparse_read(ref: Variable, indices: TensorLike) -> Tensor:
    return gather_rows(ref, indices)
