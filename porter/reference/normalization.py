"""Moments, and the normalizations of tf.nn."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from porter.support.plain.windows import is_channels_first

from .core import (
    Tensor,
    array,
    int_list,
    ints,
    is_tensor,
    tensor,
)
from .core import primitives as P
from .registry import api


@api("tf.nn.moments", "tf.compat.v1.nn.moments")
def moments(x: Any, axes: Any, shift: Any = None, keepdims: bool | None = False) -> tuple[Tensor, Tensor]:
    x, axes = tensor(x), ints(axes)
    centred = x - P.stop_gradient(P.reduce_mean(x, axes, True))
    return P.reduce_mean(x, axes, bool(keepdims)), P.reduce_mean(centred * centred, axes, bool(keepdims))


@api("tf.nn.weighted_moments", "tf.compat.v1.nn.weighted_moments")
def weighted_moments(
    x: Any, axes: Any, frequency_weights: Any, keepdims: bool | None = False
) -> tuple[Tensor, Tensor]:
    x, axes = tensor(x), ints(axes)
    weights = P.cast(frequency_weights, x.dtype) * np.ones_like(x.array)

    def average(values: Tensor, keep: Any) -> Tensor:
        total = P.reduce_sum(weights, axes, keep)
        return P.reduce_sum(weights * values, axes, keep) / P.where(total.array == 0, np.inf, total)

    centred = x - average(x, True)
    return average(x, keepdims), average(centred * centred, keepdims)


@api("tf.nn.sufficient_statistics")
def sufficient_statistics(
    x: Any, axes: Any, shift: Any = None, keepdims: bool | None = False
) -> tuple[Any, ...]:
    x, axes = tensor(x), int_list(axes)
    shift = None if shift is None else tensor(shift, x.dtype)
    x = x if shift is None else x - shift
    count = tensor(math.prod(x.shape[axis] for axis in axes), x.dtype)
    return count, P.reduce_sum(x, axes, keepdims), P.reduce_sum(x * x, axes, keepdims), shift


@api("tf.nn.normalize_moments")
def normalize_moments(counts: Any, mean_ss: Any, variance_ss: Any, shift: Any) -> tuple[Tensor, Tensor]:
    mean = P.divide(mean_ss, counts)
    return mean if shift is None else mean + shift, P.divide(variance_ss, counts) - mean * mean


@api("tf.nn.batch_normalization")
def batch_normalization(
    x: Any, mean: Any, variance: Any, offset: Any, scale: Any, variance_epsilon: Any
) -> Tensor:
    x = tensor(x)
    variance = tensor(variance, None if is_tensor(variance) else x.dtype)
    y = (P.cast(x, variance.dtype) - mean) / P.sqrt(variance + variance_epsilon)
    y = y if scale is None else y * scale
    return P.cast(y if offset is None else y + offset, x.dtype)


@api("tf.nn.batch_norm_with_global_normalization")
def batch_norm_with_global_normalization(
    input: Any,
    mean: Any,
    variance: Any,
    beta: Any,
    gamma: Any,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> Tensor:
    return batch_normalization(
        input, mean, variance, beta, gamma if scale_after_normalization else None, variance_epsilon
    )


@api("tf.compat.v1.nn.fused_batch_norm")
def fused_batch_norm(
    x: Any,
    scale: Any,
    offset: Any,
    mean: Any = None,
    variance: Any = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    exponential_avg_factor: float = 1.0,
) -> tuple[Tensor, Tensor, Tensor]:
    x = tensor(x)
    channel = 1 if is_channels_first(data_format) else x.ndim - 1
    if is_training:
        used = moments(x, [axis for axis in range(x.ndim) if axis != channel])
        count, share = x.array.size // x.array.shape[channel], exponential_avg_factor
        kept = [used[0].array, used[1].array * count / max(count - 1, 1)]
        if share != 1:
            kept = [(1 - share) * array(old) + share * new for old, new in zip((mean, variance), kept)]
    else:
        used = P.stop_gradient(mean), P.stop_gradient(variance)
        kept = [part.array for part in used]
    mean, variance, offset, scale = (
        tensor(part)[:, *[None] * (x.ndim - 1 - channel)] for part in (*used, offset, scale)
    )
    return (
        batch_normalization(x, mean, variance, offset, scale, max(epsilon, 1.001e-5)),
        Tensor(kept[0]),
        Tensor(kept[1]),
    )


@api("tf.nn.local_response_normalization")
def local_response_normalization(
    input: Any, depth_radius: int = 5, bias: float = 1, alpha: float = 1, beta: float = 0.5
) -> Tensor:
    x = tensor(input)
    channels = np.arange(x.shape[-1])
    near = (abs(channels[:, None] - channels) <= depth_radius).astype(x.array.dtype)
    return x / (bias + alpha * P.matmul(x * x, near)) ** beta


def normalized_by_batch(x: Any, scale: Any, offset: Any, axes: list[int], epsilon: float) -> Any:
    """Normalize over all but `axes`. Also gives the mean and the biased variance, as flat constants."""
    shape = [size if axis in axes else 1 for axis, size in enumerate(x.shape)]
    mean, variance = moments(x, [axis for axis in range(x.ndim) if axis not in axes], None, True)
    scale, offset = (None if weight is None else P.reshape(weight, shape) for weight in (scale, offset))
    y = batch_normalization(x, mean, variance, offset, scale, epsilon)
    return y, *(P.reshape(P.stop_gradient(part), [-1]) for part in (mean, variance))
