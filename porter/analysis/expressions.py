"""Evaluates expressions to kinds of value."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from porter.analysis import api, attributes, calls, containers, functions, operators
from porter.analysis.facts import span_of
from porter.analysis.frame import Frame, kept
from porter.analysis.kinds import (
    DTYPES,
    FOREIGN,
    NONE,
    NOTHING,
    STR,
    UNKNOWN,
    Foreign,
    Python,
    Tensor,
    Unknown,
    Value,
    has,
    one,
    only,
    union,
)
from porter.analysis.names import bind, lookup
from porter.sources import syntax

_DTYPE_TEXTS = {name: name for name in DTYPES} | {"f": "float32", "float": "float"}


def evaluate(frame: Frame, node: ast.expr) -> Value:
    value = _HANDLERS[type(node)](frame, node)
    if frame.facts.observed:
        value = _observed(frame, node, value)
    values = frame.facts.values
    known = values.get(node)
    values[node] = value if known is None or known is value else known | value
    return value


def _observed(frame: Frame, node: ast.expr, value: Value) -> Value:
    """Where the analysis gave up, take what a traced run showed."""
    seen = frame.facts.observed.get((frame.scope.file.path, *span_of(node)))
    tensors = only(value, Tensor)
    # A number from another library matters only beside a tensor.
    met = has(value, Foreign) and _beside_tensor(frame, node)
    if not seen or not (has(value, Unknown) or met or any(not tensor.dtype for tensor in tensors)):
        return value
    frame.facts.assumed[node] = seen
    flags: dict[str, Any] = {
        flag: any(getattr(tensor, flag) for tensor in tensors) for flag in ("view", "gradient", "history")
    }
    flags |= {"gradient": True, "history": True} if has(value, Unknown) else {}
    return frozenset(replace(k, **flags) if isinstance(k, Tensor) else k for k in seen)


def _beside_tensor(frame: Frame, node: ast.expr) -> bool:
    parent = frame.facts.parents[node]
    sides = (parent.left, parent.right) if isinstance(parent, ast.BinOp) else ()
    seen = (frame.facts.observed.get((frame.scope.file.path, *span_of(side)), NOTHING) for side in sides)
    return any(
        has(value, Tensor) for value in (*seen, *(frame.facts.values.get(side, NOTHING) for side in sides))
    )


def _constant(frame: Frame, node: ast.Constant) -> Value:
    if node.value is None or node.value is Ellipsis:
        return NONE
    if isinstance(node.value, (str, bytes)):
        return one(Python("str", _DTYPE_TEXTS[node.value])) if node.value in _DTYPE_TEXTS else STR
    return one(Python(type(node.value).__name__))


def _name(frame: Frame, node: ast.Name) -> Value:
    return api.resolve(frame, node, lookup(frame, node.id))


def _attribute(frame: Frame, node: ast.Attribute) -> Value:
    holder = evaluate(frame, node.value)
    if longer := api.longer_name(frame, node):
        return api.resolve(frame, node, longer)
    return api.resolve(frame, node, attributes.load(frame, node, holder, node.attr))


def _subscript(frame: Frame, node: ast.Subscript) -> Value:
    holder, key = evaluate(frame, node.value), evaluate(frame, node.slice)
    return api.shape_entry(frame, node) or containers.load_item(frame, node, holder, key)


def _elements(frame: Frame, nodes: list[ast.expr]) -> list[Value]:
    return [kept(evaluate(frame, node)) for node in nodes]


def _sequence(frame: Frame, node: ast.List | ast.Tuple | ast.Set) -> Value:
    items = _elements(frame, node.elts)
    if isinstance(node, ast.Tuple) and not any(isinstance(e, ast.Starred) for e in node.elts):
        return frame.heap.tuple(node, items)
    return frame.heap.container(node, union(*items))


def _dict(frame: Frame, node: ast.Dict) -> Value:
    keys = values = NOTHING
    for key, item in zip(node.keys, node.values):
        value = kept(evaluate(frame, item))
        keys |= evaluate(frame, key) if key else containers.iterate(frame, item, value)
        values |= value if key else containers.dict_values(frame, value)
    return frame.heap.container(node, values, "dict", keys)


def _comprehension(frame: Frame, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
    from porter.analysis.statements import assign

    own = {n.id for g in node.generators for n in syntax.walk(g.target) if isinstance(n, ast.Name)}
    hidden = {name: frame.names[name] for name in own if name in frame.names}
    outer, frame.comprehended = frame.comprehended, frame.comprehended | own
    for generator in node.generators:
        assign(frame, generator.target, containers.iterate(frame, generator, evaluate(frame, generator.iter)))
        _elements(frame, generator.ifs)
    if isinstance(node, ast.DictComp):
        key, value = _elements(frame, [node.key, node.value])
        made = frame.heap.container(node, value, "dict", key)
    else:
        kind = "iterator" if isinstance(node, ast.GeneratorExp) else "list"
        made = frame.heap.container(node, kept(evaluate(frame, node.elt)), kind)
    for name in own:
        frame.names.pop(name, None)
    frame.names |= hidden
    frame.comprehended = outer
    return made


def _conditional(frame: Frame, node: ast.IfExp) -> Value:
    evaluate(frame, node.test)
    return union(*_elements(frame, [node.body, node.orelse]))


def _compare(frame: Frame, node: ast.Compare) -> Value:
    left, *others = (evaluate(frame, side) for side in (node.left, *node.comparators))
    return union(*(operators.compare(frame, node, op, left, right) for op, right in zip(node.ops, others)))


def _named(frame: Frame, node: ast.NamedExpr) -> Value:
    value = kept(evaluate(frame, node.value))
    bind(frame, node.target.id, value)
    return value


def _yield(frame: Frame, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(frame, node.value) if node.value else NONE
    value = containers.iterate(frame, node, value) if isinstance(node, ast.YieldFrom) else value
    frame.heap.container(frame.scope, kept(value), "iterator")
    return FOREIGN


def _having(result: Value) -> Callable[[Frame, ast.expr], Value]:
    def handler(frame: Frame, node: ast.expr) -> Value:
        _elements(frame, [child for child in syntax.children(node) if isinstance(child, ast.expr)])
        return result

    return handler


_HANDLERS: dict[type, Callable[[Frame, Any], Value]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Call: lambda frame, node: calls.evaluate_call(frame, node),
    ast.Subscript: _subscript,
    ast.Starred: lambda frame, node: containers.iterate(frame, node, evaluate(frame, node.value)),
    ast.Dict: _dict,
    ast.BinOp: lambda frame, node: operators.binary(
        frame, node, node.op, evaluate(frame, node.left), evaluate(frame, node.right)
    ),
    ast.UnaryOp: lambda frame, node: operators.unary(frame, node, evaluate(frame, node.operand)),
    ast.BoolOp: lambda frame, node: union(*_elements(frame, node.values)),
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Lambda: lambda frame, node: functions.define(frame, node),
    ast.NamedExpr: _named,
    ast.Slice: _having(one(Python("slice"))),
    ast.Await: _having(UNKNOWN),
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _sequence),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _comprehension),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _yield),
    **dict.fromkeys((ast.JoinedStr, ast.FormattedValue), _having(STR)),
}
