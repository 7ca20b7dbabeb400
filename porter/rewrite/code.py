"""Builds syntax trees for the port. They hold the source's own nodes wherever its code stays."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)


@functools.cache
def template(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def substitute(node: Any, replace: Callable[[ast.AST], Any]) -> Any:
    """Copy a template. Where `replace` returns something for a node, that is used as it is."""
    if isinstance(node, list):
        return [substitute(item, replace) for item in node]
    if not isinstance(node, ast.AST):
        return node
    if (replaced := replace(node)) is not None:
        return replaced
    return type(node)(**{name: substitute(value, replace) for name, value in ast.iter_fields(node)})


def is_source(node: ast.AST) -> bool:
    """Nodes that porter builds have no position."""
    return hasattr(node, "lineno")


def call(function: ast.expr, *args: ast.expr, **keywords: ast.expr | None) -> ast.Call:
    return ast.Call(function, list(args), [ast.keyword(k, v) for k, v in keywords.items() if v is not None])


def method(receiver: ast.expr, name: str, *args: ast.expr, **keywords: ast.expr | None) -> ast.Call:
    return call(ast.Attribute(receiver, name), *args, **keywords)


def dotted(name: str) -> ast.expr:
    first, *rest = name.split(".")
    return functools.reduce(lambda holder, part: ast.Attribute(holder, part), rest, ast.Name(first))  # type: ignore[arg-type, return-value]


def is_simple(node: ast.AST) -> bool:
    """Whether an expression is short and does nothing, so that it may be written twice."""
    match node:
        case ast.Name() | ast.Constant():
            return True
        case ast.Attribute(inner) | ast.UnaryOp(_, ast.Constant() as inner):
            return is_simple(inner)
        case ast.Subscript(inner, ast.Name() | ast.Constant()):
            return is_simple(inner)
    return False


class NotLiteral:
    """What `literal` returns for an expression whose value is not written out."""


def literal(node: ast.AST | None) -> Any:
    if not isinstance(node, (ast.Constant, ast.UnaryOp, ast.List, ast.Tuple)):
        return NotLiteral
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return NotLiteral


def arguments_of(node: ast.Call) -> Iterator[ast.expr]:
    yield from node.args
    yield from (keyword.value for keyword in node.keywords)


def argument(node: ast.Call, place: int, name: str) -> ast.expr | None:
    if place < len(node.args) and not any(isinstance(a, ast.Starred) for a in node.args[: place + 1]):
        return node.args[place]
    return next((keyword.value for keyword in node.keywords if keyword.arg == name), None)
