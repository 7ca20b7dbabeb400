"""Keras's cross-entropies. After a Keras softmax or sigmoid they use its logits, and clip nothing."""

from __future__ import annotations

from typing import Any

from ...plain.keras.settings import epsilon, is_keras3
from ..cross_entropy import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits,
    sparse_softmax_cross_entropy_with_logits,
)
from ..kinds import TensorLike
from ..native import Tensor, convert, xp
from ..nonlinear import log_softmax, softmax
from ..tensors import tensor
from .functions import alike


def _logits(output: Tensor, from_logits: bool) -> Tensor | None:
    hidden = getattr(output, "_keras_logits", None)
    return (output if from_logits else None) if hidden is None else convert(hidden, output.dtype)


def _clipped(probabilities: Tensor) -> Tensor:
    return xp.clamp(probabilities, epsilon(), 1 - epsilon())


def _normalized(output: Tensor, axis: int) -> Tensor:
    return _clipped(output / output.sum(axis, keepdim=True))


def _smoothed(labels: Tensor, smoothing: Any, classes: int) -> Tensor:
    return labels * (1 - smoothing) + smoothing / classes if smoothing else labels


def _check_shapes(target: Tensor, output: Tensor) -> None:
    if target.shape != output.shape:
        raise ValueError(
            f"labels of shape {tuple(target.shape)} do not fit predictions of {tuple(output.shape)}"
        )


def categorical_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    _check_shapes(y_true, y_pred)
    y_true = _smoothed(y_true, label_smoothing, y_pred.shape[axis])
    if (logits := _logits(y_pred, from_logits)) is not None:
        return softmax_cross_entropy_with_logits(y_true, logits, axis)
    return -(y_true * xp.log(_normalized(y_pred, axis))).sum(axis)


def sparse_categorical_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    axis: int = -1,
    ignore_class: int | None = None,
    label_smoothing: float = 0.0,
) -> Tensor:
    output = tensor(y_pred)
    if is_keras3() and ignore_class is not None:
        output = output.clone()  # Keras 3 masks the predictions first, and so loses the logits
    logits = _logits(output, from_logits)
    logits = xp.log(_clipped(output)) if logits is None else logits
    if axis not in (-1, output.ndim - 1):
        logits = xp.moveaxis(logits, axis, -1)
    labels = tensor(y_true, "int64").reshape(logits.shape[:-1])
    kept = None if ignore_class is None else labels != ignore_class
    if kept is not None:
        labels = xp.where(kept, labels, xp.zeros_like(labels))
    losses = sparse_softmax_cross_entropy_with_logits(labels, logits)
    if label_smoothing:
        every = log_softmax(output, axis) if from_logits else xp.log(_normalized(output, axis))
        losses = (1 - label_smoothing) * losses - label_smoothing * every.mean(axis)
    if kept is not None:
        losses = xp.where(kept, losses, xp.zeros_like(losses))
        losses._keras_mask = kept
    return losses


def elementwise_crossentropy(target: TensorLike, output: TensorLike, from_logits: bool = False) -> Tensor:
    """The binary cross-entropy of each entry."""
    target, output = alike(target, output)
    if (logits := _logits(output, from_logits)) is not None:
        return sigmoid_cross_entropy_with_logits(target, logits)
    if is_keras3():
        _check_shapes(target, output)
    output, floor = _clipped(output), 0.0 if is_keras3() else epsilon()
    return -(target * xp.log(output + floor) + (1 - target) * xp.log(1 - output + floor))


def binary_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    return elementwise_crossentropy(_smoothed(y_true, label_smoothing, 2), y_pred, from_logits).mean(axis)


def binary_focal_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    apply_class_balancing: bool = False,
    alpha: float = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    y_true = _smoothed(y_true, label_smoothing, 2)
    chance = xp.sigmoid(y_pred) if from_logits else y_pred
    entropy = elementwise_crossentropy(y_true, *((chance, False) if is_keras3() else (y_pred, from_logits)))
    losses = entropy * (1 - (y_true * chance + (1 - y_true) * (1 - chance))) ** gamma
    if apply_class_balancing:
        losses = losses * (y_true * alpha + (1 - y_true) * (1 - alpha))
    return losses.mean(axis)


def categorical_focal_crossentropy(
    y_true: TensorLike,
    y_pred: TensorLike,
    alpha: TensorLike = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: float = 0.0,
    axis: int = -1,
) -> Tensor:
    y_true, y_pred = alike(y_true, y_pred)
    y_true = _smoothed(y_true, label_smoothing, y_pred.shape[axis if is_keras3() else -1])
    logits = (y_pred if from_logits else None) if is_keras3() else _logits(y_pred, from_logits)
    chance = _normalized(y_pred if logits is None else softmax(logits, axis), axis)
    return -(tensor(alpha, chance.dtype) * (1 - chance) ** gamma * y_true * xp.log(chance)).sum(axis)
