"""How many elements a transformation leaves."""

from __future__ import annotations

from collections.abc import Sequence

from ..iterables import INFINITE, UNKNOWN


def positive(value: object, name: str) -> int:
    if (number := int(value)) <= 0:  # type: ignore[call-overload]
        raise ValueError(f"{name} must be greater than zero, not {number}")
    return number


def after_batch(size: int, batch_size: int, whole_only: bool) -> int:
    return size if size < 0 else size // batch_size if whole_only else -(-size // batch_size)


def after_take(size: int, count: int) -> int:
    if size == UNKNOWN or count < 0:
        return size
    return count if size == INFINITE else min(size, count)


def after_skip(size: int, count: int) -> int:
    return size if size < 0 else 0 if count < 0 else max(size - count, 0)


def after_repeat(size: int, count: int) -> int:
    if count == 0 or size == 0:
        return 0
    return INFINITE if count < 0 else size if size < 0 else size * count


def after_window(size: int, span: int, shift: int, whole_only: bool) -> int:
    if size < 0 or not whole_only:
        return after_batch(size, shift, False)
    return 0 if size < span else (size - span) // shift + 1


def after_zip(sizes: Sequence[int]) -> int:
    return UNKNOWN if UNKNOWN in sizes else min((size for size in sizes if size >= 0), default=INFINITE)


def after_concatenate(sizes: Sequence[int]) -> int:
    return INFINITE if INFINITE in sizes else UNKNOWN if UNKNOWN in sizes else sum(sizes)
