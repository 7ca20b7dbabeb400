"""Walks the code that runs with a graph, which may look things up in it and add nodes to fetch."""

from __future__ import annotations

import ast
from contextlib import ExitStack

from porter.lift import branches, listings, moves, names, pairs, unrolling, variables
from porter.lift.blocks import Blocks
from porter.lift.building import Builder
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.groups import addition
from porter.lift.known import find
from porter.lift.lifetimes import Lifetimes
from porter.lift.model import DISSOLVED, PER_RUN, Built, Graph, Kind, Value
from porter.lift.sessions import Sessions
from porter.lift.text import walk

DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Pass)


ONCE = {
    *names.MAKERS,
    *names.PLACEHOLDERS,
    *names.LAYERS,
    *names.CELLS,
    *names.SUMMARIES,
    "add_to_collection",
    names.AVERAGES,
}


def inside(outer: ast.AST) -> list[ast.stmt]:
    handlers = [s for handler in getattr(outer, "handlers", ()) for s in handler.body]
    return [*outer.body, *handlers, *getattr(outer, "orelse", ()), *getattr(outer, "finalbody", ())]  # type: ignore[attr-defined]


def needs_unrolling(listed: Effects, graph: Graph, feeds: set[ast.expr], loop: ast.For) -> bool:
    """Whether a loop runs over values that a port cannot have in a list."""
    groups = [value for node, value in listed.reads.items() if value.kind is Kind.GROUP and node not in feeds]
    if any(
        graph.index.identifier(getattr(graph.index.parents[n], "func", None)) == "len" for n in listed.reads
    ):
        groups = [
            v
            for n, v in listed.reads.items()
            if v in groups and graph.index.identifier(getattr(graph.index.parents[n], "func", None)) != "len"
        ]
    items = [item for group in groups for item in (group.items or {}).values()]
    return bool(items and feeds) or any(
        item.kind not in PER_RUN or graph.index.api(getattr(item.node, "value", None)) in names.CELL_WRAPPERS
        for item in items
    )


def picks_fetches(graph: Graph, loop: ast.For) -> bool:
    """Whether a loop runs over a list that is written out, and has nodes or objects of the graph in it.

    So does one whose name picks from a container of updates.
    """
    index, columns = graph.index, [loop.iter, *getattr(loop.iter, "args", ())]
    counters = set(map(index.key, walk(loop.target))) - {None}
    for node in (node for node in walk(loop) if isinstance(node, ast.Subscript)):
        group = not counters.isdisjoint(map(index.key, walk(node.slice))) and find(graph, node.value)
        if group and any(leaf.kind is Kind.UPDATE for leaf in group.leaves()):
            return True
    items = (
        n
        for c in columns
        if isinstance(c, (ast.List, ast.Tuple))
        for n in walk(c)
        if graph.index.parents[n] is c or isinstance(index.parents[n], ast.Tuple)
    )
    return any(
        index.key(n) in graph.objects or getattr(find(graph, n), "kind", None) in DISSOLVED
        for n in items
        if n not in graph.feed_keys
    )


class Walker:
    def __init__(self, graph: Graph, sessions: Sessions) -> None:
        self.graph, self.index, self.sessions, self.builder = graph, graph.index, sessions, Builder(graph)
        self.simplifier, self.lifetimes = self.builder.simplifier, Lifetimes(self.builder, sessions)
        self.blocks = Blocks(self.builder, self.lifetimes)
        self._late: dict[ast.AST, Built] = {}  # functions and loops that run with the graph
        self._repeated: set[ast.AST] = set()  # functions that build a graph of their own at each call
        self._fetched: set[Value] = set()  # containers that a run has used whole

    def add_late_nodes(self) -> None:
        for outer, built in self._late.items():
            self.graph.built = built
            if any(
                self.index.is_inside(node, outer) for node in (*self.sessions.calls, *self.sessions.parts)
            ):
                self._walk_late(inside(outer), adds_nodes=True)

    def _effects(self, statement: ast.AST) -> Effects:
        return effects_of(self.graph, statement, self.sessions.parts, self.graph.accounted)

    def _runs(self, found: Effects) -> bool:
        return any(call in self.sessions.calls or call in self.sessions.savings for call in found.calls)

    def _builds(self, found: Effects) -> bool:
        index, sessions = self.index, self.sessions
        calls = (call for call in found.calls if call not in sessions.calls and call not in sessions.makers)
        return bool(found.values) or any(index.api(c) and not names.is_harmless(index, c) for c in calls)

    def _keep_fetches(self, statement: ast.stmt, found: Effects) -> None:
        """Runs are resolved at the end, so a container must not grow once a run has used it."""
        if (added := addition(self.graph, statement)) and find(self.graph, added[0]) in self._fetched:
            branches.extend_anew(self.index, statement, self.sessions.parts)
            raise Refusal(statement, f"{shown(statement)}, which changes what is fetched from run to run")
        self._fetched |= branches.fetched_groups(self.graph, found.skipped)

    def _is_plumbing(self, statement: ast.stmt) -> bool:
        return self.lifetimes.serves(statement) or self.blocks.only_names(statement)

    def _only_looks(self, statement: ast.stmt, found: Effects) -> bool:
        """Whether a statement asks for no more than names and shapes."""
        is_print = (
            self.index.imported(getattr(getattr(statement, "value", None), "func", None)) == "builtins.print"
        )
        if is_print or isinstance(statement, ast.Assert):
            self.simplifier.resolve_sizes(statement, found)
            if isinstance(statement, ast.Assert) and found.values:
                raise Refusal(statement, f"{shown(statement)}, which looks at a part of the graph")
            if is_print and any(value.kind in DISSOLVED for value in found.values):
                raise Refusal(statement, f"{shown(statement)}, which looks at a part of the graph")
        if any(
            self.index.api(c) in names.LISTINGS and not self.index.is_inside(c, statement)
            for c in found.calls
        ):
            return False  # its helper is written out, as what it lists depends on when it is called
        for node in (node for node in walk(statement) if self.index.api(node) in names.VARIABLE_LISTS):
            self.blocks.spell_names(statement)
            listings.look_up(self.graph, node)
        is_kept = isinstance(statement, ast.Assign) and self.builder.picks_variables(statement)
        return (
            not is_kept
            and not addition(self.graph, statement)
            and self.builder.only_describes(statement, found)
        )

    def _look_up(self, statement: ast.AST) -> None:
        """Resolve what a simple statement asks of the graph as it is now."""
        index, graph = self.index, self.graph
        self.blocks.spell_names(statement)
        for node in walk(statement):
            if isinstance(node, ast.Subscript) and (value := find(graph, node)) and value.kind is Kind.OBJECT:
                moves.replace(index, node, variables.spell(graph, value, node))
            if isinstance(node, ast.Attribute) and node.attr == "initializer":
                owner = find(graph, node.value)
                if owner and owner.kind is Kind.VARIABLE and owner.form == "tensor":
                    text = f"{index.tf(node)}.variables_initializer([{index.code(node.value)}])"
                    moves.replace(index, node, text)
        listings.look_up(graph, statement)
        if any(value.positions for value in graph.values.values()):
            pairs.loop_over_variables(graph, index.statement(statement))
        for call in (node for node in walk(statement) if index.api(node) == "train.Saver"):
            if isinstance(call, ast.Call) and call not in graph.accounted:
                listings.make_saver(graph, call)

    def _simplify_fetch(self, fetch: ast.expr) -> None:
        graph, index = self.graph, self.index
        for node in walk(fetch):
            if isinstance(node, ast.ListComp) and any(
                v.kind is Kind.GROUP for v in effects_of(graph, node.generators[0].iter).values
            ):
                unrolling.unroll_comprehension(graph, node)
            elif index.api(node) == "get_variable" and isinstance(node, ast.Call) and graph.needs_names:
                self.simplifier.get_variable(node)
            elif names.method_name(node) == "zero_state":
                self.simplifier.simplify_call(node, False, False)  # type: ignore[arg-type]
            elif (
                index.callee(node)
                and index.statement(node) in graph.orders
                and (
                    self.simplifier.structure(found := effects_of(graph, node))
                    or any(v.kind in DISSOLVED for v in found.inner_reads.values())
                )
            ):
                moves.hoist(index, node, f"{index.identifier(node.func).strip('_')}_out")  # type: ignore[attr-defined]

    def _walk_late(self, body: list[ast.stmt], adds_nodes: bool) -> None:
        """Code that runs with the graph may look things up in it, start it again, and add nodes to fetch."""
        for statement in body:
            if (
                statement in self.graph.accounted
                or isinstance(statement, DECLARATIONS)
                or self._is_plumbing(statement)
            ):
                continue
            if not hasattr(statement, "body"):
                self._add_late(statement) if adds_nodes else self._look_up(statement)
                continue
            with ExitStack() as stack:
                if isinstance(statement, ast.With):
                    self.blocks.enter(statement, stack, adds_nodes)
                elif isinstance(statement, ast.For):
                    self._look_up(statement.iter)
                    if adds_nodes and picks_fetches(self.graph, statement):
                        unrolling.unroll(self.graph, statement)
                    if adds_nodes and needs_unrolling(
                        effects_of(self.graph, statement.iter), self.graph, self.sessions.parts, statement
                    ):
                        unrolling.unroll(self.graph, statement)
                elif isinstance(statement, ast.If) and adds_nodes:
                    is_about_graph = any(
                        v.kind in DISSOLVED for v in effects_of(self.graph, statement.test).values
                    )
                    if is_about_graph or any(
                        (a := addition(self.graph, s)) and find(self.graph, a[0]) for s in inside(statement)
                    ):
                        moves.fold(self.graph, statement, True)
                self._walk_late(inside(statement), adds_nodes)

    def _add_late(self, statement: ast.stmt) -> None:
        index, found = self.index, self._effects(statement)
        self._keep_fetches(statement, found)
        added = addition(self.graph, statement)
        group = find(self.graph, added[0]) if added and added[1] is not None else None
        if added and group and group.items and (group.container != "dict" or added[1] in group.items):
            raise Refusal(statement, f"{shown(statement)}, which changes what is fetched from run to run")
        for call in (node for node in walk(statement) if node in self.sessions.calls):
            self._simplify_fetch(self.sessions.calls[call].fetch)
        if (
            self._runs(found)
            or not self._builds(found)
            or isinstance(statement, ast.Return)
            or self._only_looks(statement, found)
        ):
            return
        if set(found.skipped) & self.sessions.parts or (
            found.functions and not found.reads and not isinstance(statement, ast.Assign)
        ):
            return
        for call in (
            call
            for call in found.calls
            if index.api(call) in ONCE - {"get_variable"} or names.is_optimizer(index.api(call))
        ):
            raise Refusal(call, f"{shown(call.func)}, in code that may run more than once")
        if (added := addition(self.graph, statement)) and index.parents[statement] not in (
            index.function(statement),
            *map(index.parents.get, map(index.statement, index.stores(index.key(added[0])))),
        ):
            branches.extend_anew(index, statement, self.sessions.parts)
            raise Refusal(statement, f"{shown(statement)}, which changes what is fetched from run to run")
        for store in index.stores(index.key(getattr(statement, "targets", [None])[0])):
            branches.extend_anew(index, index.statement(store), self.sessions.parts)
        branches.split_choice(self.graph, statement, found)
        branches.name_apart(self.graph, statement)
        self._fetch_directly(statement, found)
        self.simplifier.simplify(statement, found)
        self.builder.late(statement, found)

    def _fetch_directly(self, statement: ast.stmt, found: Effects) -> None:
        """Write `node = f(x); sess.run(node)` as one statement."""
        index, block = self.index, self.index.block(statement)
        key = index.key(statement.targets[0]) if isinstance(statement, ast.Assign) else None
        uses = index.loads(key) if key and len(index.stores(key)) == 1 else []
        following = block[block.index(statement) + 1 :][:1]
        if len(uses) == 1 and following == [index.statement(uses[0])] and not hasattr(following[0], "body"):
            is_fetch = any(run.fetch is uses[0] for run in self.sessions.runs)
            if (
                is_fetch
                and not any(value.kind in DISSOLVED for value in found.values)
                and not self.builder.picks_variables(statement)  # type: ignore[arg-type]
            ):
                moves.remove(index, statement)
                moves.replace(index, uses[0], moves.as_operand(statement.value, index.code(statement.value)))  # type: ignore[attr-defined]
