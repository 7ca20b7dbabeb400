"""The ops behind Python's operators, and those that gradient rules are written in.

Shapes and axes are plain Python values here. In a rule, `g` is the incoming gradient and `r` the result.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from porter.support.plain.errors import InvalidArgumentError

from . import dtypes
from .dtypes import as_dtype
from .recording import record
from .rules import broadcast_to, primitive
from .tensor import Tensor, Valued, array, tensor, tensors

Array = np.ndarray
Axes = int | Sequence[int] | None


def identity(x: Any) -> Tensor:
    x = tensor(x)
    result = Tensor(x.array)
    record((result,), (x,), lambda incoming, wanted: incoming, takes_slices=True)
    return result


def stop_gradient(x: Any) -> Tensor:
    return Tensor(array(x))


def conj(x: Tensor) -> Tensor:
    return _conjugate(x) if x.dtype.is_complex else x


@primitive(lambda g, r, x: conj(g))
def _conjugate(x: Array) -> Array:
    return np.conj(x)


@primitive(lambda g, r, x, y: g, lambda g, r, x, y: g)
def add(x: Array, y: Array) -> Array:
    return x + y


@primitive(lambda g, r, x, y: g, lambda g, r, x, y: negative(g))
def subtract(x: Array, y: Array) -> Array:
    return x - y


@primitive(lambda g, r, x, y: multiply(g, conj(y)), lambda g, r, x, y: multiply(g, conj(x)))
def multiply(x: Array, y: Array) -> Array:
    return x * y


@primitive(lambda g, r, x, y: g / conj(y), lambda g, r, x, y: g * conj(-r / y))
def divide(x: Array, y: Array) -> Array:
    """True division. Integers of 32 bits and more give float64."""
    return x.astype(np.float32) / y if x.dtype.kind in "iu" and x.itemsize < 4 else x / y


@primitive(None, None)
def floordiv(x: Array, y: Array) -> Array:
    return np.floor(x / y) if x.dtype.kind == "f" else x // y


@primitive(lambda g, r, x, y: g, lambda g, r, x, y: -g * floordiv(x, y))
def floormod(x: Array, y: Array) -> Array:
    return x % y


def _power_by_exponent(g: Tensor, r: Tensor, x: Tensor, y: Tensor) -> Tensor:
    has_log = x.array != 0 if x.dtype.is_complex else x.array > 0
    return g * conj(r * log(where(has_log, x, 1)))


@primitive(lambda g, r, x, y: g * conj(y * power(x, y - 1)), _power_by_exponent)
def power(x: Array, y: Array) -> Array:
    return x**y


@primitive(lambda g, r, x: negative(g))
def negative(x: Array) -> Array:
    return -x


def _absolute_rule(g: Tensor, r: Tensor, x: Tensor) -> Tensor:
    if x.dtype.is_complex:
        return cast(g / where(r.array == 0, 1, r), x.dtype) * x
    return g * sign(x)


@primitive(_absolute_rule)
def absolute(x: Array) -> Array:
    return np.abs(x)


@primitive(lambda g, r, x: Tensor(np.zeros_like(x.array)))
def sign(x: Array) -> Array:
    return np.sign(x)


@primitive(lambda g, r, x: g * conj(r))
def exp(x: Array) -> Array:
    return np.exp(x)


@primitive(lambda g, r, x: g / conj(x))
def log(x: Array) -> Array:
    return np.log(x)


@primitive(lambda g, r, x: 0.5 * g / conj(r))
def sqrt(x: Array) -> Array:
    return np.sqrt(x)


@primitive(lambda g, r, x: g * conj(1 - r * r))
def tanh(x: Array) -> Array:
    return np.tanh(x)


@primitive(lambda g, r, x: g * conj(r * (1 - r)))
def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


@primitive(lambda g, r, x, y: where(x >= y, g, 0), lambda g, r, x, y: where(x >= y, 0, g))
def maximum(x: Array, y: Array) -> Array:
    return np.maximum(x, y)


@primitive(lambda g, r, x, y: where(x <= y, g, 0), lambda g, r, x, y: where(x <= y, 0, g))
def minimum(x: Array, y: Array) -> Array:
    return np.minimum(x, y)


def _without_gradient(function: np.ufunc) -> Any:
    return primitive(None, None)(lambda x, y: function(x, y))


equal, not_equal = _without_gradient(np.equal), _without_gradient(np.not_equal)
less, less_equal = _without_gradient(np.less), _without_gradient(np.less_equal)
greater, greater_equal = _without_gradient(np.greater), _without_gradient(np.greater_equal)
bitwise_and, bitwise_or = _without_gradient(np.bitwise_and), _without_gradient(np.bitwise_or)
bitwise_xor = _without_gradient(np.bitwise_xor)


@primitive(None)
def invert(x: Array) -> Array:
    return ~x


def adjoint(x: Tensor) -> Tensor:
    """The conjugate transpose of the last two axes."""
    return conj(transpose(x, (*range(x.ndim - 2), x.ndim - 1, x.ndim - 2)))


@primitive(lambda g, r, a, b: matmul(g, adjoint(b)), lambda g, r, a, b: matmul(adjoint(a), g))
def matmul(a: Array, b: Array) -> Array:
    if a.ndim < 2 or b.ndim < 2 or a.shape[-1] != b.shape[-2]:
        raise InvalidArgumentError(f"cannot multiply matrices of shapes {a.shape} and {b.shape}")
    return (a @ b).astype(a.dtype, copy=False)


def _axes(axis: Axes) -> Any:
    return axis if axis is None or isinstance(axis, int) else tuple(axis)


def restore_axes(reduced: Tensor, x: Tensor, axis: Axes) -> Tensor:
    """Give a reduction of `x` the shape that `keepdims` would have."""
    gone = range(x.ndim) if axis is None else np.lib.array_utils.normalize_axis_tuple(_axes(axis), x.ndim)
    return reshape(reduced, [1 if place in gone else size for place, size in enumerate(x.array.shape)])


@primitive(lambda g, r, x, axis, keepdims: broadcast_to(restore_axes(g, x, axis), x.array.shape))
def reduce_sum(x: Array, axis: Axes = None, keepdims: bool = False) -> Array:
    # numpy adds along an outer axis one row at a time, which in float32 drifts far from TensorFlow.
    wide = np.float64 if x.dtype.kind == "f" else x.dtype
    return np.asarray(x.sum(_axes(axis), dtype=wide, keepdims=bool(keepdims)), x.dtype)


def _extremum_rule(g: Tensor, r: Tensor, x: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    """Ties share the gradient equally."""
    wins = (x.array == restore_axes(r, x, axis).array).astype(x.array.dtype)
    return restore_axes(g, x, axis) * divide(wins, wins.sum(_axes(axis), keepdims=True))


@primitive(_extremum_rule)
def reduce_max(x: Array, axis: Axes = None, keepdims: bool = False) -> Array:
    lowest = np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf
    return x.max(_axes(axis), keepdims=bool(keepdims), initial=lowest)


@primitive(_extremum_rule)
def reduce_min(x: Array, axis: Axes = None, keepdims: bool = False) -> Array:
    highest = np.iinfo(x.dtype).max if x.dtype.kind in "iu" else np.inf
    return x.min(_axes(axis), keepdims=bool(keepdims), initial=highest)


def reduce_mean(x: Any, axis: Axes = None, keepdims: bool = False) -> Tensor:
    x = tensor(x)
    total = reduce_sum(x, axis, keepdims)
    mean = divide(total, x.array.size // max(total.array.size, 1))
    return cast(mean, x.dtype)


@primitive(lambda g, r, x, shape: reshape(g, x.array.shape))
def reshape(x: Array, shape: Sequence[int]) -> Array:
    return x.reshape(tuple(shape))


@primitive(lambda g, r, x, perm: transpose(g, None if perm is None else np.argsort(np.mod(perm, x.ndim))))
def transpose(x: Array, perm: Sequence[int] | None = None) -> Array:
    return x.transpose(perm)


def expand_dims(x: Any, axis: int) -> Tensor:
    x = tensor(x)
    return reshape(x, np.expand_dims(x.array, axis).shape)


def cast(x: Any, dtype: Any) -> Tensor:
    x, dtype = tensor(x), as_dtype(dtype)
    if x.dtype is not dtype and (x.dtype is dtypes.string or dtype is dtypes.string):
        raise InvalidArgumentError(f"cannot cast {x.dtype.name} to {dtype.name}")
    return x if x.dtype is dtype else _cast(x, dtype)


@primitive(lambda g, r, x, dtype: cast(g, x.dtype))
def _cast(x: Array, dtype: dtypes.DType) -> Array:
    return (x.real if x.dtype.kind == "c" and not dtype.is_complex else x).astype(dtype.numpy)


def where(condition: Any, x: Any, y: Any) -> Tensor:
    return _select(x, y, array(condition))


@primitive(lambda g, r, x, y, mask: _select(g, 0, mask), lambda g, r, x, y, mask: _select(0, g, mask))
def _select(x: Array, y: Array, mask: Array) -> Array:
    return np.where(mask, x, y)


def concat(values: Sequence[Any], axis: int = 0) -> Tensor:
    parts = tensors(*values)
    result = Tensor(np.concatenate([part.array for part in parts], axis))

    def backward(incoming: list[Tensor], wanted: list[bool]) -> list[Tensor | None]:
        ends = itertools.accumulate((part.array.shape[axis] for part in parts), initial=0)
        return [
            index(incoming[0], along(axis, result.ndim, slice(*bounds))) if needed else None
            for bounds, needed in zip(itertools.pairwise(ends), wanted)
        ]

    record((result,), parts, backward)
    return result


def stack(values: Sequence[Any], axis: int = 0) -> Tensor:
    parts = tensors(*values)
    result = Tensor(np.stack([part.array for part in parts], axis))

    def backward(incoming: list[Tensor], wanted: list[bool]) -> list[Tensor | None]:
        return [
            index(incoming[0], along(axis, result.ndim, place)) if needed else None
            for place, needed in enumerate(wanted)
        ]

    record((result,), parts, backward)
    return result


def along(axis: int, rank: int, key: Any) -> tuple[Any, ...]:
    """The numpy index that applies `key` to one axis."""
    return (slice(None),) * (axis % rank) + (key,)


@primitive(lambda g, r, x, key: unindex(g, key, x.array.shape))
def index(x: Array, key: Any) -> Array:
    """`x[key]` for any numpy index, arrays included."""
    try:
        return x[key]
    except IndexError as error:
        raise InvalidArgumentError(str(error)) from None


@primitive(lambda g, r, x, key, shape: index(g, key))
def unindex(x: Array, key: Any, shape: Sequence[int]) -> Array:
    """Add `x` into zeros at `key`. Repeated places add up."""
    result = np.zeros(tuple(shape), x.dtype)
    if any(isinstance(part, (np.ndarray, list)) for part in (key if isinstance(key, tuple) else (key,))):
        np.add.at(result, key, x)
    else:
        result[key] = x
    return result


def take(x: Any, indices: Any, axis: int = 0) -> Tensor:
    x = tensor(x)
    return index(x, along(axis, x.ndim, array(indices)))


def scatter_add(updates: Any, indices: Any, shape: Sequence[int], axis: int = 0) -> Tensor:
    """The adjoint of `take`: zeros of `shape`, with `updates` added at `indices` along `axis`."""
    return unindex(updates, along(axis, len(shape), array(indices)), shape)


def pad(x: Any, widths: Sequence[Sequence[int]]) -> Tensor:
    """Surround with zeros: a (before, after) pair for each axis."""
    x = tensor(x)
    sizes = list(zip(widths, x.array.shape))
    inside = tuple(slice(before, before + size) for (before, _), size in sizes)
    return unindex(x, inside, [before + size + after for (before, after), size in sizes])


def numpy_key(key: Any) -> Any:
    """Replace the tensors in a subscript by their numbers."""
    if isinstance(key, (tuple, list)):  # TensorFlow reads a list as a tuple
        return tuple(map(numpy_key, key))
    if isinstance(key, slice):
        return slice(numpy_key(key.start), numpy_key(key.stop), numpy_key(key.step))
    return key.array[()] if isinstance(key, Valued) else key


def getitem(x: Any, key: Any) -> Tensor:
    return index(x, numpy_key(key))
