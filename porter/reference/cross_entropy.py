"""The losses of tf.nn, and the dense products that feed them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from porter.support.plain.windows import is_channels_first

from .core import (
    InvalidArgumentError,
    Tensor,
    array,
    ints,
    primitive,
    tensor,
    tensors,
)
from .core import primitives as P
from .nonlinear import log_softmax, relu, softmax, softplus
from .registry import api


def _check_shapes(labels: Sequence[int], wanted: Sequence[int]) -> None:
    if tuple(labels) != tuple(wanted):
        raise ValueError(f"the labels have shape {tuple(labels)}, where the logits need {tuple(wanted)}")


@primitive(
    lambda g, r, logits, labels, axis: P.expand_dims(g, axis) * (softmax(logits, axis) - labels),
    lambda g, r, logits, labels, axis: P.expand_dims(g, axis) * -log_softmax(logits, axis),
)
def _softmax_loss(logits: np.ndarray, labels: np.ndarray, axis: int) -> np.ndarray:
    """The first rule is TensorFlow's, which takes the labels to sum to one."""
    shifted = logits - logits.max(axis, keepdims=True)
    return (labels * (np.log(np.exp(shifted).sum(axis, keepdims=True)) - shifted)).sum(axis)


@api("tf.nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy_with_logits(labels: Any, logits: Any, axis: int | None = -1) -> Tensor:
    logits = tensor(logits)
    return _softmax_loss(logits, P.cast(labels, logits.dtype), -1 if axis is None else ints(axis))


@api("tf.compat.v1.nn.softmax_cross_entropy_with_logits")
def softmax_cross_entropy_with_logits_v1(
    labels: Any, logits: Any, dim: int = -1, axis: int | None = None
) -> Tensor:
    return softmax_cross_entropy_with_logits(array(labels), logits, dim if axis is None else axis)


@api("tf.nn.sparse_softmax_cross_entropy_with_logits")
def sparse_softmax_cross_entropy_with_logits(labels: Any, logits: Any) -> Tensor:
    logits, ids = tensor(logits), array(labels)
    _check_shapes(ids.shape, logits.array.shape[:-1])
    if ids.size and not 0 <= ids.min() <= ids.max() < logits.shape[-1]:
        raise InvalidArgumentError(f"a label is outside the range [0, {logits.shape[-1]})")
    return -P.index(log_softmax(logits), (*np.indices(ids.shape, sparse=True), ids))


@api("tf.nn.sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy_with_logits(labels: Any, logits: Any) -> Tensor:
    logits, labels = tensors(logits, labels)
    _check_shapes(labels.shape, logits.shape)
    return labels * softplus(-logits) + (1 - labels) * softplus(logits)


@api("tf.nn.weighted_cross_entropy_with_logits")
def weighted_cross_entropy_with_logits(labels: Any, logits: Any, pos_weight: Any) -> Tensor:
    logits, labels, pos_weight = tensors(logits, labels, pos_weight)
    _check_shapes(labels.shape, logits.shape)
    return (1 - labels) * logits + (1 + (pos_weight - 1) * labels) * (softplus(-abs(logits)) + relu(-logits))


@api("tf.nn.log_poisson_loss")
def log_poisson_loss(targets: Any, log_input: Any, compute_full_loss: bool = False) -> Tensor:
    log_rate, count = tensors(log_input, targets)
    loss = P.exp(log_rate) - count * log_rate
    if not compute_full_loss:
        return loss
    stirling = count * (P.log(count) - 1) + P.log(2 * math.pi * count) / 2
    return loss + P.where((count.array < 0) | (count.array > 1), stirling, 0)


@api("tf.nn.l2_loss")
def l2_loss(t: Any) -> Tensor:
    x = tensor(t)
    return 0.5 * P.reduce_sum(x * x)


@api("tf.nn.compute_average_loss")
def compute_average_loss(
    per_example_loss: Any, sample_weight: Any = None, global_batch_size: Any = None
) -> Tensor:
    loss = tensor(per_example_loss)
    if sample_weight is not None:
        weight = P.cast(sample_weight, loss.dtype)
        if weight.ndim and abs(weight.ndim - loss.ndim) == 1:
            weight = weight[..., 0] if weight.ndim > loss.ndim else weight[..., None]
        loss = loss * weight
    count = len(loss) if global_batch_size is None else int(global_batch_size)
    return P.reduce_sum(loss) * (1 / count if count else 0.0)


@api("tf.nn.scale_regularization_loss")
def scale_regularization_loss(regularization_loss: Any) -> Tensor:
    return P.reduce_sum(regularization_loss)


@api("tf.nn.bias_add")
def bias_add(value: Any, bias: Any, data_format: str | None = None) -> Tensor:
    x, bias = tensors(value, bias)
    return x + (bias[:, *[None] * (x.ndim - 2)] if is_channels_first(data_format) else bias)


@api("tf.compat.v1.nn.xw_plus_b")
def xw_plus_b(x: Any, weights: Any, biases: Any) -> Tensor:
    return P.matmul(x, weights) + biases


@api("tf.compat.v1.nn.relu_layer")
def relu_layer(x: Any, weights: Any, biases: Any) -> Tensor:
    return relu(xw_plus_b(x, weights, biases))


@api("tf.math.zero_fraction")
def zero_fraction(value: Any) -> Tensor:
    return Tensor((array(value) == 0).mean(dtype=np.float32))


@api("tf.math.in_top_k", "tf.compat.v1.math.in_top_k")
def in_top_k(targets: Any, predictions: Any, k: Any) -> Tensor:
    found = [
        0 <= label < len(row) and np.isfinite(row).all() and (row > row[label]).sum() < int(k)
        for label, row in zip(array(targets), array(predictions))
    ]
    return Tensor(np.array(found, bool))
