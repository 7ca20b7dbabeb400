"""A value leaves the graph on its way to the loss, so that no gradient comes back through it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.analysis.origins import Origin, arguments, last_name
from porter.analysis.paths import Use, closure
from porter.checks.findings import Edit, Finding
from porter.checks.native import CUTS, REBUILDS, holder
from porter.checks.subject import NativeSubject

_NO_GRAPH = "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
_NUMPY = "RuntimeError: Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead."
_SUMMING = {"sum", "mean", "stack", "backward"}


def check(subject: NativeSubject) -> Iterator[Finding]:
    """A cut is often meant, as for a target or an action. It is a fault if it leaves something untrained."""
    autograd, uses = subject.autograd, subject.paths.uses
    # A loss that is itself rebuilt as a leaf trains nothing.
    rebuilt = {use.origin.node for use in uses if not use.reader and autograd.is_cut(use.origin.node)}
    trained = {use.origin.node for use in uses if autograd.learns(use.origin.node)} - rebuilt
    blamed: set[ast.AST] = set()
    for use in uses:
        node = use.origin.node
        if not autograd.is_cut(node) or node in trained or autograd.is_unrecorded(node):
            continue
        for cut, learners, detached in _live_cuts(subject, use.origin):
            orphans = (learners - trained) & _optimized(subject)
            is_fault = orphans or not trained or (not detached and (_is_term(subject, use) or _stacks(cut)))
            if is_fault and cut not in blamed:
                blamed.add(cut)
                yield _finding(subject, cut, use, bool(trained), detached)


def _live_cuts(subject: NativeSubject, start: Origin) -> Iterator[tuple[ast.Call, set[ast.AST], bool]]:
    """The cuts at or before `start` that take a tensor with a history, each with the weights behind it."""
    autograd, paths = subject.autograd, subject.paths

    def inputs(origin: Origin) -> list[Origin]:
        is_blind = autograd.stops_on_purpose(origin.node) and last_name(origin.node) not in ("detach", "data")
        return [] if origin != start and (is_blind or autograd.learns(origin.node)) else paths.inputs(origin)

    for origin in sorted(closure([start], inputs), key=lambda o: getattr(o.node, "lineno", 0)):
        if isinstance(cut := origin.node, ast.Call) and autograd.is_cut(cut):
            sources, detached = paths.inputs(origin), False
            while wrappers := [s for s in sources if last_name(s.node) in ("detach", "data", "cpu")]:
                detached |= any(last_name(s.node) != "cpu" for s in wrappers)
                sources = [found for s in wrappers for found in paths.inputs(s) if _is_earlier(found, s)]
            if learners := _learners(subject, sources):
                yield cut, learners, detached


def _is_earlier(first: Origin, second: Origin) -> bool:
    """This keeps `x = x.detach()` in a loop from being followed for ever."""
    places = [
        (getattr(o.node, "end_lineno", 0), getattr(o.node, "end_col_offset", 0)) for o in (first, second)
    ]
    return places[0] < places[1] or last_name(first.node) not in ("detach", "data", "cpu")


def _optimized(subject: NativeSubject) -> set[ast.AST]:
    """What the optimizers and the hand-written steps are given."""
    calls = [call for call in subject.origins.calls if subject.is_optimizer(call)]
    starts = [origin for call in calls for given in arguments(call) for origin in subject.origins.of(given)]
    starts += [Origin(node) for update in subject.descents for node in subject.former(update)]
    return {origin.node for origin in closure(starts, lambda origin: _members(subject, origin))}


def _members(subject: NativeSubject, origin: Origin) -> list[Origin]:
    """The modules and parameters that a module of the user's holds, or else what the value is made from."""
    made = [n for scope in subject.origins.callees.get(origin.node, ()) for n in scope.nodes]  # type: ignore[call-overload]
    if subject.autograd.makes_module(origin.node) and made:
        return [Origin(node) for node in made if subject.autograd.learns(node)]
    return subject.paths.inputs(origin)


def _is_term(subject: NativeSubject, use: Use) -> bool:
    """Whether the loss has the cut value as a whole term, which then does nothing."""
    inner, reader = use, use.reader
    while reader:
        node = reader.origin.node
        op = getattr(node, "op", None)
        if isinstance(op, (ast.Mult, ast.Div)):
            factors = [o for o in subject.paths.inputs(reader.origin) if o != inner.origin]
            if _learners(subject, factors):
                return False  # it scales or weighs something that is trained
        elif not (isinstance(op, (ast.Add, ast.Sub, ast.USub)) or last_name(node) in _SUMMING):
            return False
        inner, reader = reader, reader.reader
    return True


def _stacks(cut: ast.Call) -> bool:
    """Whether a tensor is built from tensors, where stacking them was meant."""
    return (
        last_name(cut) in REBUILDS
        and bool(cut.args)
        and isinstance(cut.args[0], (ast.List, ast.Tuple, ast.ListComp))
    )


def _finding(subject: NativeSubject, cut: ast.Call, use: Use, others_train: bool, detached: bool) -> Finding:
    name, text = last_name(cut), subject.text(cut)
    edits: tuple[Edit, ...] = ()
    if name in REBUILDS:
        what, fix = (
            f"`{name}` copies the numbers of its tensors",
            f"use them as they are, or `{subject.framework}.stack` them",
        )
        items = getattr(cut.args[0], "elts", None) if cut.args else None
        if (
            items
            and len(arguments(cut)) == 1
            and subject.imports_framework(cut)
            and all(_learners(subject, subject.origins.of(item)) for item in items)
        ):
            edits = text.replace(cut.func, f"{subject.framework}.stack")
    else:
        what = (
            f"`.{name}()` gives plain numbers"
            if name in CUTS
            else f"`{ast.unparse(cut.func)}` gives plain numbers"
        )
        fix = f"keep it a tensor, and compute with {subject.framework}'s ops"
        if (
            name == "item"
            and (tensor := holder(cut))
            and use.origin.node is cut
            and not detached
            and _is_term(subject, use)
        ):
            edits = (
                text.replace(cut, text.of(tensor))
                if isinstance(tensor, (ast.Name, ast.Call, ast.Attribute))
                else ()
            )
    error = _NUMPY if name == "numpy" and not detached else "" if others_train else _NO_GRAPH
    message = f"{what}, so no gradient of the loss comes back through here"
    return subject.finding(cut, message, fix, error=subject.pick(error, ""), trail=use.trail(), edits=edits)


def _learners(subject: NativeSubject, values: list[Origin]) -> set[ast.AST]:
    """The weights that a gradient of these values reaches."""
    autograd = subject.autograd
    behind = closure(
        values, lambda origin: [] if autograd.stops(origin.node) else subject.paths.inputs(origin)
    )
    return {origin.node for origin in behind if autograd.learns(origin.node)}
