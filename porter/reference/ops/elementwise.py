"""Elementwise arithmetic."""

# Gradient rules name functions that are defined further down.
# mypy: disable-error-code="has-type"
from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import (
    IndexedSlices,
    Tensor,
    primitive,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..registry import api

Array = np.ndarray

api("tf.math.add")(P.add)
api("tf.math.subtract")(P.subtract)
api("tf.math.multiply")(P.multiply)
api("tf.math.divide")(P.divide)
api("tf.math.floordiv")(P.floordiv)
api("tf.math.floormod")(P.floormod)
api("tf.math.pow")(P.power)
api("tf.math.negative")(P.negative)
api("tf.math.abs")(P.absolute)
api("tf.math.sign")(P.sign)
api("tf.math.exp")(P.exp)
api("tf.math.log")(P.log)
api("tf.math.sqrt")(P.sqrt)
api("tf.math.tanh")(P.tanh)
api("tf.math.sigmoid")(P.sigmoid)
api("tf.math.maximum")(P.maximum)
api("tf.math.minimum")(P.minimum)
api("tf.math.equal")(P.equal)
api("tf.math.not_equal")(P.not_equal)
api("tf.math.less")(P.less)
api("tf.math.less_equal")(P.less_equal)
api("tf.math.greater")(P.greater)
api("tf.math.greater_equal")(P.greater_equal)
api("tf.math.logical_and", "tf.bitwise.bitwise_and")(P.bitwise_and)
api("tf.math.logical_or", "tf.bitwise.bitwise_or")(P.bitwise_or)
api("tf.math.logical_xor", "tf.bitwise.bitwise_xor")(P.bitwise_xor)
api("tf.math.logical_not", "tf.bitwise.invert")(P.invert)


@api("tf.math.sin")
@primitive(lambda g, r, x: g * P.conj(cos(x)))
def sin(x: Array) -> Array:
    return np.sin(x)


@api("tf.math.cos")
@primitive(lambda g, r, x: -g * P.conj(sin(x)))
def cos(x: Array) -> Array:
    return np.cos(x)


@api("tf.math.tan")
@primitive(lambda g, r, x: g * P.conj(1 + r * r))
def tan(x: Array) -> Array:
    return np.tan(x)


@api("tf.math.asin")
@primitive(lambda g, r, x: g / P.sqrt(1 - x * x))
def asin(x: Array) -> Array:
    return np.arcsin(x)


@api("tf.math.acos")
@primitive(lambda g, r, x: -g / P.sqrt(1 - x * x))
def acos(x: Array) -> Array:
    return np.arccos(x)


@api("tf.math.atan")
@primitive(lambda g, r, x: g / (1 + x * x))
def atan(x: Array) -> Array:
    return np.arctan(x)


@api("tf.math.sinh")
@primitive(lambda g, r, x: g * P.conj(cosh(x)))
def sinh(x: Array) -> Array:
    return np.sinh(x)


@api("tf.math.cosh")
@primitive(lambda g, r, x: g * P.conj(sinh(x)))
def cosh(x: Array) -> Array:
    return np.cosh(x)


@api("tf.math.asinh")
@primitive(lambda g, r, x: g / cosh(r))
def asinh(x: Array) -> Array:
    return np.arcsinh(x)


@api("tf.math.acosh")
@primitive(lambda g, r, x: g / sinh(r))
def acosh(x: Array) -> Array:
    return np.arccosh(x)


@api("tf.math.atanh")
@primitive(lambda g, r, x: g / (1 - x * x))
def atanh(x: Array) -> Array:
    return np.arctanh(x)


@api("tf.math.expm1")
@primitive(lambda g, r, x: g * P.conj(P.exp(x)))
def expm1(x: Array) -> Array:
    return np.expm1(x)


@api("tf.math.log1p")
@primitive(lambda g, r, x: g / P.conj(1 + x))
def log1p(x: Array) -> Array:
    return np.log1p(x)


@api("tf.math.square")
@primitive(lambda g, r, x: g * 2 * P.conj(x))
def square(x: Array) -> Array:
    return np.square(x)


@api("tf.math.reciprocal")
@primitive(lambda g, r, x: -g * P.conj(r * r))
def reciprocal(x: Array) -> Array:
    return np.reciprocal(x)


@api("tf.math.floor")
@primitive(None)
def floor(x: Array) -> Array:
    return np.floor(x)


@api("tf.math.ceil")
@primitive(None)
def ceil(x: Array) -> Array:
    return np.ceil(x)


@api("tf.math.round")
@primitive(None)
def rounded(x: Array) -> Array:
    return np.round(x)


@api("tf.math.is_nan")
@primitive(None)
def is_nan(x: Array) -> Array:
    return np.isnan(x)


@api("tf.math.is_inf")
@primitive(None)
def is_inf(x: Array) -> Array:
    return np.isinf(x)


@api("tf.math.is_finite")
@primitive(None)
def is_finite(x: Array) -> Array:
    return np.isfinite(x)


@api("tf.math.rsqrt")
@primitive(lambda g, r, x: -0.5 * g * r * r * r)
def rsqrt(x: Array) -> Array:
    return 1 / np.sqrt(x)


@api("tf.math.log_sigmoid")
@primitive(lambda g, r, x: g * P.sigmoid(-x))
def log_sigmoid(x: Array) -> Array:
    return -np.logaddexp(0, -x)


@api("tf.math.atan2")
@primitive(lambda g, r, y, x: g * x / (x * x + y * y), lambda g, r, y, x: -g * y / (x * x + y * y))
def atan2(y: Array, x: Array) -> Array:
    return np.arctan2(y, x)


@api("tf.math.nextafter")
@primitive(lambda g, r, x1, x2: g, lambda g, r, x1, x2: g * 0)
def nextafter(x1: Array, x2: Array) -> Array:
    return np.nextafter(x1, x2)


@api("tf.compat.v1.div")
def div(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return P.floordiv(x, y) if x.dtype.is_integer else P.divide(x, y)


@api("tf.truncatediv")
@primitive(None, None)
def truncatediv(x: Array, y: Array) -> Array:
    return np.trunc(x / y) if x.dtype.kind == "f" else (x - np.fmod(x, y)) // y


@api("tf.truncatemod")
@primitive(None, None)
def truncatemod(x: Array, y: Array) -> Array:
    return np.fmod(x, y)


@api("tf.math.divide_no_nan")
def divide_no_nan(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return P.where(y.array == 0, 0, x / P.where(y.array == 0, 1, y))


@api("tf.math.reciprocal_no_nan")
def reciprocal_no_nan(x: Any) -> Tensor:
    return divide_no_nan(1, tensor(x))


@api("tf.math.multiply_no_nan")
@primitive(lambda g, r, x, y: multiply_no_nan(g, y), lambda g, r, x, y: multiply_no_nan(x, g))
def multiply_no_nan(x: Array, y: Array) -> Array:
    return np.where(y == 0, y, x * y)


@api("tf.math.xdivy")
def xdivy(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return P.where(x.array == 0, 0, x / P.where(x.array == 0, 1, y))


@api("tf.math.xlogy")
def xlogy(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return x * P.log(P.where(x.array == 0, 1, y))


@api("tf.math.xlog1py")
def xlog1py(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return x * log1p(P.where(x.array == 0, 0, y))


@api("tf.math.squared_difference")
def squared_difference(x: Any, y: Any) -> Tensor:
    difference = P.subtract(x, y)
    return difference * P.conj(difference)


def _on_rows(function: Callable[[Tensor], Tensor], value: Any) -> Any:
    if isinstance(value, IndexedSlices):
        return IndexedSlices(function(value.values), value.indices, value.dense_shape)
    return function(tensor(value))


@api("tf.clip_by_value")
def clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any) -> Tensor:
    return _on_rows(lambda x: P.maximum(P.minimum(x, clip_value_max), clip_value_min), t)


@api("tf.math.scalar_mul")
def scalar_mul(scalar: Any, x: Any) -> Tensor:
    return _on_rows(lambda rows: P.multiply(scalar, rows), x)


@api("tf.math.add_n", "tf.math.accumulate_n")
def add_n(inputs: Any) -> Tensor:
    return functools.reduce(P.add, tensors(*inputs))


@api("tf.math.polyval")
def polyval(coeffs: Any, x: Any) -> Tensor:
    x, *terms = tensors(x, *coeffs)
    total = terms[0] if terms else Tensor(np.zeros_like(x.array))
    for term in terms[1:]:
        total = total * x + term
    return total


@api("tf.dtypes.complex")
@primitive(lambda g, r, a, b: real(g), lambda g, r, a, b: imag(g))
def make_complex(real: Array, imag: Array) -> Array:
    return real + 1j * imag


@api("tf.math.real")
def real(input: Any) -> Tensor:
    x = tensor(input)
    return P.cast(x, x.dtype.real_dtype)


@api("tf.math.imag")
@primitive(lambda g, r, x: make_complex(g * 0, g) if x.dtype.is_complex else g * 0)
def imag(input: Array) -> Array:
    return np.imag(input)


@api("tf.math.conj")
def conj(x: Any) -> Tensor:
    return P.conj(tensor(x))


@api("tf.math.angle")
def angle(input: Any) -> Tensor:
    x = tensor(input)
    return atan2(imag(x), real(x))


@api("tf.bitwise.left_shift")
@primitive(None, None)
def left_shift(x: Array, y: Array) -> Array:
    return x << np.clip(y, 0, 8 * x.itemsize - 1)


@api("tf.bitwise.right_shift")
@primitive(None, None)
def right_shift(x: Array, y: Array) -> Array:
    return x >> np.clip(y, 0, 8 * x.itemsize - 1)
