"""Runs statements over kinds of value."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from porter.analysis import attributes, classes, containers, expressions, functions, operators
from porter.analysis.facts import Facts
from porter.analysis.frame import Frame, kept, merge_names
from porter.analysis.kinds import FOREIGN, NONE, NOTHING, UNKNOWN, Container, Tape, Value, has, only, union
from porter.analysis.names import bind, run_import
from porter.analysis.scopes import FUNCTIONS, Scope, parameters


def run_scope(facts: Facts, scope: Scope) -> None:
    heap = facts.heap
    heap.stale.pop(scope, None)
    if scope in facts.running:
        facts.running[scope] = True  # run again when the present run ends
        return
    frame, node = Frame(facts, scope), scope.node
    caller, heap.reader, facts.running[scope] = heap.reader, scope, False
    if isinstance(node, FUNCTIONS):
        for parameter in parameters(node.args):
            bind(frame, parameter.arg, heap.read(("parameter", scope, parameter.arg)))
    if isinstance(node, ast.Lambda):
        heap.write(("result", scope), kept(expressions.evaluate(frame, node.body)))
    else:
        run_block(frame, node.body)  # type: ignore[attr-defined]
        if frame.reachable or not any(isinstance(inner, ast.Return) for inner in scope.nodes):
            heap.write(("result", scope), NONE)
    heap.reader = caller
    if facts.running.pop(scope):
        heap.stale[scope] = None


def run_block(frame: Frame, body: Sequence[ast.stmt]) -> None:
    for statement in body:
        if handler := _HANDLERS.get(type(statement)):
            handler(frame, statement)


def assign(frame: Frame, target: ast.expr, value: Value) -> None:
    frame.facts.values[target] = frame.facts.values.get(target, NOTHING) | value
    if isinstance(target, ast.Name):
        bind(frame, target.id, value)
    elif isinstance(target, ast.Attribute):
        attributes.store(frame, expressions.evaluate(frame, target.value), target, kept(value))
    elif isinstance(target, ast.Subscript):
        holder, key = expressions.evaluate(frame, target.value), expressions.evaluate(frame, target.slice)
        containers.store_item(frame, holder, target, key, kept(value))
    elif isinstance(target, (ast.Tuple, ast.List)):
        for inner, item in zip(target.elts, containers.unpack(frame, target, value)):
            assign(frame, inner.value if isinstance(inner, ast.Starred) else inner, item)


def _assign(frame: Frame, node: ast.Assign) -> None:
    value = expressions.evaluate(frame, node.value)
    for target in node.targets:
        assign(frame, target, value)


def _annotated(frame: Frame, node: ast.AnnAssign) -> None:
    expressions.evaluate(frame, node.annotation)
    if node.value:
        assign(frame, node.target, expressions.evaluate(frame, node.value))


def _augmented(frame: Frame, node: ast.AugAssign) -> None:
    old, operand = expressions.evaluate(frame, node.target), expressions.evaluate(frame, node.value)
    lists = frozenset(only(old, Container))
    for kind in lists:
        frame.heap.write(("elements", kind), kept(containers.iterate(frame, node, operand)))
    before = frame.facts.values[node.target]
    assign(frame, node.target, lists | operators.binary(frame, node, node.op, old - lists, operand))
    frame.facts.values[node.target] = before  # rules ask what the target was, not what it became


def _branches(frame: Frame, bodies: Sequence[Sequence[ast.stmt]], test: ast.expr | None = None) -> None:
    """With a `test`, the first body runs if that is true, and the second if not."""
    before, was_reachable = frame.names, frame.reachable
    ends: list[tuple[bool, dict[str, Value]]] = []
    for body in bodies:
        frame.names, frame.reachable = dict(before), True
        if test:
            frame.narrow(test, body is bodies[0])
        run_block(frame, body)
        ends.append((frame.reachable, frame.names))
    live = [names for reachable, names in ends if reachable]
    frame.reachable = was_reachable and bool(live)
    frame.names, *others = live or [names for _, names in ends]
    for names in others:
        frame.names = merge_names(frame.names, names)


def _if(frame: Frame, node: ast.If) -> None:
    expressions.evaluate(frame, node.test)
    _branches(frame, (node.body, node.orelse), node.test)


def _loop(frame: Frame, node: ast.For | ast.AsyncFor | ast.While) -> None:
    outer_exits, was_reachable = frame.loop_exits, frame.reachable
    source = NOTHING if isinstance(node, ast.While) else expressions.evaluate(frame, node.iter)
    while True:  # names only gain kinds, of which there are finitely many
        before, frame.loop_exits = dict(frame.names), []
        if isinstance(node, ast.While):
            expressions.evaluate(frame, node.test)
        else:
            assign(frame, node.target, containers.iterate(frame, node, source))
        frame.reachable = True
        run_block(frame, node.body)
        for names in (before, *frame.loop_exits):
            frame.names = merge_names(frame.names, names)
        if frame.names == before:
            break
    frame.loop_exits, frame.reachable = outer_exits, was_reachable
    if node.orelse:
        _branches(frame, (node.orelse, ()))


def _leave_loop(frame: Frame, node: ast.stmt) -> None:
    frame.loop_exits.append(dict(frame.names))
    frame.reachable = False


def _try(frame: Frame, node: ast.Try) -> None:
    seen, was_reachable = dict(frame.names), frame.reachable
    for statement in node.body:
        run_block(frame, [statement])
        seen = merge_names(seen, frame.names)
    completes = frame.reachable
    frame.names, frame.reachable = seen if node.handlers else frame.names, was_reachable
    for handler in node.handlers:
        if handler.type:
            expressions.evaluate(frame, handler.type)
        if handler.name:
            bind(frame, handler.name, FOREIGN)
    _branches(
        frame, ([node.orelse] if completes or not node.handlers else []) + [h.body for h in node.handlers]
    )
    if node.finalbody:
        frame.names = merge_names(seen, frame.names)
        run_block(frame, node.finalbody)


def _with(frame: Frame, node: ast.With) -> None:
    if frame.is_taped:
        frame.facts.taped.add(node)
    tapes = 0
    for item in node.items:
        manager = expressions.evaluate(frame, item.context_expr)
        tapes += has(manager, Tape)
        entered = classes.enter(frame, item.context_expr, manager)
        if item.optional_vars:
            assign(frame, item.optional_vars, entered)
    if tapes:
        frame.facts.entries[node] = merge_names(frame.facts.entries.get(node, {}), frame.names)
    frame.open_tapes += tapes
    run_block(frame, node.body)
    frame.open_tapes -= tapes


def _match(frame: Frame, node: ast.Match) -> None:
    subject = frame.heap.leaves(expressions.evaluate(frame, node.subject))
    for case in node.cases:
        for pattern in ast.walk(case.pattern):
            if isinstance(pattern, (ast.MatchAs, ast.MatchStar)) and pattern.name:
                bind(frame, pattern.name, union(subject, UNKNOWN))
        if case.guard:
            expressions.evaluate(frame, case.guard)
    _branches(frame, [*(case.body for case in node.cases), ()])


def _return(frame: Frame, node: ast.Return) -> None:
    frame.heap.write(
        ("result", frame.scope), kept(expressions.evaluate(frame, node.value)) if node.value else NONE
    )
    frame.reachable = False


def _evaluate_children(frame: Frame, node: ast.stmt) -> None:
    for child in ast.iter_child_nodes(node):
        expressions.evaluate(frame, child)  # type: ignore[arg-type]
    if isinstance(node, ast.Raise):
        frame.reachable = False


def _define(frame: Frame, node: ast.FunctionDef | ast.ClassDef) -> None:
    made = classes.define(frame, node) if isinstance(node, ast.ClassDef) else functions.define(frame, node)
    bind(frame, node.name, functions.decorate(frame, node, made))


_HANDLERS: dict[type, Callable[[Frame, Any], None]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.If: _if,
    ast.Match: _match,
    ast.Return: _return,
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), _loop),
    **dict.fromkeys((ast.Break, ast.Continue), _leave_loop),
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    **dict.fromkeys((ast.Import, ast.ImportFrom), run_import),
    **dict.fromkeys((ast.Expr, ast.Assert, ast.Raise, ast.Delete), _evaluate_children),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), _define),
}
