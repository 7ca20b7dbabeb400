"""What a lifted program is given and gives back: batches of a dataset, sparse feeds, and nests of arrays."""

from __future__ import annotations

from typing import Any

from ...plain import nest
from ...plain.errors import FailedPreconditionError
from ..kinds import DTypeLike, Tensors
from ..native import to_array, xp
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


def to_arrays(values: Any) -> Any:
    """A nest of tensors as one of arrays, as a session returns it."""

    def leaf(value: Any) -> Any:
        if isinstance(value, SparseTensor):
            raise NotImplementedError("a sparse tensor cannot be fetched here: convert with --no-lift")
        return to_array(value)[()] if isinstance(value, xp.Tensor) else value

    return nest.map_structure(leaf, values)
