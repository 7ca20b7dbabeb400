"""Which positions an op that rearranges a tensor reads."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .shapes import TensorShape


def split_sizes(length: int, pieces: int | list[int]) -> list[int]:
    if isinstance(pieces, int):
        sizes = [length // pieces] * pieces
    else:
        sizes = [length - sum(pieces) - 1 if size == -1 else size for size in pieces]
    if sum(sizes) != length or min(sizes) < 0:
        raise ValueError(f"cannot split {length} elements into {pieces}")
    return sizes


def padded_positions(length: int, before: int, after: int, mode: str) -> np.ndarray:
    if mode not in ("REFLECT", "SYMMETRIC"):
        raise ValueError(f"the padding mode must be CONSTANT, REFLECT or SYMMETRIC, not {mode}")
    edge = int(mode == "REFLECT")
    if max(before, after) > length - edge:
        raise ValueError(f"cannot mirror {max(before, after)} elements of an axis of {length}")
    inside = np.arange(length)
    return np.concatenate([inside[edge : edge + before][::-1], inside, inside[::-1][edge : edge + after]])


def block_layout(shape: list[int], block: list[int]) -> tuple[list[int], list[int], list[int]]:
    """The reshape, the order of axes and the second reshape that move blocks of space to the batch."""
    count = len(block)
    coarse, rest = [size // each for size, each in zip(shape[1:], block)], shape[count + 1 :]
    blocks = [shape[0], *(size for pair in zip(coarse, block) for size in pair), *rest]
    order = [*range(2, 2 * count + 1, 2), 0, *range(1, 2 * count, 2), *range(2 * count + 1, len(blocks))]
    return blocks, order, [shape[0] * math.prod(block), *coarse, *rest]


def box_index(shape: Sequence[int], begin: list[int], size: list[int]) -> tuple[slice, ...]:
    ends = [length if count == -1 else start + count for length, start, count in zip(shape, begin, size)]
    if len(begin) != len(shape) or not all(0 <= a <= b <= n for a, b, n in zip(begin, ends, shape)):
        raise ValueError(f"a slice at {begin} of size {size} does not fit shape {tuple(shape)}")
    return tuple(map(slice, begin, ends))


def strided_index(
    begin: list[int], end: list[int], strides: list[int] | None, *masks: int
) -> tuple[Any, ...]:
    """The Python index that strided_slice's begin, end, ellipsis, new axis and shrink masks spell."""
    parts: list[Any] = []
    for place, (start, stop, step) in enumerate(zip(begin, end, strides or [1] * len(begin))):
        open_start, open_stop, ellipsis, new_axis, shrink = (mask >> place & 1 for mask in masks)
        whole = slice(None if open_start else start, None if open_stop else stop, step)
        parts.append(... if ellipsis else None if new_axis else start if shrink else whole)
    return tuple(parts)


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> TensorShape:
    first, second = TensorShape(shape_x), TensorShape(shape_y)
    if not (first and second):
        return TensorShape(None)
    rank = max(len(first), len(second))
    sizes = []
    for pair in zip(*([1] * (rank - len(shape)) + shape.as_list() for shape in (first, second))):
        known = {size for size in pair if size not in (1, None)}
        if len(known) > 1:
            raise ValueError(f"shapes {first} and {second} cannot be broadcast together")
        sizes.append(known.pop() if known else None if None in pair else 1)
    return TensorShape(sizes)
