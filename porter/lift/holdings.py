"""Which expressions hold variables, and whether code does more than pass them on and describe them.

A variable of a port is a tensor with a value, and one of a graph is not. Only such uses mean the same.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable

from porter.lift import names
from porter.lift.index import COMPREHENSIONS, Index, Key, is_load
from porter.lift.known import find, known_int
from porter.lift.model import Form, Graph, Holding, Kind, Value
from porter.lift.origins import assigned, reaching, returned
from porter.lift.text import walk

_MOST_DEPTH = 14
_DESCRIPTIONS = ("shape", "get_shape", "dtype")


def is_description(index: Index, use: ast.AST, value: Value) -> bool:
    """Whether a use of variables only asks for a shape or a count, which never change."""
    parent = index.parents[use]
    if value.kind is not Kind.VARIABLE:
        wanted = {Kind.ITERATOR: "element_spec", Kind.CELL: "output_size"}.get(value.kind)
        return getattr(parent, "attr", "") == wanted
    if value.form != "tensor" and isinstance(parent, ast.Subscript) and parent.value is use:
        parent = index.parents[parent]
    is_count = isinstance(parent, ast.Call) and index.imported(parent.func) == "builtins.len"
    return is_count or getattr(parent, "attr", "") in _DESCRIPTIONS


def form_of(held: Holding) -> Form:
    """The form of what holds variables and nothing else. Deeper containers are a "nest"."""
    if held is None or held == "tensor":
        return held
    inner = {form_of(part) for part in held[1:]}
    if None in inner:
        return None
    return {"tuple": "list"}.get(held[0], held[0]) if inner == {"tensor"} else "nest"


def _agreed(found: Iterable[Holding]) -> Holding:
    kinds = set(found)
    return kinds.pop() if len(kinds) == 1 else None


def _element(held: Holding) -> Holding:
    """What a loop over a container gets."""
    return None if held in (None, "tensor") or held[0] == "dict" else _agreed(held[1:])


def _wrapped(kind: str, *parts: Holding) -> Holding:
    return (kind, *parts) if any(parts) else None


def holding(graph: Graph, node: ast.AST | None, depth: int = 0) -> Holding:
    index = graph.index

    def inner(part: ast.AST | None) -> Holding:
        return holding(graph, part, depth + 1)

    if depth > _MOST_DEPTH or isinstance(node, ast.Constant):
        return None
    store = reaching(index, key, node) if node and (key := index.key(node)) else None
    is_counter = store and isinstance(index.statement(store), ast.For) and isinstance(node, ast.Name)
    if (value := find(graph, node)) and not (is_counter and value.kind is not Kind.HIDDEN):
        if value.kind is Kind.GROUP:
            return _wrapped("list", _agreed(item.holding for item in (value.items or {}).values()))
        return value.holding
    if key := index.key(node):
        if not is_load(node):  # type: ignore[arg-type]
            return _stored(graph, node, depth)  # type: ignore[arg-type]
        return _agreed(_stored(graph, each, depth) for each in ([store] if store else index.stores(key)))
    match node:
        case ast.Subscript(holder, position) if (whole := inner(holder)) not in (None, "tensor"):
            if isinstance(position, ast.Slice):
                return _wrapped("list", _element(whole))
            place = known_int(graph, position) if whole[0] == "tuple" else None
            return _agreed(whole[1:]) if place is None else whole[1:][place]
        case ast.BinOp(left, ast.Add(), right):
            return _wrapped("list", _agreed((_element(inner(left)), _element(inner(right)))))
        case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            return _wrapped("tuple", *map(inner, items))
        case ast.List(items) | ast.Tuple(items):
            return _wrapped("list", _agreed(map(inner, items)))
        case ast.Starred(whole):
            return _element(inner(whole))
        case ast.Dict(_, items):
            return _wrapped("dict", _agreed(map(inner, items)))
        case ast.ListComp(item) | ast.GeneratorExp(item):
            return _wrapped("list", inner(item))
        case ast.DictComp(_, item):
            return _wrapped("dict", inner(item))
        case ast.Call():
            return _result(graph, node, depth)
    return None


def _result(graph: Graph, call: ast.Call, depth: int) -> Holding:
    index, method = graph.index, names.method_name(call)
    if index.api(call):
        return None
    if function := index.callee(call):
        return _agreed(holding(graph, result, depth + 1) for result in returned(index, function))
    if method == "compute_gradients":
        return "list", ("tuple", None, "tensor")
    if method == "average" and (owner := find(graph, names.receiver(call))):
        return "tensor" if owner.kind is Kind.AVERAGES else None
    if method in ("values", "items"):
        whole = holding(graph, names.receiver(call), depth + 1)
        item = whole[1] if whole and whole[0] == "dict" else None
        return _wrapped("list", item if method == "values" else _wrapped("tuple", None, item))
    name = index.imported(call.func).removeprefix("builtins.")
    if name not in ("list", "tuple", "sorted", "reversed", "zip", "enumerate", "dict", "next", "iter"):
        return None
    items = [_element(holding(graph, value, depth + 1)) for value in call.args] or [None]
    if name in ("zip", "enumerate"):
        return _wrapped("list", _wrapped("tuple", *(items if name == "zip" else [None, items[0]])))
    if name == "dict":
        is_pair = items[0] not in (None, "tensor") and items[0][:2] == ("tuple", None)
        return _wrapped("dict", items[0][-1]) if is_pair else None
    return items[0] if name == "next" else _wrapped("list", items[0])


def _stored(graph: Graph, store: ast.AST, depth: int) -> Holding:
    index, parent = graph.index, graph.index.parents[store]
    if isinstance(store, ast.arg):
        owner = index.parents[parent]
        if isinstance(owner, ast.Lambda):
            return _element(holding(graph, _sorted_by(index, owner), depth + 1))
        given = index.arguments_for((owner, store.arg)) or ()
        return _agreed(holding(graph, value, depth + 1) for value in given)
    if value := assigned(index, store) if isinstance(index.statement(store), ast.Assign) else None:
        return holding(graph, value, depth + 1)
    if isinstance(parent, (ast.For, ast.comprehension)):
        return _element(holding(graph, parent.iter, depth + 1))
    if isinstance(parent, (ast.Tuple, ast.List)) and (whole := _stored(graph, parent, depth)) not in (
        None,
        "tensor",
    ):
        fits = whole[0] == "tuple" and len(whole) == len(parent.elts) + 1
        return whole[1 + parent.elts.index(store)] if fits else _element(whole)  # type: ignore[arg-type]
    return None


def _sorted_by(index: Index, function: ast.Lambda) -> ast.expr | None:
    """The list of `sorted(list, key=function)`."""
    call = index.parents.get(index.parents[function])
    is_key = getattr(index.parents[function], "arg", "") == "key"
    return call.args[0] if is_key and index.imported(call.func) == "builtins.sorted" else None  # type: ignore[union-attr]


def misuse(graph: Graph, node: ast.AST, seen: set[Key], follows: bool = True) -> ast.AST | None:
    """Where the variables of an expression are used as more than things with a name and a shape.

    With `follows`, also through the names outside the statement that they are given.
    """
    index, parent, held = graph.index, graph.index.parents[node], holding(graph, node)

    def through(targets: Iterable[ast.AST]) -> ast.AST | None:
        for target in targets:
            key = index.key(target)
            if isinstance(target, (ast.Subscript, ast.Attribute)) and key is None:
                return target
            if key is None or key in seen or (key in graph.values and not isinstance(target, ast.arg)):
                continue
            seen.add(key)
            for use in index.loads(key):
                is_reached = reaching(index, key, use) in (None, target)
                if not is_reached or not holding(graph, target) or graph.is_accounted(use):
                    continue
                if (follows or index.is_inside(use, index.statement(node))) and (
                    found := misuse(graph, use, seen, follows) if holding(graph, use) else use
                ):
                    return found
            seen.discard(key)
        return None

    if graph.is_accounted(node):
        return None
    match parent:
        case ast.Attribute(_, name) if held == "tensor":
            is_name = name == "op" and getattr(index.parents[parent], "attr", "") == "name"
            return None if is_name or name in (*_DESCRIPTIONS, "name", "trainable") else parent
        case ast.Attribute(_, "keys" | "values" | "items"):
            call = index.parents[parent]
            return misuse(graph, call, seen, follows) if holding(graph, call) else None
        case ast.For(target, listed) | ast.comprehension(target, listed) if (
            listed is node and held != "tensor"
        ):
            return through(walk(target))
        case ast.Assign(targets):
            return through(part for target in targets for part in walk(target) if not is_load(part))
        case ast.Return():
            function = index.function(parent)
            assert isinstance(function, ast.FunctionDef)
            if not index.is_only_called(function):
                return parent
            calls = index.calls[function] if follows else ()
            results = (misuse(graph, c, seen, follows) if holding(graph, c) else c for c in calls)
            return next(filter(None, results), None)
        case ast.Subscript(holder) if holder is node and held != "tensor" and is_load(parent):
            is_plain = (
                not holding(graph, parent)
                and held[0] == "tuple"
                and known_int(graph, parent.slice) is not None
            )
            return (
                None
                if is_plain
                else misuse(graph, parent, seen, follows)
                if holding(graph, parent)
                else parent
            )
        case ast.Compare(_, [ast.In() | ast.NotIn()], [whole]) if whole is node and held[0] == "dict":
            return None
        case ast.keyword() | ast.Call():
            call = parent if isinstance(parent, ast.Call) else index.parents[parent]
            assert isinstance(call, ast.Call)
            if callee := index.callee(call):
                given = [name for name, value in (index.bind(call, callee) or {}).items() if value is node]
                stores = [store for name in given for store in index.stores((callee, name))[:1]]
                if not (stores and holding(graph, stores[0])):
                    return call
                was, follows = follows, True
                found = through(stores)
                follows = was
                return found
            name = index.imported(call.func).removeprefix("builtins.")
            if name == "len" or (name in ("sorted", "list") and held[0] == "dict"):
                return None
            if name == "sorted" and not _is_sortable(call, held):
                return call
            if (
                name == "sorted"
                and isinstance(order := names.keyword(call, "key"), ast.Lambda)
                and (found := through(order.args.args))
            ):
                return found
    is_part = isinstance(parent, (ast.Call, ast.List, ast.Tuple, ast.Dict, ast.Starred, *COMPREHENSIONS))
    is_part |= isinstance(parent, ast.BinOp) and held != "tensor"
    is_key = node in getattr(parent, "keys", ()) or node is getattr(parent, "key", None)
    return (
        misuse(graph, parent, seen, follows) if is_part and not is_key and holding(graph, parent) else parent
    )


def _is_sortable(call: ast.Call, held: Holding) -> bool:
    """Whether no two variables will be compared."""
    item = _element(held)
    is_labelled = item not in (None, "tensor") and item[:2] == ("tuple", None)
    return is_labelled or isinstance(names.keyword(call, "key"), ast.Lambda)
