"""Finds the sessions and all that only serves them, and the runs with their fetches and feeds."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from porter.lift import moves, names
from porter.lift.errors import Refusal, shown
from porter.lift.feeds import Feed, Feeds
from porter.lift.index import Index, Key, paired, parameters
from porter.lift.known import verdict
from porter.lift.model import Graph
from porter.lift.origins import origins, returned
from porter.lift.text import walk


@dataclass(eq=False)
class Run:
    call: ast.Call
    fetch: ast.expr
    given: ast.expr | None  # the feed dict
    feed: Feed
    fetches: list[ast.expr]  # `fetch`, or what callers pass for it


class Sessions:
    def __init__(self, index: Index) -> None:
        self.index, self.feeds, calls = index, Feeds(index), index.all(ast.Call)
        self.makers = {call for call in calls if index.api(call) in names.PLUMBING}
        if not any(index.api(call) in names.SESSIONS for call in self.makers):
            raise Refusal(None, "a graph that no session of this program runs")
        self.keys: set[Key] = {
            (index.function(p), p.arg) for p in index.all(ast.arg) if _is_idle_session(index, p)
        }
        while more := {key for value, key in index.flows if self._gives(value)} - self.keys:
            self.keys |= more
        self._untangle()
        self.runs = [run for call in calls if (run := self._run(call))]
        self.feeds.check()
        self.calls = {run.call: run for run in self.runs}
        self.parts = {node for run in self.runs for node in (*run.fetches, *run.feed.keys)}
        savers = index.reached(key for value, key in index.flows if index.api(value) == "train.Saver")
        self.savings = [
            call
            for call in calls
            if names.method_name(call) in ("save", "restore")
            and (
                index.key(names.receiver(call)) in savers or index.api(names.receiver(call)) == "train.Saver"
            )
        ]

    def _untangle(self) -> None:
        """Give a session a statement of its own, and decide `session or tf.Session()` and its kin."""
        index = self.index
        for statement in index.all(ast.Assign):
            if any(self.is_plumbing(value) for _, value in paired(statement.targets[0], statement.value)):
                moves.split(index, statement)
        for block in index.all(ast.With):
            if index.callee(made := block.items[0].context_expr) and self._gives(made):
                name = index.fresh("session", index.function(block))
                index.source_of[block].insert(block, [f"{name} = {index.code(made)}"])
                moves.replace(index, made, name)
        for node in (*index.all(ast.BoolOp), *index.all(ast.IfExp)):
            match node:
                case ast.BoolOp(ast.Or(), [test as first, second]) | ast.IfExp(test, first, second):
                    is_choice = self.is_plumbing(second) or (test is not first and self.is_plumbing(first))
                    if is_choice and (choice := self._verdict(test)) is None:
                        raise Refusal(node, "a session that may be one of two")
                    if is_choice:
                        chosen = first if choice else second
                        moves.replace(index, node, moves.as_operand(chosen, index.code(chosen)))
        for branch in index.all(ast.If):
            opens = any(isinstance(s, ast.Assign) and s.value in self.makers for s in branch.body)
            if opens and (choice := self._verdict(branch.test)) is not None:
                if not isinstance(branch.test, ast.Constant):
                    moves.replace(index, branch.test, str(choice))
                moves.fold(Graph(index), branch)

    def _verdict(self, test: ast.expr) -> bool | None:
        """The outcome of a test for whether a session was given."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return None if (choice := self._verdict(inner)) is None else not choice
            case ast.Compare(inner, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
                if self._is_certain(inner):
                    return isinstance(op, ast.IsNot)
        return self._is_certain(test) or verdict(Graph(self.index), test)

    def _is_certain(self, node: ast.AST, depth: int = 0) -> bool:
        """Whether an expression is a session or a graph on every path."""
        found = origins(self.index, node) if depth < 8 else None
        if not found and (key := self.index.key(node)):
            items = [self.index.parents[store] for store in self.index.stores(key)]
            return bool(items) and all(getattr(item, "context_expr", None) in self.makers for item in items)
        return all(self._is_certain(value, depth + 1) for value in found) if found else node in self.makers

    def _gives(self, value: ast.AST) -> bool:
        """Whether an expression is a session or a graph, or calls a function that returns one."""
        function = self.index.callee(value)
        return any(map(self.is_plumbing, returned(self.index, function) if function else [value]))

    def is_plumbing(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Call(ast.Attribute(owner, "as_default"), []) | ast.Attribute(
                owner, "graph" | "graph_def"
            ):
                if self.is_plumbing(owner):
                    return True
        return node in self.makers or self.index.key(node) in self.keys

    def only_serves(self, statement: ast.stmt) -> bool:
        """Whether a statement makes, passes on, configures or closes a session or a graph."""
        match statement:
            case ast.Assign([target], value):
                while isinstance(target, ast.Attribute) and not self.index.key(target):
                    target = target.value
                is_setting = target is not statement.targets[0] and not any(
                    isinstance(n, ast.Call) for n in walk(value)
                )
                return self.is_plumbing(target) and (
                    is_setting or self.is_plumbing(value) or names.is_none(value)
                )
            case ast.Expr(ast.Call(ast.Attribute(owner, "close" | "finalize"))):
                return self.is_plumbing(owner)
            case ast.Expr(ast.Call(ast.Attribute(_, "add_graph"), [graph])):
                return self.is_plumbing(graph)
            case ast.Expr(ast.Call() as call):
                return call in self.makers
        return False

    def _run(self, call: ast.Call) -> Run | None:
        index, method = self.index, names.method_name(call)
        if index.api(call) == "train.global_step":
            fetch, feed = names.arguments(call, "sess global_step_tensor")["global_step_tensor"], None
        elif method not in ("run", "eval") or index.imported(call.func) or index.callee(call):
            return None
        elif self.is_plumbing(names.receiver(call)):
            given = names.arguments(call, "fetches feed_dict", "")
            fetch, feed = given["fetches"], given.get("feed_dict")
        else:
            fetch, feed = (
                names.receiver(call),
                names.arguments(call, "feed_dict session", "").get("feed_dict"),
            )
        return Run(call, fetch, feed, self.feeds.of(feed), self._passed(fetch))

    def _passed(self, fetch: ast.expr) -> list[ast.expr]:
        """A function that is told what to fetch will be told which function to call."""
        index, key = self.index, self.index.key(fetch)
        if not key or not isinstance(fetch, ast.Name) or not isinstance(function := key[0], ast.FunctionDef):
            return [fetch]
        given = index.arguments_for(key) if key[1] in [p.arg for p in parameters(function)] else None
        is_whole = (
            given
            and len(index.uses[key]) == 2
            and all(
                index.scope(value) is not function.args and not index.is_inside(value, function)
                for value in given
            )
        )
        return given if given and is_whole and len(given) > 1 else [fetch]

    def carriers(self) -> list[ast.AST]:
        """The parameters and arguments that pass a session or a graph on."""
        index = self.index
        found: list[ast.AST] = []
        for key in self.keys:
            for store in (store for store in index.stores(key) if isinstance(store, ast.arg)):
                for value in index.arguments_for(key) or [store] * (not _is_idle_session(index, store)):  # type: ignore[list-item]
                    if not (self.is_plumbing(value) or names.is_none(value)) or value is store:
                        raise Refusal(
                            value, f"`{key[1]}`, a session that is passed in a way that cannot be followed"
                        )
                found += dropped_parameter(index, store)
        writers = (call for call in index.all(ast.Call) if index.api(call) == "lifted.FileWriter")
        for call in (*self.savings, *writers):
            given = [
                item
                for item in (*call.args, *call.keywords)
                if self.is_plumbing(getattr(item, "value", item) if isinstance(item, ast.keyword) else item)
            ]
            if (call in self.savings and not given) or (call not in self.savings and len(call.args) > 2):
                raise Refusal(call, f"the arguments of {shown(call.func)}")
            found += given
        return found

    def plumbing_in(self, run: Run) -> list[ast.expr]:
        """The parts of a run's call that name the session or the way to run it."""
        call = run.call
        parts = [names.receiver(call), *call.args, *(keyword.value for keyword in call.keywords)]
        return [part for part in parts if self.is_plumbing(part)] + [call.func] * bool(self.index.api(call))


def dropped_parameter(index: Index, parameter: ast.arg) -> list[ast.AST]:
    """A parameter with its default, and the arguments for it."""
    function = index.function(parameter)
    assert isinstance(function, ast.FunctionDef)
    found: list[ast.AST] = [parameter]
    for value in index.values_of((function, parameter.arg)):
        if index.is_inside(value, function.args):
            found[0] = ast.copy_location(ast.arg(parameter.arg), parameter)
            found[0].end_lineno, found[0].end_col_offset = value.end_lineno, value.end_col_offset  # type: ignore[attr-defined]
            index.source_of[found[0]] = index.source_of[parameter]
        else:
            found.append(parent if isinstance(parent := index.parents[value], ast.keyword) else value)
    return found


def _is_idle_session(index: Index, parameter: ast.arg) -> bool:
    """Whether a parameter is the session of a function that nothing calls."""
    function = index.function(parameter)
    if parameter.arg not in ("sess", "session") or not isinstance(function, ast.FunctionDef):
        return False
    return not index.calls[function] and index.is_only_called(function)
