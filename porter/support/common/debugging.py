"""tf.print, and the checks of tf.debugging that look at values."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain.assertions import require
from ..plain.printing import write_values
from ..plain.strings import StringTensor
from .dtypes import is_integer, name_of_dtype
from .kinds import DTypeLike, TensorLike
from .native import Tensor, to_array, xp
from .tensors import tensor as to_tensor
from .tensors import tensors, to_numpy


def _read(value: Any) -> np.ndarray | None:
    if isinstance(value, xp.Tensor):
        return to_array(value)
    return np.asarray(value) if isinstance(value, StringTensor) else None


def print_values(
    *inputs: Any, output_stream: Any = None, summarize: int | None = 3, sep: str = " ", end: str = "\n"
) -> None:
    """Writes to standard error unless told otherwise."""
    write_values(inputs, _read, output_stream, summarize, sep, end)


def assert_that(condition: TensorLike, data: Any) -> None:
    if not condition:
        require(False, f"assertion failed: {to_numpy(data)}")


def assert_equal(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x == y).all(), "x == y does not hold everywhere", message)


def assert_none_equal(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x != y).all(), "x != y does not hold everywhere", message)


def assert_less(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x < y).all(), "x < y does not hold everywhere", message)


def assert_less_equal(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x <= y).all(), "x <= y does not hold everywhere", message)


def assert_greater(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x > y).all(), "x > y does not hold everywhere", message)


def assert_greater_equal(x: TensorLike, y: TensorLike, message: str | None = None) -> None:
    x, y = tensors(x, y)
    require((x >= y).all(), "x >= y does not hold everywhere", message)


def assert_positive(x: TensorLike, message: str | None = None) -> None:
    require((to_tensor(x) > 0).all(), "x > 0 does not hold everywhere", message)


def assert_negative(x: TensorLike, message: str | None = None) -> None:
    require((to_tensor(x) < 0).all(), "x < 0 does not hold everywhere", message)


def assert_non_negative(x: TensorLike, message: str | None = None) -> None:
    require((to_tensor(x) >= 0).all(), "x >= 0 does not hold everywhere", message)


def assert_non_positive(x: TensorLike, message: str | None = None) -> None:
    require((to_tensor(x) <= 0).all(), "x <= 0 does not hold everywhere", message)


def assert_near(
    x: TensorLike, y: TensorLike, rtol: TensorLike = None, atol: TensorLike = None, message: str | None = None
) -> None:
    x, y = tensors(x, y)
    size = xp.abs(y)
    default = 10 * float(np.finfo(name_of_dtype(size.dtype)).eps)
    relative, absolute = (to_tensor(default if each is None else each, size.dtype) for each in (rtol, atol))
    require((xp.abs(x - y) <= absolute + relative * size).all(), "x and y are not near", message)


def check_numerics(tensor: TensorLike, message: str) -> Tensor:
    value = to_tensor(tensor)
    require(xp.isfinite(value).all(), "the tensor holds NaN or Inf", message)
    return value


def assert_type(tensor: TensorLike, tf_type: DTypeLike, message: str | None = None) -> None:
    if name_of_dtype(to_tensor(tensor).dtype) != name_of_dtype(tf_type):
        raise TypeError(f"{message or 'the tensor'} must be of type {name_of_dtype(tf_type)}")


def assert_integer(x: TensorLike, message: str | None = None) -> None:
    if not is_integer(to_tensor(x).dtype):
        raise TypeError(f"{message or 'the tensor'} must be of an integer type")
