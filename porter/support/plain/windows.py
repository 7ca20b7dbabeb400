"""The geometry of a window that slides over the spatial axes of a batch."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

Pads = list[tuple[int, int]]


def is_channels_first(data_format: str | None) -> bool:
    return data_format is not None and (data_format.startswith("NC") or data_format == "channels_first")


def per_axis(value: int | Sequence[int] | None, rank: int, channels_first: bool = False) -> list[int]:
    """One size for each spatial axis, from an int or a list of 1, `rank` or `rank + 2` of them."""
    if value is None or isinstance(value, int):
        return [1 if value is None else value] * rank
    sizes = list(value)
    if len(sizes) == rank + 2:
        if sizes.pop(1 if channels_first else -1) != 1 or sizes.pop(0) != 1:
            raise NotImplementedError(f"{value} moves over the batch or the channels, which is not ported")
    elif len(sizes) == 1:
        sizes *= rank
    elif len(sizes) != rank:
        raise ValueError(f"expected 1, {rank} or {rank + 2} sizes, not {value}")
    return sizes


def spans(window: Sequence[int], dilations: Sequence[int]) -> list[int]:
    """How many cells a dilated window covers."""
    return [(size - 1) * dilation + 1 for size, dilation in zip(window, dilations)]


def resolve_padding(
    padding: Any,
    sizes: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    channels_first: bool = False,
) -> Pads:
    """The cells before and after each spatial axis. `window` includes any dilation."""
    if not isinstance(padding, str):
        pairs = [(int(before), int(after)) for before, after in padding]
        if len(pairs) == len(sizes):
            return pairs
        if len(pairs) != len(sizes) + 2 or any(pairs.pop(1 if channels_first else -1)) or any(pairs.pop(0)):
            raise ValueError(f"padding needs a pair per axis, zero for the batch and channels, not {padding}")
        return pairs
    mode = padding.upper()
    if mode == "VALID":
        return [(0, 0)] * len(sizes)
    if mode == "CAUSAL":
        return [(span - 1, 0) for span in window]
    if mode != "SAME":
        raise ValueError(f"padding is 'SAME', 'VALID' or a list of pairs, not {padding!r}")
    totals = [max(span - (size % stride or stride), 0) for size, span, stride in zip(sizes, window, strides)]
    return [(total // 2, total - total // 2) for total in totals]


def output_sizes(
    sizes: Sequence[int], window: Sequence[int], strides: Sequence[int], pads: Pads
) -> list[int]:
    return [
        (size + sum(pad) - span) // step + 1 for size, span, step, pad in zip(sizes, window, strides, pads)
    ]


def transposed_sizes(
    output_shape: Sequence[int] | None,
    sizes: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    padding: Any,
    channels_first: bool,
) -> tuple[list[int], Pads]:
    """The spatial sizes that a transposed convolution gives, and the padding of the one it undoes."""
    if output_shape is None:
        grows = padding.upper() == "VALID"
        wanted = [n * step + grows * max(span - step, 0) for n, span, step in zip(sizes, window, strides)]
    elif len(output_shape) == len(sizes):
        wanted = list(output_shape)
    else:
        wanted = list(output_shape[2:] if channels_first else output_shape[1:-1])
    pads = resolve_padding(padding, wanted, window, strides, channels_first)
    if output_sizes(wanted, window, strides, pads) != list(sizes):
        raise ValueError(f"convolving the output sizes {wanted} does not give the input sizes {list(sizes)}")
    return wanted, pads


def taps(
    padded: Sequence[int], window: Sequence[int], strides: Sequence[int], dilations: Sequence[int]
) -> Iterator[tuple[slice, ...]]:
    """For each cell of the window, in row order, the slices of the padded axes that it visits."""
    reach = [size - span + 1 for size, span in zip(padded, spans(window, dilations))]
    for cell in itertools.product(*map(range, window)):
        yield tuple(
            slice(place * dilation, place * dilation + length, stride)
            for place, dilation, length, stride in zip(cell, dilations, reach, strides)
        )
