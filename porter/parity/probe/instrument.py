"""Adds calls of the watcher to the user's code as it is imported. No file is changed."""

from __future__ import annotations

import ast
import importlib.abc
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

_CLOCKS = ("now", "utcnow", "today")


def _call(method: str, text: str, at: ast.AST) -> Any:
    call = ast.parse(f"__parity__.{method}({text})", mode="eval").body
    for node in ast.walk(call):
        ast.copy_location(node, at)
    return call


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, statements: list[dict[str, Any]]) -> None:
        self.statements = {(statement["line"], statement["column"]): statement for statement in statements}

    def _report(self, statement: dict[str, Any], at: ast.stmt) -> ast.stmt:
        names = "".join(f", {name}" for name, _ in statement["slots"] if name != "return")
        return ast.copy_location(ast.Expr(_call("after", f"{statement['id']}{names}", at)), at)

    def visit(self, node: Any) -> Any:
        # An expression needs no visit unless it reads the date, and a long sum would overflow the stack.
        if isinstance(node, ast.expr):
            for part in ast.walk(node):
                if isinstance(part, ast.Call) and getattr(part.func, "attr", "") in _CLOCKS:
                    clock, part.func = part.func, _call("clock", "", part)
                    part.func.args = [clock]
            return node
        self.generic_visit(node)
        statement = isinstance(node, ast.stmt) and self.statements.get((node.lineno, node.col_offset))
        if not statement:
            return node
        if isinstance(node, ast.Return):
            result, node.value = node.value, _call("returning", str(statement["id"]), node)
            node.value.args.append(result)
        elif isinstance(node, ast.For):
            node.body.insert(0, self._report(statement, node))
        else:
            return [node, self._report(statement, node)]
        return node


class _Loader(SourceFileLoader):
    importer: Importer

    def get_code(self, fullname: str) -> CodeType | None:
        if self.path in self.importer.statements:
            return self.importer.compiled(self.path)
        return super().get_code(fullname)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for patch in self.importer.patches_for(self.name):
            patch(module)


class Importer(importlib.abc.MetaPathFinder):
    """Instruments the user's modules, and patches chosen others before anything imports from them."""

    def __init__(self, statements: dict[str, list[dict[str, Any]]], trees: dict[str, ast.Module]) -> None:
        self.statements = statements
        self._trees = trees  # of files whose text is not what runs: notebooks and Python 2
        self._patches: list[tuple[str, Callable[[Any], None]]] = []
        self._stems = {part for path in statements for part in path[: -len(".py")].split("/")[-2:]}
        sys.meta_path.insert(0, self)

    def when_imported(self, ending: str, patch: Callable[[Any], None]) -> None:
        self._patches.append((ending, patch))

    def patches_for(self, name: str) -> list[Callable[[Any], None]]:
        return [patch for ending, patch in self._patches if f".{name}".endswith(f".{ending}")]

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        patched = bool(self.patches_for(fullname))
        if not (patched or fullname.rpartition(".")[2] in self._stems):
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.origin is None or not (patched or spec.origin in self.statements):
            return None
        loader = spec.loader = _Loader(fullname, spec.origin)
        loader.importer = self
        return spec

    def compiled(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            tree = self._trees.pop(path, None) or ast.parse(file.read(), path)
        return compile(_Instrumenter(self.statements[path]).visit(tree), path, "exec", dont_inherit=True)
