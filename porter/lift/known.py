"""What is certain about an expression before anything runs: its Python value, or the part of the graph it is.

None of the program's code is executed. Only operators and a few built-in functions are applied to literals.
"""

from __future__ import annotations

import ast
import json
import math
import operator
from collections.abc import Callable
from typing import Any

from porter.lift.index import Index, Key, defaults
from porter.lift.model import Graph, Kind, Value
from porter.lift.origins import changes_in_place, origin, origins, record_fields, unowned_stores

_OPERATORS: dict[type, Callable[..., Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow},
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.is_, ast.IsNot: operator.is_not},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.In: lambda item, whole: item in whole, ast.NotIn: lambda item, whole: item not in whole},
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        f.__name__: f for f in (len, int, float, str, bool, list, tuple, min, max, sum, abs, sorted, any, all)
    },
    **{f.__name__: lambda *args, f=f: list(f(*args)) for f in (zip, enumerate, reversed)},
    "range": lambda *args: list(_bounded(range(*args))),
}
_STRING_METHODS = {
    *("format", "startswith", "endswith", "split", "rsplit", "join", "lower", "upper", "replace", "strip"),
    *("find", "partition", "rpartition"),
}
_NAMESPACES = ("argparse.Namespace", "types.SimpleNamespace")
_SETTERS = {
    *("parse", "parse_json", "set_hparam", "del_hparam", "override_from_dict", "set_from_map"),
    *("parse_args", "parse_known_args", "vars", "__dict__", "__setattr__"),
}
_MOST_DEPTH, _MOST_ITEMS = 40, 1000


class _Unknown(Exception):
    pass


def _bounded(items: Any) -> Any:
    if len(items) > _MOST_ITEMS:
        raise _Unknown
    return items


class Thing:
    """Something that is there, and of which at most the name is known."""

    def __init__(self, is_true: bool = False, name: str | None = None, may_be_none: bool = False) -> None:
        self.is_true, self.name, self.may_be_none = is_true, name, may_be_none

    def __bool__(self) -> bool:
        if not self.is_true:
            raise _Unknown
        return True

    def __eq__(self, other: object) -> bool:
        if other is not None or self.may_be_none:
            raise _Unknown
        return False

    def _refuse(self, *_: Any) -> Any:
        raise _Unknown

    __hash__ = __str__ = __repr__ = __format__ = _refuse


def thing_for(value: Value) -> Any:
    if value.items is not None and value.kind in (Kind.GROUP, Kind.VARIABLE):
        items = {key: thing_for(item) for key, item in value.items.items()}
        return items if value.container == "dict" else list(items.values())
    if value.positions:
        gradient = Thing(may_be_none=True)
        return [
            (gradient, thing_for(variable)) if value.holding else gradient for variable in value.positions
        ]
    if value.kind is Kind.NODE and value.form != "tensor":
        return Thing(may_be_none=True)
    is_gradient = bool(value.step and value.step.gradient and not value.step.update)
    is_variable = value.kind is Kind.VARIABLE and value.name
    return Thing(value.kind is Kind.UPDATE, f"{value.name}:0" if is_variable else None, is_gradient)


def known(graph: Graph, node: ast.AST | None, bound: dict[Key, Any] | None = None) -> Any:
    """The value of an expression, or `...`. What is not plain data is a `Thing`."""
    if node is None:
        return ...
    try:
        value = _Evaluator(graph, bound or {}).value(node)
    except (_Unknown, ArithmeticError, LookupError, TypeError, ValueError):
        return ...
    return ... if isinstance(value, Thing) and value.may_be_none else value


def verdict(graph: Graph, test: ast.AST, bound: dict[Key, Any] | None = None) -> bool | None:
    try:
        return None if (value := known(graph, test, bound)) is ... else bool(value)
    except _Unknown:
        return None


def known_text(graph: Graph, node: ast.AST | None) -> str | None:
    return text if isinstance(text := known(graph, node), str) else None


def known_int(graph: Graph, node: ast.AST | None) -> int | None:
    return number if type(number := known(graph, node)) is int else None


class _Evaluator:
    def __init__(self, graph: Graph, bound: dict[Key, Any]) -> None:
        self.graph, self.index, self.bound, self.depth = graph, graph.index, bound, 0

    def value(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if self.depth > _MOST_DEPTH:
            raise _Unknown
        self.depth += 1
        try:
            return self.graph.constants[node] if node in self.graph.constants else self._evaluate(node)
        finally:
            self.depth -= 1

    def _item(self, node: ast.AST) -> Any:
        """An element whose value is not known still counts."""
        if isinstance(node, ast.Starred):
            raise _Unknown
        try:
            return self.value(node)
        except (_Unknown, ArithmeticError, LookupError, TypeError, ValueError):
            return Thing(may_be_none=True)

    def _evaluate(self, node: ast.AST) -> Any:
        index, value = self.index, self.value
        if index.key(node) in self.bound:
            return self.bound[index.key(node)]  # type: ignore[index]
        if (held := find(self.graph, node)) and held.kind is not Kind.CONSTANT:
            return thing_for(held)
        match node:
            case ast.Name() | ast.Attribute():
                return self._name(node)
            case ast.List(items) | ast.Tuple(items):
                return (list if isinstance(node, ast.List) else tuple)(map(self._item, items))
            case ast.Set(items) if _only_tests(index, node):
                return tuple(map(value, items))
            case ast.Dict(keys, items) if all(keys):
                return {value(key): self._item(item) for key, item in zip(keys, items)}  # type: ignore[arg-type]
            case ast.BinOp(left, op, right):
                return self._arithmetic(op, value(left), value(right))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
            case ast.BoolOp(op, parts):
                for part in parts[:-1]:
                    if bool(found := value(part)) is isinstance(op, ast.Or):
                        return found
                return value(parts[-1])
            case ast.Compare(left, ops, others):
                sides = [value(side) for side in (left, *others)]
                if any(isinstance(side, Thing) and side.may_be_none for side in sides):
                    raise _Unknown
                if isinstance(ops[0], (ast.Is, ast.IsNot)) and type(sides[1]) not in (type(None), bool):
                    raise _Unknown
                return all(_OPERATORS[type(op)](a, b) for op, a, b in zip(ops, sides, sides[1:]))
            case ast.IfExp(test, first, second):
                return value(first if value(test) else second)
            case ast.Subscript(holder, position):
                return value(holder)[value(position)]
            case ast.Slice():
                return slice(*(part and value(part) for part in (node.lower, node.upper, node.step)))
            case ast.JoinedStr(parts):
                return "".join(map(value, parts))
            case ast.FormattedValue(inner, -1, spec):
                return format(value(inner), value(spec) if spec else "")
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]):
                return self._comprehension(item, loop)
            case ast.Call() if helper := index.callee(node):
                return self._result(node, helper)
            case ast.Call(function, args, keywords):
                return self._call(function, args, keywords)
            case ast.Lambda():
                return Thing(is_true=True)
        raise _Unknown

    def _arithmetic(self, op: ast.operator, left: Any, right: Any) -> Any:
        numbers = [side for side in (left, right) if isinstance(side, int)]
        is_repeated = isinstance(op, ast.Mult) and len(numbers) == 1 and isinstance(left, (list, tuple, str))
        if (is_repeated or isinstance(op, ast.Pow)) and not 0 <= right <= 64:
            raise _Unknown
        if isinstance(op, ast.Div) and len(numbers) == 2:  # Python 2 may round it down
            raise _Unknown
        return _OPERATORS[type(op)](left, right)

    def _name(self, node: ast.Name | ast.Attribute) -> Any:
        index, key = self.index, self.index.key(node)
        if index.api(node).startswith("GraphKeys."):
            raise _Unknown
        if key in index.definitions or (
            index.api(node) and index.row(node) and "flags" not in index.api(node)
        ):
            return Thing(is_true=True)
        if key is None and isinstance(node, ast.Attribute) and node.attr in ("name", "op"):
            if not isinstance(owner := self.value(node.value), Thing) or owner.name is None:
                raise _Unknown
            return owner.name if node.attr == "name" else Thing(name=owner.name.removesuffix(":0"))
        if (
            key is None
            and isinstance(node, ast.Attribute)
            and (field := _field(index, node) or _setting(index, node))
        ):
            hash(held := self.value(field))  # what could change in place is not known
            return held
        first, *others = map(self.value, origins(index, node) or ())
        if any(type(other) is not type(first) or other != first for other in others):
            raise _Unknown
        if isinstance(first, (list, dict)) and key and any(changes_in_place(index, key)):
            raise _Unknown
        return first

    def _comprehension(self, item: ast.expr, loop: ast.comprehension) -> list[Any]:
        found, outer = [], self.bound
        try:
            for element in self.value(loop.iter):
                self.bound = outer | destructured(self.index, loop.target, element)
                if all(self.value(test) for test in loop.ifs):
                    found.append(self._item(item))
        finally:
            self.bound = outer
        return found

    def _result(self, call: ast.Call, helper: ast.FunctionDef) -> int | float | str:
        """The number or text that a function of one `return` gives."""
        given, outer = self.index.bind(call, helper), self.bound
        match helper.body[bool(ast.get_docstring(helper)) :]:
            case [ast.Return(ast.expr() as result)] if given is not None and not helper.decorator_list:
                passed = {(helper, name): self.value(v) for name, v in (defaults(helper) | given).items()}
                self.bound = outer | passed  # type: ignore[assignment]
                try:
                    if isinstance(found := self.value(result), (int, float, str)):
                        return found
                finally:
                    self.bound = outer
        raise _Unknown

    def _call(self, function: ast.expr, args: list[ast.expr], keywords: list[ast.keyword]) -> Any:
        index = self.index
        if "nitializer" in index.api(function) or "egularizer" in index.api(function):
            return Thing(is_true=True)
        if index.imported(function) == "builtins.map" and index.imported(args[0]) == "builtins.int":
            return list(map(int, *map(self.value, args[1:])))
        if index.imported(function) in ("math.ceil", "math.floor") and not keywords:
            return getattr(math, index.imported(function).removeprefix("math."))(*map(self.value, args))
        if index.imported(function) == "json.loads" and len(args) == 1 and not keywords:
            return json.loads(self.value(args[0]))
        if index.imported(function) == "builtins.dict" and not args and all(item.arg for item in keywords):
            return {item.arg: self._item(item.value) for item in keywords}
        if (name := index.imported(function).removeprefix("builtins.")) in _FUNCTIONS and not keywords:
            return _FUNCTIONS[name](*map(self.value, args))
        if isinstance(function, ast.Attribute) and not index.imported(function):
            owner = self.value(function.value)
            if isinstance(owner, str) and function.attr in _STRING_METHODS:
                given = {str(keyword.arg): self.value(keyword.value) for keyword in keywords}
                return getattr(owner, function.attr)(*map(self.value, args), **given)
            if isinstance(owner, dict) and function.attr in ("keys", "values", "items"):
                return list(getattr(owner, function.attr)())
            if isinstance(owner, dict) and function.attr == "get" and not keywords:
                return owner.get(*map(self.value, args))
        raise _Unknown


def _setting(index: Index, node: ast.Attribute) -> ast.expr | None:
    """What a namespace or an `HParams` was made with, in a program that has no way to change it."""
    made = origin(index, node.value)
    if not isinstance(made, ast.Call) or made.args:
        return None
    if index.imported(made.func) not in _NAMESPACES and index.api(made) != "contrib.training.HParams":
        return None
    words = {index.identifier(word) for word in (*index.all(ast.Attribute), *index.all(ast.Name))}
    if words & _SETTERS or any(store.attr == node.attr for store in unowned_stores(index)):
        return None
    return next((item.value for item in made.keywords if item.arg == node.attr), None)


def _only_tests(index: Index, node: ast.Set) -> bool:
    """Whether a set is only asked what is in it, so that neither its order nor its size matters."""
    keys = [key for value, key in index.flows if value is node]
    tests = [(use, index.parents[use]) for use in ([u for k in keys for u in index.loads(k)] or [node])]
    return all(isinstance(key[0], ast.FunctionDef) for key in keys) and all(
        isinstance(test, ast.Compare)
        and test.comparators == [use]
        and isinstance(test.ops[0], (ast.In, ast.NotIn))
        for use, test in tests
    )


def _field(index: Index, node: ast.Attribute) -> ast.expr | None:
    """What a named tuple was given for a field."""
    made = origin(index, node.value)
    if not isinstance(made, ast.Call) or any(isinstance(part, ast.Starred) for part in made.args):
        return None
    fields = record_fields(index, made) or []
    given = dict(zip(fields, made.args)) | {str(item.arg): item.value for item in made.keywords}
    return given.get(node.attr) if node.attr in fields else None


def destructured(index: Index, target: ast.expr, value: Any) -> dict[Key, Any]:
    if key := index.key(target):
        return {key: value}
    parts = getattr(target, "elts", ())
    items = value if isinstance(value, (list, tuple)) else [Thing(may_be_none=True)] * len(parts)
    return {k: v for part, item in zip(parts, items) for k, v in destructured(index, part, item).items()}


def find(graph: Graph, node: ast.AST | None, depth: int = 0) -> Value | None:
    """The value of the graph that a name, or a known item of a container, stands for."""
    index = graph.index
    if key := index.key(node):
        return graph.values.get(key) or (_passed(graph, key, depth) if depth < 8 else None)
    if isinstance(node, ast.Call):
        return graph.resolved.get(node)
    if not isinstance(node, (ast.Subscript, ast.Attribute)):
        return graph.resolved.get(node)  # type: ignore[arg-type]
    holder = find(graph, node.value, depth)
    if holder is None or holder.items is None:
        return None
    if isinstance(node, ast.Attribute):
        return None if holder.container in ("list", "tuple", "dict") else holder.items.get(node.attr)
    position = known(graph, node.slice)
    if holder.container == "dict":
        return holder.items.get(position) if isinstance(position, (str, int)) else None
    items = list(holder.items.values())
    if isinstance(position, slice):
        return listing(holder.kind, node, items[position])
    return items[position] if type(position) is int and -len(items) <= position < len(items) else None


def listing(kind: Kind, node: ast.AST, items: list[Value], container: str = "list") -> Value:
    """A container that has no name."""
    made = Value(kind, (node, "items"), node, None, items=dict(enumerate(items)), container=container)
    if kind is Kind.VARIABLE:
        made.form, made.holding = "list", ("list", "tensor")
        made.parts = [part for item in items for part in item.parts]
    return made


def _passed(graph: Graph, key: Key, depth: int) -> Value | None:
    """The value that every call gives a parameter."""
    index = graph.index
    if not isinstance(key[0], ast.FunctionDef) or [type(store) for store in index.stores(key)] != [ast.arg]:
        return None
    found = (find(graph, given, depth + 1) for given in index.arguments_for(key) or ())
    first = next(found, None)
    return first if first and all(other is first for other in found) else None
