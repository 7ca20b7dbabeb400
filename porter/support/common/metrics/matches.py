"""The accuracy functions: 1 where a prediction is right, and 0 elsewhere."""

from __future__ import annotations

from ...plain.keras.settings import floatx, is_keras3
from ..affine import in_top_k
from ..kinds import TensorLike
from ..losses.weighting import aligned
from ..native import Tensor, convert, xp
from ..tensors import tensor


def accuracy(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = tensor(y_true), tensor(y_pred)
    if is_keras3():
        y_true, y_pred = aligned(convert(y_true, y_pred.dtype), y_pred)
    elif y_true.shape != y_pred.shape:
        raise ValueError(
            f"labels of shape {tuple(y_true.shape)} do not fit predictions of {tuple(y_pred.shape)}"
        )
    return tensor(y_true == convert(y_pred, y_true.dtype), floatx())


def binary_matches(y_true: TensorLike, y_pred: TensorLike, threshold: float = 0.5) -> Tensor:
    y_true, y_pred = tensor(y_true), tensor(y_pred)
    if is_keras3():
        y_true, y_pred = aligned(y_true, y_pred)
    return tensor(y_true == convert(y_pred > threshold, y_true.dtype), floatx())


def binary_accuracy(y_true: TensorLike, y_pred: TensorLike, threshold: float = 0.5) -> Tensor:
    matches = binary_matches(y_true, y_pred, threshold)
    return matches if is_keras3() else matches.mean(-1)


def sparse_categorical_accuracy(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    y_true, y_pred = tensor(y_true), tensor(y_pred)
    chosen = convert(xp.argmax(y_pred, -1), y_true.dtype)
    if y_true.ndim == y_pred.ndim:
        y_true = y_true.reshape(chosen.shape)
    return tensor(y_true == chosen, floatx())


def categorical_accuracy(y_true: TensorLike, y_pred: TensorLike) -> Tensor:
    return sparse_categorical_accuracy(xp.argmax(tensor(y_true, floatx()), -1), y_pred)


def sparse_top_k_categorical_accuracy(
    y_true: TensorLike, y_pred: TensorLike, k: int = 5, from_sorted_ids: bool = False
) -> Tensor:
    y_true, y_pred = tensor(y_true), tensor(y_pred)
    labels, rows = y_true.reshape([-1]), y_pred.reshape([-1, y_pred.shape[-1]])
    found = (
        (convert(labels, rows.dtype)[:, None] == rows[:, :k]).any(1)
        if from_sorted_ids
        else in_top_k(labels, rows, k)
    )
    return tensor(found, floatx()).reshape(y_true.shape)


def top_k_categorical_accuracy(y_true: TensorLike, y_pred: TensorLike, k: int = 5) -> Tensor:
    return sparse_top_k_categorical_accuracy(xp.argmax(tensor(y_true, floatx()), -1), y_pred, k)
