"""Reductions and running totals."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import (
    Tensor,
    array,
    int_list,
    ints,
    primitive,
    tensor,
)
from ..core import primitives as P
from ..registry import api
from .creation import move_axes
from .elementwise import real, rsqrt

Array = np.ndarray


def axes_of(x: Tensor, axis: Any) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(x.ndim))
    return tuple(sorted({range(x.ndim)[each] for each in int_list(axis)}))


@api("tf.math.reduce_sum")
def reduce_sum(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return P.reduce_sum(x, axes_of(x, axis), keepdims)


@api("tf.math.reduce_mean")
def reduce_mean(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return P.reduce_mean(x, axes_of(x, axis), keepdims)


@api("tf.math.reduce_max")
def reduce_max(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return P.reduce_max(x, axes_of(x, axis), keepdims)


@api("tf.math.reduce_min")
def reduce_min(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return P.reduce_min(x, axes_of(x, axis), keepdims)


@api("tf.math.reduce_all")
def reduce_all(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor, "bool")
    return Tensor(x.array.all(axes_of(x, axis), keepdims=bool(keepdims)))


@api("tf.math.reduce_any")
def reduce_any(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor, "bool")
    return Tensor(x.array.any(axes_of(x, axis), keepdims=bool(keepdims)))


@api("tf.math.argmax", "tf.compat.v1.math.argmax")
def argmax(input: Any, axis: Any = None, output_type: Any = "int64") -> Tensor:
    return P.cast(Tensor(array(input).argmax(ints(axis) or 0)), output_type)


@api("tf.math.argmin", "tf.compat.v1.math.argmin")
def argmin(input: Any, axis: Any = None, output_type: Any = "int64") -> Tensor:
    return P.cast(Tensor(array(input).argmin(ints(axis) or 0)), output_type)


@api("tf.math.reduce_prod")
def reduce_prod(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    """Multiplies halves together, which keeps every gradient right at a zero."""
    x = tensor(input_tensor)
    axes = axes_of(x, axis)
    shape = x.array.sum(axes, keepdims=bool(keepdims)).shape
    count = math.prod(x.shape[each] for each in axes)
    rows = P.reshape(move_axes(x, axes, range(len(axes))), (count, *shape))
    while len(rows) != 1:
        if len(rows) % 2 or not len(rows):
            rows = P.concat([rows, np.ones((1, *shape))])
        else:
            rows = rows[::2] * rows[1::2]
    return rows[0]


@api("tf.math.reduce_logsumexp")
def reduce_logsumexp(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    peak = np.nan_to_num(reduce_max(x.array, axis, True).array, posinf=0, neginf=0)
    total = P.log(reduce_sum(P.exp(x - peak), axis, keepdims))
    return total + peak.reshape(total.shape)


def _squared_size(x: Tensor) -> Tensor:
    return real(x * P.conj(x))


@api("tf.math.reduce_variance")
def reduce_variance(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return reduce_mean(_squared_size(x - reduce_mean(x, axis, True)), axis, keepdims)


@api("tf.math.reduce_std")
def reduce_std(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    return P.sqrt(reduce_variance(input_tensor, axis, keepdims))


@api("tf.math.reduce_euclidean_norm")
def reduce_euclidean_norm(input_tensor: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
    x = tensor(input_tensor)
    return P.cast(P.sqrt(reduce_sum(_squared_size(x), axis, keepdims)), x.dtype)


@api("tf.math.count_nonzero")
def count_nonzero(input: Any, axis: Any = None, keepdims: bool = False, dtype: Any = "int64") -> Tensor:
    return P.cast(reduce_sum(array(input).astype(bool).astype(np.int64), axis, keepdims), dtype)


@api("tf.math.l2_normalize")
def l2_normalize(x: Any, axis: Any = None, epsilon: Any = 1e-12) -> Tensor:
    x = tensor(x)
    return x * P.cast(rsqrt(P.maximum(reduce_sum(_squared_size(x), axis, True), epsilon)), x.dtype)


def _flipped(x: Tensor, axis: int) -> Tensor:
    return P.index(x, P.along(axis, x.ndim, slice(None, None, -1)))


@primitive(lambda g, r, x, axis: _flipped(_running_sum(_flipped(g, axis), axis), axis))
def _running_sum(x: Array, axis: int) -> Array:
    return x.cumsum(axis, dtype=x.dtype)


def _by_doubling(combine: Callable[[Tensor, Tensor], Tensor], x: Tensor, axis: int) -> Tensor:
    """A running total, in as many steps as the length has bits."""
    rows, reach = move_axes(x, axis, 0), 1
    while reach < len(rows):
        rows, reach = P.concat([rows[:reach], combine(rows[:-reach], rows[reach:])]), 2 * reach
    return move_axes(rows, 0, axis)


def _running(
    total: Callable[..., Tensor], start: float, x: Any, axis: int, exclusive: bool, reverse: bool
) -> Tensor:
    x = _flipped(tensor(x), axis) if reverse else tensor(x)
    totals = total(x, axis)
    if exclusive:
        first = np.full_like(x.array[P.along(axis, x.ndim, slice(1))], start)
        totals = P.concat([first, P.index(totals, P.along(axis, x.ndim, slice(-1)))], axis)
    return _flipped(totals, axis) if reverse else totals


@api("tf.math.cumsum")
def cumsum(x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _running(_running_sum, 0, x, ints(axis), exclusive, reverse)


@api("tf.math.cumprod")
def cumprod(x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _running(functools.partial(_by_doubling, P.multiply), 1, x, ints(axis), exclusive, reverse)


@api("tf.math.cumulative_logsumexp")
def cumulative_logsumexp(x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False) -> Tensor:
    total = functools.partial(_by_doubling, lambda a, b: reduce_logsumexp([a, b], 0))
    return _running(total, -math.inf, x, ints(axis), exclusive, reverse)
