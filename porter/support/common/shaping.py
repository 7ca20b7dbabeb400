"""Shapes, and ops that rearrange a tensor."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..plain.layouts import block_layout, padded_positions, split_sizes
from ..plain.shapes import TensorShape
from ..plain.strings import StringTensor
from .creation import fill, is_sparse
from .elementwise import conj
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import Tensor, to_array, xp
from .tensors import int_list, ints, tensors
from .tensors import tensor as to_tensor


def rearranged(x: Tensor, move: Callable[[Tensor], Tensor]) -> Tensor:
    """Apply an op that only moves elements. For strings it moves their positions."""
    if not isinstance(x, StringTensor):
        return move(x)
    return StringTensor(np.asarray(x).ravel()[to_array(move(xp.arange(x.size).reshape(list(x.shape))))])


def _sizes(value: TensorLike) -> list[int]:
    return list((value if is_sparse(value) else to_tensor(value)).shape)


def shape(input: TensorLike, out_type: DTypeLike = None) -> Tensor:
    return to_tensor(_sizes(input), "int32" if out_type is None else out_type)


def shape_n(input: Sequence[TensorLike], out_type: DTypeLike = None) -> list[Tensor]:
    return [shape(value, out_type) for value in input]


def size(input: TensorLike, out_type: DTypeLike = None) -> Tensor:
    return to_tensor(math.prod(_sizes(input)), out_type)


def rank(input: TensorLike) -> Tensor:
    return to_tensor(len(_sizes(input)))


def ensure_shape(x: TensorLike, shape: Any) -> Tensor:
    x = to_tensor(x)
    TensorShape(x.shape).assert_is_compatible_with(shape)
    return x


def broadcast_dynamic_shape(shape_x: IntsLike, shape_y: IntsLike) -> Tensor:
    dtype = shape_x.dtype if isinstance(shape_x, xp.Tensor) else "int32"
    return to_tensor(np.broadcast_shapes(int_list(shape_x), int_list(shape_y)), dtype)


def broadcast_to(input: TensorLike, shape: IntsLike) -> Tensor:
    return rearranged(to_tensor(input), lambda x: xp.broadcast_to(x, int_list(shape)))


def reshape(tensor: TensorLike, shape: IntsLike) -> Tensor:
    return to_tensor(tensor).reshape(int_list(shape))


def transpose(a: TensorLike, perm: IntsLike = None, conjugate: bool = False) -> Tensor:
    a = conj(a) if conjugate else to_tensor(a)
    order = list(reversed(range(a.ndim))) if perm is None else int_list(perm)
    return rearranged(a, lambda x: xp.permute(x, order))


def expand_dims(input: TensorLike, axis: IntsLike) -> Tensor:
    (place,) = int_list(axis)
    return rearranged(to_tensor(input), lambda x: xp.unsqueeze(x, place))


def squeeze(input: TensorLike, axis: IntsLike = None) -> Tensor:
    x = to_tensor(input)
    axes = [] if axis is None else [each % x.ndim for each in int_list(axis)]
    axes = axes or [each for each, length in enumerate(x.shape) if length == 1]
    if any(x.shape[each] != 1 for each in axes):
        raise ValueError(f"cannot squeeze axes {axes} of shape {tuple(x.shape)}")
    return x.reshape([length for each, length in enumerate(x.shape) if each not in axes])


def concat(values: Any, axis: Any) -> Tensor:
    if isinstance(values, int):  # TensorFlow 0.x took the axis first.
        values, axis = axis, values
    if not isinstance(values, (list, tuple)):
        return to_tensor(values)
    parts = tensors(*values)
    if isinstance(parts[0], StringTensor):
        return StringTensor(np.concatenate(parts, ints(axis)))
    return parts[0].clone() if len(parts) == 1 else xp.cat(parts, ints(axis))


def stack(values: Any, axis: IntsLike = 0) -> Tensor:
    if not isinstance(values, (list, tuple)) or not values:
        return xp.moveaxis(to_tensor(values), 0, ints(axis))
    parts = tensors(*values)
    if isinstance(parts[0], StringTensor):
        return StringTensor(np.stack(parts, ints(axis)))
    return xp.stack(parts, ints(axis))


def unstack(value: TensorLike, num: IntsLike = None, axis: IntsLike = 0) -> list[Tensor]:
    value, axis = to_tensor(value), ints(axis)
    if num is not None and ints(num) != value.shape[axis]:
        raise ValueError(f"cannot unstack {num} tensors along axis {axis} of shape {tuple(value.shape)}")
    if isinstance(value, StringTensor):
        return list(StringTensor(np.moveaxis(value, axis, 0)))
    return list(xp.unbind(value, axis))


def split(value: Any, num_or_size_splits: IntsLike, axis: Any = 0, num: IntsLike = None) -> list[Tensor]:
    if isinstance(value, int):  # TensorFlow 0.x took the axis first.
        value, axis = axis, value
    value, axis = to_tensor(value), ints(axis)
    return list(xp.split(value, split_sizes(value.shape[axis], ints(num_or_size_splits)), axis))


def tile(input: TensorLike, multiples: IntsLike) -> Tensor:
    return rearranged(to_tensor(input), lambda x: xp.tile(x, int_list(multiples)))


def repeat(input: TensorLike, repeats: TensorLike, axis: IntsLike = None) -> Tensor:
    x = to_tensor(input)
    if axis is None or x.ndim == 0:
        x, axis = x.reshape([-1]), 0
    axis = ints(axis) % x.ndim
    positions = to_tensor(np.repeat(np.arange(x.shape[axis]), ints(repeats)))
    return rearranged(x, lambda each: xp.index_select(each, axis, positions))


def pad(
    tensor: TensorLike, paddings: IntsLike, mode: str = "CONSTANT", constant_values: TensorLike = 0
) -> Tensor:
    x, mode = to_tensor(tensor), mode.upper()
    for axis, (before, after) in enumerate(ints(paddings)):
        if not (before or after):
            continue
        if mode == "CONSTANT":
            value = to_tensor(constant_values, x.dtype).detach()
            left, right = (fill([*x.shape[:axis], n, *x.shape[axis + 1 :]], value) for n in (before, after))
            x = xp.cat([part for part in (left, x, right) if part is x or part.shape[axis]], axis)
        else:
            x = xp.index_select(x, axis, to_tensor(padded_positions(x.shape[axis], before, after, mode)))
    return x


def reverse(tensor: TensorLike, axis: IntsLike) -> Tensor:
    axes = int_list(axis)
    if axes and isinstance(axes[0], bool):  # TensorFlow 0.x took one flag per axis.
        axes = [place for place, flag in enumerate(axes) if flag]
    return rearranged(to_tensor(tensor), lambda x: xp.flip(x, axes) if axes else x.clone())


def reverse_sequence(
    input: TensorLike, seq_lengths: TensorLike, seq_axis: IntsLike = None, batch_axis: IntsLike = None
) -> Tensor:
    axes = [ints(batch_axis) or 0, ints(seq_axis)]
    x = xp.moveaxis(to_tensor(input), axes, [0, 1])
    batch, length = x.shape[:2]
    steps, lengths = xp.arange(length)[None], to_tensor(seq_lengths, "int64")[:, None]
    rows = xp.where(steps < lengths, lengths - 1 - steps, steps) + xp.arange(batch)[:, None] * length
    moved = xp.index_select(x.reshape([batch * length, *x.shape[2:]]), 0, rows.reshape([-1]))
    return xp.moveaxis(moved.reshape(x.shape), [0, 1], axes)


def roll(input: TensorLike, shift: IntsLike, axis: IntsLike) -> Tensor:
    x = to_tensor(input)
    for steps, each in zip(int_list(shift), int_list(axis), strict=True):
        x = xp.roll(x, steps, each)
    return x


def space_to_batch(input: TensorLike, block_shape: IntsLike, paddings: IntsLike) -> Tensor:
    x = pad(input, [[0, 0], *ints(paddings)])
    blocks, order, result = block_layout(list(x.shape), int_list(block_shape))
    return xp.permute(x.reshape(blocks), order).reshape(result)


def batch_to_space(input: TensorLike, block_shape: IntsLike, crops: IntsLike) -> Tensor:
    x, block = to_tensor(input), int_list(block_shape)
    block = block * len(crops) if len(block) == 1 else block
    whole = [x.shape[0] // math.prod(block), *np.multiply(x.shape[1 : len(block) + 1], block).tolist()]
    whole += x.shape[len(block) + 1 :]
    blocks, order, _ = block_layout(whole, block)
    x = xp.permute(x.reshape([blocks[axis] for axis in order]), np.argsort(order).tolist()).reshape(whole)
    return x[(slice(None), *(slice(start, n - end) for (start, end), n in zip(ints(crops), whole[1:])))]
