"""Which variable each name of a program means, and where its values come from and go to."""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from keyword import iskeyword
from typing import Any, TypeVar

from porter.lift.errors import Refusal
from porter.lift.text import Source
from porter.sources.project import Project
from porter.tables import Row, Table
from porter.tables.twins import for_mode, short_name

Key = tuple[ast.AST, str]  # a scope and a name in it; a class also stands for its instances
N = TypeVar("N", bound=ast.AST)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
LOOPS = (ast.For, ast.While, ast.Lambda, *COMPREHENSIONS)
_DECLARING: tuple[type[ast.AST], ...] = (
    *(ast.AsyncFunctionDef, ast.Match, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom),
    *(ast.FunctionDef, ast.ClassDef, ast.arg, ast.ExceptHandler, ast.Name),
)
_REFLECTION = {"eval", "exec", "globals", "locals", "setattr", "__import__"}


def is_load(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


def line_of(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def defaults(function: ast.FunctionDef) -> dict[str, ast.expr]:
    given = function.args
    pairs = [*zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1])]
    return {p.arg: value for p, value in (*pairs, *zip(given.kwonlyargs, given.kw_defaults)) if value}


class Index:
    def __init__(self, sources: list[Source], project: Project, table: Table, v1: bool) -> None:
        self.sources, self.project, self.table, self.v1 = sources, project, table, v1
        self.source_of = {node: source for source in sources for node in source.nodes}
        self.parents = {child: node for source in sources for child, node in source.parents.items()}
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        for node in self.source_of:
            self._by_type[type(node)].append(node)
        self._found: dict[Key, Key | None] = {}
        self._apis: dict[ast.AST | None, str] = {}
        self._modules = {source.path: source.tree for source in sources}
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._bound: set[Key] = set()
        self._outer: dict[Key, bool] = {}  # names declared global (True) or nonlocal
        self._imports: dict[Key, str | Key | ast.Module] = {}
        self._stars: dict[ast.AST, list[ast.Module]] = defaultdict(list)
        self.definitions: dict[Key, ast.FunctionDef | ast.ClassDef] = {}
        self.instances: dict[Key, ast.ClassDef] = {}
        self.flows: list[tuple[ast.expr, Key]] = []  # each value that is assigned or passed, and where to
        self.calls: dict[ast.FunctionDef, list[ast.Call]] = {}
        for node in (node for kind in _DECLARING for node in self.all(kind)):
            self._declare(node)
        self._follow_values()
        self.uses: dict[Key, list[ast.AST]] = defaultdict(list)
        for node in (*self.all(ast.arg), *self.all(ast.Name), *self.all(ast.Attribute)):
            if key := self.key(node):
                self.uses[key].append(node)
            if isinstance(node, ast.Name) and node.id in _REFLECTION and not key:
                raise Refusal(node, f"`{node.id}`, which may reach any name")

    def all(self, kind: type[N]) -> list[N]:
        return self._by_type[kind]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(outer for outer in (node, *self.ancestors(node)) if isinstance(outer, ast.stmt))

    def is_inside(self, node: ast.AST, outer: ast.AST) -> bool:
        return node is outer or outer in self.ancestors(node)

    def scope(self, node: ast.AST) -> ast.AST:
        if node not in self._scopes:
            self._scopes[node] = self._find_scope(node)
        return self._scopes[node]

    def _find_scope(self, node: ast.AST) -> ast.AST:
        parent = self.parents.get(node)
        if parent and not isinstance(parent, (*SCOPES, ast.arguments, ast.comprehension, ast.arg)):
            return self.scope(parent)
        path = [node, *self.ancestors(node)]
        for place, outer in enumerate(path[1:], 1):
            if isinstance(outer, COMPREHENSIONS) and outer.generators[0].iter in path[:place]:
                continue
            is_default = isinstance(path[place - 1], ast.arguments) and not isinstance(node, ast.arg)
            if isinstance(outer, SCOPES) and not is_default:
                return outer
        return node

    def function(self, node: ast.AST) -> ast.AST:
        """The function or module whose body holds a node."""
        return next(o for o in self.ancestors(node) if isinstance(o, (ast.FunctionDef, ast.Module)))

    def is_local(self, node: ast.AST) -> bool:
        """Whether a name belongs to the function that uses it."""
        key = self.key(node)
        return key is not None and self.is_inside(key[0], self.function(node))

    def class_of(self, function: ast.AST) -> ast.ClassDef | None:
        parent = self.parents.get(function)
        return parent if isinstance(parent, ast.ClassDef) else None

    @staticmethod
    def identifier(node: ast.AST) -> str:
        fields = ("id", "attr", "arg", "asname", "name")
        return next((name for field in fields if isinstance(name := getattr(node, field, None), str)), "")

    def _declare(self, node: ast.AST) -> None:
        if isinstance(node, (ast.AsyncFunctionDef, ast.Match)):
            raise Refusal(node, "an `async` function or a `match` statement")
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            self._outer |= {(self.scope(node), name): isinstance(node, ast.Global) for name in node.names}
            self._bound |= {
                (self.source_of[node].tree, n) for n in node.names if isinstance(node, ast.Global)
            }
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self._declare_import(node)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            if (key := (self.scope(node), node.name)) in self.definitions and not node.decorator_list:
                raise Refusal(node, f"a second definition of `{node.name}`")
            self.definitions[key] = node
            self._bound.add(key)
        elif isinstance(node, (ast.arg, ast.ExceptHandler)) or (
            isinstance(node, ast.Name) and not is_load(node)
        ):
            self._bound.add((self.scope(node), self.identifier(node)))

    def _declare_import(self, node: ast.Import | ast.ImportFrom) -> None:
        scope, path, level = self.scope(node), self.source_of[node].path, getattr(node, "level", 0)

        def module(name: str) -> ast.Module | None:
            return self._modules.get(self.project.find_module(name, path, level))  # type: ignore[arg-type]

        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                key, meaning = (scope, alias.asname or name), module(name) or name
            elif alias.name == "*":
                if not (home := module(node.module or "")):
                    raise Refusal(node, "a star import")
                self._stars[scope].append(home)
                continue
            else:
                name, home = ".".join(filter(None, (node.module, alias.name))), module(node.module or "")
                key, meaning = (scope, alias.asname or alias.name), module(name) or name
                if home and isinstance(meaning, str):
                    meaning = (home, alias.name)  # type: ignore[assignment]
            self._bound.add(key)
            self._imports[key] = meaning

    def lookup(self, scope: ast.AST, name: str) -> Key | None:
        if (scope, name) not in self._found:
            self._found[scope, name] = self._look_up(scope, name)
        return self._found[scope, name]

    def _look_up(self, scope: ast.AST, name: str) -> Key | None:
        for outer in (scope, *(o for o in self.ancestors(scope) if isinstance(o, SCOPES))):
            if self._outer.get((outer, name)):
                return self.source_of[scope].tree, name
            is_hidden = isinstance(outer, ast.ClassDef) and outer is not scope
            if (outer, name) in self._bound and (outer, name) not in self._outer and not is_hidden:
                imported = self._imports.get((outer, name))
                return self.lookup(*imported) if isinstance(imported, tuple) else (outer, name)
            for home in self._stars.get(outer, ()):
                if (home, name) in self._bound:
                    return self.lookup(home, name)
        return None

    def key(self, node: ast.AST | None) -> Key | None:
        if isinstance(node, (ast.Name, ast.arg)):
            return self.lookup(self.scope(node), node.id if isinstance(node, ast.Name) else node.arg)
        if isinstance(node, ast.Attribute) and (base := self.key(node.value)):
            if isinstance(module := self._imports.get(base), ast.Module):
                return self.lookup(module, node.attr)
            if isinstance(owner := self.instances.get(base) or self.definitions.get(base), ast.ClassDef):
                return owner, node.attr
        return None

    def imported(self, node: ast.AST) -> str:
        """The dotted name of something from outside the program, or "" for anything else."""
        if isinstance(node, ast.Attribute) and (base := self.imported(node.value)):
            return f"{base}.{node.attr}"
        if (key := self.key(node)) is None:
            return f"builtins.{node.id}" if isinstance(node, ast.Name) and hasattr(builtins, node.id) else ""
        name = self._imports.get(key)
        return name if isinstance(name, str) else ""

    def _canonical(self, node: ast.AST) -> str:
        name = self.imported(node.func if isinstance(node, ast.Call) else node)
        return self.table.canonical(name, self.v1) if name.partition(".")[0] in self.table.roots else ""

    def row(self, node: ast.AST) -> Row | None:
        return self.table.find(for_mode(name, False)) if (name := self._canonical(node)) else None

    def api(self, node: ast.AST | None) -> str:
        """The short name of the TensorFlow function that a node names or calls, such as `nn.relu`."""
        if node not in self._apis:
            name = self._canonical(node) if node else ""
            self._apis[node] = name and short_name(row.name if (row := self.row(node)) else name)  # type: ignore[arg-type]
        return self._apis[node]

    def callee(self, call: ast.AST) -> ast.FunctionDef | None:
        found = self.definitions.get(self.key(call.func)) if isinstance(call, ast.Call) else None  # type: ignore[arg-type]
        if isinstance(found, ast.ClassDef):
            found = self.definitions.get((found, "__init__"))
        return found if isinstance(found, ast.FunctionDef) else None

    def has_self(self, function: ast.FunctionDef) -> bool:
        is_static = any(self.identifier(d) == "staticmethod" for d in function.decorator_list)
        return bool(self.class_of(function) and parameters(function)) and not is_static

    def bind(self, call: ast.Call, function: ast.FunctionDef) -> dict[str, ast.expr] | None:
        """The arguments of a call by their parameters' names, unless stars hide them."""
        names = [p.arg for p in parameters(function)[self.has_self(function) :]]
        if len(call.args) > len(names) or any(isinstance(value, ast.Starred) for value in call.args):
            return None
        if any(keyword.arg not in names for keyword in call.keywords):
            return None
        return dict(zip(names, call.args)) | {str(keyword.arg): keyword.value for keyword in call.keywords}

    def _follow_values(self) -> None:
        for function in self.all(ast.FunctionDef):
            if self.has_self(function):
                self.instances[function, parameters(function)[0].arg] = self.class_of(function)  # type: ignore[assignment]
        known = -1
        while known != len(self.instances):
            known, self.flows, self.calls = len(self.instances), [], defaultdict(list)
            for node in (
                n for kind in (ast.Assign, ast.withitem, ast.FunctionDef, ast.Call) for n in self.all(kind)
            ):
                self._add_flows(node)
            for value, key in self.flows:
                made = self.definitions.get(self.key(value.func)) if isinstance(value, ast.Call) else None  # type: ignore[arg-type]
                if isinstance(owner := made or self.instances.get(self.key(value)), ast.ClassDef):  # type: ignore[arg-type]
                    self.instances.setdefault(key, owner)

    def _add_flows(self, node: ast.AST) -> None:
        pairs: list[tuple[Any, Any]] = []
        if isinstance(node, ast.Assign):
            pairs = [pair for target in node.targets for pair in paired(target, node.value)]
        elif isinstance(node, ast.withitem) and node.optional_vars:
            pairs = [(node.optional_vars, node.context_expr)]
        elif isinstance(node, ast.FunctionDef):
            self.flows += [(value, (node, name)) for name, value in defaults(node).items()]
        elif isinstance(node, ast.Call) and (function := self.callee(node)):
            self.calls[function].append(node)
            self.flows += [
                (value, (function, name)) for name, value in (self.bind(node, function) or {}).items()
            ]
        self.flows += [(value, key) for target, value in pairs if (key := self.key(target))]

    def values_of(self, key: Key) -> list[ast.expr]:
        return [value for value, target in self.flows if target == key]

    def stores(self, key: Key | None) -> list[ast.AST]:
        return [node for node in self.uses.get(key, ()) if not is_load(node)] if key else []

    def loads(self, key: Key | None) -> list[ast.AST]:
        return [node for node in self.uses.get(key, ()) if is_load(node)] if key else []

    def is_only_called(self, function: ast.FunctionDef) -> bool:
        """Whether `calls` has every call of a function."""
        called = {call.func for call in self.calls.get(function, ())}
        owner = self.class_of(function)
        if owner and function.name == "__init__":
            uses = self.loads((self.scope(owner), owner.name))
            return all(use in called or _is_in_super(self.parents[use]) for use in uses)
        if owner:
            return all(node in called for node in self.all(ast.Attribute) if node.attr == function.name)
        return all(use in called for use in self.loads((self.scope(function), function.name)))

    def reached(self, keys: Iterable[Key]) -> set[Key]:
        """`keys`, and all that their values are assigned or passed to."""
        found = set(keys)
        while more := {key for value, key in self.flows if self.key(value) in found} - found:
            found |= more
        return found

    def spell(self, key: Key, scope: ast.AST) -> str | None:
        """How code in `scope` reaches a name or an attribute, if it can."""
        owner, name = key
        if not isinstance(owner, ast.ClassDef):
            return name if self.lookup(scope, name) == key else None
        for holder in sorted(
            (k for k, c in self.instances.items() if c is owner), key=lambda k: k[0] is not scope
        ):
            if (
                holder[0] is not owner
                and len(self.stores(holder)) == 1
                and (path := self.spell(holder, scope))
            ):
                return f"{path}.{name}"
        return None

    def code(self, node: ast.AST) -> str:
        return self.source_of[node].code(node)

    def fresh(self, wish: str, scope: ast.AST) -> str:
        """A name that hides nothing in `scope`, and that nothing there hides. In a class, an attribute's."""
        if isinstance(scope, ast.ClassDef):
            taken = {name for owner, name in (*self.uses, *self.definitions) if owner is scope}
        else:
            inner = [node for node in ast.walk(scope) if isinstance(node, (ast.Name, ast.arg))]
            seen = (n for n in inner if self.function(n) is scope or not self.is_local(n))
            taken = {self.identifier(node) for node in seen}
        name, count = wish, 1
        while name in taken or (scope, name) in self._bound or hasattr(builtins, name) or iskeyword(name):
            count += 1
            name = f"{wish}_{count}"
        self._bound.add((scope, name))
        self._found.pop((scope, name), None)
        return name

    def tf(self, node: ast.AST) -> str:
        """What the file of `node` calls TensorFlow."""
        tree = self.source_of[node].tree
        for (scope, name), meaning in self._imports.items():
            if scope is tree and meaning in ("tensorflow", "tensorflow.compat.v1"):
                return name
        raise Refusal(node, "a file that runs a graph but does not import TensorFlow itself")


def _is_in_super(parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and Index.identifier(parent.func) == "super"


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Split `a, b = x, y` into its parts."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
        return [pair for t, v in zip(target.elts, value.elts) for pair in paired(t, v)]
    return [(target, value)]
