"""Updates that bind a weight's name to a new tensor, in place of changing the weight."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.analysis.origins import last_name
from porter.checks.findings import Edit
from porter.checks.subject import NativeSubject, Update


def rebindings(subject: NativeSubject) -> Iterator[Update]:
    rebinding = ("rebind",) if subject.framework == "torch" else ("rebind", "augment")
    for update in subject.updates if not subject.is_static else ():
        if update.how not in rebinding or not _starts_from_itself(subject, update):
            continue
        if update in subject.descents or (
            is_lost(subject, update) and subject.leaves(subject.former(update))
        ):
            yield update


def _starts_from_itself(subject: NativeSubject, update: Update) -> bool:
    if update.how == "augment" or isinstance(update.tensor, ast.Subscript):
        return True
    value = update.values[0]
    if last_name(value) == "assign" or (isinstance(value, ast.Call) and last_name(value).endswith("_")):
        return last_name(value) == "requires_grad_"  # the others write into the tensor, and return it
    parts = [node for made in subject.origins.nodes(value) for node in ast.walk(made)]
    is_arithmetic = any(
        isinstance(getattr(node, "op", None), (ast.Add, ast.Sub))
        or last_name(node).startswith(("sub", "add"))
        for node in parts
    )
    reads = {ast.unparse(node) for node in parts if isinstance(node, (ast.Name, ast.Attribute))}
    return is_arithmetic and ast.unparse(update.tensor) in reads


def is_lost(subject: NativeSubject, update: Update) -> bool:
    """Whether a loop variable or a parameter is bound, and the new tensor never leaves the name."""
    tensor, definitions, parents = update.tensor, subject.origins.definitions, subject.facts.parents
    if not isinstance(tensor, ast.Name):
        return False
    scope = subject.origins.scopes[tensor]
    if tensor.id in scope.outer:
        return False
    own = [node for node in ast.walk(update.statement) if isinstance(node, ast.Name) and node.id == tensor.id]
    earlier = {store for node in own for store in definitions.local.get(node, ())} - {tensor}
    if not earlier or not all(
        isinstance(store, ast.arg) or _is_loop_target(subject, store) for store in earlier
    ):
        return False
    later = [read for read, stores in definitions.local.items() if tensor in stores]
    # Reading `.grad` of the new tensor keeps nothing of it. A read in the update itself shows a cycle.
    return all(
        read not in own and last_name(parents[read]) in ("grad", "clear_grad", "clear_gradient")
        for read in later
    )


def _is_loop_target(subject: NativeSubject, store: ast.AST) -> bool:
    return isinstance(subject.statement(store), ast.For)


def is_made_leaf_again(subject: NativeSubject, update: Update) -> bool:
    autograd, name = subject.autograd, ast.unparse(update.tensor)
    if any(autograd.makes_leaf(node) for node in subject.origins.nodes(update.values[0])):
        return True
    for node in subject.training_region(update.statement):
        if isinstance(node, ast.Call) and last_name(node).startswith("retain_grad"):
            return True
        if (
            isinstance(node, ast.Assign)
            and ast.unparse(node.targets[0]) == name
            and autograd.makes_leaf(node.value)
        ):
            return True
    made = {update.statement, *subject.origins.nodes(update.values[0])}
    leaves = [
        call for call in subject.origins.calls if autograd.makes_leaf(call) or call in autograd.switched_on
    ]
    copied = (node for call in leaves for node in ast.walk(call))
    names = [node for node in copied if isinstance(node, ast.Name)]
    return not made.isdisjoint(autograd.switched_on) or any(made & subject.origins.nodes(n) for n in names)


def in_place_edits(subject: NativeSubject, update: Update) -> tuple[Edit, ...]:
    text = subject.text(update.statement)
    if subject.framework == "torch" or update.how == "augment":
        return text.append(update.tensor, ".data")
    is_alone = subject.facts.parents[update.tensor] is update.statement
    code = f"{text.of(update.tensor)}.set_value({text.of(update.values[0])})"
    return text.replace(update.statement, code) if is_alone else ()
