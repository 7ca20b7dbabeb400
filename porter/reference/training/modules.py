"""tf.Module, and TensorFlow 1's functions that update a variable."""

from __future__ import annotations

from typing import Any

from porter.support.plain.modules import ModuleLogic, VariableAggregation, VariableSynchronization

from ..core import IndexedSlices, Variable, tensor
from ..registry import api

api("tf.VariableAggregation")(VariableAggregation)
api("tf.VariableSynchronization")(VariableSynchronization)


@api("tf.Module")
class Module(ModuleLogic):
    def _is_variable(self, value: Any) -> bool:
        return isinstance(value, Variable)

    def _is_trainable(self, variable: Any) -> bool:
        return variable.trainable


@api("tf.compat.v1.assign")
def assign(ref: Any, value: Any) -> Variable:
    return ref.assign(value)


@api("tf.compat.v1.assign_add")
def assign_add(ref: Any, value: Any) -> Variable:
    return ref.assign_add(value)


@api("tf.compat.v1.assign_sub")
def assign_sub(ref: Any, value: Any) -> Variable:
    return ref.assign_sub(value)


def _slices(ref: Any, indices: Any, updates: Any) -> IndexedSlices:
    return IndexedSlices(tensor(updates, ref.dtype), indices)


@api("tf.compat.v1.scatter_update")
def scatter_update(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_update(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_add")
def scatter_add(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_add(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_sub")
def scatter_sub(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_sub(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_mul")
def scatter_mul(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_mul(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_div")
def scatter_div(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_div(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_min")
def scatter_min(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_min(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_max")
def scatter_max(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_max(_slices(ref, indices, updates))


@api("tf.compat.v1.scatter_nd_update")
def scatter_nd_update(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_nd_update(indices, updates)


@api("tf.compat.v1.scatter_nd_add")
def scatter_nd_add(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_nd_add(indices, updates)


@api("tf.compat.v1.scatter_nd_sub")
def scatter_nd_sub(ref: Any, indices: Any, updates: Any) -> Variable:
    return ref.scatter_nd_sub(indices, updates)
