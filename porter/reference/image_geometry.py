"""Crops, pads, flips and turns of images."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.framing import central_span, margins

from .core import (
    Tensor,
    array,
    ints,
    tensor,
)
from .core import primitives as P
from .registry import api


@api("tf.image.flip_left_right")
def flip_left_right(image: Any) -> Tensor:
    return tensor(image)[..., ::-1, :]


@api("tf.image.flip_up_down")
def flip_up_down(image: Any) -> Tensor:
    return tensor(image)[..., ::-1, :, :]


@api("tf.image.transpose")
def transpose_image(image: Any) -> Tensor:
    x = tensor(image)
    return P.transpose(x, (*range(x.ndim - 3), -2, -3, -1))


@api("tf.image.rot90")
def rot90(image: Any, k: Any = 1) -> Tensor:
    return rot90(flip_up_down(transpose_image(image)), int(k) - 1) if int(k) % 4 else tensor(image)


@api("tf.image.crop_to_bounding_box")
def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    x = tensor(image)
    sizes = x.array.shape[-3:-1]
    cuts = margins(ints([target_height, target_width]), ints([offset_height, offset_width]), sizes)
    return x[..., *(slice(before, size - after) for (before, after), size in zip(cuts, sizes)), :]


@api("tf.image.pad_to_bounding_box")
def pad_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    x = tensor(image)
    pads = margins(
        x.array.shape[-3:-1], ints([offset_height, offset_width]), ints([target_height, target_width])
    )
    return P.pad(x, [(0, 0)] * (x.ndim - 3) + [*pads, (0, 0)])


@api("tf.image.central_crop")
def central_crop(image: Any, central_fraction: Any) -> Tensor:
    x = tensor(image)
    return x[..., *(central_span(size, float(central_fraction)) for size in x.array.shape[-3:-1]), :]


@api("tf.image.resize_with_crop_or_pad")
def resize_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Tensor:
    have, want = np.array(array(image).shape[-3:-1]), np.array(ints([target_height, target_width]))
    kept = np.minimum(have, want)
    cropped = crop_to_bounding_box(image, *(have - kept) // 2, *kept)
    return pad_to_bounding_box(cropped, *(want - kept) // 2, *want)
