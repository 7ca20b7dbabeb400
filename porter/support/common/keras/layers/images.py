"""Layers that resize and augment images."""

from __future__ import annotations

import math
from typing import Any

from ....plain.keras.layers.images import (
    CenterCropSpec,
    ImageSpec,
    RandomBrightnessSpec,
    RandomContrastSpec,
    RandomFlipSpec,
    RandomRotationSpec,
    ResizingSpec,
    SizedSpec,
    StretchSpec,
    TwoFactorSpec,
    WarpSpec,
    centred,
    largest_with_aspect,
    span,
)
from ....plain.keras.settings import is_keras3
from ....plain.streams import op_seed
from ...draws import draw_integers, draw_keep_mask, draw_uniform
from ...elementwise import fill_where
from ...layout import to_channels_first, to_channels_last
from ...native import Tensor, convert, xp
from ...resize import resize
from ...tensors import tensor
from .base import BuiltinLayer


class ImageLayer(ImageSpec, BuiltinLayer):
    """A random layer defines `_augment`, which runs only in training. Any other defines `_transform`."""

    def forward(self, inputs: Tensor, training: bool | None = True) -> Tensor:
        self._check_images(inputs)
        images, first = tensor(inputs), self.data_format == "channels_first"
        x = images.unsqueeze(0) if images.ndim == 3 else images
        x = to_channels_last(x) if first else x
        with op_seed(self.seed):
            y = self._transform(x, bool(training))
        y = to_channels_first(y) if first else y
        return y[0] if images.ndim == 3 else y

    def _transform(self, images: Tensor, training: bool) -> Tensor:
        return self._augment(self._floating(images)) if training else self._floating(images)

    def _augment(self, images: Tensor) -> Tensor:
        raise NotImplementedError


def _per_image(images: Tensor, low: float, high: float) -> Tensor:
    return draw_uniform([len(images), 1, 1], low, high, xp.float32)


def _resize_undistorted(
    images: Tensor, size: Any, method: str = "bilinear", antialias: bool = False
) -> Tensor:
    have = images.shape[1:3]
    return convert(
        resize(images[centred(have, largest_with_aspect(have, size))], size, method, antialias=antialias),
        images.dtype,
    )


class Resizing(ResizingSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        function = _resize_undistorted if self.crop_to_aspect_ratio else resize
        y = function(
            self._floating(images), (self.height, self.width), self.interpolation, antialias=self.antialias
        )
        if is_keras3() and not images.is_floating_point():
            limits = xp.iinfo(images.dtype)
            return convert(y.round().clamp(float(limits.min), float(limits.max)), images.dtype)
        return tensor(y, self.compute_dtype)


class CenterCrop(CenterCropSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x, size = self._floating(images), (self.height, self.width)
        return x[centred(x.shape[1:3], size)] if self._fits(x.shape) else _resize_undistorted(x, size)


class RandomCrop(SizedSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x, size = self._floating(images), (self.height, self.width)
        if training and self._has_room(x.shape):
            top, left = (
                int(draw_integers([1], 0, whole - part + 1, xp.int64)[0])
                for whole, part in zip(x.shape[1:], size)
            )
            return x[:, top : top + self.height, left : left + self.width]
        if not is_keras3():
            return _resize_undistorted(x, size)
        return resize(x[self._leftover(x.shape)], size) if training else images


class RandomFlip(RandomFlipSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        for axes in self._flips():
            images = xp.where(draw_keep_mask([len(images), 1, 1, 1], 0.5), xp.flip(images, axes), images)
        return images


class RandomBrightness(RandomBrightnessSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        low, high = self.value_range
        shift = _per_image(images, *span(self.factor)).unsqueeze(-1) * (high - low)
        return xp.clamp(images + convert(shift, images.dtype), low, high)


class RandomContrast(RandomContrastSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        factor = _per_image(images if is_keras3() else images[:1], *self._contrasts()).unsqueeze(-1)
        mean = images.mean([1, 2], keepdim=True)
        return xp.clamp((images - mean) * convert(factor, images.dtype) + mean, *self.value_range)


class _Stretch(StretchSpec, ImageLayer):
    _axis: int

    def _augment(self, images: Tensor) -> Tensor:
        size = list(images.shape[1:3])
        size[self._axis] = int((1 + _per_image(images[:1], *span(self.factor))).sum() * size[self._axis])
        return convert(resize(images, size, self.interpolation), images.dtype)


class RandomHeight(_Stretch):
    _axis = 0


class RandomWidth(_Stretch):
    _axis = 1


class Warp(WarpSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        count, height, width, depth = images.shape
        middle = (height - 1) / 2, (width - 1) / 2
        down = xp.arange(height, dtype=xp.float32).reshape([1, -1, 1]) - middle[0]
        across = xp.arange(width, dtype=xp.float32).reshape([1, 1, -1]) - middle[1]
        sources = zip(self._sources(images, down, across), middle, (height, width))
        rows, columns = (self._folded(place + centre, size) for place, centre, size in sources)
        pixels, starts = images.reshape([-1, depth]), xp.arange(count).reshape([-1, 1, 1]) * (height * width)

        def read(row: Tensor, column: Tensor) -> Tensor:
            outside = (row < 0) | (row >= height) | (column < 0) | (column >= width)
            place = convert(row, xp.int64).clamp(0, height - 1) * width + convert(column, xp.int64).clamp(
                0, width - 1
            )
            found = xp.index_select(pixels, 0, (starts + place).reshape([-1])).reshape(images.shape)
            return fill_where(outside.unsqueeze(-1), self.fill_value, found)

        if self.interpolation == "nearest":
            return read(*(xp.sign(place) * xp.floor(place.abs() + 0.5) for place in (rows, columns)))
        top, left = xp.floor(rows), xp.floor(columns)
        lower, righter = (convert(part, images.dtype).unsqueeze(-1) for part in (rows - top, columns - left))
        above, below = (
            read(row, left) * (1 - righter) + read(row, left + 1) * righter for row in (top, top + 1)
        )
        return above * (1 - lower) + below * lower

    def _sources(self, images: Tensor, down: Tensor, across: Tensor) -> tuple[Tensor, Tensor]:
        """Where each pixel comes from. All places are measured from the centre."""
        raise NotImplementedError

    def _folded(self, place: Tensor, size: int) -> Tensor:
        if self.fill_mode == "constant":
            return place
        if self.fill_mode == "reflect":
            place = place - 2 * size * xp.floor(place / (2 * size))
            place = xp.where(place >= size, 2 * size - 1 - place, place)
        elif self.fill_mode == "wrap" and size > 1:
            turns = xp.trunc(place / (size - 1)) - convert(place < 0, place.dtype)
            place = xp.where((place < 0) | (place > size - 1), place - size * turns, place)
        return place.clamp(0.0, size - 1.0)


class RandomRotation(RandomRotationSpec, Warp):
    def _sources(self, images: Tensor, down: Tensor, across: Tensor) -> tuple[Tensor, Tensor]:
        angle = _per_image(images, *span(self.factor)) * (2 * math.pi)
        sine, cosine = xp.sin(angle), xp.cos(angle)
        return sine * across + cosine * down, cosine * across - sine * down


class RandomTranslation(TwoFactorSpec, Warp):
    def _sources(self, images: Tensor, down: Tensor, across: Tensor) -> tuple[Tensor, Tensor]:
        lower = _per_image(images, *span(self.height_factor)) * images.shape[1]
        return down - lower, across - _per_image(images, *span(self.width_factor)) * images.shape[2]


class RandomZoom(TwoFactorSpec, Warp):
    def _sources(self, images: Tensor, down: Tensor, across: Tensor) -> tuple[Tensor, Tensor]:
        taller = _per_image(images, *span(self.height_factor))
        wider = taller if self.width_factor is None else _per_image(images, *span(self.width_factor))
        return down * (1 + taller), across * (1 + wider)
