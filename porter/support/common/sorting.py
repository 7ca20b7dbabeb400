"""Sorting and searching. Equal elements keep their order."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from .dtypes import as_dtype
from .indexing import take
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import Tensor, convert, xp
from .tensors import ints, tensor, tensors, to_numpy


class TopK(NamedTuple):
    values: Tensor
    indices: Tensor


class Unique(NamedTuple):
    y: Tensor
    idx: Tensor


class UniqueWithCounts(NamedTuple):
    y: Tensor
    idx: Tensor
    count: Tensor  # type: ignore[assignment]


class ListDiff(NamedTuple):
    out: Tensor
    idx: Tensor


def _order(values: Tensor, axis: int, direction: str) -> Tensor:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"direction must be ASCENDING or DESCENDING, not {direction!r}")
    return xp.argsort(values.detach(), dim=axis, descending=direction == "DESCENDING", stable=True)


def argsort(
    values: TensorLike, axis: IntsLike = -1, direction: str = "ASCENDING", stable: bool = False
) -> Tensor:
    return convert(_order(tensor(values), ints(axis), direction), xp.int32)


def sort(values: TensorLike, axis: IntsLike = -1, direction: str = "ASCENDING") -> Tensor:
    values, axis = tensor(values), ints(axis)
    return xp.take_along_dim(values, _order(values, axis, direction), axis)


def top_k(input: TensorLike, k: IntsLike = 1, sorted: bool = True, index_type: DTypeLike = None) -> TopK:
    values, k = tensor(input), ints(k)
    if k > values.shape[-1]:
        raise ValueError(f"cannot take the top {k} of {values.shape[-1]} elements")
    order = _order(values, -1, "DESCENDING")[..., :k]
    return TopK(xp.take_along_dim(values, order, -1), _as_index(order, index_type))


def _as_index(positions: TensorLike, dtype: DTypeLike) -> Tensor:
    return tensor(positions, as_dtype("int32" if dtype is None else dtype))


def searchsorted(
    sorted_sequence: TensorLike, values: TensorLike, side: str = "left", out_type: DTypeLike = None
) -> Tensor:
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    edges, values = (each.detach() for each in tensors(sorted_sequence, values))
    rows = math.prod(edges.shape[:-1])
    edges, queries = (each.reshape([rows, -1]).contiguous() for each in (edges, values))
    return _as_index(xp.searchsorted(edges, queries, right=side == "right").reshape(values.shape), out_type)


def bucketize(input: TensorLike, boundaries: list[float]) -> Tensor:
    values = tensor(input)
    return searchsorted(tensor(boundaries, "float32").to(xp.float64), convert(values, xp.float64), "right")


def unique_with_counts(x: TensorLike, out_idx: DTypeLike = None) -> UniqueWithCounts:
    """In order of first appearance. The length depends on the values, so they are read on the host."""
    x = tensor(x)
    _, first, inverse, counts = np.unique(to_numpy(x), True, True, True, equal_nan=False)
    order = np.argsort(first)
    places = _as_index(np.argsort(order)[inverse], out_idx)
    return UniqueWithCounts(take(x, tensor(first[order])), places, _as_index(counts[order], out_idx))


def unique(x: TensorLike, out_idx: DTypeLike = None) -> Unique:
    return Unique(*unique_with_counts(x, out_idx)[:2])


def setdiff1d(x: TensorLike, y: TensorLike, index_dtype: DTypeLike = None) -> ListDiff:
    x, y = tensors(x, y)
    kept = np.flatnonzero(~np.isin(to_numpy(x), to_numpy(y)))
    return ListDiff(take(x, tensor(kept)), _as_index(kept, index_dtype))


def is_non_decreasing(x: TensorLike) -> Tensor:
    flat = tensor(x).reshape([-1])
    return (flat[1:] >= flat[:-1]).all()


def is_strictly_increasing(x: TensorLike) -> Tensor:
    flat = tensor(x).reshape([-1])
    return (flat[1:] > flat[:-1]).all()
