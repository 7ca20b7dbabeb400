"""Which definition serves which TensorFlow name. A module is imported when one of its names is used."""

from __future__ import annotations

import functools
import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
_REGISTRATION = re.compile(r"""\bapi\(\s*((?:f?"[^"]+",?\s*)+)""")
_NAME = re.compile(r'"([^"{]+)(\{?)[^"]*"')


@dataclass(frozen=True)
class Entry:
    name: str
    value: Any
    defer: bool
    computed: bool


_ENTRIES: dict[str, Entry] = {}


def api(*names: str, defer: bool = True, computed: bool = False) -> Callable[[T], T]:
    """Register a function, class or constant under the names of its rows, and return it unchanged.

    With `defer=False` a graph never takes over the call. With `computed=True` the name is a constant
    whose value the function gives at each use.
    """

    def register(value: T) -> T:
        for name in names:
            _ENTRIES[name] = Entry(name, value, defer, computed)
        return value

    return register


@functools.cache
def _index() -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Scan for registrations: the module of each name, and of each f-string's fixed beginning."""
    exact, prefixes, root = {}, [], Path(__file__).parent
    for path in sorted(root.rglob("*.py")):
        module = ".".join((__package__, *path.relative_to(root).with_suffix("").parts))
        for arguments in _REGISTRATION.findall(path.read_text("utf-8")):
            for name, unfinished in _NAME.findall(arguments):
                if unfinished:
                    prefixes.append((name, module))
                else:
                    exact[name] = module
    return exact, prefixes


def lookup(name: str) -> Entry | None:
    exact, prefixes = _index()
    if name not in _ENTRIES:
        modules = [exact[name]] if name in exact else [m for start, m in prefixes if name.startswith(start)]
        for module in modules:
            importlib.import_module(module)
    return _ENTRIES.get(name)


def names_under(namespace: str) -> set[str]:
    """List the registered names inside a namespace, at any depth."""
    exact, prefixes = _index()
    inside = f"{namespace}."
    for start, module in prefixes:
        if start.startswith(inside):
            importlib.import_module(module)
    return {name for name in (*exact, *_ENTRIES) if name.startswith(inside)}


def is_namespace(name: str) -> bool:
    exact, prefixes = _index()
    return any(known.startswith(f"{name}.") for known in (*exact, *(start for start, _ in prefixes)))
