"""Which part of an image is kept: sizes, crops, and the boxes that survive suppression."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .errors import InvalidArgumentError

V1_METHODS = {0: "bilinear", 1: "nearest", 2: "bicubic", 3: "area"}


def _single(sizes: Sequence[int]) -> np.ndarray:
    """TensorFlow works sizes out in float32, which decides how they round."""
    return np.array(sizes, np.float32)


def fitted_size(have: Sequence[int], bounds: Sequence[int]) -> list[int]:
    """The largest size within `bounds` that keeps the aspect ratio."""
    scale = min(_single(bounds) / _single(have))
    return [round(float(scale * np.float32(size))) for size in have]


def letterbox(have: Sequence[int], target: Sequence[int]) -> tuple[list[int], list[int]]:
    """The size and the offset of an image that is fitted into `target` and centred."""
    fitted = _single(have) / max(_single(have) / _single(target))
    offsets = [max(math.floor((whole - size) / 2), 0) for whole, size in zip(_single(target), fitted)]
    return [math.floor(size) for size in fitted], offsets


def central_span(size: int, fraction: float) -> slice:
    if not 0 < fraction <= 1:
        raise ValueError(f"central_fraction must be in (0, 1], not {fraction}")
    start = int((size - size * fraction) / 2)
    return slice(start, size - start)


def margins(inner: Sequence[int], offsets: Sequence[int], outer: Sequence[int]) -> list[tuple[int, int]]:
    """The space before and after a box inside another."""
    found = [(offset, whole - offset - size) for size, offset, whole in zip(inner, offsets, outer)]
    if min(min(pair) for pair in found) < 0:
        raise InvalidArgumentError(f"a box of {list(inner)} at {list(offsets)} does not fit in {list(outer)}")
    return found


def box_overlaps(boxes: np.ndarray) -> Callable[[int], np.ndarray]:
    """A function from one box's index to its intersection over union with every box."""
    low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
    areas = (high - low).prod(1)

    def overlaps(index: int) -> np.ndarray:
        shared = (np.minimum(high, high[index]) - np.maximum(low, low[index])).clip(0).prod(1)
        return np.divide(shared, areas + areas[index] - shared, out=np.zeros_like(shared), where=shared > 0)

    return overlaps


def suppress(
    overlaps: Callable[[int], np.ndarray],
    scores: np.ndarray,
    limit: int,
    threshold: float,
    least_score: float,
    sigma: float = 0.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Greedy non-maximum suppression, soft if `sigma` is positive. Gives indices and their scores."""
    scores, left = scores.copy(), np.flatnonzero(scores > least_score)
    chosen: list[int] = []
    while len(left) and len(chosen) < limit:
        chosen.append(best := left[scores[left].argmax()])
        left = left[left != best]
        overlap = overlaps(best)[left]
        if sigma > 0:
            scores[left] *= np.exp(-0.5 / sigma * overlap**2)
        left = left[scores[left] > least_score if sigma > 0 else overlap <= threshold]
    return np.array(chosen, np.int32), scores[chosen]


def distorted_box(
    image_size: Sequence[int],
    boxes: np.ndarray,
    seed: int,
    min_object_covered: float,
    aspect_ratio_range: Any,
    area_range: Any,
    max_attempts: int | None,
    use_image_if_no_bounding_boxes: bool | None,
) -> tuple[list[int], list[int], np.ndarray]:
    """A random crop that covers enough of one of `boxes`, or the whole image if none is found."""
    stream, (height, width) = np.random.default_rng(seed), image_size[:2]
    whole = np.array([height, width] * 2)
    objects = (boxes.reshape(-1, 4) * whole).astype(int)
    if not len(objects):
        if not use_image_if_no_bounding_boxes:
            raise InvalidArgumentError("no bounding boxes: pass one, or use_image_if_no_bounding_boxes=True")
        objects = np.array([[0, 0, height, width]])
    areas = (objects[:, 2:] - objects[:, :2]).prod(1)
    least, most = (share * height * width for share in area_range or (0.05, 1.0))
    crop = np.array([0, 0, height, width])
    for _ in range(max_attempts or 100):
        aspect = stream.uniform(*(aspect_ratio_range or (0.75, 1.33)))
        tallest = min(round(math.sqrt(most / aspect)), int((width + 0.5 - 1e-7) / aspect), height)
        rows = int(stream.integers(min(round(math.sqrt(least / aspect)), tallest), tallest + 1))
        rows += rows * round(rows * aspect) < least
        rows -= rows * round(rows * aspect) > most
        columns = round(rows * aspect)
        if not (least <= rows * columns <= most and 0 < rows <= height and 0 < columns <= width):
            continue
        corner = stream.integers(0, [max(height - rows, 1), max(width - columns, 1)])
        end = corner + [rows, columns]
        shared = (np.minimum(objects[:, 2:], end) - np.maximum(objects[:, :2], corner)).clip(0).prod(1)
        if ((areas >= 1) & (shared >= min_object_covered * areas)).any():
            crop = np.concatenate([corner, end])
            break
    size = (crop[2:] - crop[:2]).tolist()
    return [*crop[:2].tolist(), 0], [*size, -1], (crop / whole).astype(np.float32).reshape(1, 1, 4)
