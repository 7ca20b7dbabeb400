"""TensorFlow 1's tf.metrics. Each gives a value and an update, and keeps its totals in local variables."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..errors import InvalidArgumentError
from ..graph.graphs import GraphKeys, get_default_graph
from ..graph.nodes import Node
from ..graph.scopes import variable_scope
from ..graph.state import is_building, is_probing
from ..graph.variables import filled, new_variable
from ..keras.host import Tensor
from . import ops
from .calls import backend, converted, fused
from .losses import is_nonzero, spread, squeezed_to

_EDGE = 1e-7


def _total(name: str, amount: Any, shape: Any = (), dtype: str = "float32") -> tuple[Node, Node]:
    """A running total, and its update."""
    if not (backend() and is_building()):
        raise RuntimeError("tf.metrics needs a graph: use tf.keras.metrics in eager code")
    keys = [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES]
    total = new_variable(filled(0), shape, dtype, name, trainable=False, collections=keys)
    return total, total.assign_add(amount)


def _metric(formula: Callable[..., Any], totals: Any, *collections: Any) -> tuple[Node, Node]:
    value, update = (formula(*side) for side in zip(*totals))
    for keys, node in zip(collections, (value, update)):
        get_default_graph().add_to_collections(keys or (), node)
    return value, update


def _weights_for(values: Tensor, weights: Any) -> Tensor:
    weights = squeezed_to(ops.cast(1.0 if weights is None else weights, values.dtype), values)
    return spread(ops.expand_dims(weights, -1) if 0 < weights.ndim == values.ndim - 1 else weights, values)


@fused
def _weighted_sums(values: Any, weights: Any, axis: Any) -> tuple[Tensor, Tensor]:
    values = ops.cast(values, "float32")
    weights = _weights_for(values, weights)
    return ops.reduce_sum(values * weights, axis), ops.reduce_sum(weights, axis)


def mean_v1(
    values: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "mean"):
        totals = map(_total, ("total", "count"), _weighted_sums(values, weights, None))
        return _metric(ops.divide_no_nan, totals, metrics_collections, updates_collections)


def mean_tensor(
    values: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "mean"):
        sums = zip(("total_tensor", "count_tensor"), _weighted_sums(values, weights, []))
        totals = [_total(label, amount, converted(values).shape) for label, amount in sums]
        return _metric(ops.divide_no_nan, totals, metrics_collections, updates_collections)


def _aligned(labels: Any, predictions: Any) -> tuple[Tensor, Tensor]:
    labels, predictions = converted(labels), converted(predictions)
    labels, predictions = squeezed_to(labels, predictions), squeezed_to(predictions, labels)
    if tuple(labels.shape) != tuple(predictions.shape):
        raise ValueError(
            f"labels have shape {tuple(labels.shape)}, and predictions {tuple(predictions.shape)}"
        )
    return labels, predictions


@fused
def _measured(measure: Callable[..., Any], labels: Any, predictions: Any) -> Tensor:
    labels, predictions = _aligned(labels, predictions)
    return measure(labels, ops.cast(predictions, labels.dtype) if measure is ops.equal else predictions)


def accuracy_v1(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    matches = _measured(ops.equal, labels, predictions)
    return mean_v1(matches, weights, metrics_collections, updates_collections, name or "accuracy")


def mean_absolute_error_metric(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    errors = _measured(lambda y, p: ops.absolute(p - y), labels, predictions)
    return mean_v1(errors, weights, metrics_collections, updates_collections, name or "mean_absolute_error")


def mean_squared_error_metric(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    errors = _measured(lambda y, p: ops.square(p - y), labels, predictions)
    return mean_v1(errors, weights, metrics_collections, updates_collections, name or "mean_squared_error")


def root_mean_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    squared = mean_squared_error_metric(labels, predictions, weights, name=name or "root_mean_squared_error")
    return _metric(ops.sqrt, [squared], metrics_collections, updates_collections)


def percentage_below(
    values: Any,
    threshold: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    below = converted(values) < threshold
    return mean_v1(
        below, weights, metrics_collections, updates_collections, name or "percentage_below_threshold"
    )


# Whether the label, and whether the prediction, is true.
_OUTCOMES = {
    "true_positives": (True, True),
    "false_negatives": (True, False),
    "true_negatives": (False, False),
    "false_positives": (False, True),
}


@fused
def _outcomes(kind: str, labels: Any, predictions: Any, weights: Any, thresholds: Any) -> Tensor:
    """The weighted count of one kind of outcome, or one for each threshold."""
    labels, predictions = _aligned(ops.cast(labels, "bool"), predictions)
    weights = ops.reshape(_weights_for(ops.cast(labels, "float32"), weights), [-1])
    actual, predicted = ops.reshape(labels, [-1]), ops.reshape(ops.cast(predictions, "float32"), [-1])
    if thresholds is None:
        predicted = ops.cast(predicted, "bool")
    elif ops.reduce_all((predicted >= 0) & (predicted <= 1)) or is_probing():
        predicted = predicted > ops.reshape(converted(thresholds, "float32"), [-1, 1])
    else:
        raise InvalidArgumentError("predictions must be in [0, 1]")
    for wanted, flags in zip(_OUTCOMES[kind], (actual, predicted)):
        weights = weights * ops.cast(flags if wanted else ~flags, "float32")
    return ops.reduce_sum(weights, -1)


def _count(
    kind: str, labels: Any, predictions: Any, weights: Any, name: str | None = None
) -> tuple[Node, Node]:
    with variable_scope(name, kind):
        return _total("count", _outcomes(kind, labels, predictions, weights, None))


def _counts(
    kinds: Any, labels: Any, predictions: Any, weights: Any, thresholds: Any
) -> list[tuple[Node, Node]]:
    thresholds = [float(value) for value in thresholds]
    return [
        _total(k, _outcomes(k, labels, predictions, weights, thresholds), [len(thresholds)]) for k in kinds
    ]


def true_positives(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    totals = [_count("true_positives", labels, predictions, weights, name)]
    return _metric(ops.identity, totals, metrics_collections, updates_collections)


def true_negatives(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    totals = [_count("true_negatives", labels, predictions, weights, name)]
    return _metric(ops.identity, totals, metrics_collections, updates_collections)


def false_positives(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    totals = [_count("false_positives", labels, predictions, weights, name)]
    return _metric(ops.identity, totals, metrics_collections, updates_collections)


def false_negatives(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    totals = [_count("false_negatives", labels, predictions, weights, name)]
    return _metric(ops.identity, totals, metrics_collections, updates_collections)


def _share(hits: Any, misses: Any) -> Any:
    return ops.divide_no_nan(hits, hits + misses)


def _smooth_share(hits: Any, misses: Any) -> Any:
    return hits / (_EDGE + hits + misses)


def precision_v1(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "precision"):
        totals = [
            _count(kind, labels, predictions, weights) for kind in ("true_positives", "false_positives")
        ]
        return _metric(_share, totals, metrics_collections, updates_collections)


def precision_at_thresholds(
    labels: Any,
    predictions: Any,
    thresholds: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "precision_at_thresholds"):
        totals = _counts(("true_positives", "false_positives"), labels, predictions, weights, thresholds)
        return _metric(_smooth_share, totals, metrics_collections, updates_collections)


def recall_v1(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "recall"):
        totals = [
            _count(kind, labels, predictions, weights) for kind in ("true_positives", "false_negatives")
        ]
        return _metric(_share, totals, metrics_collections, updates_collections)


def recall_at_thresholds(
    labels: Any,
    predictions: Any,
    thresholds: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "recall_at_thresholds"):
        totals = _counts(("true_positives", "false_negatives"), labels, predictions, weights, thresholds)
        return _metric(_smooth_share, totals, metrics_collections, updates_collections)


def _even_thresholds(count: int, thresholds: Any = None) -> list[float]:
    inner = (
        [place / (count - 1) for place in range(1, count - 1)] if thresholds is None else sorted(thresholds)
    )
    return [-_EDGE, *inner, 1 + _EDGE]


def _interpolated_precision_area(tp: Tensor, fp: Tensor, fn: Tensor) -> Tensor:
    gained, called = tp[:-1] - tp[1:], tp + fp
    slope = ops.divide_no_nan(gained, ops.relu(called[:-1] - called[1:]))
    ratio = ops.divide_no_nan(called[:-1], called[1:])
    growth = ops.log(ops.where(ratio > 0, ratio, ops.ones_like(ratio)))
    area = slope * (gained + (tp[1:] - slope * called[1:]) * growth)
    return ops.reduce_sum(ops.divide_no_nan(area, tp[1:] + fn[1:]))


@fused
def _area(curve: str, method: str, tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
    if curve == "PR" and method == "careful_interpolation":
        return _interpolated_precision_area(tp, fp, fn)
    recall = (tp + 1e-6) / (tp + fn + 1e-6)
    x, y = (fp / (fp + tn + 1e-6), recall) if curve == "ROC" else (recall, (tp + 1e-6) / (tp + fp + 1e-6))
    bound = {"minoring": ops.minimum, "majoring": ops.maximum}.get(method)
    return ops.reduce_sum((x[:-1] - x[1:]) * (bound(y[:-1], y[1:]) if bound else (y[:-1] + y[1:]) / 2))


def auc_v1(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    curve: str = "ROC",
    name: str | None = None,
    summation_method: str = "trapezoidal",
    thresholds: Any = None,
) -> tuple[Node, Node]:
    if curve not in ("ROC", "PR"):
        raise ValueError(f"curve must be ROC or PR, not {curve!r}")
    if summation_method not in ("trapezoidal", "careful_interpolation", "minoring", "majoring"):
        raise ValueError(f"unknown summation_method {summation_method!r}")
    with variable_scope(name, "auc"):
        totals = _counts(
            _OUTCOMES, labels, predictions, weights, _even_thresholds(num_thresholds, thresholds)
        )
        return _metric(
            partial(_area, curve, summation_method), totals, metrics_collections, updates_collections
        )


@fused
def _best_f1(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    precision, recall = _smooth_share(tp, fp), _smooth_share(tp, fn)
    return ops.reduce_max(2 * precision * recall / (precision + recall + _EDGE))


def f1_score_v1(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "f1"):
        kinds = ("true_positives", "false_negatives", "false_positives")
        totals = _counts(kinds, labels, predictions, weights, _even_thresholds(num_thresholds))
        return _metric(_best_f1, totals, metrics_collections, updates_collections)


@fused
def _confusion(labels: Any, predictions: Any, weights: Any, classes: int, dtype: str) -> Tensor:
    labels, predictions = (ops.reshape(ops.cast(value, "int64"), [-1]) for value in (labels, predictions))
    weights = None if weights is None else ops.reshape(ops.cast(weights, dtype), [-1])
    if is_probing():  # made-up labels may name no class
        return ops.zeros([classes, classes], dtype)
    return ops.confusion_matrix(labels, predictions, classes, weights, dtype)


@fused
def _mean_iou(matrix: Tensor) -> Tensor:
    matrix = ops.cast(matrix, "float32")
    hits = ops.reduce_sum(matrix * converted(np.eye(matrix.shape[0]), "float32"), 0)
    union = ops.reduce_sum(matrix, 0) + ops.reduce_sum(matrix, 1) - hits
    return ops.divide_no_nan(
        ops.reduce_sum(ops.divide_no_nan(hits, union)), ops.reduce_sum(is_nonzero(union))
    )


def mean_iou(
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "mean_iou"):
        counts = _confusion(labels, predictions, weights, num_classes, "float64")
        matrix, update = _total("total_confusion_matrix", counts, [num_classes, num_classes], "float64")
        return _metric(
            lambda node: node, [(_mean_iou(matrix), update)], metrics_collections, updates_collections
        )


def mean_per_class_accuracy(
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Node, Node]:
    with variable_scope(name, "mean_accuracy"):
        counts = _confusion(labels, predictions, weights, num_classes, "float32")
        total = _total("total", ops.reduce_sum(counts, 1), [num_classes])
        hits = _total(
            "count", ops.reduce_sum(counts * np.eye(num_classes, dtype=np.float32), 1), [num_classes]
        )
        value, update = map(ops.divide_no_nan, hits, total)
        return _metric(
            lambda node: node, [(ops.reduce_mean(value), update)], metrics_collections, updates_collections
        )


def streaming_accuracy(
    predictions: Any, labels: Any, *args: Any, name: str | None = None, **kwargs: Any
) -> tuple[Node, Node]:
    return accuracy_v1(labels, predictions, *args, **dict(kwargs, name=name))


def streaming_auc(
    predictions: Any, labels: Any, *args: Any, name: str | None = None, **kwargs: Any
) -> tuple[Node, Node]:
    options: Any = dict(kwargs, name=name)
    return auc_v1(labels, predictions, *args, **options)


def streaming_precision(
    predictions: Any, labels: Any, *args: Any, name: str | None = None, **kwargs: Any
) -> tuple[Node, Node]:
    return precision_v1(labels, predictions, *args, **dict(kwargs, name=name))


def streaming_recall(
    predictions: Any, labels: Any, *args: Any, name: str | None = None, **kwargs: Any
) -> tuple[Node, Node]:
    return recall_v1(labels, predictions, *args, **dict(kwargs, name=name))


def streaming_mean_squared_error(
    predictions: Any, labels: Any, *args: Any, name: str | None = None, **kwargs: Any
) -> tuple[Node, Node]:
    return mean_squared_error_metric(labels, predictions, *args, **dict(kwargs, name=name))


def batch_accuracy(predictions: Any, labels: Any, weights: Any = None, name: str | None = None) -> Node:
    total, count = _weighted_sums(_measured(ops.equal, labels, predictions), weights, None)
    return total / count


def aggregate_metric_map(names_to_tuples: dict[str, Any]) -> tuple[dict[str, Node], dict[str, Node]]:
    values, updates = zip(*names_to_tuples.values())
    return dict(zip(names_to_tuples, values)), dict(zip(names_to_tuples, updates))
