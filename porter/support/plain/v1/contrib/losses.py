"""slim's losses, which take the predictions first, and losses over sequences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...graph.nodes import Node
from ...keras.host import Tensor
from .. import losses, ops
from ..calls import converted, fused


@fused
def _per_example(weights: Any, rank: int) -> Tensor:
    """slim's weights go with the leading axes."""
    weights = converted(weights)
    if weights.ndim == rank + 1:
        return ops.squeeze(weights, -1)
    return ops.reshape(weights, [*weights.shape, *[1] * (rank - weights.ndim)]) if weights.ndim else weights


def slim_softmax_cross_entropy(
    logits: Any, onehot_labels: Any, weights: Any = 1.0, label_smoothing: float = 0, scope: str | None = None
) -> Node:
    """Unlike the loss of tf.losses, this is for a batch of vectors only."""
    return losses.softmax_cross_entropy(
        onehot_labels, logits, _per_example(weights, 1), label_smoothing, scope
    )


def slim_sparse_softmax_cross_entropy(
    logits: Any, labels: Any, weights: Any = 1.0, scope: str | None = None
) -> Node:
    return losses.sparse_softmax_cross_entropy(labels, logits, weights, scope)


def slim_sigmoid_cross_entropy(
    logits: Any,
    multi_class_labels: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
) -> Node:
    weights = _per_example(weights, len(logits.shape))
    return losses.sigmoid_cross_entropy(multi_class_labels, logits, weights, label_smoothing, scope)


def slim_mean_squared_error(
    predictions: Any, labels: Any = None, weights: Any = 1.0, scope: str | None = None
) -> Node:
    return losses.mean_squared_error_v1(
        labels, predictions, _per_example(weights, len(predictions.shape)), scope
    )


def slim_absolute_difference(
    predictions: Any, labels: Any = None, weights: Any = 1.0, scope: str | None = None
) -> Node:
    return losses.absolute_difference(
        labels, predictions, _per_example(weights, len(predictions.shape)), scope
    )


def slim_log_loss(
    predictions: Any, labels: Any = None, weights: Any = 1.0, epsilon: float = 1e-7, scope: str | None = None
) -> Node:
    return losses.log_loss(labels, predictions, _per_example(weights, len(predictions.shape)), epsilon, scope)


def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Callable[..., Node] | None = None,
) -> Node:
    if (average_across_timesteps and sum_over_timesteps) or (average_across_batch and sum_over_batch):
        raise ValueError("an axis is either averaged or summed")
    logits, weights = converted(logits), converted(weights)
    if softmax_loss_function is None:
        each = ops.sparse_softmax_cross_entropy_with_logits(targets, logits)
    else:
        rows = ops.reshape(logits, [-1, ops.shape(logits)[2]])
        each = ops.reshape(
            softmax_loss_function(labels=ops.reshape(targets, [-1]), logits=rows), ops.shape(weights)
        )
    averaged = [
        axis for axis, wanted in enumerate((average_across_batch, average_across_timesteps)) if wanted
    ]
    axes = averaged or [axis for axis, wanted in enumerate((sum_over_batch, sum_over_timesteps)) if wanted]
    if not axes:
        return each * weights
    size = ops.reduce_sum(weights if averaged else losses.is_nonzero(weights), axes)
    return ops.divide_no_nan(ops.reduce_sum(each * weights, axes), size)


def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: Callable[..., Node] | None = None,
) -> Node:
    def loss(labels: Any, scores: Any) -> Any:
        if softmax_loss_function is not None:
            return softmax_loss_function(labels=labels, logits=scores)
        return ops.sparse_softmax_cross_entropy_with_logits(ops.reshape(labels, [-1]), scores)

    total = ops.add_n(
        [loss(y, scores) * weight for scores, y, weight in zip(logits, targets, weights, strict=True)]
    )
    return total / (ops.add_n(list(weights)) + 1e-12) if average_across_timesteps else total


def legacy_sequence_loss(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Callable[..., Node] | None = None,
) -> Node:
    each = sequence_loss_by_example(logits, targets, weights, average_across_timesteps, softmax_loss_function)
    total = ops.reduce_sum(each)
    return total / ops.cast(ops.shape(targets[0])[0], total.dtype) if average_across_batch else total
