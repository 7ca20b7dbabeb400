"""A subclass of tf.Module or of a Keras layer computes in `forward`, as the targets' modules do."""

from __future__ import annotations

import ast

from porter.analysis.classes import forward_name, lineage
from porter.analysis.kinds import Class, Instance, Kind, Super, Unknown, has
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule


def _renamed(rewrite: Rewrite, kind: Kind) -> str | None:
    """The method of `kind` that the port calls `forward`."""
    facts = rewrite.facts
    kind = kind.receiver if isinstance(kind, Super) else kind
    name = forward_name(facts, kind)
    if name == "__call__" and isinstance(kind, (Instance, Class)):
        # A tf.Module that has a `forward` of its own keeps both names.
        family = [s for s in facts.scopes.values() if s.is_class and kind.scope in lineage(facts, s)]
        return None if any("forward" in entry.bound for s in family for entry in lineage(facts, s)) else name
    return name


@rule(ast.FunctionDef)
def forward_definition(rewrite: Rewrite, node: ast.FunctionDef) -> None:
    owner = rewrite.facts.scopes[node].parent
    if node.name not in ("call", "__call__", "forward") or owner is None or not owner.is_class:
        return
    renamed = _renamed(rewrite, Instance(owner))
    if renamed == node.name or (
        node.name == "forward" and renamed == "call" and _has_call(rewrite, Instance(owner))
    ):
        rewrite.edits.names[node] = "forward" if renamed == node.name else "forward_"
        rewrite.touch(node)


def _has_call(rewrite: Rewrite, kind: Kind) -> bool:
    kind = kind.receiver if isinstance(kind, Super) else kind
    return isinstance(kind, (Instance, Class)) and any(
        "call" in s.bound for s in lineage(rewrite.facts, kind.scope)
    )


@rule(ast.Attribute)
def forward_use(rewrite: Rewrite, node: ast.Attribute) -> ast.expr | None:
    if node.attr not in ("call", "__call__", "forward"):
        return None
    kinds = rewrite.value(node.value)
    names = {_renamed(rewrite, kind) for kind in kinds}
    if node.attr == "forward":
        moved = any(_renamed(rewrite, kind) == "call" and _has_call(rewrite, kind) for kind in kinds)
        return ast.Attribute(node.value, "forward_") if moved else None
    if node.attr in names or (
        node.attr == "call" and has(kinds, Unknown) and rewrite.facts.call_of(node) and _uses_layers(rewrite)
    ):
        return ast.Attribute(node.value, "forward")
    return None


def _uses_layers(rewrite: Rewrite) -> bool:
    return any(".keras." in reference.name for reference in rewrite.facts.references.values())
