"""Decides, for each GradientTape, whether its block can go.

A tape records only its block, while the targets record everything. The block goes only if whatever flows
into it is proved to carry no history, or can be detached on the way in.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from porter.analysis.facts import Facts
from porter.analysis.kinds import Function, Instance, Module, Tape, Tensor, Unknown, Value, has, only
from porter.analysis.scopes import FUNCTIONS, Scope, parameters
from porter.analysis.settled import settled_parts

_UPDATES = ("assign", "scatter_", "apply_gradients", "minimize", "set_weights", "load_weights", "restore")
_TRAINERS = ("minimize", "fit", "train_on_batch")


@dataclass
class TapePlan:
    dropped: bool = False
    detached: list[str] = field(default_factory=list)  # local names that flow in with a history
    constants: set[ast.expr] = field(default_factory=set)  # the same for globals: what makes them
    persistent: bool = False
    sealed: bool = False  # no older history of a variable can reach it, so plain parameters do
    late_target: bool = False  # the gradient's target may be computed after the block
    snapshot: bool = False  # a variable may change before the gradient is taken


def plan_tapes(facts: Facts) -> dict[ast.AST, TapePlan]:
    """Return a plan for each call that makes a tape."""
    uses: dict[ast.AST, list[ast.AST]] = {}
    if any(r.row and r.row.name == "tf.GradientTape" for r in facts.references.values()):
        for node, value in facts.values.items():
            for tape in only(value, Tape):
                uses.setdefault(tape.site, []).append(node)
    plans = {site: _plan(facts, site, [n for n in nodes if n is not site]) for site, nodes in uses.items()}
    for site, plan in plans.items():
        if plan.dropped and len(together := _started_with(facts, site)) > 1:
            plan.dropped = all(other in plans and plans[other].dropped for other in together)
            plan.persistent = plan.dropped and (plan.persistent or not _is_spent_last(facts, site, uses))
    return plans


def _started_with(facts: Facts, site: ast.AST) -> list[ast.expr]:
    """What the `with` statement of a tape enters, the tape included."""
    return [item.context_expr for item in facts.parents[facts.parents[site]].items]  # type: ignore[attr-defined]


def _is_spent_last(facts: Facts, site: ast.AST, uses: dict[ast.AST, list[ast.AST]]) -> bool:
    """Tapes that start together share one graph, which only the last gradient may free."""
    holder = facts.parents[facts.parents[facts.parents[site]]]
    lines = {}
    for tape in _started_with(facts, site):
        reads = [use for use in uses[tape] if isinstance(getattr(use, "ctx", None), ast.Load)]
        statements = [next(n for n in facts.ancestors(use) if isinstance(n, ast.stmt)) for use in reads]
        if len(statements) != 1 or facts.parents[statements[0]] is not holder:
            return False
        lines[tape] = statements[0].lineno
    return all(line < lines[site] for tape, line in lines.items() if tape is not site)  # type: ignore[index]


def watches_for_unseen_caller(facts: Facts, scope: Scope) -> bool:
    """Whether a function takes an input's gradient and has no known caller, so that any tape may hold it."""
    if not scope.is_function or not any(getattr(node, "attr", "") == "watch" for node in scope.nodes):
        return False
    return not facts.callers(scope)


def _any_watches_for_unseen_caller(facts: Facts) -> bool:
    return any(watches_for_unseen_caller(facts, scope) for scope in facts.scopes.values())


def _plan(facts: Facts, site: ast.AST, uses: list[ast.AST]) -> TapePlan:
    item = facts.parents[site]
    if not isinstance(item, ast.withitem) or not isinstance(site, ast.Call):
        return TapePlan()
    block, scope = facts.parents[item], facts.scope_of(site)
    assert isinstance(block, (ast.With, ast.AsyncWith))
    uses = [use for use in uses if use is not item.optional_vars]
    own = [node for statement in block.body for node in ast.walk(statement)]
    callees = list(facts.reached_from(own))
    region = own + [node for callee in callees for node in callee.nodes]
    pending = _calls_before_gradient(facts, block, scope, uses)
    plan = TapePlan(snapshot=any(_name(c).startswith(_UPDATES) and _name(c) != "scatter_nd" for c in pending))
    takers = [use for use in uses if _takes_gradient(facts, use, scope)]
    plan.late_target = not all(_target_is_recorded(facts, block, use) for use in takers)
    nested = block in facts.taped or facts.dialect.graph
    entry = facts.entries.get(block, {})
    inflows = [name for name in _read_before_written(block.body) if _carries_history(facts, entry.get(name))]
    # An outer tape needs every history, and a watched tensor must keep its identity.
    if not nested and not any(_name(node) == "watch" for node in own):
        plan.detached = [name for name in inflows if _is_detachable(facts, block, scope, own, name)]
    plan.sealed = (
        plan.detached == inflows
        and not plan.late_target
        and all(_is_plain_use(facts, use, scope) for use in uses)
        and not any(_is_hidden_inflow(facts, node, scope) for node in own)
        and not any(_takes_hidden_inflow(facts, callee, callees) for callee in callees)
    )
    if plan.sealed:
        reads = (
            n for n in region if isinstance(n, ast.Name) and _carries_history(facts, facts.values.get(n))
        )
        plan.constants = {part for n in reads for part in settled_parts(facts, n, facts.scope_of(n))}

    options = {keyword.arg: keyword.value for keyword in site.keywords}
    persistent = options.pop("persistent", site.args[0] if site.args else ast.Constant(False))
    together = _started_with(facts, site)
    # One of several tapes would record a gradient that another takes inside the block.
    apart = len(together) == 1 or not any(block in facts.ancestors(use) for use in uses)
    plan.dropped = (
        isinstance(persistent, ast.Constant)
        and (apart, len(site.args) < 2, options) == (True, True, {})
        and not plan.snapshot
        and plan.sealed
        and not nested
        and bool(uses)
        and takers == uses
        and not any(call not in together and _starts_tape(facts, call) for call in (*pending, *region))
        and not any(isinstance(node, ast.Yield) for node in own)
        and not facts.cached(_any_watches_for_unseen_caller)
    )
    plan.persistent = plan.dropped and bool(getattr(persistent, "value", False))
    return plan


def _name(node: ast.AST) -> str:
    return getattr(getattr(node, "func", None), "attr", "")


def _is_plain_use(facts: Facts, use: ast.AST, scope: Scope) -> bool:
    member = facts.parents[use]
    known = getattr(member, "attr", "") in ("watch", "gradient", "jacobian", "batch_jacobian")
    return facts.scope_of(use) is scope and (known or isinstance(member, ast.Delete))


def _starts_tape(facts: Facts, node: ast.AST) -> bool:
    return _name(node) in _TRAINERS or (isinstance(node, ast.Call) and has(facts.value(node), Tape))


def _is_detachable(facts: Facts, block: ast.stmt, scope: Scope, own: list[ast.AST], name: str) -> bool:
    return (
        not has(facts.heap.leaves(facts.entries[block][name]), Unknown)
        and _is_bound_above(scope, name, block)
        and not _is_differentiated(scope, name)
        and not _is_filled_in_place(own, name)
    )


def _target_is_recorded(facts: Facts, block: ast.stmt, use: ast.AST) -> bool:
    """Whether the gradient's target comes from the block as it is: a tape ignores what is computed after."""
    call = facts.call_of(facts.parents[use])
    if call is None or block in facts.ancestors(use):
        return True
    target = next(iter(call.args), None) or next((k.value for k in call.keywords if k.arg == "target"), call)
    parts = list(ast.walk(target))
    if any(isinstance(part, (ast.Call, ast.BinOp, ast.UnaryOp)) for part in parts):
        return False
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    stores = (
        n for n in facts.scope_of(use).nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    )
    return not any(n.id in names and (block.end_lineno or 0) < n.lineno < call.lineno for n in stores)


def _takes_gradient(facts: Facts, use: ast.AST, scope: Scope) -> bool:
    member = facts.parents[use]
    is_gradient = isinstance(member, ast.Attribute) and member.attr == "gradient" and facts.call_of(member)
    sole = isinstance(use, ast.Name) and len(facts.values[use]) == 1
    return bool(is_gradient) and sole and facts.scope_of(use) is scope


def _carries_history(facts: Facts, value: Value | None) -> bool:
    leaves = facts.heap.leaves(value) if value else ()
    return any(
        isinstance(k, Unknown) or (isinstance(k, Tensor) and k.history and not k.variable) for k in leaves
    )


def _takes_hidden_inflow(facts: Facts, function: Scope, recorded: list[Scope]) -> bool:
    """What a closure reads from a call that the tape records is no inflow, unless it outlives that call."""
    reads = [node for node in function.nodes if _is_hidden_inflow(facts, node, function)]
    reads = [node for node in reads if not _was_just_stored(function, node)]
    if not reads or function.parent not in recorded:
        return bool(reads)
    own = Function(function)
    homes = {key[:2] for key, value in facts.heap.cells.items() if own in value}  # type: ignore[index]
    if any(home[0] != "parameter" and home != ("name", function.parent) for home in homes):
        return True
    return any(function.owner(getattr(node, "id", "")) is not function.parent for node in reads)


def _was_just_stored(function: Scope, read: ast.AST) -> bool:
    """Whether an attribute of `self` is read after a statement that every call of the method runs set it."""
    if (
        not isinstance(read, ast.Attribute)
        or getattr(read.value, "id", "") != "self"
        or function.is_generator
    ):
        return False
    body = function.node.body if isinstance(function.node, ast.FunctionDef) else []
    earlier = (s for s in body if isinstance(s, ast.Assign) and (s.end_lineno or 0) < read.lineno)
    return any(ast.unparse(target) == ast.unparse(read) for store in earlier for target in store.targets)


def _is_hidden_inflow(facts: Facts, node: ast.AST, scope: Scope) -> bool:
    """Whether `node` reads a tensor with a history from somewhere other than a local name."""
    if isinstance(node, ast.Name):
        outside = node.id not in scope.bound and node.id not in scope.comprehended
    elif isinstance(node, ast.Attribute):
        outside = has(facts.values.get(node.value, frozenset()), Instance, Module)
        outside = outside and node.attr != "losses" and node not in facts.callees
    else:
        return False
    carried = outside and isinstance(node.ctx, ast.Load) and _carries_history(facts, facts.values.get(node))
    return carried and not settled_parts(facts, node, scope)


def _read_before_written(body: Iterable[ast.stmt], written: frozenset[str] = frozenset()) -> list[str]:
    found: dict[str, None] = {}
    for statement in body:
        if isinstance(statement, ast.For):
            targets = {n.id for n in ast.walk(statement.target) if isinstance(n, ast.Name)}
            parts = _read_before_written([ast.Expr(statement.iter), *statement.orelse], written)
            found |= dict.fromkeys(parts + _read_before_written(statement.body, written | targets))
            continue
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        augmented = {node.target for node in ast.walk(statement) if isinstance(node, ast.AugAssign)}
        inner = {
            n.id
            for g in ast.walk(statement)
            if isinstance(g, ast.comprehension)
            for n in ast.walk(g.target)
            if isinstance(n, ast.Name)
            and n.id not in {m.id for m in ast.walk(g.iter) if isinstance(m, ast.Name)}
        }
        read = (n.id for n in names if isinstance(n.ctx, ast.Load) or n in augmented)
        found |= dict.fromkeys(name for name in read if name not in written | inner)
        if isinstance(statement, ast.Assign):
            written |= {n.id for n in names if isinstance(n.ctx, ast.Store)} - inner
    return list(found)


def _is_differentiated(scope: Scope, name: str) -> bool:
    """Detaching a name would spoil a gradient that another tape still has to take of it."""
    calls = [n for n in scope.nodes if isinstance(n, ast.Call) and getattr(n.func, "attr", "") == "gradient"]
    if len(calls) < 2:
        return False
    return any(isinstance(node, ast.Name) and node.id == name for call in calls for node in ast.walk(call))


def _is_bound_above(scope: Scope, name: str, block: ast.stmt) -> bool:
    """A name that only an earlier turn of a loop binds cannot be detached on the first turn."""
    stores = [
        n for n in scope.nodes if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store)
    ]
    is_parameter = isinstance(scope.node, FUNCTIONS) and any(
        p.arg == name for p in parameters(scope.node.args)
    )
    return is_parameter or any(store.lineno < block.lineno for store in stores)


def _is_filled_in_place(nodes: list[ast.AST], name: str) -> bool:
    """Detaching copies a list or a dict, so others who hold it would miss what the block adds."""
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(holder), "append" | "extend" | "update" | "insert") if holder == name:
                return True
            case ast.Subscript(ast.Name(holder), _, ast.Store()) if holder == name:
                return True
    return False


def _calls_before_gradient(facts: Facts, block: ast.stmt, scope: Scope, uses: list[ast.AST]) -> list[ast.AST]:
    """The calls of libraries that may run from the start of the block until its last gradient."""
    end = (block.lineno, 0)
    around = set(facts.ancestors(block))
    for use in (use for use in uses if facts.scope_of(use) is scope):
        path = [use, *facts.ancestors(use)]
        # What a `for` iterates over is evaluated once, before its body.
        loops = [n for n in path if isinstance(n, (ast.For, ast.While)) and n not in around]
        loops = [n for n in loops if getattr(n, "iter", None) not in path]
        end = max(end, (loops[-1].end_lineno or 0, 10**9) if loops else (use.lineno, use.col_offset))  # type: ignore[attr-defined]
    calls = [
        node
        for node in scope.nodes
        if isinstance(node, ast.Call)
        and block.lineno <= node.lineno
        and (node.end_lineno, node.end_col_offset) < end
    ]
    reached = (
        node for callee in facts.reached_from(calls) for node in callee.nodes if isinstance(node, ast.Call)
    )
    return [call for call in (*calls, *reached) if call not in facts.callees or _name(call) in _TRAINERS]
