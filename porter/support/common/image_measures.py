"""Edges, image similarity, and the choice among overlapping boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..plain.framing import box_overlaps, suppress
from .convolution import depthwise_conv
from .image_colour import convert_image_dtype
from .image_geometry import as_image
from .kinds import TensorLike
from .layout import pad_axes
from .native import F, Tensor, xp
from .pooling import avg_pool
from .tensors import tensor, tensors, to_numpy


def _differences(x: Tensor) -> tuple[Tensor, Tensor]:
    return x[..., 1:, :, :] - x[..., :-1, :, :], x[..., 1:, :] - x[..., :-1, :]


def total_variation(images: TensorLike) -> Tensor:
    x = as_image(images)
    down, across = _differences(x)
    return xp.abs(down).sum([-3, -2, -1], dtype=x.dtype) + xp.abs(across).sum([-3, -2, -1], dtype=x.dtype)


def image_gradients(image: TensorLike) -> tuple[Tensor, Tensor]:
    down, across = _differences(as_image(image))
    return pad_axes(down, [(0, 1), (0, 0), (0, 0)]), pad_axes(across, [(0, 1), (0, 0)])


def sobel_edges(image: TensorLike) -> Tensor:
    x = as_image(image)
    x = xp.cat([x[:, 1:2], x, x[:, -2:-1]], 1)
    x = xp.cat([x[:, :, 1:2], x, x[:, :, -2:-1]], 2)
    down, across = x[:, 2:] - x[:, :-2], x[:, :, 2:] - x[:, :, :-2]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    return xp.stack([down, across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]], -1)


def _comparable(a: TensorLike, b: TensorLike, max_val: TensorLike) -> list[Tensor]:
    a, b = tensors(a, b)
    return [convert_image_dtype(part, xp.float32) for part in (a, b, tensor(max_val, a.dtype))]


def psnr(a: TensorLike, b: TensorLike, max_val: TensorLike) -> Tensor:
    a, b, peak = _comparable(a, b, max_val)
    return (20 * xp.log(peak) - 10 * xp.log(((a - b) ** 2).mean([-3, -2, -1]))) / math.log(10)


def _similarity(
    x: Tensor, y: Tensor, peak: Tensor, size: int, sigma: float, k1: float, k2: float
) -> tuple[Tensor, Tensor]:
    """The luminance term and the contrast-structure term, at each place and channel."""
    if min(x.shape[-3:-1]) < size:
        raise ValueError(f"images of {tuple(x.shape[-3:-1])} are smaller than filter_size={size}")
    bell = np.exp(-0.5 * ((np.arange(size) - (size - 1) / 2) / sigma) ** 2)
    window = tensor(
        np.tile(np.outer(bell, bell)[..., None, None] / bell.sum() ** 2, (x.shape[-1], 1)), x.dtype
    )

    def blurred(z: Tensor) -> Tensor:
        flat = depthwise_conv(z.reshape([-1, *z.shape[-3:]]), window, 1, "VALID")
        return flat.reshape([*z.shape[:-3], *flat.shape[1:]])

    mean_x, mean_y, c1, c2 = blurred(x), blurred(y), (k1 * peak) ** 2, (k2 * peak) ** 2
    cross, squares = 2 * mean_x * mean_y, mean_x * mean_x + mean_y * mean_y
    structure = (2 * blurred(x * y) - cross + c2) / (blurred(x * x + y * y) - squares + c2)
    return (cross + c1) / (squares + c1), structure


def ssim(
    img1: TensorLike,
    img2: TensorLike,
    max_val: TensorLike,
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
    return_index_map: bool = False,
) -> Tensor:
    x, y, peak = _comparable(img1, img2, max_val)
    luminance, structure = _similarity(x, y, peak, filter_size, filter_sigma, k1, k2)
    return (luminance * structure).mean(-1 if return_index_map else [-3, -2, -1])


def _halved(x: Tensor) -> Tensor:
    # An average that leaves the padding out equals one over a repeated last row.
    flat = avg_pool(x.reshape([-1, *x.shape[-3:]]), 2, 2, "SAME")
    return flat.reshape([*x.shape[:-3], *flat.shape[1:]])


def ssim_multiscale(
    img1: TensorLike,
    img2: TensorLike,
    max_val: TensorLike,
    power_factors: Sequence[float] = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333),
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    x, y, peak = _comparable(img1, img2, max_val)
    product = tensor(1.0)
    for scale, power in enumerate(power_factors):
        if scale:
            x, y = _halved(x), _halved(y)
        luminance, structure = _similarity(x, y, peak, filter_size, filter_sigma, k1, k2)
        term = luminance * structure if scale == len(power_factors) - 1 else structure
        product = product * F.relu(term.mean([-3, -2])) ** float(power)
    return product.mean(-1)


def non_max_suppression_with_scores(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: float = 0.5,
    score_threshold: float = -math.inf,
    soft_nms_sigma: float = 0.0,
) -> tuple[Tensor, Tensor]:
    overlaps, scores = box_overlaps(to_numpy(tensor(boxes))), to_numpy(tensor(scores))
    limits = float(iou_threshold), float(score_threshold), float(soft_nms_sigma)
    chosen, kept_scores = suppress(overlaps, scores, int(max_output_size), *limits)
    return tensor(chosen), tensor(kept_scores)


def non_max_suppression(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: float = 0.5,
    score_threshold: float = -math.inf,
) -> Tensor:
    return non_max_suppression_with_scores(boxes, scores, max_output_size, iou_threshold, score_threshold)[0]
