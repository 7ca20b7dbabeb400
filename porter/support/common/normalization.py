"""Moments, and the normalizations of tf.nn."""

from __future__ import annotations

import math

from ..plain.orders import SPELLINGS, recording_depth
from ..plain.windows import is_channels_first
from .kinds import IntsLike, TensorLike
from .layout import pad_axes
from .native import TARGET, F, Tensor, convert, xp
from .tensors import int_list, tensor, tensors


def _squeezed(x: Tensor, axes: list[int]) -> Tensor:
    gone = {axis % x.ndim for axis in axes}
    return x.reshape([size for axis, size in enumerate(x.shape) if axis not in gone])


def moments(
    x: TensorLike, axes: IntsLike, shift: TensorLike = None, keepdims: bool | None = False
) -> tuple[Tensor, Tensor]:
    """The mean and the biased variance. TensorFlow does not use `shift` either."""
    x = tensor(x)
    if x.dtype == xp.float16:
        mean, variance = moments(convert(x, xp.float32), axes, keepdims=keepdims)
        return convert(mean, x.dtype), convert(variance, x.dtype)
    axes = list(range(x.ndim)) if axes is None else int_list(axes)
    if not axes:
        return x.clone(), x * 0
    mean = x.mean(axes, keepdim=True)
    centred = x - mean
    variance = (centred * centred).mean(axes, keepdim=True)
    return (mean, variance) if keepdims else (_squeezed(mean, axes), _squeezed(variance, axes))


def weighted_moments(
    x: TensorLike, axes: IntsLike, frequency_weights: TensorLike, keepdims: bool | None = False
) -> tuple[Tensor, Tensor]:
    x, axes = tensor(x), int_list(axes)
    weights = tensor(frequency_weights, x.dtype) + xp.zeros_like(x)
    total = weights.sum(axes, keepdim=True)
    empty = convert(total == 0, x.dtype)
    share = weights * (1 - empty) / (total + empty)
    mean = (share * x).sum(axes, keepdim=True)
    variance = (share * (x - mean) ** 2).sum(axes, keepdim=True)
    return (mean, variance) if keepdims else (_squeezed(mean, axes), _squeezed(variance, axes))


def sufficient_statistics(
    x: TensorLike, axes: IntsLike, shift: TensorLike = None, keepdims: bool | None = False
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    x, axes = tensor(x), int_list(axes)
    if shift is not None:
        shift = tensor(shift, x.dtype)
        x = x - shift
    count = tensor(math.prod(x.shape[axis] for axis in axes), x.dtype)
    return count, x.sum(axes, keepdim=bool(keepdims)), (x * x).sum(axes, keepdim=bool(keepdims)), shift


def normalize_moments(
    counts: TensorLike, mean_ss: TensorLike, variance_ss: TensorLike, shift: TensorLike
) -> tuple[Tensor, Tensor]:
    mean_ss, variance_ss, counts = tensors(mean_ss, variance_ss, counts)
    mean = mean_ss / counts
    return mean if shift is None else mean + tensor(shift, mean.dtype), variance_ss / counts - mean * mean


def batch_normalization(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    offset: TensorLike,
    scale: TensorLike,
    variance_epsilon: TensorLike,
) -> Tensor:
    x = tensor(x)
    statistics = variance.dtype if isinstance(variance, xp.Tensor) else x.dtype
    factor = xp.rsqrt(tensor(variance, statistics) + variance_epsilon)
    if scale is not None:
        factor = factor * tensor(scale, statistics)
    shift = -tensor(mean, statistics) * factor
    if offset is not None:
        shift = shift + tensor(offset, statistics)
    return x * convert(factor, x.dtype) + convert(shift, x.dtype)


def kernels_serve() -> bool:
    """Paddle's normalizations lack a second order, and PyTorch's third is not TensorFlow's."""
    return not SPELLINGS if TARGET == "torch" else recording_depth() < 2


def normalized_by_batch(
    x: Tensor, scale: Tensor | None, offset: Tensor | None, axes: list[int], epsilon: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Normalize over all but `axes`. Also gives the mean and the biased variance, as flat constants."""
    shape = [size if axis in axes else 1 for axis, size in enumerate(x.shape)]
    count = math.prod(size for axis, size in enumerate(x.shape) if axis not in axes)
    given = [weight for weight in (scale, offset) if weight is not None]
    if (
        len(axes) == 1
        and count > 1
        and x.ndim <= 5
        and x.shape[axes[0]]
        and x.dtype in (xp.float32, xp.float64)
        and all(weight.dtype == x.dtype and weight.ndim == 1 for weight in given)
        and kernels_serve()
    ):
        y, mean, variance = _by_kernel(x, scale, offset, axes[0], epsilon)
        return y, mean, variance * ((count - 1) / count) if TARGET == "torch" else variance
    mean, variance = moments(x, [axis for axis in range(x.ndim) if axis not in axes], keepdims=True)
    scale, offset = (None if weight is None else weight.reshape(shape) for weight in (scale, offset))
    y = batch_normalization(x, mean, variance, offset, scale, epsilon)
    return y, mean.detach().reshape([-1]), variance.detach().reshape([-1])


def _by_kernel(
    x: Tensor, scale: Tensor | None, offset: Tensor | None, axis: int, epsilon: float
) -> tuple[Tensor, Tensor, Tensor]:
    """With no memory of old values, the kernel leaves the batch's own moments in its buffers."""
    mean = xp.zeros([x.shape[axis]], dtype=x.dtype, device=x.device)
    variance = mean.clone()
    if TARGET == "paddle":
        # Its kernel gives neither weight a gradient unless both need one. As halves of one tensor, both do.
        pair = [xp.ones_like(mean) if scale is None else scale, mean if offset is None else offset]
        scale, offset = xp.chunk(xp.concat(pair), 2)
    # Paddle would copy a view with the channels first.
    as_rows = TARGET == "paddle" and 1 < axis == x.ndim - 1 and x.is_contiguous()
    rows = x.reshape([-1, x.shape[-1]]) if as_rows else x if axis == 1 else xp.moveaxis(x, axis, 1)
    y = F.batch_norm(rows, mean, variance, scale, offset, True, 1.0 if TARGET == "torch" else 0.0, epsilon)
    return y.reshape(x.shape) if as_rows else y if axis == 1 else xp.moveaxis(y, 1, axis), mean, variance


def batch_norm_with_global_normalization(
    input: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    beta: TensorLike,
    gamma: TensorLike,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> Tensor:
    scale = gamma if scale_after_normalization else None
    return batch_normalization(input, mean, variance, beta, scale, variance_epsilon)


def fused_batch_norm(
    x: TensorLike,
    scale: TensorLike,
    offset: TensorLike,
    mean: TensorLike = None,
    variance: TensorLike = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    exponential_avg_factor: float = 1.0,
) -> tuple[Tensor, Tensor, Tensor]:
    """The output, the mean, and the unbiased variance."""
    x, scale, offset = tensors(x, scale, offset)
    channel = 1 if is_channels_first(data_format) else x.ndim - 1
    epsilon = max(epsilon, 1.001e-5)  # TensorFlow raises a smaller one to the least that cuDNN takes
    if is_training:
        y, *reported = normalized_by_batch(x, scale, offset, [channel], epsilon)
        count = math.prod(x.shape) // x.shape[channel]
        reported[1] = reported[1] * (count / max(count - 1, 1))
        if exponential_avg_factor != 1:
            old = tensor(mean, x.dtype).detach(), tensor(variance, x.dtype).detach()
            reported = [was + exponential_avg_factor * (new - was) for was, new in zip(old, reported)]
        return y, reported[0], reported[1]
    reported = [tensor(part, x.dtype).detach().clone() for part in (mean, variance)]
    shape = [-1] + [1] * (x.ndim - 1 - channel)
    mean, variance, offset, scale = (part.reshape(shape) for part in (*reported, offset, scale))
    return batch_normalization(x, mean, variance, offset, scale, epsilon), reported[0], reported[1]


def local_response_normalization(
    input: TensorLike, depth_radius: int = 5, bias: float = 1, alpha: float = 1, beta: float = 0.5
) -> Tensor:
    x = tensor(input)
    squares, depth = pad_axes(x * x, [(depth_radius, depth_radius)]), x.shape[-1]
    total = sum(squares[..., start : start + depth] for start in range(2 * depth_radius + 1))
    return x * (bias + alpha * total) ** -beta
