"""What a rule can ask about a file, and do to it."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable
from typing import Any

from porter.analysis.kinds import Value
from porter.results import Mark
from porter.rewrite.code import call, substitute, template
from porter.rewrite.edits import Edits
from porter.rewrite.program import Program
from porter.sources.files import SourceFile
from porter.tables import SupportName

_MODULES = ("xp", "torch", "paddle", "F", "nn", "np", "math", "ps")


class ModuleName(ast.Name):
    """A module that the port must import. Its name is settled once the file's own names are known."""


class SupportReference(ast.Attribute):
    """`ps.name`, which the port must take along."""

    def __init__(self, need: SupportName) -> None:
        super().__init__(ModuleName("ps"), need.exported)
        self.need = need


class Rewrite:
    """The rewrite of one file."""

    def __init__(self, program: Program, file: SourceFile) -> None:
        self.program, self.facts, self.target, self.file = program, program.facts, program.target, file
        self.edits = Edits()
        self.marks: list[Mark] = []
        self.converted = 0
        self.replacements: dict[ast.AST, ast.expr] = {}  # of decorators, chosen by their function's rule
        self.wrappers: dict[ast.AST, list[Callable[[ast.expr], ast.expr]]] = {}
        self.updates: set[ast.AST] = set()  # statements that the port runs under no_grad
        self.numbers: set[ast.AST] = set()  # expressions of which only a Python number is wanted
        self.defers = self.facts.dialect.graph  # whether ops go through the deferred graph's proxies

    @functools.cached_property
    def bound_names(self) -> set[str]:
        return set().union(*(scope.bound for scope in self.facts.modules[self.file.path].walk()))

    def value(self, node: ast.AST) -> Value:
        return self.facts.value(node)

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self.facts.parents.get(node)

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(n for n in (node, *self.facts.ancestors(node)) if isinstance(n, ast.stmt))

    def ps(self, name: str, *args: ast.expr, **keywords: ast.expr | None) -> ast.Call:
        """Build a call of the support function `module.name`."""
        return call(SupportReference(SupportName.parse(name)), *args, **keywords)

    def code(self, text: str | ast.expr, **holes: ast.expr) -> Any:
        """Build an expression from a template, written as the forms of the op tables are."""

        def replace(node: ast.AST) -> ast.AST | None:
            if isinstance(node, ast.Name):
                if node.id in holes:
                    return holes[node.id]
                return (
                    ModuleName(self.target if node.id == "xp" else node.id) if node.id in _MODULES else None
                )
            if (
                isinstance(node, ast.Attribute)
                and "ps" not in holes
                and (name := ast.unparse(node)).startswith("ps.")
            ):
                return self._support_reference(name.removeprefix("ps.")) if "(" not in name else None
            return None

        return substitute(template(text) if isinstance(text, str) else text, replace)

    def _support_reference(self, name: str) -> ast.expr | None:
        need = SupportName.parse(name)
        return SupportReference(need) if need.module and self.facts.catalog.find(need) else None

    def per_target(self, torch: str, paddle: str, **holes: ast.expr) -> Any:
        return self.code(torch if self.target == "torch" else paddle, **holes)

    def wrap(self, node: ast.AST, wrapper: Callable[[ast.expr], ast.expr]) -> None:
        """Wrap whatever a child of the present node becomes."""
        self.wrappers.setdefault(node, []).append(wrapper)

    def wrap_in(self, node: ast.AST, support: str) -> None:
        self.wrap(node, lambda inner: self.ps(support, inner))

    def touch(self, node: ast.AST) -> None:
        for outer in (node, *self.facts.ancestors(node)):
            if isinstance(outer, ast.stmt):
                if outer in self.edits.touched:
                    break
                self.edits.touched.add(outer)

    def replace_statement(self, node: ast.stmt, replacement: list[ast.stmt]) -> None:
        self.edits.statements[node] = replacement
        self.touch(node)

    def insert_before(self, node: ast.stmt, statements: list[ast.stmt]) -> None:
        self.edits.before.setdefault(node, []).extend(statements)
        self.touch(node)

    def todo(self, node: ast.AST, name: str, message: str) -> None:
        self._mark("todo", node, name, message)

    def note(self, node: ast.AST, name: str, message: str) -> None:
        self._mark("note", node, name, message)

    def remark(self, node: Any, name: str, message: str) -> None:
        """A note for the report only: the port is right as it stands, and gets no comment."""
        self.marks.append(Mark(self.file.path, node.lineno, node.col_offset + 1, "note", name, message))

    def unported(self, node: ast.AST, name: str, message: str) -> ast.expr:
        """Mark a spot, and return a placeholder that raises when it is used."""
        self.todo(node, name, message)
        return self.ps("plain.marks.Unported", ast.Constant(name))

    def _mark(self, level: str, node: Any, name: str, message: str) -> None:
        message = " ".join(message.split())
        if level == "note" and any(mark.message == message for mark in self.marks):
            return
        self.marks.append(Mark(self.file.path, node.lineno, node.col_offset + 1, level, name, message))
        comments = self.edits.comments.setdefault(self.statement(node), [])
        if (comment := f"# {level.upper()}(porter): {message}") not in comments:
            comments.append(comment)
        self.touch(node)
