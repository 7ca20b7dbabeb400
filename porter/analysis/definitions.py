"""Which stores a read of a name or an attribute may see."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable

from porter.analysis.classes import lineage
from porter.analysis.facts import Facts
from porter.analysis.kinds import Api, Class, Foreign, Instance, Module, Op, is_all, only
from porter.analysis.scopes import FUNCTIONS, Scope, parameters

Names = dict[str, frozenset[ast.AST]]
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
_FILLING = {"append", "extend", "insert", "add", "update", "add_module", "add_sublayer", "add_loss"}
_OF_TENSORS = {"data", "grad", "shape", "requires_grad", "stop_gradient"}


class Definitions:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.scopes: dict[ast.AST, Scope] = {n: scope for scope in facts.scopes.values() for n in scope.nodes}
        self.local: dict[ast.AST, frozenset[ast.AST]] = {}  # a read -> the stores that reach it
        self._stores: dict[Hashable, list[ast.AST]] = defaultdict(list)
        self._fillings: dict[Hashable, list[ast.Call | ast.Subscript]] = defaultdict(list)
        for scope in facts.scopes.values():
            self._index(scope)
            given = parameters(scope.node.args) if isinstance(scope.node, FUNCTIONS) else []
            self.scopes |= dict.fromkeys(given, scope)
            for parameter in given:
                self._stores[scope, parameter.arg].append(parameter)
            body = scope.node.body  # type: ignore[attr-defined]
            self._run(body if isinstance(body, list) else [body], {p.arg: frozenset([p]) for p in given})

    def _key(self, node: ast.AST) -> Hashable:
        if isinstance(node, ast.Name) and node in self.scopes:
            return self.scopes[node].owner(node.id) or self.scopes[node].module, node.id
        return node.attr if isinstance(node, ast.Attribute) else None

    def _index(self, scope: Scope) -> None:
        for node in scope.nodes:
            match node:
                case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    self._stores[self._key(node)].append(node)
                case ast.Subscript(holder, ctx=ast.Store()) if self._key(holder):
                    self._fillings[self._key(holder)].append(node)
                case ast.Call(ast.Attribute(holder, name)) if name in _FILLING and self._key(holder):
                    if isinstance(self.facts.parents[node], ast.Expr):
                        self._fillings[self._key(holder)].append(node)

    def _run(self, nodes: Iterable[ast.AST | None], names: Names) -> Names:
        for node in nodes:
            if node is not None:
                names = self._follow(node, names)
        return names

    def _follow(self, node: ast.AST, names: Names) -> Names:
        match node:
            case ast.Name(name, ast.Store()):
                return names | {name: frozenset([node])}
            case ast.Name(name):
                self._read(node, names)
                return names
            case ast.Assign(targets, value):
                return self._run([value, *targets], names)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                return self._run([value, target], names) if value else names
            case ast.AugAssign(target, _, value):
                if isinstance(target, ast.Name):
                    self._read(target, names)
                return self._run([value, target], names)
            case ast.If(test, body, orelse):
                names = self._follow(test, names)
                ends = [(self._run(block, names), block) for block in (body, orelse)]
                return _merged(*(end for end, block in ends if not _leaves_function(block))) or names
            case ast.For() | ast.AsyncFor() | ast.While():
                head = node.test if isinstance(node, ast.While) else node.target
                names = self._run([getattr(node, "iter", None)], names)
                for _ in range(2):
                    names = _merged(names, self._run([head, *node.body], names))
                return self._run(node.orelse, names)
            case ast.Try(body, handlers, orelse, final):
                done = self._run(body, names)
                caught = [self._run(handler.body, _merged(names, done)) for handler in handlers]
                return self._run(final, _merged(self._run(orelse, done), *caught))
            case ast.match_case():
                return _merged(names, self._run(node.body, names))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                heads = [part for g in node.generators for part in (g.iter, g.target, *g.ifs)]
                self._run([*heads, node.value if isinstance(node, ast.DictComp) else node.elt], names)
                return names
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                return names
        return self._run(ast.iter_child_nodes(node), names)

    def _read(self, node: ast.Name, names: Names) -> None:
        scope = self.scopes.get(node)
        if scope and node.id in names and node.id not in scope.outer | scope.shared:
            self.local[node] = self.local.get(node, frozenset()) | names[node.id]

    def stores(self, node: ast.Name | ast.Attribute) -> list[ast.AST]:
        """The targets and parameters that may have given `node` its value."""
        if isinstance(node, ast.Name):
            if node in self.local:
                return sorted(self.local[node], key=lambda store: (store.lineno, store.col_offset))  # type: ignore[attr-defined]
            return self._stores.get(self._key(node)) or self._imported(node)
        holder = self.facts.value(node.value)
        modules = (self.facts.modules.get(kind.path) for kind in only(holder, Module))
        found = [store for module in modules for store in self._stores.get((module, node.attr), ())]
        if node.attr in _OF_TENSORS or is_all(holder, Api, Op, Module) or node in self.facts.references:
            return found
        if is_all(holder, Foreign) and any(k.name and "object" not in k.name for k in only(holder, Foreign)):
            return found
        return found + [store for store in self._stores.get(node.attr, ()) if self._may_alias(node, store)]

    def _imported(self, node: ast.Name) -> list[ast.AST]:
        if (scope := self.scopes.get(node)) is None:
            return []
        found: list[ast.AST] = []
        for statement in (n for n in scope.module.nodes if isinstance(n, ast.ImportFrom)):
            for alias in (a for a in statement.names if (a.asname or a.name) in (node.id, "*")):
                path = self.facts.project.find_module(
                    statement.module or "", scope.file.path, statement.level
                )
                home = self.facts.modules.get(path) if path else None
                found += self._stores.get((home, node.id if alias.name == "*" else alias.name), ())
        return found

    def fillings(self, node: ast.Name | ast.Attribute) -> list[ast.Call | ast.Subscript]:
        """The calls and item assignments that put something into what `node` names."""
        found = self._fillings.get(self._key(node), [])
        if isinstance(node, ast.Name):
            return found
        return [f for f in found if self._may_alias(node, getattr(f, "func", f).value)]  # type: ignore[union-attr]

    def _may_alias(self, one: ast.Attribute, other: ast.AST) -> bool:
        mine, theirs = (self._classes(node.value) for node in (one, other))  # type: ignore[attr-defined]
        return not (mine and theirs) or bool(mine & theirs)

    def _classes(self, holder: ast.AST) -> set[Scope]:
        kinds = [kind for kind in self.facts.value(holder) if isinstance(kind, (Instance, Class))]
        return {entry for kind in kinds for entry in lineage(self.facts, kind.scope)}


def _leaves_function(block: list[ast.stmt]) -> bool:
    return bool(block) and isinstance(block[-1], (ast.Return, ast.Raise))


def _merged(*states: Names) -> Names:
    merged: Names = {}
    for state in states:
        for name, stores in state.items():
            merged[name] = merged[name] | stores if name in merged else stores
    return merged
