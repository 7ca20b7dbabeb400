"""The user's subclasses of Keras's layers and models and of tf.Module, and where their objects go."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from porter.analysis.classes import forward_name, lineage
from porter.analysis.kinds import Class, Instance, Super, SupportObject
from porter.analysis.scopes import Scope
from porter.rewrite.native_layers.flow import run_of
from porter.rewrite.native_layers.running import values
from porter.rewrite.native_layers.running.calls import Run
from porter.rewrite.native_layers.running.expressions import inner_objects
from porter.rewrite.program import Program
from porter.tables.signatures import Signature


class Survey:
    def __init__(self, program: Program) -> None:
        self.program, self.facts = program, program.facts
        self.classes = [
            scope for scope in self.facts.scopes.values() if scope.is_class and self.forward(scope)
        ]

    @property
    def run(self) -> Run:
        return run_of(self.program)

    def forward(self, scope: Scope) -> str | None:
        """`call` for Keras, and `__call__` for tf.Module."""
        return forward_name(self.facts, Instance(scope))

    def is_keras(self, scope: Scope) -> bool:
        return self.forward(scope) == "call"

    def method(self, scope: Scope, name: str | None) -> ast.FunctionDef | None:
        """A method that a class, or a base of the user's, defines."""
        found = (
            child.node
            for entry in lineage(self.facts, scope)
            for child in entry.children
            if child.name == name
        )
        return next((node for node in found if isinstance(node, ast.FunctionDef)), None)

    def signature(self, scope: Scope, name: str | None) -> Signature | None:
        method = self.method(scope, name)
        return Signature.of(method.args, skip=1) if method else None

    def family(self, scope: Scope) -> list[Scope]:
        """A class and those that inherit from it."""
        return [other for other, line in self._lineages.items() if scope in line]

    @cached_property
    def _lineages(self) -> dict[Scope, list[Scope]]:
        return {scope: lineage(self.facts, scope) for scope in self.classes}

    def defines(self, scope: Scope, name: str) -> bool:
        """Whether an attribute of the class's objects is the user's own."""
        assigned = ("attribute", scope, name) in self.facts.heap.cells
        return assigned or any(name in entry.bound for entry in lineage(self.facts, scope))

    @cached_property
    def _mentions(self) -> dict[Hashable, list[ast.expr]]:
        found = defaultdict(list)
        for node, value in self.facts.values.items():
            if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                keys: set[Hashable] = set()
                for kind in self.facts.heap.leaves(value):
                    kind = kind.receiver if isinstance(kind, Super) else kind
                    if isinstance(kind, (Instance, Class, SupportObject)):
                        keys.add(kind.site if isinstance(kind, SupportObject) else kind)
                for key in keys:
                    found[key].append(node)
        return found

    def mentions(self, key: Instance | Class | ast.Call) -> list[ast.expr]:
        """The expressions that may be, or may list, a class, its objects, or the layers that a call makes."""
        return self._mentions.get(key, [])

    @cached_property
    def uses_threads(self) -> bool:
        imports = (node for node in self.program.nodes() if isinstance(node, (ast.Import, ast.ImportFrom)))
        return any(re.search(r"threading|concurrent|ThreadPool", ast.unparse(node)) for node in imports)

    @cached_property
    def attributes(self) -> list[ast.Attribute]:
        return [node for node in self.program.nodes() if isinstance(node, ast.Attribute)]

    @cached_property
    def _contents(self) -> list[tuple[Scope, set[Scope]]]:
        layers = (instance for instance in self.run.instances if instance.is_layer)
        return [
            (
                layer.scope,
                {held.scope for held in inner_objects(layer, set()) if isinstance(held, values.Instance)},
            )
            for layer in layers
        ]

    def holders(self, scope: Scope) -> list[Scope]:
        """The classes whose objects list the weights of an object of `scope`, itself included."""
        family = self.family(scope)
        return list(
            dict.fromkeys([*family, *(outer for outer, held in self._contents if held & set(family))])
        )

    def nodes_in(self, scope: Scope) -> Iterator[ast.AST]:
        return (node for inner in scope.walk() for node in inner.nodes)
