"""The third layer of the autograd: how a numpy function and its gradient rules become an op."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .recording import OPEN, record
from .tensor import Tensor, tensors

Rule = Callable[..., Any]


def primitive(*rules: Rule | None) -> Callable[[Callable[..., Any]], Callable[..., Tensor]]:
    """Make an op of a function on arrays, with a rule for each leading parameter that is a tensor.

    Those parameters share one dtype. A rule is called as `rule(g, result, *arguments)` and is written
    in ops, so that it can be differentiated in turn. None stands for a parameter with no gradient.
    """
    count, differentiable = len(rules), any(rules)

    def decorate(forward: Callable[..., Any]) -> Callable[..., Tensor]:
        signature = inspect.signature(forward)
        arity = len(signature.parameters)

        @functools.wraps(forward)
        def op(*args: Any, **kwargs: Any) -> Tensor:
            if kwargs or len(args) != arity:
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                args = bound.args
            inputs, settings = tensors(*args[:count]), args[count:]
            with np.errstate(all="ignore"):
                result = Tensor(forward(*[x.array for x in inputs], *settings))

            def backward(incoming: list[Tensor], wanted: list[bool]) -> list[Any]:
                return [
                    unbroadcast(rule(incoming[0], result, *inputs, *settings), x) if rule and needed else None
                    for rule, x, needed in zip(rules, inputs, wanted)
                ]

            if OPEN and differentiable:
                record((result,), inputs, backward)
            return result

        return op

    return decorate


def unbroadcast(gradient: Any, like: Tensor) -> Any:
    """Sum a gradient over the axes along which `like` was broadcast."""
    if not isinstance(gradient, Tensor) or gradient.array.shape == like.array.shape:
        return gradient
    return sum_to(gradient, like.array.shape)


@primitive(lambda g, y, x, shape: broadcast_to(g, x.array.shape))
def sum_to(x: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    padded = (1,) * (x.ndim - len(shape)) + tuple(shape)
    axes = tuple(axis for axis, size in enumerate(padded) if size == 1)
    return x.sum(axes, dtype=x.dtype).reshape(shape)


@primitive(lambda g, y, x, shape: g)
def broadcast_to(x: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.broadcast_to(x, tuple(shape))
