"""Lists, dicts and named tuples that straight-line code fills with the graph's values."""

from __future__ import annotations

import ast
from typing import Any

from porter.lift import moves, names
from porter.lift.effects import effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index, Key
from porter.lift.known import find, known
from porter.lift.model import DISSOLVED, PER_RUN, Graph, Kind, Value
from porter.lift.origins import changes_in_place, record_fields
from porter.lift.text import walk


def entries_of(graph: Graph, node: ast.AST | None) -> tuple[str, dict[Any, ast.expr]] | None:
    """The kind of a container that is written out, and its items."""
    index = graph.index
    if any(
        isinstance(item, ast.Starred)
        for item in getattr(node, "elts", getattr(node, "args", ()) if isinstance(node, ast.Call) else ())
    ):
        return None
    if isinstance(node, (ast.List, ast.Tuple)):
        return type(node).__name__.lower(), dict(enumerate(node.elts))
    if isinstance(node, ast.Dict):
        keys = [known(graph, key) for key in node.keys]
        return (
            ("dict", dict(zip(keys, node.values)))
            if all(isinstance(key, (str, int)) for key in keys)
            else None
        )
    if not isinstance(node, ast.Call) or not all(item.arg for item in node.keywords):
        return None
    named = {item.arg: item.value for item in node.keywords}
    maker = index.imported(node.func)
    if maker in ("builtins.dict", "collections.OrderedDict", "types.SimpleNamespace") and not node.args:
        return "dict" if "ict" in maker else index.code(node.func), named
    if fields := record_fields(index, node):
        given = dict(zip(fields, node.args)) | named
        return (
            (index.code(node.func), {field: given[field] for field in fields})
            if given.keys() == set(fields)
            else None
        )
    return None


def addition(graph: Graph, statement: ast.stmt) -> tuple[ast.expr, Any, ast.expr] | None:
    """The container, the key and the item of `a[k] = x`, or of `a.append(x)`, whose key is None."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(holder, "append"), [item])):
            return holder, None, item
        case ast.Assign([ast.Subscript(holder, position)], item):
            return (holder, key, item) if isinstance(key := known(graph, position), (str, int)) else None
    return None


def grows_later(graph: Graph, key: Key | None) -> bool:
    """Whether a loop, a branch or another method may change a container."""
    index = graph.index
    for use in changes_in_place(index, key) if key else ():
        statement = index.statement(use)
        outer = [a for a in index.ancestors(statement) if index.is_inside(a, index.function(statement))]
        is_nested = any(
            isinstance(a, (ast.For, ast.While, ast.If))
            and "__name__" not in ast.unparse(getattr(a, "test", use))
            for a in outer
        )
        if index.key(use) == key and (is_nested or not addition(graph, statement)):
            return True
    return False


class Groups:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.index = graph, graph.index

    def member(self, node: ast.AST) -> Value | None:
        return find(self.graph, node) or self.graph.objects.get(self.index.key(node))  # type: ignore[arg-type]

    def _kinds(self, node: ast.AST) -> set[Kind]:
        found = effects_of(self.graph, node)
        kinds = {value.kind for value in found.values}
        return kinds | {
            Kind.OBJECT
            for use in found.captured
            if self.index.key(use) in self.graph.objects
            and not isinstance(self.index.parents[use], ast.Attribute)
        }

    def literal(self, node: ast.expr, key: Key | None) -> Value | None:
        """The group that a container makes, unless it is better computed whole."""
        graph = self.graph
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            sides = [
                self.member(side) or (entries_of(graph, side) and self._group(side, ""))
                for side in (node.left, node.right)
                if self._is_list(node)
            ]
            if (
                len(sides) == 2
                and all(side and side.items is not None for side in sides)
                and any(side.kind is Kind.GROUP for side in sides)  # type: ignore[union-attr]
            ):
                items = [item for side in sides for item in side.items.values()]  # type: ignore[union-attr]
                return Value(Kind.GROUP, key or (node, "items"), node, None, items=dict(enumerate(items)))
            return None
        entries = entries_of(graph, node)
        if isinstance(node, ast.Tuple) and all(names.method_name(item) == "zero_state" for item in node.elts):
            return None  # a state is fed whole
        kinds = self._kinds(node) if entries else set()
        if not entries or not kinds & {*DISSOLVED, Kind.CELL, Kind.OBJECT}:
            return None
        is_flat = kinds <= {*PER_RUN, Kind.VARIABLE, Kind.CONSTANT} and entries[0] in (
            "list",
            "tuple",
            "dict",
        )
        if is_flat and grows_later(graph, key):
            graph.kept_loops = True
            return None
        if (
            is_flat
            and entries[0] != "dict"
            and any(
                not self._kinds(item) and not any(map(self.index.api, walk(item)))
                for item in entries[1].values()
            )
        ):
            return None  # a shape, or the like
        return self._group(node, key[1] if key else "item")

    def _is_list(self, node: ast.AST) -> bool:
        if isinstance(node, ast.BinOp):
            return isinstance(node.op, ast.Add) and self._is_list(node.left) and self._is_list(node.right)
        value = find(self.graph, node)
        if value:
            return value.items is not None and value.container == "list"
        return isinstance(node, ast.List) and bool(self._kinds(node) & set(DISSOLVED))

    def _group(self, node: ast.expr, stem: str) -> Value:
        container, entries = entries_of(self.graph, node)  # type: ignore[misc]
        items = {
            label: self.item(part, label if isinstance(label, str) else f"{stem or 'item'}_{label}")
            for label, part in entries.items()
        }
        return Value(Kind.GROUP, (node, stem), node, None, items=items, container=container)

    def item(self, node: ast.expr, wish: str) -> Value:
        if value := self.member(node):
            return value
        if entries_of(self.graph, node):
            return self._group(node, wish)
        if moves.is_simple(node) and (key := self.index.key(node)):
            value = Value(Kind.CONSTANT, key, node, None)  # a Python value
            value.places.append((key, ""))
            if len(self.index.stores(key)) == 1:
                return value
        moves.hoist(self.index, node, names.identifier_for(wish))
        return None

    def add(self, group: Value, label: Any, node: ast.expr) -> None:
        assert group.items is not None
        if group.container not in ("list", "dict"):
            raise Refusal(node, f"a change of `{group.label}`")
        if group.container == "list":
            label = len(group.items) if label is None else label % len(group.items)
        group.items[label] = self.item(node, label if isinstance(label, str) else f"{group.label}_{label}")


def unpacked(index: Index, target: ast.expr, value: Value) -> list[tuple[ast.expr, Value]]:
    """The names that an assignment gives the items of a group."""
    if not isinstance(target, (ast.Tuple, ast.List)):
        return [(target, value)]
    if value.items is None or value.container == "dict" or len(value.items) != len(target.elts):
        raise Refusal(target, f"{shown(target)}, which does not fit what it is given")
    return [
        pair for part, item in zip(target.elts, value.items.values()) for pair in unpacked(index, part, item)
    ]
