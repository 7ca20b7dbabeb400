"""Keras's loss functions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from porter.support.plain.keras.settings import epsilon, floatx, is_keras3

from ...core import Tensor, ints, tensor
from ...core import primitives as P
from ...cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from ...nonlinear import log_softmax, softmax, softplus
from ...registry import api
from .base import cast, same_rank


def _both(y_true: Any, y_pred: Any, line_up: bool = False) -> tuple[Tensor, Tensor]:
    p = tensor(y_pred)
    t = cast(y_true, p.dtype)
    return same_rank(t, p) if line_up and is_keras3() else (t, p)


def _clip(x: Tensor, high: float) -> Tensor:
    return P.maximum(P.minimum(x, high), epsilon())


@api("tf.keras.losses.mean_squared_error")
def mean_squared_error(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    return P.reduce_mean((p - t) * (p - t), -1)


@api("tf.keras.losses.mean_absolute_error")
def mean_absolute_error(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    return P.reduce_mean(abs(p - t), -1)


@api("tf.keras.losses.mean_absolute_percentage_error")
def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    return 100 * P.reduce_mean(abs(t - p) / P.maximum(abs(t), epsilon()), -1)


@api("tf.keras.losses.mean_squared_logarithmic_error")
def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    gap = P.log(P.maximum(p, epsilon()) + 1) - P.log(P.maximum(t, epsilon()) + 1)
    return P.reduce_mean(gap * gap, -1)


@api("tf.keras.losses.huber")
def huber(y_true: Any, y_pred: Any, delta: Any = 1.0) -> Tensor:
    t, p = _both(y_true, y_pred if is_keras3() else cast(y_pred, floatx()), line_up=True)
    size = abs(p - t)
    inner = P.minimum(size, cast(delta, p.dtype))
    return P.reduce_mean(inner * (size - inner / 2), -1)


@api("tf.keras.losses.log_cosh")
def log_cosh(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    return P.reduce_mean(p - t + softplus(2 * (t - p)) - math.log(2), -1)


def cosine_proximity(y_true: Any, y_pred: Any, axis: int = -1) -> Tensor:
    t, p = _both(y_true, y_pred, line_up=True)
    floor = epsilon() ** 2 if is_keras3() else 1e-12
    t, p = (x / P.sqrt(P.maximum(P.reduce_sum(x * x, axis, True), floor)) for x in (t, p))
    return P.reduce_sum(t * p, axis)


@api("tf.keras.losses.cosine_similarity")
def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Tensor:
    return -cosine_proximity(y_true, y_pred, axis)


def _shortfall(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred)
    return P.maximum(1 - (2 * t - 1 if np.isin(t.array, (0, 1)).all() else t) * p, 0)


@api("tf.keras.losses.hinge")
def hinge(y_true: Any, y_pred: Any) -> Tensor:
    return P.reduce_mean(_shortfall(y_true, y_pred), -1)


@api("tf.keras.losses.squared_hinge")
def squared_hinge(y_true: Any, y_pred: Any) -> Tensor:
    return P.reduce_mean(_shortfall(y_true, y_pred) ** 2, -1)


@api("tf.keras.losses.categorical_hinge")
def categorical_hinge(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred)
    return P.maximum(P.reduce_max((1 - t) * p, -1) - P.reduce_sum(t * p, -1) + 1, 0)


@api("tf.keras.losses.kl_divergence")
def kl_divergence(y_true: Any, y_pred: Any) -> Tensor:
    t, p = (_clip(x, 1) for x in _both(y_true, y_pred))
    return P.reduce_sum(t * P.log(t / p), -1)


@api("tf.keras.losses.poisson")
def poisson(y_true: Any, y_pred: Any) -> Tensor:
    t, p = _both(y_true, y_pred)
    return P.reduce_mean(p - t * P.log(p + epsilon()), -1)


@api("tf.keras.losses.dice")
def dice(y_true: Any, y_pred: Any, axis: Any = None) -> Tensor:
    t, p = _both(y_true, y_pred)
    return 1 - 2 * P.reduce_sum(t * p, ints(axis)) / (P.reduce_sum(t + p, ints(axis)) + epsilon())


@api("tf.keras.losses.tversky")
def tversky(y_true: Any, y_pred: Any, alpha: float = 0.5, beta: float = 0.5, axis: Any = None) -> Tensor:
    t, p = _both(y_true, y_pred)
    both, extra, missed = (P.reduce_sum(x, ints(axis)) for x in (t * p, (1 - t) * p, t * (1 - p)))
    return 1 - both / (both + alpha * extra + beta * missed + epsilon())


@api("tf.keras.losses.categorical_generalized_cross_entropy")
def categorical_generalized_cross_entropy(y_true: Any, y_pred: Any, q: float = 0.5) -> Tensor:
    p = tensor(y_pred)
    hot = cast(y_true, "int64").array[..., None] == np.arange(p.array.shape[-1])
    return (1 - P.reduce_sum(p * cast(hot, p.dtype), -1) ** q) / q


def _source(p: Tensor, from_logits: bool) -> tuple[Tensor, bool]:
    """What a cross-entropy reads, and whether that is logits."""
    return (cast(p._keras_logits, p.dtype), True) if hasattr(p, "_keras_logits") else (p, from_logits)


def _shares(p: Tensor, axis: int) -> Tensor:
    return _clip(p / P.reduce_sum(p, axis, True), 1 - epsilon())


def _same_shape(t: Tensor, p: Tensor) -> None:
    if t.array.shape != p.array.shape:
        raise ValueError(f"labels of shape {t.shape} do not fit predictions of shape {p.shape}")


@api("tf.keras.losses.categorical_crossentropy")
def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0, axis: int = -1
) -> Tensor:
    t, p = _both(y_true, y_pred)
    _same_shape(t, p)
    t = t * (1 - label_smoothing) + label_smoothing / t.array.shape[axis]
    p, from_logits = _source(p, from_logits)
    return (
        softmax_cross_entropy_with_logits(t, p, axis)
        if from_logits
        else -P.reduce_sum(t * P.log(_shares(p, axis)), axis)
    )


@api("tf.keras.losses.sparse_categorical_crossentropy")
def sparse_categorical_crossentropy(
    y_true: Any,
    y_pred: Any,
    from_logits: bool = False,
    axis: int = -1,
    ignore_class: int | None = None,
    label_smoothing: float = 0.0,
) -> Tensor:
    p = tensor(y_pred)
    scores, is_logits = (
        (p, from_logits) if is_keras3() and ignore_class is not None else _source(p, from_logits)
    )
    scores = scores if is_logits else P.log(_clip(scores, 1 - epsilon()))
    scores = P.transpose(scores, [*np.delete(range(p.ndim), axis).tolist(), axis % p.ndim])
    labels = cast(y_true, "int64").array.reshape(scores.array.shape[:-1])
    counted = labels != ignore_class
    losses = sparse_softmax_cross_entropy_with_logits(Tensor(np.asarray(labels * counted)), scores)
    if label_smoothing:
        uniform = -P.reduce_mean(log_softmax(p, axis) if from_logits else P.log(_shares(p, axis)), axis)
        losses = losses + label_smoothing * (uniform - losses)
    if ignore_class is not None:
        losses = P.where(counted, losses, 0)
        losses._keras_mask = tensor(counted)  # type: ignore[attr-defined]
    return losses


def elementwise_crossentropy(target: Any, output: Any, from_logits: bool = False) -> Tensor:
    t, p = _both(target, output)
    p, from_logits = _source(p, from_logits)
    if from_logits:
        return sigmoid_cross_entropy_with_logits(t, p)
    p = _clip(p, 1 - epsilon())
    if is_keras3():
        _same_shape(t, p)
        return -t * P.log(p) - (1 - t) * P.log(1 - p)
    return -t * P.log(p + epsilon()) - (1 - t) * P.log(1 - p + epsilon())


@api("tf.keras.losses.binary_crossentropy")
def binary_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: float = 0.0, axis: int = -1
) -> Tensor:
    t, p = _both(y_true, y_pred)
    return P.reduce_mean(elementwise_crossentropy(t + label_smoothing * (0.5 - t), p, from_logits), axis)


@api("tf.keras.losses.binary_focal_crossentropy")
def binary_focal_crossentropy(
    y_true: Any,
    y_pred: Any,
    apply_class_balancing: bool = False,
    alpha: float = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    t, given = _both(y_true, y_pred)
    t, p = t + label_smoothing * (0.5 - t), P.sigmoid(given) if from_logits else given
    entropy = (
        elementwise_crossentropy(t, p) if is_keras3() else elementwise_crossentropy(t, given, from_logits)
    )
    balance = alpha * t + (1 - alpha) * (1 - t) if apply_class_balancing else 1
    return P.reduce_mean(balance * (t * (1 - p) + (1 - t) * p) ** gamma * entropy, axis)


@api("tf.keras.losses.categorical_focal_crossentropy")
def categorical_focal_crossentropy(
    y_true: Any,
    y_pred: Any,
    alpha: Any = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    t, p = _both(y_true, y_pred)
    t = t * (1 - label_smoothing) + label_smoothing / t.array.shape[axis if is_keras3() else -1]
    if not is_keras3():
        p, from_logits = _source(p, from_logits)
    p = _shares(softmax(p, axis) if from_logits else p, axis)
    return P.reduce_sum(-t * P.log(p) * (1 - p) ** gamma * cast(alpha, p.dtype), axis)
