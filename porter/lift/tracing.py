"""Walks the code that runs once, in the order in which it runs, and finds the graph that it builds."""

from __future__ import annotations

import ast
from contextlib import ExitStack

from porter.lift import inlining, listings, moves, names, variables
from porter.lift.blocks import Blocks
from porter.lift.building import Builder
from porter.lift.choices import choose_optimizer, fold_branches
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.groups import addition, entries_of
from porter.lift.known import find
from porter.lift.lifetimes import Lifetimes
from porter.lift.loops import split_loop
from porter.lift.model import DISSOLVED, PER_RUN, Built, Graph, Kind, Value
from porter.lift.sessions import Sessions
from porter.lift.text import walk

_DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Pass)


class Tracer:
    def __init__(self, graph: Graph, sessions: Sessions) -> None:
        self.graph, self.index, self.sessions, self.builder = graph, graph.index, sessions, Builder(graph)
        self.simplifier, self.lifetimes = self.builder.simplifier, Lifetimes(self.builder, sessions)
        self.blocks = Blocks(self.builder, self.lifetimes)
        self._late: dict[ast.AST, Built] = {}  # functions and loops that run with the graph
        self._repeated: set[ast.AST] = set()  # functions that build a graph of their own at each call

    def trace(self, main: ast.Module) -> None:
        self._function(main)
        self.builder.settle()
        for outer, self.graph.built in self._late.items():
            if any(
                self.index.is_inside(node, outer) for node in (*self.sessions.calls, *self.sessions.parts)
            ):
                self._walk_late(_inside(outer), adds_nodes=True)

    def _function(self, function: ast.Module | ast.FunctionDef) -> None:
        self.graph.functions.append(function)
        self._body(function.body)

    def _body(self, body: list[ast.stmt]) -> None:
        for statement in body:
            if isinstance(statement, ast.Return) and statement is not body[-1]:
                for unreached in body[body.index(statement) + 1 :]:
                    self.index.source_of[unreached].remove(unreached)
                raise Restart
            self._statement(statement)

    def _effects(self, statement: ast.AST) -> Effects:
        return effects_of(self.graph, statement, self.sessions.parts, self.graph.accounted)

    def _runs(self, found: Effects) -> bool:
        return any(call in self.sessions.calls or call in self.sessions.savings for call in found.calls)

    def _builds(self, found: Effects) -> bool:
        index, sessions = self.index, self.sessions
        calls = (call for call in found.calls if call not in sessions.calls and call not in sessions.makers)
        return bool(found.values) or any(index.api(c) and not names.is_harmless(index, c) for c in calls)

    def _statement(self, statement: ast.stmt) -> None:
        self.graph.orders[statement] = len(self.graph.orders)
        if isinstance(statement, ast.With):
            with ExitStack() as stack:
                self.blocks.enter(statement, stack)
                self._body(statement.body)
        elif isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
            if statement.orelse or ast.unparse(statement.test) != "__name__ == '__main__'":
                raise Refusal(statement, shown(statement))
            self._body(statement.body)
        elif not (isinstance(statement, _DECLARATIONS) or self._is_plumbing(statement)):
            self._action(statement)

    def _is_plumbing(self, statement: ast.stmt) -> bool:
        return self.lifetimes.serves(statement) or self.blocks.only_names(statement)

    def _action(self, statement: ast.stmt) -> None:
        index, graph = self.index, self.graph
        if isinstance(statement, ast.For):
            self.builder.forget_counters(statement)
        found = self._effects(statement)
        if self._starts_anew(statement, found) or self._follows(statement, found):
            return
        if not self._runs(found) and not self._builds(found) and not self._stores_object(statement, found):
            self._plain(statement, found)
            return
        if isinstance(statement, ast.If):
            moves.fold(graph, statement)
        if isinstance(statement, ast.For):
            self._look_up(statement.iter)
        if not hasattr(statement, "body"):
            before = len(graph.resolved) + len(graph.accounted)
            self._look_up(statement)
            found = (
                found if before == len(graph.resolved) + len(graph.accounted) else self._effects(statement)
            )
        if isinstance(statement, ast.Return) and self._hands_on(statement):
            inlining.inline(index, graph.followed[index.function(statement)].value)  # type: ignore[attr-defined]
        if self._runs(found):
            self._running(statement, found)
        elif (
            not self._builds(found)
            and not self._stores_object(statement, found)
            or not self._stores_object(statement, found)
            and self._only_looks(statement, found)
        ):
            self._plain(statement, found)
        else:
            self._build(statement, found)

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
            self.index.api(call) in names.LISTINGS for call in found.calls if call not in self.graph.resolved
        ):
            others = (c for c in found.calls if self.index.api(c) and self.index.api(c) not in names.LISTINGS)
            if all(names.is_harmless(self.index, call) for call in others):
                self.blocks.spell_names(statement)
                for call in found.calls:
                    listings.look_up(self.graph, call)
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
        listings.look_up(graph, statement)
        for call in (node for node in walk(statement) if index.api(node) == "train.Saver"):
            if isinstance(call, ast.Call) and call not in graph.accounted:
                listings.make_saver(graph, call)

    def _stores_object(self, statement: ast.stmt, found: Effects) -> bool:
        graph = self.graph
        if not any(self.index.key(use) in graph.objects for use in found.captured):
            return False
        added, listed = addition(graph, statement), entries_of(graph, getattr(statement, "value", statement))
        items = (
            [added[2]]
            if added
            else listed[1].values()
            if listed and isinstance(statement, ast.Assign) and self.index.key(statement.targets[0])
            else ()
        )
        return any(self.index.key(item) in graph.objects for item in items)

    def _hands_on(self, statement: ast.Return) -> bool:
        """Whether a function that is followed returns a part of the graph."""
        found = effects_of(self.graph, statement, {*self.sessions.calls, *self.graph.accounted})
        is_session = any(map(self.sessions.is_plumbing, getattr(statement.value, "elts", [statement.value])))
        return is_session or (
            bool(found.reads) and not found.functions and not self.builder.only_describes(statement, found)
        )

    def _plain(self, statement: ast.stmt, found: Effects) -> None:
        """Python's own statement, or one that runs the graph."""
        if not self.sessions.parts.isdisjoint(found.skipped):
            self.builder.settle()
        self.builder.plain(statement)
        if any(
            isinstance(function, ast.FunctionDef) and function in self._repeated
            for function in found.functions
        ):
            self.lifetimes.repeat(statement, found)
        for outer in (statement, *found.functions):
            is_new = outer not in self._late and outer not in self.graph.functions
            if is_new and isinstance(outer, ast.stmt) and hasattr(outer, "body"):
                self._late[outer] = self.graph.built
                self._walk_late(_inside(outer), adds_nodes=False)

    def _running(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        hard = [
            call
            for call in self.simplifier.structure(found)
            if (index.api(call) in _ONCE or names.is_optimizer(index.api(call)))
            and not any(index.is_inside(call, function) for function in self._repeated)
        ]
        is_listed = isinstance(statement, ast.For) and _needs_unrolling(
            effects_of(graph, statement.iter), graph, self.sessions.parts, statement
        )
        if hard or is_listed:
            if isinstance(statement, ast.If):
                moves.fold(graph, statement, True)
            if isinstance(statement, ast.For):
                inlining.unroll(graph, statement)
            for call in (node for node in walk(statement) if isinstance(node, ast.Call)):
                inner = index.callee(call) and self._effects(call).calls
                if inner and set(inner) & set(hard) and getattr(statement, "value", None) is not call:
                    moves.hoist(index, call, "outcome")
        for call in (
            n for n in walk(statement) if n in self.sessions.calls and not hasattr(statement, "body")
        ):
            self._simplify_fetch(self.sessions.calls[call].fetch)  # type: ignore[index]
        graph.first_runs.setdefault((index.function(statement), graph.built), statement)
        self._plain(statement, found)
        self.lifetimes.ran(found)
        self.builder.settle()

    def _simplify_fetch(self, fetch: ast.expr) -> None:
        graph, index = self.graph, self.index
        for node in walk(fetch):
            if isinstance(node, ast.ListComp) and any(
                v.kind is Kind.GROUP for v in effects_of(graph, node.generators[0].iter).values
            ):
                inlining.unroll_comprehension(graph, node)
            elif index.api(node) == "get_variable" and isinstance(node, ast.Call) and graph.needs_names:
                self.simplifier.get_variable(node)
            elif names.method_name(node) == "zero_state":
                self.simplifier.simplify_call(node, False, False)  # type: ignore[arg-type]
            elif index.callee(node) and index.statement(node) in graph.orders:
                if self.simplifier.structure(found := effects_of(graph, node)) or any(
                    v.kind in DISSOLVED for v in found.inner_reads.values()
                ):
                    moves.hoist(index, node, f"{index.identifier(node.func).strip('_')}_out")  # type: ignore[attr-defined]

    def _build(self, statement: ast.stmt, found: Effects) -> None:
        graph = self.graph
        if isinstance(statement, ast.If) and choose_optimizer(self.builder, statement):
            return
        if isinstance(statement, (ast.If, ast.For)):
            if any(map(self._is_plumbing, _all_inside(statement))):
                found = self._effects(statement)
            structure = self.simplifier.structure(found)
            if isinstance(statement, ast.If):
                self.simplifier.resolve_sizes(statement, found)
            fold_branches(self.simplifier, statement, found)
            if isinstance(statement, ast.For):
                self._loop(statement, found, structure)
            listings.look_up(graph, statement)
            found = self._effects(statement)
        self.simplifier.simplify(statement, found)
        self.builder.add(statement, found)
        self.blocks.name_op(statement)

    def _loop(self, loop: ast.For, found: Effects, structure: list[ast.Call]) -> None:
        """A loop stays if it only computes, and is split if it makes plain layers. Others are written out."""
        index, graph = self.index, self.graph
        apis = {index.api(call) for call in structure} - names.RECURRENCES
        is_plain = apis <= {*names.MAKERS, "layers.dense", "layers.conv2d", "contrib.layers.fully_connected"}
        is_plain &= not (apis and graph.itemizes) and not any(
            isinstance(f, ast.FunctionDef) and f.name == "__init__" for f in found.functions
        )
        grows = any(v.kind is Kind.GROUP for v in found.values) and any(
            addition(graph, s) for s in _all_inside(loop)
        )
        if (
            not is_plain
            or grows
            or graph.is_thorough
            or _needs_unrolling(effects_of(graph, loop.iter), graph, set(), loop)
        ):
            inlining.unroll(graph, loop)
        graph.kept_loops = True
        split_loop(self.simplifier, loop, found)

    def _starts_anew(self, statement: ast.stmt, found: Effects) -> bool:
        """Trace the body of a loop whose every round builds, runs and drops a graph."""
        if not isinstance(statement, ast.For) or statement.orelse or not self._is_whole_life(found):
            return False
        if self.graph.is_thorough:
            inlining.unroll(self.graph, statement)
        self.graph.kept_loops = True
        self.builder.plain(ast.copy_location(ast.Expr(statement.target), statement))
        with self.lifetimes.apart(statement, found):
            self._body(statement.body)
        return True

    def _is_whole_life(self, found: Effects) -> bool:
        apis = {self.index.api(call) for call in found.calls}
        starts = any(self.index.api(n) in names.INITIALIZERS for part in found.skipped for n in walk(part))
        starts |= bool(apis & {*names.INITIALIZERS, "train.Saver"})
        is_fresh = bool(apis & {"Graph", "reset_default_graph"}) or not (
            self.graph.itemizes or self.graph.built.variables or found.values
        )
        is_new = not self._repeated.issuperset(
            self.index.function(c) for c in found.calls if self.index.api(c) in _ONCE
        )
        return self._runs(found) and starts and is_fresh and is_new and bool(apis & _ONCE)

    def _follows(self, statement: ast.stmt, found: Effects) -> bool:
        """Trace the function that a statement calls, if that helps to build the graph."""
        index, graph = self.index, self.graph
        call = statement.value if isinstance(statement, (ast.Expr, ast.Assign, ast.Return)) else None
        if not isinstance(call, ast.Call):
            return False
        if index.api(call) == "app.run":
            named = names.arguments(call, "main argv").get("main")
            key = index.key(named) if named else (index.source_of[call].tree, "main")
            function = index.definitions.get(key)  # type: ignore[arg-type]
            if not isinstance(function, ast.FunctionDef) or index.loads(key) != ([named] if named else []):
                return False
        elif not (function := self._callee(statement, call, found)):
            return False
        with ExitStack() as stack:
            if len(index.calls[function]) > 1:
                stack.enter_context(self.lifetimes.apart(statement, found))
                self._repeated |= {function, *found.functions}
            self._pass_values(call, function)
            graph.followed[function] = statement
            if self._runs(found) or index.api(call):
                graph.first_runs.setdefault((index.function(statement), graph.built), statement)
            self._function(function)
        if (
            function.name == "__init__"
            and isinstance(statement, ast.Assign)
            and (key := index.key(statement.targets[0]))
        ):
            graph.objects[key] = Value(Kind.OBJECT, key, call, None)
        return True

    def _callee(self, statement: ast.stmt, call: ast.Call, found: Effects) -> ast.FunctionDef | None:
        index, function = self.index, self.index.callee(call)
        if function is None or function.decorator_list or function in self.graph.functions:
            return None
        is_method = index.class_of(function) and (
            function.name == "__init__" or isinstance(statement, ast.Expr)
        )
        if not (is_method or self._runs(found) or not self.sessions.makers.isdisjoint(found.calls)):
            return None
        inner = effects_of(self.graph, call, {*self.sessions.parts, *call.args, *call.keywords})
        starts = any(self.lifetimes.is_initializer(node) for node in inner.skipped)
        is_maker, runs = function.name == "__init__", self._runs(inner)
        opens = any(inner_call in self.sessions.makers for inner_call in inner.calls)
        if not (self._builds(inner) or starts or opens or (is_maker and found.reads)):
            return None
        if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in walk(function)):
            return None
        is_helper = (
            not index.class_of(function) or function.name == "__call__" or not isinstance(statement, ast.Expr)
        )
        if not (is_maker or runs or opens) and (is_helper or len(index.calls[function]) > 1):
            return None
        owner = index.definitions.get(index.key(call.func))  # type: ignore[arg-type]
        is_shared = (
            len(index.makers(index.lineage(owner)[-1])) > 1
            if isinstance(owner, ast.ClassDef)
            else index.calls[function] != [call]
        )
        if not index.is_only_called(function):
            return None
        if is_shared and not (
            runs and not is_maker and not self.graph.is_thorough and self._is_whole_life(inner)
        ):
            is_hard = any(index.api(c) in _ONCE or names.is_optimizer(index.api(c)) for c in inner.calls)
            if is_maker or is_hard:
                inlining.duplicate(index, call) if not index.class_of(
                    function
                ) or is_maker else inlining.inline(index, call)
            return None
        self.graph.kept_loops |= is_shared
        if (
            is_maker
            and isinstance(owner, ast.ClassDef)
            and not (isinstance(statement, ast.Assign) and index.key(statement.targets[0]))
        ):
            if isinstance(statement, ast.Return) and len(self.graph.functions) > 1:
                inlining.inline(index, self.graph.followed[index.function(statement)].value)  # type: ignore[attr-defined]
            moves.hoist(index, call, index.identifier(call.func).lower())
        if (
            is_maker
            and isinstance(statement, ast.Assign)
            and (key := index.key(statement.targets[0])) in self.graph.objects
        ):
            moves.rename(index, key, index.fresh(key[1], key[0]), statement)  # type: ignore[arg-type, index]
        return function

    def _pass_values(self, call: ast.Call, function: ast.FunctionDef) -> None:
        """A parameter that is given a part of the graph is another name for it."""
        index, graph = self.index, self.graph
        for name, given in (index.bind(call, function) or {}).items() if not index.api(call) else ():
            if value := find(graph, given):
                graph.values[function, name] = value
                graph.dissolved |= {(function, name)} if value.kind in DISSOLVED else set()
                value.places += [((function, name), "")] * (
                    value.kind not in DISSOLVED and len(index.stores((function, name))) == 1
                )
            elif not self.sessions.is_plumbing(given) and self._builds(found := self._effects(given)):
                if found.values or self.simplifier.structure(found):
                    moves.hoist(index, given, name)

    def _walk_late(self, body: list[ast.stmt], adds_nodes: bool) -> None:
        """Code that runs with the graph may look things up in it, start it again, and add nodes to fetch."""
        for statement in body:
            if (
                statement in self.graph.accounted
                or isinstance(statement, _DECLARATIONS)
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
                    if adds_nodes and _needs_unrolling(
                        effects_of(self.graph, statement.iter), self.graph, self.sessions.parts, statement
                    ):
                        inlining.unroll(self.graph, statement)
                elif isinstance(statement, ast.If) and adds_nodes:
                    is_about_graph = any(
                        v.kind in DISSOLVED for v in effects_of(self.graph, statement.test).values
                    )
                    if is_about_graph or any(
                        (a := addition(self.graph, s)) and find(self.graph, a[0]) for s in _inside(statement)
                    ):
                        moves.fold(self.graph, statement, True)
                self._walk_late(_inside(statement), adds_nodes)

    def _add_late(self, statement: ast.stmt) -> None:
        index, found = self.index, self._effects(statement)
        for call in (node for node in walk(statement) if node in self.sessions.calls):
            self._simplify_fetch(self.sessions.calls[call].fetch)  # type: ignore[index]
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
            if index.api(call) in _ONCE - {"get_variable"} or names.is_optimizer(index.api(call))
        ):
            raise Refusal(call, f"{shown(call.func)}, in code that may run more than once")
        if (added := addition(self.graph, statement)) and index.parents[statement] not in (
            index.function(statement),
            *map(index.parents.get, map(index.statement, index.stores(index.key(added[0])))),
        ):
            raise Refusal(statement, f"{shown(statement)}, which changes what is fetched from run to run")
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
                and not self.builder.picks_variables(statement)
            ):  # type: ignore[arg-type]
                moves.remove(index, statement)
                moves.replace(index, uses[0], moves.as_operand(statement.value, index.code(statement.value)))  # type: ignore[attr-defined]


_ONCE = {
    *names.MAKERS,
    *names.PLACEHOLDERS,
    *names.LAYERS,
    *names.CELLS,
    *names.SUMMARIES,
    "add_to_collection",
    names.AVERAGES,
}


def _inside(outer: ast.AST) -> list[ast.stmt]:
    handlers = [s for handler in getattr(outer, "handlers", ()) for s in handler.body]
    return [*outer.body, *handlers, *getattr(outer, "orelse", ()), *getattr(outer, "finalbody", ())]  # type: ignore[attr-defined]


def _all_inside(outer: ast.AST) -> list[ast.stmt]:
    return [node for node in walk(outer) if isinstance(node, ast.stmt) and node is not outer]


def _needs_unrolling(listed: Effects, graph: Graph, feeds: set[ast.expr], loop: ast.For) -> bool:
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
