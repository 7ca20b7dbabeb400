"""tf.print and the checks of tf.debugging."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import assertions
from porter.support.plain.assertions import require
from porter.support.plain.printing import write_values

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    as_dtype,
    is_tensor,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..core import tensor as to_tensor
from ..registry import api

api("tf.debugging.assert_rank", "tf.compat.v1.debugging.assert_rank")(assertions.assert_rank)
api("tf.debugging.assert_rank_at_least", "tf.compat.v1.debugging.assert_rank_at_least")(
    assertions.assert_rank_at_least
)
api("tf.debugging.assert_rank_in", "tf.compat.v1.debugging.assert_rank_in")(assertions.assert_rank_in)
api("tf.debugging.assert_scalar")(assertions.assert_scalar)
api("tf.debugging.assert_shapes")(assertions.assert_shapes)


@api("tf.print")
def print_values(
    *inputs: Any, output_stream: Any = None, summarize: int | None = 3, sep: str = " ", end: str = "\n"
) -> None:
    write_values(inputs, lambda x: x.array if is_tensor(x) else None, output_stream, summarize, sep, end)


@api("tf.debugging.Assert")
def assert_that(condition: Any, data: Any) -> None:
    if not array(condition):
        raise InvalidArgumentError(f"assertion failed: {[str(array(each)) for each in data]}")


@api("tf.debugging.assert_equal", "tf.compat.v1.debugging.assert_equal")
def assert_equal(x: Any, y: Any, message: str | None = None) -> None:
    require(P.equal(x, y).array.all(), "x == y does not hold everywhere", message)


@api("tf.debugging.assert_none_equal", "tf.compat.v1.debugging.assert_none_equal")
def assert_none_equal(x: Any, y: Any, message: str | None = None) -> None:
    require(P.not_equal(x, y).array.all(), "x != y does not hold everywhere", message)


@api("tf.debugging.assert_less", "tf.compat.v1.debugging.assert_less")
def assert_less(x: Any, y: Any, message: str | None = None) -> None:
    require(P.less(x, y).array.all(), "x < y does not hold everywhere", message)


@api("tf.debugging.assert_less_equal", "tf.compat.v1.debugging.assert_less_equal")
def assert_less_equal(x: Any, y: Any, message: str | None = None) -> None:
    require(P.less_equal(x, y).array.all(), "x <= y does not hold everywhere", message)


@api("tf.debugging.assert_greater", "tf.compat.v1.debugging.assert_greater")
def assert_greater(x: Any, y: Any, message: str | None = None) -> None:
    require(P.greater(x, y).array.all(), "x > y does not hold everywhere", message)


@api("tf.debugging.assert_greater_equal", "tf.compat.v1.debugging.assert_greater_equal")
def assert_greater_equal(x: Any, y: Any, message: str | None = None) -> None:
    require(P.greater_equal(x, y).array.all(), "x >= y does not hold everywhere", message)


@api("tf.debugging.assert_positive", "tf.compat.v1.debugging.assert_positive")
def assert_positive(x: Any, message: str | None = None) -> None:
    require((array(x) > 0).all(), "x > 0 does not hold everywhere", message)


@api("tf.debugging.assert_negative", "tf.compat.v1.debugging.assert_negative")
def assert_negative(x: Any, message: str | None = None) -> None:
    require((array(x) < 0).all(), "x < 0 does not hold everywhere", message)


@api("tf.debugging.assert_non_negative", "tf.compat.v1.debugging.assert_non_negative")
def assert_non_negative(x: Any, message: str | None = None) -> None:
    require((array(x) >= 0).all(), "x >= 0 does not hold everywhere", message)


@api("tf.debugging.assert_non_positive", "tf.compat.v1.debugging.assert_non_positive")
def assert_non_positive(x: Any, message: str | None = None) -> None:
    require((array(x) <= 0).all(), "x <= 0 does not hold everywhere", message)


@api("tf.debugging.assert_near", "tf.compat.v1.debugging.assert_near")
def assert_near(x: Any, y: Any, rtol: Any = None, atol: Any = None, message: str | None = None) -> None:
    first, second = (each.array for each in tensors(x, y))
    relative, absolute = (
        10 * np.finfo(first.dtype).eps if each is None else array(each) for each in (rtol, atol)
    )
    require(np.allclose(first, second, relative, absolute), "x and y are not near", message)


@api("tf.debugging.check_numerics")
def check_numerics(tensor: Any, message: str) -> Tensor:
    require(np.isfinite(array(tensor)).all(), "the tensor holds NaN or Inf", message)
    return P.identity(tensor)


@api("tf.debugging.assert_type")
def assert_type(tensor: Any, tf_type: Any, message: str | None = None) -> None:
    if to_tensor(tensor).dtype != tf_type:
        raise TypeError(f"{message or 'the tensor'} must be of type {as_dtype(tf_type).name}")


@api("tf.debugging.assert_integer")
def assert_integer(x: Any, message: str | None = None) -> None:
    if not tensor(x).dtype.is_integer:
        raise TypeError(f"{message or 'the tensor'} must be of an integer type")
