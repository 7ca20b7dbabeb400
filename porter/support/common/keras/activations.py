"""Keras's activations. Softmax and sigmoid leave their logits on the result, for the losses."""

from __future__ import annotations

from typing import Any

from ...plain.keras.identifiers import resolve
from ...plain.keras.settings import is_keras3
from .. import nonlinear
from ..elementwise import fill_where
from ..kinds import IntsLike, TensorFunction, TensorLike
from ..native import F, Tensor, convert, xp
from ..tensors import tensor


def linear(x: Any) -> Any:
    return x


def relu(
    x: TensorLike,
    alpha: float = 0.0,
    max_value: float | None = None,
    threshold: float = 0.0,
    negative_slope: float = 0.0,
) -> Tensor:
    slope = float(alpha or negative_slope)
    if max_value is None and not threshold:
        return nonlinear.leaky_relu(x, slope) if slope else nonlinear.relu(x)
    x = tensor(x)
    if max_value == 6 and not threshold:
        y = F.relu6(x)
    else:
        y = x * convert(x > threshold, x.dtype)
        y = y if max_value is None else xp.clamp(y, 0.0, float(max_value))
    return y - slope * F.relu(threshold - x) if slope else y


def leaky_relu(x: TensorLike, negative_slope: float = 0.2) -> Tensor:
    return nonlinear.leaky_relu(x, negative_slope)


def relu6(x: TensorLike) -> Tensor:
    return nonlinear.relu6(x)


def elu(x: TensorLike, alpha: float = 1.0) -> Tensor:
    return F.elu(tensor(x), float(alpha))


def celu(x: TensorLike, alpha: float = 1.0) -> Tensor:
    return F.celu(tensor(x), float(alpha))


def selu(x: TensorLike) -> Tensor:
    return nonlinear.selu(x)


def gelu(x: TensorLike, approximate: bool = False) -> Tensor:
    return nonlinear.gelu(x, approximate)


def silu(x: TensorLike) -> Tensor:
    return F.silu(tensor(x))


def mish(x: TensorLike) -> Tensor:
    x = tensor(x)
    return x * xp.tanh(F.softplus(x))


def softplus(x: TensorLike) -> Tensor:
    return F.softplus(tensor(x))


def softsign(x: TensorLike) -> Tensor:
    return F.softsign(tensor(x))


def tanh(x: TensorLike) -> Tensor:
    return xp.tanh(tensor(x))


def exponential(x: TensorLike) -> Tensor:
    return xp.exp(tensor(x))


def sigmoid(x: TensorLike) -> Tensor:
    x = tensor(x)
    y = F.sigmoid(x)
    y._keras_logits = x
    return y


def softmax(x: TensorLike, axis: IntsLike = -1) -> Tensor:
    x = tensor(x)
    if isinstance(axis, int):
        y = nonlinear.softmax(x, axis)
    else:
        axes = list(range(x.ndim) if axis is None else axis)
        weights = xp.exp(x - xp.amax(x.detach(), axes, True))
        y = weights / weights.sum(axes, keepdim=True)
    y._keras_logits = x
    return y


def log_softmax(x: TensorLike, axis: int = -1) -> Tensor:
    return nonlinear.log_softmax(x, axis)


def log_sigmoid(x: TensorLike) -> Tensor:
    return -F.softplus(-tensor(x))


def hard_sigmoid(x: TensorLike) -> Tensor:
    x = tensor(x)
    return F.relu6(x + 3) / 6 if is_keras3() else xp.clamp(0.2 * x + 0.5, 0.0, 1.0)


def hard_silu(x: TensorLike) -> Tensor:
    x = tensor(x)
    return x * F.relu6(x + 3) / 6


def hard_tanh(x: TensorLike) -> Tensor:
    return xp.clamp(tensor(x), -1.0, 1.0)


def hard_shrink(x: TensorLike, threshold: float = 0.5) -> Tensor:
    x = tensor(x)
    return fill_where(x.abs() <= threshold, 0, x)


def soft_shrink(x: TensorLike, threshold: float = 0.5) -> Tensor:
    x = tensor(x)
    return x - xp.clamp(x, -float(threshold), float(threshold))


def tanh_shrink(x: TensorLike) -> Tensor:
    x = tensor(x)
    return x - xp.tanh(x)


def sparse_plus(x: TensorLike) -> Tensor:
    x = tensor(x)
    return xp.where(x < 1, F.relu(x + 1) ** 2 / 4, x)


def sparse_sigmoid(x: TensorLike) -> Tensor:
    return F.relu6(3 * (tensor(x) + 1)) / 6


def squareplus(x: TensorLike, b: float = 4) -> Tensor:
    x = tensor(x)
    return (x + xp.sqrt(x * x + b)) / 2


def threshold(x: TensorLike, threshold: float, default_value: float) -> Tensor:
    x = tensor(x)
    return fill_where(x <= threshold, default_value, x)


def glu(x: TensorLike, axis: int = -1) -> Tensor:
    return F.glu(tensor(x), axis)


def sparsemax(x: TensorLike, axis: int = -1) -> Tensor:
    x = xp.moveaxis(tensor(x), axis, -1)
    ordered = xp.take_along_dim(x, xp.argsort(-x.detach(), -1), -1)
    ranks = xp.arange(1, x.shape[-1] + 1, dtype=x.dtype)
    inside = convert(ordered * ranks > xp.cumsum(ordered, -1) - 1, x.dtype)
    level = ((ordered * inside).sum(-1, keepdim=True) - 1) / inside.sum(-1, keepdim=True)
    return xp.moveaxis(F.relu(x - level), -1, axis)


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


def get_activation(identifier: Any) -> TensorFunction:
    return deserialize_activation(identifier)


def deserialize_activation(config: Any, custom_objects: dict[str, Any] | None = None) -> TensorFunction:
    if config == "LeakyReLU":  # Keras 2 takes the layer's name, and then its slope
        return lambda x: leaky_relu(x, 0.3)
    return linear if config is None else resolve(config, _ACTIVATIONS, "activation", custom_objects)
