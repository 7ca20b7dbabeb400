"""Variables are parameters of the target. Every update is in place, so that they stay leaves."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import Any

from ..plain.modules import NAME_SCOPES, VariableAggregation
from ..plain.replicas import mirror
from .dtypes import is_complex, is_floating
from .kinds import DTypeLike, TensorFunction, TensorLike
from .native import Tensor, Variable, nn, overwrite, xp
from .operators import getitem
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

LIVE_VARIABLES: weakref.WeakValueDictionary[int, Variable] = weakref.WeakValueDictionary()


def variable(
    initial_value: TensorLike,
    trainable: bool | None = None,
    name: str | None = None,
    dtype: DTypeLike = None,
    constraint: TensorFunction | None = None,
    aggregation: int | None = None,
) -> Variable:
    value = tensor(initial_value() if callable(initial_value) else initial_value, dtype)
    trainable = True if trainable is None else bool(trainable)
    differentiable = is_floating(value.dtype) or is_complex(value.dtype)
    created = nn.Parameter(value.detach().clone(), requires_grad=trainable and differentiable)
    created.tf_name = f"{NAME_SCOPES[-1]}{name or 'Variable'}:0"
    created.tf_trainable = trainable
    created.constraint = constraint
    created.tf_summed = aggregation == VariableAggregation.SUM
    LIVE_VARIABLES[id(created)] = created
    mirror(created)
    return created


def name_of(value: Any) -> str:
    """`value.name`, which the targets keep for their own use on tensors."""
    return getattr(value, "tf_name", "Variable:0") if isinstance(value, xp.Tensor) else value.name


def is_trainable(value: Any) -> bool:
    if isinstance(value, xp.Tensor):
        return getattr(value, "tf_trainable", value.requires_grad)
    return value.trainable


def assign(ref: Variable, value: TensorLike) -> Variable:
    value = tensor(value, ref.dtype)
    if tuple(value.shape) != tuple(ref.shape):
        raise ValueError(
            f"cannot assign shape {tuple(value.shape)} to a variable of shape {tuple(ref.shape)}"
        )
    overwrite(ref, value)
    return ref


def assign_add(ref: Variable, value: TensorLike) -> Variable:
    return assign(ref, ref.detach() + tensor(value, ref.dtype))


def assign_sub(ref: Variable, value: TensorLike) -> Variable:
    return assign(ref, ref.detach() - tensor(value, ref.dtype))


def assign_slice(ref: Variable, index: Any, value: TensorLike) -> Variable:
    """`ref[index].assign(value)`."""
    places = getitem(xp.arange(math.prod(ref.shape)).reshape(ref.shape), index)
    value = xp.broadcast_to(tensor(value, ref.dtype).detach(), places.shape)
    changed = ref.detach().reshape([-1]).clone()
    if math.prod(places.shape):
        changed[places.reshape([-1])] = value.reshape([-1])
    return assign(ref, changed.reshape(ref.shape))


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
