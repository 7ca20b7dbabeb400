"""Image resizing. Every method but nearest is one weight matrix for each axis."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..plain.framing import V1_METHODS, fitted_size, letterbox
from .image_geometry import as_image, pad_to_bounding_box
from .kinds import IntsLike, TensorLike
from .layout import to_channels_first, to_channels_last
from .native import TARGET, F, Tensor, convert, xp
from .tensors import ints, tensor

_RADII = {"bilinear": 1, "bicubic": 2, "lanczos3": 3, "lanczos5": 5, "gaussian": 1.5, "mitchellcubic": 2}


def _scale(have: int, want: int, align_corners: bool) -> np.float32:
    ends = int(align_corners and want > 1)
    return np.float32(have - ends) / np.float32(want - ends)


def _cubic(x: np.ndarray, a: float) -> np.ndarray:
    return np.where(x <= 1, ((a + 2) * x - a - 3) * x * x + 1, a * (((x - 5) * x + 8) * x - 4))


def _kernel(method: str, x: np.ndarray) -> np.ndarray:
    radius = _RADII[method]
    if method == "bilinear":
        weights = 1 - x
    elif method == "bicubic":
        weights = _cubic(x, -0.5)
    elif method == "gaussian":
        weights = np.exp(-2 * x * x)
    elif method == "mitchellcubic":
        weights = np.where(
            x < 1, (7 / 6 * x - 2) * x * x + 8 / 9, ((2 - 7 / 18 * x) * x - 10 / 3) * x + 16 / 9
        )
    else:
        weights = np.sinc(x) * np.sinc(x / radius)
    return np.where(x < radius, weights, 0)


@lru_cache(maxsize=32)
def _filter_weights(have: int, want: int, method: str, antialias: bool) -> np.ndarray:
    step = np.float32(1 / np.float64(np.float32(want) / np.float32(have)))
    centres = (np.arange(want, dtype=np.float32) + 0.5) * step
    distances = abs(np.arange(have, dtype=np.float32) + 0.5 - centres[:, None])
    weights = _kernel(method, (distances * (1 / np.maximum(step, 1) if antialias else 1)).astype(float))
    return weights / weights.sum(1, keepdims=True)


@lru_cache(maxsize=32)
def _tap_weights(have: int, want: int, method: str, align_corners: bool, half_pixel: bool) -> np.ndarray:
    scale, shift = _scale(have, want, align_corners), 0.5 * half_pixel
    places = np.arange(want, dtype=np.float32)[:, None]
    sources = (places + shift) * scale - shift
    below = np.floor(sources)
    if method == "area":
        taps = below + np.arange(int(scale) + 2)
        weights = (np.minimum(taps + 1, (places + 1) * scale) - np.maximum(taps, sources)).clip(0) / scale
    elif method == "bilinear":
        taps = below + np.arange(2)
        weights = 1 - abs(taps - sources)
    else:
        # TensorFlow reads the cubic from a table of 1024 steps.
        taps = below + np.arange(-1, 3)
        weights = _cubic(
            abs(taps - below - np.rint((sources - below) * 1024) / 1024), -0.5 if half_pixel else -0.75
        )
        if half_pixel:
            weights *= (taps >= 0) & (taps < have)
            weights /= weights.sum(1, keepdims=True)
    matrix = np.zeros((want, have))
    np.add.at(matrix, (places.astype(int), taps.astype(int).clip(0, have - 1)), weights)
    return matrix


def _apply(x: Tensor, rows: np.ndarray, columns: np.ndarray) -> Tensor:
    x = convert(x, xp.float32)
    *batch, height, width, depth = x.shape
    x = tensor(rows, x.dtype) @ x.reshape([-1, height, width * depth])
    x = x.reshape([-1, width, depth]).permute(0, 2, 1).reshape([-1, width]) @ tensor(columns.T, x.dtype)
    x = x.reshape([-1, depth, len(columns)]).permute(0, 2, 1)
    return x.reshape([*batch, len(rows), len(columns), depth])


def _resample(
    images: TensorLike, size: IntsLike, method: str, align_corners: bool, half_pixel: bool
) -> Tensor:
    x = as_image(images)
    pairs = zip(x.shape[-3:-1], ints(size))
    return _apply(x, *(_tap_weights(have, want, method, align_corners, half_pixel) for have, want in pairs))


def resize_bilinear(
    images: TensorLike, size: IntsLike, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    x = as_image(images)
    # Paddle's kernel has no second derivative, and PyTorch's cannot measure from the corner.
    if TARGET == "paddle" or not (align_corners or half_pixel_centers):
        return _resample(x, size, "bilinear", align_corners, half_pixel_centers)
    batch = to_channels_first(convert(x if x.ndim == 4 else x.unsqueeze(0), xp.float32))
    y = F.interpolate(batch, ints(size), mode="bilinear", align_corners=bool(align_corners))
    return to_channels_last(y) if x.ndim == 4 else to_channels_last(y)[0]


def resize_bicubic(
    images: TensorLike, size: IntsLike, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    return _resample(images, size, "bicubic", align_corners, half_pixel_centers)


def resize_area(images: TensorLike, size: IntsLike, align_corners: bool = False) -> Tensor:
    return _resample(images, size, "area", align_corners, False)


def resize_nearest_neighbor(
    images: TensorLike, size: IntsLike, align_corners: bool = False, half_pixel_centers: bool = False
) -> Tensor:
    x = as_image(images)
    y = convert(x, xp.int32) if TARGET == "paddle" and x.dtype == xp.uint8 else x
    for axis, want in enumerate(ints(size), x.ndim - 3):
        have = x.shape[axis]
        sources = (np.arange(want, dtype=np.float32) + 0.5 * half_pixel_centers) * _scale(
            have, want, align_corners
        )
        nearest = (sources + 0.5 * align_corners).astype(np.int64).clip(max=have - 1)
        y = xp.index_select(y, axis, tensor(nearest))
    return convert(y, x.dtype)


def resize(
    images: TensorLike,
    size: IntsLike,
    method: str = "bilinear",
    preserve_aspect_ratio: bool = False,
    antialias: bool = False,
) -> Tensor:
    x = as_image(images)
    size = fitted_size(x.shape[-3:-1], ints(size)) if preserve_aspect_ratio else ints(size)
    if method == "nearest":
        return resize_nearest_neighbor(x, size, half_pixel_centers=True)
    if method == "area":
        return resize_area(x, size)
    if method in ("bilinear", "bicubic") and not antialias:
        return (resize_bilinear if method == "bilinear" else resize_bicubic)(x, size, half_pixel_centers=True)
    if method not in _RADII:
        raise ValueError(f"{method!r} is not a resize method")
    return _apply(x, *(_filter_weights(*pair, method, antialias) for pair in zip(x.shape[-3:-1], size)))


def resize_images(
    images: TensorLike,
    size: IntsLike,
    method: int | str = "bilinear",
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
) -> Tensor:
    """TensorFlow 1's resize, which measures from the corner of a pixel and not from its centre."""
    x, method = as_image(images), V1_METHODS[method] if isinstance(method, int) else method
    size = fitted_size(x.shape[-3:-1], ints(size)) if preserve_aspect_ratio else ints(size)
    if size == list(x.shape[-3:-1]):
        return x
    ops = {"bilinear": resize_bilinear, "nearest": resize_nearest_neighbor, "bicubic": resize_bicubic}
    return (resize_area if method == "area" else ops[method])(x, size, align_corners)


def resize_with_pad(
    image: TensorLike,
    target_height: int,
    target_width: int,
    method: str = "bilinear",
    antialias: bool = False,
) -> Tensor:
    x, target = as_image(image), ints([target_height, target_width])
    size, (top, left) = letterbox(x.shape[-3:-1], target)
    return pad_to_bounding_box(resize(x, size, method, antialias=antialias), top, left, *target)


def resize_image_with_pad(
    image: TensorLike,
    target_height: int,
    target_width: int,
    method: int | str = "bilinear",
    align_corners: bool = False,
) -> Tensor:
    x, target = as_image(image), ints([target_height, target_width])
    size, (top, left) = letterbox(x.shape[-3:-1], target)
    return pad_to_bounding_box(resize_images(x, size, method, align_corners), top, left, *target)


def crop_and_resize(
    image: TensorLike,
    boxes: TensorLike,
    box_indices: TensorLike,
    crop_size: IntsLike,
    method: str = "bilinear",
    extrapolation_value: float = 0.0,
) -> Tensor:
    x, boxes = tensor(image, xp.float32), tensor(boxes, xp.float32)
    _, height, width, depth = x.shape
    rows, columns = ints(crop_size)
    down = _box_points(boxes[:, 0], boxes[:, 2], rows, height).unsqueeze(2)
    across = _box_points(boxes[:, 1], boxes[:, 3], columns, width).unsqueeze(1)
    start, pixels = tensor(box_indices, xp.int64).reshape([-1, 1, 1]) * height, x.reshape([-1, depth])
    crops = 0
    for row, row_weight in _neighbours(down, height, method):
        for column, column_weight in _neighbours(across, width, method):
            found = xp.index_select(pixels, 0, ((start + row) * width + column).reshape([-1]))
            weight = (row_weight * column_weight).unsqueeze(3)
            crops = crops + found.reshape([boxes.shape[0], rows, columns, depth]) * weight
    inside = convert((down >= 0) & (down <= height - 1) & (across >= 0) & (across <= width - 1), x.dtype)
    return crops * inside.unsqueeze(3) + extrapolation_value * (1 - inside.unsqueeze(3))


def _box_points(start: Tensor, end: Tensor, count: int, size: int) -> Tensor:
    if count == 1:
        return (0.5 * (start + end) * (size - 1)).unsqueeze(1)
    step = (end - start) * (size - 1) / tensor(count - 1.0)
    return start.unsqueeze(1) * (size - 1) + xp.arange(count, dtype=start.dtype) * step.unsqueeze(1)


def _neighbours(points: Tensor, size: int, method: str) -> list[tuple[Tensor, Tensor]]:
    fixed = xp.clip(points.detach(), 0, size - 1)
    if method == "nearest":
        return [(convert(xp.floor(fixed + 0.5), xp.int64), xp.ones_like(fixed))]
    share = points - xp.floor(fixed)
    return [(convert(xp.floor(fixed), xp.int64), 1 - share), (convert(xp.ceil(fixed), xp.int64), share)]
