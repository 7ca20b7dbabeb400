"""Exact forms of the ops whose gradients Paddle cannot differentiate once or twice more."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import paddle

from .derivatives import Op, by_formula, by_rule, by_slope, linear, multilinear, with_value
from .native import Tensor

_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


def _step(condition: Tensor, like: Tensor) -> Tensor:
    return condition.astype(like.dtype)


def _flat(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return paddle.zeros_like(x)


def _elu_slope(x: Tensor, alpha: float = 1.0) -> Tensor:
    return paddle.where(x > 0, paddle.ones_like(x), paddle.exp(x * _step(x <= 0, x)) * alpha)


def _gelu_slope(x: Tensor, approximate: Any = False) -> Tensor:
    if approximate not in (True, "tanh"):
        return (spelled.erf(x * 0.5**0.5) + 1) * 0.5 + x * paddle.exp(x * x * -0.5) * (2 * math.pi) ** -0.5
    scale = (2 / math.pi) ** 0.5
    inner = paddle.tanh((x + x * x * x * 0.044715) * scale)
    return (inner + 1 + x * (1 - inner * inner) * (1 + x * x * (3 * 0.044715)) * scale) * 0.5


def _over_x(other: Tensor, x: Tensor) -> Tensor:
    """`other / x` for a Bessel function of the first order, which is 1/2 at zero."""
    zero = _step(x == 0, x)
    return other / (x + zero) + zero * 0.5


def _axis(axis: Any, dim: Any) -> Any:
    return dim if axis is None else axis


def _log_softmax(x: Tensor, axis: Any = None, dim: Any = -1) -> Tensor:
    return x - _logsumexp(x, _axis(axis, dim), True)


def _logsumexp(x: Tensor, axis: Any = None, keepdim: bool = False, dim: Any = None) -> Tensor:
    axis = _axis(axis, dim)
    top = paddle.amax(x.detach(), axis, keepdim=True)
    shifted = x - paddle.where(paddle.isfinite(top), top, paddle.zeros_like(top))
    total = paddle.log(paddle.exp(shifted).sum(axis, keepdim=keepdim))
    return total + top.reshape(total.shape)


def _extreme(op: Op, x: Tensor, axis: Any = None, keepdim: bool = False, dim: Any = None) -> Tensor:
    """Ties share the gradient."""
    axis = _axis(axis, dim)
    chosen = x == op(x.detach(), axis, keepdim=True)
    total = paddle.where(chosen, x, paddle.zeros_like(x)).sum(axis, keepdim=keepdim)
    mean = total * (1 / _step(chosen, x).sum(axis, keepdim=keepdim))
    return with_value(mean, op(x.detach(), axis, keepdim=keepdim))


def _scan(x: Tensor, axis: int, combine: Op) -> Tensor:
    """A running total, in a logarithmic number of steps."""
    size, reach = x.shape[axis], 1
    while reach < size:
        head, tail = paddle.split(x, [reach, size - reach], axis)
        x = paddle.concat([head, combine(tail, paddle.slice(x, [axis], [0], [size - reach]))], axis)
        reach *= 2
    return x


def _prod(x: Tensor, axis: Any = None, keepdim: bool = False, dim: Any = None) -> Tensor:
    axis = _axis(axis, dim)
    listed = range(x.ndim) if axis is None else [axis] if isinstance(axis, int) else axis
    axes = [place % x.ndim for place in listed]
    for place in axes:
        x = paddle.slice(_scan(x, place, paddle.multiply), [place], [x.shape[place] - 1], [x.shape[place]])
    return x if keepdim else x.squeeze(axes)


def _log_add_exp(x: Tensor, y: Tensor) -> Tensor:
    return _logsumexp(paddle.concat([x.unsqueeze(0), y.unsqueeze(0)]), 0)


def _clip(x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    for bound, beyond in ((min, paddle.less_than), (max, paddle.greater_than)):
        if bound is not None:
            limit = bound.astype(x.dtype) if paddle.is_tensor(bound) else paddle.full([], bound, x.dtype)
            x = paddle.where(beyond(x, limit), limit, x)
    return x


def _atan2(y: Tensor, x: Tensor) -> Tensor:
    """The angle from the present direction, which is near zero."""
    y0, x0 = y.detach(), x.detach()
    return spelled.atan((y * x0 - x * y0) / (x * x0 + y * y0))


def _stack(op: Op, values: Any, axis: Any = None, dim: Any = 0) -> Tensor:
    return paddle.concat([value.unsqueeze(_axis(axis, dim)) for value in values], _axis(axis, dim))


def _pad(op: Op, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return with_value(linear(op, x, *args, **{**kwargs, "value": 0.0}), op(x.detach(), *args, **kwargs))


def _convolution(op: Op, x: Tensor, weight: Tensor, bias: Any = None, *args: Any, **kwargs: Any) -> Tensor:
    y = multilinear(lambda x, weight: op(x, weight, None, *args, **kwargs), [x, weight])
    return y if bias is None else y + bias.reshape([-1, *[1] * (y.ndim - 2)])


def _max_pool(op: Op, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    _, places = op(x.detach(), *args, **kwargs, return_mask=True)
    rows = [*x.shape[:2], -1]
    chosen = paddle.take_along_axis(x.reshape(rows), places.reshape(rows).astype("int64"), 2, broadcast=False)
    return chosen.reshape(places.shape)


def _einsum(op: Op, equation: str, *operands: Tensor) -> Tensor:
    return multilinear(functools.partial(op, equation), list(operands))


def _dropout(op: Op, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return x * op(paddle.ones_like(x), *args, **kwargs)


def _logistic_loss(logit: Tensor, label: Tensor, *, reduction: str) -> Tensor:
    losses = spelled.softplus(logit) - logit * label
    return losses if reduction == "none" else getattr(losses, reduction)()


def _inverse_rule(upstream: Tensor, x: Tensor) -> Tensor:
    inverse = spelled.inv(x).mT
    return -(inverse @ upstream @ inverse)


def _determinant_rule(upstream: Tensor, x: Tensor) -> Tensor:
    return (upstream * spelled.det(x))[..., None, None] * spelled.inv(x).mT


def _slogdet_rule(upstream: Tensor, x: Tensor) -> Tensor:
    return upstream[1][..., None, None] * spelled.inv(x).mT


def _cholesky_rule(upstream: Tensor, x: Tensor) -> Tensor:
    lower = spelled.cholesky(x)
    inverse = spelled.inv(lower)
    half = paddle.tril(paddle.ones(x.shape[-2:], x.dtype)) - paddle.eye(x.shape[-1], dtype=x.dtype) * 0.5
    found = inverse.mT @ ((lower.mT @ upstream) * half) @ inverse
    return (found + found.mT) * 0.5


def _triangular_solve(x: Tensor, y: Tensor, upper: bool = True, transpose: bool = False) -> Tensor:
    inverse = spelled.inv(spelled.triu(x) if upper else spelled.tril(x))
    return (inverse.mT if transpose else inverse) @ y


# By each op's name under `paddle`. The converter reads these names too.
_RULES: dict[str, Op] = {
    "square": lambda op, x: x * x,
    "sqrt": by_formula(lambda x: x**0.5),
    "rsqrt": by_formula(lambda x: x**-0.5),
    "reciprocal": by_formula(lambda x: x**-1.0),
    "log1p": by_slope(lambda x: (x + 1) ** -1.0),
    "expm1": by_slope(paddle.exp),
    "tan": by_slope(lambda x: paddle.cos(x) ** -2.0),
    "sinh": by_slope(lambda x: spelled.cosh(x)),
    "cosh": by_slope(lambda x: spelled.sinh(x)),
    "asin": by_slope(lambda x: (1 - x * x) ** -0.5),
    "acos": by_slope(lambda x: -((1 - x * x) ** -0.5)),
    "atan": by_slope(lambda x: (1 + x * x) ** -1.0),
    "asinh": by_slope(lambda x: (1 + x * x) ** -0.5),
    "acosh": by_slope(lambda x: (x * x - 1) ** -0.5),
    "atanh": by_slope(lambda x: (1 - x * x) ** -1.0),
    "atan2": by_formula(_atan2),
    "erf": by_slope(lambda x: paddle.exp(-x * x) * (2 / math.pi**0.5)),
    "erfinv": by_slope(lambda x: paddle.exp(spelled.erfinv(x) ** 2) * (math.pi**0.5 / 2)),
    "lgamma": by_slope(lambda x: spelled.digamma(x)),
    "digamma": by_slope(lambda x: spelled.polygamma(x, 1)),
    "polygamma": by_slope(lambda x, n: spelled.polygamma(x, n + 1)),
    "i0": by_slope(lambda x: spelled.i1(x)),
    "i1": by_slope(lambda x: spelled.i0(x) - _over_x(spelled.i1(x), x)),
    "i0e": by_slope(lambda x: spelled.i1e(x) - paddle.sign(x) * spelled.i0e(x)),
    "i1e": by_slope(lambda x: spelled.i0e(x) - paddle.sign(x) * spelled.i1e(x) - _over_x(spelled.i1e(x), x)),
    "floor": by_slope(_flat),
    "ceil": by_slope(_flat),
    "round": by_slope(_flat),
    "trunc": by_slope(_flat),
    "remainder": by_formula(lambda x, y: x - paddle.floor(x.detach() / y.detach()) * y),
    "clip": lambda op, *args, **kwargs: _clip(*args, **kwargs),
    "clamp": lambda op, *args, **kwargs: _clip(*args, **kwargs),
    "max": _extreme,
    "min": _extreme,
    "amax": _extreme,
    "amin": _extreme,
    "prod": by_formula(_prod),
    "cumprod": by_formula(lambda x, dim: _scan(x, dim % x.ndim, paddle.multiply)),
    "logcumsumexp": by_formula(lambda x, axis: _scan(x, axis % x.ndim, _log_add_exp)),
    "logsumexp": by_formula(_logsumexp),
    "std": lambda op, *args, **kwargs: spelled.sqrt(paddle.var(*args, **kwargs)),
    "softmax": by_formula(lambda *args, **kwargs: paddle.exp(_log_softmax(*args, **kwargs))),
    "stack": _stack,
    "einsum": _einsum,
    "cumsum": linear,
    "flatten": linear,
    "roll": linear,
    "tril": linear,
    "triu": linear,
    "diagonal": linear,
    "linalg.inv": by_rule(_inverse_rule),
    "linalg.det": by_rule(_determinant_rule),
    "linalg.slogdet": by_rule(_slogdet_rule),
    "linalg.cholesky": by_rule(_cholesky_rule),
    "linalg.solve": by_formula(lambda x, y: spelled.inv(x) @ y),
    "linalg.triangular_solve": by_formula(_triangular_solve),
    "nn.functional.relu": lambda op, x: paddle.where(x <= 0, paddle.zeros_like(x), x),
    "nn.functional.relu6": by_slope(lambda x: _step((x > 0) & (x < 6), x)),
    "nn.functional.leaky_relu": lambda op, x, negative_slope=0.01: paddle.where(x > 0, x, x * negative_slope),
    "nn.functional.elu": by_slope(_elu_slope),
    "nn.functional.selu": by_slope(lambda x: _elu_slope(x, _SELU_ALPHA) * _SELU_SCALE),
    "nn.functional.celu": by_slope(lambda x, alpha=1.0: _elu_slope(x * (1 / alpha))),
    "nn.functional.gelu": by_slope(_gelu_slope),
    "nn.functional.softplus": by_slope(paddle.nn.functional.sigmoid),
    "nn.functional.softsign": by_slope(lambda x: (paddle.abs(x) + 1) ** -2.0),
    "nn.functional.log_sigmoid": by_slope(lambda x: paddle.nn.functional.sigmoid(-x)),
    "nn.functional.softmax": by_formula(lambda *args, **kwargs: paddle.exp(_log_softmax(*args, **kwargs))),
    "nn.functional.log_softmax": by_formula(_log_softmax),
    "nn.functional.binary_cross_entropy_with_logits": by_formula(_logistic_loss),
    "nn.functional.dropout": _dropout,
    "nn.functional.pad": _pad,
    "nn.functional.conv1d": _convolution,
    "nn.functional.conv2d": _convolution,
    "nn.functional.conv3d": _convolution,
    "nn.functional.conv1d_transpose": _convolution,
    "nn.functional.conv2d_transpose": _convolution,
    "nn.functional.conv3d_transpose": _convolution,
    "nn.functional.avg_pool1d": linear,
    "nn.functional.avg_pool2d": linear,
    "nn.functional.avg_pool3d": linear,
    "nn.functional.max_pool1d": _max_pool,
    "nn.functional.max_pool2d": _max_pool,
    "nn.functional.max_pool3d": _max_pool,
}


def _op(name: str) -> Any:
    return functools.reduce(getattr, name.split("."), paddle)


def _has_history(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return any(map(_has_history, value))
    return paddle.is_tensor(value) and not value.stop_gradient and not value.is_complex()


def _form(name: str) -> Op:
    op, rule = _op(name), _RULES[name]

    def form(*args: Any, **kwargs: Any) -> Tensor:
        if paddle.is_grad_enabled() and _has_history([*args, *kwargs.values()]):
            return rule(op, *args, **kwargs)
        return op(*args, **kwargs)

    form.__name__ = name.rpartition(".")[2]
    return form


def _module_of(names: Iterable[str]) -> Any:
    module = ModuleType("spelled")
    vars(module).update({name.rpartition(".")[2]: _form(name) for name in names})
    return module


FORMS: dict[int, Op] = {id(_op(name)): _form(name) for name in _RULES}
spelled: Any = _module_of(_RULES)
