"""The rewrite rules. Each module here is found automatically.

A rule is a function of the file's `Rewrite` and a node. For an expression it returns the replacement, or
None to leave the node to the next rule. For a statement it records its edits on the `Rewrite`.
"""

from __future__ import annotations

import ast
import functools
import importlib
import pkgutil
from collections.abc import Callable
from enum import IntEnum
from typing import Any, TypeVar

Rule = Callable[[Any, Any], ast.expr | None]
R = TypeVar("R", bound=Rule)


class Turn(IntEnum):
    AROUND = 0  # only wraps children, or marks
    SPECIAL = 1  # a better spelling for one name or method
    GENERAL = 2


_registered: list[tuple[Turn, tuple[type, ...], Rule]] = []


def rule(*types: type, turn: Turn = Turn.SPECIAL) -> Callable[[R], R]:
    def register(function: R) -> R:
        _registered.append((turn, types, function))
        return function

    return register


@functools.cache
def rules_by_type() -> dict[type, list[Rule]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    found: dict[type, list[Rule]] = {}
    for _, types, function in sorted(_registered, key=lambda entry: (entry[0], entry[2].__module__)):
        for node_type in types:
            found.setdefault(node_type, []).append(function)
    return found
