"""Ops on a gradient's path that lack a derivative on the target: spelled out where possible, else marked."""

from __future__ import annotations

import ast
import functools
from typing import Any

from porter.analysis.gaps import Gap, own_entries
from porter.bundle.catalog import catalog_for
from porter.rewrite.code import is_source
from porter.rewrite.context import ModuleName, Rewrite
from porter.rewrite.rules import Turn, rule
from porter.tables.gradients import lacks, table_for


@rule(
    ast.Call, ast.Name, ast.Attribute, ast.BinOp, ast.Subscript, ast.Constant, ast.AugAssign, turn=Turn.AROUND
)
def missing_derivative(rewrite: Rewrite, node: ast.AST) -> None:
    orders = rewrite.program.orders
    for gap in orders.gaps.get(node, ())[::-1]:
        if not gap.is_mended:
            _mark(rewrite, node, gap)
            return
    for gap in orders.gaps.get(node, ())[:1]:
        rewrite.note(node, gap.op.name, f"{gap.describe(False)}, so the port takes an exact form that has it")
    if rewrite.target == "paddle" and node in orders.repeated and isinstance(node, ast.expr):
        order = orders.repeated[node]
        rewrite.wrap(
            node,
            lambda new: _spelled_operator(rewrite, new) if new is node else _spelled(rewrite, new, order),
        )


def _mark(rewrite: Rewrite, node: ast.AST, gap: Gap) -> None:
    others = gap.alternatives(ported=True)
    cure = f"{' and '.join(others)} has it" if others else "no other target has it"
    message = f"{gap.describe(True)}, which this program needs; {cure}. Write it in other ops"
    if gap.entry.ported[-1] == "raises" or not isinstance(node, ast.expr):
        rewrite.todo(node, gap.op.name, message)
        return
    # The target would not complain, so the port must.
    placeholder = rewrite.unported(node, gap.op.name, message)
    is_value = not isinstance(node, (ast.Name, ast.Attribute, ast.Constant))
    rewrite.wrap(node, lambda made: ast.Call(placeholder, [made], []) if is_value else placeholder)


def _spelled(rewrite: Rewrite, made: Any, order: int) -> Any:
    """Respell the ops of new code. What it holds of the source has its own turn."""
    if isinstance(made, list):
        return [_spelled(rewrite, item, order) for item in made]
    if not isinstance(made, ast.AST) or is_source(made):
        return made
    if (name := _paddle_name(made)) in _spelled_names():
        entries = own_entries(table_for("paddle"), f"paddle.{name}")
        if not entries or any(lacks(entry.plain, order) for entry in entries):
            return ast.Attribute(rewrite.ps("spellings.spelled").func, name.rpartition(".")[2])
    for field, value in ast.iter_fields(made):
        setattr(made, field, _spelled(rewrite, value, order))
    return _spelled_operator(rewrite, made)


def _spelled_operator(rewrite: Rewrite, node: Any) -> Any:
    if rewrite.facts.dialect.graph:
        return node  # a node's operators go through the support code already
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return rewrite.ps("operators.binary", node.left, ast.Constant("%"), node.right)
    if isinstance(node, ast.Subscript) and node in rewrite.program.orders.gaps:
        return rewrite.ps("operators.getitem", node.value, rewrite.code("np.s_[i]", i=node.slice))
    return node


def _paddle_name(node: ast.AST) -> str:
    """The name under `paddle` that new code spells."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    prefix = {"paddle": [], "F": ["nn", "functional"]}.get(node.id) if isinstance(node, ModuleName) else None
    return "" if prefix is None else ".".join([*prefix, *reversed(parts)])


@functools.cache
def _spelled_names() -> set[str]:
    module = catalog_for("paddle").module("paddle.spellings")
    assert module
    return {key.value for key in module.definitions["_RULES"][0].value.keys}  # type: ignore[attr-defined]
