"""Writes out a loop or a comprehension round by round, where the rounds are known."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from typing import Any

from porter.lift import moves, names
from porter.lift.errors import Restart
from porter.lift.index import Index, Key, is_load
from porter.lift.inlining import is_path
from porter.lift.known import Thing, destructured, find, known, verdict
from porter.lift.model import Graph
from porter.lift.origins import reaching
from porter.lift.text import title, walk, wrapped
from porter.lift.variables import spell

MOST_ROUNDS = 16


@dataclass
class Item:
    """What one round of a loop gets."""

    text: str
    value: Any
    parts: list[Item] | None = None
    is_plain: bool = True  # whether the text may stand several times


def _tuple(parts: list[Item]) -> Item:
    text = f"({', '.join(part.text for part in parts)},)"
    return Item(text, tuple(part.value for part in parts), parts, all(part.is_plain for part in parts))


def _is_data(value: Any) -> bool:
    return (
        all(map(_is_data, value))
        if isinstance(value, (list, tuple))
        else not isinstance(value, (Thing, dict))
    )


def items_of(graph: Graph, node: ast.expr) -> list[Item] | None:
    index = graph.index
    name = index.imported(getattr(node, "func", None)).removeprefix("builtins.")
    if isinstance(node, (ast.List, ast.Tuple)) and not any(isinstance(n, ast.Starred) for n in node.elts):
        return [_literal_item(graph, part) for part in node.elts]
    if isinstance(node, ast.Call) and name in ("zip", "enumerate", "reversed", "list"):
        start = known(
            graph, node.args[1] if node.args[1:] else names.keyword(node, "start") or ast.Constant(0)
        )
        columns = [items_of(graph, part) for part in (node.args if name == "zip" else node.args[:1])]
        if not columns or any(column is None for column in columns):
            return None
        first = columns[0] or []
        if name == "enumerate":
            return (
                [_tuple([Item(str(n), n), item]) for n, item in enumerate(first, start)]
                if type(start) is int
                else None
            )
        return (
            [_tuple(list(row)) for row in zip(*columns)]
            if name == "zip"
            else first[:: -1 if name == "reversed" else 1]
        )
    method = names.method_name(node) if names.method_name(node) in ("keys", "values", "items") else ""
    whole = known(graph, names.receiver(node) if method else node)
    if isinstance(whole, dict) and (holder := names.receiver(node) if method else node) and is_path(holder):
        keys = [Item(repr(key), key) for key in whole]
        values = [Item(f"{index.code(holder)}[{key!r}]", value) for key, value in whole.items()]
        return {"values": values, "items": [_tuple(list(pair)) for pair in zip(keys, values)]}.get(
            method, keys
        )
    if not isinstance(whole := known(graph, node), (list, tuple, str)):
        return None
    if (pairs := find(graph, node)) and pairs.positions and pairs.holding:
        firsts = [Item(f"{index.code(node)}[{place}][0]", pair[0]) for place, pair in enumerate(whole)]
        seconds = [
            Item(spell(graph, variable, node), pair[1]) for variable, pair in zip(pairs.positions, whole)
        ]
        return [_tuple(list(pair)) for pair in zip(firsts, seconds)]
    places = list(range(len(whole)))
    if (
        isinstance(node, ast.Subscript)
        and isinstance(cut := known(graph, node.slice), slice)
        and is_path(node.value)
    ):
        node, places = node.value, list(range(len(known(graph, node.value))))[cut]  # type: ignore[attr-defined]
    if is_path(node) and not isinstance(whole, str):
        return [_picked(f"{index.code(node)}[{place}]", value) for place, value in zip(places, whole)]
    return [_picked(repr(value), value) for value in whole] if _is_data(list(whole)) else None


def _picked(text: str, value: Any) -> Item:
    is_literal = isinstance(value, (list, tuple)) and text.startswith(("(", "["))
    parts = (
        [_picked(repr(v) if is_literal else f"{text}[{n}]", v) for n, v in enumerate(value)]
        if isinstance(value, (list, tuple))
        else None
    )
    return Item(text, value, parts)


def _literal_item(graph: Graph, node: ast.expr) -> Item:
    if isinstance(node, ast.Tuple):
        return _tuple([_literal_item(graph, part) for part in node.elts])
    value, is_plain = known(graph, node), is_path(node) or moves.constant(node) is not ...
    text = moves.as_operand(node, graph.index.code(node))
    return Item(text, Thing(may_be_none=True) if value is ... else value, None, is_plain)


def _bindings(target: ast.expr, item: Item) -> list[tuple[ast.expr, Item]]:
    parts = getattr(target, "elts", None)
    if parts is None or item.parts is None or len(parts) != len(item.parts):
        return [(target, item)]
    return [pair for part, inner in zip(parts, item.parts) for pair in _bindings(part, inner)]


def unroll(graph: Graph, loop: ast.For) -> None:
    """Write a loop's body once for each round. Return if the rounds are not known."""
    index, source, function = graph.index, graph.index.source_of[loop], graph.index.function(loop)
    items, inner = items_of(graph, loop.iter), [node for part in loop.body for node in walk(part)]
    jumps = (n for n in inner if isinstance(n, (ast.Break, ast.Continue)))
    is_cut = any(
        next(a for a in index.ancestors(n) if isinstance(a, (ast.For, ast.While))) is loop for n in jumps
    )
    if items is None or len(items) > MOST_ROUNDS or loop.orelse or is_cut:
        return
    stored = {
        key for node in inner if isinstance(node, ast.Name) and not is_load(node) and (key := index.key(node))
    }
    stored |= {(function, node.name) for node in inner if isinstance(node, ast.FunctionDef)}
    own = {key for key in stored if key[0] is function and _is_private(index, key, loop)}
    lines: list[str] = []
    for count, item in enumerate(items):
        spelled = {
            key: index.fresh(f"{key[1]}_{count}", function)
            for key in sorted(own, key=lambda k: k[1])
            if key[1] != "_"
        }
        for target, part in _bindings(loop.target, item):
            key = index.key(target)
            is_stable = not any(re.search(rf"\b{name}\b", part.text) for _, name in stored)
            if key and part.is_plain and key not in stored and is_stable and _is_private(index, key, loop):
                spelled[key] = part.text
            else:
                lines.append(f"{source.tag(loop)}{source.code(target)} = {part.text}")
        changes: dict[ast.AST, str] = {
            n: spelled[index.key(n)]  # type: ignore[index]
            for n in inner
            if isinstance(n, ast.Name) and index.key(n) in spelled
        }
        changes |= {
            title(n): spelled[function, n.name]
            for n in inner
            if isinstance(n, ast.FunctionDef) and (function, n.name) in spelled
        }
        changes |= {
            n: f"({text})"
            for n, text in changes.items()
            if text[0] in "-0123456789" and isinstance(index.parents.get(n), ast.Attribute)
        }
        lines += [line for statement in loop.body for line in source.statement(statement, changes)]
    if lines:
        source.rewrite(loop, lines)
    else:
        moves.remove(index, loop)
    raise Restart


def _is_private(index: Index, key: Key, loop: ast.For) -> bool:
    """Whether each round gives a name its own value, which nothing else sees."""

    def is_from_inside(use: ast.AST) -> bool:
        store = reaching(index, key, use)
        return bool(store) and index.is_inside(store, loop) and store.lineno <= use.lineno  # type: ignore[union-attr, attr-defined]

    for use in index.loads(key):
        if index.is_inside(use, loop) and not index.is_inside(use, loop.iter):
            if key not in index.definitions and not is_from_inside(use):
                return False
        elif not _is_from_outside(index, key, use, loop):
            return False
    grown = (
        s
        for s in index.stores(key)
        if index.is_inside(s, loop) and isinstance(index.parents[s], ast.AugAssign)
    )
    return not any(grown)


def _is_from_outside(index: Index, key: Key, use: ast.AST, loop: ast.For) -> bool:
    store = reaching(index, key, use)
    return bool(store) and not index.is_inside(store, loop)


def unroll_comprehension(graph: Graph, node: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> None:
    index, source, loop = graph.index, graph.index.source_of[node], node.generators[0]
    items = items_of(graph, loop.iter) if len(node.generators) == 1 else None
    if items is None or len(items) > 4 * MOST_ROUNDS:
        return
    texts = []
    for item in items:
        choices = [verdict(graph, test, destructured(index, loop.target, item.value)) for test in loop.ifs]
        pairs = _bindings(loop.target, item)
        if None in choices or not all(index.key(target) and part.is_plain for target, part in pairs):
            return
        changes = {use: part.text for target, part in pairs for use in index.loads(index.key(target))}
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        texts += [": ".join(source.code(part, changes) for part in parts)] if all(choices) else []
    head, tail = "{}" if isinstance(node, ast.DictComp) else "[]"
    text, parent = wrapped(head, texts, tail, index.statement(node).col_offset + 12), index.parents[node]
    is_sole = isinstance(node, ast.GeneratorExp) and source.span(parent)[1] == source.span(node)[1]
    moves.replace(index, node, f"({text})" if is_sole and isinstance(parent, ast.Call) else text)
