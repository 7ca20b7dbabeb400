"""Which variable each name of a program means, and where its values come from and go to."""

from __future__ import annotations

import ast
import builtins
import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from keyword import iskeyword
from typing import Any, TypeVar, cast

from porter.lift.errors import Refusal, Restart
from porter.lift.text import Source
from porter.sources.project import Project
from porter.tables import Row, Table
from porter.tables.twins import for_mode, short_name

Key = tuple[ast.AST, str]  # a scope and a name in it; a class also stands for its instances
N = TypeVar("N", bound=ast.AST)
F = TypeVar("F", bound=Callable[..., Any])
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
_DECLARING: tuple[type[ast.AST], ...] = (
    *(ast.AsyncFunctionDef, ast.Match, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom),
    *(ast.FunctionDef, ast.ClassDef, ast.arg, ast.ExceptHandler, ast.Name),
)
_REFLECTION = {"eval", "exec", "globals", "locals", "setattr", "__import__"}
_TENSORFLOW = ("tensorflow", "tensorflow.compat.v1")


def is_load(node: ast.AST) -> bool:
    return type(getattr(node, "ctx", None)) is ast.Load


def line_of(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def defaults(function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    given = function.args
    pairs = [*zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1])]
    return {p.arg: value for p, value in (*pairs, *zip(given.kwonlyargs, given.kw_defaults)) if value}


def paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Split `a, b = x, y` into its parts."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
        return [pair for t, v in zip(target.elts, value.elts) for pair in paired(t, v)]
    return [(target, value)]


@functools.lru_cache(4096)
def _resolved(table: Table, name: str, v1: bool) -> tuple[str, Row | None]:
    if name.partition(".")[0] not in table.roots:
        return "", None
    row = table.find(for_mode(canonical := table.canonical(name, v1), False))
    return short_name(row.name if row else canonical), row


def remembered(ask: F) -> F:
    """Answer once in each reading. The first parameter is the index, and no caller may change the answer."""

    @functools.wraps(ask)
    def answer(index: Index, about: Any) -> Any:
        if (found := index.facts.get((ask, about), ...)) is ...:
            found = index.facts[ask, about] = ask(index, about)
        return found

    return cast(F, answer)


class Index:
    def __init__(self, sources: list[Source], project: Project, table: Table, v1: bool) -> None:
        self.sources, self.project, self.table, self.v1 = sources, project, table, v1
        self.source_of: dict[ast.AST, Source] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        for source in sources:
            self.source_of |= dict.fromkeys(source.nodes, source)
            self.parents |= source.parents
        self._by_type: dict[type, list[Any]] = defaultdict(list)
        for node in self.source_of:
            self._by_type[type(node)].append(node)
        self._found: dict[Key, Key | None] = {}
        self._keys: dict[ast.AST | None, Key | None] = {}
        self._imported: dict[ast.AST | None, str] = {}
        self._entries: dict[ast.AST | None, tuple[str, Row | None]] = {}
        self._modules = {source.path: source.tree for source in sources}
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._bound: set[Key] = set()
        self._outer: dict[Key, bool] = {}  # names declared global (True) or nonlocal
        self._imports: dict[Key, str | Key | ast.Module] = {}
        self._stars: dict[ast.AST, list[ast.Module]] = defaultdict(list)
        self._heirs: dict[ast.AST, ast.ClassDef] = {}  # the one class that is made of each line of descent
        self.definitions: dict[Any, ast.FunctionDef | ast.ClassDef] = {}
        self.instances: dict[Any, ast.ClassDef] = {}
        self.mixed: set[Key] = set()  # names that hold instances of several classes
        self.flows: list[tuple[ast.expr, Key]] = []  # each value that is assigned or passed, and where to
        self.calls: dict[ast.AST, list[ast.Call]] = {}
        self.facts: dict[object, Any] = {}  # what other modules have worked out from this reading
        for node in (node for kind in _DECLARING for node in self.all(kind)):
            self._declare(node)
        self._settle_inheritance()
        self._follow_values()
        self.uses: dict[Any, list[ast.AST]] = defaultdict(list)
        for node in (*self.all(ast.arg), *self.all(ast.Name), *self.all(ast.Attribute)):
            if key := self.key(node):
                self.uses[key].append(node)
            elif isinstance(node, ast.Name) and node.id in _REFLECTION:
                raise Refusal(node, f"`{node.id}`, which may reach any name")

    def all(self, kind: type[N]) -> list[N]:
        """In the order of the source."""
        return self._by_type[kind]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    def block(self, statement: ast.AST) -> list[ast.stmt]:
        """The statements among which one stands."""
        fields = ast.iter_fields(self.parents[statement])
        return next(found for _, found in fields if isinstance(found, list) and statement in found)

    def is_inside(self, node: ast.AST | None, outer: ast.AST | None) -> bool:
        while node is not outer and node is not None:
            node = self.parents.get(node)
        return node is outer

    def scope(self, node: ast.AST) -> ast.AST:
        if (found := self._scopes.get(node)) is None:
            found = self._scopes[node] = self._find_scope(node)
        return found

    def _find_scope(self, node: ast.AST) -> ast.AST:
        parent = self.parents.get(node)
        if parent and not isinstance(parent, (*SCOPES, ast.arguments, ast.comprehension, ast.arg)):
            return self.scope(parent)
        path = [node, *self.ancestors(node)]
        for place, outer in enumerate(path[1:], 1):
            if isinstance(outer, COMPREHENSIONS) and outer.generators[0].iter in path[:place]:
                continue
            is_default = isinstance(path[place - 1], ast.arguments) and not isinstance(node, ast.arg)
            if isinstance(outer, SCOPES) and not is_default and node not in getattr(outer, "bases", ()):
                return outer
        return node

    def function(self, node: ast.AST) -> ast.AST:
        """The function or module whose body holds a node."""
        while not isinstance(node := self.parents[node], (ast.FunctionDef, ast.Module)):
            pass
        return node

    def is_local(self, node: ast.AST) -> bool:
        """Whether a name belongs to the function that uses it."""
        key = self.key(node)
        return key is not None and self.is_inside(key[0], self.function(node))

    def class_of(self, function: ast.AST) -> ast.ClassDef | None:
        parent = self.parents.get(function)
        return self._heirs.get(parent, parent) if isinstance(parent, ast.ClassDef) else None

    @staticmethod
    def identifier(node: ast.AST | None) -> str:
        for field in ("id", "attr", "arg", "asname", "name"):
            if isinstance(name := getattr(node, field, None), str):
                return name
        return ""

    def _declare(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            if not is_load(node):
                self._bound.add((self.scope(node), node.id))
        elif isinstance(node, (ast.AsyncFunctionDef, ast.Match)):
            raise Refusal(node, "an `async` function or a `match` statement")
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            is_global = isinstance(node, ast.Global)
            self._outer |= {(self.scope(node), name): is_global for name in node.names}
            self._bound |= {(self.source_of[node].tree, name) for name in node.names if is_global}
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self._declare_import(node)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            if (key := (self.scope(node), node.name)) in self.definitions and not node.decorator_list:
                raise Refusal(node, f"a second definition of `{node.name}`")
            self.definitions[key] = node
            self._bound.add(key)
        else:
            self._bound.add((self.scope(node), self.identifier(node)))

    def _declare_import(self, node: ast.Import | ast.ImportFrom) -> None:
        scope, path, level = self.scope(node), self.source_of[node].path, getattr(node, "level", 0)

        def module(name: str) -> ast.Module | None:
            found = len(self.sources) > 1 and self.project.find_module(name, path, level)
            return self._modules.get(found)  # type: ignore[arg-type]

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

    def lineage(self, owner: ast.ClassDef) -> list[ast.ClassDef]:
        """A class, and its bases in the program, as far as each has just one."""
        base = self.definitions.get(self.key(owner.bases[0])) if len(owner.bases) == 1 else None
        return [owner, *(self.lineage(base) if isinstance(base, ast.ClassDef) and base is not owner else ())]

    @remembered
    def makers(self, owner: ast.ClassDef) -> list[ast.Call]:
        """The calls that make a class, or one derived from it."""
        made = ((call, self.definitions.get(self.key(call.func))) for call in self.all(ast.Call))
        return [call for call, kind in made if isinstance(kind, ast.ClassDef) and owner in self.lineage(kind)]

    def _settle_inheritance(self) -> None:
        """Where only one class of a family is made, all the family's methods are its own."""
        heirs: dict[ast.AST, ast.ClassDef] = {}
        for owner in self.all(ast.ClassDef):
            if len(line := self.lineage(owner)) > 1:
                made = {self.definitions[self.key(call.func)] for call in self.makers(line[-1])}
                heirs |= dict.fromkeys(line[1:], owner) if made == {owner} else {}
        for base, owner in heirs.items():
            for method in (item for item in base.body if isinstance(item, ast.FunctionDef)):  # type: ignore[attr-defined]
                self.definitions.setdefault((owner, method.name), method)
        self._heirs = heirs
        self._found.clear()

    def lookup(self, scope: ast.AST, name: str) -> Key | None:
        if (scope, name) not in self._found:
            self._found[scope, name] = self._look_up(scope, name)
        return self._found[scope, name]

    def _look_up(self, scope: ast.AST, name: str) -> Key | None:
        for outer in self._visible_from(scope):
            if self._outer.get((outer, name)):
                return self.source_of[scope].tree, name
            is_hidden = isinstance(outer, ast.ClassDef) and outer is not scope
            if (outer, name) in self._bound and (outer, name) not in self._outer and not is_hidden:
                if isinstance(imported := self._imports.get((outer, name)), tuple):
                    return self.lookup(*imported)
                return self._heirs.get(outer, outer), name
            for home in self._stars.get(outer, ()):
                if (home, name) in self._bound:
                    return self.lookup(home, name)
        return None

    @remembered
    def _visible_from(self, scope: ast.AST) -> list[ast.AST]:
        return [scope, *(outer for outer in self.ancestors(scope) if isinstance(outer, SCOPES))]

    def key(self, node: ast.AST | None) -> Key | None:
        if node in self._keys:
            return self._keys[node]
        found = None
        if isinstance(node, (ast.Name, ast.arg)):
            found = self.lookup(self.scope(node), node.id if isinstance(node, ast.Name) else node.arg)
        elif isinstance(node, ast.Attribute) and (base := self.key(node.value)):
            if isinstance(module := self._imports.get(base), ast.Module):
                found = self.lookup(module, node.attr)
            elif isinstance(owner := self.instances.get(base) or self.definitions.get(base), ast.ClassDef):
                found = None if base in self.mixed else (self._heirs.get(owner, owner), node.attr)
        self._keys[node] = found
        return found

    def imported(self, node: ast.AST | None) -> str:
        """The dotted name of something from outside the program, or "" for anything else."""
        if (name := self._imported.get(node)) is None:
            name = self._imported[node] = self._import_name(node)
        return name

    def _import_name(self, node: ast.AST | None) -> str:
        if isinstance(node, ast.Attribute) and (base := self.imported(node.value)):
            return f"{base}.{node.attr}"
        if (key := self.key(node)) is None:
            return f"builtins.{node.id}" if isinstance(node, ast.Name) and hasattr(builtins, node.id) else ""
        name = self._imports.get(key)
        return name if isinstance(name, str) else ""

    def _entry(self, node: ast.AST | None) -> tuple[str, Row | None]:
        if (found := self._entries.get(node)) is None:
            name = self.imported(node.func if type(node) is ast.Call else node)
            found = self._entries[node] = _resolved(self.table, name, self.v1) if name else ("", None)
        return found

    def row(self, node: ast.AST) -> Row | None:
        return self._entry(node)[1]

    def api(self, node: ast.AST | None) -> str:
        """The short name of the TensorFlow function that a node names or calls, such as `nn.relu`."""
        return (self._entries.get(node) or self._entry(node))[0]

    def callee(self, call: ast.AST | None) -> ast.FunctionDef | None:
        return self._callee(call) if isinstance(call, ast.Call) else None

    @remembered
    def _callee(self, call: ast.Call) -> ast.FunctionDef | None:
        if isinstance(call.func, ast.Attribute) and (line := self._searched(call.func)):
            methods = (item for owner in line for item in owner.body if isinstance(item, ast.FunctionDef))
            return next((method for method in methods if method.name == call.func.attr), None)
        key = self.key(call.func)
        found = self.definitions.get(key)
        if isinstance(found, ast.ClassDef):
            found = self.definitions.get((found, "__init__"))
        elif key in self.instances and key not in self.mixed:
            found = self.definitions.get((self.instances[key], "__call__"))
        return found if isinstance(found, ast.FunctionDef) else None

    def _searched(self, method: ast.Attribute) -> list[ast.ClassDef]:
        """The classes in which `super().name` or `Base.name` is looked for."""
        if isinstance(method.value, ast.Call) and self.identifier(method.value.func) == "super":
            owner = self.parents.get(self.function(method))
            return self.lineage(owner)[1:] if isinstance(owner, ast.ClassDef) else []
        owner = self.definitions.get(self.key(method.value))
        return self.lineage(owner) if isinstance(owner, ast.ClassDef) else []

    def has_self(self, function: ast.FunctionDef | ast.Lambda) -> bool:
        is_static = any(self.identifier(d) == "staticmethod" for d in getattr(function, "decorator_list", ()))
        return bool(self.class_of(function) and parameters(function)) and not is_static

    def names_self(self, call: ast.Call) -> bool:
        """Whether a call is spelled `Base.method(self, ...)`."""
        owner = self.key(getattr(call.func, "value", None))
        return isinstance(call.func, ast.Attribute) and isinstance(self.definitions.get(owner), ast.ClassDef)

    def bind(self, call: ast.Call, function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr] | None:
        """The arguments of a call by their parameters' names, unless stars hide them."""
        skipped = self.has_self(function)
        names, args = [p.arg for p in parameters(function)[skipped:]], call.args
        args = args[1:] if skipped and self.names_self(call) else args
        is_overfull = len(args) > len(names) and not function.args.vararg
        if is_overfull or any(isinstance(value, ast.Starred) for value in args):
            return None
        if any(k.arg not in names and not (k.arg and function.args.kwarg) for k in call.keywords):
            return None
        return dict(zip(names, args)) | {k.arg: k.value for k in call.keywords if k.arg and k.arg in names}

    @remembered
    def arguments_for(self, key: Key) -> list[ast.expr] | None:
        """What each call gives a parameter, if all calls are known."""
        function = key[0]
        if not isinstance(function, ast.FunctionDef) or not self.is_only_called(function):
            return None
        bound = [self.bind(call, function) for call in self.calls[function]]
        found = [None if given is None else (defaults(function) | given).get(key[1]) for given in bound]
        return found if found and all(found) else None  # type: ignore[return-value]

    def _follow_values(self) -> None:
        for function in self.all(ast.FunctionDef):
            if self.has_self(function):
                self.instances[function, parameters(function)[0].arg] = self.class_of(function)  # type: ignore[assignment]
        kinds, known = (ast.Assign, ast.withitem, ast.FunctionDef, ast.Call), -1
        while known != len(self.instances) + len(self.mixed):
            known, self.flows, self.calls = len(self.instances) + len(self.mixed), [], defaultdict(list)
            self._keys.clear()
            self.facts.clear()
            for node in (node for kind in kinds for node in self.all(kind)):
                self._add_flows(node)
            for value, key in self.flows if self.all(ast.ClassDef) else ():
                made = self.definitions.get(self.key(value.func)) if isinstance(value, ast.Call) else None
                owner = made or self.instances.get(self.key(value))
                if isinstance(owner, ast.ClassDef) and (
                    self.instances.setdefault(key, owner) is not owner or self.key(value) in self.mixed
                ):
                    self.mixed.add(key)
        self._values: dict[Key, list[ast.expr]] = defaultdict(list)
        for value, key in self.flows:
            self._values[key].append(value)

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
            given = self.bind(node, function) or {}
            self.flows += [(value, (function, name)) for name, value in given.items()]
        self.flows += [(value, key) for target, value in pairs if (key := self.key(target))]

    def values_of(self, key: Key | None) -> list[ast.expr]:
        return self._values.get(key, [])  # type: ignore[arg-type]

    @remembered
    def stores(self, key: Key | None) -> list[ast.AST]:
        return [node for node in self.uses.get(key, ()) if not is_load(node)] if key else []

    def loads(self, key: Key | None) -> list[ast.AST]:
        return [node for node in self.uses.get(key, ()) if is_load(node)] if key else []

    @remembered
    def is_only_called(self, function: ast.FunctionDef) -> bool:
        """Whether `calls` has every call of a function."""
        owner = self.class_of(function)
        if owner is None:
            uses = self.loads((self.scope(function), function.name))
        elif function.name == "__init__":
            uses = self.loads((self.scope(owner), owner.name))
            uses = [use for use in uses if not _names_a_class(self.parents[use])]
        elif function.name.startswith("__") and function.name.endswith("__"):
            return function.name == "__call__"
        else:
            uses = [
                node
                for node in self.all(ast.Attribute)
                if node.attr == function.name
                and (self.key(node) or (owner,))[0] is owner
                and not self.imported(node)
                and not self._is_foreign(node.value)
            ]
        calls = (self.parents[use] for use in uses)
        return all(getattr(call, "func", None) is use and self.callee(call) for call, use in zip(calls, uses))

    def _is_foreign(self, node: ast.AST, depth: int = 0) -> bool:
        """Whether a name only ever holds what TensorFlow makes, whose methods are not the program's."""
        if isinstance(node, ast.Call):
            return bool(self.api(node)) and "collection" not in self.api(node)
        values, stores = self.values_of(key := self.key(node)), self.stores(key)
        is_whole = len(values) >= len(stores) and all(
            isinstance(self.parents[store], (ast.Assign, ast.withitem, ast.arguments)) for store in stores
        )
        return bool(values) and is_whole and depth < 6 and all(self._is_foreign(v, depth + 1) for v in values)

    def reached(self, keys: Iterable[Key]) -> set[Key]:
        """`keys`, and all that their values are assigned or passed to."""
        found = set(keys)
        while more := {key for value, key in self.flows if self.key(value) in found} - found:
            found |= more
        return found

    def reached_back(self, keys: set[Key | None]) -> set[Key | None]:
        """`keys`, and the names whose values are assigned or passed to them."""
        found = set(keys) - {None}
        while more := {self.key(value) for key in found for value in self.values_of(key)} - found - {None}:
            found |= more
        return found

    def spell(self, key: Key, scope: ast.AST) -> str | None:
        """How code in `scope` reaches a name or an attribute, if it can."""
        owner, name = key
        if not isinstance(owner, ast.ClassDef):
            if self.lookup(scope, name) == key:
                return name
            modules = (k for k, held in self._imports.items() if held is owner)
            return next((f"{k[1]}.{name}" for k in modules if self.lookup(scope, k[1]) == k), None)
        holders = (k for k, held in self.instances.items() if held is owner and k not in self.mixed)
        for holder in sorted(holders, key=lambda k: k[0] is not scope):
            is_fixed = holder[0] is not owner and len(self.stores(holder)) == 1
            if is_fixed and (path := self.spell(holder, scope)):
                return f"{path}.{name}"
        return None

    def code(self, node: ast.AST) -> str:
        return self.source_of[node].code(node)

    def fresh(self, wish: str, scope: ast.AST) -> str:
        """A name that hides nothing in `scope`, and that nothing there hides. In a class, an attribute's."""
        if ("taken", scope) not in self.facts:
            self.facts["taken", scope] = self._taken(scope)
        taken, name, count = self.facts["taken", scope], wish, 1
        while name in taken or (scope, name) in self._bound or hasattr(builtins, name) or iskeyword(name):
            count += 1
            name = f"{wish}_{count}"
        self._bound.add((scope, name))
        self._found.pop((scope, name), None)
        return name

    def _taken(self, scope: ast.AST) -> set[str]:
        if isinstance(scope, ast.ClassDef):
            return {name for owner, name in (*self.uses, *self.definitions) if owner is scope}
        inner = [node for node in (*self.all(ast.Name), *self.all(ast.arg)) if self.is_inside(node, scope)]
        return {self.identifier(n) for n in inner if self.function(n) is scope or not self.is_local(n)}

    def tf(self, node: ast.AST) -> str:
        """What the file of `node` calls TensorFlow. A file with no such import gets one."""
        source = self.source_of[node]
        for (scope, name), meaning in self._imports.items():
            if scope is source.tree and meaning in _TENSORFLOW:
                return name
        if (source.tree, "tf") in self._bound:
            raise Refusal(node, "a file in which `tf` is not TensorFlow")
        first = next(s for s in source.tree.body if not _is_preamble(s))
        for other in self.sources:
            other.forget_edits()
        source.insert(first, [f"import {_TENSORFLOW[not self.v1]} as tf"])
        raise Restart


def _is_preamble(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or getattr(statement, "module", "") == "__future__"


def _names_a_class(parent: ast.AST) -> bool:
    """Whether a use of a class only derives from it, or asks for a member."""
    is_super = isinstance(parent, ast.Call) and Index.identifier(parent.func) == "super"
    return is_super or isinstance(parent, (ast.ClassDef, ast.Attribute))
