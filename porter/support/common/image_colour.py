"""Pixel formats, colour spaces and colour adjustments."""

from __future__ import annotations

import math

import numpy as np

from .dtypes import as_dtype, dtype_limits, is_floating
from .kinds import DTypeLike, TensorLike
from .native import Tensor, convert, xp
from .tensors import tensor

_YIQ = [[0.299, 0.59590059, 0.2115], [0.587, -0.27455667, -0.52273617], [0.114, -0.32134392, 0.31119955]]
_FROM_YIQ = [[1, 1, 1], [0.95598634, -0.27201283, -1.10674021], [0.6208248, -0.64720424, 1.70423049]]
_YUV = [[0.299, -0.14714119, 0.61497538], [0.587, -0.28886916, -0.51496512], [0.114, 0.43601035, -0.10001026]]
_FROM_YUV = [[1, 1, 1], [0, -0.394642334, 2.03206185], [1.13988303, -0.58062185, 0]]


def convert_image_dtype(image: TensorLike, dtype: DTypeLike, saturate: bool = False) -> Tensor:
    """Floats run from 0 to 1, and integers from 0 to their dtype's largest value."""
    x, dtype = tensor(image), as_dtype(dtype)
    if x.dtype == dtype or (is_floating(x.dtype) and is_floating(dtype)):
        return convert(x, dtype)
    if is_floating(dtype):
        return convert(x, dtype) * (1 / dtype_limits(x.dtype).max)
    limits = dtype_limits(dtype)
    if is_floating(x.dtype):
        scaled = convert(x.detach() * (limits.max + 0.5), xp.float64)
    else:
        have, want, wide = int(dtype_limits(x.dtype).max) + 1, int(limits.max) + 1, convert(x, xp.int64)
        scaled = wide // (have // want) if have > want else wide * (want // have)
    scaled = xp.clip(scaled, limits.min, limits.max) if saturate else scaled
    return convert(convert(scaled, xp.int64), dtype)


def _as_float(x: Tensor) -> Tensor:
    return x if x.dtype == xp.float16 else convert_image_dtype(x, xp.float32)


def adjust_brightness(image: TensorLike, delta: TensorLike) -> Tensor:
    x = _as_float(image := tensor(image))
    return convert_image_dtype(x + tensor(delta, x.dtype), image.dtype, saturate=True)


def adjust_contrast(images: TensorLike, contrast_factor: TensorLike) -> Tensor:
    x = _as_float(images := tensor(images))
    mean = x.mean([-3, -2], keepdim=True)
    return convert_image_dtype(
        (x - mean) * tensor(contrast_factor, x.dtype) + mean, images.dtype, saturate=True
    )


def adjust_gamma(image: TensorLike, gamma: TensorLike = 1, gain: TensorLike = 1) -> Tensor:
    x = _as_float(image := tensor(image))
    return convert_image_dtype(
        tensor(gain, x.dtype) * x ** tensor(gamma, x.dtype), image.dtype, saturate=True
    )


def _ratio(top: Tensor, bottom: Tensor) -> Tensor:
    """`top / bottom`, and zero where `bottom` is not positive."""
    usable = convert(bottom > 0, top.dtype)
    return top * usable / (bottom * usable + (1 - usable))


def _hue_value_chroma(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    red, green, blue = x[..., 0], x[..., 1], x[..., 2]
    value = xp.amax(x, -1)
    chroma = value - xp.amin(x, -1)
    others = xp.where(green == value, blue - red + 2 * chroma, red - green + 4 * chroma)
    hue = _ratio(xp.where(red == value, green - blue, others), 6 * chroma)
    return hue + convert(hue < 0, x.dtype), value, chroma


def _from_hue(hue: Tensor, value: Tensor, chroma: Tensor) -> Tensor:
    sixths = hue * 6
    ramps = xp.stack([xp.abs(sixths - 3) - 1, 2 - xp.abs(sixths - 2), 2 - xp.abs(sixths - 4)], -1)
    return value.unsqueeze(-1) - chroma.unsqueeze(-1) * (1 - xp.clip(ramps, 0, 1))


def rgb_to_hsv(images: TensorLike) -> Tensor:
    hue, value, chroma = _hue_value_chroma(tensor(images))
    return xp.stack([hue, _ratio(chroma, value), value], -1)


def hsv_to_rgb(images: TensorLike) -> Tensor:
    x = tensor(images)
    return _from_hue(x[..., 0], x[..., 2], x[..., 1] * x[..., 2])


def adjust_hue(image: TensorLike, delta: TensorLike) -> Tensor:
    hue, value, chroma = _hue_value_chroma(_as_float(image := tensor(image)))
    hue = hue + tensor(delta, hue.dtype)
    return convert_image_dtype(_from_hue(hue - xp.floor(hue.detach()), value, chroma), image.dtype)


def adjust_saturation(image: TensorLike, saturation_factor: TensorLike) -> Tensor:
    hue, value, chroma = _hue_value_chroma(_as_float(image := tensor(image)))
    saturation = xp.clip(_ratio(chroma, value) * tensor(saturation_factor, hue.dtype), 0, 1)
    return convert_image_dtype(_from_hue(hue, value, saturation * value), image.dtype)


def _mixed(images: TensorLike, matrix: list) -> Tensor:
    x = tensor(images)
    return x @ tensor(np.array(matrix), x.dtype)


def rgb_to_grayscale(images: TensorLike) -> Tensor:
    x = tensor(images)
    return convert_image_dtype(
        _mixed(convert_image_dtype(x, xp.float32), [[0.2989], [0.587], [0.114]]), x.dtype
    )


def grayscale_to_rgb(images: TensorLike) -> Tensor:
    x = tensor(images)
    if x.shape[-1] != 1:
        raise ValueError(f"a grey image has one channel, but the shape is {tuple(x.shape)}")
    return xp.cat([x, x, x], -1)


def rgb_to_yiq(images: TensorLike) -> Tensor:
    return _mixed(images, _YIQ)


def yiq_to_rgb(images: TensorLike) -> Tensor:
    return _mixed(images, _FROM_YIQ)


def rgb_to_yuv(images: TensorLike) -> Tensor:
    return _mixed(images, _YUV)


def yuv_to_rgb(images: TensorLike) -> Tensor:
    return _mixed(images, _FROM_YUV)


def per_image_standardization(image: TensorLike) -> Tensor:
    x = tensor(image, xp.float32)
    centred = x - x.mean([-3, -2, -1], keepdim=True)
    variance = (centred * centred).mean([-3, -2, -1], keepdim=True)
    return centred / xp.sqrt(xp.clip(variance, 1 / math.prod(x.shape[-3:])))
