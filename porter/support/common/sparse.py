"""The ops of tf.sparse."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..plain import nest
from ..plain.assertions import require
from ..plain.strings import StringTensor
from .creation import fill, is_sparse, zeros
from .elementwise import conj
from .indexing import boolean_mask, flat_positions, gather_nd, take, unravel_index, where
from .kinds import DTypeLike, IntsLike, TensorFunction, TensorLike
from .native import Tensor, to_array, xp
from .products import adjoint
from .segments import (
    scatter_nd,
    tensor_scatter_nd_add,
    tensor_scatter_nd_update,
    unsorted_segment_max,
    unsorted_segment_sum,
)
from .shaping import concat
from .sparse_tensor import SparseTensor, as_sparse
from .tensors import int_list, ints, to_numpy
from .tensors import tensor as to_tensor


def _sizes(sparse: SparseTensor) -> list[int]:
    return [int(size) for size in sparse.shape]


def _chosen(sparse: SparseTensor, entries: Tensor) -> SparseTensor:
    return SparseTensor(take(sparse.indices, entries), take(sparse.values, entries), sparse.shape)


def _groups(indices: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct rows of coordinates in order, and which of them each row is."""
    distinct, inverse = np.unique(to_array(indices), axis=0, return_inverse=True)
    return to_tensor(distinct), to_tensor(inverse.ravel())


def to_dense(sp_input: Any, default_value: TensorLike = None, validate_indices: bool = True) -> Tensor:
    sparse = as_sparse(sp_input)
    if validate_indices:
        positions = flat_positions(sparse.indices, _sizes(sparse))
        require((positions[1:] > positions[:-1]).all(), "indices are repeated or out of order: reorder them")
    if default_value is None:
        background = zeros(sparse.shape, sparse.dtype)
    else:
        background = fill(sparse.shape, to_tensor(default_value, sparse.dtype))
    if isinstance(background, StringTensor):
        np.asarray(background)[tuple(to_array(sparse.indices).T)] = sparse.values
        return background
    return tensor_scatter_nd_update(background, sparse.indices, sparse.values)


def sparse_to_dense(
    sparse_indices: TensorLike,
    output_shape: IntsLike,
    sparse_values: TensorLike,
    default_value: TensorLike = 0,
    validate_indices: bool = True,
) -> Tensor:
    shape = int_list(output_shape)
    indices = to_tensor(sparse_indices).reshape([-1, len(shape)])
    values = fill([indices.shape[0]], sparse_values)
    return to_dense(SparseTensor(indices, values, shape), default_value, validate_indices)


def from_dense(tensor: TensorLike) -> SparseTensor:
    dense = to_tensor(tensor)
    indices = where(dense != "" if isinstance(dense, StringTensor) else dense)
    return SparseTensor(indices, gather_nd(dense, indices), dense.shape)


def to_indicator(sp_input: Any, vocab_size: IntsLike) -> Tensor:
    sparse = as_sparse(sp_input)
    indices = xp.cat([sparse.indices[:, :-1], to_tensor(sparse.values, "int64")[:, None]], 1)
    return scatter_nd(indices, xp.ones([indices.shape[0]]), [*sparse.shape[:-1], ints(vocab_size)]) > 0


def sparse_eye(
    num_rows: IntsLike, num_columns: IntsLike = None, dtype: DTypeLike = "float32"
) -> SparseTensor:
    shape = int_list([num_rows, num_rows if num_columns is None else num_columns])
    steps = xp.arange(min(shape))
    return SparseTensor(xp.stack([steps, steps], 1), fill([min(shape)], to_tensor(1, dtype)), shape)


def sparse_reorder(sp_input: Any) -> SparseTensor:
    sparse = as_sparse(sp_input)
    return _chosen(sparse, xp.argsort(flat_positions(sparse.indices, _sizes(sparse)), stable=True))


def sparse_retain(sp_input: Any, to_retain: TensorLike) -> SparseTensor:
    sparse = as_sparse(sp_input)
    return _chosen(sparse, boolean_mask(xp.arange(sparse.values.shape[0]), to_retain))


def sparse_transpose(sp_input: Any, perm: IntsLike = None) -> SparseTensor:
    sparse = as_sparse(sp_input)
    order = list(reversed(range(len(sparse.shape)))) if perm is None else int_list(perm)
    indices = take(sparse.indices, to_tensor(order), 1)
    return sparse_reorder(SparseTensor(indices, sparse.values, [sparse.shape[axis] for axis in order]))


def sparse_reshape(sp_input: Any, shape: IntsLike) -> SparseTensor:
    sparse = as_sparse(sp_input)
    sizes = np.broadcast_to(False, _sizes(sparse)).reshape(int_list(shape)).shape
    return SparseTensor(
        unravel_index(flat_positions(sparse.indices, _sizes(sparse)), sizes).mT, sparse.values, sizes
    )


def sparse_expand_dims(sp_input: Any, axis: IntsLike = None) -> SparseTensor:
    sizes = _sizes(as_sparse(sp_input))
    sizes.insert((-1 if axis is None else ints(axis)) % (len(sizes) + 1), 1)
    return sparse_reshape(sp_input, sizes)


def sparse_reset_shape(sp_input: Any, new_shape: IntsLike = None) -> SparseTensor:
    sparse = as_sparse(sp_input)
    shape = to_array(sparse.indices).max(0, initial=-1) + 1 if new_shape is None else new_shape
    return SparseTensor(sparse.indices, sparse.values, shape)


def sparse_slice(sp_input: Any, start: IntsLike, size: IntsLike) -> SparseTensor:
    sparse = as_sparse(sp_input)
    shape = np.clip(np.subtract(_sizes(sparse), ints(start)), 0, ints(size))
    moved = sparse.indices - to_tensor(start, "int64")
    inside = ((moved >= 0) & (moved < to_tensor(shape, "int64"))).all(1)
    return sparse_retain(SparseTensor(moved, sparse.values, shape), inside)


def sparse_split(sp_input: Any, num_split: int, axis: IntsLike) -> list[SparseTensor]:
    sizes, axis = _sizes(as_sparse(sp_input)), ints(axis)
    start, pieces = [0] * len(sizes), []
    least, longer = divmod(sizes[axis], num_split)
    for piece in range(num_split):
        sizes[axis] = least + (piece < longer)
        pieces.append(sparse_slice(sp_input, start, sizes))
        start[axis] += sizes[axis]
    return pieces


def _joined(parts: Sequence[SparseTensor], shape: IntsLike) -> SparseTensor:
    return SparseTensor(concat([p.indices for p in parts], 0), concat([p.values for p in parts], 0), shape)


def sparse_concat(
    axis: IntsLike, sp_inputs: Sequence[Any], expand_nonconcat_dims: bool = False
) -> SparseTensor:
    parts, axis = [as_sparse(each) for each in sp_inputs], ints(axis)
    shapes = np.array([_sizes(part) for part in parts])
    if not expand_nonconcat_dims and np.delete(shapes != shapes[0], axis, 1).any():
        raise ValueError(f"cannot concatenate shapes {shapes.tolist()} along axis {axis}")
    shape, offset, moved = shapes.max(0), np.zeros_like(shapes[0]), []
    for part in parts:
        moved.append(SparseTensor(part.indices + to_tensor(offset, "int64"), part.values, shape))
        offset[axis] += part.shape[axis]
    shape[axis] = offset[axis]
    return sparse_reorder(_joined(moved, shape))


def fill_empty_rows(sp_input: Any, default_value: TensorLike) -> tuple[SparseTensor, Tensor]:
    sparse = as_sparse(sp_input)
    empty = ~np.isin(np.arange(sparse.shape[0]), to_array(sparse.indices)[:, 0])
    indices = np.pad(np.argwhere(empty), [(0, 0), (0, len(sparse.shape) - 1)])
    added = SparseTensor(indices, fill([len(indices)], to_tensor(default_value, sparse.dtype)), sparse.shape)
    filled = _joined([sparse, added], sparse.shape)
    return _chosen(filled, xp.argsort(filled.indices[:, 0], stable=True)), to_tensor(empty)


def map_values(op: TensorFunction, *args: Any, **kwargs: Any) -> SparseTensor:
    def values(each: Any) -> Any:
        return each.values if isinstance(each, SparseTensor) else each

    first = next(each for each in nest.flatten([args, kwargs]) if isinstance(each, SparseTensor))
    return first.with_values(op(*nest.map_structure(values, args), **nest.map_structure(values, kwargs)))


def _aligned(a: Any, b: Any) -> tuple[SparseTensor, Tensor]:
    """`a` on the coordinates of both, and the values of `b` there."""
    a, b = as_sparse(a), as_sparse(b)
    a.shape.assert_is_compatible_with(b.shape)
    indices, ids = _groups(xp.cat([a.indices, b.indices]))
    count, first = indices.shape[0], a.values.shape[0]
    spread = SparseTensor(indices, unsorted_segment_sum(a.values, ids[:first], count), a.shape)
    return spread, unsorted_segment_sum(b.values, ids[first:], count)


def sparse_add(a: Any, b: Any, threshold: float | None = 0) -> Any:
    if not is_sparse(a) or not is_sparse(b):
        sparse, dense = (a, b) if is_sparse(a) else (as_sparse(b), a)
        return tensor_scatter_nd_add(dense, sparse.indices, sparse.values)
    spread, other = _aligned(a, b)
    total = spread.values + other
    # The threshold drops only sums of two entries.
    marks, other_marks = _aligned(*(each.with_values(xp.ones_like(each.values)) for each in (a, b)))
    return sparse_retain(
        spread.with_values(total), (marks.values != other_marks) | (xp.abs(total) >= (threshold or 0))
    )


def sparse_maximum(sp_a: Any, sp_b: Any) -> SparseTensor:
    spread, other = _aligned(sp_a, sp_b)
    return spread.with_values(xp.maximum(spread.values, other).detach())


def sparse_minimum(sp_a: Any, sp_b: Any) -> SparseTensor:
    spread, other = _aligned(sp_a, sp_b)
    return spread.with_values(xp.minimum(spread.values, other).detach())


def _reduced(
    combine: TensorFunction, sparse: SparseTensor, axis: IntsLike, keepdims: bool | None
) -> SparseTensor:
    rank = len(sparse.shape)
    axes = range(rank) if axis is None else [each % rank for each in int_list(axis)]
    kept = [each for each in range(rank) if keepdims or each not in axes]
    indices, ids = _groups(sparse.indices * to_tensor([each not in axes for each in range(rank)], "int64"))
    shape = [1 if each in axes else sparse.shape[each] for each in kept]
    return SparseTensor(to_array(indices)[:, kept], combine(sparse.values, ids, indices.shape[0]), shape)


def _densified(sparse: SparseTensor) -> Tensor:
    return (
        scatter_nd(sparse.indices, sparse.values, sparse.shape)
        if len(sparse.shape)
        else sparse.values.sum(dtype=sparse.dtype)
    )


def sparse_reduce_sum(
    sp_input: Any, axis: IntsLike = None, keepdims: bool | None = None, output_is_sparse: bool = False
) -> Any:
    result = _reduced(unsorted_segment_sum, as_sparse(sp_input), axis, keepdims)
    return result if output_is_sparse else _densified(result)


def sparse_reduce_max(
    sp_input: Any, axis: IntsLike = None, keepdims: bool | None = None, output_is_sparse: bool = False
) -> Any:
    """The zeros that are not stored take no part."""
    result = _reduced(unsorted_segment_max, as_sparse(sp_input), axis, keepdims)
    return result if output_is_sparse else _densified(result)


def sparse_softmax(sp_input: Any) -> SparseTensor:
    sparse = sparse_reorder(sp_input)
    rows, ids = _groups(sparse.indices[:, :-1])
    peaks = unsorted_segment_max(sparse.values.detach(), ids, rows.shape[0])
    weights = xp.exp(sparse.values - take(peaks, ids))
    return sparse.with_values(weights / take(unsorted_segment_sum(weights, ids, rows.shape[0]), ids))


def sparse_dense_matmul(sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False) -> Tensor:
    if is_sparse(b):
        return adjoint(sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a))
    sparse = as_sparse(sp_a)
    dense = adjoint(to_tensor(b, sparse.dtype)) if adjoint_b else to_tensor(b, sparse.dtype)
    outer, inner, values = (1, 0, conj(sparse.values)) if adjoint_a else (0, 1, sparse.values)
    if sparse.shape[inner] != dense.shape[0]:
        raise ValueError(f"cannot multiply shapes {sparse.shape} and {tuple(dense.shape)}")
    terms = values[:, None] * take(dense, sparse.indices[:, inner])
    return unsorted_segment_sum(terms, sparse.indices[:, outer], sparse.shape[outer])


def _sequences(sparse: SparseTensor) -> dict[tuple[int, ...], list[Any]]:
    found: dict[tuple[int, ...], list[Any]] = {}
    for index, value in zip(sparse.indices.tolist(), to_numpy(sparse.values).tolist()):
        found.setdefault(tuple(index[:-1]), []).append(value)
    return found


def _levenshtein(first: list[Any], second: list[Any]) -> int:
    steps = np.arange(len(second) + 1)
    row, targets = steps, np.array(second, dtype=object)
    for done, item in enumerate(first, 1):
        direct = np.concatenate([[done], np.minimum(row[1:] + 1, row[:-1] + (targets != item))])
        row = np.minimum.accumulate(direct - steps) + steps
    return int(row[-1])


def edit_distance(hypothesis: Any, truth: Any, normalize: bool = True) -> Tensor:
    hypothesis, truth = as_sparse(hypothesis), as_sparse(truth)
    distances = np.zeros(np.maximum(_sizes(hypothesis), _sizes(truth))[:-1], np.float32)
    guesses, answers = _sequences(hypothesis), _sequences(truth)
    for place in guesses.keys() | answers.keys():
        answer = answers.get(place, [])
        distance = _levenshtein(guesses.get(place, []), answer)
        distances[place] = distance if not normalize else distance / len(answer) if answer else math.inf
    return to_tensor(distances)
