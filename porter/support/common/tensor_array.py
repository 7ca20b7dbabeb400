"""tf.TensorArray. As in eager TensorFlow, a write changes the array and returns it."""

from __future__ import annotations

from typing import Any, Self

from ..plain.shapes import TensorShape
from ..plain.slots import Slots
from .creation import convert_to_tensor, zeros
from .dtypes import as_dtype
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import DType, Tensor
from .shaping import concat, split, stack, unstack
from .tensors import int_list, ints, tensor


class TensorArray:
    def __init__(
        self,
        dtype: DTypeLike,
        size: IntsLike = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        *,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,
        name: str | None = None,
    ) -> None:
        self.dtype: DType = as_dtype(dtype)
        self.dynamic_size: bool = bool(dynamic_size)
        self._slots = Slots(
            ints(size) or 0, self.dynamic_size, element_shape, infer_shape, lambda shape: zeros(shape, dtype)
        )

    @property
    def element_shape(self) -> TensorShape:
        return self._slots.shape

    def size(self, name: str | None = None) -> Tensor:
        return tensor(len(self._slots.values))

    def read(self, index: IntsLike, name: str | None = None) -> Tensor:
        return self._slots.read(ints(index))

    def write(self, index: IntsLike, value: TensorLike, name: str | None = None) -> Self:
        self._slots.write(ints(index), convert_to_tensor(value, self.dtype))
        return self

    def stack(self, name: str | None = None) -> Tensor:
        return stack(self._slots.read_all()) if self._slots.values else self._slots.empty_stack()

    def concat(self, name: str | None = None) -> Tensor:
        return concat(self._slots.read_all(), 0)

    def gather(self, indices: IntsLike, name: str | None = None) -> Tensor:
        return stack([self._slots.read(index) for index in int_list(indices)])

    def scatter(self, indices: IntsLike, value: TensorLike, name: str | None = None) -> Self:
        for index, row in zip(int_list(indices), unstack(convert_to_tensor(value, self.dtype)), strict=True):
            self._slots.write(index, row)
        return self

    def unstack(self, value: TensorLike, name: str | None = None) -> Self:
        return self._refill(unstack(convert_to_tensor(value, self.dtype)))

    def split(self, value: TensorLike, lengths: IntsLike, name: str | None = None) -> Self:
        return self._refill(split(convert_to_tensor(value, self.dtype), int_list(lengths)))

    def _refill(self, rows: list[Tensor]) -> Self:
        for index, row in enumerate(rows):
            self._slots.write(index, row)
        del self._slots.values[len(rows) :]
        return self

    def identity(self) -> Self:
        return self

    def mark_used(self) -> None:
        """TensorFlow warns of an array that is never used, and this silences it."""

    def close(self, name: str | None = None) -> None:
        self._slots.values.clear()
