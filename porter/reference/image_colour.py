"""Pixel formats, colour spaces and colour adjustments."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .core import (
    Tensor,
    as_dtype,
    dtypes,
    tensor,
)
from .core import primitives as P
from .registry import api

_LUMA = [0.299, 0.587, 0.114]
_YIQ = np.array([_LUMA, [0.59590059, -0.27455667, -0.32134392], [0.2115, -0.52273617, 0.31119955]]).T
# Not quite the inverse of _YIQ, in TensorFlow too.
_FROM_YIQ = np.array(
    [[1, 0.95598634, 0.6208248], [1, -0.27201283, -0.64720424], [1, -1.10674021, 1.70423049]]
).T
_YUV = np.array([_LUMA, [-0.14714119, -0.28886916, 0.43601035], [0.61497538, -0.51496512, -0.10001026]]).T


@api("tf.image.convert_image_dtype")
def convert_image_dtype(image: Any, dtype: Any, saturate: bool = False) -> Tensor:
    x, dtype = tensor(image), as_dtype(dtype)
    if x.dtype is dtype or dtype.is_floating:
        return (
            P.cast(x, dtype) * (1 / x.dtype.max)
            if x.dtype is not dtype and x.dtype.is_integer
            else P.cast(x, dtype)
        )
    if x.dtype.is_floating:
        scaled = (x.array * (int(dtype.max) + 0.5)).astype(np.float64)
    else:
        bits = int(dtype.max).bit_length() - int(x.dtype.max).bit_length()
        scaled = x.array.astype(np.int64) << bits if bits > 0 else x.array.astype(np.int64) >> -bits
    return P.cast((scaled.clip(dtype.min, dtype.max) if saturate else scaled).astype(np.int64), dtype)


def _adjusted(image: Any, change: Callable[[Tensor], Tensor], saturate: bool = True) -> Tensor:
    x = tensor(image)
    working = x if x.dtype is dtypes.float16 else convert_image_dtype(x, "float32")
    return convert_image_dtype(change(working), x.dtype, saturate)


@api("tf.image.adjust_brightness")
def adjust_brightness(image: Any, delta: Any) -> Tensor:
    return _adjusted(image, lambda x: x + P.cast(delta, x.dtype))


@api("tf.image.adjust_contrast")
def adjust_contrast(images: Any, contrast_factor: Any) -> Tensor:
    def change(x: Tensor) -> Tensor:
        mean = P.reduce_mean(x, (-3, -2), True)
        return mean + (x - mean) * contrast_factor

    return _adjusted(images, change)


@api("tf.image.adjust_gamma")
def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Tensor:
    return _adjusted(image, lambda x: x**gamma * gain)


@api("tf.image.rgb_to_hsv")
def rgb_to_hsv(images: Any) -> Tensor:
    x = tensor(images)
    value = P.reduce_max(x, -1)
    chroma, largest = value - P.reduce_min(x, -1), x.array.argmax(-1)
    cells = np.indices(largest.shape, sparse=True)
    lead = P.index(x, (*cells, (largest + 1) % 3)) - P.index(x, (*cells, (largest + 2) % 3))
    hue = (lead / P.where(chroma.array > 0, chroma, 1) + 2 * largest) / 6 % 1
    return P.stack([hue, chroma / P.where(value.array > 0, value, np.inf), value], -1)


@api("tf.image.hsv_to_rgb")
def hsv_to_rgb(images: Any) -> Tensor:
    x = tensor(images)
    turn = (x[..., :1] * 6 + [5, 3, 1]) % 6
    return x[..., 2:] * (1 - x[..., 1:2] * P.maximum(P.minimum(P.minimum(turn, 4 - turn), 1), 0))


@api("tf.image.adjust_hue")
def adjust_hue(image: Any, delta: Any) -> Tensor:
    def change(x: Tensor) -> Tensor:
        # Hue does not depend on the offset, and negative pixels have no saturation.
        offset = P.reduce_min(x, -1, True)
        return hsv_to_rgb(rgb_to_hsv(x - offset) + P.cast(delta, x.dtype) * [1, 0, 0]) + offset

    return _adjusted(image, change, False)


@api("tf.image.adjust_saturation")
def adjust_saturation(image: Any, saturation_factor: Any) -> Tensor:
    def change(x: Tensor) -> Tensor:
        hsv = rgb_to_hsv(x)
        saturation = P.maximum(P.minimum(hsv[..., 1] * saturation_factor, 1), 0)
        return hsv_to_rgb(P.stack([hsv[..., 0], saturation, hsv[..., 2]], -1))

    return _adjusted(image, change, False)


def _mixed(images: Any, matrix: np.ndarray) -> Tensor:
    return P.reduce_sum(tensor(images)[..., None] * matrix, -2)


@api("tf.image.rgb_to_grayscale")
def rgb_to_grayscale(images: Any) -> Tensor:
    return _adjusted(images, lambda x: _mixed(x, np.array([[0.2989], [0.587], [0.114]])), False)


@api("tf.image.grayscale_to_rgb")
def grayscale_to_rgb(images: Any) -> Tensor:
    return P.concat([tensor(images)] * 3, -1)


@api("tf.image.rgb_to_yiq")
def rgb_to_yiq(images: Any) -> Tensor:
    return _mixed(images, _YIQ)


@api("tf.image.yiq_to_rgb")
def yiq_to_rgb(images: Any) -> Tensor:
    return _mixed(images, _FROM_YIQ)


@api("tf.image.rgb_to_yuv")
def rgb_to_yuv(images: Any) -> Tensor:
    return _mixed(images, _YUV)


@api("tf.image.yuv_to_rgb")
def yuv_to_rgb(images: Any) -> Tensor:
    return _mixed(images, np.linalg.inv(_YUV))


@api("tf.image.per_image_standardization")
def per_image_standardization(image: Any) -> Tensor:
    x = P.cast(image, "float32")
    x = x - P.reduce_mean(x, (-3, -2, -1), True)
    return x / P.maximum(P.sqrt(P.reduce_mean(x * x, (-3, -2, -1), True)), math.prod(x.shape[-3:]) ** -0.5)
