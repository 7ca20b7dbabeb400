"""What a lifted program is given: batches of a dataset, and sparse feeds."""

from __future__ import annotations

from typing import Any

from ...plain.errors import FailedPreconditionError
from ..kinds import DTypeLike, Tensors
from ..sparse_tensor import SparseTensor
from ..tensors import tensor


class Batches:
    """An iterator that can start again, on the same dataset or on another."""

    def __init__(self) -> None:
        self._iterator: Any = None

    def start(self, dataset: Any) -> None:
        self._iterator = iter(dataset)

    def get_next(self) -> Tensors:
        if self._iterator is None:
            raise FailedPreconditionError("the iterator has not been started")
        return self._iterator.get_next()


def fed_sparse(value: Any, dtype: DTypeLike) -> SparseTensor:
    """From indices, values and a shape."""
    indices, values, shape = value
    return SparseTensor(indices, tensor(values, dtype), shape)
