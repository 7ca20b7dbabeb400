"""Iterating, unpacking and indexing, and the methods of Python's containers."""

from __future__ import annotations

import ast
from typing import Any

from porter.analysis import classes, support_code
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    SETTING,
    STR,
    UNKNOWN,
    Array,
    Container,
    Foreign,
    Instance,
    Kind,
    Module,
    Python,
    Shape,
    SupportObject,
    Tensor,
    Tuple,
    Unknown,
    Value,
    one,
    union,
)

SLICE = Python("slice")


def iterate(frame: Frame, site: ast.AST, value: Value) -> Value:
    return union(*(_element(frame, site, kind) for kind in value))


def _element(frame: Frame, site: ast.AST, kind: Kind) -> Value:
    if isinstance(kind, Container) and kind.type == "dict":
        return frame.heap.read(("keys", kind))
    if isinstance(kind, (Container, Tuple)):
        return frame.heap.contents(kind)
    if isinstance(kind, (Instance, SupportObject)):
        for method in ("__next__", "__iter__", "__getitem__"):
            arguments = Arguments([INT] if method == "__getitem__" else [])
            if (found := classes.call_special(frame, site, kind, method, arguments)) is not None:
                return iterate(frame, site, found - one(kind)) if method == "__iter__" else found
        fields = support_code.record_fields(frame, site, kind)
        return union(*fields) if fields else UNKNOWN
    return _part(frame, site, kind)


def _part(frame: Frame, site: ast.AST, kind: Kind) -> Value:
    """An element or a slice of something that is not a Python container."""
    if isinstance(kind, Tensor):
        view = kind.variable or kind.view
        return frame.derive([kind.dtype], [one(kind)], nest=kind.nest, view=view)
    if isinstance(kind, Array):
        return one(Array(kind.dtype, source=kind.source))
    if isinstance(kind, Shape):
        return INT | one(Shape(static=True)) if kind.nest else INT
    if isinstance(kind, Python):
        return {"str": STR, "setting": SETTING}.get(kind.type, NOTHING)
    if isinstance(kind, Foreign):
        return one(Foreign(f"{kind.package}.object")) if kind.name else FOREIGN
    return UNKNOWN


def unpack(frame: Frame, target: ast.Tuple | ast.List, value: Value) -> list[Value]:
    count = len(target.elts)
    star = next((i for i, inner in enumerate(target.elts) if isinstance(inner, ast.Starred)), None)
    found = [NOTHING] * count
    for kind in value:
        items = (
            frame.heap.items(kind)
            if isinstance(kind, Tuple)
            else support_code.record_fields(frame, target, kind)
        )
        if items is None:
            items = [_element(frame, target, kind)] * count
        elif star is not None and len(items) >= count - 1:
            end = len(items) - (count - star - 1)
            items = [*items[:star], union(*items[star:end]), *items[end:]]
        if len(items) == count:
            found = [old | new for old, new in zip(found, items)]
    if star is not None:
        found[star] = frame.heap.container(target, kept(found[star]))
    return found


def _literal(node: ast.expr | None) -> Any:
    try:
        return ast.literal_eval(node) if node else None
    except (ValueError, TypeError):
        return node


def load_item(frame: Frame, node: ast.Subscript, holder: Value, key: Value) -> Value:
    found, heap = NOTHING, frame.heap
    sliced = SLICE in key
    index = _literal(node.slice) if isinstance(node.slice, (ast.Constant, ast.UnaryOp)) else None
    for kind in holder:
        if isinstance(kind, Tuple) and isinstance(index, int):
            found |= (
                heap.read(("item", kind, index % kind.size)) if -kind.size <= index < kind.size else NOTHING
            )
        elif isinstance(kind, Tuple) and sliced:
            found |= _tuple_slice(frame, node, kind)
        elif isinstance(kind, (Container, Shape)) and sliced:
            found |= one(kind)
        elif isinstance(kind, (Container, Tuple)):
            found |= heap.contents(kind)
        elif isinstance(kind, (Instance, SupportObject)):
            result = classes.call_special(frame, node, kind, "__getitem__", Arguments([key]))
            found |= _element(frame, node, kind) if result is None else result
        else:
            found |= _part(frame, node, kind)
    return found


def _tuple_slice(frame: Frame, node: ast.Subscript, kind: Tuple) -> Value:
    if isinstance(node.slice, ast.Slice):
        bounds = [_literal(part) for part in (node.slice.lower, node.slice.upper, node.slice.step)]
        if all(bound is None or isinstance(bound, int) for bound in bounds) and bounds[2] != 0:
            return frame.heap.tuple(node, frame.heap.items(kind)[slice(*bounds)])
    return frame.heap.container(node, frame.heap.contents(kind))


def store_item(frame: Frame, holder: Value, node: ast.Subscript, key: Value, value: Value) -> None:
    for kind in holder:
        if isinstance(kind, Container):
            frame.heap.write(("keys", kind), key)
            frame.heap.write(("elements", kind), iterate(frame, node, value) if SLICE in key else value)
        elif isinstance(kind, Instance):
            classes.call_special(frame, node, kind, "__setitem__", Arguments([key, value]))


def dict_values(frame: Frame, value: Value) -> Value:
    return union(*(frame.heap.contents(k) if isinstance(k, Container) else _opaque(k) for k in value - NONE))


def _opaque(kind: Kind) -> Value:
    return (
        one(kind) if isinstance(kind, (Python, Array, Tensor)) else UNKNOWN if kind == Unknown() else FOREIGN
    )


def make_dict(frame: Frame, site: ast.AST, into: Container, arguments: Arguments) -> None:
    """Add what `dict(...)` or `update(...)` is given."""
    heap = frame.heap
    heap.write(("elements", into), union(*arguments.keywords.values(), arguments.double_starred or NOTHING))
    heap.write(("keys", into), STR if arguments.keywords else NOTHING)
    for kind in union(*arguments.positional):
        if isinstance(kind, Container) and kind.type == "dict":
            keys, values = heap.read(("keys", kind)), heap.contents(kind)
        elif isinstance(kind, (Container, Tuple)):
            keys, values = unpack(frame, _PAIR, heap.contents(kind))
        else:
            keys, values = FOREIGN, FOREIGN if isinstance(kind, Module) else _opaque(kind)
        heap.write(("keys", into), keys)
        heap.write(("elements", into), values)


_PAIR = ast.Tuple([ast.Name("key"), ast.Name("value")])


def call_method(
    frame: Frame, site: ast.AST, kind: Container | Tuple, name: str, arguments: Arguments
) -> Value:
    heap, cell = frame.heap, ("elements", kind)
    if name in ("index", "count", "__len__"):
        return INT
    if isinstance(kind, Tuple):
        for place, field in enumerate(kind.fields):
            heap.write(("item", kind, place), arguments.keywords.get(field, NOTHING))
        return one(kind) if name == "_replace" else heap.container(site, heap.contents(kind), "dict", STR)
    if name in ("append", "appendleft", "add", "put", "insert"):
        heap.write(cell, arguments.get(name == "insert"))
    elif name == "update" and kind.type == "dict":
        make_dict(frame, site, kind, arguments)
    elif name in ("extend", "extendleft", "update"):
        heap.write(cell, kept(iterate(frame, site, arguments.get(0))))
    elif name in ("pop", "popleft", "get", "setdefault", "__next__", "next", "get_next", "__getitem__"):
        if name == "setdefault":
            heap.write(cell, arguments.get(1))
            heap.write(("keys", kind), arguments.get(0))
        missing = arguments.get(1) or (NONE if name == "get" else NOTHING)
        return heap.contents(kind) | missing
    elif name == "get_next_as_optional":
        return UNKNOWN
    elif name in ("keys", "values"):
        return heap.container((site, name), heap.read(("keys", kind) if name == "keys" else cell), "iterator")
    elif name in ("items", "popitem"):
        pair = heap.tuple(site, [heap.read(("keys", kind)), heap.contents(kind)])
        return heap.container(site, pair, "iterator") if name == "items" else pair
    elif name not in ("sort", "reverse", "clear", "remove", "discard"):
        return one(kind)
    return NONE
