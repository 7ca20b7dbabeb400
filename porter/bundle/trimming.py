"""Selects the support definitions that ports reach, and writes them out as modules."""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from porter.bundle.catalog import Imported, SupportModule, catalog_for
from porter.errors import PorterError
from porter.sources import syntax
from porter.tables import SupportName

LINE_LENGTH = 110
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass
class Selection:
    """The names that ship from each module, over all targets."""

    modules: dict[str, SupportModule] = field(default_factory=dict)
    names: dict[str, set[str]] = field(default_factory=dict)
    exports: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)  # third-party imports
    loaded: set[str] = field(default_factory=set)  # those of them at the top of a module
    _reached: set[tuple[SupportModule, str]] = field(default_factory=set)

    def add(self, target: str, needs: Iterable[SupportName]) -> None:
        """Ship `needs`. One with an empty `exported` is imported from its module, not from the package."""
        exports = self.exports.setdefault(target, {})
        for need in sorted(needs):
            catalog = catalog_for(target)
            if (found := catalog.find(need)) is None:
                raise PorterError(f"port_support has no {need.module}.{need.name}; convert its ports again")
            if need.exported:
                exports[need.exported] = (found.module.name, found.name)
            home = found.module if need.exported else catalog.module(f"{target}.{need.module}")
            self._reach([(home or found.module, need.name)])
        # TF1's layers are written once against declared ops, which each target supplies by name.
        if (declared := self.names.get("plain.v1.ops")) and (
            kernels := catalog_for(target).module(f"{target}.v1.kernels")
        ):
            self._reach([(kernels, name) for name in (*declared, "enable_eager_execution")])

    def _reach(self, pending: list[tuple[SupportModule, str]]) -> None:
        while pending:
            module, dotted = use = pending.pop()
            if use in self._reached:
                continue
            self._reached.add(use)
            name, _, attribute = dotted.partition(".")
            shipped = self._open(module)
            imported = module.imports.get(name)
            if name in module.definitions:
                if name not in shipped:
                    shipped.add(name)
                    for statement in module.definitions[name]:
                        pending += self._used_by(module, statement)
            elif imported:
                shipped.add(name)
                if not (imported.local or imported.for_types):
                    self.loaded.add(imported.module.partition(".")[0])
                # What only annotations name is not shipped for their sake.
                typing = [(module, "TYPE_CHECKING")]
                pending += typing if imported.for_types else self._behind(module, imported, attribute)

    def _open(self, module: SupportModule) -> set[str]:
        if module.name not in self.modules:
            self.modules[module.name], self.names[module.name] = module, set()
            if parent := module.catalog.module(module.name.rpartition(".")[0]):
                self._open(parent)
        return self.names[module.name]

    def _used_by(self, module: SupportModule, statement: ast.stmt) -> Iterator[tuple[SupportModule, str]]:
        yield from _globals_used(module, statement)
        for node in _uses(statement)[1]:
            for imported in module.read_import(node).values():
                yield from self._behind(module, imported, "")

    def _behind(
        self, module: SupportModule, imported: Imported, attribute: str
    ) -> list[tuple[SupportModule, str]]:
        if not imported.local:
            self.packages |= {imported.module.partition(".")[0]} - sys.stdlib_module_names
            return []
        if whole := module.catalog.module(f"{imported.module}.{imported.name}".lstrip(".")):
            self._open(whole)
            return [(whole, name) for name in ([attribute] if attribute else whole.definitions)]
        home = module.catalog.module(imported.module)
        return [(home, f"{imported.name}.{attribute}")] if home else []

    def files(self) -> dict[str, str]:
        """Return the text of each file, by its path inside port_support."""
        found = {"__init__.py": '"""What these ports need beside their target. Written by porter."""\n'}
        for name, module in self.modules.items():
            path = name.replace(".", "/") + ("/__init__.py" if module.is_package else ".py")
            found[path] = self.module_text(module)
        for target, exports in self.exports.items():
            found[f"{target}/__init__.py"] = _package_text(target, exports, self.modules)
        return found

    def module_text(self, module: SupportModule) -> str:
        shipped, body = self.names[module.name], module.tree.body
        documented = ast.get_docstring(module.tree) is not None
        head = [_segment(module, body[0])] if documented else []
        wanted = {id(s) for name in shipped for s in module.definitions.get(name, ())}
        text = "\n\n".join(head + self._import_groups(module) + self._handed_on(module))
        previous: ast.stmt | None = None
        for statement in (s for s in body if id(s) in wanted):
            spaced = any(isinstance(s, (ast.FunctionDef, ast.ClassDef)) for s in (previous, statement))
            text += ("\n\n\n" if spaced else "\n" if previous else "\n\n") + _segment(module, statement)
            previous = statement
        return text.lstrip("\n") + "\n"

    def _handed_on(self, module: SupportModule) -> list[str]:
        """List the imports that only other modules use, so that no linter removes them."""
        shipped = self.names[module.name]
        statements = (s for name in shipped for s in module.definitions.get(name, ()))
        used = {name.partition(".")[0] for statement in statements for name in _uses(statement)[0]}
        unused = sorted(shipped - used - module.definitions.keys() - {"TYPE_CHECKING"})
        return [_listed("__all__ = ", [f'"{name}"' for name in unused], "[]")] if unused else []

    def _import_groups(self, module: SupportModule) -> list[str]:
        shipped = self.names[module.name]
        groups: list[list[str]] = [[], [], [], []]
        for_types: list[str] = []
        statements = dict.fromkeys(imported.statement for imported in module.imports.values())
        for statement in statements:
            bound = module.read_import(statement)
            first = next(iter(bound.values()))
            future = first.module == "__future__"
            kept = [a for a in statement.names if future or (a.asname or a.name.partition(".")[0]) in shipped]
            if not kept:
                continue
            if module.imports[next(iter(bound))].for_types:
                present = [a for a in kept if not first.local or a.name in self.names.get(first.module, ())]
                for_types += [_import_text(statement, present)] if present else []
                for_types += [f"{a.asname or a.name} = object" for a in kept if a not in present]
                continue
            standard = first.module.partition(".")[0] in sys.stdlib_module_names
            groups[0 if future else 3 if first.local else 1 if standard else 2].append(
                _import_text(statement, kept)
            )
        found = ["\n".join(group) for group in groups if group]
        if for_types:
            lines = "\n".join(for_types).replace("\n", "\n    ")
            found.append(f"if TYPE_CHECKING:\n    {lines}")
        return found


@functools.cache
def _globals_used(module: SupportModule, statement: ast.stmt) -> set[tuple[SupportModule, str]]:
    """Keep of `_uses` what the module binds. An attribute matters only on another support module."""
    found = set()
    for dotted in _uses(statement)[0]:
        name = dotted.partition(".")[0]
        if imported := module.imports.get(name):
            found.add((module, dotted if imported.local else name))
        elif name in module.definitions:
            found.add((module, name))
    return found


@functools.cache
def _uses(statement: ast.stmt) -> tuple[set[str], list[ast.Import | ast.ImportFrom]]:
    """Return the global names that a statement reads, as `name` or `name.attribute`, and its imports."""
    names: set[str] = set()
    imports: list[ast.Import | ast.ImportFrom] = []
    scopes: list[tuple[list[ast.AST], frozenset[str]]] = [([statement], frozenset())]
    for nodes, local in scopes:  # both lists grow
        for node in nodes:
            if type(node) is ast.Name:
                if node.id not in local:
                    names.add(node.id)
            elif type(node) is ast.Attribute and type(node.value) is ast.Name:
                if node.value.id not in local:
                    names.add(f"{node.value.id}.{node.attr}")
            elif not node._fields or type(node) is ast.Constant:
                continue
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                imports.append(node)
            elif isinstance(node, _FUNCTIONS):
                body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
                nodes += [child for child in syntax.children(node) if child not in body]
                scopes.append((body, local | _local_names(node)))
            else:
                nodes += syntax.children(node)
    return names, imports


def _local_names(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    """Only the parameters: a name that is also assigned is at worst shipped needlessly."""
    a = function.args
    return {p.arg for p in (*a.posonlyargs, *a.args, *a.kwonlyargs, a.vararg, a.kwarg) if p}


def _segment(module: SupportModule, statement: ast.stmt) -> str:
    """Return a statement's text, with its decorators and the comment above it."""
    start = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ()))) - 1
    while start and module.lines[start - 1].startswith("#"):
        start -= 1
    return "\n".join(module.lines[start : statement.end_lineno])


def _import_text(statement: ast.Import | ast.ImportFrom, aliases: list[ast.alias]) -> str:
    names = [ast.unparse(alias) for alias in aliases]
    if isinstance(statement, ast.Import):
        return f"import {', '.join(names)}"
    return _listed(f"from {'.' * statement.level}{statement.module or ''} import ", names, "()")


def _listed(start: str, items: list[str], brackets: str) -> str:
    line = start + (", ".join(items) if brackets == "()" else f"[{', '.join(items)}]")
    if len(line) <= LINE_LENGTH:
        return line
    return start + brackets[0] + "".join(f"\n    {item}," for item in items) + "\n" + brackets[1]


def _package_text(target: str, exports: dict[str, tuple[str, str]], modules: Container[str]) -> str:
    by_module: dict[str, list[str]] = {}
    for exported, (module, name) in sorted(exports.items()):
        relative = module.removeprefix(target) if module.startswith(f"{target}.") else f"..{module}"
        by_module.setdefault(relative, []).append(name if name == exported else f"{name} as {exported}")
    imports = [_listed(f"from {module} import ", names, "()") for module, names in sorted(by_module.items())]
    # Importing a submodule binds its name, so one that an export hides must come first.
    hidden = [n for n in sorted(exports) if f"{target}.{n}" in modules and exports[n][0] != f"{target}.{n}"]
    imports[:0] = [f"from . import {name} as _{name}" for name in hidden]
    public = _listed("__all__ = ", [f'"{name}"' for name in sorted(exports)], "[]")
    parts = [
        f'"""TensorFlow\'s behaviour, where {target} has no exact call for it."""',
        "\n".join(imports),
        public,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
