"""Blocks whose gradients are differentiated again. In them, support code keeps to ops that allow it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from ..plain.orders import SPELLINGS
from .native import respell
from .spellings import FORMS
from .tape import GradientTape


@contextmanager
def higher_orders() -> Iterator[None]:
    SPELLINGS.append(FORMS)
    if len(SPELLINGS) == 1:
        respell(FORMS)
    try:
        yield
    finally:
        SPELLINGS.pop()
        if not SPELLINGS:
            respell({})


class HigherOrderTape(GradientTape):
    """A tape whose gradients are differentiated again."""

    def __enter__(self) -> Self:
        super().__enter__()
        self._contexts.enter_context(higher_orders())
        return self


def differentiable_form(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same op, with a gradient that can be differentiated."""
    return FORMS.get(id(function)) or higher_orders()(function)
