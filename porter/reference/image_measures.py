"""Edges, image similarity, and the choice among overlapping boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from porter.support.plain.framing import box_overlaps, suppress

from .convolution import depthwise_conv
from .core import (
    Tensor,
    array,
    tensor,
    tensors,
)
from .core import primitives as P
from .image_colour import convert_image_dtype
from .nonlinear import relu
from .registry import api


@api("tf.image.image_gradients")
def image_gradients(image: Any) -> tuple[Tensor, Tensor]:
    x = tensor(image)
    down, across = (P.take(x, np.r_[1 : x.shape[axis], -1], axis) - x for axis in (-3, -2))
    return down, across


@api("tf.image.total_variation")
def total_variation(images: Any) -> Tensor:
    down, across = image_gradients(images)
    return P.reduce_sum(abs(down) + abs(across), (-3, -2, -1))


@api("tf.image.sobel_edges")
def sobel_edges(image: Any) -> Tensor:
    x = mirrored = tensor(image)
    for axis in (1, 2):
        mirrored = P.take(mirrored, np.pad(np.arange(x.shape[axis]), 1, "reflect"), axis)
    down = np.outer([-1, 0, 1], [1, 2, 1])
    kernel = np.stack([down, down.T], -1)[:, :, None].repeat(x.shape[3], 2)
    return P.reshape(depthwise_conv(mirrored, kernel, 1, "VALID"), (*x.shape, 2))


def _comparable(a: Any, b: Any, max_val: Any) -> list[Tensor]:
    a, b = tensors(a, b)
    return [convert_image_dtype(part, "float32") for part in (a, b, P.cast(max_val, a.dtype))]


@api("tf.image.psnr")
def psnr(a: Any, b: Any, max_val: Any) -> Tensor:
    a, b, peak = _comparable(a, b, max_val)
    return P.log(peak * peak / P.reduce_mean((a - b) ** 2, (-3, -2, -1))) * (10 / math.log(10))


def _similarity(
    x: Tensor, y: Tensor, peak: Tensor, size: int, sigma: float, k1: float, k2: float
) -> tuple[Tensor, Tensor]:
    offsets = (np.arange(size) - (size - 1) / 2) ** 2
    bell = np.exp((offsets[:, None] + offsets) / (-2 * sigma**2))
    kernel = (bell / bell.sum())[..., None, None].repeat(x.shape[-1], 2)
    mx, my, xx, yy, xy = (depthwise_conv(z, kernel, 1, "VALID") for z in (x, y, x * x, y * y, x * y))
    c1, c2 = (k1 * peak) ** 2, (k2 * peak) ** 2
    luminance = (2 * mx * my + c1) / (mx * mx + my * my + c1)
    return luminance, (2 * (xy - mx * my) + c2) / ((xx - mx * mx) + (yy - my * my) + c2)


@api("tf.image.ssim")
def ssim(
    img1: Any,
    img2: Any,
    max_val: Any,
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
    return_index_map: bool = False,
) -> Tensor:
    x, y, peak = _comparable(img1, img2, max_val)
    luminance, structure = _similarity(x, y, peak, filter_size, filter_sigma, k1, k2)
    return P.reduce_mean(luminance * structure, -1 if return_index_map else (-3, -2, -1))


def _halved(x: Tensor) -> Tensor:
    for axis in (-3, -2):
        even = np.arange(0, x.shape[axis], 2)
        x = (P.take(x, even, axis) + P.take(x, np.minimum(even + 1, x.shape[axis] - 1), axis)) / 2
    return x


@api("tf.image.ssim_multiscale")
def ssim_multiscale(
    img1: Any,
    img2: Any,
    max_val: Any,
    power_factors: Sequence[float] = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333),
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    (x, y, peak), product = _comparable(img1, img2, max_val), tensor(1.0)
    for remaining, power in enumerate(power_factors, 1 - len(power_factors)):
        luminance, structure = _similarity(x, y, peak, filter_size, filter_sigma, k1, k2)
        product = (
            product
            * relu(P.reduce_mean(structure if remaining else luminance * structure, (-3, -2))) ** power
        )
        x, y = _halved(x), _halved(y)
    return P.reduce_mean(product, -1)


@api("tf.image.non_max_suppression_with_scores")
def non_max_suppression_with_scores(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = -math.inf,
    soft_nms_sigma: Any = 0.0,
) -> tuple[Tensor, ...]:
    limits = float(iou_threshold), float(score_threshold), float(soft_nms_sigma)
    return tuple(
        map(Tensor, suppress(box_overlaps(array(boxes)), array(scores), int(max_output_size), *limits))
    )


@api("tf.image.non_max_suppression")
def non_max_suppression(
    boxes: Any, scores: Any, max_output_size: Any, iou_threshold: Any = 0.5, score_threshold: Any = -math.inf
) -> Tensor:
    return non_max_suppression_with_scores(boxes, scores, max_output_size, iou_threshold, score_threshold)[0]
