"""Drops a GradientTape's block where that is proved exact, and otherwise keeps it."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Tape, Tensor, is_all, only
from porter.rewrite.code import method
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule


@rule(ast.With)
def tape_block(rewrite: Rewrite, node: ast.With) -> None:
    plan = rewrite.program.tapes.get(node.items[0].context_expr)
    if plan is None:
        return
    if plan.late_target and rewrite.target == "paddle":
        message = (
            "if the gradient's target is computed after this block, TensorFlow gives None and Paddle a number"
        )
        rewrite.note(node, "tf.GradientTape", message)
    if plan.dropped:
        rewrite.converted += 1
        rewrite.replace_statement(node, node.body)
    for name in plan.detached:
        value = rewrite.facts.entries[node][name]
        plain = all(isinstance(k, Tensor) and not (k.nest or k.variable) for k in value)
        detached = method(ast.Name(name), "detach") if plain else rewrite.ps("tensors.detach", ast.Name(name))
        rewrite.insert_before(node, [ast.Assign([ast.Name(name)], detached)])


@rule(ast.Call)
def tape_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    plans = rewrite.program.tapes
    keywords = [ast.keyword(keyword.arg, keyword.value) for keyword in node.keywords]
    if node in plans:
        if not plans[node].snapshot:
            return None
        rewrite.converted += 1
        return ast.Call(
            rewrite.code("ps.tape.GradientTape"),
            node.args,
            [*keywords, ast.keyword("snapshot", ast.Constant(True))],
        )
    receiver = rewrite.value(node.func.value) if isinstance(node.func, ast.Attribute) else frozenset()
    if not is_all(receiver, Tape) or not (plan := plans[only(receiver, Tape)[0].site]).dropped:
        return None
    retained = [ast.keyword("retain_graph", ast.Constant(True))] if plan.persistent else []
    made = ast.Call(rewrite.code("ps.gradients.gradient"), node.args, keywords + retained)
    rewrite.edits.layouts[made] = node
    return made
