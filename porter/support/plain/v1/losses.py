"""TensorFlow 1's tf.losses, which weigh and reduce a loss and add it to a collection."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..graph.graphs import GraphKeys, get_default_graph
from ..graph.nodes import Node
from ..graph.state import is_building
from ..keras.host import Tensor
from . import ops
from .calls import converted, fused


class ReductionV1:
    NONE = "none"
    SUM = "weighted_sum"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    MEAN = "weighted_mean"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_USUAL = ReductionV1.SUM_BY_NONZERO_WEIGHTS


def spread(weights: Any, values: Tensor) -> Tensor:
    """Weights for each of the values. They must be one number, or have the same rank."""
    weights = ops.cast(weights, values.dtype)
    if weights.ndim not in (0, values.ndim):
        raise ValueError(
            f"weights of shape {tuple(weights.shape)} do not fit values of shape {tuple(values.shape)}"
        )
    return weights * ops.ones_like(values)


def is_nonzero(values: Tensor) -> Tensor:
    return ops.cast(ops.cast(values, "bool"), values.dtype)


@fused
def _weighted_loss(losses: Tensor, weights: Any, reduction: str) -> Tensor:
    dtype, losses = losses.dtype, ops.cast(losses, "float32")
    weights = spread(weights, losses)
    loss = losses * weights
    if reduction != ReductionV1.NONE:
        loss = ops.reduce_sum(loss)
    if reduction == ReductionV1.MEAN:
        loss = ops.divide_no_nan(loss, ops.reduce_sum(weights))
    elif reduction == _USUAL:
        loss = ops.divide_no_nan(loss, ops.reduce_sum(is_nonzero(weights)))
    elif reduction == ReductionV1.SUM_OVER_BATCH_SIZE:
        loss = loss / max(math.prod(losses.shape), 1)
    return ops.cast(loss, dtype)


def add_loss(loss: Node, loss_collection: str | None = GraphKeys.LOSSES) -> None:
    if loss_collection and is_building():
        get_default_graph().add_to_collection(loss_collection, loss)


def compute_weighted_loss(
    losses: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    if reduction not in vars(ReductionV1).values() or reduction is None:
        raise ValueError(f"unknown reduction {reduction!r}: use a member of tf.losses.Reduction")
    with get_default_graph().name_scope(scope or "weighted_loss"):
        loss = _weighted_loss(converted(losses), weights, reduction)
    add_loss(loss, loss_collection)
    return loss


@fused
def _compared(measure: Callable[..., Any], labels: Any, predictions: Any, *settings: Any) -> Tensor:
    return measure(ops.cast(labels, "float32"), ops.cast(predictions, "float32"), *settings)


def absolute_difference(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _compared(lambda y, p: ops.absolute(p - y), labels, predictions)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def mean_squared_error_v1(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _compared(lambda y, p: ops.square(p - y), labels, predictions)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def cosine_distance(
    labels: Any,
    predictions: Any,
    axis: int | None = None,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
    dim: int | None = None,
) -> Node:
    if (axis := dim if axis is None else axis) is None:
        raise ValueError("cosine_distance needs an axis")
    losses = _compared(lambda y, p: 1 - ops.reduce_sum(y * p, axis, True), labels, predictions)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def hinge_loss(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _compared(lambda y, p: ops.relu(1 - (2 * y - 1) * p), labels, logits)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def _huber(labels: Tensor, predictions: Tensor, delta: Any) -> Tensor:
    error = ops.absolute(predictions - labels)
    near = ops.minimum(error, delta)
    return 0.5 * near * near + delta * (error - near)


def huber_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    delta: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _compared(_huber, labels, predictions, delta)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def log_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    epsilon: float = 1e-7,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _compared(
        lambda y, p: -y * ops.log(p + epsilon) - (1 - y) * ops.log(1 - p + epsilon), labels, predictions
    )
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@fused
def _pairwise_error(errors: Tensor, weights: Any) -> Tensor:
    axes, weights = list(range(1, errors.ndim)), ops.cast(weights, "float32")
    count = ops.reduce_sum(is_nonzero(spread(weights, errors)), axes, True)
    squares = ops.divide_no_nan(ops.reduce_sum(ops.square(errors), axes, True), ops.relu(count - 1))
    total = ops.divide_no_nan(ops.square(ops.reduce_sum(errors, axes, True)), ops.relu(count * (count - 1)))
    return ops.reduce_sum(2 * (squares - total) * weights)


def mean_pairwise_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
) -> Node:
    loss = _pairwise_error(_compared(lambda y, p: p - y, labels, predictions), weights)
    add_loss(loss, loss_collection)
    return loss


@fused
def _sigmoid_losses(labels: Any, logits: Tensor, smoothing: float) -> Tensor:
    labels = ops.cast(labels, logits.dtype) * (1 - smoothing) + 0.5 * smoothing
    return ops.sigmoid_cross_entropy_with_logits(labels, logits)


def sigmoid_cross_entropy(
    multi_class_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _sigmoid_losses(multi_class_labels, converted(logits), label_smoothing)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@fused
def _softmax_losses(labels: Any, logits: Tensor, smoothing: float) -> Tensor:
    labels = ops.stop_gradient(ops.cast(labels, logits.dtype))
    return ops.softmax_cross_entropy_with_logits(
        labels * (1 - smoothing) + smoothing / labels.shape[-1], logits
    )


def softmax_cross_entropy(
    onehot_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    losses = _softmax_losses(onehot_labels, converted(logits), label_smoothing)
    return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


@fused
def squeezed_to(value: Tensor, model: Tensor, fewer: int = 0) -> Tensor:
    """Drop a last axis of size 1 that `value` has beyond the rank of `model`, less `fewer`."""
    is_extra = value.ndim == model.ndim - fewer + 1 and value.ndim and value.shape[-1] == 1
    return ops.squeeze(value, -1) if is_extra else value


def sparse_softmax_cross_entropy(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = _USUAL,
) -> Node:
    logits = converted(logits)
    losses = ops.sparse_softmax_cross_entropy_with_logits(squeezed_to(converted(labels), logits, 1), logits)
    return compute_weighted_loss(
        losses, squeezed_to(converted(weights), losses), scope, loss_collection, reduction
    )


def get_losses(scope: str | None = None, loss_collection: str = GraphKeys.LOSSES) -> list[Node]:
    return get_default_graph().get_collection(loss_collection, scope)


def get_regularization_losses(scope: str | None = None) -> list[Node]:
    return get_default_graph().get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


def get_regularization_loss(scope: str | None = None, name: str | None = None) -> Node:
    losses = get_regularization_losses(scope)
    return ops.add_n(losses) if losses else converted(0.0)


def get_total_loss(
    add_regularization_losses: bool = True, name: str | None = None, scope: str | None = None
) -> Node:
    return ops.add_n(
        get_losses(scope) + (get_regularization_losses(scope) if add_regularization_losses else [])
    )
