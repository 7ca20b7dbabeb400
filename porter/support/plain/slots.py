"""The storage of a TensorArray."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .errors import InvalidArgumentError, OutOfRangeError
from .shapes import TensorShape


class Slots:
    """Numbered values of one shape. A slot that was never written reads as `blank(shape)`."""

    def __init__(
        self, size: int, grows: bool, shape: Any, infer_shape: bool, blank: Callable[[list[Any]], Any]
    ) -> None:
        self.values: list[Any] = [None] * size
        self.grows = grows
        self.shape = TensorShape(shape)
        self._infer_shape = infer_shape
        self._blank = blank

    def write(self, index: int, value: Any) -> None:
        if index < 0 or (index >= len(self.values) and not self.grows):
            raise OutOfRangeError(f"cannot write index {index} of a TensorArray of size {len(self.values)}")
        merged = self.shape.merge_with(tuple(value.shape))
        self.shape = merged if self._infer_shape else self.shape
        self.values += [None] * (index + 1 - len(self.values))
        self.values[index] = value

    def read(self, index: int) -> Any:
        if not 0 <= index < len(self.values):
            raise OutOfRangeError(f"cannot read index {index} of a TensorArray of size {len(self.values)}")
        if self.values[index] is not None:
            return self.values[index]
        if not self.shape.is_fully_defined():
            raise InvalidArgumentError(
                f"index {index} of the TensorArray is unwritten, and has no known shape"
            )
        return self._blank(self.shape.as_list())

    def read_all(self) -> list[Any]:
        return [self.read(index) for index in range(len(self.values))]

    def empty_stack(self) -> Any:
        return self._blank([0, *self.shape.as_list()] if self.shape.is_fully_defined() else [0])
