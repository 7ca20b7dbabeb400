"""Selecting, gathering and slicing."""

from __future__ import annotations

import math

import numpy as np

from ..plain.layouts import box_index, strided_index
from ..plain.strings import StringTensor
from .elementwise import select
from .kinds import IntsLike, TensorLike
from .native import Tensor, is_variable, to_array, xp
from .operators import getitem
from .shaping import rearranged
from .slices import gather_rows
from .tensors import int_list, ints, tensors
from .tensors import tensor as to_tensor


def where(condition: TensorLike, x: TensorLike = None, y: TensorLike = None) -> Tensor:
    condition = to_tensor(condition, "bool")
    if x is None and y is None:
        return xp.nonzero(condition) if condition.ndim else xp.zeros([int(condition), 0], dtype=xp.int64)
    if isinstance(x, int) and isinstance(y, float):
        x = float(x)
    x, y = tensors(x, y)
    if isinstance(x, StringTensor):
        return StringTensor(np.where(to_array(condition), x, y))
    return select(condition, x, y)


def where_v1(condition: TensorLike, x: TensorLike = None, y: TensorLike = None) -> Tensor:
    """A vector condition picks rows."""
    if x is None and y is None:
        return where(condition)
    condition, (x, y) = to_tensor(condition), tensors(x, y)
    return where(condition.reshape([*condition.shape, *[1] * (x.ndim - condition.ndim)]), x, y)


def take(params: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    """Select whole slices along an axis, by indices of any rank."""
    shape = [*params.shape[:axis], *indices.shape, *params.shape[axis + 1 :]]
    return rearranged(params, lambda x: xp.index_select(x, axis, indices.reshape([-1])).reshape(shape))


def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: bool | None = None,
    axis: IntsLike = None,
    batch_dims: int = 0,
) -> Tensor:
    params, indices = to_tensor(params), to_tensor(indices, "int64")
    batch_dims = batch_dims + indices.ndim if batch_dims < 0 else batch_dims
    axis = (batch_dims if axis is None else ints(axis)) % params.ndim
    if not batch_dims:
        sparse = axis == 0 and is_variable(params)
        return gather_rows(params, indices) if sparse else take(params, indices, axis)
    lead, tail = params.shape[:axis], params.shape[axis + 1 :]
    starts = xp.arange(math.prod(lead)).reshape([*lead, *[1] * (indices.ndim - batch_dims)])
    spread = [*indices.shape[:batch_dims], *[1] * (axis - batch_dims), *indices.shape[batch_dims:]]
    rows = params.reshape([math.prod(lead) * params.shape[axis], *tail])
    return take(rows, starts * params.shape[axis] + _checked(indices.reshape(spread), params.shape[axis]))


def batch_gather(params: TensorLike, indices: TensorLike) -> Tensor:
    return gather(params, indices, batch_dims=-1)


def _checked(indices: Tensor, length: int) -> Tensor:
    """Send an index that is out of range far away, so that it raises and reads no other row."""
    return xp.where((indices < 0) | (indices >= length), xp.full_like(indices, 2**31), indices)


def flat_positions(indices: Tensor, shape: list[int]) -> Tensor:
    """Turn the coordinates on the last axis into row numbers of the flattened `shape`."""
    positions = xp.zeros(list(indices.shape[:-1]), dtype=xp.int64)
    for axis, length in enumerate(shape):
        positions = positions * length + _checked(indices[..., axis], length)
    return positions


def gather_nd(params: TensorLike, indices: TensorLike, batch_dims: int = 0) -> Tensor:
    params, indices = to_tensor(params), to_tensor(indices, "int64")
    depth = batch_dims + indices.shape[-1]
    batch, indexed = list(params.shape[:batch_dims]), list(params.shape[batch_dims:depth])
    positions = flat_positions(indices, indexed)
    if batch_dims:
        starts = xp.arange(math.prod(batch)).reshape([*batch, *[1] * (positions.ndim - batch_dims)])
        positions = positions + starts * math.prod(indexed)
    return take(params.reshape([math.prod(params.shape[:depth]), *params.shape[depth:]]), positions)


def boolean_mask(tensor: TensorLike, mask: TensorLike, axis: IntsLike = None) -> Tensor:
    x, mask, axis = to_tensor(tensor), to_tensor(mask, "bool"), ints(axis) or 0
    before, masked, after = x.shape[:axis], x.shape[axis : axis + mask.ndim], x.shape[axis + mask.ndim :]
    if tuple(masked) != tuple(mask.shape):
        raise ValueError(f"a mask of shape {tuple(mask.shape)} does not fit shape {tuple(x.shape)}")
    return take(x.reshape([*before, math.prod(masked), *after]), xp.nonzero(mask.reshape([-1]))[:, 0], axis)


def slice_box(input_: TensorLike, begin: IntsLike, size: IntsLike) -> Tensor:
    x = to_tensor(input_)
    return x[box_index(x.shape, int_list(begin), int_list(size))]


def strided_slice(
    input_: TensorLike,
    begin: IntsLike,
    end: IntsLike,
    strides: IntsLike = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> Tensor:
    masks = begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
    return getitem(to_tensor(input_), strided_index(ints(begin), ints(end), ints(strides), *masks))


def dynamic_partition(data: TensorLike, partitions: TensorLike, num_partitions: int) -> list[Tensor]:
    data, partitions = to_tensor(data), to_tensor(partitions)
    return [boolean_mask(data, partitions == each) for each in range(num_partitions)]


def unravel_index(indices: TensorLike, dims: IntsLike) -> Tensor:
    indices, sizes = to_tensor(indices), int_list(dims)
    return xp.stack([indices // math.prod(sizes[axis + 1 :]) % size for axis, size in enumerate(sizes)])
