"""The ops of tf.sparse. Most move a dense map of entry numbers, in which -1 is no entry."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain import nest

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    as_dtype,
    int_list,
    ints,
    tensor,
)
from ..core import primitives as P
from ..core import tensor as to_tensor
from ..registry import api
from .creation import fill, zeros
from .products import adjoint
from .reductions import reduce_max, reduce_sum
from .segments import scatter_nd, tensor_scatter_nd_update, unsorted_segment_sum
from .sparse_tensor import SparseTensor, as_sparse

Array = np.ndarray


def _entries(sparse: SparseTensor) -> Array:
    numbers = np.full(sparse.shape, -1)
    numbers[tuple(sparse.indices.array.T)] = np.arange(len(sparse.values))
    return numbers


def _moved(sp_input: Any, move: Callable[[Array], Array]) -> SparseTensor:
    sparse = as_sparse(sp_input)
    numbers = move(_entries(sparse))
    return SparseTensor(
        np.argwhere(numbers >= 0), P.take(sparse.values, numbers[numbers >= 0]), numbers.shape
    )


def _parts(sp_input: Any) -> tuple[Tensor, Array]:
    """The dense tensor, and where it has entries."""
    sparse = as_sparse(sp_input)
    return to_dense(sparse, validate_indices=False), _entries(sparse) >= 0


def _masked(dense: Tensor, stored: Array) -> SparseTensor:
    return SparseTensor(np.argwhere(stored), P.index(dense, stored), dense.shape)


@api("tf.sparse.to_dense")
def to_dense(sp_input: Any, default_value: Any = None, validate_indices: bool = True) -> Tensor:
    sparse = as_sparse(sp_input)
    if validate_indices and any(a >= b for a, b in itertools.pairwise(sparse.indices.array.tolist())):
        raise InvalidArgumentError("indices are repeated or out of order: reorder them")
    blank = zeros([], sparse.dtype) if default_value is None else tensor(default_value, sparse.dtype)
    return tensor_scatter_nd_update(fill(sparse.shape, blank), sparse.indices, sparse.values)


@api("tf.compat.v1.sparse_to_dense")
def sparse_to_dense(
    sparse_indices: Any,
    output_shape: Any,
    sparse_values: Any,
    default_value: Any = 0,
    validate_indices: bool = True,
) -> Tensor:
    indices = array(sparse_indices).reshape(-1, len(int_list(output_shape)))
    sparse = SparseTensor(indices, fill([len(indices)], sparse_values), output_shape)
    return to_dense(sparse, default_value, validate_indices)


@api("tf.sparse.from_dense")
def from_dense(tensor: Any) -> SparseTensor:
    dense = to_tensor(tensor)
    return _masked(dense, dense.array.astype(bool))


@api("tf.sparse.to_indicator")
def to_indicator(sp_input: Any, vocab_size: Any) -> Tensor:
    sparse = as_sparse(sp_input)
    present = np.zeros((*sparse.shape[:-1], ints(vocab_size)), bool)
    present[(*sparse.indices.array.T[:-1], sparse.values.array)] = True
    return Tensor(present)


@api("tf.sparse.eye")
def eye(num_rows: Any, num_columns: Any = None, dtype: Any = "float32") -> SparseTensor:
    return from_dense(np.eye(ints(num_rows), ints(num_columns), dtype=as_dtype(dtype).numpy))


def _chosen(sparse: SparseTensor, key: Array) -> SparseTensor:
    return SparseTensor(sparse.indices.array[key], P.index(sparse.values, key), sparse.shape)


@api("tf.sparse.reorder")
def reorder(sp_input: Any) -> SparseTensor:
    sparse = as_sparse(sp_input)
    return _chosen(sparse, np.lexsort(sparse.indices.array.T[::-1]))


@api("tf.sparse.retain")
def retain(sp_input: Any, to_retain: Any) -> SparseTensor:
    return _chosen(as_sparse(sp_input), array(to_retain).astype(bool))


@api("tf.sparse.transpose")
def transpose(sp_input: Any, perm: Any = None) -> SparseTensor:
    sparse = as_sparse(sp_input)
    order = slice(None, None, -1) if perm is None else int_list(perm)
    return reorder(
        SparseTensor(sparse.indices.array[:, order], sparse.values, sparse.dense_shape.array[order])
    )


@api("tf.sparse.reshape")
def reshape(sp_input: Any, shape: Any) -> SparseTensor:
    sparse, sizes = as_sparse(sp_input), int_list(shape)
    sizes = [math.prod(sparse.shape) // -math.prod(sizes) if size == -1 else size for size in sizes]
    flat = np.ravel_multi_index(tuple(sparse.indices.array.T), sparse.shape)
    return SparseTensor(np.transpose(np.unravel_index(flat, sizes)), sparse.values, sizes)


@api("tf.sparse.expand_dims")
def expand_dims(sp_input: Any, axis: Any = None) -> SparseTensor:
    blank = np.broadcast_to(False, as_sparse(sp_input).shape)
    return reshape(sp_input, np.expand_dims(blank, -1 if axis is None else ints(axis)).shape)


@api("tf.sparse.reset_shape")
def reset_shape(sp_input: Any, new_shape: Any = None) -> SparseTensor:
    sparse = as_sparse(sp_input)
    shape = (sparse.indices.array + 1).max(0, initial=0) if new_shape is None else new_shape
    return SparseTensor(sparse.indices, sparse.values, shape)


@api("tf.sparse.slice")
def sparse_slice(sp_input: Any, start: Any, size: Any) -> SparseTensor:
    key = tuple(slice(first, first + count) for first, count in zip(ints(start), ints(size)))
    return _moved(sp_input, lambda numbers: numbers[key])


@api("tf.sparse.split")
def split(sp_input: Any, num_split: int, axis: Any) -> list[SparseTensor]:
    pieces = np.array_split(np.arange(as_sparse(sp_input).shape[ints(axis)]), num_split)
    return [_moved(sp_input, functools.partial(np.take, indices=piece, axis=ints(axis))) for piece in pieces]


@api("tf.sparse.concat", "tf.compat.v1.sparse.concat")
def concat(axis: Any, sp_inputs: Any, expand_nonconcat_dims: bool = False) -> SparseTensor:
    parts, axis = [as_sparse(each) for each in sp_inputs], ints(axis)
    if expand_nonconcat_dims:
        widest = np.max([part.shape for part in parts], 0)
        joined = np.arange(len(widest)) == axis % len(widest)
        parts = [reset_shape(part, np.where(joined, part.shape, widest)) for part in parts]
    dense, stored = zip(*map(_parts, parts))
    return _masked(P.concat(dense, axis), np.concatenate(stored, axis))


@api("tf.sparse.fill_empty_rows")
def fill_empty_rows(sp_input: Any, default_value: Any) -> tuple[SparseTensor, Tensor]:
    dense, stored = _parts(sp_input)
    empty, added = ~stored.reshape(len(stored), -1).any(1), np.zeros_like(stored)
    added.reshape(len(stored), -1)[:, 0] = empty
    return _masked(P.where(added, default_value, dense), stored | added), Tensor(empty)


@api("tf.sparse.map_values")
def map_values(op: Any, *args: Any, **kwargs: Any) -> SparseTensor:
    first = next(each for each in nest.flatten([args, kwargs]) if isinstance(each, SparseTensor))
    args, kwargs = nest.map_structure(
        lambda x: x.values if isinstance(x, SparseTensor) else x, [args, kwargs]
    )
    return first.with_values(op(*args, **kwargs))


@api("tf.sparse.add")
def add(a: Any, b: Any, threshold: Any = 0) -> Any:
    if not (isinstance(a, SparseTensor) and isinstance(b, SparseTensor)):
        return P.add(
            *(scatter_nd(x.indices, x.values, x.shape) if isinstance(x, SparseTensor) else x for x in (a, b))
        )
    (first, in_first), (second, in_second) = _parts(a), _parts(b)
    total = first + second
    return _masked(total, (in_first ^ in_second) | in_first & (np.abs(total.array) >= (threshold or 0)))


def _elementwise(function: np.ufunc, a: Any, b: Any) -> SparseTensor:
    (first, in_first), (second, in_second) = _parts(a), _parts(b)
    return _masked(Tensor(function(first.array, second.array)), in_first | in_second)


@api("tf.sparse.maximum")
def maximum(sp_a: Any, sp_b: Any) -> SparseTensor:
    return _elementwise(np.maximum, sp_a, sp_b)


@api("tf.sparse.minimum")
def minimum(sp_a: Any, sp_b: Any) -> SparseTensor:
    return _elementwise(np.minimum, sp_a, sp_b)


@api("tf.sparse.reduce_sum", "tf.compat.v1.sparse.reduce_sum")
def sparse_reduce_sum(
    sp_input: Any, axis: Any = None, keepdims: bool = False, output_is_sparse: bool = False
) -> Any:
    dense, stored = _parts(sp_input)
    total = reduce_sum(dense, axis, keepdims)
    return _masked(total, reduce_sum(stored, axis, keepdims).array) if output_is_sparse else total


@api("tf.sparse.reduce_max", "tf.compat.v1.sparse.reduce_max")
def sparse_reduce_max(
    sp_input: Any, axis: Any = None, keepdims: bool = False, output_is_sparse: bool = False
) -> Any:
    dense, stored = _parts(sp_input)
    best, found = (
        reduce_max(P.where(stored, dense, dense.dtype.min), axis, keepdims),
        reduce_sum(stored, axis, keepdims),
    )
    return _masked(best, found.array) if output_is_sparse else P.where(found, best, 0)


@api("tf.sparse.softmax")
def softmax(sp_input: Any) -> SparseTensor:
    dense, stored = _parts(sp_input)
    logits = P.where(stored, dense, dense.dtype.min)
    weights = P.exp(logits - logits.array.max(-1, keepdims=True))
    return _masked(weights / P.reduce_sum(weights, -1, True), stored)


@api("tf.sparse.sparse_dense_matmul")
def sparse_dense_matmul(sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False) -> Tensor:
    if isinstance(b, SparseTensor):
        return adjoint(sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a))
    sparse = as_sparse(sp_a)
    if adjoint_a:
        sparse = transpose(sparse.with_values(P.conj(sparse.values)))
    dense = adjoint(tensor(b, sparse.dtype)) if adjoint_b else tensor(b, sparse.dtype)
    rows, columns = sparse.indices.array.T
    return unsorted_segment_sum(P.take(dense, columns) * sparse.values[:, None], rows, sparse.shape[0])


def _edits(first: list[Any], second: list[Any]) -> int:
    costs = list(range(len(second) + 1))
    for item in first:
        previous, costs = costs, [costs[0] + 1]
        for place, other in enumerate(second):
            costs.append(min(previous[place] + (item != other), previous[place + 1] + 1, costs[-1] + 1))
    return costs[-1]


@api("tf.edit_distance")
def edit_distance(hypothesis: Any, truth: Any, normalize: bool = True) -> Tensor:
    pair = as_sparse(hypothesis), as_sparse(truth)
    distances = np.zeros(np.maximum(pair[0].shape, pair[1].shape)[:-1], np.float32)
    for place in np.ndindex(distances.shape):
        guess, answer = (x.values.array[(x.indices.array[:, :-1] == place).all(1)].tolist() for x in pair)
        edits = _edits(guess, answer)
        distances[place] = (edits / len(answer) if answer else math.inf) if normalize and edits else edits
    return Tensor(distances)
