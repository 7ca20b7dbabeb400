"""The activations of tf.nn."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .core import (
    Tensor,
    ints,
    primitive,
    tensor,
)
from .core import primitives as P
from .registry import api

_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


@api("tf.nn.relu")
@primitive(lambda g, r, x: P.where(x.array > 0, g, 0))
def relu(features: np.ndarray) -> np.ndarray:
    return np.maximum(features, 0)


@api("tf.nn.relu6")
@primitive(lambda g, r, x: P.where((x.array > 0) & (x.array < 6), g, 0))
def relu6(features: np.ndarray) -> np.ndarray:
    return np.clip(features, 0, 6)


@api("tf.nn.leaky_relu")
def leaky_relu(features: Any, alpha: Any = 0.2) -> Tensor:
    x = tensor(features)
    x = x if x.dtype.is_floating else P.cast(x, "float32")
    return P.where(x.array > 0, x, x * float(alpha))


@api("tf.nn.crelu", "tf.compat.v1.nn.crelu")
def crelu(features: Any, axis: int = -1) -> Tensor:
    x = tensor(features)
    return relu(P.concat([x, -x], ints(axis)))


@api("tf.nn.elu")
@primitive(lambda g, r, x: g * P.where(x.array > 0, 1, r + 1))
def elu(features: np.ndarray) -> np.ndarray:
    return np.where(features > 0, features, np.expm1(features))


@api("tf.nn.selu")
def selu(features: Any) -> Tensor:
    x = tensor(features)
    return _SELU_SCALE * P.where(x.array >= 0, x, _SELU_ALPHA * elu(x))


@api("tf.math.softplus")
@primitive(lambda g, r, x: g * P.sigmoid(x))
def softplus(features: np.ndarray) -> np.ndarray:
    return np.logaddexp(features, 0)


@api("tf.nn.softsign")
def softsign(features: Any) -> Tensor:
    x = tensor(features)
    return x / (1 + abs(x))


@primitive(lambda g, r, x: g * P.exp(-0.5 * x * x) / math.sqrt(2 * math.pi))
def _normal_cdf(x: np.ndarray) -> np.ndarray:
    return np.asarray(np.frompyfunc(math.erfc, 1, 1)(x / -math.sqrt(2)) / 2, x.dtype)


@api("tf.nn.gelu")
def gelu(features: Any, approximate: bool = False) -> Tensor:
    x = tensor(features)
    return x * (
        P.sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x * x * x)) if approximate else _normal_cdf(x)
    )


@api("tf.nn.silu")
def silu(features: Any, beta: Any = 1.0) -> Tensor:
    x = tensor(features)
    return x * P.sigmoid(x * beta)


@api("tf.nn.softmax")
def softmax(logits: Any, axis: Any = None) -> Tensor:
    x, axis = tensor(logits), -1 if axis is None else ints(axis)
    weights = P.exp(x - x.array.max(axis, keepdims=True))
    return weights / P.reduce_sum(weights, axis, True)


@api("tf.nn.log_softmax")
def log_softmax(logits: Any, axis: Any = None) -> Tensor:
    x, axis = tensor(logits), -1 if axis is None else ints(axis)
    x = x - x.array.max(axis, keepdims=True)
    return x - P.log(P.reduce_sum(P.exp(x), axis, True))
