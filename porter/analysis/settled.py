"""Globals that are computed outside every tape. They are constants to each, so the port may detach them."""

from __future__ import annotations

import ast

from porter.analysis.facts import Facts
from porter.analysis.kinds import Container, Tensor, only
from porter.analysis.scopes import Scope

_GROWERS = ("append", "extend", "insert")


def settled_parts(facts: Facts, read: ast.AST, scope: Scope) -> list[ast.expr]:
    """The expressions that make all the tensors of the global that `read` names. Empty if unproved."""
    if not isinstance(read, ast.Name) or (owner := scope.owner(read.id)) is None:
        return []
    if owner.parent is not None or owner is scope or read.id in owner.shared or facts.mentions("watch"):
        return []
    if any(read.id in module.assigned_attributes for module in facts.modules.values()):
        return []
    names = (node for node in owner.nodes if isinstance(node, ast.Name) and node.id == read.id)
    parts = [_stored(facts, name) for name in names if isinstance(name.ctx, ast.Store)]
    return [part for part in parts if part] if all(parts) else []


def _stored(facts: Facts, target: ast.Name) -> ast.expr | None:
    store = facts.parents[target]
    if not isinstance(store, ast.Assign) or len(store.targets) > 1:
        return None
    if any(isinstance(outer, (ast.With, ast.AsyncWith)) for outer in facts.ancestors(store)):
        return None
    part = store.value
    if isinstance(part, ast.ListComp) and not _may_change(facts, part):
        part = part.elt
    plain = all(isinstance(k, Tensor) and not (k.nest or k.variable or k.node) for k in facts.value(part))
    return part if plain and isinstance(part, (ast.Call, ast.BinOp, ast.Subscript)) else None


def _may_change(facts: Facts, made: ast.ListComp) -> bool:
    lists = frozenset(only(facts.value(made), Container))
    for node in (node for module in facts.modules.values() for node in module.file.nodes):
        match node:
            case ast.Attribute(holder, name) if name in _GROWERS and lists & facts.value(holder):
                return True
            case ast.Subscript(holder, _, ast.Store()) if lists & facts.value(holder):
                return True
            case ast.AugAssign(_, _, added) if only(facts.value(added), Container):
                return True
    return False
