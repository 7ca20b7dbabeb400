"""Ops that combine rows by an id: segment reductions, scatters and counts."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .dtypes import dtype_limits, is_integer
from .elementwise import fill_where, maximum, minimum, truncatediv
from .indexing import flat_positions, take
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import Tensor, convert, xp
from .operators import divide
from .tensors import int_list, ints, tensors
from .tensors import tensor as to_tensor


def _rows(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> tuple[Tensor, Tensor, int]:
    """Flatten to one id a row. Rows with a negative id go to a spare segment at the end."""
    data, ids, count = to_tensor(data), to_tensor(segment_ids, "int64"), ints(num_segments)
    rows = data.reshape([math.prod(ids.shape), *data.shape[ids.ndim :]])
    ids = ids.reshape([-1])
    return rows, fill_where(ids < 0, count, fill_where(ids == count, count + 1, ids)), count


def _added(base: Tensor, ids: Tensor, rows: Tensor) -> Tensor:
    if base.dtype == xp.bool:
        return _added(convert(base, xp.int32), ids, convert(rows, xp.int32)) > 0
    return xp.index_add(base, 0, ids, rows)


def _summed(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    return _added(xp.zeros([count, *rows.shape[1:]], dtype=rows.dtype), ids, rows)


def _combined(base: Tensor, ids: Tensor, rows: Tensor, how: str) -> Tensor:
    if not rows.shape[0]:
        return base
    spread = xp.broadcast_to(ids.reshape([-1, *[1] * (rows.ndim - 1)]), list(rows.shape))
    return xp.scatter_reduce(base, 0, spread, rows, how)


def _sizes(rows: Tensor, ids: Tensor, count: int) -> Tensor:
    return _summed(xp.ones([rows.shape[0], *[1] * (rows.ndim - 1)], dtype=rows.dtype), ids, count)


def unsorted_segment_sum(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, num_segments)
    return _summed(rows, ids, count + 1)[:count]


def unsorted_segment_mean(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, num_segments)
    total, sizes = _summed(rows, ids, count + 1), maximum(_sizes(rows, ids, count + 1), 1)
    return divide(total, sizes)[:count]


def unsorted_segment_sqrt_n(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, num_segments)
    return (_summed(rows, ids, count + 1) / xp.sqrt(maximum(_sizes(rows, ids, count + 1), 1)))[:count]


def unsorted_segment_prod(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, num_segments)
    ones = xp.ones([count + 1, *rows.shape[1:]], dtype=rows.dtype)
    if not rows.requires_grad:
        return _combined(ones, ids, rows, "prod")[:count]
    # Zeros are kept out of the product, whose gradient on Paddle divides by each factor.
    zero = convert(rows == 0, rows.dtype)
    product = _combined(ones, ids, fill_where(rows == 0, 1, rows), "prod")
    zeros = _summed(zero, ids, count + 1)
    lone_zero = fill_where(zeros > 1, 0, _summed(rows * zero, ids, count + 1))
    return (product * fill_where(zeros == 0, 1, lone_zero))[:count]


def _extreme(rows: Tensor, ids: Tensor, base: Tensor, how: str) -> Tensor:
    """The largest or smallest row of each id. Rows that tie share the gradient."""
    best = _combined(base, ids, rows.detach(), how)
    if not rows.requires_grad:
        return best
    wins = rows == take(best, ids)
    slopes = _summed(fill_where(~(wins & xp.isfinite(rows)), 0, rows - rows.detach()), ids, base.shape[0])
    return best + slopes / maximum(_summed(convert(wins, rows.dtype), ids, base.shape[0]), 1)


def _segment_extreme(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike, how: str) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, num_segments)
    limits = dtype_limits(rows.dtype)
    start = to_tensor(limits.min if how == "amax" else limits.max, rows.dtype)
    return _extreme(rows, ids, xp.broadcast_to(start, [count + 1, *rows.shape[1:]]).clone(), how)[:count]


def unsorted_segment_max(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    return _segment_extreme(data, segment_ids, num_segments, "amax")


def unsorted_segment_min(data: TensorLike, segment_ids: TensorLike, num_segments: IntsLike) -> Tensor:
    return _segment_extreme(data, segment_ids, num_segments, "amin")


def id_count(ids: TensorLike) -> int:
    ids = to_tensor(ids, "int64")
    return int(ids.max()) + 1 if math.prod(ids.shape) else 0


def segment_sum(data: TensorLike, segment_ids: TensorLike) -> Tensor:
    return unsorted_segment_sum(data, segment_ids, id_count(segment_ids))


def segment_mean(data: TensorLike, segment_ids: TensorLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, id_count(segment_ids))
    total, sizes = _summed(rows, ids, count), maximum(_sizes(rows, ids, count), 1)
    return truncatediv(total, sizes) if is_integer(rows.dtype) else total / sizes


def segment_prod(data: TensorLike, segment_ids: TensorLike) -> Tensor:
    return unsorted_segment_prod(data, segment_ids, id_count(segment_ids))


def segment_max(data: TensorLike, segment_ids: TensorLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, id_count(segment_ids))
    return fill_where(_sizes(rows, ids, count) == 0, 0, unsorted_segment_max(rows, ids, count))


def segment_min(data: TensorLike, segment_ids: TensorLike) -> Tensor:
    rows, ids, count = _rows(data, segment_ids, id_count(segment_ids))
    return fill_where(_sizes(rows, ids, count) == 0, 0, unsorted_segment_min(rows, ids, count))


def sparse_segment_sum(
    data: TensorLike, indices: TensorLike, segment_ids: TensorLike, num_segments: IntsLike = None
) -> Tensor:
    count = id_count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_sum(take(to_tensor(data), to_tensor(indices)), segment_ids, count)


def sparse_segment_mean(
    data: TensorLike, indices: TensorLike, segment_ids: TensorLike, num_segments: IntsLike = None
) -> Tensor:
    count = id_count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_mean(take(to_tensor(data), to_tensor(indices)), segment_ids, count)


def sparse_segment_sqrt_n(
    data: TensorLike, indices: TensorLike, segment_ids: TensorLike, num_segments: IntsLike = None
) -> Tensor:
    count = id_count(segment_ids) if num_segments is None else num_segments
    return unsorted_segment_sqrt_n(take(to_tensor(data), to_tensor(indices)), segment_ids, count)


def _scattered(base: TensorLike, indices: TensorLike, updates: TensorLike) -> tuple[Tensor, Tensor, Tensor]:
    """The base and the updates as rows, and the row of the base that each update goes to."""
    (base, updates), indices = tensors(base, updates), to_tensor(indices, "int64")
    indices = indices[:, None] if indices.ndim == 1 else indices
    indexed, tail = list(base.shape[: indices.shape[-1]]), base.shape[indices.shape[-1] :]
    ids = flat_positions(indices, indexed).reshape([-1])
    return base.reshape([math.prod(indexed), *tail]), ids, updates.reshape([ids.shape[0], *tail])


def _replaced(base: Tensor, ids: Tensor, rows: Tensor) -> Tensor:
    """The last row with each id wins."""
    count = base.shape[0]
    source = _combined(xp.arange(count), ids, xp.arange(count, count + rows.shape[0]), "amax")
    return take(xp.cat([base, rows]), source)


def _overwritten(base: Tensor, ids: Tensor, rows: Tensor) -> Tensor:
    """As in TensorFlow, a row that a later one overwrites still gets that place's gradient."""
    result = _replaced(base, ids, rows.detach())
    if not rows.requires_grad:
        return result
    return _added(result, ids, fill_where(~xp.isfinite(rows), 0, rows - rows.detach()))


def scatter_nd(indices: TensorLike, updates: TensorLike, shape: IntsLike) -> Tensor:
    updates = to_tensor(updates)
    return tensor_scatter_nd_add(xp.zeros(int_list(shape), dtype=updates.dtype), indices, updates)


def tensor_scatter_nd_add(tensor: TensorLike, indices: TensorLike, updates: TensorLike) -> Tensor:
    return _added(*_scattered(tensor, indices, updates)).reshape(to_tensor(tensor).shape)


def tensor_scatter_nd_sub(tensor: TensorLike, indices: TensorLike, updates: TensorLike) -> Tensor:
    base, ids, rows = _scattered(tensor, indices, updates)
    return _added(base, ids, -rows).reshape(to_tensor(tensor).shape)


def tensor_scatter_nd_update(tensor: TensorLike, indices: TensorLike, updates: TensorLike) -> Tensor:
    return _overwritten(*_scattered(tensor, indices, updates)).reshape(to_tensor(tensor).shape)


def _scatter_extreme(tensor: TensorLike, indices: TensorLike, updates: TensorLike, how: str) -> Tensor:
    base, ids, rows = _scattered(tensor, indices, updates)
    everything, owners = xp.cat([base, rows]), xp.cat([xp.arange(base.shape[0]), ids])
    return _extreme(everything, owners, base.detach(), how).reshape(to_tensor(tensor).shape)


def tensor_scatter_nd_max(tensor: TensorLike, indices: TensorLike, updates: TensorLike) -> Tensor:
    return _scatter_extreme(tensor, indices, updates, "amax")


def tensor_scatter_nd_min(tensor: TensorLike, indices: TensorLike, updates: TensorLike) -> Tensor:
    return _scatter_extreme(tensor, indices, updates, "amin")


def dynamic_stitch(indices: Sequence[TensorLike], data: Sequence[TensorLike]) -> Tensor:
    parts = [_rows(values, places, 2**31) for places, values in zip(indices, tensors(*data), strict=True)]
    rows, ids = xp.cat([part[0] for part in parts]), xp.cat([part[1] for part in parts])
    return _replaced(xp.zeros([id_count(ids), *rows.shape[1:]], dtype=rows.dtype), ids, rows)


def invert_permutation(x: TensorLike) -> Tensor:
    x = to_tensor(x)
    return convert(xp.argsort(x), x.dtype)


def bincount(
    arr: TensorLike,
    weights: TensorLike = None,
    minlength: IntsLike = None,
    maxlength: IntsLike = None,
    dtype: DTypeLike = None,
    axis: IntsLike = None,
    binary_output: bool = False,
) -> Tensor:
    ids = to_tensor(arr, "int64")
    count = max(id_count(ids), ints(minlength) or 0)
    count = count if maxlength is None else min(count, ints(maxlength))
    if weights is None:
        weights = to_tensor(xp.ones_like(ids), "int32" if dtype is None else dtype)
    by_row = ints(axis) == -1 and ids.ndim == 2
    rows = ids.shape[0] if by_row else 1
    places = ids + xp.arange(rows)[:, None] * count if by_row else ids
    totals = unsorted_segment_sum(weights, fill_where(ids >= count, -1, places), rows * count)
    totals = minimum(totals, 1) if binary_output else totals
    return totals.reshape([rows, count]) if by_row else totals


def confusion_matrix(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: IntsLike = None,
    weights: TensorLike = None,
    dtype: DTypeLike = None,
) -> Tensor:
    pairs = xp.stack([to_tensor(each, "int64").reshape([-1]) for each in (labels, predictions)], 1)
    count = id_count(pairs) if num_classes is None else ints(num_classes)
    weights = xp.ones([pairs.shape[0]]) if weights is None else to_tensor(weights)
    return scatter_nd(pairs, to_tensor(weights, "int32" if dtype is None else dtype), [count, count])


def histogram_fixed_width_bins(values: TensorLike, value_range: TensorLike, nbins: IntsLike = 100) -> Tensor:
    values, limits = tensors(values, value_range)
    bins = xp.floor(divide(values - limits[0], limits[1] - limits[0]) * ints(nbins))
    return convert(xp.clamp(bins, 0, ints(nbins) - 1), xp.int32)


def histogram_fixed_width(
    values: TensorLike, value_range: TensorLike, nbins: IntsLike = 100, dtype: DTypeLike = None
) -> Tensor:
    values, limits = (convert(each, xp.float64) for each in tensors(values, value_range))
    bins = xp.clamp((values - limits[0]) / ((limits[1] - limits[0]) / ints(nbins)), 0, ints(nbins) - 1)
    return bincount(bins, minlength=nbins, dtype=dtype)
