"""Exact forms of the ops whose gradients Paddle cannot differentiate once or twice more."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from typing import Any

from .dtypes import is_floating
from .kinds import TensorLike
from .native import Tensor, xp
from .operators import divide
from .tensors import tensors


def _with_value(differentiated: Tensor, value: Tensor) -> Tensor:
    """The precise `value`, with the derivatives of a simpler form."""
    return value.detach() + (differentiated - differentiated.detach())


def _relu(x: Tensor) -> Tensor:
    return xp.where(x <= 0, xp.zeros_like(x), x)


def _log1p(x: Tensor) -> Tensor:
    return _with_value(xp.log(x + 1), xp.log1p(x))


def _expm1(x: Tensor) -> Tensor:
    return _with_value(xp.exp(x), xp.expm1(x))


def _elu(x: Tensor, alpha: float = 1.0) -> Tensor:
    return xp.where(x > 0, x, _expm1(x - _relu(x)) * alpha)


def _log_softmax(x: Tensor, axis: int | None = -1) -> Tensor:
    axis = -1 if axis is None else axis
    shifted = x - xp.amax(x.detach(), axis, keepdim=True)
    return shifted - xp.log(xp.exp(shifted).sum(axis, keepdim=True))


def _clip(x: Tensor, min: TensorLike, max: TensorLike) -> Tensor:
    x, low, high = tensors(x, min, max)
    return xp.where(x < low, low, xp.where(x > high, high, x))


def _divide(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    if not is_floating(x.dtype):
        return divide(x, y)
    return _with_value(x * y**-1.0, x / y) if y.requires_grad else x * (1 / y)


def _power(x: TensorLike, y: TensorLike) -> Tensor:
    if isinstance(y, (int, float)):
        return x**y
    x, y = tensors(x, y)
    if y.requires_grad:
        return _with_value(xp.exp(y * xp.log(x)), x**y)
    return x ** y.item() if y.ndim == 0 else x**y


def _operator(x: Any, symbol: str, y: Any) -> Tensor:
    return {"/": _divide, "**": _power}[symbol](x, y)


def _flatten(x: Tensor, start_axis: int = 0) -> Tensor:
    return x.reshape([*x.shape[:start_axis], math.prod(x.shape[start_axis:])])


def _all_watched(join: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Paddle differentiates the gradient of a join only if every part takes a gradient."""

    def form(values: Any, *args: Any, **kwargs: Any) -> Tensor:
        parts = [part if part.requires_grad else part.detach() for part in tensors(*values)]
        for part in parts:
            part.requires_grad = is_floating(part.dtype)
        return join(parts, *args, **kwargs)

    return form


_FORMS: dict[str, Callable[..., Tensor]] = {
    "square": lambda x: x * x,
    "sqrt": lambda x: x**0.5,
    "rsqrt": lambda x: x**-0.5,
    "reciprocal": lambda x: x**-1.0,
    "divide": _divide,
    "pow": _power,
    "power": _power,
    "/": _operator,
    "**": _operator,
    "log1p": _log1p,
    "expm1": _expm1,
    "tan": lambda x: xp.sin(x) * xp.cos(x) ** -1.0,
    "sinh": lambda x: _with_value((xp.exp(x) - xp.exp(-x)) * 0.5, xp.sinh(x)),
    "cosh": lambda x: (xp.exp(x) + xp.exp(-x)) * 0.5,
    "relu": _relu,
    "relu6": lambda x: xp.where(x >= 6, xp.full_like(x, 6), _relu(x)),
    "elu": _elu,
    "selu": lambda x: _elu(x, 1.6732632423543772) * 1.0507009873554805,
    "softplus": lambda x: _relu(x) + _log1p(xp.exp(x - _relu(x) * 2)),
    "softsign": lambda x: x * (xp.abs(x) + 1) ** -1.0,
    "softmax": lambda x, axis=-1: xp.exp(_log_softmax(x, axis)),
    "log_softmax": _log_softmax,
    "clip": _clip,
    "clip_by_value": _clip,
    "flatten": _flatten,
}


def differentiable_form(
    name: str, function: Callable[..., Any], args: Any, kwargs: Any
) -> Callable[..., Any]:
    """A function to call in place of `function`, the op of that name, with arguments like these."""
    if name in ("concat", "cat", "stack"):
        return _all_watched(function)
    try:
        inspect.signature(_FORMS[name]).bind(*args, **kwargs)
    except (KeyError, TypeError):
        return function
    return _FORMS[name]
