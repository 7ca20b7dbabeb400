"""Convolutions in 1 to 3 dimensions, with TensorFlow's layouts and padding."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from ..plain.windows import is_channels_first, per_axis, resolve_padding, spans, transposed_sizes
from .derivatives import with_exact_orders
from .kinds import IntsLike, TensorLike
from .layout import pad_axes, stack_windows, to_channels_first, to_channels_last
from .native import TARGET, F, Tensor, convert, xp
from .tensors import ints, tensors


def _target_kernel(filters: Tensor) -> Tensor:
    rank = filters.ndim - 2
    return filters.permute(rank + 1, rank, *range(rank))


def convolution(
    input: TensorLike,
    filters: TensorLike,
    strides: IntsLike = None,
    padding: Any = "VALID",
    data_format: str | None = None,
    dilations: IntsLike = None,
    *,
    bias: Tensor | None = None,
) -> Tensor:
    """`filters` is (*window, channels per group, outputs). Its shape sets the rank and the groups."""
    x, filters = tensors(input, filters)
    rank, first = filters.ndim - 2, is_channels_first(data_format)
    if x.ndim > rank + 2:
        folded = x.reshape([-1, *x.shape[-rank - 1 :]])
        y = convolution(folded, filters, strides, padding, data_format, dilations, bias=bias)
        return y.reshape([*x.shape[: -rank - 1], *y.shape[1:]])
    if x.ndim != rank + 2 or x.shape[1 if first else -1] % filters.shape[-2]:
        raise ValueError(f"filters of shape {tuple(filters.shape)} do not fit an input of {tuple(x.shape)}")
    x = x if first else to_channels_first(x)
    strides, dilations = per_axis(ints(strides), rank, first), per_axis(ints(dilations), rank, first)
    pads = resolve_padding(padding, x.shape[2:], spans(filters.shape[:rank], dilations), strides, first)
    if any(before != after for before, after in pads):
        x, pads = pad_axes(x, pads), [(0, 0)] * rank
    if TARGET == "torch" and max(strides) > 1 and max(filters.shape[:rank]) == 1:
        # torch's CPU gradient of a strided pointwise convolution corrupts memory when channels are last.
        x = pad_axes(x, pads)[(..., *(slice(None, None, step) for step in strides))]
        pads, strides = [(0, 0)] * rank, [1] * rank
    kernel = partial(
        (F.conv1d, F.conv2d, F.conv3d)[rank - 1],
        bias=bias if TARGET == "torch" else None,
        stride=strides,
        padding=[before for before, _ in pads],
        dilation=dilations,
        groups=x.shape[1] // filters.shape[-2],
    )
    y = with_exact_orders(kernel, x, _target_kernel(filters))
    if bias is not None and TARGET == "paddle":
        # Paddle's own gives the bias an axis for the batch too, and so adds it eight times slower.
        y = y + convert(bias, y.dtype).reshape([-1] + [1] * rank)
    return y if first else to_channels_last(y)


def conv1d(
    input: TensorLike,
    filters: TensorLike,
    stride: IntsLike,
    padding: str,
    data_format: str | None = None,
    dilations: IntsLike = None,
) -> Tensor:
    return convolution(input, filters, stride, padding, data_format, dilations)


def atrous_conv2d(value: TensorLike, filters: TensorLike, rate: int, padding: str) -> Tensor:
    return convolution(value, filters, 1, padding, dilations=rate)


def atrous_conv2d_transpose(
    value: TensorLike, filters: TensorLike, output_shape: IntsLike, rate: int, padding: str
) -> Tensor:
    return conv_transpose(value, filters, output_shape, 1, padding, dilations=rate)


def conv_transpose(
    input: TensorLike,
    filters: TensorLike,
    output_shape: IntsLike,
    strides: IntsLike,
    padding: Any = "SAME",
    data_format: str | None = None,
    dilations: IntsLike = None,
) -> Tensor:
    """`filters` is (*window, outputs, inputs). `output_shape` may be only the spatial sizes, or None."""
    x, filters = tensors(input, filters)
    rank, first = filters.ndim - 2, is_channels_first(data_format)
    x = x if first else to_channels_first(x)
    strides, dilations = per_axis(ints(strides), rank, first), per_axis(ints(dilations), rank, first)
    window, shape = spans(filters.shape[:rank], dilations), ints(output_shape)
    sizes, pads = transposed_sizes(shape, x.shape[2:], window, strides, padding, first)
    channels = shape[1 if first else -1] if shape and len(shape) > rank else filters.shape[-2]
    transposed = getattr(F, f"conv{rank}d_transpose", None) or getattr(F, f"conv_transpose{rank}d")
    whole = [(size - 1) * step + span for size, step, span in zip(x.shape[2:], strides, window)]
    # The kernel itself crops the same amount from both ends, which is often all that is needed.
    is_even = all(got == size + 2 * before for got, size, (before, _) in zip(whole, sizes, pads))
    kernel = partial(
        transposed,
        stride=strides,
        padding=[before if is_even else 0 for before, _ in pads],
        dilation=dilations,
        groups=channels // filters.shape[-2],
    )
    y = with_exact_orders(kernel, x, _target_kernel(filters))
    if not is_even:
        y = pad_axes(y, [(0, max(pad[0] + size - got, 0)) for pad, size, got in zip(pads, sizes, whole)])
        y = y[:, :, *(slice(before, before + size) for (before, _), size in zip(pads, sizes))]
    return y if first else to_channels_last(y)


def depthwise_conv(
    input: TensorLike,
    filter: TensorLike,
    strides: IntsLike,
    padding: Any,
    data_format: str | None = None,
    dilations: IntsLike = None,
) -> Tensor:
    """`filter` is (*window, channels, multiplier)."""
    x, kernel = tensors(input, filter)
    return convolution(
        x, kernel.reshape([*kernel.shape[:-2], 1, -1]), strides, padding, data_format, dilations
    )


def separable_conv(
    input: TensorLike,
    depthwise_filter: TensorLike,
    pointwise_filter: TensorLike,
    strides: IntsLike,
    padding: Any,
    data_format: str | None = None,
    dilations: IntsLike = None,
) -> Tensor:
    spread = depthwise_conv(input, depthwise_filter, strides, padding, data_format, dilations)
    return convolution(spread, pointwise_filter, data_format=data_format)


def dilation2d(
    input: TensorLike,
    filters: TensorLike,
    strides: IntsLike,
    padding: str,
    data_format: str = "NHWC",
    dilations: IntsLike = None,
) -> Tensor:
    """Greyscale dilation: the largest sum of a cell and its filter value."""
    if data_format != "NHWC":
        raise ValueError("dilation2d and erosion2d take only NHWC")
    x, filters = tensors(input, filters)
    steps, rates = per_axis(ints(strides), 2), per_axis(ints(dilations), 2)
    sums = stack_windows(x, filters.shape[:2], steps, rates, padding, -math.inf)
    sums = sums + filters.reshape([-1, filters.shape[-1]])
    return xp.take_along_dim(sums, xp.argmax(sums, 3).unsqueeze(3), 3).squeeze(3)


def erosion2d(
    value: TensorLike,
    filters: TensorLike,
    strides: IntsLike,
    padding: str,
    data_format: str = "NHWC",
    dilations: IntsLike = None,
) -> Tensor:
    x, filters = tensors(value, filters)
    return -dilation2d(-x, xp.flip(filters, [0, 1]), strides, padding, data_format, dilations)
