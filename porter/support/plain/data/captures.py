"""TensorFlow traces a pipeline's functions at once, so it never sees later changes to their variables."""

from __future__ import annotations

import contextlib
import dis
import functools
import types
from collections.abc import Callable, Iterator
from typing import Any

_CALL_BACK_LATER = {"py_function", "numpy_function", "py_func"}


def _code_objects(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _code_objects(constant)


@functools.lru_cache(maxsize=256)
def _names_used(code: types.CodeType) -> tuple[frozenset[str], bool]:
    """The names, and whether the code assigns to one outside itself."""
    parts = list(_code_objects(code))
    assigns = any(
        op.opname == "STORE_GLOBAL" or (op.opname == "STORE_DEREF" and op.argval in code.co_freevars)
        for part in parts
        for op in dis.get_instructions(part)
    )
    return frozenset(name for part in parts for name in part.co_names), assigns


def frozen(func: Callable[..., Any], seen: dict[Any, Any] | None = None) -> Callable[..., Any]:
    """A copy of `func`, and of the functions of its module that it calls, with today's variables."""
    seen = {} if seen is None else seen
    if isinstance(func, functools.partial):
        return functools.partial(frozen(func.func, seen), *func.args, **func.keywords)
    if not isinstance(func, types.FunctionType):
        return func
    if func in seen:
        return seen[func]
    names, assigns = _names_used(func.__code__)
    if assigns or names & _CALL_BACK_LATER:
        return func
    scope, cells = dict(func.__globals__), tuple(types.CellType() for _ in func.__closure__ or ())
    copy = seen[func] = types.FunctionType(func.__code__, scope, func.__name__, func.__defaults__, cells)
    copy.__kwdefaults__ = func.__kwdefaults__

    def held(value: Any) -> Any:
        ours = isinstance(value, types.FunctionType) and value.__globals__ is func.__globals__
        return frozen(value, seen) if ours else value

    scope.update({name: held(scope[name]) for name in names & scope.keys()})
    for cell, original in zip(cells, func.__closure__ or ()):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            cell.cell_contents = held(original.cell_contents)
    return copy
