"""tf.SparseTensor."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.shapes import TensorShape

from ..core import (
    Tensor,
    array,
    int_list,
    tensor,
)
from ..core import primitives as P
from ..core.rules import broadcast_to
from ..registry import api


@api("tf.sparse.SparseTensor")
class SparseTensor:
    __array_priority__ = 200

    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        self.values, self.dense_shape = tensor(values), tensor(int_list(dense_shape), "int64")
        self.indices = Tensor(
            array(indices).astype(np.int64).reshape(len(self.values), len(self.dense_shape))
        )
        self.shape, self.dtype = TensorShape(int_list(dense_shape)), self.values.dtype

    def get_shape(self) -> TensorShape:
        return self.shape

    def with_values(self, new_values: Any) -> SparseTensor:
        return SparseTensor(self.indices, new_values, self.shape)

    def _sampled(self, dense: Any) -> Tensor:
        return P.index(
            broadcast_to(tensor(dense, self.dtype), tuple(self.shape)), tuple(self.indices.array.T)
        )

    def __mul__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values * self._sampled(dense))

    __rmul__ = __mul__

    def __truediv__(self, dense: Any) -> SparseTensor:
        return self.with_values(self.values / self._sampled(dense))

    def __repr__(self) -> str:
        parts = f"indices={self.indices!s}, values={self.values!s}, dense_shape={self.dense_shape!s}"
        return f"SparseTensor({parts})"


def as_sparse(value: Any) -> SparseTensor:
    """Also takes what TensorFlow 1 feeds: a SparseTensorValue, or its three parts."""
    if isinstance(value, SparseTensor):
        return value
    return SparseTensor(
        *((value.indices, value.values, value.dense_shape) if hasattr(value, "indices") else value)
    )
