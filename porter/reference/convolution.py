"""Convolutions, as a matrix product over the windows of the input."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from porter.support.plain.windows import (
    is_channels_first,
    per_axis,
    resolve_padding,
    spans,
    taps,
    transposed_sizes,
)

from .core import (
    InvalidArgumentError,
    Tensor,
    ints,
    primitive,
    tensors,
)
from .core import primitives as P
from .registry import api


def channels_last(x: Tensor, first: bool, rank: int) -> Tensor:
    start = x.ndim - rank - 1
    return P.transpose(x, [*range(start), *range(start + 1, x.ndim), start]) if first else x


def restore_layout(x: Tensor, first: bool, rank: int) -> Tensor:
    start = x.ndim - rank - 1
    return P.transpose(x, [*range(start), x.ndim - 1, *range(start, x.ndim - 1)]) if first else x


def _spatial(tap: tuple[slice, ...]) -> Any:
    return ..., *tap, slice(None)


@primitive(lambda g, r, x, *geometry: _fold(g, x.array.shape, *geometry))
def _unfold(x: np.ndarray, window: Any, strides: Any, dilations: Any) -> np.ndarray:
    """(*batch, *sizes, channels) to (*batch, *positions, cells, channels)."""
    sizes = x.shape[-len(window) - 1 : -1]
    if any(size < span for size, span in zip(sizes, spans(window, dilations))):
        raise InvalidArgumentError(f"a window of {list(window)} does not fit in an input of {list(sizes)}")
    return np.stack([x[_spatial(tap)] for tap in taps(sizes, window, strides, dilations)], -2)


@primitive(lambda g, r, cells, shape, *geometry: _unfold(g, *geometry))
def _fold(cells: np.ndarray, shape: Sequence[int], window: Any, strides: Any, dilations: Any) -> np.ndarray:
    x = np.zeros(shape, cells.dtype)
    for cell, tap in enumerate(taps(shape[-len(window) - 1 : -1], window, strides, dilations)):
        x[_spatial(tap)] += cells[..., cell, :]
    return x


def windows(
    x: Tensor, window: Any, strides: Any, dilations: Any, padding: Any, first: bool = False, fill: float = 0
) -> Tensor:
    """The padded windows of a channels-last tensor. `first` says how the other arguments are laid out."""
    rank = len(window)
    strides, dilations = per_axis(ints(strides), rank, first), per_axis(ints(dilations), rank, first)
    pads = resolve_padding(padding, x.array.shape[-rank - 1 : -1], spans(window, dilations), strides, first)
    if any(map(any, pads)):
        widths = [(0, 0)] * (x.ndim - rank - 1) + [*pads, (0, 0)]
        inside = np.pad(np.ones(x.array.shape, bool), widths) if fill else None
        x = P.pad(x, widths) if inside is None else P.where(inside, P.pad(x, widths), fill)
    return _unfold(x, window, strides, dilations)


def first_maximum(cells: Tensor) -> Tensor:
    """The maximum over each window. Its gradient goes to the first cell that has it."""
    winner = cells.array.argmax(-2)[..., None, :]
    return P.reduce_sum(P.where(np.arange(cells.array.shape[-2])[:, None] == winner, cells, 0), -2)


@api(
    "tf.nn.convolution",
    "tf.nn.conv2d",
    "tf.nn.conv3d",
    "tf.compat.v1.nn.conv2d",
    "tf.compat.v1.nn.conv3d",
    "tf.compat.v1.nn.convolution",
)
def convolution(
    input: Any,
    filters: Any,
    strides: Any = None,
    padding: Any = "VALID",
    data_format: str | None = None,
    dilations: Any = None,
    *,
    bias: Any = None,
) -> Tensor:
    x, filters = tensors(input, filters)
    *window, inputs, outputs = filters.array.shape
    rank, first = len(window), is_channels_first(data_format)
    cells = windows(channels_last(x, first, rank), window, strides, dilations, padding, first)
    *positions, count, channels = cells.array.shape
    if channels % inputs:
        raise InvalidArgumentError(f"filters of shape {filters.shape} do not fit an input of {x.shape}")
    groups = channels // inputs
    rows = P.transpose(P.reshape(cells, (-1, count, groups, inputs)), (2, 0, 1, 3))
    columns = P.transpose(P.reshape(filters, (count * inputs, groups, -1)), (1, 0, 2))
    product = P.matmul(P.reshape(rows, (groups, -1, count * inputs)), columns)
    y = P.reshape(P.transpose(product, (1, 0, 2)), (*positions, outputs))
    return restore_layout(y if bias is None else y + bias, first, rank)


@api("tf.nn.conv1d", "tf.compat.v1.nn.conv1d")
def conv1d(
    input: Any, filters: Any, stride: Any, padding: str, data_format: str | None = None, dilations: Any = None
) -> Tensor:
    return convolution(input, filters, stride, padding, data_format, dilations)


@api(
    "tf.nn.conv_transpose",
    "tf.nn.conv1d_transpose",
    "tf.nn.conv2d_transpose",
    "tf.nn.conv3d_transpose",
    "tf.compat.v1.nn.conv2d_transpose",
    "tf.compat.v1.nn.conv3d_transpose",
)
def conv_transpose(
    input: Any,
    filters: Any,
    output_shape: Any,
    strides: Any,
    padding: Any = "SAME",
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    x, filters = tensors(input, filters)
    *window, outputs, inputs = filters.array.shape
    rank, first, shape = len(window), is_channels_first(data_format), ints(output_shape)
    x = channels_last(x, first, rank)
    batch, *positions, _ = x.array.shape
    strides, dilations = per_axis(ints(strides), rank, first), per_axis(ints(dilations), rank, first)
    sizes, pads = transposed_sizes(shape, positions, spans(window, dilations), strides, padding, first)
    groups = shape[1 if first else -1] // outputs if shape and len(shape) > rank else 1
    rows = P.transpose(P.reshape(x, (-1, groups, inputs // groups)), (1, 0, 2))
    columns = P.transpose(P.reshape(filters, (-1, groups, inputs // groups)), (1, 2, 0))
    cells = P.transpose(
        P.reshape(P.matmul(rows, columns), (groups, -1, math.prod(window), outputs)), (1, 2, 0, 3)
    )
    cells = P.reshape(cells, (batch, *positions, math.prod(window), groups * outputs))
    padded = (batch, *(size + sum(pad) for size, pad in zip(sizes, pads)), groups * outputs)
    kept = (slice(before, before + size) for (before, _), size in zip(pads, sizes))
    return restore_layout(_fold(cells, padded, window, strides, dilations)[:, *kept], first, rank)


@api("tf.nn.atrous_conv2d")
def atrous_conv2d(value: Any, filters: Any, rate: int, padding: str) -> Tensor:
    return convolution(value, filters, 1, padding, dilations=rate)


@api("tf.nn.atrous_conv2d_transpose")
def atrous_conv2d_transpose(value: Any, filters: Any, output_shape: Any, rate: int, padding: str) -> Tensor:
    return conv_transpose(value, filters, output_shape, 1, padding, dilations=rate)


@api("tf.nn.depthwise_conv2d", "tf.compat.v1.nn.depthwise_conv2d", "tf.compat.v1.nn.depthwise_conv2d_native")
def depthwise_conv(
    input: Any, filter: Any, strides: Any, padding: Any, data_format: str | None = None, dilations: Any = None
) -> Tensor:
    x, kernel = tensors(input, filter)
    return convolution(
        x, P.reshape(kernel, (*kernel.array.shape[:-2], 1, -1)), strides, padding, data_format, dilations
    )


@api("tf.nn.separable_conv2d", "tf.compat.v1.nn.separable_conv2d")
def separable_conv(
    input: Any,
    depthwise_filter: Any,
    pointwise_filter: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    spread = depthwise_conv(input, depthwise_filter, strides, padding, data_format, dilations)
    return convolution(spread, pointwise_filter, data_format=data_format)


@api("tf.nn.dilation2d", "tf.compat.v1.nn.dilation2d")
def dilation2d(
    input: Any, filters: Any, strides: Any, padding: str, data_format: str = "NHWC", dilations: Any = None
) -> Tensor:
    x, filters = tensors(input, filters)
    *window, depth = filters.array.shape
    return first_maximum(
        windows(x, window, strides, dilations, padding, fill=-np.inf) + P.reshape(filters, (-1, depth))
    )


@api("tf.nn.erosion2d", "tf.compat.v1.nn.erosion2d")
def erosion2d(
    value: Any, filters: Any, strides: Any, padding: str, data_format: str = "NHWC", dilations: Any = None
) -> Tensor:
    x, filters = tensors(value, filters)
    return -dilation2d(-x, filters[::-1, ::-1], strides, padding, data_format, dilations)
