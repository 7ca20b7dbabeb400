"""A leaf that requires a gradient is changed in place while autograd records."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.checks.findings import Finding
from porter.checks.subject import NativeSubject, Update

_TORCH = "RuntimeError: a leaf Variable that requires grad is being used in an in-place operation."
_OLD_TORCH = ' (torch 1.3: "leaf variable has been moved into the graph interior", at the next backward)'
_PADDLE = "ValueError: (InvalidArgument) Leaf Tensor that doesn't stop gradient can't use inplace strategy."


def check(subject: NativeSubject) -> Iterator[Finding]:
    # Paddle's `-=` makes a new tensor, which other rules see.
    in_place = ("item", "method", "augment") if subject.framework == "torch" else ("item", "method")
    for update in subject.updates if not subject.is_static else ():
        if update.how not in in_place or not _is_live_leaf(subject, update):
            continue
        statement, header = update.statement, f"with {subject.framework}.no_grad():"
        if subject.autograd.is_unrecorded(statement):
            continue
        text = subject.text(statement)
        if subject.imports_framework(statement):
            edits = text.enclose(statement, header)
        else:
            edits = (
                text.append(update.tensor, ".data")
                if subject.framework == "torch" or update.how == "method"
                else ()
            )
        yield subject.finding(
            statement,
            f"`{text.of(update.tensor)}` is a leaf that requires a gradient, and is changed in place",
            f"put the statement under `{header}`",
            error=subject.pick(_TORCH + _OLD_TORCH * (update.how == "item"), _PADDLE),
            trail=subject.trail_of(subject.former(update)),
            edits=edits,
        )


def _is_live_leaf(subject: NativeSubject, update: Update) -> bool:
    autograd, former = subject.autograd, subject.former(update)
    if update in subject.descents:
        return bool(subject.leaves(former)) or all(isinstance(node, ast.arg) for node in former)
    frozen = any(not on for _, _, on in autograd.switches)
    others = [node for node in former - subject.leaves(former) if node is not update.statement]
    if frozen or others or subject.is_gradient(update.tensor):
        return False
    # A tensor is often filled first, and only then made to require a gradient.
    return any(_is_above(subject, autograd.switched_on.get(leaf), update) for leaf in subject.leaves(former))


def _is_above(subject: NativeSubject, switch: ast.AST | None, update: Update) -> bool:
    if switch is None:
        return True
    scopes = subject.origins.scopes
    return scopes[switch] is scopes[update.statement] and switch.lineno < update.statement.lineno  # type: ignore[attr-defined]
