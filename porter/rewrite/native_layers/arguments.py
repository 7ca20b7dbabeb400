"""Reads the call that makes a Keras layer."""

from __future__ import annotations

import ast

from porter.rewrite.code import is_simple, literal
from porter.rewrite.program import Program
from porter.tables.signatures import BindingError

Arguments = dict[str, ast.expr]


class Obstacle(Exception):
    """A construct that would see the difference between a Keras layer and a plain module."""


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text[:47]}...`" if len(text) > 50 else f"`{text}`"


def located(node: ast.AST) -> str:
    return f"{quoted(node)} on line {getattr(node, 'lineno', 0)}"


def kind_of(program: Program, node: ast.AST) -> str:
    """The name of the Keras class or function that a call calls, or ""."""
    row = program.facts.row(node) if isinstance(node, ast.Call) else None
    stem, _, name = row.name.rpartition(".") if row else ("", "", "")
    return name if stem in ("tf.keras", "tf.keras.layers", "tf.keras.models") else ""


def bound_arguments(program: Program, call: ast.Call) -> Arguments:
    """A call's arguments by name, less those that are None and a plain `name`."""
    row = program.facts.row(call)
    signature = program.facts.signature(row) if row else None
    try:
        binding = signature.bind(call, row.renamed) if row and signature else None
    except BindingError:
        binding = None
    if binding is None or binding.unpacks or binding.rest:
        raise Obstacle(f"the arguments of {quoted(call)}")
    return {
        name: node
        for name, node in (binding.named | binding.extra).items()
        if literal(node) is not None and not (name == "name" and not may_act(node))
    }


def may_act(node: ast.expr) -> bool:
    """Whether leaving an expression out could change anything."""
    return any(isinstance(inner, (ast.Call, ast.NamedExpr)) for inner in ast.walk(node))


def is_pure(node: ast.AST) -> bool:
    """Whether an expression is arithmetic on names and numbers, so that it may be written twice."""
    match node:
        case ast.BinOp(left, _, right):
            return is_pure(left) and is_pure(right)
        case ast.Subscript(inner, ast.UnaryOp(_, ast.Constant())):
            return is_simple(inner)
    return is_simple(node)
