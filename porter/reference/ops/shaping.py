"""Shapes, and ops that rearrange a tensor."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain import layouts

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    int_list,
    ints,
    is_tensor,
    record,
    tensor,
)
from ..core import primitives as P
from ..core import tensor as to_tensor
from ..core.rules import broadcast_to
from ..registry import api
from .creation import move_axes
from .sparse_tensor import SparseTensor

api("tf.broadcast_static_shape", defer=False)(layouts.broadcast_static_shape)


def rearranged(x: Any, move: Callable[[np.ndarray], np.ndarray]) -> Tensor:
    """Apply a numpy function that only moves elements, by applying it to their positions."""
    x = tensor(x)
    return P.index(P.reshape(x, [-1]), np.asarray(move(np.arange(x.array.size).reshape(x.shape))))


def _sizes(value: Any) -> list[int]:
    return (value if isinstance(value, SparseTensor) or is_tensor(value) else tensor(value)).shape.as_list()


@api("tf.shape")
def shape(input: Any, out_type: Any = None) -> Tensor:
    return tensor(_sizes(input), out_type or "int32")


@api("tf.shape_n")
def shape_n(input: Any, out_type: Any = None) -> list[Tensor]:
    return [shape(value, out_type) for value in input]


@api("tf.size")
def size(input: Any, out_type: Any = None) -> Tensor:
    return tensor(math.prod(_sizes(input)), out_type)


@api("tf.rank")
def rank(input: Any) -> Tensor:
    return tensor(len(_sizes(input)))


@api("tf.ensure_shape")
def ensure_shape(x: Any, shape: Any) -> Tensor:
    x = tensor(x)
    x.set_shape(shape)
    return x


@api("tf.broadcast_dynamic_shape")
def broadcast_dynamic_shape(shape_x: Any, shape_y: Any) -> Tensor:
    dtype = shape_x.dtype if is_tensor(shape_x) else "int32"
    return tensor(np.broadcast_shapes(int_list(shape_x), int_list(shape_y)), dtype)


@api("tf.broadcast_to")
def broadcast(input: Any, shape: Any) -> Tensor:
    return broadcast_to(tensor(input), tuple(int_list(shape)))


@api("tf.reshape")
def reshape(tensor: Any, shape: Any) -> Tensor:
    return P.reshape(tensor, int_list(shape))


@api("tf.transpose", "tf.compat.v1.transpose")
def transpose(a: Any, perm: Any = None, conjugate: bool = False) -> Tensor:
    return P.transpose(P.conj(tensor(a)) if conjugate else a, ints(perm))


@api("tf.expand_dims")
def expand_dims(input: Any, axis: Any) -> Tensor:
    return P.expand_dims(input, *int_list(axis))


@api("tf.squeeze")
def squeeze(input: Any, axis: Any = None) -> Tensor:
    x = tensor(input)
    return P.reshape(x, x.array.squeeze(None if axis is None else tuple(int_list(axis)) or None).shape)


@api("tf.concat")
def concat(values: Any, axis: Any) -> Tensor:
    if isinstance(values, int):  # TensorFlow 0.x took the axis first.
        values, axis = axis, values
    return P.concat(values, ints(axis)) if isinstance(values, (list, tuple)) else tensor(values)


@api("tf.stack", "tf.parallel_stack")
def stack(values: Any, axis: Any = 0) -> Tensor:
    if isinstance(values, (list, tuple)) and values:
        return P.stack(values, ints(axis))
    return move_axes(tensor(values), 0, ints(axis))


@api("tf.unstack")
def unstack(value: Any, num: Any = None, axis: Any = 0) -> list[Tensor]:
    x, axis = tensor(value), ints(axis)
    if num is not None and ints(num) != x.shape[axis]:
        raise InvalidArgumentError(f"cannot unstack {num} tensors along axis {axis} of shape {x.shape}")
    parts = [Tensor(x.array[P.along(axis, x.ndim, place) + (...,)]) for place in range(x.shape[axis])]

    def backward(incoming: list[Tensor | None], wanted: list[bool]) -> list[Tensor]:
        return [P.stack([np.zeros_like(p.array) if g is None else g for g, p in zip(incoming, parts)], axis)]

    record(parts, (x,), backward)
    return parts


@api("tf.split")
def split(value: Any, num_or_size_splits: Any, axis: Any = 0, num: Any = None) -> list[Tensor]:
    if isinstance(value, int):  # TensorFlow 0.x took the axis first.
        value, axis = axis, value
    x, axis = tensor(value), ints(axis)
    ends = itertools.accumulate(layouts.split_sizes(x.shape[axis], ints(num_or_size_splits)), initial=0)
    return [P.index(x, P.along(axis, x.ndim, slice(*bounds))) for bounds in itertools.pairwise(ends)]


@api("tf.tile")
def tile(input: Any, multiples: Any) -> Tensor:
    x, counts = tensor(input), int_list(multiples)
    pairs = list(zip(counts, x.shape, strict=True))
    spread = P.reshape(x, [each for _, length in pairs for each in (1, length)])
    return P.reshape(broadcast_to(spread, sum(pairs, ())), [count * length for count, length in pairs])


@api("tf.repeat")
def repeat(input: Any, repeats: Any, axis: Any = None) -> Tensor:
    return rearranged(input, lambda x: np.repeat(x, ints(repeats), ints(axis)))


@api("tf.pad", "tf.compat.v1.pad")
def pad(tensor: Any, paddings: Any, mode: Any = "CONSTANT", constant_values: Any = 0) -> Tensor:
    x, widths = to_tensor(tensor), ints(paddings)
    if mode.upper() != "CONSTANT":
        return rearranged(x, lambda places: np.pad(places, widths, mode.lower()))
    inside = np.pad(np.ones(x.shape, bool), widths)
    return P.where(inside, P.pad(x, widths), array(constant_values, x.dtype))


@api("tf.reverse")
def reverse(tensor: Any, axis: Any) -> Tensor:
    flags = np.asarray(axis)  # TensorFlow 0.x took one flag per axis.
    axes = np.flatnonzero(flags) if flags.dtype == bool else int_list(axis)
    return rearranged(tensor, lambda x: np.flip(x, tuple(axes)))


@api("tf.reverse_sequence")
def reverse_sequence(input: Any, seq_lengths: Any, seq_axis: Any = None, batch_axis: Any = None) -> Tensor:
    def move(places: np.ndarray) -> np.ndarray:
        for row, length in zip(
            np.moveaxis(places, (ints(batch_axis) or 0, ints(seq_axis)), (0, 1)), ints(seq_lengths)
        ):
            row[:length] = row[:length][::-1].copy()
        return places

    return rearranged(input, move)


@api("tf.roll")
def roll(input: Any, shift: Any, axis: Any) -> Tensor:
    return rearranged(input, lambda x: np.roll(x, int_list(shift), int_list(axis)))


def _block_offsets(block: list[int]) -> list[tuple[slice, ...]]:
    return [
        (slice(None), *(slice(start, None, step) for start, step in zip(starts, block)))
        for starts in np.ndindex(*block)
    ]


@api("tf.space_to_batch_nd")
def space_to_batch(input: Any, block_shape: Any, paddings: Any) -> Tensor:
    x, block = tensor(input), int_list(block_shape)
    x = P.pad(x, [[0, 0], *ints(paddings), *[[0, 0]] * (x.ndim - len(block) - 1)])
    return P.concat([P.index(x, offset) for offset in _block_offsets(block)])


@api("tf.batch_to_space")
def batch_to_space(input: Any, block_shape: Any, crops: Any) -> Tensor:
    block = np.broadcast_to(int_list(block_shape), len(crops)).tolist()
    parts = split(input, math.prod(block))
    whole = np.multiply(parts[0].shape, [1, *block, *[1] * (parts[0].ndim - len(block) - 1)]).tolist()
    x = functools.reduce(
        P.add, (P.unindex(part, at, whole) for part, at in zip(parts, _block_offsets(block)))
    )
    return P.index(
        x, (slice(None), *(slice(start, n - end) for (start, end), n in zip(ints(crops), whole[1:])))
    )
