"""The statements of a file that parity watches, and what identifies each across a port."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from porter.sources.files import SourceFile
from porter.tables import load_table

_FORWARD = {"call", "__call__"}
_UPDATE = re.compile(
    r"assign\w*|scatter_\w+|apply_gradients|apply|minimize|step|set_value|overwrite|(sub|add|copy|subtract|mul)_"
)
_WORD = re.compile(r"[a-z]+|\d[\d.e-]*")
_COMMON_WORDS = {"tf", "torch", "paddle", "ps", "nn", "f", "self", "math", "keras", "reduce", "axis", "dim"}


@dataclass(eq=False)
class Statement:
    path: str  # relative to the project
    line: int
    column: int
    end: int
    function: str
    names: list[str]  # what it assigns; "return" for a return
    action: str  # for a bare call, what it calls
    text: str
    uses_tensorflow: bool
    is_literal: bool
    may_write: bool
    in_schedule: bool  # optimizers differ in how often they call a schedule

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.text.lower())) - _COMMON_WORDS


def statements_of(file: SourceFile, path: str) -> list[Statement]:
    lines, tensorflow = re.split(r"\r\n|\r|\n", file.text), _tensorflow_names(file)
    classes = [node for node in file.nodes if isinstance(node, ast.ClassDef)]
    schedules = [c for c in classes if any(ast.unparse(base).endswith("Schedule") for base in c.bases)]
    found = []
    for node, function in _walk(file.tree, ""):
        value = node.iter if isinstance(node, ast.For) else node.value
        if value is None or (isinstance(node, ast.Expr) and isinstance(value, ast.Constant)):
            continue
        read = {part.id for part in ast.walk(value) if isinstance(part, ast.Name)}
        end = (value if isinstance(node, ast.For) else node).end_lineno or node.lineno
        statement = Statement(
            path,
            node.lineno,
            node.col_offset,
            end,
            function,
            names=_assigned(node),
            action=_action(value) if isinstance(node, ast.Expr) else "",
            text="\n".join(lines[node.lineno - 1 : end]).strip(),
            uses_tensorflow=not read.isdisjoint(tensorflow),
            is_literal=not read,
            may_write=isinstance(node, (ast.Expr, ast.AugAssign)) or _has_subscript_target(node),
            in_schedule=any(function.endswith(f".{schedule.name}.forward") for schedule in schedules),
        )
        found.append(statement)
    return found


_Watched = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Return | ast.For


def _walk(parent: ast.AST, function: str) -> Iterator[tuple[_Watched, str]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, _Watched):
            yield node, function
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield from _walk(node, f"{function}.{'forward' if node.name in _FORWARD else node.name}")
        elif not isinstance(node, ast.expr):
            yield from _walk(node, function)


def _tensorflow_names(file: SourceFile) -> set[str]:
    roots, names = load_table().roots, set()
    for node in file.nodes:
        if isinstance(node, ast.Import):
            names |= {a.asname or a.name.split(".")[0] for a in node.names if a.name.split(".")[0] in roots}
        elif (
            isinstance(node, ast.ImportFrom) and not node.level and (node.module or "").split(".")[0] in roots
        ):
            names |= {alias.asname or alias.name for alias in node.names}
            if any(alias.name == "*" for alias in node.names):
                names |= set(load_table().members(load_table().canonical(node.module or "")))
    for node in file.tree.body:
        is_alias = isinstance(node, ast.Assign) and isinstance(node.value, (ast.Name, ast.Attribute))
        if is_alias and ast.unparse(node.value).split(".")[0] in names:  # type: ignore[attr-defined]
            names.update(_assigned(node))  # type: ignore[arg-type]
    return names


def _targets(node: _Watched) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    return [] if isinstance(node, (ast.Expr, ast.Return)) else [node.target]


def _has_subscript_target(node: _Watched) -> bool:
    return any(isinstance(target, (ast.Subscript, ast.Attribute)) for target in _targets(node))


def _assigned(node: _Watched) -> list[str]:
    if isinstance(node, ast.Return):
        return ["return"]
    pending, names = _targets(node)[::-1], []
    while pending:
        target = pending.pop()
        if isinstance(target, (ast.Tuple, ast.List)):
            pending += target.elts[::-1]
        elif isinstance(target, ast.Starred):
            pending.append(target.value)
        elif _is_safe_to_read(target) and ast.unparse(target) != "_":
            names.append(ast.unparse(target))
    return list(dict.fromkeys(names))


def _is_safe_to_read(target: ast.expr) -> bool:
    if ast.unparse(target).endswith("FLAGS"):  # a flag may be set before flags are parsed, but not read
        return False
    if isinstance(target, ast.Subscript):
        return isinstance(target.slice, (ast.Constant, ast.Name)) and _is_safe_to_read(target.value)
    return (
        _is_safe_to_read(target.value) if isinstance(target, ast.Attribute) else isinstance(target, ast.Name)
    )


def _action(value: ast.expr) -> str:
    function = value.func if isinstance(value, ast.Call) else value
    name = getattr(function, "attr", None) or getattr(function, "id", "expression")
    return "update" if _UPDATE.fullmatch(name) else "print" if "print" in name else name
