"""tf.SparseTensor: coordinates and values, held in ordinary tensors."""

from __future__ import annotations

from typing import Any

from ..plain.shapes import TensorShape
from .indexing import gather_nd
from .kinds import IntsLike, TensorLike
from .native import DType, Tensor, xp
from .operators import divide
from .tensors import int_list, tensor


class SparseTensor:
    __array_priority__ = 100

    def __init__(self, indices: TensorLike, values: TensorLike, dense_shape: IntsLike) -> None:
        self.shape: TensorShape = TensorShape(int_list(dense_shape))
        self.values: Tensor = tensor(values)
        self.indices: Tensor = tensor(indices, "int64").reshape([self.values.shape[0], len(self.shape)])

    @property
    def dense_shape(self) -> Tensor:
        return tensor(self.shape.as_list(), "int64")

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    def get_shape(self) -> TensorShape:
        return self.shape

    def with_values(self, new_values: TensorLike) -> SparseTensor:
        return SparseTensor(self.indices, new_values, self.shape)

    def _sampled(self, dense: Any) -> Tensor:
        return gather_nd(xp.broadcast_to(tensor(dense, self.dtype), self.shape.as_list()), self.indices)

    def __mul__(self, dense: TensorLike) -> SparseTensor:
        return self.with_values(self.values * self._sampled(dense))

    __rmul__ = __mul__

    def __truediv__(self, dense: TensorLike) -> SparseTensor:
        return self.with_values(divide(self.values, self._sampled(dense)))

    def __repr__(self) -> str:
        return f"SparseTensor(indices={self.indices}, values={self.values}, dense_shape={self.shape})"


def as_sparse(value: Any) -> SparseTensor:
    """Also takes what TensorFlow 1 feeds: a SparseTensorValue, or its three parts."""
    if isinstance(value, SparseTensor):
        return value
    if hasattr(value, "dense_shape"):
        return SparseTensor(value.indices, value.values, value.dense_shape)
    if isinstance(value, tuple) and len(value) == 3:
        return SparseTensor(*value)
    raise TypeError(f"expected a SparseTensor, not {type(value).__name__}")
