"""Defines and calls the user's functions."""

from __future__ import annotations

import ast

from porter.analysis import calls, expressions
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    NOTHING,
    STR,
    Container,
    Foreign,
    Function,
    Op,
    Unknown,
    Value,
    is_all,
    one,
    union,
)
from porter.analysis.scopes import FUNCTIONS, Scope, parameters


def define(frame: Frame, node: ast.FunctionDef | ast.Lambda) -> Value:
    scope, signature = frame.facts.scopes[node], node.args
    positional = signature.posonlyargs + signature.args
    defaults = [
        *zip(positional[::-1], signature.defaults[::-1]),
        *zip(signature.kwonlyargs, signature.kw_defaults),
    ]
    for parameter, default in defaults:
        if default:
            frame.heap.write(("default", scope, parameter.arg), expressions.evaluate(frame, default))
    for annotation in (*(p.annotation for p in parameters(signature)), getattr(node, "returns", None)):
        if annotation:
            expressions.evaluate(frame, annotation)
    return one(Function(scope))


def decorate(frame: Frame, node: ast.FunctionDef | ast.ClassDef, made: Value) -> Value:
    for decorator in reversed(node.decorator_list):
        value = expressions.evaluate(frame, decorator)
        transparent = is_all(value, Foreign, Unknown) or getattr(decorator, "attr", "") in (
            "setter",
            "deleter",
        )
        if is_all(value, Op) and isinstance(node, ast.ClassDef):
            transparent = True
        if not transparent:
            result = calls.call(frame, decorator, value, Arguments([made]))
            made = made if is_all(result, Unknown) or isinstance(node, ast.ClassDef) else result
    return made


def pass_parameter(frame: Frame, scope: Scope, parameter: ast.arg, value: Value) -> None:
    """Give a parameter a value. For *args and **kwargs, that is the value of their elements."""
    assert isinstance(scope.node, FUNCTIONS)
    if parameter is scope.node.args.vararg:
        value = frame.heap.container(parameter, value)
    elif parameter is scope.node.args.kwarg:
        value = frame.heap.container(parameter, value, "dict", STR)
    frame.heap.write(("parameter", scope, parameter.arg), value)


def call(frame: Frame, site: ast.AST, function: Function, arguments: Arguments) -> Value:
    from porter.analysis.statements import run_scope

    facts, heap, scope = frame.facts, frame.heap, function.scope
    assert isinstance(scope.node, FUNCTIONS)
    if function.receiver:
        arguments = arguments.after(one(function.receiver))
    signature = scope.node.args
    positional = signature.posonlyargs + signature.args
    given = {p.arg: value for p, value in zip(positional, arguments.positional)}
    keywords = dict(arguments.keywords)
    for parameter in (*positional, *signature.kwonlyargs):
        value = given.get(parameter.arg, keywords.pop(parameter.arg, None))
        if value is None:
            starred = arguments.starred if parameter in positional else None
            unpacked = union(starred or NOTHING, arguments.double_starred or NOTHING)
            value = heap.read(("default", scope, parameter.arg)) | unpacked
        pass_parameter(frame, scope, parameter, value)
    if signature.vararg:
        rest = union(*arguments.positional[len(positional) :], arguments.starred or NOTHING)
        pass_parameter(frame, scope, signature.vararg, rest)
    if signature.kwarg:
        pass_parameter(
            frame, scope, signature.kwarg, union(*keywords.values(), arguments.double_starred or NOTHING)
        )

    facts.callees.setdefault(site, set()).add(scope)
    if frame.is_taped:
        frame.mark_taped(scope)
    if scope not in facts.called or scope in heap.stale:
        facts.called.add(scope)
        run_scope(facts, scope)
    return one(Container(scope, "iterator")) if scope.is_generator else heap.read(("result", scope))
