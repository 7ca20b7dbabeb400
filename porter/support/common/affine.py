"""Biases, dense products, and the statistics of their outputs."""

from __future__ import annotations

from ..plain.windows import is_channels_first
from .kinds import TensorLike
from .native import F, Tensor, convert, xp
from .tensors import tensor, tensors


def bias_add(value: TensorLike, bias: TensorLike, data_format: str | None = None) -> Tensor:
    x, bias = tensors(value, bias)
    return x + (bias.reshape([-1] + [1] * (x.ndim - 2)) if is_channels_first(data_format) else bias)


def xw_plus_b(x: TensorLike, weights: TensorLike, biases: TensorLike) -> Tensor:
    x, weights, biases = tensors(x, weights, biases)
    return x @ weights + biases


def relu_layer(x: TensorLike, weights: TensorLike, biases: TensorLike) -> Tensor:
    return F.relu(xw_plus_b(x, weights, biases))


def zero_fraction(value: TensorLike) -> Tensor:
    return convert(tensor(value) == 0, xp.float32).mean()


def in_top_k(targets: TensorLike, predictions: TensorLike, k: TensorLike) -> Tensor:
    """Classes that tie with the k-th all count. A row that is not finite never does."""
    scores, labels = tensor(predictions).detach(), tensor(targets, xp.int64)
    known = xp.clip(labels, 0, scores.shape[1] - 1)
    better = (scores > xp.take_along_dim(scores, known.unsqueeze(1), 1)).sum(1)
    return (better < int(k)) & (known == labels) & xp.isfinite(scores).all(1)
