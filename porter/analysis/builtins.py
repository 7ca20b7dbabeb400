"""What Python's built-in functions return."""

from __future__ import annotations

import ast

from porter.analysis import api, attributes, calls, containers, operators
from porter.analysis.frame import Arguments, Frame, kept
from porter.analysis.kinds import (
    BOOL,
    FLOAT,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    STR,
    UNKNOWN,
    Api,
    Class,
    Container,
    Instance,
    Python,
    Super,
    Tensor,
    Tuple,
    Value,
    has,
    one,
    only,
    union,
)
from porter.analysis.scopes import FUNCTIONS, parameters

_FIXED = {
    **dict.fromkeys(("len", "int", "ord", "id", "hash"), INT),
    **dict.fromkeys(("str", "repr", "format", "input", "chr", "bytes"), STR),
    **dict.fromkeys(("bool", "isinstance", "issubclass", "hasattr", "callable", "any", "all"), BOOL),
    **{"float": FLOAT, "print": NONE, "slice": one(Python("slice"))},
}


def call(frame: Frame, site: ast.AST, name: str, arguments: Arguments) -> Value:
    if name in _FIXED:
        return _FIXED[name]
    heap, first = frame.heap, arguments.get(0)

    def elements(value: Value) -> Value:
        return kept(containers.iterate(frame, site, value))

    if "key" in arguments.keywords and name != "dict":
        calls.call(frame, site, arguments.keywords["key"], Arguments([elements(first)]))
    match name:
        case "range" | "xrange":
            return heap.container(site, INT, "iterator")
        case "tuple" if len(first) == 1 and has(first, Tuple):
            return first
        case "list" | "tuple" | "set" | "frozenset" | "sorted":
            return heap.container(site, elements(first))
        case "iter" | "reversed":
            return heap.container(site, elements(first), "iterator")
        case "next":
            return elements(first) | arguments.get(1)
        case "enumerate":
            return heap.container(site, heap.tuple(site, [INT, elements(first)]), "iterator")
        case "zip":
            return heap.container(site, _zipped(frame, site, arguments), "iterator")
        case "map":
            items = [elements(value) for value in arguments.positional[1:]]
            return heap.container(site, kept(calls.call(frame, site, first, Arguments(items))), "iterator")
        case "filter":
            calls.call(frame, site, first, Arguments([elements(arguments.get(1))]))
            return heap.container(site, elements(arguments.get(1)), "iterator")
        case "dict":
            containers.make_dict(frame, site, Container(site, "dict"), arguments)
            return one(Container(site, "dict"))
        case "sum":
            return operators.binary(frame, site, ast.Add(), arguments.get(1, "start") or INT, elements(first))
        case "min" | "max":
            return elements(first) if len(arguments.positional) == 1 else union(*arguments.positional)
        case "abs" | "pow":
            return operators.binary(frame, site, ast.Mult(), first, arguments.get(1) or INT)
        case "round":
            return FLOAT if len(arguments.every()) > 1 else INT
        case "divmod":
            return heap.container(site, operators.binary(frame, site, ast.Mod(), first, arguments.get(1)))
        case "super":
            return _super(frame, arguments)
        case "type" if len(arguments.positional) == 1:
            return frozenset(Class(k.scope) for k in only(first, Instance)) or FOREIGN
        case "getattr" | "setattr":
            return _reflect(frame, site, name, arguments)
        case "staticmethod" | "classmethod":
            return first
    return UNKNOWN if name in ("eval", "globals", "locals", "vars", "property") else FOREIGN


def _zipped(frame: Frame, site: ast.AST, arguments: Arguments) -> Value:
    heap = frame.heap
    if arguments.starred is None:
        return heap.tuple(
            site, [kept(containers.iterate(frame, site, value)) for value in arguments.positional]
        )
    rows = union(*arguments.positional, arguments.starred)
    return heap.container((site, "column"), kept(containers.iterate(frame, site, rows)))


def _super(frame: Frame, arguments: Arguments) -> Value:
    scope = frame.scope
    while scope.parent and not scope.parent.is_class:
        scope = scope.parent
    if scope.parent is None or not isinstance(scope.node, FUNCTIONS) or not parameters(scope.node.args):
        return FOREIGN
    receivers = frame.heap.read(("parameter", scope, parameters(scope.node.args)[0].arg))
    return frozenset(Super(scope.parent, kind) for kind in receivers if isinstance(kind, (Instance, Class)))


def _reflect(frame: Frame, site: ast.AST, function: str, arguments: Arguments) -> Value:
    holder = frozenset(kind for kind in arguments.get(0) if not isinstance(kind, Api))
    given = getattr(site, "args", [])[1:2]
    name = given[0].value if given and isinstance(given[0], ast.Constant) else None
    if function == "setattr":
        attributes.store(frame, holder, site, arguments.get(2), name if isinstance(name, str) else "*")
        return NONE
    if isinstance(name, str) and isinstance(site, ast.Call) and has(arguments.get(0), Api):
        return api.resolve(frame, site, attributes.load(frame, site, arguments.get(0), name))
    if isinstance(name, str) and holder:
        return attributes.load(frame, site, holder, name) | arguments.get(2)
    ours = has(arguments.get(0), Api, Instance, Tensor) or arguments.get(0) & UNKNOWN
    return UNKNOWN if ours else FOREIGN if holder else NOTHING
