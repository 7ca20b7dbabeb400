"""Selecting, gathering and slicing."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import layouts

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    gather_rows,
    int_list,
    ints,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..core import tensor as to_tensor
from ..registry import api


@api("tf.where")
def where(condition: Any, x: Any = None, y: Any = None) -> Tensor:
    if x is None and y is None:
        return Tensor(np.argwhere(array(condition)))
    return P.where(condition, x, y)


@api("tf.compat.v1.where")
def where_v1(condition: Any, x: Any = None, y: Any = None) -> Tensor:
    if x is None and y is None:
        return where(condition)
    mask, (x, y) = array(condition), tensors(x, y)
    return P.where(mask.reshape(mask.shape + (1,) * (x.ndim - mask.ndim)), x, y)


def positions(indices: Any) -> np.ndarray:
    """The numbers of an index argument. numpy would count a negative one from the end."""
    found = array(indices).astype(np.int64)
    if (found < 0).any():
        raise InvalidArgumentError(f"index {found.min()} is negative")
    return found


@api("tf.gather", "tf.compat.v1.gather")
def gather(
    params: Any, indices: Any, validate_indices: Any = None, axis: Any = None, batch_dims: int = 0
) -> Tensor:
    x, places = tensor(params), positions(indices)
    batch_dims = batch_dims + places.ndim if batch_dims < 0 else batch_dims
    axis = (batch_dims if axis is None else ints(axis)) % x.ndim
    if not batch_dims:
        return P.take(x, places, axis) if axis else gather_rows(x, places)
    places = np.expand_dims(places, tuple(range(batch_dims, axis)))
    grids = np.indices((*x.shape[:axis], *places.shape[axis:]), sparse=True)
    return P.index(x, (*grids[:axis], places))


@api("tf.compat.v1.batch_gather")
def batch_gather(params: Any, indices: Any) -> Tensor:
    return gather(params, indices, batch_dims=-1)


@api("tf.gather_nd", "tf.compat.v1.gather_nd")
def gather_nd(params: Any, indices: Any, batch_dims: int = 0) -> Tensor:
    places = positions(indices)
    grids = np.indices(places.shape[:-1], sparse=True)
    return P.index(params, (*grids[:batch_dims], *np.moveaxis(places, -1, 0)))


@api("tf.boolean_mask", "tf.compat.v1.boolean_mask")
def boolean_mask(tensor: Any, mask: Any, axis: Any = None) -> Tensor:
    x = to_tensor(tensor)
    return P.index(x, P.along(ints(axis) or 0, x.ndim, array(mask).astype(bool)))


@api("tf.slice")
def slice_box(input_: Any, begin: Any, size: Any) -> Tensor:
    x = tensor(input_)
    return P.index(x, layouts.box_index(x.shape, int_list(begin), int_list(size)))


@api("tf.strided_slice")
def strided_slice(
    input_: Any,
    begin: Any,
    end: Any,
    strides: Any = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> Tensor:
    masks = begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
    return P.index(input_, layouts.strided_index(ints(begin), ints(end), ints(strides), *masks))


@api("tf.dynamic_partition")
def dynamic_partition(data: Any, partitions: Any, num_partitions: int) -> list[Tensor]:
    return [P.index(data, array(partitions) == each) for each in range(num_partitions)]


@api("tf.unravel_index")
def unravel_index(indices: Any, dims: Any) -> Tensor:
    flat = array(indices)
    return Tensor(np.array(np.unravel_index(flat, int_list(dims)), flat.dtype))
