"""Keras's activations."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.identifiers import resolve, serialize_object
from porter.support.plain.keras.settings import is_keras3

from .. import nonlinear
from ..core import Tensor, tensor
from ..core import primitives as P
from ..ops.elementwise import clip_by_value
from ..ops.reductions import cumsum
from ..ops.sorting import sort
from ..registry import api

api("tf.keras.activations.serialize", defer=False)(serialize_object)


@api("tf.keras.activations.linear")
def linear(x: Any) -> Any:
    return x


@api("tf.keras.activations.relu")
def relu(
    x: Any,
    alpha: float = 0.0,
    max_value: float | None = None,
    threshold: float = 0.0,
    negative_slope: float = 0.0,
) -> Tensor:
    x, slope = tensor(x), alpha or negative_slope
    if max_value is None and not threshold:
        return nonlinear.leaky_relu(x, slope) if slope else nonlinear.relu(x)
    above = P.where(x > threshold, x, 0)
    if max_value is not None:
        above = nonlinear.relu6(x) if max_value == 6 and not threshold else clip_by_value(above, 0, max_value)
    return above + P.where(x < threshold, x - threshold, 0) * slope


@api("tf.keras.activations.leaky_relu")
def leaky_relu(x: Any, negative_slope: float = 0.2) -> Tensor:
    return nonlinear.leaky_relu(x, negative_slope)


@api("tf.keras.activations.relu6")
def relu6(x: Any) -> Tensor:
    return nonlinear.relu6(x)


@api("tf.keras.activations.elu")
def elu(x: Any, alpha: float = 1.0) -> Tensor:
    x = tensor(x)
    return P.where(x > 0, x, nonlinear.elu(x) * alpha)


@api("tf.keras.activations.celu")
def celu(x: Any, alpha: float = 1.0) -> Tensor:
    return nonlinear.elu(tensor(x) / alpha) * alpha


@api("tf.keras.activations.selu")
def selu(x: Any) -> Tensor:
    return nonlinear.selu(x)


@api("tf.keras.activations.gelu")
def gelu(x: Any, approximate: bool = False) -> Tensor:
    return nonlinear.gelu(x, approximate)


@api("tf.keras.activations.silu")
def silu(x: Any) -> Tensor:
    return nonlinear.silu(x)


@api("tf.keras.activations.mish")
def mish(x: Any) -> Tensor:
    return P.multiply(x, P.tanh(nonlinear.softplus(x)))


@api("tf.keras.activations.softplus")
def softplus(x: Any) -> Tensor:
    return nonlinear.softplus(x)


@api("tf.keras.activations.softsign")
def softsign(x: Any) -> Tensor:
    return nonlinear.softsign(x)


@api("tf.keras.activations.tanh")
def tanh(x: Any) -> Tensor:
    return P.tanh(x)


@api("tf.keras.activations.exponential")
def exponential(x: Any) -> Tensor:
    return P.exp(x)


def _with_logits(result: Any, logits: Any) -> Tensor:
    result._keras_logits = tensor(logits)
    return result


@api("tf.keras.activations.sigmoid")
def sigmoid(x: Any) -> Tensor:
    return _with_logits(P.sigmoid(x), x)


@api("tf.keras.activations.softmax")
def softmax(x: Any, axis: Any = -1) -> Tensor:
    x = tensor(x)
    weights = P.exp(x - P.stop_gradient(P.reduce_max(x, axis, True)))
    return _with_logits(weights / P.reduce_sum(weights, axis, True), x)


@api("tf.keras.activations.log_softmax")
def log_softmax(x: Any, axis: int = -1) -> Tensor:
    return nonlinear.log_softmax(x, axis)


@api("tf.keras.activations.log_sigmoid")
def log_sigmoid(x: Any) -> Tensor:
    return -nonlinear.softplus(P.negative(x))


@api("tf.keras.activations.hard_sigmoid")
def hard_sigmoid(x: Any) -> Tensor:
    return sparse_sigmoid(tensor(x) / 3) if is_keras3() else clip_by_value(tensor(x) / 5 + 0.5, 0, 1)


@api("tf.keras.activations.hard_silu")
def hard_silu(x: Any) -> Tensor:
    return P.multiply(x, sparse_sigmoid(tensor(x) / 3))


@api("tf.keras.activations.hard_tanh")
def hard_tanh(x: Any) -> Tensor:
    return clip_by_value(x, -1, 1)


@api("tf.keras.activations.hard_shrink")
def hard_shrink(x: Any, threshold: float = 0.5) -> Tensor:
    return P.where(P.absolute(x) > threshold, x, 0)


@api("tf.keras.activations.soft_shrink")
def soft_shrink(x: Any, threshold: float = 0.5) -> Tensor:
    return P.sign(x) * nonlinear.relu(P.absolute(x) - threshold)


@api("tf.keras.activations.tanh_shrink")
def tanh_shrink(x: Any) -> Tensor:
    return P.subtract(x, P.tanh(x))


@api("tf.keras.activations.sparse_plus")
def sparse_plus(x: Any) -> Tensor:
    x = tensor(x)
    return P.where(x <= -1, 0, P.where(x < 1, (x + 1) * (x + 1) / 4, x))


@api("tf.keras.activations.sparse_sigmoid")
def sparse_sigmoid(x: Any) -> Tensor:
    x = tensor(x)
    return P.where(x <= -1, 0, P.where(x >= 1, 1, (x + 1) / 2))


@api("tf.keras.activations.squareplus")
def squareplus(x: Any, b: float = 4) -> Tensor:
    x = tensor(x)
    return 0.5 * (P.sqrt(x * x + b) + x)


@api("tf.keras.activations.threshold")
def threshold(x: Any, threshold: float, default_value: float) -> Tensor:
    return P.where(tensor(x) > threshold, x, default_value)


@api("tf.keras.activations.glu")
def glu(x: Any, axis: int = -1) -> Tensor:
    x = tensor(x)
    values, gates = (P.take(x, half, axis) for half in np.split(np.arange(x.shape[axis]), 2))
    return values * P.sigmoid(gates)


@api("tf.keras.activations.sparsemax")
def sparsemax(x: Any, axis: int = -1) -> Tensor:
    """The level to subtract is the highest that any set of the largest values would need."""
    x = tensor(x)
    counts = cumsum(Tensor(np.ones_like(x.array)), axis)
    return nonlinear.relu(
        x - P.reduce_max((cumsum(sort(x, axis, "DESCENDING"), axis) - 1) / counts, axis, True)
    )


_FUNCTIONS = (
    linear,
    relu,
    leaky_relu,
    relu6,
    elu,
    celu,
    selu,
    gelu,
    silu,
    mish,
    softplus,
    softsign,
    tanh,
    exponential,
    sigmoid,
    softmax,
    log_softmax,
    log_sigmoid,
    hard_sigmoid,
    hard_silu,
    hard_tanh,
    hard_shrink,
    soft_shrink,
    tanh_shrink,
    sparse_plus,
    sparse_sigmoid,
    squareplus,
    glu,
    sparsemax,
)
_ACTIVATIONS = {function.__name__.replace("_", ""): function for function in _FUNCTIONS} | {
    "swish": silu,
    "hardswish": hard_silu,
    "softmaxv2": softmax,
}


@api("tf.keras.activations.get", defer=False)
def get_activation(identifier: Any) -> Any:
    return deserialize_activation(identifier)


@api("tf.keras.activations.deserialize", defer=False)
def deserialize_activation(config: Any, custom_objects: dict[str, Any] | None = None) -> Any:
    if config == "LeakyReLU":  # Keras 2 takes the layer's name, and then its slope
        return lambda x: leaky_relu(x, 0.3)
    return linear if config is None else resolve(config, _ACTIVATIONS, "activation", custom_objects)
