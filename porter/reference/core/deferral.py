"""The one place where a graph can take over a call, to run it later."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Call(NamedTuple):
    api: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    name: str | None


# Each returns what stands for the call's result, or NotImplemented to let the call run now.
DEFERRERS: list[Callable[[Call], Any]] = []


def dispatch(
    api: str,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    name: str | None = None,
) -> Any:
    kwargs = kwargs or {}
    for deferrer in DEFERRERS:
        if (result := deferrer(Call(api, function, args, kwargs, name))) is not NotImplemented:
            return result
    return function(*args, **kwargs)
