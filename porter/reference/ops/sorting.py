"""Sorting and searching. Equal elements keep their order."""

from __future__ import annotations

import itertools
from collections import Counter, namedtuple
from typing import Any

import numpy as np

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    ints,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..registry import api

TopKV2 = namedtuple("TopKV2", "values indices")
Unique = namedtuple("Unique", "y idx")
UniqueWithCounts = namedtuple("UniqueWithCounts", "y idx count")  # type: ignore[misc]
ListDiff = namedtuple("ListDiff", "out idx")


def _order(values: np.ndarray, axis: int, direction: str) -> np.ndarray:
    if direction == "DESCENDING":
        values = -values if values.dtype.kind == "f" else ~values
    return np.argsort(values, axis, kind="stable")


def _along(x: Tensor, order: np.ndarray, axis: int) -> Tensor:
    key: list[np.ndarray] = list(np.indices(order.shape, sparse=True))
    key[axis] = order
    return P.index(x, tuple(key))


@api("tf.argsort")
def argsort(values: Any, axis: Any = -1, direction: str = "ASCENDING", stable: bool = False) -> Tensor:
    return tensor(_order(array(values), ints(axis), direction), "int32")


@api("tf.sort")
def sort(values: Any, axis: Any = -1, direction: str = "ASCENDING") -> Tensor:
    x = tensor(values)
    return _along(x, _order(x.array, ints(axis), direction), ints(axis))


@api("tf.math.top_k")
def top_k(input: Any, k: Any = 1, sorted: bool = True, index_type: Any = "int32") -> TopKV2:
    x = tensor(input)
    if ints(k) > x.shape[-1]:
        raise InvalidArgumentError(f"cannot take the top {k} of {x.shape[-1]} elements")
    order = _order(x.array, -1, "DESCENDING")[..., : ints(k)]
    return TopKV2(_along(x, order, -1), tensor(order, index_type))


@api("tf.searchsorted")
def searchsorted(sorted_sequence: Any, values: Any, side: Any = "left", out_type: Any = "int32") -> Tensor:
    edges, queries = (each.array for each in tensors(sorted_sequence, values))
    rows = edges.reshape(-1, edges.shape[-1])
    found = [row.searchsorted(wanted, side) for row, wanted in zip(rows, queries.reshape(len(rows), -1))]
    return tensor(np.reshape(found, queries.shape), out_type)


@api("tf.raw_ops.Bucketize")
def bucketize(input: Any, boundaries: Any) -> Tensor:
    return tensor(np.digitize(array(input), np.array(boundaries, np.float32)), "int32")


@api("tf.unique_with_counts")
def unique_with_counts(x: Any, out_idx: Any = "int32") -> UniqueWithCounts:
    values = array(x)
    counts = Counter(items := values.tolist())
    places = {item: place for place, item in enumerate(counts)}
    ids, sizes = tensor([places[item] for item in items], out_idx), tensor(list(counts.values()), out_idx)
    return UniqueWithCounts(Tensor(np.array(list(counts), values.dtype)), ids, sizes)


@api("tf.unique")
def unique(x: Any, out_idx: Any = "int32") -> Unique:
    return Unique(*unique_with_counts(x, out_idx)[:2])


@api("tf.compat.v1.setdiff1d")
def setdiff1d(x: Any, y: Any, index_dtype: Any = "int32") -> ListDiff:
    values, banned = array(x), set(array(y).tolist())
    kept = [place for place, item in enumerate(values.tolist()) if item not in banned]
    return ListDiff(Tensor(values[kept]), tensor(kept, index_dtype))


@api("tf.math.is_non_decreasing")
def is_non_decreasing(x: Any) -> Tensor:
    return tensor(all(a <= b for a, b in itertools.pairwise(array(x).flat)))


@api("tf.math.is_strictly_increasing")
def is_strictly_increasing(x: Any) -> Tensor:
    return tensor(all(a < b for a, b in itertools.pairwise(array(x).flat)))
