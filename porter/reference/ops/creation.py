"""New tensors, and casts."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import (
    IndexedSlices,
    InvalidArgumentError,
    Operators,
    Tensor,
    Variable,
    array,
    as_dtype,
    int_list,
    ints,
    is_tensor,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..core.rules import broadcast_to
from ..registry import api
from .sparse_tensor import SparseTensor


def _or(dtype: Any, default: Any) -> np.dtype:
    return as_dtype(default if dtype is None else dtype).numpy


@api("tf.convert_to_tensor", "tf.compat.v1.convert_to_tensor")
def convert_to_tensor(value: Any, dtype: Any = None, dtype_hint: Any = None) -> Tensor:
    found = tensor(value, dtype)
    hinted = dtype is None and dtype_hint is not None and not is_tensor(value)
    if hinted and (as_dtype(dtype_hint).is_differentiable or found.dtype.is_integer):
        return tensor(value, dtype_hint)
    return found


@api("tf.constant")
def constant(value: Any, dtype: Any = None, shape: Any = None) -> Tensor:
    found = tensor(value, dtype)
    if shape is None:
        return found
    return fill(shape, P.reshape(found, ())) if found.array.size == 1 else P.reshape(found, int_list(shape))


@api("tf.compat.v1.constant")
def constant_v1(value: Any, dtype: Any = None, shape: Any = None) -> Tensor:
    values = array(value, dtype)
    if shape is not None and 1 < values.size < math.prod(int_list(shape)):
        values = np.pad(values.ravel(), (0, math.prod(int_list(shape)) - values.size), "edge")
    return constant(values, shape=shape)


@api("tf.identity")
def identity(input: Any) -> Any:
    return input if isinstance(input, SparseTensor) else P.identity(input)


@api("tf.identity_n")
def identity_n(input: Any) -> list[Tensor]:
    return [identity(value) for value in input]


@api("tf.is_tensor", defer=False)
def is_tensor_like(x: Any) -> bool:
    return isinstance(x, (Operators, SparseTensor)) or hasattr(x, "as_node")


@api("tf.cast")
def cast(x: Any, dtype: Any) -> Any:
    if isinstance(x, Variable) and x.dtype == dtype:
        return x
    if isinstance(x, IndexedSlices):
        return IndexedSlices(P.cast(x.values, dtype), x.indices, x.dense_shape)
    return x.with_values(P.cast(x.values, dtype)) if isinstance(x, SparseTensor) else P.cast(x, dtype)


def _cast_to(dtype: str) -> Callable[[Any], Tensor]:
    return lambda x: cast(x, dtype)


for _name in ("float", "double", "int32", "int64", "complex64", "complex128"):
    api(f"tf.compat.v1.to_{_name}")(_cast_to(_name))


@api("tf.dtypes.saturate_cast")
def saturate_cast(value: Any, dtype: Any) -> Tensor:
    x, dtype = tensor(value), as_dtype(dtype)
    low, high = (np.array(bound).item() for bound in (dtype.min, dtype.max))
    if low > np.array(x.dtype.min).item():
        x = P.maximum(x, low)
    if high < np.array(x.dtype.max).item():
        bound = x.dtype.numpy.type(high)
        x = P.minimum(x, np.nextafter(bound, -bound) if bound.item() > high else bound)
    return P.cast(x, dtype)


@api("tf.bitcast")
def bitcast(input: Any, type: Any) -> Tensor:
    values, wanted = array(input), as_dtype(type)
    if values.itemsize < wanted.size:
        return Tensor(values.copy().view(wanted.numpy)[..., 0])
    parts = values[..., None].copy().view(wanted.numpy)
    return Tensor(parts[..., 0] if values.itemsize == wanted.size else parts)


@api("tf.fill")
def fill(dims: Any, value: Any) -> Tensor:
    return broadcast_to(tensor(value), tuple(int_list(dims)))


@api("tf.zeros")
def zeros(shape: Any, dtype: Any = None) -> Tensor:
    kind = _or(dtype, "float32")
    return Tensor(np.full(int_list(shape), b"" if kind.kind == "O" else 0, kind))


@api("tf.ones")
def ones(shape: Any, dtype: Any = None) -> Tensor:
    return Tensor(np.ones(int_list(shape), _or(dtype, "float32")))


@api("tf.zeros_like")
def zeros_like(input: Any, dtype: Any = None) -> Tensor:
    x = tensor(input)
    return zeros(x.shape, _or(dtype, x.dtype))


@api("tf.ones_like")
def ones_like(input: Any, dtype: Any = None) -> Tensor:
    x = tensor(input)
    return ones(x.shape, _or(dtype, x.dtype))


@api("tf.eye")
def eye(num_rows: Any, num_columns: Any = None, batch_shape: Any = None, dtype: Any = None) -> Tensor:
    matrix = np.eye(ints(num_rows), ints(num_columns), dtype=_or(dtype, "float32"))
    return Tensor(np.broadcast_to(matrix, (*(ints(batch_shape) or ()), *matrix.shape)))


@api("tf.range")
def arange(start: Any, limit: Any = None, delta: Any = 1, dtype: Any = None) -> Tensor:
    bounds = (0, start, delta) if limit is None else (start, limit, delta)
    kinds = (array(bound).dtype for bound in bounds)
    kind = _or(dtype, max(kinds, key=lambda each: (each.kind == "f", each.itemsize)))
    first, last, step = (np.asarray(bound).astype(kind) for bound in bounds)
    if step == 0 or (last - first) / step < 0:
        raise InvalidArgumentError(f"cannot count from {first} to {last} in steps of {step}")
    return Tensor(first + np.arange(math.ceil((last - first) / step)).astype(kind) * step)


@api("tf.linspace")
def linspace(start: Any, stop: Any, num: Any, axis: Any = 0) -> Tensor:
    start, stop = (P.cast(x, "float64") if x.dtype.is_integer else x for x in tensors(start, stop))
    count, rank = ints(num), max(start.ndim, stop.ndim)
    steps = np.arange(count).reshape(-1, *[1] * rank)
    values = start + (stop - start) / max(count - 1, 1) * steps
    values = P.where((steps == count - 1) & (steps > 0), stop, values)
    return move_axes(values, 0, ints(axis))


def move_axes(x: Tensor, source: Any, destination: Any) -> Tensor:
    labels = np.broadcast_to(False, range(x.ndim))
    return P.transpose(x, np.moveaxis(labels, source, destination).shape)


@api("tf.meshgrid")
def meshgrid(*args: Any, indexing: Any = "xy") -> list[Tensor]:
    vectors = [P.reshape(value, [-1]) for value in args]
    grids = np.meshgrid(*(np.arange(len(vector)) for vector in vectors), indexing=indexing)
    return [P.index(vector, grid) for vector, grid in zip(vectors, grids)]


@api("tf.one_hot")
def one_hot(
    indices: Any, depth: Any, on_value: Any = None, off_value: Any = None, axis: Any = None, dtype: Any = None
) -> Tensor:
    hot = np.equal.outer(np.asarray(array(indices), np.int64), np.arange(ints(depth)))
    given = [value for value in (on_value, off_value) if value is not None]
    dtype = _or(dtype, tensors(*given)[0].dtype if given else "float32")
    on, off = (
        array(1 if on_value is None else on_value, dtype),
        array(0 if off_value is None else off_value, dtype),
    )
    return Tensor(np.moveaxis(np.where(hot, on, off), -1, -1 if axis is None else ints(axis)))


@api("tf.sequence_mask")
def sequence_mask(lengths: Any, maxlen: Any = None, dtype: Any = None) -> Tensor:
    counts = array(lengths).astype(np.int64)
    steps = np.arange(counts.max(initial=0) if maxlen is None else ints(maxlen))
    return Tensor(np.greater.outer(counts, steps).astype(_or(dtype, "bool")))
