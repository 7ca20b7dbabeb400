"""Loops over tensors, and calls of Python functions. All run at once, as in eager TensorFlow."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from ..plain import nest
from ..plain.branches import run_loop
from ..plain.shapes import TensorSpec
from .creation import convert_to_tensor, is_sparse, zeros
from .kinds import IntsLike, TensorFunction, TensorLike, Tensors
from .native import Tensor
from .shaping import stack, unstack
from .tensors import detach, ints, tensor, to_numpy


def _settled(values: Any) -> Any:
    """Make a tensor of every leaf, but for tensor arrays and sparse tensors."""
    return nest.map_structure(
        lambda x: x if x is None or is_sparse(x) or hasattr(x, "element_shape") else convert_to_tensor(x),
        values,
    )


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    back_prop: bool = True,
    maximum_iterations: IntsLike = None,
) -> Any:
    settle = _settled if back_prop else lambda values: detach(_settled(values))
    return run_loop(cond, body, loop_vars, ints(maximum_iterations), settle)


def while_loop_v1(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    back_prop: bool = True,
    maximum_iterations: IntsLike = None,
    return_same_structure: bool = False,
) -> Any:
    state = while_loop(cond, body, loop_vars, shape_invariants, back_prop, maximum_iterations)
    return state[0] if len(state) == 1 and not return_same_structure else state


def _slices(elems: Any) -> list[Any]:
    columns = [unstack(leaf) for leaf in nest.flatten(elems)]
    return [nest.pack_sequence_as(elems, row) for row in zip(*columns, strict=True)]


def _stacked(results: list[Any], structure: Any, back_prop: bool = True) -> Any:
    columns = zip(*map(nest.flatten, results), strict=True)
    stacked = nest.pack_sequence_as(structure, [stack(list(column)) for column in columns])
    return stacked if back_prop else detach(stacked)


def map_fn(
    fn: TensorFunction,
    elems: Tensors,
    dtype: Any = None,
    back_prop: bool = True,
    fn_output_signature: Any = None,
) -> Tensors:
    declared = dtype if fn_output_signature is None else fn_output_signature
    if declared is None:
        declared = nest.map_structure(lambda leaf: tensor(leaf).dtype, elems)
    dtypes = [spec.dtype if isinstance(spec, TensorSpec) else spec for spec in nest.flatten(declared)]
    results = [
        [tensor(leaf, each) for leaf, each in zip(nest.flatten(fn(item)), dtypes, strict=True)]
        for item in _slices(elems)
    ]
    if not results:
        return nest.pack_sequence_as(declared, [zeros([0], each) for each in dtypes])
    return _stacked(results, declared, back_prop)


def vectorized_map(fn: TensorFunction, elems: Tensors) -> Tensors:
    """An element with one row is used for every row."""
    columns = [unstack(leaf) for leaf in nest.flatten(elems)]
    count = max(map(len, columns))
    rows = zip(*(column * count if len(column) == 1 else column for column in columns), strict=True)
    results = [fn(nest.pack_sequence_as(elems, row)) for row in rows]
    return _stacked(results, results[0])


def _running(fn: TensorFunction, items: list[Any], initializer: Any) -> list[Any]:
    """The accumulator at the start, and after each item."""
    states = [items.pop(0) if initializer is None else _settled(initializer)]
    for item in items:
        states.append(_settled(fn(states[-1], item)))
    return states


def scan(
    fn: TensorFunction,
    elems: Tensors,
    initializer: Tensors = None,
    back_prop: bool = True,
    reverse: bool = False,
) -> Tensors:
    order = -1 if reverse else 1
    states = _running(fn, _slices(elems)[::order], initializer)
    if len(states) == 1 and initializer is not None:
        return nest.map_structure(lambda leaf: leaf[None][:0], states[0])
    return _stacked(states[initializer is not None :][::order], states[0], back_prop)


def foldl(fn: TensorFunction, elems: Tensors, initializer: Tensors = None, back_prop: bool = True) -> Tensors:
    result = _running(fn, _slices(elems), initializer)[-1]
    return result if back_prop else detach(result)


def foldr(fn: TensorFunction, elems: Tensors, initializer: Tensors = None, back_prop: bool = True) -> Tensors:
    result = _running(fn, _slices(elems)[::-1], initializer)[-1]
    return result if back_prop else detach(result)


def _declared(result: Any, dtypes: Any) -> Any:
    def typed(value: Any, spec: Any) -> Tensor:
        return tensor(value, spec.dtype if isinstance(spec, TensorSpec) else spec)

    if not isinstance(dtypes, (list, tuple)):
        return typed(result, dtypes)
    listed = isinstance(result, (list, tuple))
    values = [] if not dtypes else result if listed else [result]
    return [typed(value, spec) for value, spec in zip(values, dtypes, strict=True)]


def _decorator(call: Callable[..., Any], func: Any, dtypes: Any) -> Any:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        return functools.wraps(function)(lambda *args: call(function, args, dtypes))

    return decorate if func is None else decorate(func)


def py_function(
    func: TensorFunction | None = None, inp: Sequence[TensorLike] | None = None, Tout: Any = None
) -> Any:
    if func is None or inp is None:
        return _decorator(py_function, func, Tout)
    return _declared(func(*map(convert_to_tensor, inp)), Tout)


def numpy_function(
    func: Callable[..., Any] | None = None, inp: Sequence[TensorLike] | None = None, Tout: Any = None
) -> Any:
    if func is None or inp is None:
        return _decorator(numpy_function, func, Tout)
    result = _declared(func(*(to_numpy(tensor(value)) for value in inp)), Tout)
    return result[0] if isinstance(result, list) and len(result) == 1 else result
