"""Python 2's arithmetic."""

from __future__ import annotations

import operator
from typing import Any


def is_integral(value: Any) -> bool:
    return isinstance(value, int) or "int" in str(getattr(value, "dtype", ""))


def classic_divide(left: Any, right: Any, in_place: bool = False) -> Any:
    """Python 2's `/`, which rounds down when both sides hold integers."""
    if is_integral(left) and is_integral(right):
        return operator.ifloordiv(left, right) if in_place else left // right
    return operator.itruediv(left, right) if in_place else left / right
