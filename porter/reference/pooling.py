"""Pooling, and the ops that move blocks of cells into the channels."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.windows import is_channels_first, per_axis

from .convolution import channels_last, first_maximum, restore_layout, windows
from .core import (
    Tensor,
    ints,
    tensor,
)
from .core import primitives as P
from .registry import api


@api("tf.nn.pool", "tf.compat.v1.nn.pool")
def pool(
    input: Any,
    window_shape: Any,
    pooling_type: str,
    strides: Any = None,
    padding: Any = "VALID",
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    x, first = tensor(input), is_channels_first(data_format)
    rank = x.ndim - 2
    x = channels_last(x, first, rank)
    geometry = per_axis(ints(window_shape), rank, first), strides, dilations, padding, first
    if pooling_type == "MAX":
        y = first_maximum(windows(x, *geometry, -np.inf if x.dtype.is_floating else x.dtype.min))
    else:
        counts = windows(Tensor(np.ones_like(x.array[:1, ..., :1])), *geometry).array.sum(-2)
        y = P.reduce_sum(windows(x, *geometry), -2) / counts
    return restore_layout(y, first, rank)


@api("tf.nn.max_pool")
def max_pool(input: Any, ksize: Any, strides: Any, padding: Any, data_format: str | None = None) -> Tensor:
    return pool(input, ksize, "MAX", strides, padding, data_format)


@api("tf.nn.avg_pool")
def avg_pool(input: Any, ksize: Any, strides: Any, padding: Any, data_format: str | None = None) -> Tensor:
    return pool(input, ksize, "AVG", strides, padding, data_format)


@api("tf.nn.max_pool_with_argmax", "tf.compat.v1.nn.max_pool_with_argmax")
def max_pool_with_argmax(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: str,
    data_format: str = "NHWC",
    output_dtype: Any = None,
    include_batch_in_index: bool = False,
) -> tuple[Tensor, Tensor]:
    x, geometry = tensor(input), (per_axis(ints(ksize), 2), strides, 1, padding)
    cells, places = windows(x, *geometry, fill=-np.inf), np.arange(x.array.size).reshape(x.array.shape)
    places = windows(Tensor(places if include_batch_in_index else places % x.array[0].size), *geometry).array
    argmax = np.take_along_axis(places, cells.array.argmax(3, keepdims=True), 3).squeeze(3)
    return first_maximum(cells), P.cast(argmax, output_dtype or "int64")


@api("tf.image.extract_patches")
def extract_patches(images: Any, sizes: Any, strides: Any, rates: Any, padding: str) -> Tensor:
    cells = windows(tensor(images), per_axis(ints(sizes), 2), strides, rates, padding)
    return P.reshape(cells, (*cells.array.shape[:3], -1))


@api("tf.nn.space_to_depth", "tf.compat.v1.nn.space_to_depth")
def space_to_depth(input: Any, block_size: int, data_format: str = "NHWC") -> Tensor:
    first = is_channels_first(data_format)
    patches = extract_patches(channels_last(tensor(input), first, 2), block_size, block_size, 1, "VALID")
    return restore_layout(patches, first, 2)


@api("tf.nn.depth_to_space", "tf.compat.v1.nn.depth_to_space")
def depth_to_space(input: Any, block_size: int, data_format: str = "NHWC") -> Tensor:
    first = is_channels_first(data_format)
    x = channels_last(tensor(input), first, 2)
    batch, height, width, _ = x.array.shape
    rows = P.transpose(P.reshape(x, (batch, height, width, block_size, -1)), (0, 1, 3, 2, 4))
    return restore_layout(P.reshape(rows, (batch, height * block_size, width * block_size, -1)), first, 2)
