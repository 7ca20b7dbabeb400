"""Runs the analysis until nothing changes, then supplies what the program leaves open."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from porter.analysis import functions, keras_flow, statements
from porter.analysis.facts import Facts, Observations
from porter.analysis.frame import Frame
from porter.analysis.kinds import (
    FOREIGN,
    NONE,
    NOTHING,
    UNKNOWN,
    Api,
    Class,
    Instance,
    Python,
    Tensor,
    Value,
    has,
    one,
)
from porter.analysis.names import lookup
from porter.analysis.scopes import FUNCTIONS, Scope, parameters, read_scopes
from porter.bundle.catalog import catalog_for
from porter.sources.dialect import Dialect
from porter.sources.files import SourceFile
from porter.sources.project import Project
from porter.tables import Table

_PYTHON_TYPES = {"int", "float", "bool", "str"}


def analyse(
    project: Project,
    files: Sequence[SourceFile],
    table: Table,
    dialect: Dialect,
    target: str = "torch",
    observed: Observations | None = None,
) -> Facts:
    """Analyse `files`, which imports connect."""
    facts = Facts(project, table, catalog_for(target), dialect, observed=observed or {})
    for file in files:
        facts.modules[file.path] = module = read_scopes(file, facts.parents)
        facts.scopes |= {scope.node: scope for scope in module.walk()}
        facts.heap.stale[module] = None
    for scope in facts.scopes.values():
        if (
            scope.parent
            and scope.parent.is_class
            and scope.is_function
            and not scope.decorators & {"property", "setter"}
        ):
            facts.methods.setdefault(scope.name, []).append(scope)
    _settle(facts)
    outside = Frame(facts, next(iter(facts.modules.values()))) if facts.modules else None
    while (
        (outside and keras_flow.feed_the_rest(outside)) or _call_uncalled(facts) or _fill_empty_cells(facts)
    ):
        _settle(facts)
    return facts


def _settle(facts: Facts) -> None:
    while facts.heap.stale:
        statements.run_scope(facts, next(iter(facts.heap.stale)))


def _call_uncalled(facts: Facts) -> bool:
    """Call the functions that nothing in the program calls, outermost first, as a user of it might."""
    waiting = [s for s in facts.scopes.values() if s.is_function and s not in facts.called]
    waiting = [s for s in waiting if not _inside_uncalled(facts, s)]
    mentioned = {
        getattr(node, "attr", None) or getattr(node, "id", None)
        for scope in waiting
        for node in scope.nodes
        if getattr(node, "attr", None) != scope.name
    }
    first = [s for s in waiting if _public_name(s) not in mentioned]
    constructors = [s for s in first if s.name == "__init__"]
    for scope in constructors or first or waiting:
        _call_from_outside(facts, scope)
    return bool(waiting)


def _inside_uncalled(facts: Facts, scope: Scope) -> bool:
    outer = scope.parent
    while outer and outer.is_class:
        outer = outer.parent
    return bool(outer and outer.is_function and outer not in facts.called)


def _public_name(scope: Scope) -> str:
    return scope.parent.name if scope.parent and scope.name == "__init__" else scope.name


def _call_from_outside(facts: Facts, scope: Scope) -> None:
    assert isinstance(scope.node, FUNCTIONS) and scope.parent
    frame = Frame(facts, scope.parent)
    anything = UNKNOWN if _uses_tensorflow(frame, scope) else FOREIGN
    signature = scope.node.args
    for place, parameter in enumerate(parameters(signature)):
        default = facts.heap.read(("default", scope, parameter.arg))
        value = default if default - NONE and not has(default, Tensor) else anything | default
        if place == 0 and scope.parent.is_class and "staticmethod" not in scope.decorators:
            value = one(Class(scope.parent) if "classmethod" in scope.decorators else Instance(scope.parent))
        elif isinstance(parameter.annotation, ast.Name) and parameter.annotation.id in _PYTHON_TYPES:
            value = one(Python(parameter.annotation.id))
        functions.pass_parameter(frame, scope, parameter, value)
    facts.called.add(scope)
    facts.heap.stale[scope] = None


def _uses_tensorflow(frame: Frame, scope: Scope) -> bool:
    tensor_methods = {"numpy", "assign", "assign_add", "assign_sub", "get_shape"}
    inside = Frame(frame.facts, scope)
    for node in (node for inner in scope.walk() for node in inner.nodes):
        if isinstance(node, ast.Attribute) and node.attr in tensor_methods:
            return True
        if isinstance(node, ast.Name) and node.id not in scope.bound and has(lookup(inside, node.id), Api):
            return True
    return False


def _fill_empty_cells(facts: Facts) -> bool:
    """Whatever is read and never written was set in a way that the analysis cannot see."""
    heap = facts.heap
    empty = [key for key in heap.missed if key not in heap.cells]
    stages: tuple[dict[str, Value], ...] = (
        {"attribute": UNKNOWN, "name": FOREIGN},
        {"gives": keras_flow.ANYTHING, "element": keras_flow.ANYTHING},
        {"elements": FOREIGN, "keys": FOREIGN},
        {"parameter": UNKNOWN, "item": UNKNOWN, "result": UNKNOWN},
    )
    for fillers in stages:
        found = [(key, fillers.get(key[0], NOTHING)) for key in empty]
        if found := [(key, value) for key, value in found if value]:
            for key, value in found:
                heap.write(key, value)
            return True
    return False
