"""The checks of tf.debugging that look only at shapes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .errors import InvalidArgumentError


def _shape(value: Any) -> tuple[int, ...]:
    return tuple(value.shape) if hasattr(value, "shape") else np.shape(value)


def _prefixed(message: Any, problem: str) -> str:
    return f"{message}: {problem}" if message else problem


def require(holds: Any, problem: str, message: Any = None) -> None:
    if not holds:
        raise InvalidArgumentError(_prefixed(message, problem))


def assert_rank_in(x: Any, ranks: Iterable[Any], message: str | None = None) -> None:
    allowed = [int(rank) for rank in ranks]
    if len(_shape(x)) not in allowed:
        raise ValueError(_prefixed(message, f"shape {_shape(x)} must have a rank in {allowed}"))


def assert_rank(x: Any, rank: Any, message: str | None = None) -> None:
    assert_rank_in(x, [rank], message)


def assert_rank_at_least(x: Any, rank: Any, message: str | None = None) -> None:
    if len(_shape(x)) < int(rank):
        raise ValueError(_prefixed(message, f"shape {_shape(x)} must have rank {int(rank)} or more"))


def assert_scalar(tensor: Any, message: str | None = None) -> None:
    assert_rank_in(tensor, [0], message)


def assert_shapes(shapes: Any, message: str | None = None) -> None:
    """A name stands for one size throughout. None and "." match any size; a leading ... any axes."""
    named: dict[Any, int] = {}
    for value, pattern in shapes.items() if isinstance(shapes, Mapping) else shapes:
        if pattern is None:
            continue
        shape, wanted = _shape(value) or (1,), list(pattern) or [1]
        if wanted[0] is Ellipsis or wanted[0] == "*":
            wanted = [None] * (len(shape) - len(wanted) + 1) + wanted[1:]
        fits = len(shape) == len(wanted)
        for size, symbol in zip(shape, wanted):
            if isinstance(symbol, str) and not symbol.isdigit():
                fits &= symbol == "." or named.setdefault(symbol, size) == size
            elif symbol is not None:
                fits &= int(symbol) == size
        if not fits:
            raise ValueError(_prefixed(message, f"shape {_shape(value)} does not match {pattern}"))
