"""The arithmetic of those TensorFlow 1 layers and metrics that no single op does."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...plain import dialect
from ..convolution import conv_transpose
from ..keras.initializers_v1 import GlorotUniformV1
from ..kinds import DTypeLike, IntsLike, TensorLike
from ..native import Tensor, Variable, convert, xp
from ..normalization import batch_normalization, moments
from ..tensors import int_list, tensor
from ..variables import assign_sub

_SMALLEST_FUSED_EPSILON = 1.001e-5


def first_value(values: TensorLike, shape: IntsLike, dtype: DTypeLike = None) -> Tensor:
    """A new tensor of that shape. The last value fills what the values leave."""
    flat, sizes = tensor(values, dtype or "float32").detach().reshape([-1]), int_list(shape)
    if (missing := math.prod(sizes) - flat.shape[0]) < 0:
        raise ValueError(f"{flat.shape[0]} values do not fit the shape {tuple(sizes)}")
    return (xp.cat([flat, flat[-1:].expand([missing])]) if missing else flat.clone()).reshape(sizes)


def glorot_values(shape: IntsLike) -> Tensor:
    return GlorotUniformV1()(int_list(shape))


def huber_of(errors: Tensor, delta: float) -> Tensor:
    near = xp.clamp(xp.abs(errors), max=delta)
    return 0.5 * near * near + delta * (xp.abs(errors) - near)


def normalize_batch(
    x: Tensor,
    gamma: Variable | None,
    beta: Variable | None,
    moving_mean: Variable,
    moving_variance: Variable,
    training: Any,
    epsilon: float = 1e-3,
    fused_ranks: Sequence[int] | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Normalize each feature of the last axis. Also return what the two moving statistics should approach.

    At `fused_ranks` TensorFlow uses a kernel that reports the unbiased variance.
    """
    if fused_ranks is None:
        fused_ranks = (4, 5) if dialect.TENSORFLOW >= (2, 4) else (4,)
    mean, variance, correction = moving_mean.clone(), moving_variance.clone(), 1.0
    if training:
        mean, variance = moments(x, list(range(x.ndim - 1)))
    if x.ndim in fused_ranks:
        epsilon, count = max(epsilon, _SMALLEST_FUSED_EPSILON), math.prod(x.shape[:-1])
        correction = count / max(count - 1, 1) if training else 1.0
    y = batch_normalization(x, mean, variance, beta, gamma, epsilon)
    return y, mean.detach(), variance.detach() * correction


def update_average(average: Variable, value: Tensor, momentum: TensorLike) -> None:
    """Move a moving statistic towards that of a batch."""
    assign_sub(average, (average.detach() - value.detach()) * (1 - float(momentum)))


def normalize_layer(x: Tensor, gamma: Variable | None, beta: Variable | None, first_axis: int = 1) -> Tensor:
    mean, variance = moments(x, list(range(x.ndim))[first_axis:], None, True)
    return batch_normalization(x, mean, variance, beta, gamma, 1e-12)


def upsampling_conv2d(x: Tensor, kernel: Variable, strides: Sequence[int], padding: str) -> Tensor:
    """A transposed convolution whose output size follows from the input's."""
    sizes = [
        size * stride + (max(width - stride, 0) if padding == "VALID" else 0)
        for size, stride, width in zip(x.shape[1:-1], strides, kernel.shape)
    ]
    return conv_transpose(x, kernel, sizes, strides, padding, "NHWC")


def _squeezed_to(value: Tensor, model: Tensor) -> Tensor:
    return value.squeeze(-1) if value.ndim == model.ndim + 1 and value.shape[-1] == 1 else value


def aligned(labels: TensorLike, predictions: TensorLike) -> tuple[Tensor, Tensor]:
    """Labels and predictions as a metric sees them: of one shape, and with the labels' dtype."""
    labels, predictions = tensor(labels), tensor(predictions)
    labels, predictions = _squeezed_to(labels, predictions), _squeezed_to(predictions, labels)
    if (shape := tuple(labels.shape)) != tuple(predictions.shape):
        raise ValueError(f"labels have shape {shape}, and predictions {tuple(predictions.shape)}")
    return labels, convert(predictions, labels.dtype)


def weighted_mean_loss(losses: Tensor, weights: TensorLike) -> Tensor:
    """The weighted sum, over the number of weights that are not zero."""
    weights = convert(_squeezed_to(tensor(weights), losses), losses.dtype)
    if weights.ndim not in (0, losses.ndim):
        raise ValueError(f"weights of shape {tuple(weights.shape)} do not fit {tuple(losses.shape)}")
    weights = weights * xp.ones_like(losses)
    return (losses * weights).sum() / xp.clamp(convert(weights != 0, losses.dtype).sum(), min=1)
