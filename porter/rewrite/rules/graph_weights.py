"""In a graph, a Keras weight is the target's parameter. An operator on it alone would run once, at once."""

from __future__ import annotations

import ast

from porter.analysis.classes import forward_name
from porter.analysis.kinds import Instance, Tensor, only
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule


@rule(ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.AugAssign, ast.Call, turn=Turn.AROUND)
def operator_on_weight(rewrite: Rewrite, node: ast.expr | ast.AugAssign) -> None:
    if not rewrite.facts.dialect.graph:
        return
    operands = _operands(node)
    weights = [side for side in operands if any(t.weight for t in only(rewrite.value(side), Tensor))]
    if not weights or _runs_in_a_layer(rewrite, node):
        return
    if weights[0] is not getattr(node, "target", None):
        for weight in weights:
            rewrite.wrap_in(weight, "creation.identity")
    else:
        message = "this would change the layer's weight in place, and once; write `x = tf.identity(x) + y`"
        rewrite.todo(node, "augmented assignment", message)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            return [] if isinstance(op, ast.Mod) and isinstance(left, ast.Constant) else [left, right]
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            return [left, right]
        case ast.UnaryOp(ast.USub() | ast.Invert(), operand) | ast.Subscript(operand, _, ast.Load()):
            return [operand]
        case ast.Call(ast.Name("abs" | "pow"), operands):
            return operands
    return []


def _runs_in_a_layer(rewrite: Rewrite, node: ast.AST) -> bool:
    """A layer's `call` runs again at each run of its node, on the target's tensors."""
    facts = rewrite.facts
    scope = facts.scope_of(node)
    if not (scope.parent and scope.parent.is_class and forward_name(facts, Instance(scope.parent)) == "call"):
        return False
    calls = [method for method in scope.parent.children if method.name == "call"]
    return scope in calls or any(scope in facts.reached_from(method.nodes) for method in calls)
