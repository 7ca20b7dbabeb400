"""Drops tf.function, and marks the Python that it would have run only once, while tracing."""

from __future__ import annotations

import ast
import re

from porter.analysis.classes import forward_name
from porter.analysis.kinds import Foreign, Function, Op, has, is_all, only
from porter.analysis.scopes import Scope
from porter.rewrite.code import argument
from porter.rewrite.context import Rewrite
from porter.rewrite.keras_subclasses.plan import plan_subclasses
from porter.rewrite.rules import Turn, rule
from porter.rewrite.rules.sequential import calls_plain_module

_CHANGES_STATE = ("assign", "scatter_", "apply", "minimize", "update_state")
_BOOKKEEPING = re.compile(r"while_loop|map_fn|vectorized_map|\.scan$|\.fold[lr]$|TensorArray|^tf\.data\.")


def _is_tf_function(rewrite: Rewrite, node: ast.AST) -> bool:
    row = rewrite.facts.row(node)
    return row is not None and row.name == "tf.function"


def _is_untraceable(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether a call runs a Keras layer or a loop of the support code, in which both compilers fail."""
    program, facts = rewrite.program, rewrite.facts
    if not isinstance(node, ast.Call):
        return False
    if row := facts.row(node):
        return bool(_BOOKKEEPING.search(row.name))
    layers = [kind for kind in facts.value(node.func) if forward_name(facts, kind) == "call"]
    if not layers or calls_plain_module(program, node):
        return False
    plan = program.cached(plan_subclasses)
    is_native = any(node in member.calls for member in plan.members)
    return not is_native and not all(getattr(kind, "scope", None) in plan.classes for kind in layers)


def _compiler(rewrite: Rewrite, node: ast.AST, functions: list[Scope]) -> ast.expr | None:
    """With --compile, the target's compiler, unless the function does what that cannot keep exact."""
    program, facts = rewrite.program, rewrite.facts
    if not program.compiles:
        return None
    scopes = [*functions, *facts.reached_from(inner for scope in functions for inner in scope.nodes)]
    inside = [inner for scope in scopes for inner in scope.nodes]
    changes = any(getattr(inner, "attr", "").startswith(_CHANGES_STATE) for inner in inside)
    if any(not plan.dropped for plan in program.tapes.values()):
        obstacle = "the program keeps a tape, which a compiled function would escape"
    elif rewrite.target == "paddle" and (changes or any(inner in facts.entries for inner in inside)):
        obstacle = "paddle.jit.to_static does not take gradients or update state exactly"
    elif untraceable := next((inner for inner in inside if _is_untraceable(rewrite, inner)), None):
        obstacle = f"the compiler cannot follow the support code behind `{ast.unparse(untraceable.func)}`"  # type: ignore[attr-defined]
    else:
        return rewrite.per_target("torch.compile", "paddle.jit.to_static")
    rewrite.note(node, "--compile", f"not compiled: {obstacle}")
    return None


@rule(ast.FunctionDef)
def decorator(rewrite: Rewrite, node: ast.FunctionDef) -> None:
    for found in node.decorator_list:
        if _is_tf_function(rewrite, found):
            rewrite.converted += 1
            rewrite.touch(node)
            if compiler := _compiler(rewrite, node, [rewrite.facts.scopes[node]]):
                rewrite.replacements[found] = compiler
            else:
                rewrite.edits.dropped.add(found)


@rule(ast.Name, ast.Attribute, ast.Call, turn=Turn.AROUND)
def compiled_decorator(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    return rewrite.replacements.get(node)


@rule(ast.Call)
def wrapping_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    with_options = isinstance(node.func, ast.Call) and not argument(node.func, 0, "func")
    if not _is_tf_function(rewrite, node.func if with_options else node):
        return None
    if (function := argument(node, 0, "func")) is None:
        return None
    rewrite.converted += 1
    compiler = _compiler(rewrite, node, [kind.scope for kind in only(rewrite.value(function), Function)])
    return ast.Call(compiler, [function], []) if compiler else function


@rule(ast.Attribute, turn=Turn.AROUND)
def traced_member(rewrite: Rewrite, node: ast.Attribute) -> None:
    traced = any(kind.scope in rewrite.facts.traced for kind in only(rewrite.value(node.value), Function))
    if traced and not node.attr.startswith("__"):
        message = f"the port's function is plain Python and has no `{node.attr}`; call the function itself"
        rewrite.todo(node, f"tf.function.{node.attr}", message)


def _is_traced(rewrite: Rewrite, node: ast.AST) -> bool:
    return bool(rewrite.facts.traced) and rewrite.facts.scope_of(node) in rewrite.program.traced


@rule(ast.Call, turn=Turn.AROUND)
def frozen_while_tracing(rewrite: Rewrite, node: ast.Call) -> None:
    names = [kind.name for kind in only(rewrite.value(node.func), Foreign)]
    drawn = [
        name
        for name in names
        if name.startswith(("numpy.random.", "random.")) and not name.endswith(("seed", "State", "rng"))
    ]
    if drawn and _is_traced(rewrite, node) and not _builds_variable(rewrite, node):
        message = (
            f"tf.function drew {drawn[0]} once, while tracing, and reused the result; the port draws at each "
            "call. Hoist the draw out to keep TensorFlow's numbers, or delete this comment to keep the port's"
        )
        rewrite.todo(node, "tf.function", message)
    elif "builtins.print" in names and _is_traced(rewrite, node):
        rewrite.note(
            node,
            "tf.function",
            "tf.function ran this print only while tracing; the port runs it at each call",
        )


def _builds_variable(rewrite: Rewrite, node: ast.AST) -> bool:
    calls = (outer for outer in rewrite.facts.ancestors(node) if isinstance(outer, ast.Call))
    return rewrite.facts.scope_of(node).name in ("__init__", "build") or any(
        row.name == "tf.Variable" for call in calls if (row := rewrite.facts.row(call))
    )


@rule(ast.AugAssign, turn=Turn.AROUND)
def counted_while_tracing(rewrite: Rewrite, node: ast.AugAssign) -> None:
    outlives = (
        isinstance(node.target, ast.Attribute)
        or getattr(node.target, "id", "") in rewrite.facts.scope_of(node).outer
    )
    if outlives and _is_traced(rewrite, node):
        message = (
            "tf.function ran this only while tracing; the port runs it at each call. Check which you want"
        )
        rewrite.todo(node, "tf.function", message)


@rule(ast.Name, turn=Turn.AROUND)
def captured_while_tracing(rewrite: Rewrite, node: ast.Name) -> None:
    """A traced function keeps the value that a global had at the first call."""
    if not isinstance(node.ctx, ast.Load) or not _is_traced(rewrite, node):
        return
    scope = rewrite.facts.scope_of(node)
    owner = scope.owner(node.id)
    if owner is None or owner is scope or owner in rewrite.program.traced or node.id in scope.comprehended:
        return
    if (
        not has(rewrite.value(node), Function, Op)
        and not is_all(rewrite.value(node), Foreign)
        and _is_rebound_in_loop(rewrite, owner, scope, node.id)
    ):
        message = (
            f"tf.function kept the first value of `{node.id}`, and the port sees each new one. Pass it as an "
            "argument if it should change, or copy it first if it should not"
        )
        rewrite.todo(node, "tf.function", message)


def _is_rebound_in_loop(rewrite: Rewrite, owner: Scope, traced: Scope, name: str) -> bool:
    defined_in = set(rewrite.facts.ancestors(traced.node))
    stores = (
        n for n in owner.nodes if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store)
    )
    for store in stores:
        for loop in rewrite.facts.ancestors(store):
            if (
                isinstance(loop, (ast.For, ast.While))
                and loop not in defined_in
                and traced in rewrite.facts.reached_from(ast.walk(loop))
            ):
                return True
    return False
