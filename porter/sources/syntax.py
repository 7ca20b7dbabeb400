"""`ast.iter_child_nodes` and `ast.walk` in the same order, but faster."""

from __future__ import annotations

import ast
from ast import AST

_SCALARS = {
    "id",
    "attr",
    "arg",
    "kind",
    "type_comment",
    "module",
    "level",
    "asname",
    "conversion",
    "is_async",
}
_MIXED = {"keys", "kw_defaults", "names", "kwd_attrs"}  # lists that may hold None or text
_FIELDS: dict[type, tuple[str, ...]] = {ast.Constant: ()}
_SIGNS = (ast.expr_context, ast.operator, ast.cmpop, ast.boolop, ast.unaryop)


def children(node: AST) -> list[AST]:
    if (fields := _FIELDS.get(type(node))) is None:
        fields = _FIELDS[type(node)] = tuple(name for name in node._fields if name not in _SCALARS)
    found: list[AST] = []
    for name in fields:
        value = getattr(node, name, None)
        if isinstance(value, AST):
            found.append(value)
        elif value and isinstance(value, list):
            found += [item for item in value if isinstance(item, AST)] if name in _MIXED else value
    return found


def operands(node: AST) -> list[AST]:
    """`children`, less the operators and the marks of loading and storing."""
    if type(node) is ast.Name:
        return []
    if type(node) is ast.Attribute:
        return [node.value]
    return [child for child in children(node) if child._fields or not isinstance(child, _SIGNS)]


def walk(root: AST) -> list[AST]:
    nodes = [root]
    for node in nodes:  # grows
        if node._fields:
            nodes += children(node)
    return nodes
