"""The names that TensorFlow gives to scopes, variables and ops. None stands for one that is not known."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace


@dataclass
class Scope:
    """A variable scope."""

    name: str | None = ""
    defaults: dict[str, ast.expr] = field(default_factory=dict)  # initializer and regularizer

    def child(self, name: object) -> str | None:
        if self.name is None or not isinstance(name, str):
            return None
        return f"{self.name}/{name}" if self.name else name


class Names:
    def __init__(self) -> None:
        self.scope = Scope()
        self.op_scope: str | None = ""  # ends in a slash
        self.opened: Counter[str | None] = Counter()
        self._counts: Counter[str] = Counter()
        self._unsure: set[str | None] = set()  # op scopes in which a name was taken that is not known

    def claim(self, name: str) -> str:
        """Number a full name if it is taken. Case does not tell names apart."""
        key = name.lower()
        number = self._counts[key]
        self._counts[key] += 1
        if not number:
            return name
        while self._counts[f"{key}_{number}"]:
            number += 1
        self._counts[f"{key}_{number}"] = 1
        return f"{name}_{number}"

    def unique(self, name: object) -> str | None:
        if not isinstance(name, str):
            self._unsure.add(self.op_scope)
        if self.op_scope is None or self.op_scope in self._unsure:
            return None
        return self.claim(f"{self.op_scope}{name}")

    @contextmanager
    def name_scope(self, name: object) -> Iterator[str | None]:
        before = self.op_scope
        if name is None or name == "":
            self.op_scope = ""
        elif isinstance(name, str) and name.endswith("/"):
            self.op_scope = name
        else:
            self.op_scope = (full := self.unique(name)) and f"{full}/"
        yield self.op_scope
        self.op_scope = before

    def unused(self, stem: object) -> object:
        """The name that a variable scope gets from a default name."""
        name, number = stem, 0
        while self.scope.child(name) and self.opened[self.scope.child(name)]:
            number += 1
            name = f"{stem}_{number}"
        return name

    @contextmanager
    def variable_scope(
        self, name: object, default_name: object = None, defaults: dict[str, ast.expr] | None = None
    ) -> Iterator[Scope]:
        outer, counts = self.scope, self.opened.copy()
        label: object
        if isinstance(name, Scope):
            scope, label = replace(name), name.name and name.name.rpartition("/")[2]
            label = ... if label is None else label
        else:
            label = default_name if name is None else name
            scope = replace(outer, name=outer.child(self.unused(label) if name is None else name))
        scope.defaults = scope.defaults | (defaults or {})
        self.opened[scope.name] += 1
        self.scope, before = scope, self.op_scope
        with self.name_scope(label):
            self.op_scope = before if label == "" else self.op_scope
            yield scope
        self.scope = outer
        if isinstance(name, Scope):
            self.opened = counts
        for inner in [n for n in self.opened if n and n.startswith(f"{scope.name}/")]:
            if not isinstance(name, Scope):
                del self.opened[inner]
