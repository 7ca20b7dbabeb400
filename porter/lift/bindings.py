"""Binds names to the values of a graph, and turns statements that compute into steps."""

from __future__ import annotations

import ast
from functools import partial
from typing import Any

from porter.lift import moves, names, pairs
from porter.lift.effects import Effects
from porter.lift.errors import Refusal, shown
from porter.lift.forms import additions
from porter.lift.groups import Groups, entries_of, grows_later
from porter.lift.holdings import holding
from porter.lift.index import Key, is_load, line_of, paired
from porter.lift.known import find
from porter.lift.loops import written
from porter.lift.model import DISSOLVED, PER_RUN, Graph, Kind, Step, Value
from porter.lift.simplifying import Simplifier
from porter.lift.steps import make_step
from porter.lift.text import walk
from porter.lift.updates import Updates


class Bindings:
    def __init__(self, graph: Graph) -> None:
        self.index, self.graph, self.simplifier = graph.index, graph, Simplifier(graph)
        self.forms, self.groups = self.simplifier.forms, Groups(graph)
        self.step = partial(make_step, self.simplifier)
        self.updates = Updates(graph, self.step)
        self._settled: set[Key] = set()  # the names that a run may have used
        self.seeds: dict[Key, ast.Assign] = {}  # `total = 0` and `parts = []`, which the graph may add to
        self._exits: dict[ast.AST, ast.stmt] = {}  # by function, a `return` that may cut the building short

    def settle(self) -> None:
        """Runs are resolved at the end, so from now on the names that they may use keep their meaning."""
        self._settled |= self.graph.values.keys()

    def plain(self, statement: ast.stmt) -> None:
        for node, key in written(self.index, statement).items():
            self.seeds.pop(key, None)
            if key in self.graph.values and not is_load(node) and not self.graph.is_accounted(node):
                if self.graph.values[key].kind is Kind.HIDDEN:
                    continue
                if (
                    statement is not self.index.statement(node)
                    and statement in self.graph.orders
                    and not hasattr(statement, "iter")
                ):
                    raise Refusal(node, f"`{key[1]}`, which names a part of the graph and other things too")
                self._rename(key, statement)
        if self.graph.values and any(isinstance(node, ast.Return) for node in walk(statement)):
            self._exits[self.index.function(statement)] = statement
        for target, value in (
            paired(statement.targets[0], statement.value) if isinstance(statement, ast.Assign) else ()
        ):
            is_bare = (entries_of(self.graph, value) or ("", [0]))[1] == {}
            if (seeded := self.index.key(target)) and (
                is_bare or isinstance(moves.constant(value), (int, float))
            ):
                self.seeds[seeded] = statement  # type: ignore[assignment]

    def forget_counters(self, loop: ast.For) -> None:
        """A loop may reuse the names that an earlier loop of the graph counted with."""
        for key in written(self.index, loop.target).values():
            value = self.graph.values.get(key)
            if value and (value.kind is Kind.HIDDEN or isinstance(value.node, ast.For)):
                del self.graph.values[key]

    def _rename(self, key: Key, statement: ast.stmt) -> None:
        if not isinstance(statement, (ast.Assign, ast.For)):
            raise Refusal(statement, f"`{key[1]}`, which names two things")
        moves.rename(self.index, key, self.index.fresh(key[1], key[0]), statement)

    def bind(self, target: ast.AST, value: Value) -> Value:
        index, statement = self.index, self.index.statement(target)
        if (key := index.key(target)) is None:
            raise Refusal(target, f"{shown(target)}, a place for a part of the graph that cannot be followed")
        old = self.graph.values.get(key)
        if old and old is not value and old.node is not value.node and old.kind is not Kind.HIDDEN:
            is_alias = old.key != key and old.kind in DISSOLVED
            if key in self._settled or not (is_alias or old.kind in DISSOLVED) or value.kind not in DISSOLVED:
                self._rename(key, statement)
            if value.key == key and value.kind in PER_RUN and old.kind in PER_RUN:
                value.previous = old
        elif (
            value.kind in DISSOLVED
            and key not in self.seeds
            and not isinstance(value.node, ast.For)
            and not old
        ):
            stores = [store for store in index.stores(key) if not index.is_inside(store, statement)]
            earlier = [s for s in stores if isinstance(s, ast.arg) or index.statement(s) in self.graph.orders]
            if earlier and not isinstance(key[0], ast.ClassDef):
                self._rename(key, statement)
        self.graph.values[key] = value
        return value

    def _new(self, target: ast.AST, kind: Kind, node: ast.AST, **facts: object) -> Value:
        return self.bind(target, Value(kind, self.index.key(target) or (target, ""), node, **facts))  # type: ignore[arg-type]

    def was_read(self, container: Value) -> bool:
        return any(container in step.held for step in self.graph.steps)

    def require_static(self, found: Effects, kinds: tuple[Kind, ...]) -> None:
        for node, value in (found.reads | found.inner_reads).items():
            if value.kind not in kinds and not (Kind.NODE is value.kind and self._keep(value)):
                raise Refusal(node, f"{shown(node)}, which is needed before anything runs")
            value.is_folded = True

    def _keep(self, value: Value) -> bool:
        """A draw that only gives variables their first values stays where it is."""
        step = value.step
        if (
            step is None
            or step.variables
            or step.gradient
            or step.awaited
            or not all(map(self._keep, step.inputs))
        ):
            return False
        step.stays = True
        self.graph.removed.discard(step.node)
        return all(other.kind in (Kind.NODE, Kind.CONSTANT) for other in step.reads.values())

    def _computation(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        made: Any = getattr(statement, "value", None)
        if not isinstance(statement, (ast.Assign, ast.AugAssign, ast.For, ast.If, ast.Expr, ast.While)):
            raise Refusal(statement, f"{shown(statement)}, which hands a part of the graph on")
        if any(isinstance(node, ast.Return) for node in walk(statement)):
            raise Refusal(statement, "a `return` among the graph's statements")
        targets = written(index, statement)
        is_own = self._draws_batch(made) or index.api(made) in names.CELL_WRAPPERS
        allowed = [made] * is_own + [
            call
            for call in found.calls
            if index.api(call) in names.RECURRENCES and index.is_inside(call, statement)
        ]
        step = self.updates.gradient(statement, found) or self.step(statement, found, allowed)
        for node, key in targets.items():
            is_replaced = (
                isinstance(statement, ast.Assign)
                and not is_load(node)
                and key not in map(index.key, found.captured)
            )
            if is_replaced or (isinstance(statement, ast.For) and index.is_inside(node, statement.target)):
                continue
            if key not in graph.values:
                self._take_seed(key, node, statement)
            if (old := graph.values.get(key)) and old.kind is not Kind.HIDDEN:
                if old.kind not in PER_RUN or (old.key != key and is_load(node)):
                    graph.kept_loops = True
                    raise Refusal(node, f"{shown(statement)}, which changes what `{key[1]}` names")
                step.reads[node] = old
        forms = (
            dict(self.forms.target_forms(statement.targets[0], self.forms.form(made)))
            if isinstance(statement, ast.Assign)
            else {}
        )
        facts = {
            node: (
                forms[node] if node in forms else self._later_form(key, statement),
                holding(graph, made) if node in getattr(statement, "targets", ()) else None,
            )
            for node, key in targets.items()
        }
        clipped = (
            made.args[0] if isinstance(made, ast.Call) and index.api(made) == "clip_by_global_norm" else None
        )
        whole = next(iter(getattr(statement, "targets", ())), None)
        listed, positions = (
            getattr(whole, "elts", [whole])[0] if clipped else whole,
            pairs.positions(graph, clipped or made),
        )
        bound: dict[Key, Value] = {}
        for node, key in targets.items():
            if key not in bound:
                bound[key] = self._new(
                    node, Kind.NODE, statement, form=facts[node][0], holding=facts[node][1], step=step
                )
            step.writes[node] = bound[key]
            bound[key].positions = positions if node is listed and not grows_later(graph, key) else None
        for node in (
            walk(statement) if not isinstance(statement, ast.Assign) else ()
        ):  # a loop reads what it has written
            if index.key(node) in bound:
                step.writes[node] = bound[index.key(node)]  # type: ignore[index]
        graph.steps.append(step)
        graph.removed.add(statement)

    def _later_form(self, key: Key, statement: ast.stmt) -> object:
        """The form of a name after a statement that adds to it, or that assigns it in a loop or a branch."""
        index, old = self.index, self.graph.values.get(key)
        added = [item for use, item in additions(index, key).items() if index.is_inside(use, statement)]
        if added:
            is_flat = (
                old
                and old.form in ("list", "dict")
                and all(self.forms.form(item) == "tensor" for item in added)
            )
            return old.form if old and is_flat else None
        given = [
            self.forms.form(value) for value in index.values_of(key) if index.is_inside(value, statement)
        ]
        return "tensor" if all(form == "tensor" for form in (*given, old.form if old else "tensor")) else None

    def _draws_batch(self, call: Any) -> bool:
        iterator = names.method_name(call) == "get_next" and find(self.graph, names.receiver(call))
        return bool(iterator and iterator.kind is Kind.ITERATOR)

    def _take_seed(self, key: Key, node: ast.AST, statement: ast.stmt) -> None:
        """Let `total = 0` or `parts = []` run with the graph that adds to it."""
        index = self.index
        if (seed := self.seeds.get(key)) is None:
            first = min(
                (use for use in index.uses[key] if index.is_inside(use, statement)),
                key=lambda use: (line_of(use), not is_load(use)),
            )
            is_fresh = isinstance(index.parents[first], (ast.Assign, ast.Tuple, ast.For)) and not is_load(
                first
            )
            is_branch = any(
                isinstance(a, ast.If) for a in index.ancestors(first) if index.is_inside(a, statement)
            )
            earlier = [s for s in index.stores(key) if isinstance(s, ast.arg) or s.lineno < statement.lineno]  # type: ignore[attr-defined]
            if not is_fresh or (is_branch and earlier):
                raise Refusal(node, f"`{key[1]}`, which holds a Python value first and a node later")
            return
        moves.split(index, seed)
        step = Step(seed, index.function(seed), self.graph.order_of(seed), self.graph.built)
        form = {ast.List: "list", ast.Dict: "dict"}.get(type(seed.value), "tensor")
        step.writes[seed.targets[0]] = self.bind(seed.targets[0], Value(Kind.NODE, key, seed, form, step))
        self.graph.steps.append(step)
        self.graph.drop(seed)
