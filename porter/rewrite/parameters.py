"""Decides whether a program's variables can be plain `nn.Parameter` objects."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Array, Python, Tensor, Unknown, has, is_all, only
from porter.analysis.scopes import FUNCTIONS, Scope, parameters
from porter.rewrite.code import argument, literal
from porter.rewrite.program import Program


def needs_tracked_variables(program: Program) -> bool:
    """A plain parameter has no name, and tapes, custom gradients and replicas cannot find it."""
    if program.uses("custom_gradient") and any(map(_may_take_variables, program.facts.scopes.values())):
        return True
    if program.uses(r"recompute_grad|implicit_|\.distribute\.") or any(
        _shows_name(program, n) for n in program.nodes()
    ):
        return True
    kept = [plan for plan in program.tapes.values() if not plan.dropped]
    if not kept or not all(plan.sealed for plan in kept):
        return bool(kept)
    # A tape must know all the variables, or none.
    calls = program.calls_of("^tf.Variable$")
    return program.uses(r"layers|Model|Sequential|\.v1\.") or not all(
        is_plain(program, call) for call in calls
    )


def _may_take_variables(scope: Scope) -> bool:
    """Only a custom gradient with such a parameter is given the variables that its function reads."""
    if not isinstance(scope.node, FUNCTIONS) or scope.name == "__init__":
        return False
    return bool(scope.node.args.kwarg) or any(p.arg == "variables" for p in parameters(scope.node.args))


def _shows_name(program: Program, node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in ("name", "path") and has(program.facts.value(node.value), Tensor, Unknown)
    printed = node.args if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print" else ()
    return any(tensor.variable for value in printed for tensor in only(program.facts.leaves(value), Tensor))


def is_plain(program: Program, call: ast.Call) -> bool:
    """Whether a `tf.Variable` call asks for nothing that nn.Parameter lacks."""
    value = argument(call, 0, "initial_value")
    trainable = literal(argument(call, 1, "trainable") or ast.Constant(True))
    others = {keyword.arg for keyword in call.keywords} - {"initial_value", "trainable", "dtype", "name"}
    if value is None or others or len(call.args) > 2 or not isinstance(trainable, bool):
        return False
    floating = all("float" in tensor.dtype for tensor in only(program.facts.value(call), Tensor))
    return is_all(program.facts.leaves(value), Tensor, Array, Python) and (floating or not trainable)
