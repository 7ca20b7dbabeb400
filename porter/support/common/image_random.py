"""Random augmentations of images."""

from __future__ import annotations

from typing import Any

from ..plain.framing import distorted_box
from ..plain.streams import op_seed, stateless
from .draws import draw_keep_mask, host_seed
from .image_colour import adjust_brightness, adjust_contrast, adjust_hue, adjust_saturation
from .image_geometry import as_image, flip_axis
from .kinds import IntsLike, TensorLike
from .native import TARGET, Tensor, convert, xp
from .random_ops import random_uniform
from .tensors import ints, tensor, to_numpy


def _random_flip(image: TensorLike, axis: int, seed: int | None) -> Tensor:
    x = as_image(image)
    with op_seed(seed):
        flipped = draw_keep_mask([*x.shape[:-3], 1, 1, 1], 0.5)
    wide = convert(x, xp.int32) if TARGET == "paddle" and x.dtype == xp.uint8 else x
    return convert(xp.where(flipped, flip_axis(wide, axis), wide), x.dtype)


def random_flip_left_right(image: TensorLike, seed: int | None = None) -> Tensor:
    return _random_flip(image, -2, seed)


def random_flip_up_down(image: TensorLike, seed: int | None = None) -> Tensor:
    return _random_flip(image, -3, seed)


def random_brightness(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
    return adjust_brightness(image, random_uniform([], -max_delta, max_delta, seed=seed))


def random_contrast(image: TensorLike, lower: float, upper: float, seed: int | None = None) -> Tensor:
    return adjust_contrast(image, random_uniform([], lower, upper, seed=seed))


def random_hue(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
    return adjust_hue(image, random_uniform([], -max_delta, max_delta, seed=seed))


def random_saturation(image: TensorLike, lower: float, upper: float, seed: int | None = None) -> Tensor:
    return adjust_saturation(image, random_uniform([], lower, upper, seed=seed))


def random_crop(value: TensorLike, size: IntsLike, seed: int | None = None) -> Tensor:
    x, size = tensor(value), ints(size)
    if len(size) != x.ndim or any(part > whole for part, whole in zip(size, x.shape)):
        raise ValueError(f"cannot crop {size} out of {tuple(x.shape)}")
    drawn = ints(random_uniform([x.ndim], 0, 2**31 - 1, xp.int32, seed))
    starts = [number % (whole - part + 1) for number, whole, part in zip(drawn, x.shape, size)]
    return x[tuple(slice(start, start + part) for start, part in zip(starts, size))]


def sample_distorted_bounding_box(
    image_size: IntsLike,
    bounding_boxes: TensorLike,
    seed: int | None = 0,
    min_object_covered: float = 0.1,
    aspect_ratio_range: Any = None,
    area_range: Any = None,
    max_attempts: int | None = None,
    use_image_if_no_bounding_boxes: bool | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    with op_seed(seed or None):
        begin, size, box = distorted_box(
            ints(image_size),
            to_numpy(tensor(bounding_boxes)),
            host_seed(),
            float(min_object_covered),
            aspect_ratio_range,
            area_range,
            max_attempts,
            use_image_if_no_bounding_boxes,
        )
    return tensor(begin), tensor(size), tensor(box)


def stateless_random_flip_left_right(image: TensorLike, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_flip_left_right(image)


def stateless_random_flip_up_down(image: TensorLike, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_flip_up_down(image)


def stateless_random_brightness(image: TensorLike, max_delta: float, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_brightness(image, max_delta)


def stateless_random_contrast(image: TensorLike, lower: float, upper: float, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_contrast(image, lower, upper)


def stateless_random_hue(image: TensorLike, max_delta: float, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_hue(image, max_delta)


def stateless_random_saturation(image: TensorLike, lower: float, upper: float, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_saturation(image, lower, upper)


def stateless_random_crop(value: TensorLike, size: IntsLike, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_crop(value, size)
