"""Branches, loops, tensor arrays and calls of Python functions, as they run eagerly."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

from porter.support.plain import branches, nest
from porter.support.plain.shapes import TensorShape, TensorSpec
from porter.support.plain.slots import Slots

from ..core import (
    Tensor,
    as_dtype,
    dispatch,
    int_list,
    ints,
    tensor,
)
from ..core import primitives as P
from ..core.rules import broadcast_to
from ..registry import api
from .creation import zeros
from .shaping import split, stack, unstack
from .sparse_tensor import SparseTensor

api("tf.cond")(branches.cond)
api("tf.compat.v1.cond")(branches.cond_v1)
api("tf.case")(branches.case)
api("tf.switch_case")(branches.switch_case)


@api("tf.TensorArray")
class TensorArray:
    def __init__(
        self,
        dtype: Any,
        size: Any = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        *,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,
        name: str | None = None,
    ) -> None:
        self.dtype, self.dynamic_size = as_dtype(dtype), bool(dynamic_size)
        blank = functools.partial(zeros, dtype=dtype)
        self._slots = Slots(ints(size) or 0, self.dynamic_size, element_shape, infer_shape, blank)

    @property
    def element_shape(self) -> TensorShape:
        return self._slots.shape

    def size(self, name: str | None = None) -> Tensor:
        return tensor(len(self._slots.values))

    def read(self, index: Any, name: str | None = None) -> Tensor:
        return self._slots.read(ints(index))

    def write(self, index: Any, value: Any, name: str | None = None) -> TensorArray:
        self._slots.write(ints(index), tensor(value, self.dtype))
        return self

    def stack(self, name: str | None = None) -> Tensor:
        return P.stack(self._slots.read_all()) if self._slots.values else self._slots.empty_stack()

    def concat(self, name: str | None = None) -> Tensor:
        return P.concat(self._slots.read_all())

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        return P.stack([self.read(index) for index in int_list(indices)])

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> TensorArray:
        for index, row in zip(int_list(indices), unstack(tensor(value, self.dtype)), strict=True):
            self.write(index, row)
        return self

    def unstack(self, value: Any, name: str | None = None) -> TensorArray:
        rows = tensor(value, self.dtype)
        del self._slots.values[len(rows) :]
        return self.scatter(range(len(rows)), rows)

    def split(self, value: Any, lengths: Any, name: str | None = None) -> TensorArray:
        for index, rows in enumerate(split(tensor(value, self.dtype), int_list(lengths))):
            self.write(index, rows)
        return self

    def identity(self) -> TensorArray:
        return self

    def mark_used(self) -> None:
        """TensorFlow warns of an array that is never used, and this silences it."""

    def close(self, name: str | None = None) -> None:
        self._slots.values.clear()


def _settled(values: Any, back_prop: bool = True) -> Any:
    convert = tensor if back_prop else P.stop_gradient
    return nest.map_structure(
        lambda x: x if x is None or isinstance(x, (TensorArray, SparseTensor)) else convert(x), values
    )


@api("tf.while_loop")
def while_loop(
    cond: Any,
    body: Any,
    loop_vars: Any,
    shape_invariants: Any = None,
    back_prop: bool = True,
    maximum_iterations: Any = None,
) -> Any:
    return branches.run_loop(
        cond, body, loop_vars, ints(maximum_iterations), lambda x: _settled(x, back_prop)
    )


@api("tf.compat.v1.while_loop")
def while_loop_v1(
    cond: Any,
    body: Any,
    loop_vars: Any,
    shape_invariants: Any = None,
    back_prop: bool = True,
    maximum_iterations: Any = None,
    return_same_structure: bool = False,
) -> Any:
    state = while_loop(cond, body, loop_vars, shape_invariants, back_prop, maximum_iterations)
    return state if return_same_structure or len(state) > 1 else state[0]


def _rows(elems: Any) -> list[Any]:
    return [nest.pack_sequence_as(elems, row) for row in zip(*map(unstack, nest.flatten(elems)), strict=True)]


def _joined(rows: list[Any]) -> Any:
    return nest.map_structure(lambda *column: stack(column), *rows, check_types=False)


def _typed(value: Any, spec: Any) -> Tensor:
    return tensor(value, spec.dtype if isinstance(spec, TensorSpec) else spec)


@api("tf.map_fn")
def map_fn(
    fn: Any, elems: Any, dtype: Any = None, back_prop: bool = True, fn_output_signature: Any = None
) -> Any:
    declared = fn_output_signature or dtype or nest.map_structure(lambda x: tensor(x).dtype, elems)
    rows = [
        nest.pack_sequence_as(declared, map(_typed, nest.flatten(fn(row)), nest.flatten(declared)))
        for row in _rows(elems)
    ]
    return (
        _settled(_joined(rows), back_prop)
        if rows
        else nest.map_structure(lambda spec: _typed([], spec), declared)
    )


@api("tf.vectorized_map")
def vectorized_map(fn: Any, elems: Any) -> Any:
    leaves = [tensor(leaf) for leaf in nest.flatten(elems)]
    spread = [broadcast_to(leaf, (max(map(len, leaves)), *leaf.shape[1:])) for leaf in leaves]
    return _joined([fn(row) for row in _rows(nest.pack_sequence_as(elems, spread))])


def _accumulated(fn: Any, rows: list[Any], initializer: Any) -> list[Any]:
    start = None if initializer is None else _settled(initializer)
    return list(itertools.accumulate(rows, lambda state, row: _settled(fn(state, row)), initial=start))


@api("tf.scan")
def scan(fn: Any, elems: Any, initializer: Any = None, back_prop: bool = True, reverse: bool = False) -> Any:
    rows = _rows(elems)
    if not rows:
        return nest.map_structure(lambda x: tensor(x)[None][:0], initializer)
    states = _accumulated(fn, rows[::-1] if reverse else rows, initializer)[-len(rows) :]
    return _settled(_joined(states[::-1] if reverse else states), back_prop)


@api("tf.foldl")
def foldl(fn: Any, elems: Any, initializer: Any = None, back_prop: bool = True) -> Any:
    return _settled(_accumulated(fn, _rows(elems), initializer)[-1], back_prop)


@api("tf.foldr")
def foldr(fn: Any, elems: Any, initializer: Any = None, back_prop: bool = True) -> Any:
    return _settled(_accumulated(fn, _rows(elems)[::-1], initializer)[-1], back_prop)


def _called(name: str, run: Callable[..., Any], func: Any, inp: Any, Tout: Any) -> Any:
    """Call `run` now, or make the decorator that will."""

    def decorate(function: Any) -> Any:
        return functools.wraps(function)(lambda *args: dispatch(name, run, (function, list(args), Tout)))

    return decorate if func is None else decorate(func) if inp is None else run(func, inp, Tout)


def _run_on_tensors(func: Any, inp: Any, Tout: Any) -> Any:
    result = func(*map(tensor, inp))
    if not isinstance(Tout, (list, tuple)):
        return _typed(result, Tout)
    return list(map(_typed, result if isinstance(result, (list, tuple)) else [result], Tout))


def _run_on_arrays(func: Any, inp: Any, Tout: Any) -> Any:
    result = _run_on_tensors(lambda *args: func(*(each.numpy() for each in args)), inp, Tout)
    return result[0] if isinstance(result, list) and len(result) == 1 else result


@api("tf.py_function")
def py_function(func: Any = None, inp: Any = None, Tout: Any = None) -> Any:
    return _called("tf.py_function", _run_on_tensors, func, inp, Tout)


@api("tf.numpy_function")
def numpy_function(func: Any = None, inp: Any = None, Tout: Any = None) -> Any:
    return _called("tf.numpy_function", _run_on_arrays, func, inp, Tout)
