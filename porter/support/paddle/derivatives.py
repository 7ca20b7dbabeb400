"""Ways to give a Paddle op derivatives of every order. Each keeps the value that the op's kernel computes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import paddle

from ..plain.orders import SPELLINGS, recording_depth
from .autograd import COPYING, UPSTREAMS, with_backward
from .native import Tensor

Op = Callable[..., Any]


def with_value(differentiated: Tensor, value: Tensor) -> Tensor:
    """The precise `value`, with the derivatives of a simpler form."""
    return with_backward([value], [differentiated], lambda upstream: [upstream])[0]


def by_rule(rule: Op) -> Op:
    """For an op of one tensor. `rule(upstream, x, *other arguments)` is its gradient."""

    def form(op: Op, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        kept = x.clone()  # it leads to the present history of x, whatever a later tape does to x
        value = op(x.detach(), *args, **kwargs)
        return with_backward([value], [x], lambda upstream: [rule(upstream, kept, *args, **kwargs)])[0]

    return form


def by_slope(slope: Op) -> Op:
    """For an elementwise op. `slope(x, *other arguments)` is its derivative."""
    return by_rule(lambda upstream, *args, **kwargs: upstream * slope(*args, **kwargs))


def by_formula(formula: Op) -> Op:
    """For an op that `formula` spells in simpler ones."""

    def form(op: Op, *args: Any, **kwargs: Any) -> Tensor:
        with paddle.no_grad():
            value = op(*args, **kwargs)
        return with_value(formula(*args, **kwargs), value)

    return form


def linear(op: Op, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """For an op that is linear in its first argument."""
    return multilinear(lambda value: op(value, *args, **kwargs), [x])


def multilinear(function: Op, operands: list[Tensor]) -> Tensor:
    """`function(*operands)`, where the function is linear in each operand."""
    return _derivative(function, [*operands, None], len(operands))


def _derivative(function: Op, slots: list[Any], place: int, known: Tensor | None = None) -> Tensor:
    """The gradient for one slot of `sum(function(*slots[:-1]) * slots[-1])`, whose value may be `known`.

    That sum is linear in every slot, so the gradients of this gradient are of the same kind.
    """
    plain: list[Any] = [None if slot is None else slot.detach() for slot in slots]
    if known is not None:
        value = known
    elif place == len(slots) - 1:
        value = function(*plain[:-1])
    else:
        with paddle.enable_grad():
            free = plain[place] = paddle.zeros_like(slots[place])
            free.stop_gradient = False
            # paddle.grad cannot run inside another paddle.grad.
            paddle.autograd.backward([function(*plain[:-1])], [plain[-1].contiguous()])
        value = free.grad
    active = [index for index, slot in enumerate(slots) if index != place and not slot.stop_gradient]
    if not active or not paddle.is_grad_enabled():
        return value.detach()
    kept = [None if index == place else slot.clone() for index, slot in enumerate(slots)]

    def backward(index: int, upstream: Tensor) -> list[Tensor]:
        return [_derivative(function, [upstream if slot is None else slot for slot in kept], index)]

    # One term for each slot: paddle.grad fails on a custom gradient of which it needs only some inputs.
    terms = [
        with_backward([paddle.zeros_like(value) if at else value], [slots[index]], partial(backward, index))[
            0
        ]
        for at, index in enumerate(active)
    ]
    return sum(terms[1:], terms[0])


def with_exact_orders(function: Op, x: Tensor, weight: Tensor) -> Tensor:
    """`function(x, weight)` for a convolution, whose kernel silently loses terms of higher derivatives.

    Two open tapes need not be nested, so the kernel's gradients are replaced only once they are recorded.
    """
    if SPELLINGS or recording_depth() < 2 or not paddle.is_grad_enabled():
        return function(x, weight)
    # A hook holds one alias of each operand and sits on a second, so that no node holds itself.
    slots = [operand.clone() if COPYING else _alias(operand) for operand in (x, weight)]
    operands, key = [_alias(slot) for slot in slots], object()
    y = function(*operands)

    def note(upstream: Tensor) -> None:
        if paddle.is_grad_enabled():
            UPSTREAMS[key] = upstream

    def replace(place: int, found: Tensor) -> Tensor | None:
        if not paddle.is_grad_enabled():
            return None
        return _derivative(function, [*slots, UPSTREAMS[key]], place, found.detach())

    for place, operand in enumerate(operands):
        if not operand.stop_gradient:
            operand.register_hook(partial(replace, place))
    if not y.stop_gradient:
        y.register_hook(note)
    return y


def _alias(x: Tensor) -> Tensor:
    return x.transpose(list(range(x.ndim)))
