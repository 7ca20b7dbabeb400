"""Pooling in 1 to 3 dimensions. Padding never wins a maximum, and never counts in an average."""

from __future__ import annotations

import math
from typing import Any

from ..plain.windows import Pads, is_channels_first, per_axis, resolve_padding
from .dtypes import as_dtype
from .kinds import DTypeLike, IntsLike, TensorLike
from .layout import pad_axes, stack_windows, to_channels_first, to_channels_last
from .native import TARGET, F, Tensor, convert, xp
from .tensors import int_list, ints, tensor


def _geometry(
    x: Tensor, ksize: IntsLike, strides: IntsLike, padding: Any, first: bool
) -> tuple[list[int], list[int], Pads]:
    window, steps = per_axis(ints(ksize), x.ndim - 2, first), per_axis(ints(strides), x.ndim - 2, first)
    return window, steps, resolve_padding(padding, x.shape[2:], window, steps, first)


def _is_native(pads: Pads, window: list[int]) -> bool:
    return all(before == after and 2 * before <= size for (before, after), size in zip(pads, window))


def max_pool(
    input: TensorLike, ksize: IntsLike, strides: IntsLike, padding: Any, data_format: str | None = None
) -> Tensor:
    x, first = tensor(input), is_channels_first(data_format)
    if not x.is_floating_point():
        return convert(max_pool(convert(x, xp.float64), ksize, strides, padding, data_format), x.dtype)
    x = x if first else to_channels_first(x)
    window, steps, pads = _geometry(x, ksize, strides, padding, first)
    if not _is_native(pads, window):
        x, pads = pad_axes(x, pads, -math.inf), [(0, 0)] * len(pads)
    y = (F.max_pool1d, F.max_pool2d, F.max_pool3d)[x.ndim - 3](x, window, steps, [pad[0] for pad in pads])
    return y if first else to_channels_last(y)


def avg_pool(
    input: TensorLike, ksize: IntsLike, strides: IntsLike, padding: Any, data_format: str | None = None
) -> Tensor:
    x, first = tensor(input), is_channels_first(data_format)
    x = x if first else to_channels_first(x)
    window, steps, pads = _geometry(x, ksize, strides, padding, first)
    average = (F.avg_pool1d, F.avg_pool2d, F.avg_pool3d)[x.ndim - 3]
    # PyTorch's 3-D kernel refuses a window that is larger than the unpadded input.
    if _is_native(pads, window) and all(size <= whole for size, whole in zip(window, x.shape[2:])):
        without_padding = {"count_include_pad": False} if TARGET == "torch" else {"exclusive": True}
        y = average(x, window, steps, [pad[0] for pad in pads], **without_padding)
    else:
        inside = pad_axes(xp.ones_like(x[:1, :1]), pads)
        y = average(pad_axes(x, pads), window, steps) / average(inside, window, steps)
    return y if first else to_channels_last(y)


def pool(
    input: TensorLike,
    window_shape: IntsLike,
    pooling_type: str,
    strides: IntsLike = None,
    padding: str = "VALID",
    data_format: str | None = None,
    dilations: IntsLike = None,
) -> Tensor:
    if pooling_type not in ("MAX", "AVG"):
        raise ValueError(f"pooling_type is 'MAX' or 'AVG', not {pooling_type!r}")
    x, window = tensor(input), int_list(window_shape)
    rates, steps = per_axis(ints(dilations), len(window)), per_axis(ints(strides), len(window))
    if max(rates) == 1:
        return (max_pool if pooling_type == "MAX" else avg_pool)(x, window, steps, padding, data_format)
    if padding != "VALID":
        raise ValueError("dilated pooling takes only VALID padding")
    first = is_channels_first(data_format)
    cells = stack_windows(to_channels_last(x) if first else x, window, steps, rates, padding)
    y = _first_maximum(cells)[0] if pooling_type == "MAX" else cells.mean(-2)
    return to_channels_first(y) if first else y


def _first_maximum(cells: Tensor) -> tuple[Tensor, Tensor]:
    axis = cells.ndim - 2
    winner = xp.argmax(cells, axis).unsqueeze(axis)
    return xp.take_along_dim(cells, winner, axis).squeeze(axis), winner


def max_pool_with_argmax(
    input: TensorLike,
    ksize: IntsLike,
    strides: IntsLike,
    padding: str,
    data_format: str = "NHWC",
    output_dtype: DTypeLike = None,
    include_batch_in_index: bool = False,
) -> tuple[Tensor, Tensor]:
    if data_format != "NHWC":
        raise ValueError("max_pool_with_argmax takes only NHWC")
    x = tensor(input)
    geometry = per_axis(ints(ksize), 2), per_axis(ints(strides), 2), [1, 1], padding
    y, winner = _first_maximum(stack_windows(x, *geometry, -math.inf))
    places = xp.arange(math.prod(x.shape)).reshape(list(x.shape))
    if not include_batch_in_index:
        places = places % math.prod(x.shape[1:])
    argmax = xp.take_along_dim(stack_windows(places, *geometry), winner, 3).squeeze(3)
    return y, convert(argmax, as_dtype(output_dtype or "int64"))
