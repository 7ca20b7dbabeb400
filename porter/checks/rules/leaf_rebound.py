"""A weight's name is bound to the result of its update, which is no longer a leaf."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.checks.findings import Finding
from porter.checks.rebinding import in_place_edits, is_lost, is_made_leaf_again, rebindings
from porter.checks.subject import NativeSubject

_ERROR = "TypeError: unsupported operand type(s) for *: 'float' and 'NoneType' (in the second step)"


def check(subject: NativeSubject) -> Iterator[Finding]:
    for update in rebindings(subject):
        if is_lost(subject, update) or is_made_leaf_again(subject, update) or update not in subject.descents:
            continue
        if subject.autograd.backwards and subject.training_region(update.statement):
            name = ast.unparse(update.tensor)
            yield subject.finding(
                update.statement,
                f"`{name}` becomes a computed tensor here, so `backward` no longer fills its `.grad`",
                f"change the weight in place, with `{name}.data -= step`, and clear its gradient",
                error=_ERROR,
                trail=subject.trail_of(subject.former(update)),
                edits=in_place_edits(subject, update),
            )
