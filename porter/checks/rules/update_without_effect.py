"""An update computes new weights and drops them, so that nothing is trained."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.analysis.origins import arguments, last_name
from porter.checks.findings import Finding
from porter.checks.native import holder
from porter.checks.rebinding import in_place_edits, is_lost, rebindings
from porter.checks.subject import NativeSubject, Update, without_data

_OUT_OF_PLACE = {"sub", "subtract", "add", "addcmul", "addcdiv"}
_CLEARING = {"zero_grad", "clear_grad", "clear_gradients"}


def check(subject: NativeSubject) -> Iterator[Finding]:
    for update in rebindings(subject):
        if is_lost(subject, update):
            name = ast.unparse(update.tensor)
            cause = "in Paddle, `-=` makes a new tensor and" if update.how == "augment" else "this"
            yield subject.finding(
                update.statement,
                f"{cause} only binds the name `{name}` again, so the weight stays as it was",
                f"change the weight itself: `{name}.data -= step`",
                trail=subject.trail_of(subject.former(update)),
                edits=in_place_edits(subject, update),
            )
    for node in subject.origins.scopes:
        if isinstance(node, ast.Expr) and isinstance(node.value, (ast.Call, ast.BinOp)):
            yield from _discarded(subject, node, node.value)
            yield from _cleared_too_early(subject, node)


def _discarded(subject: NativeSubject, statement: ast.Expr, value: ast.Call | ast.BinOp) -> Iterator[Finding]:
    tensor = value.left if isinstance(value, ast.BinOp) else holder(value)
    if tensor is None or isinstance(value, ast.Call) and last_name(value) not in _OUT_OF_PLACE:
        return
    operands = [value.right] if isinstance(value, ast.BinOp) else arguments(value)
    update = Update(statement, without_data(tensor), "method", operands)
    if subject.descends(update):
        text, name = subject.text(statement), ast.unparse(update.tensor)
        method = f"{name}.data.{last_name(value)}_"
        yield subject.finding(
            statement,
            f"the new value of `{name}` is computed and dropped, so the weight stays as it was",
            f"change the weight in place: `{name}.data -= step`",
            trail=subject.trail_of(subject.former(update)),
            edits=text.replace(value.func, method) if isinstance(value, ast.Call) else (),
        )


def _cleared_too_early(subject: NativeSubject, statement: ast.Expr) -> Iterator[Finding]:
    """`backward`, a clearing and `step` follow each other in one block, with no other step between."""
    optimizer = holder(statement.value)
    if last_name(statement.value) not in _CLEARING or optimizer is None:
        return
    block = getattr(subject.facts.parents[statement], "body", [])
    if statement not in block:
        return
    place = block.index(statement)
    earlier, later = (subject.origins.region(part) for part in (block[:place], block[place + 1 :]))
    backwards = [node for node in earlier if node in subject.autograd.backwards]
    if not backwards or any(last_name(n) in ("step", "minimize") for n in earlier):
        return
    if any(node in subject.autograd.backwards for node in later):
        return
    steps = [n for n in later if isinstance(n, ast.Call) and last_name(n) in ("step", "minimize")]
    if any((owner := holder(step)) and ast.unparse(owner) == ast.unparse(optimizer) for step in steps):
        yield subject.finding(
            statement,
            "the gradients are cleared between `backward` and the step, so the step changes nothing",
            "clear them before `backward`, or after the step",
            trail=backwards[:1],
        )
