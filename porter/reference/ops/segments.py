"""Ops that combine rows by an id: segment reductions, scatters and counts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import (
    Tensor,
    array,
    as_dtype,
    int_list,
    ints,
    primitive,
    tensors,
)
from ..core import primitives as P
from ..registry import api
from .elementwise import truncatediv
from .indexing import positions
from .reductions import reduce_prod

Array = np.ndarray


def _kept(data: Any, segment_ids: Any) -> tuple[Tensor, Array]:
    """One row for each id that is not negative."""
    ids = array(segment_ids).astype(np.int64)
    return P.index(data, ids >= 0), ids[ids >= 0]


def _count(ids: Any) -> int:
    return int(array(ids).max(initial=-1)) + 1


def _sizes(total: Tensor, segment_ids: Any) -> Array:
    ids = array(segment_ids).astype(np.int64)
    return np.bincount(ids[ids >= 0], minlength=len(total)).reshape(-1, *[1] * (total.ndim - 1))


@api("tf.math.unsorted_segment_sum")
def unsorted_segment_sum(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    rows, ids = _kept(data, segment_ids)
    return P.scatter_add(rows, ids, (ints(num_segments), *rows.shape[1:]))


@api("tf.math.unsorted_segment_mean")
def unsorted_segment_mean(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    total = unsorted_segment_sum(data, segment_ids, num_segments)
    return total / np.maximum(_sizes(total, segment_ids), 1)


@api("tf.math.unsorted_segment_sqrt_n")
def unsorted_segment_sqrt_n(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    total = unsorted_segment_sum(data, segment_ids, num_segments)
    return total / np.sqrt(np.maximum(_sizes(total, segment_ids), 1))


@api("tf.math.unsorted_segment_prod")
def unsorted_segment_prod(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    rows, ids = _kept(data, segment_ids)
    return P.stack([reduce_prod(P.index(rows, ids == each), 0) for each in range(ints(num_segments))])


def _extreme_rule(g: Tensor, r: Tensor, rows: Tensor, ids: Array, count: int, pick: np.ufunc) -> Tensor:
    wins = (rows.array == r.array[ids]).astype(rows.array.dtype)
    return P.take(g, ids) * wins / np.maximum(P.scatter_add(wins, ids, r.shape).array[ids], 1)


@primitive(_extreme_rule)
def _extreme(rows: Array, ids: Array, count: int, pick: np.ufunc) -> Array:
    dtype = as_dtype(rows.dtype)
    best = np.full((count, *rows.shape[1:]), dtype.min if pick is np.maximum else dtype.max, rows.dtype)
    pick.at(best, ids, rows)
    return best


@api("tf.math.unsorted_segment_max")
def unsorted_segment_max(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    return _extreme(*_kept(data, segment_ids), ints(num_segments), np.maximum)


@api("tf.math.segment_max")
def segment_max(data: Any, segment_ids: Any) -> Tensor:
    best = unsorted_segment_max(data, segment_ids, _count(segment_ids))
    return P.where(_sizes(best, segment_ids) > 0, best, 0)


@api("tf.tensor_scatter_nd_max")
def tensor_scatter_nd_max(tensor: Any, indices: Any, updates: Any) -> Tensor:
    return _scattered(unsorted_segment_max, tensor, indices, updates)


@api("tf.math.unsorted_segment_min")
def unsorted_segment_min(data: Any, segment_ids: Any, num_segments: Any) -> Tensor:
    return _extreme(*_kept(data, segment_ids), ints(num_segments), np.minimum)


@api("tf.math.segment_min")
def segment_min(data: Any, segment_ids: Any) -> Tensor:
    best = unsorted_segment_min(data, segment_ids, _count(segment_ids))
    return P.where(_sizes(best, segment_ids) > 0, best, 0)


@api("tf.tensor_scatter_nd_min")
def tensor_scatter_nd_min(tensor: Any, indices: Any, updates: Any) -> Tensor:
    return _scattered(unsorted_segment_min, tensor, indices, updates)


@api("tf.math.segment_sum")
def segment_sum(data: Any, segment_ids: Any) -> Tensor:
    return unsorted_segment_sum(data, segment_ids, _count(segment_ids))


@api("tf.math.segment_prod")
def segment_prod(data: Any, segment_ids: Any) -> Tensor:
    return unsorted_segment_prod(data, segment_ids, _count(segment_ids))


@api("tf.sparse.segment_sum", "tf.compat.v1.sparse.segment_sum")
def sparse_segment_sum(data: Any, indices: Any, segment_ids: Any, num_segments: Any = None) -> Tensor:
    count = _count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_sum(P.take(data, positions(indices)), segment_ids, count)


@api("tf.sparse.segment_mean", "tf.compat.v1.sparse.segment_mean")
def sparse_segment_mean(data: Any, indices: Any, segment_ids: Any, num_segments: Any = None) -> Tensor:
    count = _count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_mean(P.take(data, positions(indices)), segment_ids, count)


@api("tf.sparse.segment_sqrt_n", "tf.compat.v1.sparse.segment_sqrt_n")
def sparse_segment_sqrt_n(data: Any, indices: Any, segment_ids: Any, num_segments: Any = None) -> Tensor:
    count = _count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_sqrt_n(P.take(data, positions(indices)), segment_ids, count)


@api("tf.math.segment_mean")
def segment_mean(data: Any, segment_ids: Any) -> Tensor:
    total = segment_sum(data, segment_ids)
    sizes = np.maximum(_sizes(total, segment_ids), 1)
    return truncatediv(total, sizes) if total.dtype.is_integer else total / sizes


def _key(indices: Any) -> tuple[Array, ...]:
    places = positions(indices)
    return (places,) if places.ndim == 1 else tuple(np.moveaxis(places, -1, 0))


def _scattered(combine: Callable[..., Tensor], base: Any, indices: Any, updates: Any) -> Tensor:
    """Combine each element of the base with the updates that land on it."""
    base, updates = tensors(base, updates)
    own = np.arange(base.array.size)
    ids = np.concatenate([own, own.reshape(base.shape)[_key(indices)].ravel()])
    return P.reshape(
        combine(P.concat([P.reshape(base, [-1]), P.reshape(updates, [-1])]), ids, len(own)), base.shape
    )


@primitive(lambda g, r, x, new, key: _replaced(g, 0, key), lambda g, r, x, new, key: P.index(g, key))
def _replaced(base: Array, updates: Array, key: Any) -> Array:
    result = base.copy()
    result[key] = updates
    return result


@api("tf.scatter_nd")
def scatter_nd(indices: Any, updates: Any, shape: Any) -> Tensor:
    return P.unindex(updates, _key(indices), int_list(shape))


@api("tf.tensor_scatter_nd_add")
def tensor_scatter_nd_add(tensor: Any, indices: Any, updates: Any) -> Tensor:
    base, updates = tensors(tensor, updates)
    return base + scatter_nd(indices, updates, base.shape)


@api("tf.tensor_scatter_nd_sub")
def tensor_scatter_nd_sub(tensor: Any, indices: Any, updates: Any) -> Tensor:
    base, updates = tensors(tensor, updates)
    return base - scatter_nd(indices, updates, base.shape)


@api("tf.tensor_scatter_nd_update")
def tensor_scatter_nd_update(tensor: Any, indices: Any, updates: Any) -> Tensor:
    return _replaced(tensor, updates, _key(indices))


@api("tf.dynamic_stitch")
def dynamic_stitch(indices: Any, data: Any) -> Tensor:
    rows, ids = zip(*map(_kept, tensors(*data), indices))
    merged, places = P.concat(rows), np.concatenate(ids)
    last = list({place: row for row, place in enumerate(places)}.values())
    return P.scatter_add(P.take(merged, last), places[last], (_count(places), *merged.shape[1:]))


@api("tf.math.invert_permutation")
def invert_permutation(x: Any) -> Tensor:
    return Tensor(np.argsort(array(x)).astype(array(x).dtype))


@api("tf.math.bincount")
def bincount(
    arr: Any,
    weights: Any = None,
    minlength: Any = None,
    maxlength: Any = None,
    dtype: Any = "int32",
    axis: Any = None,
    binary_output: bool = False,
) -> Tensor:
    ids = positions(arr)
    amounts = np.ones(ids.shape, as_dtype(dtype).numpy) if weights is None else array(weights)
    length = max(_count(ids), ints(minlength) or 0)
    if axis == -1 and ids.ndim == 2:
        totals = np.stack([np.bincount(*row, minlength=length) for row in zip(ids, amounts)])
    else:
        totals = np.bincount(ids.ravel(), amounts.ravel(), length)
    return Tensor((totals > 0 if binary_output else totals)[..., : ints(maxlength)].astype(amounts.dtype))


@api("tf.math.confusion_matrix", "tf.compat.v1.math.confusion_matrix")
def confusion_matrix(
    labels: Any, predictions: Any, num_classes: Any = None, weights: Any = None, dtype: Any = "int32"
) -> Tensor:
    pairs = np.stack([positions(labels).ravel(), positions(predictions).ravel()], 1)
    count = _count(pairs) if num_classes is None else ints(num_classes)
    return scatter_nd(
        pairs, P.cast(np.ones(len(pairs)) if weights is None else weights, dtype), [count, count]
    )


@api("tf.histogram_fixed_width_bins")
def histogram_fixed_width_bins(values: Any, value_range: Any, nbins: Any = 100) -> Tensor:
    found, (low, high) = (each.array for each in tensors(values, value_range))
    return Tensor(
        np.floor(ints(nbins) * ((found - low) / (high - low))).clip(0, ints(nbins) - 1).astype(np.int32)
    )


@api("tf.histogram_fixed_width")
def histogram_fixed_width(values: Any, value_range: Any, nbins: Any = 100, dtype: Any = "int32") -> Tensor:
    found, (low, high) = (each.array.astype(float) for each in tensors(values, value_range))
    bins = ((found - low) / ((high - low) / ints(nbins))).clip(0, ints(nbins) - 1)
    return bincount(bins, minlength=nbins, dtype=dtype)
