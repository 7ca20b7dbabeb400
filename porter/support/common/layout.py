"""Moves between TensorFlow's channels-last layout and the one that the target's kernels take."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..plain.windows import Pads, resolve_padding, spans, taps
from .native import TARGET, F, Tensor, xp
from .operators import getitem


def to_channels_first(x: Tensor) -> Tensor:
    """A view: on PyTorch the memory stays channels-last, which its kernels take without a copy."""
    return x.permute(0, x.ndim - 1, *range(1, x.ndim - 1))


def to_channels_last(x: Tensor) -> Tensor:
    return x.permute(0, *range(2, x.ndim), 1)


def in_memory_order(op: Callable[..., Tensor], *operands: Tensor) -> Tensor:
    """An elementwise op. Paddle's would copy a convolution's output to channels-last memory."""
    if TARGET == "paddle" and all(x.ndim == operands[0].ndim > 2 and not x.is_contiguous() for x in operands):
        return to_channels_last(op(*map(to_channels_first, operands)))
    return op(*operands)


def pad_axes(x: Tensor, pads: Pads, value: float = 0.0) -> Tensor:
    """Pad the last `len(pads)` axes."""
    if not any(before or after for before, after in pads):
        return x
    if TARGET == "torch":
        return F.pad(x, [size for pair in reversed(pads) for size in pair], value=value)
    widths = [0, 0] * (x.ndim - len(pads)) + [size for pair in pads for size in pair]
    if x.dtype in (xp.uint8, xp.int8, xp.int16, xp.bool):
        return F.pad(x.astype("int32"), widths, value=value).astype(x.dtype)
    return F.pad(x, widths, value=value)


def stack_windows(
    x: Tensor,
    window: Sequence[int],
    strides: Sequence[int],
    dilations: Sequence[int],
    padding: object,
    fill: float = 0.0,
) -> Tensor:
    """The windows of a channels-last batch, as (batch, *positions, cells, channels)."""
    pads = resolve_padding(padding, x.shape[1:-1], spans(window, dilations), strides)
    x = pad_axes(x, [*pads, (0, 0)], fill)
    return xp.stack(
        [getitem(x, (slice(None), *tap)) for tap in taps(x.shape[1:-1], window, strides, dilations)], -2
    )
