"""Keras's loss functions, other than the cross-entropies. Each gives one value for each sample."""

from __future__ import annotations

import math

from ...plain.keras.settings import epsilon, floatx, is_keras3
from ..kinds import IntsLike, TensorLike
from ..native import F, Tensor, convert, xp
from ..reductions import reduce_mean, reduce_sum
from ..tensors import tensor
from .weighting import aligned


def alike(y_true: TensorLike, y_pred: TensorLike) -> tuple[Tensor, Tensor]:
    y_pred = tensor(y_pred)
    return tensor(y_true, y_pred.dtype), y_pred


def _paired(y_true: TensorLike, y_pred: TensorLike) -> tuple[Tensor, Tensor]:
    """Keras 3 lines up the ranks, where Keras 2 broadcasts (n,) against (n, 1)."""
    return aligned(*alike(y_true, y_pred)) if is_keras3() else alike(y_true, y_pred)


def _error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = _paired(y_true, y_pred)
    return y_pred - y_true


def mean_squared_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    error = _error(y_true, y_pred)
    return reduce_mean(error * error, -1)


def mean_absolute_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    return reduce_mean(xp.abs(_error(y_true, y_pred)), -1)


def mean_absolute_percentage_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = _paired(y_true, y_pred)
    return 100.0 * xp.abs((y_true - y_pred) / xp.clamp(xp.abs(y_true), min=epsilon())).mean(-1)


def mean_squared_logarithmic_error(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    return mean_squared_error(*(xp.log(xp.clamp(y, min=epsilon()) + 1.0) for y in alike(y_true, y_pred)))


def huber(y_true: TensorLike, y_pred: TensorLike, delta: TensorLike = 1.0) -> Tensor:
    error = _error(y_true, y_pred if is_keras3() else tensor(y_pred, floatx()))
    size = xp.abs(error)
    delta = delta if isinstance(delta, (int, float)) else tensor(delta, error.dtype)
    return xp.where(size <= delta, 0.5 * error * error, delta * size - 0.5 * delta * delta).mean(-1)


def log_cosh(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    error = _error(y_true, y_pred)
    return (error + F.softplus(-2.0 * error) - math.log(2.0)).mean(-1)


def cosine_proximity(y_true: TensorLike, y_pred: TensorLike, axis: int = -1) -> Tensor:
    """The cosine itself, which is the metric. The loss is its negative."""
    least = epsilon() ** 2 if is_keras3() else 1e-12
    first, second = (
        y * xp.rsqrt(xp.clamp((y * y).sum(axis, keepdim=True), min=least)) for y in _paired(y_true, y_pred)
    )
    return (first * second).sum(axis)


def cosine_similarity(y_true: TensorLike, y_pred: TensorLike, axis: int = -1) -> Tensor:
    return -cosine_proximity(y_true, y_pred, axis)


def _margins(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    signs = xp.where(((y_true == 0) | (y_true == 1)).all(), 2.0 * y_true - 1.0, y_true)
    return xp.clamp(1.0 - signs * y_pred, min=0.0)


def hinge(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    return _margins(y_true, y_pred).mean(-1)


def squared_hinge(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    margins = _margins(y_true, y_pred)
    return (margins * margins).mean(-1)


def categorical_hinge(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    return xp.clamp(xp.amax((1.0 - y_true) * y_pred, -1) - (y_true * y_pred).sum(-1) + 1.0, min=0.0)


def kl_divergence(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = (xp.clamp(y, epsilon(), 1.0) for y in alike(y_true, y_pred))
    return (y_true * xp.log(y_true / y_pred)).sum(-1)


def poisson(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    return (y_pred - y_true * xp.log(y_pred + epsilon())).mean(-1)


def dice(y_true: TensorLike, y_pred: TensorLike, axis: IntsLike = None) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    sizes = reduce_sum(y_true, axis) + reduce_sum(y_pred, axis)
    return 1 - 2.0 * reduce_sum(y_true * y_pred, axis) / (sizes + epsilon())


def tversky(
    y_true: TensorLike, y_pred: TensorLike, alpha: float = 0.5, beta: float = 0.5, axis: IntsLike = None
) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    shared = reduce_sum(y_true * y_pred, axis)
    wrong = reduce_sum(alpha * (1 - y_true) * y_pred + beta * y_true * (1 - y_pred), axis)
    return 1 - shared / (shared + wrong + epsilon())


def categorical_generalized_cross_entropy(y_true: TensorLike, y_pred: TensorLike, q: float = 0.5) -> Tensor:
    y_pred = tensor(y_pred)
    chosen = convert(tensor(y_true, "int64").unsqueeze(-1) == xp.arange(y_pred.shape[-1]), y_pred.dtype)
    return (1 - (y_pred * chosen).sum(-1) ** q) / q
