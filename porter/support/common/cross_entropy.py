"""The losses of tf.nn, which take logits and give one value per example."""

from __future__ import annotations

import math

from ..plain.replicas import replicas_in_step
from .kinds import TensorLike
from .native import TARGET, F, Tensor, convert, xp
from .nonlinear import log_softmax, shifted_down
from .tensors import ints, tensor, tensors


def softmax_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, axis: int | None = -1
) -> Tensor:
    """TensorFlow's gradient is `softmax - labels`, also where the labels do not sum to one."""
    logits, axis = tensor(logits), -1 if axis is None else ints(axis)
    labels, log_p = tensor(labels, logits.dtype), log_softmax(logits, axis)
    loss = -(labels * log_p).sum(axis)
    if not logits.requires_grad:
        return loss
    # Zero in value. Its gradient is the softmax times what the labels lack of one.
    normaliser = (xp.exp(log_p.detach()) * (logits - log_p)).sum(axis)
    return loss + (1 - labels.detach().sum(axis)) * (normaliser - normaliser.detach())


def softmax_cross_entropy_with_logits_v1(
    labels: TensorLike, logits: TensorLike, dim: int = -1, axis: int | None = None
) -> Tensor:
    """No gradient flows into the labels."""
    logits = tensor(logits)
    labels = tensor(labels, logits.dtype).detach()
    return softmax_cross_entropy_with_logits(labels, logits, dim if axis is None else axis)


def sparse_softmax_cross_entropy_with_logits(labels: TensorLike, logits: TensorLike) -> Tensor:
    logits, labels = tensor(logits), tensor(labels, xp.int64)
    if tuple(labels.shape) != tuple(logits.shape[:-1]):
        raise ValueError(f"labels of shape {tuple(labels.shape)} do not fit logits of {tuple(logits.shape)}")
    if TARGET == "torch":
        return -log_softmax(logits).gather(-1, labels.unsqueeze(-1)).squeeze(-1)
    rows, classes = shifted_down(logits.reshape([-1, logits.shape[-1]]), -1), labels.reshape([-1, 1])
    # Paddle would count a negative label from the end. One beyond the end raises.
    classes = xp.where(classes < 0, xp.full_like(classes, logits.shape[-1]), classes)
    chosen = xp.take_along_axis(rows, classes, 1, broadcast=False)
    return (xp.log(xp.exp(rows).sum(-1, keepdim=True)) - chosen).reshape(labels.shape)


def _same_shapes(labels: TensorLike, logits: TensorLike) -> list[Tensor]:
    logits, labels = tensors(logits, labels)
    if tuple(labels.shape) != tuple(logits.shape):
        raise ValueError(f"labels of shape {tuple(labels.shape)} do not fit logits of {tuple(logits.shape)}")
    return [labels, logits]


def sigmoid_cross_entropy_with_logits(labels: TensorLike, logits: TensorLike) -> Tensor:
    labels, logits = _same_shapes(labels, logits)
    if TARGET == "torch":
        return F.binary_cross_entropy_with_logits(logits, labels, reduction="none")
    positive = convert(logits >= 0, logits.dtype)
    return logits * (positive - labels) + F.softplus(logits * (1 - 2 * positive))


def weighted_cross_entropy_with_logits(
    labels: TensorLike, logits: TensorLike, pos_weight: TensorLike
) -> Tensor:
    labels, logits = _same_shapes(labels, logits)
    weight = 1 + (tensor(pos_weight, logits.dtype) - 1) * labels
    # Written with abs and relu, as their zero slopes at zero are part of TensorFlow's gradient.
    return (1 - labels) * logits + weight * (F.softplus(-xp.abs(logits)) + F.relu(-logits))


def log_poisson_loss(targets: TensorLike, log_input: TensorLike, compute_full_loss: bool = False) -> Tensor:
    targets, log_input = _same_shapes(targets, log_input)
    loss = xp.exp(log_input) - log_input * targets
    if not compute_full_loss:
        return loss
    stirling = targets * xp.log(targets) - targets + 0.5 * xp.log(2 * math.pi * targets)
    return loss + xp.where((targets >= 0) & (targets <= 1), xp.zeros_like(targets), stirling)


def l2_loss(t: TensorLike) -> Tensor:
    x = tensor(t)
    return (x * x).sum() / 2


def compute_average_loss(
    per_example_loss: TensorLike, sample_weight: TensorLike = None, global_batch_size: TensorLike = None
) -> Tensor:
    loss = tensor(per_example_loss)
    if sample_weight is not None:
        weight = tensor(sample_weight, loss.dtype)
        if weight.ndim == loss.ndim + 1:
            weight = weight.squeeze(-1)
        elif weight.ndim and weight.ndim == loss.ndim - 1:
            weight = weight.unsqueeze(-1)
        loss = loss * weight
    count = loss.shape[0] * replicas_in_step() if global_batch_size is None else int(global_batch_size)
    return loss.sum() / count if count else loss.sum() * 0


def scale_regularization_loss(regularization_loss: TensorLike) -> Tensor:
    return tensor(regularization_loss).sum() / replicas_in_step()
