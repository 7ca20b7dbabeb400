"""When graphs and sessions begin and end, and what an initializer must do.

A port has one set of values for each variable. That is right as long as a graph has one session at a time,
since a later session must set each variable, by an initializer or from a checkpoint, before it reads it.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from porter.lift import listings, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index
from porter.lift.known import find
from porter.lift.model import Built, Kind, Value
from porter.lift.origins import origin
from porter.lift.sessions import Sessions
from porter.lift.text import walk
from porter.lift.variables import spell

if TYPE_CHECKING:
    from porter.lift.building import Builder


def _zeros(index: Index, total: Value, place: ast.stmt) -> str:
    """The first value of a metric's variable, which is `0.0` or a call of `zeros`."""
    made = next(node for node in walk(total.node) if isinstance(node, ast.Call)).args[0]
    return f"{index.tf(place)}.zeros({index.code(made.args[0])})" if isinstance(made, ast.Call) else "0.0"


class Lifetimes:
    def __init__(self, builder: Builder, sessions: Sessions) -> None:
        self.builder, self.sessions, self.graph, self.index = builder, sessions, builder.graph, builder.index
        self._graphs: dict[ast.AST, Built] = {}  # by the call that makes a graph or a session
        self._first_values: dict[
            Built, tuple[ast.stmt, int, int]
        ] = {}  # where they can be noted, and of how much
        self._remembered: dict[Built, tuple[ast.AST, str]] = {}

    def _graph_of(self, node: ast.AST) -> Built:
        """The graph that an expression names, or that its session runs."""
        while names.method_name(node) == "as_default" or (
            getattr(node, "attr", "") == "graph" and not self.index.key(node)
        ):
            node = names.receiver(node) if isinstance(node, ast.Call) else node.value  # type: ignore[attr-defined]
        made = origin(self.index, node)
        if made is node and not isinstance(made, ast.Call):
            made = next(iter(self.index.values_of(self.index.key(node))), node)
        if made not in self._graphs:
            given = names.keyword(made, "graph") if isinstance(made, ast.Call) else None
            is_new = self.index.api(made) == "Graph"
            self._graphs[made] = Built() if is_new else self._graph_of(given) if given else self.graph.built
        return self._graphs[made]

    def _open(self, maker: ast.AST, statement: ast.stmt) -> Built:
        built, key = self._graph_of(maker), self.index.key(getattr(statement, "targets", [None])[0])
        if (
            key in built.sessions
            and key
            and self.index.reached([key])
            <= {k for k in self.sessions.keys if k == key or not isinstance(k[0], (ast.ClassDef, ast.Module))}
        ):
            built.sessions.remove(key)
        if built.sessions and built.variables:
            raise Refusal(maker, "a second session, while the first is open")
        if statement not in self.graph.orders and not isinstance(statement, ast.With) and built.variables:
            raise Refusal(maker, "a session that may be opened more than once")
        iterators = (
            v for v in self.graph.values.values() if names.method_name(v.node) == "make_one_shot_iterator"
        )
        if built.has_run and any(iterators):
            raise Refusal(maker, "a second session, in which an iterator starts again")
        built.sessions.append(key)
        return built

    @contextmanager
    def opened(self, made: ast.expr, block: ast.With) -> Iterator[None]:
        outer, is_session = self.graph.built, self.index.api(made) in names.SESSIONS
        built = self.graph.built = self._open(made, block) if is_session else self._graph_of(made)
        yield
        if is_session:
            built.sessions.remove(None)
        elif (key := self.index.key(made)) in built.sessions and key:
            built.sessions.remove(key)
        self.graph.built = outer

    @contextmanager
    def apart(self, statement: ast.stmt, found: Effects) -> Iterator[None]:
        """Trace code that runs several times, each time with a graph of its own."""
        graph, outer = self.graph, self.graph.built
        apis = {self.index.api(call) for call in found.calls}
        graph.built = before = Built()
        yield
        if apis & {"Graph", "reset_default_graph"} and (
            before.variables or any(s.built is before for s in graph.steps)
        ):
            raise Refusal(
                statement, "code that runs several times, and adds to a graph that was there before"
            )
        graph.built = Built() if "reset_default_graph" in apis else outer

    def repeat(self, statement: ast.stmt, found: Effects) -> None:
        """Another call of code that builds a graph of its own."""
        apis = {self.index.api(call) for call in found.calls}
        if "reset_default_graph" in apis:
            self.graph.built = Built()
        elif "Graph" not in apis and self.graph.built.variables:
            raise Refusal(
                statement, "a function that builds and initializes a graph that has other variables too"
            )

    def ran(self, found: Effects) -> None:
        """After a run that may have changed them, variables are no longer at their first values."""
        fetched = [effects_of(self.graph, fetch) for fetch in found.skipped]
        calls = (*found.calls, *(call for inner in fetched for call in inner.calls))
        changes = any(names.method_name(call) in ("restore", *names.ASSIGNS) for call in calls)
        changes |= any(value.kind is Kind.UPDATE for inner in fetched for value in inner.values)
        for built in {self.graph.built, *(b for b in self._graphs.values() if b.sessions)}:
            built.has_run = True
            if changes:
                built.initialized |= {variable for variable in built.variables if not variable.is_local}

    def serves(self, statement: ast.stmt) -> bool:
        """Deal with a statement that makes or ends a graph or a session, or that runs an initializer."""
        index, graph, call = self.index, self.graph, getattr(statement, "value", None)
        if isinstance(statement, ast.Expr) and index.api(call) in names.SWITCHES:
            if statement not in graph.orders:
                raise Refusal(statement, f"{shown(statement)}, in code that may run more than once")
            graph.built = Built() if index.api(call) == "reset_default_graph" else graph.built
        elif self.sessions.only_serves(statement):
            if index.api(call) in names.SESSIONS:
                self._open(call, statement)  # type: ignore[arg-type]
            elif index.api(call) in ("Graph", "get_default_graph"):
                self._graph_of(call)  # type: ignore[arg-type]
            elif names.method_name(call) == "close" and statement in graph.orders:
                built, key = self._graph_of(names.receiver(call)), index.key(names.receiver(call))  # type: ignore[arg-type]
                built.sessions = [other for other in built.sessions if other != key]
        elif (
            isinstance(statement, ast.Expr)
            and call in self.sessions.calls
            and self.is_initializer(self.sessions.calls[call].fetch)
        ):
            self._initialize(statement)
            return True
        else:
            return False
        graph.drop(statement)
        return True

    def is_initializer(self, node: ast.AST) -> bool:
        if value := find(self.graph, node):
            return any(leaf.kind is Kind.INITIALIZER for leaf in value.leaves())
        if isinstance(node, (ast.List, ast.Tuple)) or self.index.api(node) == "group":
            return any(map(self.is_initializer, getattr(node, "elts", None) or getattr(node, "args", ())))
        return isinstance(node, ast.Call) and self.index.api(node) in names.INITIALIZERS

    def _initialize(self, statement: ast.Expr) -> None:
        graph, index, source = self.graph, self.index, self.index.source_of[statement]
        run = self.sessions.calls[statement.value]  # type: ignore[index]
        listings.look_up(graph, statement)
        self._set_apart(statement, run.fetch)
        chosen, built = self.builder.initialized_by(run.fetch), graph.built
        built = next((b for b in (built, *self._graphs.values()) if set(chosen) & set(b.variables)), built)
        if run.given:
            raise Refusal(statement, "an initializer that is fed")
        self.sessions.runs.remove(run)
        graph.accounted.add(statement)
        outer = next(
            (
                s
                for s in (statement, *index.ancestors(statement))
                if s in graph.orders and not isinstance(s, ast.FunctionDef)
            ),
            None,
        )
        between = [a for a in index.ancestors(statement) if outer and index.is_inside(a, outer)]
        is_once = (
            outer is not None
            and all(isinstance(a, (ast.If, ast.With)) for a in between)
            and not (between and self._runs_before(statement))
        )
        if outer and chosen and built not in self._first_values and not built.has_run:
            self._first_values[built] = (outer, len(built.variables), len(built.trainers))  # type: ignore[assignment]
        if outer:
            graph.first_runs.setdefault((index.function(outer), built), outer)  # type: ignore[arg-type]
        if (
            not chosen
            or (is_once and built.initialized.isdisjoint(chosen))
            or self._is_overwritten(statement, built, chosen)
        ):
            graph.removed.add(statement)
        else:
            totals, others = [v for v in chosen if v.is_local], [v for v in chosen if not v.is_local]
            lines = [f"{self._remember(built, others, statement)}.restore()"] if others else []
            lines += [f"{spell(graph, v, statement)}.assign({_zeros(index, v, statement)})" for v in totals]
            graph.edits.append(partial(source.rewrite, statement, lines))
        built.initialized |= set(chosen)

    def _set_apart(self, statement: ast.Expr, fetch: ast.expr) -> None:
        """An iterator that starts with the variables gets a run of its own."""
        source, items = self.index.source_of[statement], getattr(fetch, "elts", ())
        starts = [item for item in items if self.index.identifier(item) == "initializer"]
        if starts and isinstance(statement.value, ast.Call):
            first = ", ".join(source.code(item) for item in items if item not in starts)
            second = source.code(statement, {fetch: f"[{', '.join(map(source.code, starts))}]"})
            source.rewrite(statement, [f"{source.code(statement.value.func)}([{first}])", second])
            raise Restart

    def _is_overwritten(self, statement: ast.stmt, built: Built, chosen: list[Value]) -> bool:
        """Whether the next statement restores all that an initializer sets."""
        block = self.index.block(statement)
        call = getattr(next(iter(block[block.index(statement) + 1 :]), None), "value", None)
        is_whole = set(built.savers) == {(len(built.variables), len(built.trainers))}
        is_restored = call in self.sessions.savings and names.method_name(call) == "restore"
        return is_restored and is_whole and not any(variable.is_local for variable in chosen)

    def _runs_before(self, statement: ast.stmt) -> bool:
        earlier = self.index.block(statement)[: self.index.block(statement).index(statement)]
        calls = (call for other in earlier for call in effects_of(self.graph, other).calls)
        return any(call in self.sessions.calls or call in self.sessions.savings for call in calls)

    def _remember(self, built: Built, chosen: list[Value], statement: ast.stmt) -> str:
        """The name of the first values of a graph's variables."""
        index, graph = self.index, self.graph
        place, *counts = self._first_values.get(built, (None, 0, 0))
        is_whole = set(chosen) == {v for v in built.variables if not v.is_local}
        if not place or counts != [len(built.variables), len(built.trainers)] or not is_whole:
            raise Refusal(statement, "an initializer that runs twice, and not on the same variables")
        if index.function(place) is not index.function(statement) and not isinstance(
            index.function(place), ast.Module
        ):
            raise Refusal(statement, "an initializer that runs twice, in different functions")
        if built not in self._remembered:
            outer, graph.built = graph.built, built
            self._remembered[built] = (place, name := index.fresh("first_values", index.function(place)))
            graph.edits.append(
                partial(
                    index.source_of[place].insert, place, [f"{name} = {listings.first_values(graph, place)}"]
                )
            )
            graph.built = outer
        return self._remembered[built][1]
