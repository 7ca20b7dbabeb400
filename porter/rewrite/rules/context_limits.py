"""Calls that have no port in the place where they stand, though their names have rows."""

from __future__ import annotations

import ast

from porter.analysis.kinds import SupportMethod, is_all
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule


@rule(ast.Call, turn=Turn.AROUND)
def symbolic_gradients_without_a_graph(rewrite: Rewrite, node: ast.Call) -> None:
    row = rewrite.facts.row(node)
    if row and row.name == "tf.gradients" and rewrite.facts.scope_of(node) in rewrite.program.traced:
        message = (
            "tf.gradients needs the graph that tf.function traced; use tf.GradientTape and convert again"
        )
        rewrite.todo(node, row.name, message)


@rule(ast.Call, turn=Turn.AROUND)
def result_of_update_state(rewrite: Rewrite, node: ast.Call) -> None:
    parent = rewrite.parent(node)
    dropped = (
        isinstance(parent, (ast.Expr, ast.Return))
        or getattr(getattr(parent, "targets", [None])[0], "id", "") == "_"
    )
    named = (name := getattr(node.func, "attr", "")) in ("update_state", "merge_state")
    if named and not dropped and is_all(rewrite.value(node.func), SupportMethod):
        rewrite.note(node, name, f"{name} returns None in the port; read the metric with result()")
