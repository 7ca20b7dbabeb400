"""Layers that resize and augment images."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from porter.support.plain.keras.layers.images import (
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
from porter.support.plain.keras.settings import is_keras3
from porter.support.plain.streams import op_seed

from ...core import Tensor, array, tensor
from ...core import primitives as P
from ...draws import draw_integers, draw_keep_mask, draw_uniform
from ...ops.elementwise import clip_by_value
from ...registry import api
from ...resize import resize
from .base import BuiltinLayer, flip, move_axis


class ImageLayer(ImageSpec, BuiltinLayer):
    def call(self, inputs: Any, training: Any = True) -> Tensor:
        self._check_images(inputs)
        images, channels = tensor(inputs), 1 if self.data_format == "channels_first" else -1
        batch = move_axis(P.reshape(images, (-1, *images.shape[-3:])), channels, -1)
        with op_seed(self.seed):
            result = move_axis(self._transform(batch, bool(training)), -1, channels)
        return P.reshape(result, result.shape[-images.ndim :])

    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x = self._floating(images)
        return self._augment(x) if training else x

    def _augment(self, images: Tensor) -> Tensor:
        raise NotImplementedError


def _uniform(count: int, bounds: tuple[float, float]) -> np.ndarray:
    return array(draw_uniform([count, 1, 1], *bounds, "float32"))


def _cropped_to_aspect(images: Tensor, size: Any) -> Tensor:
    return images[centred(images.shape[1:3], largest_with_aspect(images.shape[1:3], size))]


@api("tf.keras.layers.Resizing")
class Resizing(ResizingSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x, size = self._floating(images), (self.height, self.width)
        x = _cropped_to_aspect(x, size) if self.crop_to_aspect_ratio else x
        y = resize(x, size, self.interpolation, antialias=self.antialias)
        if images.dtype.is_floating or not is_keras3():
            return P.cast(y, self.compute_dtype)
        limits = np.iinfo(images.array.dtype)
        return Tensor(np.clip(np.rint(y.array), limits.min, limits.max).astype(images.array.dtype))


@api("tf.keras.layers.CenterCrop")
class CenterCrop(CenterCropSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x, size = self._floating(images), (self.height, self.width)
        return (
            x[centred(x.shape[1:3], size)]
            if self._fits(x.shape)
            else resize(_cropped_to_aspect(x, size), size)
        )


@api("tf.keras.layers.RandomCrop")
class RandomCrop(SizedSpec, ImageLayer):
    def _transform(self, images: Tensor, training: bool) -> Tensor:
        x, size = self._floating(images), (self.height, self.width)
        if is_keras3() and not training:
            return images
        if not (training and self._has_room(x.shape)):
            return resize(x[self._leftover(x.shape)] if is_keras3() else _cropped_to_aspect(x, size), size)
        for axis, length in enumerate(size, 1):
            start = array(draw_integers([1], 0, x.shape[axis] - length + 1, "int64"))
            x = P.take(x, start + np.arange(length), axis)
        return x


@api("tf.keras.layers.RandomFlip")
class RandomFlip(RandomFlipSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        for axes in self._flips():
            images = P.where(
                draw_keep_mask([len(images), 1, 1, 1], 0.5), functools.reduce(flip, axes, images), images
            )
        return images


@api("tf.keras.layers.RandomBrightness")
class RandomBrightness(RandomBrightnessSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        shift = _uniform(len(images), span(self.factor))[..., None] * float(np.ptp(self.value_range))
        return clip_by_value(images + shift, *self.value_range)


@api("tf.keras.layers.RandomContrast")
class RandomContrast(RandomContrastSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        factor = _uniform(len(images) if is_keras3() else 1, self._contrasts())[..., None]
        return clip_by_value(
            images * factor + P.reduce_mean(images, (1, 2), True) * (1 - factor), *self.value_range
        )


class _Stretch(StretchSpec, ImageLayer):
    _axis: int

    def _augment(self, images: Tensor) -> Tensor:
        factor = 1 + _uniform(1, span(self.factor))[0, 0, 0]
        size = [
            int(factor * int(have)) if axis == self._axis else have
            for axis, have in enumerate(images.shape[1:3])
        ]
        return P.cast(resize(images, size, self.interpolation), images.dtype)


@api("tf.keras.layers.RandomHeight")
class RandomHeight(_Stretch):
    _axis = 0


@api("tf.keras.layers.RandomWidth")
class RandomWidth(_Stretch):
    _axis = 1


class Warp(WarpSpec, ImageLayer):
    def _augment(self, images: Tensor) -> Tensor:
        count, height, width, _ = images.shape
        rows, columns = self._sources(count, *np.indices((height, width)))
        result: Any = 0
        for row, row_share in self._taps(rows, height):
            for column, column_share in self._taps(columns, width):
                inside = np.isin(row, range(height)) & np.isin(column, range(width))
                pixels = P.index(images, (np.arange(count)[:, None, None], row % height, column % width))
                share = (row_share * column_share)[..., None].astype(images.array.dtype)
                result = P.where(inside[..., None], pixels, self.fill_value) * share + result
        return result

    def _sources(self, count: int, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def _taps(self, places: np.ndarray, size: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """The cells to read along one axis, each with its share."""
        if self.fill_mode == "reflect":
            places = np.minimum(places % (2 * size), 2 * size - 1 - places % (2 * size))
        elif self.fill_mode == "wrap":
            turns = np.abs(places) // max(size - 1, 1)
            places = np.select(
                [places < 0, places > size - 1], [places + size * (turns + 1), places - size * turns], places
            )
        if self.fill_mode != "constant":
            places = np.clip(places, 0, size - 1)
        if self.interpolation == "nearest":
            return [((places + np.copysign(0.5, places)).astype(int), np.ones_like(places))]
        before = np.floor(places).astype(int)
        return [(before, before + 1 - places), (before + 1, places - before)]


@api("tf.keras.layers.RandomRotation")
class RandomRotation(RandomRotationSpec, Warp):
    def _sources(self, count: int, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        plane = columns + 1j * rows
        turned = (plane - plane.mean()) * np.exp(
            2j * np.pi * _uniform(count, span(self.factor))
        ) + plane.mean()
        return turned.imag, turned.real


@api("tf.keras.layers.RandomTranslation")
class RandomTranslation(TwoFactorSpec, Warp):
    def _sources(self, count: int, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        down, right = (_uniform(count, span(factor)) for factor in (self.height_factor, self.width_factor))
        return rows - down * rows.shape[0], columns - right * rows.shape[1]


@api("tf.keras.layers.RandomZoom")
class RandomZoom(TwoFactorSpec, Warp):
    def _sources(self, count: int, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        down = _uniform(count, span(self.height_factor))
        across = down if self.width_factor is None else _uniform(count, span(self.width_factor))
        return rows + (rows - rows.mean()) * down, columns + (columns - columns.mean()) * across
