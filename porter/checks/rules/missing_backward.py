"""An optimizer steps, but nothing has called `backward`, so there are no gradients to apply."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.analysis.origins import last_name
from porter.checks.clearing import is_zeroing
from porter.checks.findings import Finding
from porter.checks.native import holder
from porter.checks.subject import NativeSubject


def check(subject: NativeSubject) -> Iterator[Finding]:
    for call in subject.origins.calls if not subject.is_static else ():
        optimizer, name = holder(call), last_name(call)
        if name not in ("step", "minimize") or not optimizer or not subject.is_optimizer(optimizer):
            continue
        if (name == "step" and call.args) or _may_have_gradients(subject, call):
            continue
        statement, text = subject.statement(call), subject.text(call)
        loss = call.args[0] if call.args else None
        cure = f"{text.of(loss) if loss else 'loss'}.backward()"
        yield subject.finding(
            call,
            f"`{name}` changes nothing, since no `backward` has left gradients for it to apply",
            f"call `{cure}` first",
            trail=subject.origins.nodes(loss) if loss else (),
            edits=text.insert_before(statement, cure) if isinstance(loss, ast.Name) else (),
        )


def _may_have_gradients(subject: NativeSubject, step: ast.Call) -> bool:
    loops, scope = subject.loops_around(step), subject.facts.scope_of(step)
    nearby = subject.origins.region(loops) if loops else list(subject.origins.scopes)
    if not loops and scope.is_function and not subject.origins.callers.get(scope):
        return not step.args or _fills_gradients(subject, nearby)  # its callers are elsewhere
    # A pipeline schedule or a trainer, which has a step of its own, may call `backward` itself.
    others = (
        holder(n) for n in nearby if isinstance(n, ast.Call) and last_name(n) in ("step", "train_batch")
    )
    unknown = [o for o in others if o and not subject.is_optimizer(o) and "sched" not in ast.unparse(o)]
    schedules = [n for n in nearby if isinstance(n, ast.Call) and last_name(n) == "step" and n.args]
    return bool(unknown or schedules) or _fills_gradients(subject, nearby)


def _fills_gradients(subject: NativeSubject, nodes: list[ast.AST]) -> bool:
    by_hand = {u.statement for u in subject.updates if subject.is_gradient(u.tensor) and not is_zeroing(u)}
    return any(
        node in by_hand or isinstance(node, ast.Call) and "backward" in last_name(node) for node in nodes
    )
