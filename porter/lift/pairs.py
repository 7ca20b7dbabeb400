"""Lists of gradients, and of gradients with their variables, whose variables are known by position."""

from __future__ import annotations

import ast

from porter.lift import listings, names
from porter.lift.errors import Restart
from porter.lift.known import find
from porter.lift.model import Graph, Kind, Value
from porter.lift.text import walk
from porter.lift.updates import gradient_arguments


def positions(graph: Graph, node: ast.AST | None) -> list[Value] | None:
    """The variable that each item of a list belongs to."""
    index = graph.index
    if value := find(graph, node):
        is_listed = value.kind is Kind.VARIABLE and value.items is not None and value.container != "dict"
        return list((value.items or {}).values()) if is_listed else value.positions
    match node:
        case ast.Call() if index.api(node) == "gradients" or names.method_name(node) == "compute_gradients":
            return positions(graph, gradient_arguments(index, node)[1])
        case ast.Call(ast.Name("list"), [inner]):
            return positions(graph, inner)
        case ast.Call(ast.Name("zip"), [gradients, variables]):
            first, second = positions(graph, gradients), positions(graph, variables)
            return second if first and second and len(first) == len(second) else None
        case ast.List(items):
            found = [find(graph, item) for item in items]
            return found if all(v and v.holding == "tensor" for v in found) else None  # type: ignore[return-value]
        case ast.ListComp(item, [ast.comprehension(target, listed, [])]):
            is_kept = not isinstance(item, ast.Tuple) or (
                isinstance(target, ast.Tuple) and ast.unparse(item.elts[-1]) == ast.unparse(target.elts[-1])
            )
            return positions(graph, listed) if is_kept else None
    return None


def loop_over_variables(graph: Graph, root: ast.AST) -> None:
    """A loop over pairs that ignores the gradients needs only the variables, and so no run."""
    index = graph.index
    for loop in (node for node in walk(root) if isinstance(node, (ast.For, ast.comprehension))):
        for target, listed in _columns(loop.target, loop.iter):
            value, source = find(graph, listed), index.source_of[loop]
            if not (value and value.kind is Kind.NODE and value.holding and value.positions):
                continue
            owner = loop if isinstance(loop, ast.For) else index.parents[loop]
            name = target.elts[0] if isinstance(target, ast.Tuple) and len(target.elts) == 2 else target
            uses = [use for use in index.loads(index.key(name)) if index.is_inside(use, owner)]
            picks = [index.parents[use] for use in uses]
            if name is not target and not uses:
                source.replace(target, source.code(target.elts[1]))  # type: ignore[attr-defined]
            elif (
                name is target
                and picks
                and all(
                    ast.unparse(pick).endswith(f"{index.identifier(name)}[1]")
                    and isinstance(pick, ast.Subscript)
                    for pick in picks
                )
            ):
                for pick in picks:
                    source.replace(pick, source.code(name))
            else:
                continue
            source.replace(listed, listings.listed(graph, value.positions, listed))
            raise Restart


def _columns(target: ast.expr, listed: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    match target, listed:
        case ast.Tuple(parts), ast.Call(ast.Name("zip"), columns, []):
            return list(zip(parts, columns))
        case ast.Tuple([_, part]), ast.Call(ast.Name("enumerate"), [column, *_]):
            return _columns(part, column)
    return [(target, listed)]
