"""Traces a value back, through names, attributes, containers and calls, to the expressions that made it.

It knows no framework, so it serves TensorFlow, torch and Paddle source alike.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from porter.analysis.classes import lineage
from porter.analysis.definitions import COMPREHENSIONS, Definitions
from porter.analysis.facts import Facts
from porter.analysis.kinds import Class, Container, Function, Instance, Tuple, has, only
from porter.analysis.scopes import FUNCTIONS, Scope

Calls = tuple[ast.AST, ...]  # the calls that the trace is inside, the innermost last
Keys = tuple[Any, ...]  # which item of an item of the value is wanted
_Step = tuple[ast.AST, Keys, Calls]
ANY = object()
CALLED = ("forward", "call", "__call__")
_DEPTH = 3
_REPACKING = {"list", "tuple", "reversed", "sorted", "iter", "chain", "set", "tqdm", "filter", "OrderedDict"}
_REPACKING |= {"ParameterList", "ModuleList", "LayerList", "ParameterDict", "ModuleDict"}


class Origin(NamedTuple):
    node: ast.AST
    calls: Calls = ()


def last_name(node: ast.AST | None) -> str:
    """The name of what is read or called, without what comes before its last dot."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


class Origins:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.definitions = facts, Definitions(facts)
        self.scopes = self.definitions.scopes
        self.calls = [node for node in self.scopes if isinstance(node, ast.Call)]
        self.callees = {call: found for call in self.calls if (found := self._callees(call))}
        self.callers: dict[Scope, list[ast.Call]] = defaultdict(list)
        for call, scopes in self.callees.items():
            for scope in scopes:
                self.callers[scope].append(call)
        self._found: dict[Origin, list[Origin]] = {}
        self._results: dict[Scope, list[ast.expr]] = {}
        self._earlier: dict[_Step, list[_Step] | None] = {}

    def _callees(self, call: ast.Call) -> list[Scope]:
        value = self.facts.value(call.func)
        found = {function.scope for function in only(value, Function)}
        for kind in value:
            if isinstance(kind, (Class, Instance)):
                found.update(self.methods(kind.scope, ("__init__",) if isinstance(kind, Class) else CALLED))
        return sorted(found, key=lambda scope: (scope.file.path, scope.node.lineno))  # type: ignore[attr-defined]

    def methods(self, owner: Scope, names: Iterable[str]) -> list[Scope]:
        """The first of a class's methods that has one of these names."""
        members = (child for entry in lineage(self.facts, owner) for child in entry.children)
        return [member for member in members if member.is_function and member.name in names][:1]

    def results(self, scope: Scope) -> list[ast.expr]:
        if isinstance(scope.node, ast.Lambda):
            return [scope.node.body]
        if scope not in self._results:
            ends = (node for node in scope.nodes if isinstance(node, (ast.Return, ast.Yield)))
            self._results[scope] = [end.value for end in ends if end.value]
        return self._results[scope]

    def region(self, nodes: Iterable[ast.AST]) -> list[ast.AST]:
        """Every node that may run when these do."""
        found = [inner for node in nodes for inner in ast.walk(node)]
        seen: set[Scope] = set()
        for node in found:
            for scope in {*self.callees.get(node, ()), *self.facts.callees.get(node, ())} - seen:  # type: ignore[call-overload]
                seen.add(scope)
                found += scope.nodes
        return found

    def of(self, node: ast.AST, calls: Calls = ()) -> list[Origin]:
        """What made the value of `node`, or its items. A parameter that nothing passes stands for itself."""
        if (start := Origin(node, calls)) not in self._found:
            found: dict[Origin, None] = {}
            pending: list[_Step] = [(node, (), calls)]
            seen = set(pending)
            for step in pending:
                if step not in self._earlier:
                    self._earlier[step] = self._before(*step)
                if (following := self._earlier[step]) is None:
                    found[Origin(step[0], step[2])] = None
                for earlier, keys, inside in following or ():
                    if (bounded := (earlier, keys[:_DEPTH], inside[-_DEPTH:])) not in seen:
                        seen.add(bounded)
                        pending.append(bounded)
            self._found[start] = list(found)
        return self._found[start]

    def nodes(self, node: ast.AST) -> set[ast.AST]:
        return {origin.node for origin in self.of(node)}

    def _before(self, node: ast.AST, keys: Keys, calls: Calls) -> list[_Step] | None:
        """Where the same value was one step earlier. None if `node` makes it."""
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return self._assigned(node, keys, calls)
        match node:
            case ast.Name() | ast.Attribute():
                return self._read(node, keys, calls)
            case ast.arg():
                return self._passed(node, keys, calls)
            case ast.Call():
                return self._returned(node, keys, calls)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                exact = keys and type(keys[0]) is int and not any(isinstance(i, ast.Starred) for i in items)
                chosen = items[keys[0] :][:1] if exact else items
                return [(item, keys[1:], calls) for item in chosen]
            case ast.Dict(names, items):
                chosen = [item for name, item in zip(names, items) if _may_match(keys, _key(name))]
                return [(item, keys[1:], calls) for item in chosen]
            case ast.Subscript(holder, index) if has(self.facts.value(holder), Container, Tuple):
                return [(holder, keys if isinstance(index, ast.Slice) else (_key(index), *keys), calls)]
            case ast.BinOp(left, ast.Add(), right) if has(self.facts.value(node), Container, Tuple):
                return [(side, (ANY, *keys[1:]), calls) for side in (left, right)]
            case ast.IfExp(_, first, second):
                return [(first, keys, calls), (second, keys, calls)]
            case ast.BoolOp(_, values):
                return [(value, keys, calls) for value in values]
            case ast.Starred(value):
                return [(value, (ANY, *keys), calls)]
            case ast.NamedExpr(_, value) | ast.Await(value):
                return [(value, keys, calls)]
        if isinstance(node, COMPREHENSIONS):
            return [(node.value if isinstance(node, ast.DictComp) else node.elt, keys[1:], calls)]
        return None

    def _assigned(self, target: ast.AST, keys: Keys, calls: Calls) -> list[_Step]:
        match parent := self.facts.parents[target]:
            case ast.Tuple(items) | ast.List(items):
                exact = not any(isinstance(item, ast.Starred) for item in items)
                return [(parent, (items.index(target) if exact else ANY, *keys), calls)]  # type: ignore[arg-type]
            case ast.For(iter=source) | ast.comprehension(iter=source):
                return [(source, (ANY, *keys), calls)]
            case ast.withitem(source) | ast.Assign(value=source) | ast.NamedExpr(value=source):
                return [(source, keys, calls)]
            case ast.AnnAssign(value=ast.expr() as source):
                return [(source, keys, calls)]
            case ast.AugAssign() | ast.Starred():
                return [(parent, keys[1:], calls)]
        return []

    def _read(self, node: ast.Name | ast.Attribute, keys: Keys, calls: Calls) -> list[_Step] | None:
        found: list[_Step] = [(store, keys, calls) for store in self.definitions.stores(node)]
        for scope in self.facts.callees.get(node, ()):  # a property
            found += [(result, keys, calls) for result in self.results(scope)]
        if not found:
            return None
        for filling in self.definitions.fillings(node):
            if isinstance(filling, ast.Call):
                inner = keys if last_name(filling) in ("extend", "update") else keys[1:]
                found += [(argument, inner, calls) for argument in arguments(filling)]
            elif _may_match(keys, _key(filling.slice)):
                found.append((filling, keys[1:], calls))
        return found

    def _passed(self, parameter: ast.arg, keys: Keys, calls: Calls) -> list[_Step] | None:
        scope = self.scopes[parameter]
        assert isinstance(scope.node, FUNCTIONS)
        signature = scope.node.args
        positional = signature.posonlyargs + signature.args
        is_method = bool(scope.parent and scope.parent.is_class and "staticmethod" not in scope.decorators)
        place = positional.index(parameter) - is_method if parameter in positional else None
        callers = self.callers.get(scope, [])
        if not callers or place == -1:
            return None
        if calls and calls[-1] in callers:
            callers = [calls[-1]]  # type: ignore[list-item]
        defaults = dict(zip(positional[::-1], signature.defaults[::-1]))
        found: list[_Step] = []
        for call in callers:
            outside = calls[:-1] if calls[-1:] == (call,) else ()
            if parameter in (signature.vararg, signature.kwarg):
                found += [(argument, keys[1:], outside) for argument in arguments(call)]
                continue
            unbound = is_method and has(self.facts.value(getattr(call.func, "value", call)), Class)
            unbound = unbound and "classmethod" not in scope.decorators
            given = list(_given(call, None if place is None else place + unbound, parameter.arg))
            found += [(node, keys, outside) for node in given or filter(None, [defaults.get(parameter)])]
        return found

    def _returned(self, call: ast.Call, keys: Keys, calls: Calls) -> list[_Step] | None:
        if (scopes := self.callees.get(call)) and not has(self.facts.value(call.func), Class):
            return [
                (result, keys[scope.is_generator :], (*calls, call))
                for scope in scopes
                for result in self.results(scope)
            ]
        name, item = last_name(call), keys[1] if len(keys) > 1 else ANY
        holder = getattr(call.func, "value", None)
        if name in _REPACKING and call.args:
            return [(argument, keys, calls) for argument in call.args]
        if name == "zip":
            spread = any(isinstance(argument, ast.Starred) for argument in call.args)
            chosen = call.args[item:][:1] if isinstance(item, int) and not spread else call.args
            return [(argument, (ANY, *keys[2:]), calls) for argument in chosen]
        if name == "enumerate" and call.args and item != 0:
            return [(call.args[0], (ANY, *keys[2:]), calls)]
        if name == "dict":
            chosen = [keyword.value for keyword in call.keywords if _may_match(keys, keyword.arg or ANY)]
            return [(value, keys[1:], calls) for value in (*chosen, *call.args)]
        if holder and name in ("values", "items") and not call.args and item != 0:
            return [(holder, (ANY, *keys[1 + (name == "items") :]), calls)]
        return None


def _key(index: ast.AST | None) -> Any:
    return index.value if isinstance(index, ast.Constant) else ANY


def _may_match(keys: Keys, key: Any) -> bool:
    return not keys or keys[0] is ANY or key is ANY or keys[0] == key


def _given(call: ast.Call, place: int | None, name: str) -> Iterator[ast.expr]:
    for at, argument in enumerate(call.args if place is not None else ()):
        if at == place or (isinstance(argument, ast.Starred) and at < (place or 0)):
            yield argument
    yield from (keyword.value for keyword in call.keywords if keyword.arg in (name, None))
