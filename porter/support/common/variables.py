"""Variables are parameters of the target. Every update is in place, so that they stay leaves."""

from __future__ import annotations

import math
import weakref
from typing import Any

from ..plain.modules import NAME_SCOPES
from .dtypes import is_complex, is_floating
from .kinds import DTypeLike, TensorFunction, TensorLike
from .native import Variable, nn, overwrite, xp
from .operators import getitem
from .tensors import tensor

LIVE_VARIABLES: weakref.WeakValueDictionary[int, Variable] = weakref.WeakValueDictionary()


def variable(
    initial_value: TensorLike,
    trainable: bool | None = None,
    name: str | None = None,
    dtype: DTypeLike = None,
    constraint: TensorFunction | None = None,
) -> Variable:
    value = tensor(initial_value() if callable(initial_value) else initial_value, dtype)
    trainable = True if trainable is None else bool(trainable)
    differentiable = is_floating(value.dtype) or is_complex(value.dtype)
    created = nn.Parameter(value.detach().clone(), requires_grad=trainable and differentiable)
    created.tf_name = f"{NAME_SCOPES[-1]}{name or 'Variable'}:0"
    created.tf_trainable = trainable
    created.constraint = constraint
    LIVE_VARIABLES[id(created)] = created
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
