"""Reads the support code as text: its definitions, their signatures, and what each one uses."""

from __future__ import annotations

import ast
import functools
from dataclasses import dataclass, field
from pathlib import Path

from porter.locations import SUPPORT
from porter.sources import syntax
from porter.tables import Signature, SupportName


@dataclass(frozen=True)
class Imported:
    """What an import binds. `module` is relative to port_support if `local`."""

    module: str
    name: str | None
    local: bool
    statement: ast.Import | ast.ImportFrom
    for_types: bool = False


@dataclass(eq=False)
class SupportModule:
    catalog: Catalog
    name: str  # as in a port: "plain.nest", "torch.linalg"
    path: Path
    lines: list[str]
    tree: ast.Module
    definitions: dict[str, list[ast.stmt]] = field(default_factory=dict)
    imports: dict[str, Imported] = field(default_factory=dict)

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"

    def read_import(self, node: ast.Import | ast.ImportFrom, for_types: bool = False) -> dict[str, Imported]:
        if isinstance(node, ast.Import):
            return {
                a.asname or a.name.partition(".")[0]: Imported(a.name, None, False, node) for a in node.names
            }
        module = node.module or ""
        if node.level:
            package = self.name.split(".")[: -(node.level - self.is_package) or None]
            module = ".".join(filter(None, (*package, module)))
        return {
            a.asname or a.name: Imported(module, a.name, node.level > 0, node, for_types) for a in node.names
        }

    def find(self, name: str) -> Definition | None:
        """Follow a name through this module's imports to its definition."""
        if name in self.definitions:
            return Definition(self, name)
        imported = self.imports.get(name)
        if imported and imported.local and imported.name and (module := self.catalog.module(imported.module)):
            return module.find(imported.name) if module is not self else None
        return None


@dataclass(frozen=True)
class Definition:
    module: SupportModule
    name: str

    @property
    def node(self) -> ast.stmt:
        return self.module.definitions[self.name][-1]

    def followed(self) -> Definition:
        """Look through `Alias = Original`."""
        node = self.node
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
            original = self.module.find(node.value.id)
            return original.followed() if original and original != self else self
        return self

    @functools.cache  # noqa: B019 - definitions live as long as their catalog
    def lineage(self) -> list[Definition]:
        """This class and its support bases, in the order that attributes are looked up."""
        found = [self]
        for base in getattr(self.node, "bases", ()):
            base = base.value if isinstance(base, ast.Subscript) else base
            if isinstance(base, ast.Name) and (parent := self.module.find(base.id)):
                inherited = parent.followed().lineage()
                found = [entry for entry in found if entry not in inherited] + inherited
        return found

    @functools.cache  # noqa: B019
    def inherits(self, *names: str) -> bool:
        return any(
            entry.name in names
            or any(ast.unparse(base) in names for base in getattr(entry.node, "bases", ()))
            for entry in self.lineage()
        )

    @functools.cache  # noqa: B019
    def members(self) -> dict[str, Member]:
        found: dict[str, Member] = {}
        for entry in reversed(self.lineage()):
            for name, node in _class_members(entry.node).items():
                if name not in found or not isinstance(node, ast.Attribute):
                    found[name] = Member(entry, node)
        return found

    @property
    @functools.cache  # noqa: B019
    def is_open(self) -> bool:
        """Whether objects of this class may have members that the support code does not show."""
        for entry in self.lineage():
            for base in getattr(entry.node, "bases", ()):
                name = ast.unparse(base).partition("[")[0]
                if not entry.module.find(name) and name not in ("Generic", "ABC", "Protocol"):
                    return True
        return "__getattr__" in self.members()

    @functools.cache  # noqa: B019
    def signature(self) -> Signature | None:
        """The parameters of this function or class. A class's **kwargs are followed to its bases."""
        if isinstance(self.node, ast.FunctionDef):
            return Signature.of(self.node.args)
        merged: Signature | None = None
        for entry in self.lineage():
            body = getattr(entry.node, "body", ())
            init = next((s for s in reversed(body) if getattr(s, "name", "") == "__init__"), None)
            if not isinstance(init, ast.FunctionDef):
                continue
            own = Signature.of(init.args, skip=1)
            merged = own if merged is None else merged.forwarding_to(own)
            if not merged.extra or _reads_extra(init):
                break
        return merged


@dataclass(frozen=True)
class Member:
    owner: Definition
    node: ast.AST  # a def, an annotated assignment, or the target of a plain one


def _reads_extra(function: ast.FunctionDef) -> bool:
    """Say whether a function does more with its **kwargs than pass them on."""
    assert function.args.kwarg
    nodes = list(syntax.walk(function))
    passed = {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg is None}
    return any(isinstance(n, ast.Name) and n.id == function.args.kwarg.arg and n not in passed for n in nodes)


@functools.cache
def _class_members(node: ast.stmt) -> dict[str, ast.AST]:
    if not isinstance(node, ast.ClassDef):
        return {}
    found: dict[str, ast.AST] = {}
    for inner in syntax.walk(node):
        target = inner.target if isinstance(inner, ast.AnnAssign) else inner
        stored = isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Store)
        stored = stored and not getattr(target.value, "id", "").isupper()  # type: ignore[attr-defined]
        if stored and not isinstance(found.get(target.attr), ast.AnnAssign):  # type: ignore[attr-defined]
            found[target.attr] = inner  # type: ignore[attr-defined]
    for statement in node.body:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            if not any(isinstance(d, ast.Attribute) and d.attr == "setter" for d in statement.decorator_list):
                found[statement.name] = statement
        elif isinstance(statement, ast.AnnAssign):
            found[ast.unparse(statement.target)] = statement
        elif isinstance(statement, ast.Assign):
            original = found.get(statement.value.id) if isinstance(statement.value, ast.Name) else None
            found |= dict.fromkeys(bound_names(statement), original or statement)
    return found


def bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return [statement.name]
    nodes = syntax.walk(statement)
    inner = {n for c in nodes if isinstance(c, ast.comprehension) for n in syntax.walk(c.target)}
    return [
        n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store) and n not in inner
    ]


class Catalog:
    """The support code as one target sees it."""

    def __init__(self, target: str) -> None:
        self.target = target
        self._modules: dict[str, SupportModule | None] = {}

    def module(self, name: str) -> SupportModule | None:
        if name not in self._modules:
            self._modules[name] = self._read(name)
        return self._modules[name]

    @functools.cache  # noqa: B019
    def find(self, name: SupportName) -> Definition | None:
        for candidate in (f"{self.target}.{name.module}", name.module, f"plain.{name.module}"):
            if (module := self.module(candidate)) and (found := module.find(name.name)):
                return found
        return None

    def _read(self, name: str) -> SupportModule | None:
        top, *parts = name.split(".")
        if top not in ("plain", self.target) or (not parts and top != "plain"):
            return None
        bases = [
            SUPPORT.joinpath(folder, *parts) for folder in ([top] if top == "plain" else [top, "common"])
        ]
        paths = (path for base in bases for path in (base / "__init__.py", base.with_suffix(".py")))
        if (path := next(filter(Path.is_file, paths), None)) is None:
            return None
        text = path.read_text("utf-8")
        module = SupportModule(self, name, path, text.split("\n"), ast.parse(text, path))
        for statement in module.tree.body:
            for_types = isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"
            for inner in statement.body if for_types else [statement]:  # type: ignore[attr-defined]
                if isinstance(inner, (ast.Import, ast.ImportFrom)):
                    module.imports |= module.read_import(inner, for_types)
                elif not for_types:
                    for bound in bound_names(inner):
                        module.definitions.setdefault(bound, []).append(inner)
        return module


@functools.cache
def catalog_for(target: str) -> Catalog:
    return Catalog(target)
