"""Crops, pads, flips and turns of one image or a batch. The last three axes are the image."""

from __future__ import annotations

from ..plain.framing import central_span, margins
from .kinds import TensorLike
from .layout import pad_axes
from .native import TARGET, Tensor, convert, xp
from .tensors import ints, tensor


def as_image(image: TensorLike) -> Tensor:
    x = tensor(image)
    if x.ndim not in (3, 4):
        raise ValueError(f"an image has 3 axes and a batch of them 4, but the shape is {tuple(x.shape)}")
    return x


def flip_axis(x: Tensor, axis: int) -> Tensor:
    if TARGET == "paddle" and x.dtype in (xp.uint8, xp.int8, xp.int16):
        return convert(xp.flip(convert(x, xp.int32), [axis]), x.dtype)
    return xp.flip(x, [axis])


def flip_left_right(image: TensorLike) -> Tensor:
    return flip_axis(as_image(image), -2)


def flip_up_down(image: TensorLike) -> Tensor:
    return flip_axis(as_image(image), -3)


def transpose_image(image: TensorLike) -> Tensor:
    x = as_image(image)
    return x.permute(1, 0, 2) if x.ndim == 3 else x.permute(0, 2, 1, 3)


def rot90(image: TensorLike, k: TensorLike = 1) -> Tensor:
    x = as_image(image)
    for _ in range(int(k) % 4):
        x = transpose_image(flip_left_right(x))
    return x


def crop_to_bounding_box(
    image: TensorLike, offset_height: int, offset_width: int, target_height: int, target_width: int
) -> Tensor:
    x = as_image(image)
    top, left, height, width = ints([offset_height, offset_width, target_height, target_width])
    margins([height, width], [top, left], x.shape[-3:-1])
    return x[..., top : top + height, left : left + width, :]


def pad_to_bounding_box(
    image: TensorLike, offset_height: int, offset_width: int, target_height: int, target_width: int
) -> Tensor:
    x = as_image(image)
    pads = margins(x.shape[-3:-1], ints([offset_height, offset_width]), ints([target_height, target_width]))
    return pad_axes(x, [*pads, (0, 0)])


def central_crop(image: TensorLike, central_fraction: float) -> Tensor:
    x = as_image(image)
    return x[..., *(central_span(size, float(central_fraction)) for size in x.shape[-3:-1]), :]


def resize_with_crop_or_pad(image: TensorLike, target_height: int, target_width: int) -> Tensor:
    x, (height, width) = as_image(image), ints([target_height, target_width])
    rows, columns = x.shape[-3:-1]
    top, left = max((rows - height) // 2, 0), max((columns - width) // 2, 0)
    x = x[..., top : top + height, left : left + width, :]
    return pad_to_bounding_box(x, max((height - rows) // 2, 0), max((width - columns) // 2, 0), height, width)
