"""A loop calls `backward` and steps, but never clears the gradients, so that they add up."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.analysis.origins import last_name
from porter.checks.clearing import is_cleared, zeroed_weights
from porter.checks.findings import Finding
from porter.checks.native import holder
from porter.checks.rebinding import is_lost, rebindings
from porter.checks.subject import NativeSubject


def check(subject: NativeSubject) -> Iterator[Finding]:
    if subject.is_static or not subject.autograd.backwards:
        return
    yield from _hand_written(subject)
    for call in subject.origins.calls:
        optimizer = holder(call)
        if (
            last_name(call) not in ("step", "minimize")
            or not optimizer
            or not subject.is_optimizer(optimizer)
        ):
            continue
        if last_name(call) == "step" and call.args:
            continue  # the closure clears them
        region, made = subject.training_region(call), subject.origins.nodes(optimizer)
        if region and not is_cleared(subject, made, region) and not _is_handed_over(subject, made, region):
            name = subject.text(call).of(optimizer)
            yield _finding(
                subject,
                subject.statement(call),
                name,
                region,
                subject.pick(
                    "zero_grad()", "clear_grad()" if last_name(call) == "step" else "clear_gradients()"
                ),
            )


def _hand_written(subject: NativeSubject) -> Iterator[Finding]:
    # A rebound weight is a new tensor at each step, and has other rules.
    fresh = [update for update in rebindings(subject) if not is_lost(subject, update)]
    blamed = {node for update in (*fresh, *zeroed_weights(subject)) for node in subject.former(update)}
    for update in subject.descents:
        former = subject.former(update)
        leaves = subject.leaves(former)
        if not leaves or former & blamed or update.how == "rebind":
            continue
        region = subject.training_region(update.statement)
        made_once = {n for n in leaves if not _is_made_each_step(subject, n, update.statement)}
        if region and not all(is_cleared(subject, {leaf}, region) for leaf in made_once):
            name = subject.text(update.statement).of(update.tensor)
            last = [d for d in subject.descents if d.statement in region and former & subject.former(d)]
            safe = len(last) == 1 and not _is_read_later(subject, update.statement, region)
            clearing = subject.pick("grad.zero_()", "clear_gradient()")
            yield _finding(subject, update.statement, name, region, clearing, safe)


def _is_made_each_step(subject: NativeSubject, leaf: ast.AST, step: ast.stmt) -> bool:
    if subject.autograd.is_module_weight(leaf):
        return False
    regions = (set(subject.origins.region([loop])) for loop in subject.loops_around(step))
    return all(leaf in region for region in regions if not region.isdisjoint(subject.autograd.backwards))


def _is_read_later(subject: NativeSubject, step: ast.stmt, region: set[ast.AST]) -> bool:
    """Whether something other than a step reads a gradient below this one, and would find it gone."""
    steps = {update.statement for update in subject.descents}
    steps |= {n for n in region if isinstance(n, ast.Expr) and isinstance(n.value, ast.Attribute)}
    reads = (node for node in region if subject.is_gradient(node) and subject.statement(node) not in steps)
    scopes = subject.origins.scopes
    return any(scopes[read] is not scopes[step] or read.lineno > step.lineno for read in reads)  # type: ignore[attr-defined]


def _is_handed_over(subject: NativeSubject, made: set[ast.AST], region: set[ast.AST]) -> bool:
    """Whether code that porter cannot see gets the optimizer, and may clear its gradients."""
    unseen = (n for n in region if isinstance(n, ast.Call) and n not in subject.origins.callees)
    return any(made & subject.origins.nodes(given) for call in unseen for given in call.args)


def _finding(
    subject: NativeSubject, step: ast.stmt, name: str, region: set[ast.AST], clearing: str, safe: bool = True
) -> Finding:
    cure = f"{name}.{clearing}"
    return subject.finding(
        step,
        f"nothing in the loop clears the gradients of `{name}`, so each step uses the sum of all so far",
        f"add `{cure}` after the step",
        trail=[call for call in subject.autograd.backwards if call in region][:1],
        edits=subject.text(step).insert_after(step, cure)
        if safe and not isinstance(step, ast.Return)
        else (),
    )
