"""A training loop zeroes a weight, where its gradient was meant."""

from __future__ import annotations

from collections.abc import Iterator

from porter.checks.clearing import zeroed_weights
from porter.checks.findings import Finding
from porter.checks.subject import NativeSubject


def check(subject: NativeSubject) -> Iterator[Finding]:
    for update in zeroed_weights(subject):
        text = subject.text(update.statement)
        name = text.of(update.tensor)
        cure = subject.pick(f"{name}.grad = None", f"{name}.clear_gradient()")
        yield subject.finding(
            update.statement,
            f"this zeroes the weight `{name}` at every step, and leaves its gradient to pile up",
            f"clear the gradient instead: `{cure}`",
            trail=subject.trail_of(subject.former(update)),
            edits=text.replace(update.statement, cure),
        )
