"""Moves blocks of cells between the spatial axes and the channels."""

from __future__ import annotations

from ..plain.windows import is_channels_first, per_axis
from .kinds import IntsLike, TensorLike
from .layout import stack_windows, to_channels_first, to_channels_last
from .native import Tensor, xp
from .tensors import ints, tensor


def depth_to_space(input: TensorLike, block_size: int, data_format: str = "NHWC") -> Tensor:
    if is_channels_first(data_format):
        return to_channels_first(depth_to_space(to_channels_last(tensor(input)), block_size))
    x = tensor(input)
    batch, height, width, _ = x.shape
    x = x.reshape([batch, height, width, block_size, block_size, -1]).permute(0, 1, 3, 2, 4, 5)
    return x.reshape([batch, height * block_size, width * block_size, -1])


def space_to_depth(input: TensorLike, block_size: int, data_format: str = "NHWC") -> Tensor:
    if is_channels_first(data_format):
        return to_channels_first(space_to_depth(to_channels_last(tensor(input)), block_size))
    x = tensor(input)
    batch, height, width, depth = x.shape
    x = x.reshape([batch, height // block_size, block_size, width // block_size, block_size, depth])
    return x.permute(0, 1, 3, 2, 4, 5).reshape([batch, height // block_size, width // block_size, -1])


def extract_patches(
    images: TensorLike, sizes: IntsLike, strides: IntsLike, rates: IntsLike, padding: str
) -> Tensor:
    window, steps, dilations = (per_axis(ints(value), 2) for value in (sizes, strides, rates))
    return xp.flatten(stack_windows(tensor(images), window, steps, dilations, padding), 3)
