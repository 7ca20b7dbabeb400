"""The accuracy functions."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.settings import floatx, is_keras3

from ...core import Tensor, array, tensor
from ...cross_entropy import in_top_k
from ...registry import api
from ..losses.base import cast, same_rank


def accuracy(y_true: Any, y_pred: Any) -> Tensor:
    t, p = tensor(y_true), tensor(y_pred)
    t, p = same_rank(cast(t, p.dtype), p) if is_keras3() else (t, cast(p, t.dtype))
    if not is_keras3() and t.shape != p.shape:
        raise ValueError(f"labels of shape {t.shape} do not fit predictions of shape {p.shape}")
    return cast(t.array == p.array, floatx())


def binary_matches(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Tensor:
    t, p = same_rank(tensor(y_true), tensor(y_pred)) if is_keras3() else (y_true, y_pred)
    return cast(array(t) == (array(p) > threshold), floatx())


@api("tf.keras.metrics.binary_accuracy")
def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Tensor:
    matches = binary_matches(y_true, y_pred, threshold)
    return matches if is_keras3() else cast(matches.array.mean(-1), floatx())


@api("tf.keras.metrics.sparse_categorical_accuracy")
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    labels, scores = array(y_true), array(y_pred)
    return cast((labels.squeeze(-1) if labels.ndim == scores.ndim else labels) == scores.argmax(-1), floatx())


@api("tf.keras.metrics.categorical_accuracy")
def categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    return sparse_categorical_accuracy(array(y_true).argmax(-1), y_pred)


@api("tf.keras.metrics.sparse_top_k_categorical_accuracy")
def sparse_top_k_categorical_accuracy(
    y_true: Any, y_pred: Any, k: int = 5, from_sorted_ids: bool = False
) -> Tensor:
    labels = array(y_true)
    scores = array(y_pred).reshape(labels.size, -1)
    if from_sorted_ids:
        found = (scores[:, :k] == labels.reshape(-1, 1)).any(1)
    else:
        found = in_top_k(labels.ravel().astype("int32"), scores, k).array
    return cast(found.reshape(labels.shape), floatx())


@api("tf.keras.metrics.top_k_categorical_accuracy")
def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
    return sparse_top_k_categorical_accuracy(array(y_true).argmax(-1), y_pred, k)
