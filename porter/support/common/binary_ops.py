"""The ops that are one of Python's operators, for operands whose kinds the converter could not prove."""

from __future__ import annotations

import operator

from .kinds import TensorLike
from .native import Tensor, xp
from .operators import binary
from .tensors import tensor, tensors


def _arithmetic(x: TensorLike, symbol: str, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return binary(x, symbol, y)


def add(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.add(*tensors(x, y))


def subtract(x: TensorLike, y: TensorLike) -> Tensor:
    return _arithmetic(x, "-", y)


def multiply(x: TensorLike, y: TensorLike) -> Tensor:
    return _arithmetic(x, "*", y)


def floormod(x: TensorLike, y: TensorLike) -> Tensor:
    return _arithmetic(x, "%", y)


def equal(x: TensorLike, y: TensorLike) -> Tensor:
    return tensor(operator.eq(*tensors(x, y)))


def not_equal(x: TensorLike, y: TensorLike) -> Tensor:
    return tensor(operator.ne(*tensors(x, y)))


def less(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.lt(*tensors(x, y))


def less_equal(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.le(*tensors(x, y))


def greater(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.gt(*tensors(x, y))


def greater_equal(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.ge(*tensors(x, y))


def logical_and(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.and_(*tensors(x, y))


def logical_or(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.or_(*tensors(x, y))


def logical_xor(x: TensorLike, y: TensorLike) -> Tensor:
    return operator.xor(*tensors(x, y))


def atan2(y: TensorLike, x: TensorLike) -> Tensor:
    return xp.atan2(*tensors(y, x))
