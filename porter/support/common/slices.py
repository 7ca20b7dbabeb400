"""Sparse gradients: dense tensors that also carry their rows, one for each time that a row was read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .autograd import take_rows
from .kinds import TensorLike
from .native import Tensor, convert, is_variable, xp
from .tensors import int_list, tensor

# One entry for each gradient being taken: the (indices, values) found for each of its sources, by id.
ROW_COLLECTORS: list[dict[int, list[tuple[Tensor, Tensor]]]] = []


def gather_rows(params: TensorLike, indices: TensorLike) -> Tensor:
    """Gather along the first axis. The gradient of a variable that is only gathered keeps its rows."""
    params, indices = tensor(params), tensor(indices)
    flat = convert(indices, xp.int64).reshape([-1])
    source = id(params)

    def notify(values: Tensor) -> bool:
        wanted = bool(ROW_COLLECTORS) and source in ROW_COLLECTORS[-1]
        if wanted:
            ROW_COLLECTORS[-1][source].append((flat, values))
        return wanted

    rows = take_rows(params, flat, notify if is_variable(params) else None)
    return rows if indices.ndim == 1 else rows.reshape([*indices.shape, *params.shape[1:]])


def is_sliced(value: Any) -> bool:
    return isinstance(value, IndexedSlices)


def scattered(values: Tensor, indices: Tensor, count: int) -> Tensor:
    """The sum of the rows, each at its index in a tensor of `count` rows."""
    zeros = xp.zeros([count, *values.shape[1:]], dtype=values.dtype)
    return xp.index_add(zeros, dim=0, index=convert(indices, xp.int64), source=values)


def attach_rows(dense: Tensor, values: Tensor, indices: Tensor) -> Tensor:
    dense.values, dense.indices = values, indices
    dense.dense_shape = tuple(dense.shape)
    return dense


class _SlicesType(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return hasattr(value, "dense_shape") and (isinstance(value, xp.Tensor) or type(value) is cls)


class IndexedSlices(metaclass=_SlicesType):
    """Rows and their indices. With a `dense_shape` the result is a tensor, as a sparse gradient is."""

    values: Tensor
    indices: Tensor
    dense_shape: Any

    def __new__(cls, values: TensorLike, indices: TensorLike, dense_shape: TensorLike = None) -> Any:
        values, indices = tensor(values), tensor(indices)
        if dense_shape is not None:
            return attach_rows(scattered(values, indices, int_list(dense_shape)[0]), values, indices)
        slices = super().__new__(cls)
        slices.values, slices.indices, slices.dense_shape = values, indices, None
        return slices

    def as_tensor(self) -> Tensor:
        raise ValueError("IndexedSlices without a dense_shape cannot become a tensor")


def rows_or_all(value: TensorLike) -> Tensor:
    return value.values if is_sliced(value) else tensor(value)


def map_rows(function: Callable[[Tensor], Tensor], value: TensorLike) -> Tensor:
    """Apply `function` to a tensor, or to the rows of a sparse gradient before they are summed."""
    if is_sliced(value):
        return IndexedSlices(function(value.values), value.indices, value.dense_shape)
    return function(tensor(value))
