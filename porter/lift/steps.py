"""Checks that code only computes, and notes what it reads."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from functools import partial

from porter.lift import moves, names
from porter.lift.effects import Effects
from porter.lift.errors import Refusal, shown
from porter.lift.holdings import holding
from porter.lift.index import COMPREHENSIONS
from porter.lift.loops import written
from porter.lift.model import DISSOLVED, Graph, Kind, Step
from porter.lift.simplifying import Simplifier
from porter.lift.text import walk
from porter.lift.updates import assignment, assignment_code, parts_in


def make_step(
    simplifier: Simplifier, node: ast.AST, found: Effects, allowed: Collection[ast.AST] = ()
) -> Step:
    """The caller handles the calls that are `allowed`."""
    graph, index = simplifier.graph, simplifier.index
    step = Step(
        node,
        index.function(node),
        graph.order_of(node),
        graph.built,
        dict(found.reads),
        after=list(graph.awaited),
    )
    _take_closures(graph, step, found)
    allowed = {*allowed, *_branch_updates(graph, step)}
    for call in simplifier.structure(found):
        is_taped = index.function(call) in graph.taped_helpers and index.api(call) == "gradients"
        if call not in allowed and not is_taped and not (index.api(call) in names.SCOPES and step.closures):
            raise Refusal(call, f"{shown(call.func)} in this place")
    for odd in (part for part in found.impure if part not in allowed):
        raise Refusal(odd, f"{shown(odd)}, which runs once in a graph, but would run at each step")
    for use, value in (found.reads | found.inner_reads).items():
        kinds = {leaf.kind for leaf in value.leaves()}
        if kinds & {Kind.INITIALIZER, Kind.OBJECT, Kind.HIDDEN} or (
            use not in step.reads and value.kind in DISSOLVED
        ):
            raise Refusal(use, f"{shown(use)} in this place")
        for update in (leaf for leaf in value.leaves() if leaf.kind is Kind.UPDATE):
            if (
                not assignment(index, update.node)
                or len(update.step.changes) != 1  # type: ignore[union-attr]
                or update.step.changes[0].form != "tensor"  # type: ignore[union-attr]
            ):
                raise Refusal(use, f"{shown(use)}, an update that has no value")
            step.held += update.step.changes  # type: ignore[union-attr]
        if isinstance(parent := index.parents[use], ast.Compare) and isinstance(
            parent.ops[0], (ast.Eq, ast.NotEq, ast.In, ast.NotIn)
        ):
            raise Refusal(parent, f"{shown(parent)}, which compares nodes and not their values")
    if graph.awaited and not (
        any(map(index.api, found.calls))
        or allowed
        or not found.values
        or isinstance(getattr(node, "value", None), (ast.BinOp, ast.UnaryOp))
    ):
        raise Refusal(node, f"{shown(node)}, which may make no op to carry its control dependencies")
    own = set(written(index, node).values())
    step.captured = [use for use in found.captured if index.key(use) not in own]
    read = [
        v
        for use, v in (found.reads | found.inner_reads).items()
        if index.identifier(index.parents[use]) != "zero_state"
    ]
    step.held += [leaf for value in read for leaf in value.leaves() if leaf.kind not in DISSOLVED]
    if any(
        holding(graph, use) and index.key(use) not in graph.values
        for use in step.captured
        if isinstance(use, ast.Name)
    ):
        step.held += graph.built.variables
    _reach_locals(graph, step)
    return step


def _take_closures(graph: Graph, step: Step, found: Effects) -> None:
    """A function that is handed to `tf.cond` or a loop moves with the statement, if it must."""
    index = graph.index
    for function in (
        f for f in found.functions if isinstance(f, ast.FunctionDef) and index.function(f) is step.function
    ):
        inner = {use: value for use, value in found.inner_reads.items() if index.is_inside(use, function)}
        is_local = bool(index.class_of(step.function)) or step.function not in graph.functions
        updates = any(assignment(index, call) for call in found.calls if index.is_inside(call, function))
        if not index.class_of(function) and (
            is_local or updates or any(v.kind in DISSOLVED for v in inner.values())
        ):
            step.closures.append(function)
            step.reads |= inner
            graph.drop(function)
    step.closures.sort(key=lambda function: function.lineno)


def _branch_updates(graph: Graph, step: Step) -> list[ast.AST]:
    """Let a branch that ends in `with control_dependencies(assignments): return ...` assign at once."""
    index, allowed = graph.index, []
    for function in step.closures:
        match function.body[-1]:
            case ast.With([ast.withitem(ast.Call(_, [ast.List(listed)]) as call)], body) as block if (
                index.api(call) == "control_dependencies"
            ):
                uses = [index.parents[use] for use in index.loads((step.function, function.name))]
                uses = [index.parents[use] if isinstance(use, ast.keyword) else use for use in uses]
                if (
                    len(uses) != 1
                    or index.api(uses[0]) != "cond"
                    or not moves.is_unconditional(index, uses[0])
                ):
                    continue
                named = {index.key(s.targets[0]): s for s in function.body if isinstance(s, ast.Assign)}
                calls = [
                    named[key].value
                    if (key := index.key(item)) in named and len(index.uses[key]) == 2
                    else item
                    for item in listed
                ]
                joined = {item: item.args if index.api(item) == "group" else [item] for item in calls}  # type: ignore[attr-defined]
                flat = [inner for group in joined.values() for inner in group]
                if not all(assignment(index, inner) for inner in flat):
                    continue
                changes = [part for inner in flat for part in parts_in(graph, assignment(index, inner)[0])]  # type: ignore[index]
                if any(part.trainable for part in changes) or len(set(changes)) < len(flat):
                    raise Refusal(call, "a branch that changes a trainable variable, or one variable twice")
                beside = (
                    v
                    for u, v in step.reads.items()
                    if index.is_inside(u, step.node) and not index.is_inside(u, uses[0])
                )
                if any(part in changes for value in beside for part in value.parts):
                    raise Refusal(call, "a branch that changes a variable which the same run uses elsewhere")
                for inner in (inner for inner in calls if inner not in listed):
                    step.edits[index.statement(inner)] = partial(_assigning, graph, joined[inner], [])
                last = [part for inner in calls if inner in listed for part in joined[inner]]
                step.edits[block] = partial(_assigning, graph, last, body)
                step.changes += changes
                allowed += [call, *calls, *flat]
    return allowed


def _assigning(
    graph: Graph, calls: list[ast.expr], body: list[ast.stmt], code: Callable[[ast.AST], str]
) -> list[str]:
    return [*(assignment_code(graph.index, call, code) for call in calls), *map(code, body)]


def _reach_locals(graph: Graph, step: Step) -> None:
    """The step will stand in a function of its own, which must reach all that it reads."""
    index, function = graph.index, step.function
    inner = [node for root in (step.node, *step.closures) for node in walk(root)]
    closures = {(function, closure.name) for closure in step.closures}
    staying = [
        use
        for use, value in step.reads.items()
        if value.kind not in DISSOLVED and index.key(root_of(graph, use)) not in graph.dissolved
    ]
    for use in (
        *step.captured,
        *(root_of(graph, use) for use in staying),
        *(n for n in inner if index.key(n) in index.definitions),
    ):
        key = index.key(use)
        is_self = key in index.instances and index.instances[key] is index.class_of(function)
        if not key or key in closures or is_self or use not in inner:
            continue
        is_fetched = isinstance(step.node, ast.expr) and use in step.captured and isinstance(use, ast.Name)
        is_loop_name = isinstance(key[0], (ast.Lambda, *COMPREHENSIONS))
        if (
            is_fetched
            and key not in index.instances
            and (
                is_loop_name
                or (key[0] is function and (function not in graph.functions or index.class_of(function)))
            )
        ):
            step.passed.append(use)  # type: ignore[arg-type]
        elif key[0] is function and function not in graph.functions:
            if not (
                key in index.instances or use in staying or any(index.is_inside(use, s) for s in staying)
            ):
                raise Refusal(use, f"a node that is built from the local `{key[1]}` while the graph runs")
        elif key[0] is function and index.class_of(function):
            moves.promote(index, use, key)


def root_of(graph: Graph, node: ast.AST) -> ast.AST:
    """The name or attribute that an item is taken from."""
    while isinstance(node, (ast.Subscript, ast.Attribute)) and not graph.index.key(node):
        node = node.value
    return node
