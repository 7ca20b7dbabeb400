"""Drops a GradientTape's block where that is proved exact, and otherwise keeps it."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Tape, Tensor, is_all, only
from porter.rewrite.code import method
from porter.rewrite.context import Rewrite
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule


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
        rewrite.converted += len(node.items)
        rewrite.replace_statement(node, node.body)
    for name in plan.detached:
        value = rewrite.facts.entries[node][name]
        plain = all(isinstance(k, Tensor) and not (k.nest or k.variable) for k in value)
        detached = method(ast.Name(name), "detach") if plain else rewrite.ps("tensors.detach", ast.Name(name))
        rewrite.insert_before(node, [ast.Assign([ast.Name(name)], detached)])


@rule(ast.Call, ast.BinOp, ast.Subscript, turn=Turn.AROUND)
def constant_of_tapes(rewrite: Rewrite, node: ast.expr) -> None:
    if node in rewrite.program.cached(_constants):
        rewrite.wrap(node, lambda inner: method(inner, "detach"))


def _constants(program: Program) -> set[ast.expr]:
    return set().union(*(plan.constants for plan in program.tapes.values()))


def _keywords(node: ast.Call, **added: bool) -> list[ast.keyword]:
    given = [ast.keyword(keyword.arg, keyword.value) for keyword in node.keywords]
    return given + [ast.keyword(name, ast.Constant(True)) for name, wanted in added.items() if wanted]


@rule(ast.Call)
def kept_tape(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if (plan := rewrite.program.tapes.get(node)) is None:
        return None
    # torch needs telling only for its normalization kernels.
    matters = rewrite.target == "paddle" or rewrite.program.uses("Normalization|load_model")
    repeated = matters and node in rewrite.program.orders.tapes
    if not (plan.snapshot or repeated):
        return None
    rewrite.converted += 1
    kind = rewrite.code("ps.higher_order.HigherOrderTape" if repeated else "ps.tape.GradientTape")
    return ast.Call(kind, node.args, _keywords(node, snapshot=plan.snapshot))


@rule(ast.Call, turn=Turn.GENERAL)
def gradient_without_tape(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    receiver = rewrite.value(node.func.value) if isinstance(node.func, ast.Attribute) else frozenset()
    if (
        not is_all(receiver, Tape)
        or not (plan := rewrite.program.tapes[only(receiver, Tape)[0].site]).dropped
    ):
        return None
    made = ast.Call(
        rewrite.code("ps.gradients.gradient"), node.args, _keywords(node, retain_graph=plan.persistent)
    )
    rewrite.edits.layouts[made] = node
    return made
