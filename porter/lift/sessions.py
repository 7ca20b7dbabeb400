"""Finds the session and all that only serves it, and the runs with their fetches and feeds."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.lift import names
from porter.lift.errors import Refusal, shown
from porter.lift.forms import returned
from porter.lift.index import Index, Key, defaults, parameters

_MOST_DEPTH = 8


@dataclass
class Run:
    call: ast.Call
    fetch: ast.expr
    feed: ast.expr | None
    fetches: list[ast.expr] = field(default_factory=list)  # `fetch`, or what callers pass for it
    feeds: list[list[ast.expr]] = field(default_factory=list)  # the keys of each dict that may be fed
    extras: list[ast.expr] = field(default_factory=list)  # keys that may be added to those


class Sessions:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.makers = [call for call in index.all(ast.Call) if index.api(call) in names.PLUMBING]
        for kinds, what in ((names.SESSIONS, "session"), ({"Graph"}, "graph")):
            if len(made := [call for call in self.makers if index.api(call) in kinds]) > 1:
                raise Refusal(max(made, key=lambda call: call.lineno), f"a second {what}")
        if not any(index.api(call) in names.SESSIONS for call in self.makers):
            raise Refusal(None, "a graph that no session of this program runs")
        self.keys = index.reached(key for value, key in index.flows if self.is_plumbing(value, set()))
        self.runs = [run for call in index.all(ast.Call) if (run := self._run(call))]
        self._feed_keys: set[Key] = set()
        self._feed_uses: set[ast.AST] = set()
        for run in self.runs:
            run.fetches = self._passed(run.fetch)
            run.feeds = self._dicts(run.feed, run, 0) if run.feed else [[]]
        for use in (use for key in self._feed_keys for use in index.loads(key) if use not in self._feed_uses):
            raise Refusal(use, f"{shown(index.parents[use])}, which uses a feed dict outside a run")
        self.calls = {run.call for run in self.runs}
        self.parts = {
            n for run in self.runs for nodes in (run.fetches, run.extras, *run.feeds) for n in nodes
        }

    def is_plumbing(self, node: ast.AST, keys: set[Key] | None = None) -> bool:
        if names.method_name(node) == "as_default":
            return self.is_plumbing(names.receiver(node), keys)
        return node in self.makers or self.index.key(node) in (self.keys if keys is None else keys)

    def only_serves(self, statement: ast.stmt) -> bool:
        """Whether a statement makes, passes on, configures or closes the session or its graph."""
        match statement:
            case ast.Assign([target], value):
                while isinstance(target, ast.Attribute) and not self.index.key(target):
                    target = target.value
                is_setting = target is not statement.targets[0] and not any(
                    isinstance(n, ast.Call) for n in ast.walk(value)
                )
                return self.is_plumbing(target) and (
                    is_setting or self.is_plumbing(value) or names.is_none(value)
                )
            case ast.Expr(ast.Call(ast.Attribute(owner, "close" | "finalize"))):
                is_graph = (
                    isinstance(owner, ast.Attribute)
                    and owner.attr == "graph"
                    and self.is_plumbing(owner.value)
                )
                return is_graph or self.is_plumbing(owner)
        return False

    def _run(self, call: ast.Call) -> Run | None:
        index, method = self.index, names.method_name(call)
        if index.api(call) == "train.global_step":
            return Run(call, names.arguments(call, "sess global_step_tensor")["global_step_tensor"], None)
        if method not in ("run", "eval") or index.imported(call.func) or index.callee(call):
            return None
        if self.is_plumbing(names.receiver(call)):
            given = names.arguments(call, "fetches feed_dict", "")
            return Run(call, given["fetches"], given.get("feed_dict"))
        return Run(
            call, names.receiver(call), names.arguments(call, "feed_dict session", "").get("feed_dict")
        )

    def _passed(self, fetch: ast.expr) -> list[ast.expr]:
        """A function that is told what to fetch will be told which function to call."""
        index, key = self.index, self.index.key(fetch)
        if not key or not isinstance(fetch, ast.Name) or not isinstance(function := key[0], ast.FunctionDef):
            return [fetch]
        if key[1] not in [parameter.arg for parameter in parameters(function)]:
            return [fetch]
        bound = [index.bind(call, function) or {} for call in index.calls.get(function, ())]
        is_whole = (
            len(index.uses[key]) == 2 and index.is_only_called(function) and key[1] not in defaults(function)
        )
        if not (is_whole and all(key[1] in given for given in bound)):
            raise Refusal(fetch, f"the fetch `{key[1]}`, a parameter that is used in other ways too")
        return [given[key[1]] for given in bound]

    def _dicts(self, node: ast.expr, run: Run, depth: int) -> list[list[ast.expr]]:
        index = self.index
        match node:
            case ast.Dict(keys) if all(keys):
                return [keys]  # type: ignore[list-item]
            case ast.Call(
                ast.Name("dict"), [ast.Call(ast.Name("zip"), [ast.List(listed) | ast.Tuple(listed), _])], []
            ):
                return [listed]
            case ast.Call(ast.Name("dict"), [], []):
                return [[]]
        origins: list[ast.expr] = []
        if isinstance(node, ast.Call) and (function := index.callee(node)) and index.is_only_called(function):
            origins = returned(index, function)
        elif key := index.key(node):
            origins = self._origins(node, key, run, depth)
        if not origins or depth > _MOST_DEPTH:
            raise Refusal(
                node if node in index.source_of else run.call,
                f"the feed {shown(node)}, whose keys are not known",
            )
        return [keys for origin in origins for keys in self._dicts(origin, run, depth + 1)]

    def _origins(self, node: ast.expr, key: Key, run: Run, depth: int) -> list[ast.expr]:
        index = self.index
        self._feed_keys.add(key)
        self._feed_uses.add(node)
        values = index.values_of(key)
        for store in index.stores(key):
            function = key[0]
            if isinstance(store, ast.arg) and isinstance(function, ast.FunctionDef):
                if not index.is_only_called(function) or None in [
                    index.bind(c, function) for c in index.calls[function]
                ]:
                    return []
            elif not isinstance(index.parents[store], ast.Assign):
                return []
        added: list[ast.expr] = []
        for use in index.loads(key):
            parent = index.parents[use]
            if isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Store):
                self._feed_uses.add(use)
                is_sure = len(values) == 1 and self._always_follows(values[0], use, node)
                (added if is_sure and isinstance(values[0], ast.Dict) else run.extras).append(parent.slice)
            elif (
                getattr(parent, "attr", "") == "update"
                and len(getattr(call := index.parents[parent], "args", ())) == 1
            ):
                self._feed_uses.add(use)
                run.extras += [k for keys in self._dicts(call.args[0], run, depth + 1) for k in keys]  # type: ignore[attr-defined]
        if added and all(values[0].keys):  # type: ignore[attr-defined]
            return [ast.Dict([*values[0].keys, *added], [])]  # type: ignore[attr-defined]
        latest = [value for value in values if self._is_latest(value, values, node)]
        return latest or values

    def _always_follows(self, made: ast.AST, middle: ast.AST, use: ast.AST) -> bool:
        """Whether the statement of `middle` runs between those of `made` and `use`."""
        index = self.index
        first, second = index.statement(made), index.statement(middle)
        block = getattr(index.parents[first], "body", ())
        later = (
            [s for s in block[block.index(second) + 1 :] if index.is_inside(use, s)]
            if second in block
            else []
        )
        return (
            first in block
            and first.lineno <= second.lineno
            and bool(later)
            and index.function(use) is index.function(made)
        )

    def _is_latest(self, value: ast.expr, values: list[ast.expr], use: ast.expr) -> bool:
        """Whether an assignment is the one that a use sees, although the name is assigned elsewhere too."""
        index = self.index
        if not isinstance(use, ast.Name) or not self._always_follows(value, value, use):
            return False
        block = index.parents[index.statement(value)]
        end = next(s for s in block.body if index.is_inside(use, s)).end_lineno  # type: ignore[attr-defined]
        return all(
            index.function(v) is index.function(use) and not value.lineno < v.lineno <= end for v in values
        )

    def carriers(self) -> list[ast.AST]:
        """The parameters and arguments that pass the session on."""
        index = self.index
        found: list[ast.AST] = []
        for key in self.keys:
            for store in index.stores(key):
                if isinstance(store, ast.arg):
                    function = key[0]
                    assert isinstance(function, ast.FunctionDef)
                    bound = [index.bind(call, function) for call in index.calls[function]]
                    if not index.is_only_called(function) or None in bound or key[1] in defaults(function):
                        raise Refusal(
                            store,
                            f"`{function.name}`, which takes the session in a way that cannot be followed",
                        )
                    for value in (given[key[1]] for given in bound if given):
                        if not self.is_plumbing(value):
                            raise Refusal(value, f"{shown(value)}, which may be another session")
                        found.append(
                            parent if isinstance(parent := index.parents[value], ast.keyword) else value
                        )
                    found.append(store)
        return found

    def plumbing_in(self, run: Run) -> list[ast.expr]:
        """The parts of a run's call that name the session or the way to run it."""
        call = run.call
        parts = [names.receiver(call), *call.args, *(keyword.value for keyword in call.keywords)]
        return [part for part in parts if self.is_plumbing(part)] + (
            [call.func] if self.index.api(call) else []
        )
