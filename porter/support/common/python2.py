"""Python 2's arithmetic, where a side may be a tensor."""

from __future__ import annotations

from typing import Any

from ..plain.python2 import is_integral
from .operators import augmented, binary


def classic_tensor_divide(left: Any, right: Any, in_place: bool = False) -> Any:
    """Python 2's `/`, which rounds down when both sides hold integers."""
    symbol = "//" if is_integral(left) and is_integral(right) else "/"
    return (augmented if in_place else binary)(left, symbol, right)
