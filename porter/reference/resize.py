"""Image resizing: each output cell is a weighted sum of input cells, one axis at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain.framing import V1_METHODS, fitted_size, letterbox

from .core import (
    Tensor,
    array,
    ints,
    tensor,
)
from .core import primitives as P
from .image_geometry import pad_to_bounding_box
from .registry import api

Taps = list[tuple[int, Any]]


def _keys(x: float, a: float = -0.5) -> float:
    return (a + 2) * x**3 - (a + 3) * x**2 + 1 if x < 1 else a * (x - 1) * (x - 2) ** 2


def _mitchell(x: float) -> float:
    return (21 * x**3 - 36 * x**2 + 16 if x < 1 else -7 * x**3 + 36 * x**2 - 60 * x + 32) / 18


_FILTERS: dict[str, tuple[float, Callable[[float], Any]]] = {
    "bilinear": (1, lambda x: 1 - x),
    "bicubic": (2, _keys),
    "mitchellcubic": (2, _mitchell),
    "gaussian": (1.5, lambda x: math.exp(-(x**2) / 0.5)),
    "lanczos3": (3, lambda x: np.sinc(x) * np.sinc(x / 3)),
    "lanczos5": (5, lambda x: np.sinc(x) * np.sinc(x / 5)),
}


def _normalised(taps: Taps) -> Taps:
    total = sum(weight for _, weight in taps)
    return [(cell, weight / total) for cell, weight in taps]


def _filtered(place: int, have: int, want: int, method: str, antialias: bool) -> Taps:
    (radius, kernel), step = _FILTERS[method], np.float32(1 / float(np.float32(want) / have))
    width, centre = np.maximum(step, 1) if antialias else 1, (place + 0.5) * step
    near = range(max(int(centre - radius * width) - 1, 0), min(int(centre + radius * width) + 2, have))
    distances = [(cell, float(abs(cell + 0.5 - centre) * (1 / width))) for cell in near]
    return _normalised([(cell, kernel(x)) for cell, x in distances if x < radius])


def _sampled(place: int, have: int, want: int, method: str, align_corners: bool, half_pixel: bool) -> Taps:
    step = np.float32(have - 1) / (want - 1) if align_corners and want > 1 else np.float32(have) / want
    centre = (place + 0.5) * step if half_pixel else place * step
    if method == "nearest":
        return [(math.floor(centre + 0.5 if align_corners else centre), 1.0)]
    if method == "area":
        end = (place + 1) * step
        return [
            (cell, (np.minimum(cell + 1, end) - np.maximum(cell, centre)) / step)
            for cell in range(int(centre), math.ceil(end))
        ]
    source = centre - 0.5 if half_pixel else centre
    cell = math.floor(source)
    if method == "bilinear":
        return [(cell, cell + 1 - source), (cell + 1, source - cell)]
    offset = round(float(source - cell) * 1024) / 1024
    taps = [(cell + move, _keys(abs(move - offset), -0.5 if half_pixel else -0.75)) for move in (-1, 0, 1, 2)]
    return _normalised([tap for tap in taps if 0 <= tap[0] < have]) if half_pixel else taps


def _resized(images: Any, size: Any, taps_of: Callable[..., Taps], method: str, *settings: bool) -> Tensor:
    x = tensor(images) if method == "nearest" else P.cast(images, "float32")
    for axis, want in zip((-3, -2), ints(size)):
        have = x.array.shape[axis]
        rows = [taps_of(place, have, want, method, *settings) for place in range(want)]
        widest = max(map(len, rows))
        table = np.array([row + [(0, 0.0)] * (widest - len(row)) for row in rows], float)
        cells = P.take(x, table[..., 0].astype(int).clip(0, have - 1), axis)
        x = P.reduce_sum(cells * table[..., 1].reshape(want, widest, *[1] * (-axis - 1)), axis)
    return x


@api("tf.compat.v1.image.resize_bilinear")
def resize_bilinear(
    images: Any, size: Any, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    return _resized(images, size, _sampled, "bilinear", align_corners, half_pixel_centers)


@api("tf.compat.v1.image.resize_bicubic")
def resize_bicubic(
    images: Any, size: Any, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    return _resized(images, size, _sampled, "bicubic", align_corners, half_pixel_centers)


@api("tf.compat.v1.image.resize_nearest_neighbor")
def resize_nearest_neighbor(
    images: Any, size: Any, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    return _resized(images, size, _sampled, "nearest", align_corners, half_pixel_centers)


@api("tf.compat.v1.image.resize_area")
def resize_area(images: Any, size: Any, align_corners: bool = False) -> Tensor:
    return _resized(images, size, _sampled, "area", align_corners, False)


@api("tf.image.resize")
def resize(
    images: Any,
    size: Any,
    method: str = "bilinear",
    preserve_aspect_ratio: bool = False,
    antialias: bool = False,
) -> Tensor:
    x = tensor(images)
    size = fitted_size(x.array.shape[-3:-1], ints(size)) if preserve_aspect_ratio else size
    if method in ("nearest", "area") or (method in ("bilinear", "bicubic") and not antialias):
        return _resized(x, size, _sampled, method, False, method != "area")
    return _resized(x, size, _filtered, method, antialias)


@api("tf.compat.v1.image.resize")
def resize_images(
    images: Any,
    size: Any,
    method: Any = "bilinear",
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
) -> Tensor:
    x = tensor(images)
    size = fitted_size(x.array.shape[-3:-1], ints(size)) if preserve_aspect_ratio else ints(size)
    if size == list(x.array.shape[-3:-1]):
        return x
    return _resized(x, size, _sampled, V1_METHODS.get(method, method), align_corners, False)


@api("tf.image.resize_with_pad")
def resize_with_pad(
    image: Any, target_height: Any, target_width: Any, method: str = "bilinear", antialias: bool = False
) -> Tensor:
    size, (top, left) = letterbox(array(image).shape[-3:-1], ints([target_height, target_width]))
    return pad_to_bounding_box(
        resize(image, size, method, False, antialias), top, left, target_height, target_width
    )


@api("tf.compat.v1.image.resize_image_with_pad")
def resize_image_with_pad(
    image: Any, target_height: Any, target_width: Any, method: Any = "bilinear", align_corners: bool = False
) -> Tensor:
    size, (top, left) = letterbox(array(image).shape[-3:-1], ints([target_height, target_width]))
    return pad_to_bounding_box(
        resize_images(image, size, method, align_corners), top, left, target_height, target_width
    )


def _box_weights(start: Tensor, end: Tensor, count: int, size: int, method: str) -> Tensor:
    """(boxes, count, size) weights. A point outside the image has none."""
    if count > 1:
        points = start * (size - 1) + np.arange(count) * ((end - start) * (size - 1) / (count - 1))
    else:
        points = (start + end) * (size - 1) / 2
    points, cells = points[..., None], np.arange(size)
    inside = (points.array >= 0) & (points.array <= size - 1)
    if method == "nearest":
        return P.cast(inside & (cells == np.floor(points.array + 0.5)), "float32")
    share, below, above = points - np.floor(points.array), np.floor(points.array), np.ceil(points.array)
    return P.where(inside & (cells == below), 1 - share, 0) + P.where(inside & (cells == above), share, 0)


@api("tf.image.crop_and_resize")
def crop_and_resize(
    image: Any,
    boxes: Any,
    box_indices: Any,
    crop_size: Any,
    method: str = "bilinear",
    extrapolation_value: float = 0.0,
) -> Tensor:
    x, boxes = (
        P.transpose(P.take(P.cast(image, "float32"), box_indices), (3, 0, 1, 2)),
        tensor(boxes, "float32"),
    )
    down, across = (
        _box_weights(boxes[:, axis, None], boxes[:, axis + 2, None], count, x.shape[2 + axis], method)
        for axis, count in enumerate(ints(crop_size))
    )
    inside = down.array.any(2, keepdims=True) & np.expand_dims(across.array.any(2), 1)
    return P.transpose(P.where(inside, down @ x @ P.adjoint(across), extrapolation_value), (1, 2, 3, 0))


for _member, _method in {
    **{name.upper(): name for name in (*_FILTERS, "area")},
    "NEAREST_NEIGHBOR": "nearest",
}.items():
    api(f"tf.image.ResizeMethod.{_member}")(_method)
