"""The activations of tf.nn. Paddle's are spelled out where its own have other values or gradients."""

from __future__ import annotations

import math

from .kinds import TensorLike
from .layout import in_memory_order
from .native import TARGET, F, Tensor, convert, xp
from .tensors import ints, tensor, tensors


def relu(features: TensorLike) -> Tensor:
    x = tensor(features)
    return in_memory_order(F.relu, x) if x.is_floating_point() else xp.maximum(x, xp.zeros_like(x))


def relu6(features: TensorLike) -> Tensor:
    x = tensor(features)
    return F.relu6(x) if x.is_floating_point() else xp.clip(x, 0, 6)


def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2) -> Tensor:
    x = tensor(features)
    x = x if x.is_floating_point() else convert(x, xp.float32)
    if TARGET == "torch":
        return F.leaky_relu(x, float(alpha))
    # Paddle's own has slope 1 at zero, where TensorFlow's has alpha.
    slope = float(alpha)
    return in_memory_order(lambda x: x * (convert(x > 0, x.dtype) * (1 - slope) + slope), x)


def crelu(features: TensorLike, axis: int = -1) -> Tensor:
    x = tensor(features)
    return relu(xp.cat([x, -x], ints(axis)))


def gelu(features: TensorLike, approximate: bool = False) -> Tensor:
    x = tensor(features)
    if TARGET == "torch":
        return F.gelu(x, approximate="tanh" if approximate else "none")
    if approximate:
        return 0.5 * x * (1 + xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return F.gelu(x)


def silu(features: TensorLike, beta: TensorLike = 1.0) -> Tensor:
    if isinstance(beta, (int, float)) and beta == 1:
        return F.silu(tensor(features))
    x, beta = tensors(features, beta)
    return x * F.sigmoid(beta * x)


def shifted_down(logits: Tensor, axis: int) -> Tensor:
    # Paddle broadcasts a sum faster than a difference.
    return logits + -xp.amax(logits.detach(), axis, True)


def softmax(logits: TensorLike, axis: int | None = None) -> Tensor:
    x, axis = tensor(logits), -1 if axis is None else ints(axis)
    if TARGET == "torch":
        return xp.softmax(x, axis)
    # Paddle's own has no second derivative.
    weights = xp.exp(shifted_down(x, axis))
    return weights / weights.sum(axis, keepdim=True)


def log_softmax(logits: TensorLike, axis: int | None = None) -> Tensor:
    x, axis = tensor(logits), -1 if axis is None else ints(axis)
    if TARGET == "torch":
        return xp.log_softmax(x, axis)
    # Paddle's own stops at -64.
    shifted = shifted_down(x, axis)
    return shifted - xp.log(xp.exp(shifted).sum(axis, keepdim=True))


def elu(features: TensorLike) -> Tensor:
    return F.elu(tensor(features))


def selu(features: TensorLike) -> Tensor:
    x = tensor(features)
    # At zero the targets' own has the slope of the negative side, and TensorFlow's that of the positive.
    return 1.0507009873554805 * xp.where(x < 0, F.elu(x, 1.6732632423543772), x)


def softplus(features: TensorLike) -> Tensor:
    return F.softplus(tensor(features))


def softsign(features: TensorLike) -> Tensor:
    return F.softsign(tensor(features))
