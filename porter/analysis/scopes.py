"""Modules, classes and functions, with the names that each binds."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from porter.sources import syntax
from porter.sources.files import SourceFile

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass(eq=False)
class Scope:
    node: ast.AST
    file: SourceFile
    parent: Scope | None
    nodes: list[ast.AST] = field(default_factory=list)  # all that run in this scope
    bound: set[str] = field(default_factory=set)
    outer: set[str] = field(default_factory=set)  # declared global or nonlocal
    shared: set[str] = field(default_factory=set)  # bound here, and assigned by an inner scope
    comprehended: set[str] = field(default_factory=set)  # the targets of its comprehensions
    stars: list[ast.ImportFrom] = field(default_factory=list)
    children: list[Scope] = field(default_factory=list)
    is_generator: bool = False

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "")

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, FUNCTIONS)

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self

    @functools.cached_property
    def decorators(self) -> set[str]:
        """The last names of the decorators, such as `property` or `setter`."""
        found = (d.func if isinstance(d, ast.Call) else d for d in getattr(self.node, "decorator_list", ()))
        return {getattr(d, "attr", None) or getattr(d, "id", "") for d in found}

    @functools.cached_property
    def assigned_attributes(self) -> set[str]:
        nodes = (node for scope in self.walk() for node in scope.nodes)
        return {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}

    @functools.cached_property
    def binders(self) -> dict[str, list[ast.AST]]:
        """The nodes other than parameters that bind each name, here or through `global` or `nonlocal`."""
        found: dict[str, list[ast.AST]] = {}
        for inner in self.walk():
            for node in inner.nodes if inner is self or inner.outer else ():
                if isinstance(node, ast.Name):
                    name = None if isinstance(node.ctx, ast.Load) else node.id
                else:
                    name = getattr(node, "asname", None) or getattr(node, "name", None)
                if name and (inner is self or name in inner.outer):
                    found.setdefault(name, []).append(node)
        return found

    def owner(self, name: str) -> Scope | None:
        """Return the scope whose variable `name` is, seen from here."""
        if name in self.bound:
            return self
        scope = self.parent
        while scope and (scope.is_class or name not in scope.bound):
            scope = scope.parent
        return scope

    def walk(self) -> Iterator[Scope]:
        yield self
        for child in self.children:
            yield from child.walk()


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    every = (
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    )
    return [argument for argument in every if argument]


def read_scopes(file: SourceFile, parents: dict[ast.AST, ast.AST]) -> Scope:
    """Read a file's scopes, and note each node's parent."""
    parents |= dict.fromkeys(file.tree.body, file.tree)
    module = _read(Scope(file.tree, file, None), list(file.tree.body), parents)
    for scope in module.walk():
        for name in scope.outer:
            owner = scope.owner(name) or module
            owner.bound.add(name)
            owner.shared.add(name)
    return module


def _read(scope: Scope, pending: list[ast.AST], parents: dict[ast.AST, ast.AST]) -> Scope:
    hidden: set[ast.AST] = set()  # a comprehension's targets are its own
    while pending:
        node = pending.pop()
        scope.nodes.append(node)
        children = list(syntax.children(node)) if not isinstance(node, (ast.Name, ast.Constant)) else []
        for child in children:
            parents[child] = node
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load) and node not in hidden:
                scope.bound.add(node.id)
            elif node in hidden:
                scope.comprehended.add(node.id)
        elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            body: list[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else list(node.body)
            children = [child for child in children if child not in body]
            inner = Scope(node, scope.file, scope)
            if not isinstance(node, ast.ClassDef):
                inner.bound |= {argument.arg for argument in parameters(node.args)}
            scope.bound |= {inner.name} - {""}
            scope.children.append(_read(inner, body, parents))
        elif isinstance(node, ast.comprehension):
            hidden |= set(syntax.walk(node.target))
        elif isinstance(node, ast.alias) and node.name != "*":
            scope.bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            scope.stars.append(node)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            scope.outer |= set(node.names)
        elif isinstance(node, (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            scope.bound.add(node.name)
        elif isinstance(node, (ast.Yield, ast.YieldFrom)):
            scope.is_generator = True
        pending += children
    scope.bound -= scope.outer
    scope.children.reverse()
    return scope
