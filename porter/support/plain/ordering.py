"""Ops that only order other ops. Eager code has run those already; a graph replaces these with its own."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any


def executing_eagerly() -> bool:
    return True


def group(*inputs: Any, name: str | None = None) -> Any:
    return None


def no_op(name: str | None = None) -> Any:
    return None


def synchronized(tensors: Iterable[Any], *, name: str | None = None, control_inputs: Any = None) -> list[Any]:
    return list(tensors)


def control_dependencies(control_inputs: Iterable[Any] | None) -> AbstractContextManager[None]:
    for item in control_inputs or ():
        if callable(item):
            item()
    return nullcontext()


def init_scope() -> AbstractContextManager[None]:
    return nullcontext()
