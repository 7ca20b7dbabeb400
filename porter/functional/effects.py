"""What a piece of code may change, for code that is to run at another time."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from porter.analysis.facts import Facts
from porter.analysis.kinds import Class, Container, Value, is_all, only
from porter.functional.names import is_pure_call

_SETTINGS = re.compile(r"\.(set_\w+|clear_session|reset_\w+|enable_\w+|disable_\w+)$")
_MUTATORS = {"append", "extend", "insert", "pop", "popitem", "remove", "clear", "sort", "reverse"}
_MUTATORS |= {"update", "setdefault"}
_OF_ITS_OWN = ("__init__", "build")  # the methods in which a layer sets itself up


def outside_lambdas(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in () if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node):
        yield from outside_lambdas(child)


def _run_by(facts: Facts, code: ast.AST) -> list[ast.AST]:
    nodes = list(outside_lambdas(code))
    return nodes + [node for scope in facts.reached_from(nodes) for node in scope.nodes]


def changes_state(facts: Facts, code: ast.AST) -> bool:
    """Whether `code` changes a setting of Keras's, or calls a function that assigns to what outlives it."""
    own = set(ast.walk(code))
    for node in _run_by(facts, code):
        if isinstance(node, ast.Call) and (row := facts.row(node)) and _SETTINGS.search(row.name):
            return True
        if node in own or not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            continue
        scope = facts.scope_of(node)
        if isinstance(node, ast.Name):
            if node.id in scope.outer:
                return True
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and not (
            scope.name in _OF_ITS_OWN and ast.unparse(node).startswith("self.")
        ):
            return True
    return False


def has_effect(facts: Facts, code: ast.AST) -> bool:
    """Whether running `code` earlier or later could matter. A draw of TensorFlow's has no set order."""
    for call in (node for node in _run_by(facts, code) if isinstance(node, ast.Call)):
        is_followed = facts.row(call) or facts.callees.get(call) or is_all(facts.value(call.func), Class)
        written = ast.unparse(call.func)
        if not (
            is_followed
            or is_pure_call(facts, call)
            or written == "print"
            or "super(" in written
            or written == "super"
        ):
            return True
    return changes_state(facts, code)


def mutated(node: ast.AST) -> ast.expr | None:
    """The object that a node changes in place."""
    match node:
        case ast.Subscript(holder, _, ast.Store() | ast.Del()) | ast.Attribute(
            holder, _, ast.Store() | ast.Del()
        ):
            return holder
        case ast.Attribute(holder, name) if name in _MUTATORS:
            return holder
        case ast.AugAssign(holder):
            return holder
    return None


def may_be_mutated(facts: Facts, kinds: Value) -> bool:
    """Whether the program changes one of these lists or dicts in place, or one inside them."""
    found, pending = set[Container](), [kinds]
    while pending:
        new = set(only(pending.pop(), Container)) - found
        found |= new
        pending += map(facts.heap.contents, new)
    holders = (mutated(node) for module in facts.modules.values() for node in module.file.nodes if found)
    return any(holder is not None and found & facts.value(holder) for holder in holders)
