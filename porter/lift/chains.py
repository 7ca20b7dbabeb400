"""Gives each link of `net.conv(3).pool(2)` a statement, where the methods return their own object."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.errors import Restart
from porter.lift.index import Index, parameters
from porter.lift.model import Graph
from porter.lift.origins import returned
from porter.lift.text import walk


def break_chains(graph: Graph) -> None:
    index = graph.index
    links = [function for function in index.all(ast.FunctionDef) if _is_link(index, function)]
    for call in index.all(ast.Call) if links else ():
        statement, source = index.statement(call), index.source_of[call]
        if not names.method_name(call) or not _comes_first(statement, call):
            continue
        owner = names.receiver(call)
        if (maker := index.callee(owner)) and maker.name == "__init__":
            if any(
                f.name == names.method_name(call) and index.class_of(f) is index.class_of(maker)
                for f in links
            ):
                moves.hoist(index, owner, index.identifier(owner.func).lower())  # type: ignore[attr-defined]
        elif index.callee(call) in links and index.key(owner) in index.instances:
            is_whole = isinstance(statement, ast.Expr) and statement.value is call
            if not is_whole and len(index.stores(index.key(owner))) == 1:
                rest = source.code(statement, {call: index.code(owner)})
                source.rewrite(statement, [moves.bare(index.code(call), call), source.tag(statement) + rest])
                raise Restart
    for function in links:
        is_idle = all(isinstance(index.parents[call], ast.Expr) for call in index.calls[function])
        if is_idle and index.is_only_called(function):
            moves.remove(index, function.body[-1])


def _is_link(index: Index, function: ast.FunctionDef) -> bool:
    """Whether a method of a class that builds a graph ends in its only `return`, which is of `self`."""
    if not index.has_self(function) or function.decorator_list or function.name.startswith("__"):
        return False
    this, last = index.key(parameters(function)[0]), function.body[-1]
    if not isinstance(last, ast.Return) or index.key(last.value) != this or index.stores(this)[1:]:
        return False
    return len(returned(index, function)) == 1 and any(map(index.api, walk(index.parents[function])))


def _comes_first(statement: ast.stmt, call: ast.Call) -> bool:
    """Whether a call is evaluated before all else in a simple statement."""
    node = statement.value if isinstance(statement, (ast.Assign, ast.Expr, ast.Return)) else None
    while node is not call and isinstance(node, (ast.Call, ast.Attribute, ast.Subscript)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node is call
