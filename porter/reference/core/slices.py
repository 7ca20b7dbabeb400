"""The sparse gradient of a gather. Some optimizers update differently from it."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.errors import InvalidArgumentError
from porter.support.plain.shapes import TensorShape

from . import primitives as P
from .dtypes import DType
from .recording import record
from .tensor import Operators, Tensor, array, int_list, tensor


class IndexedSlices(Operators):
    """Rows `indices` of a tensor of `dense_shape`. Repeated rows add up."""

    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None:
        self.values, self.indices = tensor(values), tensor(indices)
        self.dense_shape = None if dense_shape is None else tensor(dense_shape)

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def shape(self) -> Any:
        return TensorShape(None if self.dense_shape is None else int_list(self.dense_shape))

    def as_tensor(self) -> Tensor:
        if self.dense_shape is None:
            raise ValueError("IndexedSlices without dense_shape cannot become a tensor")
        return P.scatter_add(self.values, self.indices, int_list(self.dense_shape))

    def __neg__(self) -> IndexedSlices:
        return IndexedSlices(-self.values, self.indices, self.dense_shape)

    def __repr__(self) -> str:
        parts = f"indices={self.indices!s}, values={self.values!s}, dense_shape={self.dense_shape!s}"
        return f"IndexedSlices({parts})"


def gather_rows(params: Any, indices: Any) -> Tensor:
    """Gather along axis 0. As in TensorFlow, the gradient is an IndexedSlices."""
    params, rows = tensor(params), array(indices)
    shape = params.array.shape
    if rows.size and not (rows.min() >= 0 and rows.max() < shape[0]):
        raise InvalidArgumentError(f"indices from {rows.min()} to {rows.max()} are not in [0, {shape[0]})")
    result = Tensor(params.array[rows if rows.size else rows.astype(np.int32)])

    def backward(incoming: list[Tensor], wanted: list[bool]) -> list[IndexedSlices]:
        return [IndexedSlices(P.reshape(incoming[0], (rows.size, *shape[1:])), rows.ravel(), shape)]

    record((result,), (params,), backward)
    return result


def accumulate(total: Any, gradient: Any) -> Any:
    """Add two gradients. The sum stays sparse only if both are."""
    if total is None:
        return gradient
    if isinstance(total, IndexedSlices) and isinstance(gradient, IndexedSlices):
        rows = np.concatenate([total.indices.array, gradient.indices.array])
        return IndexedSlices(P.concat([total.values, gradient.values]), rows, total.dense_shape)
    return P.add(tensor(total), tensor(gradient))
