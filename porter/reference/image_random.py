"""Random augmentations of images."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.framing import distorted_box
from porter.support.plain.streams import op_seed, stateless

from .core import (
    InvalidArgumentError,
    Tensor,
    array,
    ints,
    tensor,
)
from .core import primitives as P
from .draws import draw_keep_mask, host_seed
from .image_colour import adjust_brightness, adjust_contrast, adjust_hue, adjust_saturation
from .image_geometry import flip_left_right, flip_up_down
from .random_ops import random_uniform
from .registry import api


def _either(changed: Tensor, image: Any, seed: Any) -> Tensor:
    with op_seed(seed):
        return P.where(draw_keep_mask([*changed.array.shape[:-3], 1, 1, 1], 0.5), changed, image)


@api("tf.image.random_flip_left_right")
def random_flip_left_right(image: Any, seed: Any = None) -> Tensor:
    return _either(flip_left_right(image), image, seed)


@api("tf.image.random_flip_up_down")
def random_flip_up_down(image: Any, seed: Any = None) -> Tensor:
    return _either(flip_up_down(image), image, seed)


@api("tf.image.random_brightness")
def random_brightness(image: Any, max_delta: float, seed: Any = None) -> Tensor:
    return adjust_brightness(image, random_uniform([], -max_delta, max_delta, seed=seed))


@api("tf.image.random_contrast")
def random_contrast(image: Any, lower: float, upper: float, seed: Any = None) -> Tensor:
    return adjust_contrast(image, random_uniform([], lower, upper, seed=seed))


@api("tf.image.random_hue")
def random_hue(image: Any, max_delta: float, seed: Any = None) -> Tensor:
    return adjust_hue(image, random_uniform([], -max_delta, max_delta, seed=seed))


@api("tf.image.random_saturation")
def random_saturation(image: Any, lower: float, upper: float, seed: Any = None) -> Tensor:
    return adjust_saturation(image, random_uniform([], lower, upper, seed=seed))


@api("tf.image.random_crop")
def random_crop(value: Any, size: Any, seed: Any = None) -> Tensor:
    x, size = tensor(value), np.array(ints(size))
    if (size > x.array.shape).any():
        raise InvalidArgumentError(f"cannot crop {size} out of {x.shape}")
    starts = random_uniform([x.ndim], 0, 2**31 - 1, "int32", seed).array % (x.array.shape - size + 1)
    return x[tuple(map(slice, starts, starts + size))]


@api("tf.image.sample_distorted_bounding_box", "tf.compat.v1.image.sample_distorted_bounding_box")
def sample_distorted_bounding_box(
    image_size: Any,
    bounding_boxes: Any,
    seed: Any = 0,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = None,
    area_range: Any = None,
    max_attempts: Any = None,
    use_image_if_no_bounding_boxes: Any = None,
) -> tuple[Tensor, ...]:
    limits = (
        float(min_object_covered),
        aspect_ratio_range,
        area_range,
        max_attempts,
        use_image_if_no_bounding_boxes,
    )
    with op_seed(seed or None):
        return tuple(
            map(tensor, distorted_box(ints(image_size), array(bounding_boxes), host_seed(), *limits))
        )


@api("tf.image.stateless_random_flip_left_right")
def stateless_random_flip_left_right(image: Any, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_flip_left_right(image)


@api("tf.image.stateless_random_flip_up_down")
def stateless_random_flip_up_down(image: Any, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_flip_up_down(image)


@api("tf.image.stateless_random_brightness")
def stateless_random_brightness(image: Any, max_delta: float, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_brightness(image, max_delta)


@api("tf.image.stateless_random_contrast")
def stateless_random_contrast(image: Any, lower: float, upper: float, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_contrast(image, lower, upper)


@api("tf.image.stateless_random_hue")
def stateless_random_hue(image: Any, max_delta: float, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_hue(image, max_delta)


@api("tf.image.stateless_random_saturation")
def stateless_random_saturation(image: Any, lower: float, upper: float, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_saturation(image, lower, upper)


@api("tf.image.stateless_random_crop")
def stateless_random_crop(value: Any, size: Any, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_crop(value, size)
