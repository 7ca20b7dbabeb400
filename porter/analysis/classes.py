"""The user's classes: their bases, instances and special methods."""

from __future__ import annotations

import ast

from porter.analysis import calls, containers, expressions, functions, support_code
from porter.analysis.facts import Facts
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    NOTHING,
    Class,
    Container,
    Foreign,
    Function,
    Instance,
    Kind,
    Op,
    SupportObject,
    Value,
    one,
    only,
    union,
)
from porter.analysis.scopes import Scope
from porter.bundle.catalog import Definition


def define(frame: Frame, node: ast.ClassDef) -> Value:
    from porter.analysis.statements import run_block

    scope = frame.facts.scopes[node]
    for place, base in enumerate(node.bases):
        frame.heap.write(("base", scope, place), expressions.evaluate(frame, base))
    for keyword in node.keywords:
        expressions.evaluate(frame, keyword.value)
    run_block(Frame(frame.facts, scope), node.body)
    support_code.call_overrides(frame, node, Instance(scope))
    return one(Class(scope))


def _bases(facts: Facts, scope: Scope) -> list[Kind]:
    assert isinstance(scope.node, ast.ClassDef)
    return [
        kind for place in range(len(scope.node.bases)) for kind in facts.heap.read(("base", scope, place))
    ]


def lineage(facts: Facts, scope: Scope, seen: tuple[Scope, ...] = ()) -> list[Scope]:
    """A class and its bases in the user's code, in the order that attributes are looked up."""
    found = [scope]
    for base in _bases(facts, scope):
        if isinstance(base, Class) and base.scope is not scope and base.scope not in seen:
            inherited = lineage(facts, base.scope, (*seen, scope))
            found = [entry for entry in found if entry not in inherited] + inherited
    return found


def support_base(facts: Facts, scope: Scope) -> Definition | None:
    """The support class that a user's class inherits from."""
    bases = (base for entry in lineage(facts, scope) for base in _bases(facts, entry))
    return next(
        (found for base in bases if isinstance(base, Op) and (found := facts.support(base.row))), None
    )


def foreign_base(facts: Facts, scope: Scope) -> bool:
    bases = (base for entry in lineage(facts, scope) for base in _bases(facts, entry))
    return any(isinstance(base, Foreign) and base.name != "builtins.object" for base in bases)


def forward_name(facts: Facts, kind: Kind) -> str | None:
    """The method that the port calls `forward`, if `kind` is a module or a layer."""
    if isinstance(kind, (Instance, Class)):
        base = support_base(facts, kind.scope)
    else:
        base = kind.definition if isinstance(kind, SupportObject) else None
    if base is None or not base.inherits("Module", "Layer"):
        return None
    return "call" if base.inherits("Layer") else "__call__"


def class_member(frame: Frame, scope: Scope, name: str, after: Scope | None = None) -> Value | None:
    entries = lineage(frame.facts, scope)
    for entry in entries[entries.index(after) + 1 if after in entries else 0 :]:
        if name in entry.bound and name not in declared_fields(entry, without_default=True):
            return frame.heap.read(("name", entry, name))
    return None


def declared_fields(scope: Scope, without_default: bool = False) -> list[str]:
    assert isinstance(scope.node, ast.ClassDef)
    found = (s for s in scope.node.body if isinstance(s, ast.AnnAssign) and not (without_default and s.value))
    return [s.target.id for s in found if isinstance(s.target, ast.Name)]


def bound(frame: Frame, site: ast.AST, member: Value, receiver: Instance | Class) -> Value:
    """Read a class's member through an instance or the class itself."""
    found = NOTHING
    for kind in member:
        if not isinstance(kind, Function) or kind.receiver:
            found |= one(kind)
            continue
        decorators = kind.scope.decorators
        if "classmethod" in decorators:
            found |= one(Function(kind.scope, Class(receiver.scope)))
        elif "staticmethod" in decorators or isinstance(receiver, Class):
            found |= one(kind)
        elif decorators & {"property", "cached_property"}:
            found |= functions.call(frame, site, Function(kind.scope, receiver), Arguments())
        elif not decorators & {"setter", "deleter"}:
            found |= one(Function(kind.scope, receiver))
    return found


def instantiate(frame: Frame, site: ast.AST, scope: Scope, arguments: Arguments) -> Value:
    instance = Instance(scope)
    if (init := class_member(frame, scope, "__init__")) is not None:
        calls.call(frame, site, bound(frame, site, init, instance), arguments)
    elif base := support_base(frame.facts, scope):
        support_code.call_support(frame, site, base, arguments)
    else:  # a dataclass or a named tuple
        fields = [name for entry in reversed(lineage(frame.facts, scope)) for name in declared_fields(entry)]
        for place, name in enumerate(fields):
            value = arguments.get(place, name) | (arguments.double_starred or NOTHING)
            frame.heap.write(("attribute", scope, name), value)
        call_special(frame, site, instance, "__post_init__", Arguments())
    return one(instance)


def call_special(frame: Frame, site: ast.AST, kind: Kind, name: str, arguments: Arguments) -> Value | None:
    """Call a method such as `__iter__`. Return None if the object has none."""
    if isinstance(kind, Instance):
        if (member := class_member(frame, kind.scope, name)) is not None:
            return calls.call(frame, site, bound(frame, site, member, kind), arguments)
        definition = support_base(frame.facts, kind.scope)
    else:
        definition = kind.definition if isinstance(kind, SupportObject) else None
    if definition is None or name not in definition.members():
        return None
    return calls.call(frame, site, support_code.member_value(frame, site, definition, name, kind), arguments)


def enter(frame: Frame, site: ast.AST, manager: Value) -> Value:
    """What `with manager as name` binds."""
    generators = frozenset(kind for kind in only(manager, Container) if kind.type == "iterator")
    entered = (
        call_special(frame, site, kind, "__enter__", Arguments()) or one(kind)
        for kind in manager - generators
    )
    return union(containers.iterate(frame, site, generators), *entered)
