"""Code that serves several versions of TensorFlow. The port keeps the arm that it can run."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from porter.analysis import Reference
from porter.rewrite.code import literal
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule
from porter.tables.signatures import BindingError

_VERSION_ERRORS = {"AttributeError", "TypeError", "ValueError", "Exception"}


def _names_in(rewrite: Rewrite, body: Sequence[ast.stmt]) -> dict[ast.AST, Reference]:
    """The TensorFlow names that statements spell, less those that only begin a longer one."""
    references = rewrite.facts.references
    nodes = (node for statement in body for node in ast.walk(statement) if node in references)
    return {node: references[node] for node in nodes if rewrite.parent(node) not in references}


def _is_portable(rewrite: Rewrite, body: Sequence[ast.stmt]) -> bool:
    for node, reference in _names_in(rewrite, body).items():
        row = reference.row
        if row is None or row.unsupported:
            if not reference.is_namespace:
                return False
        elif (call := rewrite.facts.call_of(node)) and (signature := rewrite.facts.signature(row)):
            try:
                signature.bind(call, row.renamed)
            except BindingError:
                return False
    return True


def _effects(body: Sequence[ast.stmt]) -> list[tuple[type, list[str]]]:
    return [(type(s), [ast.unparse(target) for target in getattr(s, "targets", ())]) for s in body]


@rule(ast.Try)
def fallback_spelling(rewrite: Rewrite, node: ast.Try) -> None:
    """`try: x = tf.new(a)`, `except AttributeError: x = tf.old(a)`, where only one of them can be ported."""
    if len(node.handlers) != 1 or node.orelse or node.finalbody or node in rewrite.edits.statements:
        return
    (handler,) = node.handlers
    caught = {n.id for n in ast.walk(handler.type) if isinstance(n, ast.Name)} if handler.type else set()
    arms = (node.body, handler.body)
    if caught - _VERSION_ERRORS or handler.name or _effects(node.body) != _effects(handler.body):
        return
    if not all(isinstance(s, (ast.Assign, ast.Return)) and _names_in(rewrite, [s]) for a in arms for s in a):
        return
    portable = [arm for arm in arms if _is_portable(rewrite, arm)]
    if len(portable) == 1:
        rewrite.replace_statement(node, list(portable[0]))
        rewrite.note(node, "try", "the spelling for another version of TensorFlow was left out here")


def _has_member(rewrite: Rewrite, module: ast.expr, member: ast.expr) -> bool | None:
    facts, name = rewrite.facts, literal(member)
    reference = facts.references.get(module)
    if reference is None or not reference.is_namespace or not isinstance(name, str):
        return None
    full = facts.table.canonical(f"{reference.name}.{name}")
    row = facts.table.find(full, facts.dialect.keras3)
    if full.startswith("tf.contrib"):
        return facts.dialect.v1
    return bool(row and not row.unsupported) or facts.table.is_namespace(full)


def _answer(rewrite: Rewrite, node: ast.expr) -> bool | None:
    """Whether the port has the name that `hasattr(tf, "x")` or `"x" in dir(tf)` asks about."""
    match node:
        case ast.Call(ast.Name("hasattr"), [module, member]):
            return _has_member(rewrite, module, member)
        case ast.Compare(member, [ast.In() | ast.NotIn() as op], [ast.Call(ast.Name("dir"), [module])]):
            found = _has_member(rewrite, module, member)
            return found if found is None else found == isinstance(op, ast.In)
        case ast.UnaryOp(ast.Not(), inner):
            found = _answer(rewrite, inner)
            return found if found is None else not found
    return None


def _say_answer(rewrite: Rewrite, node: ast.expr, found: bool) -> None:
    asked = ast.unparse(node)
    rewrite.note(node, "hasattr", f"`{asked}` is taken as {found}, by the names that porter can port")


@rule(ast.If)
def branch_on_name(rewrite: Rewrite, node: ast.If) -> None:
    found = _answer(rewrite, node.test)
    continues = getattr(rewrite.parent(node), "orelse", None) == [node]
    chained = len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If)
    if found is not None and not continues and not chained and (kept := node.body if found else node.orelse):
        rewrite.replace_statement(node, list(kept))
        _say_answer(rewrite, node.test, found)


@rule(ast.Call, ast.Compare)
def question_about_name(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    if (found := _answer(rewrite, node)) is None:
        return None
    _say_answer(rewrite, node, found)
    return ast.Constant(found)


@rule(ast.Name, ast.Attribute)
def module_among_custom_objects(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    """Keras needs `{"tf": tf}` to load the code of a Lambda layer. The port's code names no such module."""
    reference, table = rewrite.facts.references.get(node), rewrite.parent(node)
    if reference is None or not reference.is_namespace or not isinstance(table, ast.Dict):
        return None
    match rewrite.parent(table):
        case ast.keyword(str(user)) | ast.Assign([ast.Name(user)]):
            pass
        case ast.Call(function) if row := rewrite.facts.row(function):
            user = row.name
        case _:
            return None
    return ast.Constant(None) if "custom_object" in user or "load_model" in user else None
