"""Static shapes, whose dimensions may be unknown."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any


class Dimension(int):
    """A known size that also answers TensorFlow 1's `.value`."""

    @property
    def value(self) -> int:
        return int(self)


def dimension_value(dimension: Any) -> Any:
    """`dimension.value`, for a size that may be a plain int or None."""
    return dimension if dimension is None or isinstance(dimension, int) else dimension.value


class TensorShape(tuple):
    """A tuple of sizes, None where one is unknown. `TensorShape(None)` has an unknown rank."""

    _ranked: bool

    def __new__(cls, dims: Iterable[Any] | int | None) -> TensorShape:
        sizes = () if dims is None else (dims,) if isinstance(dims, int) else dims
        shape = super().__new__(cls, (None if size is None else Dimension(size) for size in sizes))
        shape._ranked = dims is not None and getattr(dims, "_ranked", True)
        return shape

    @property
    def rank(self) -> int | None:
        return len(self) if self._ranked else None

    ndims = rank

    @property
    def dims(self) -> list[int | None] | None:
        return list(self) if self._ranked else None

    def as_list(self) -> list[int | None]:
        if not self._ranked:
            raise ValueError("a shape of unknown rank is not a list")
        return [None if size is None else int(size) for size in self]

    def is_fully_defined(self) -> bool:
        return self._ranked and None not in self

    def num_elements(self) -> int | None:
        return math.prod(self) if self.is_fully_defined() else None

    def is_compatible_with(self, other: Any) -> bool:
        other = TensorShape(other)
        if not (self._ranked and other._ranked):
            return True
        return len(self) == len(other) and all(
            None in pair or pair[0] == pair[1] for pair in zip(self, other)
        )

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"shapes {self} and {TensorShape(other)} are incompatible")

    def merge_with(self, other: Any) -> TensorShape:
        other = TensorShape(other)
        self.assert_is_compatible_with(other)
        if not (self._ranked and other._ranked):
            return self if self._ranked else other
        return TensorShape(theirs if ours is None else ours for ours, theirs in zip(self, other))

    def concatenate(self, other: Any) -> TensorShape:
        other = TensorShape(other)
        return TensorShape((*self, *other) if self._ranked and other._ranked else None)

    def with_rank(self, rank: int) -> TensorShape:
        return self.merge_with([None] * rank)

    def with_rank_at_least(self, rank: int) -> TensorShape:
        if self._ranked and len(self) < rank:
            raise ValueError(f"shape {self} must have rank {rank} or more")
        return self

    def assert_has_rank(self, rank: int) -> None:
        self.with_rank(rank)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return TensorShape(super().__getitem__(index) if self._ranked else None)
        return super().__getitem__(index) if self._ranked else None

    def __add__(self, other: Any) -> TensorShape:
        return self.concatenate(other)

    def __radd__(self, other: Any) -> TensorShape:
        return TensorShape(other).concatenate(self)

    def __eq__(self, other: object) -> bool:
        if other is None:
            return not self._ranked
        same_rank = isinstance(other, (list, tuple)) and self._ranked == getattr(other, "_ranked", True)
        return same_rank and tuple(self) == tuple(other)  # type: ignore[arg-type]

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __bool__(self) -> bool:
        return self._ranked

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.dims,)

    def __str__(self) -> str:
        return str(tuple(self)) if self._ranked else "<unknown>"

    def __repr__(self) -> str:
        return f"TensorShape({self.dims})"


class TensorSpec:
    """A shape and a dtype. The dtype stays as the program spelled it."""

    def __init__(self, shape: Any, dtype: Any = "float32", name: str | None = None) -> None:
        self.shape: TensorShape = TensorShape(shape)
        self.dtype = dtype
        self.name: str | None = name

    @classmethod
    def from_tensor(cls, tensor: Any, name: str | None = None) -> TensorSpec:
        return cls(tensor.shape, tensor.dtype, name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and (self.shape, self.dtype) == (other.shape, other.dtype)

    def __hash__(self) -> int:
        return hash(self.shape)

    def __repr__(self) -> str:
        dtype = str(getattr(self.dtype, "__name__", self.dtype)).rpartition(".")[2]
        return f"TensorSpec(shape={self.shape}, dtype=tf.{dtype}, name={self.name!r})"
