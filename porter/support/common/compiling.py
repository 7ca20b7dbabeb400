"""Keeps torch.compile out of the support code that it cannot trace."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from .native import TARGET, xp

Function = TypeVar("Function", bound=Callable[..., Any])


def uncompiled(function: Function) -> Function:
    """Run `function` eagerly inside a compiled one. torch's own decorator imports the compiler."""
    if TARGET != "torch":
        return function

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        return (xp.compiler.disable(function) if xp.compiler.is_compiling() else function)(*args, **kwargs)

    return cast(Function, run)
