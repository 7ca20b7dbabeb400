"""In a Python 2 file, `/` rounds integers down and `round` rounds halves away from zero."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Array, Python, Tensor, Value, may_be_tensor
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule


def _is_floating(value: Value) -> bool:
    return all(
        kind == Python("float") or (isinstance(kind, (Array, Tensor)) and "float" in kind.dtype)
        for kind in value
    )


def _is_integer(value: Value) -> bool:
    return value <= {Python("int"), Python("bool")}


def _division(rewrite: Rewrite, node: ast.AST, left: ast.expr, right: ast.expr) -> ast.expr | None:
    values = rewrite.value(left), rewrite.value(right)
    if not rewrite.file.classic_division or any(map(_is_floating, values)):
        return None
    if all(map(_is_integer, values)):
        return ast.BinOp(left, ast.FloorDiv(), right)
    graph, tensors = rewrite.facts.dialect.graph, any(map(may_be_tensor, values))
    name = "python2.classic_tensor_divide" if tensors and not graph else "plain.python2.classic_divide"
    in_place = isinstance(node, ast.AugAssign) and not (graph and tensors)
    return rewrite.ps(name, left, right, **({"in_place": ast.Constant(True)} if in_place else {}))


@rule(ast.BinOp)
def classic_division(rewrite: Rewrite, node: ast.BinOp) -> ast.expr | None:
    return _division(rewrite, node, node.left, node.right) if isinstance(node.op, ast.Div) else None


@rule(ast.AugAssign, turn=Turn.GENERAL)
def classic_augmented_division(rewrite: Rewrite, node: ast.AugAssign) -> None:
    if isinstance(node.op, ast.Div) and (made := _division(rewrite, node, node.target, node.value)):
        rewrite.replace_statement(node, [ast.Assign([node.target], made)])


@rule(ast.Call, turn=Turn.AROUND)
def classic_round(rewrite: Rewrite, node: ast.Call) -> None:
    if rewrite.file.python2 and isinstance(node.func, ast.Name) and node.func.id == "round":
        message = "Python 2 rounded halves away from zero; Python 3 rounds them to the even number"
        rewrite.note(node, "round", message)
