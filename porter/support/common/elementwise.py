"""Elementwise arithmetic where the targets' values, dtypes or gradients differ from TensorFlow's."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence

from .creation import broadcast
from .dtypes import is_complex, is_floating, is_integer
from .kinds import TensorLike
from .native import TARGET, Tensor, convert, xp
from .operators import divide
from .slices import map_rows
from .tensors import tensor, tensors


def select(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """`where`, for which Paddle lacks kernels of small dtypes."""
    if TARGET == "paddle" and x.element_size() < 4 and x.dtype != xp.bool:
        return convert(xp.where(condition, convert(x, xp.float32), convert(y, xp.float32)), x.dtype)
    return xp.where(condition, x, y)


def fill_where(condition: Tensor, value: float, x: Tensor) -> Tensor:
    """`value` where the condition holds, else `x`. Paddle's `where` would round a number to float32."""
    return select(condition, xp.full([], value, dtype=x.dtype), x)


def maximum(x: TensorLike, y: TensorLike) -> Tensor:
    """At a tie the whole gradient goes to `x`."""
    x, y = tensors(x, y)
    return select((x >= y) | (x != x), x, y)


def minimum(x: TensorLike, y: TensorLike) -> Tensor:
    """At a tie the whole gradient goes to `x`."""
    x, y = tensors(x, y)
    return select((x <= y) | (x != x), x, y)


def clip_by_value(t: TensorLike, clip_value_min: TensorLike, clip_value_max: TensorLike) -> Tensor:
    return map_rows(lambda x: maximum(minimum(x, clip_value_max), clip_value_min), t)


def scalar_mul(scalar: TensorLike, x: TensorLike) -> Tensor:
    return map_rows(lambda rows: tensor(scalar, rows.dtype) * rows, x)


def power(x: TensorLike, y: TensorLike) -> Tensor:
    """The exponent gets no gradient where the base is not positive."""
    if isinstance(y, (int, float)) and y * 4 == round(y * 4):
        return tensor(x) ** y
    x, y = tensors(x, y)
    if not (y.requires_grad and is_floating(x.dtype)):
        return x**y
    positive = x > 0
    return xp.where(positive, fill_where(~positive, 1, x) ** y, x ** y.detach())


def sign(x: TensorLike) -> Tensor:
    """The gradient is zero, also for complex numbers."""
    x = tensor(x)
    return xp.sgn(x.detach()) + x * 0 if is_complex(x.dtype) else xp.sign(x)


def div(x: TensorLike, y: TensorLike) -> Tensor:
    """TensorFlow 1's division, which rounds integers down."""
    x, y = tensors(x, y)
    return x // y if is_integer(x.dtype) else divide(x, y)


def floordiv(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return x // y if is_integer(x.dtype) else xp.floor((x / y).detach())


def truncatediv(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return xp.div(x.detach(), y.detach(), rounding_mode="trunc")


def truncatemod(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return xp.sign(x) * (xp.abs(x) % xp.abs(y))


def divide_no_nan(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return fill_where(y == 0, 0, divide(x, fill_where(y == 0, 1, y)))


def reciprocal_no_nan(x: TensorLike) -> Tensor:
    return divide_no_nan(1, tensor(x))


def multiply_no_nan(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return fill_where((y == 0) & ~xp.isfinite(x), 0, x) * y


def xdivy(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return fill_where(x == 0, 0, x / fill_where(x == 0, 1, y))


def xlogy(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return x * xp.log(fill_where(x == 0, 1, y))


def xlog1py(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return x * xp.log1p(fill_where(x == 0, 0, y))


def squared_difference(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return (x - y) * xp.conj(x - y) if is_complex(x.dtype) else (x - y) ** 2


def nextafter(x1: TensorLike, x2: TensorLike) -> Tensor:
    x1, x2 = broadcast(*tensors(x1, x2))
    return xp.nextafter(x1.detach(), x2.detach()) + (x1 - x1.detach())


def add_n(inputs: Sequence[TensorLike]) -> Tensor:
    values = tensors(*inputs)
    if not values:
        raise ValueError("add_n needs at least one tensor")
    return values[0].clone() if len(values) == 1 else functools.reduce(operator.add, values)


def polyval(coeffs: Sequence[TensorLike], x: TensorLike) -> Tensor:
    x, *coeffs = tensors(x, *coeffs)
    return functools.reduce(lambda total, term: term + total * x, coeffs) if coeffs else xp.zeros_like(x)


def real(input: TensorLike) -> Tensor:
    value = tensor(input)
    return xp.real(value) if is_complex(value.dtype) else value


def imag(input: TensorLike) -> Tensor:
    value = tensor(input)
    return xp.imag(value) if is_complex(value.dtype) else xp.zeros_like(value)


def conj(x: TensorLike) -> Tensor:
    x = tensor(x)
    return xp.conj(x).clone() if is_complex(x.dtype) else x


def make_complex(real: TensorLike, imag: TensorLike) -> Tensor:
    return xp.complex(*broadcast(*tensors(real, imag)))


def _shift_count(x: Tensor, y: Tensor) -> Tensor:
    return convert(xp.clamp(convert(y, xp.int64), 0, 8 * x.element_size() - 1), x.dtype)


def left_shift(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = broadcast(*tensors(x, y))
    return xp.bitwise_left_shift(x, _shift_count(x, y))


def right_shift(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = broadcast(*tensors(x, y))
    return xp.bitwise_right_shift(x, _shift_count(x, y))
