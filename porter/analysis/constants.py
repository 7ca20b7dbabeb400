"""Whether a name keeps one value, and the expressions that may have given it that value."""

from __future__ import annotations

import ast

from porter.analysis.facts import Facts
from porter.analysis.scopes import Scope, parameters

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.SetComp)


def bindings(scope: Scope, name: str) -> list[ast.AST]:
    """Every node that binds a variable of `scope`."""
    found: list[ast.AST] = []
    if scope.is_function:
        found += [arg for arg in parameters(scope.node.args) if arg.arg == name]  # type: ignore[attr-defined]
    return found + scope.binders.get(name, [])


def is_constant(facts: Facts, node: ast.Name | ast.Attribute) -> bool:
    """Whether a name, or an attribute of `self`, keeps its first value."""
    if isinstance(node, ast.Attribute):
        stores = [n for n in facts.named(node.attr) if isinstance(n, ast.Attribute)]
        stores = [n for n in stores if not isinstance(n.ctx, ast.Load)]
        return all(facts.scope_of(n).name == "__init__" for n in stores) and len(
            {facts.scope_of(n) for n in stores}
        ) == len(stores)
    owner = facts.scope_of(node).owner(node.id)
    if owner is None:
        return True  # a builtin, or a name of a star import
    found = bindings(owner, node.id)
    if owner.parent is None and any(node.id in m.assigned_attributes for m in facts.modules.values()):
        return False
    return len(found) == 1 and node.id not in owner.shared and not _is_in_loop(facts, found[0], owner)


def _is_in_loop(facts: Facts, node: ast.AST, scope: Scope) -> bool:
    for outer in facts.ancestors(node):
        if outer is scope.node or isinstance(outer, _LOOPS):
            return outer is not scope.node
    return False


def written_values(facts: Facts, node: ast.expr, depth: int = 4) -> list[ast.expr]:
    """The expressions that a name may stand for, followed through assignments and arguments."""
    owner = facts.scope_of(node).owner(node.id) if isinstance(node, ast.Name) and depth else None
    if owner is None:
        return [node]
    found: list[ast.expr] = []
    for binding in bindings(owner, node.id):  # type: ignore[attr-defined]
        parent = facts.parents.get(binding)
        if isinstance(binding, ast.arg):
            found += _passed(facts, owner, binding)
        elif isinstance(parent, ast.Assign):
            found.append(parent.value)
    return [value for each in found for value in written_values(facts, each, depth - 1)] or [node]


def _passed(facts: Facts, function: Scope, parameter: ast.arg) -> list[ast.expr]:
    signature: ast.arguments = function.node.args  # type: ignore[attr-defined]
    listed = [*signature.posonlyargs, *signature.args]
    defaults = dict(zip(listed[::-1], signature.defaults[::-1]))
    listed = listed[1:] if function.parent and function.parent.is_class else listed
    found = [defaults[parameter]] if parameter in defaults else []
    for call in facts.callers(function):
        if isinstance(call, ast.Call):
            found += [given for own, given in zip(listed, call.args) if own is parameter]
            found += [keyword.value for keyword in call.keywords if keyword.arg == parameter.arg]
    return found
