"""Reads and binds names: locals, closures, globals, builtins and every form of import."""

from __future__ import annotations

import ast
import builtins
from pathlib import Path

from porter.analysis.frame import Frame, kept
from porter.analysis.kinds import FOREIGN, NOTHING, STR, UNKNOWN, Api, Foreign, Module, Value, one
from porter.analysis.scopes import Scope

_TENSORFLOW_PARTS = {"tensorflow", "keras", "tfkeras"}


def lookup(frame: Frame, name: str) -> Value:
    scope = frame.scope
    if name in frame.names:
        return frame.heap.read(("name", scope, name)) if name in scope.shared else frame.names[name]
    if isinstance(scope.node, ast.Lambda) and (
        target := frame.heap.read(("comprehended", scope.parent, name))
    ):
        return target | frame.heap.cells.get(("name", scope.owner(name), name), NOTHING)
    owner = scope.owner(name)
    if owner is scope and scope.is_function:
        return NOTHING  # not bound yet on this path
    if owner is scope and scope.parent:
        owner = scope.parent.owner(name)
    if owner and (owner is not scope or name in scope.shared):
        return frame.heap.read(("name", owner, name))
    if (starred := _starred(frame, scope.module, name, set())) is not None:
        return starred
    if name in ("__name__", "__file__", "__doc__"):
        return STR
    if hasattr(builtins, name):
        return one(Foreign(f"builtins.{name}"))
    return NOTHING if owner else _guess_starred(frame, name)


def bind(frame: Frame, name: str, value: Value) -> None:
    scope, value = frame.scope, kept(value)
    if name in frame.comprehended:
        frame.names[name] = value
        frame.heap.write(("comprehended", scope, name), value)
        return
    if name in scope.outer:
        frame.heap.write(("name", scope.owner(name) or scope.module, name), value)
        return
    frame.names[name] = value
    if name in scope.bound and (scope.children or not scope.is_function):
        frame.heap.write(("name", scope, name), value)


def import_module(frame: Frame, name: str, level: int = 0, importer: Path | None = None) -> Value:
    facts = frame.facts
    importer = importer or frame.scope.file.path
    if path := facts.project.find_module(name, importer, level):
        if (module := facts.modules.get(path)) and module in frame.heap.stale:
            from porter.analysis.statements import run_scope

            run_scope(facts, module)
        return one(Module(path))
    root, *rest = name.split(".")
    if not level and (root in facts.table.roots or _TENSORFLOW_PARTS & set(rest)):
        return one(Api(facts.table.canonical(name, facts.dialect.v1)))
    return FOREIGN if level else one(Foreign(name))


def module_member(frame: Frame, path: Path, name: str) -> Value:
    module = frame.facts.modules.get(path)
    folder = path.parent if path.name == "__init__.py" else path
    inner = frame.facts.project.module_at(folder / name) if path.name == "__init__.py" or not module else None
    found = one(Module(inner)) if inner else NOTHING
    if module and name in module.bound:
        return frame.heap.read(("name", module, name)) | (found if module is frame.scope else NOTHING)
    return found or (module and _starred(frame, module, name, set())) or UNKNOWN


def _star_sources(frame: Frame, module: Scope) -> list[Value]:
    nodes = sorted(module.stars, key=lambda node: -node.lineno)
    return [import_module(frame, node.module or "", node.level, module.file.path) for node in nodes]


def _starred(frame: Frame, module: Scope, name: str, seen: set[Scope]) -> Value | None:
    """Find a name that one of a module's star imports is known to bring."""
    seen.add(module)
    facts = frame.facts
    for (source,) in _star_sources(frame, module):
        if isinstance(source, Api):
            full = facts.table.canonical(f"{source.name}.{name}")
            if facts.table.find(full) or facts.table.is_namespace(full):
                return one(Api(full))
        elif isinstance(source, Module) and (other := facts.modules.get(source.path)) and other not in seen:
            if name in other.bound:
                return frame.heap.read(("name", other, name))
            if (found := _starred(frame, other, name, seen)) is not None:
                return found
    return None


def _guess_starred(frame: Frame, name: str) -> Value:
    """A name that is defined nowhere must come from a star import whose names porter cannot list."""
    sources = [source for value in _star_sources(frame, frame.scope.module) for source in value]
    if foreign := [source for source in sources if isinstance(source, Foreign)]:
        return one(Foreign(f"{foreign[0].name}.{name}"))
    if apis := [source for source in sources if isinstance(source, Api)]:
        return one(Api(f"{apis[0].name}.{name}"))
    return FOREIGN


def run_import(frame: Frame, node: ast.Import | ast.ImportFrom) -> None:
    from porter.analysis.attributes import imported_member

    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(node, ast.Import):
            whole = import_module(frame, alias.name)
            value = whole if alias.asname else import_module(frame, name)
        else:
            source = import_module(frame, node.module or "", node.level)
            whole = value = source if name == "*" else imported_member(frame, source, alias.name)
        frame.facts.values[alias] = frame.facts.values.get(alias, NOTHING) | whole
        if name != "*":
            bind(frame, name, value)
