"""Python's operators, for operands that may be any mix of tensors, arrays and numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from ..plain.orders import SPELLINGS
from .dtypes import is_integer
from .kinds import TensorLike
from .native import TARGET, Tensor, convert, xp
from .tensors import ints, tensor, tensors

_NARROW = (xp.int8, xp.int16, xp.uint8)  # Paddle lacks some arithmetic on these
_WIDENED = ("+", "-", "*", "%", "**")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "@": operator.matmul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def divide(x: TensorLike, y: TensorLike) -> Tensor:
    """True division. Integers of 32 bits and more give float64."""
    if hasattr(x, "with_values"):  # a sparse tensor has operators of its own
        return x / y
    x, y = tensors(x, y)
    if is_integer(x.dtype):
        wide = xp.float64 if x.element_size() >= 4 else xp.float32
        x, y = convert(x, wide), convert(y, wide)
    return x / y


def _is_narrow(x: Any, y: Any) -> bool:
    return not isinstance(x, str) and (x if isinstance(x, xp.Tensor) else y).dtype in _NARROW


def binary(x: Any, symbol: str, y: Any) -> Any:
    """Apply an operator. Beside a tensor, the other operand becomes a tensor of the same dtype."""
    is_sparse = hasattr(x, "with_values")  # and so has operators of its own
    if not is_sparse and (isinstance(x, xp.Tensor) or isinstance(y, xp.Tensor)):
        if symbol == "/":
            return divide(x, y)
        if not any(side is None or isinstance(side, (str, int, float)) for side in (x, y)):
            x, y = tensors(x, y)
        if symbol == "//":  # beside a number, Paddle gives a tensor of rank 0 one axis
            x, y = tensors(x, y)
        if symbol == "%" and SPELLINGS and not isinstance(x, str):
            return xp.remainder(*tensors(x, y))
        if TARGET == "paddle" and symbol in _WIDENED and _is_narrow(x, y):
            x, y = tensors(x, y)
            return convert(_OPERATORS[symbol](convert(x, xp.int32), convert(y, xp.int32)), x.dtype)
    return _OPERATORS[symbol](x, y)


def augmented(x: Any, symbol: str, y: Any) -> Any:
    """`x += y` and its kin: in place for lists and arrays, and a new value for tensors."""
    if isinstance(x, xp.Tensor) or (isinstance(y, xp.Tensor) and not isinstance(x, list)):
        return binary(x, symbol, y)
    return getattr(operator, "i" + _OPERATORS[symbol].__name__.rstrip("_"))(x, y)


def getitem(x: Any, index: Any) -> Any:
    """`x[index]`, with negative steps, and with any step where Paddle needs a higher derivative."""
    if not isinstance(x, xp.Tensor):
        return x[index]
    parts = list(index) if isinstance(index, tuple) else [index]
    axis = 0
    for place, part in enumerate(parts):
        if part is Ellipsis:
            axis = x.ndim - sum(later is not None for later in parts[place + 1 :])
        elif part is not None:
            if isinstance(part, slice) and part.step is not None and (part.step < 0 or SPELLINGS):
                bounds = slice(ints(part.start), ints(part.stop), ints(part.step))
                x = xp.index_select(x, axis, tensor(list(range(x.shape[axis])[bounds]), "int64"))
                parts[place] = slice(None)
            axis += 1
    return x[tuple(parts)]
