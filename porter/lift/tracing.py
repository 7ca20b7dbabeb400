"""Walks the code that runs once, in the order in which it runs, and finds the graph that it builds."""

from __future__ import annotations

import ast
from contextlib import ExitStack

from porter.lift import branches, inlining, listings, moves, names, unrolling
from porter.lift.choices import choose_optimizer, fold_branches
from porter.lift.effects import Effects, effects_of, has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.groups import addition, entries_of
from porter.lift.known import find
from porter.lift.late import DECLARATIONS, ONCE, Walker, inside, needs_unrolling, picks_fetches
from porter.lift.loops import split_loop
from porter.lift.model import DISSOLVED, Kind, Value
from porter.lift.text import walk


class Tracer(Walker):
    def trace(self, main: ast.Module) -> None:
        self._function(main)
        self.builder.settle()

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
        elif not (isinstance(statement, DECLARATIONS) or self._is_plumbing(statement)):
            self._action(statement)

    def _action(self, statement: ast.stmt) -> None:
        index, graph = self.index, self.graph
        if isinstance(statement, ast.For):
            self.builder.forget_counters(statement)
        found = self._effects(statement)
        if self._starts_anew(statement, found) or self._follows(statement, found):
            return
        self._keep_fetches(statement, found)
        results = (
            getattr(statement.value, "elts", [statement.value]) if isinstance(statement, ast.Return) else ()
        )
        if any(self.sessions.is_plumbing(result) or index.key(result) in graph.objects for result in results):
            inlining.inline(index, graph.followed[index.function(statement)].value)  # type: ignore[attr-defined]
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
        return bool(found.reads) and not found.functions and not self.builder.only_describes(statement, found)

    def _plain(self, statement: ast.stmt, found: Effects) -> None:
        """Python's own statement, or one that runs the graph."""
        if not self.sessions.parts.isdisjoint(found.skipped):
            self.builder.settle()
        if isinstance(statement, ast.For):
            branches.rebind_in_loop(self.graph, statement)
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
                self._walk_late(inside(outer), adds_nodes=False)

    def _running(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        hard = [
            call
            for call in self.simplifier.structure(found)
            if (index.api(call) in ONCE or names.is_optimizer(index.api(call)))
            and not any(index.is_inside(call, function) for function in self._repeated)
        ]
        is_listed = isinstance(statement, ast.For) and needs_unrolling(
            effects_of(graph, statement.iter), graph, self.sessions.parts, statement
        )
        is_listed |= isinstance(statement, ast.For) and picks_fetches(graph, statement)
        if hard or is_listed:
            if isinstance(statement, ast.If):
                moves.fold(graph, statement, True)
            if isinstance(statement, ast.For):
                unrolling.unroll(graph, statement)
            for call in (node for node in walk(statement) if isinstance(node, ast.Call)):
                inner = index.callee(call) and self._effects(call).calls
                if inner and set(inner) & set(hard) and getattr(statement, "value", None) is not call:
                    moves.hoist(index, call, "outcome")
        for call in (
            n for n in walk(statement) if n in self.sessions.calls and not hasattr(statement, "body")
        ):
            self._simplify_fetch(self.sessions.calls[call].fetch)
        for call in (
            call for call in found.calls if index.api(call) == "no_op" and index.is_inside(call, statement)
        ):
            name = index.fresh("nothing", index.function(statement))
            index.source_of[call].insert(statement, [f"{name} = {index.code(call)}"])
            moves.replace(index, call, name)
        graph.first_runs.setdefault((index.function(statement), graph.built), statement)
        self._plain(statement, found)
        self.lifetimes.ran(found)
        self.builder.settle()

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
            apis = {self.index.api(call) for call in found.calls}
            if apis & names.LISTINGS and apis & ONCE:
                raise Refusal(statement, "a loop or a branch that both adds to the graph and searches it")
            listings.look_up(graph, statement)
            found = self._effects(statement)
        for loop in (node for node in walk(statement) if isinstance(node, ast.comprehension)):
            if names.method_name(loop.iter) == "compute_gradients":  # named, its rounds can be told apart
                moves.hoist(self.index, loop.iter, "grads_and_vars")
            if any(
                has_effect(self.index, test) and "name" in map(self.index.identifier, walk(test))
                for test in loop.ifs
            ) and isinstance(whole := self.index.parents[loop], (ast.ListComp, ast.GeneratorExp)):
                unrolling.unroll_comprehension(graph, whole)
        self.simplifier.simplify(statement, found)
        self.builder.add(statement, found)
        self.blocks.name_op(statement)

    def _loop(self, loop: ast.For, found: Effects, structure: list[ast.Call]) -> None:
        """A loop stays if it only computes, and is split if it makes plain layers. Others are written out."""
        index, graph = self.index, self.graph
        for call in (call for call in structure if index.is_inside(call, loop.iter)):
            moves.hoist(index, call, "gradients")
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
            or needs_unrolling(effects_of(graph, loop.iter), graph, set(), loop)
        ):
            unrolling.unroll(graph, loop)
        graph.kept_loops = True
        split_loop(self.simplifier, loop, found)

    def _starts_anew(self, statement: ast.stmt, found: Effects) -> bool:
        """Trace the body of a loop whose every round builds, runs and drops a graph."""
        if not isinstance(statement, ast.For) or statement.orelse or not self._is_whole_life(found):
            return False
        if self.graph.is_thorough:
            unrolling.unroll(self.graph, statement)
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
            self.index.function(c) for c in found.calls if self.index.api(c) in ONCE
        )
        return self._runs(found) and starts and is_fresh and is_new and bool(apis & ONCE)

    def _follows(self, statement: ast.stmt, found: Effects) -> bool:
        """Trace the function that a statement calls, if that helps to build the graph."""
        index, graph = self.index, self.graph
        call = statement.value if isinstance(statement, (ast.Expr, ast.Assign, ast.Return)) else None
        if not isinstance(call, ast.Call):
            return False
        if (
            (maker := index.callee(getattr(call.func, "value", None)))
            and maker.name == "__init__"
            and self._builds(found)
        ):
            moves.hoist(index, names.receiver(call), index.identifier(names.receiver(call).func).lower())  # type: ignore[attr-defined]
        if index.api(call) == "app.run":
            named = names.arguments(call, "main argv").get("main")
            key = index.key(named) if named else (index.source_of[call].tree, "main")
            function = index.definitions.get(key)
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
        owns = is_maker and any(index.api(n) in ONCE for n in walk(index.parents[function]))
        if not (owns or self._builds(inner) or starts or opens or (is_maker and found.reads)):
            return None
        if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in walk(function)):
            return None
        is_helper = (
            not index.class_of(function) or function.name == "__call__" or not isinstance(statement, ast.Expr)
        )
        if not (is_maker or runs or opens) and (is_helper or len(index.calls[function]) > 1):
            return None
        owner = index.definitions.get(index.key(call.func))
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
            is_hard = any(index.api(c) in ONCE or names.is_optimizer(index.api(c)) for c in inner.calls)
            is_hard |= starts and any(
                self._builds(self._effects(part)) for part in (*call.args, *call.keywords)
            )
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
            moves.rename(index, key, index.fresh(key[1], key[0]), statement)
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
            elif (
                (made := index.callee(given))
                and made.name == "__init__"
                and any(index.api(n) in ONCE for n in walk(index.parents[made]))
            ) or (
                not self.sessions.is_plumbing(given)
                and self._builds(found := self._effects(given))
                and (found.values or self.simplifier.structure(found))
            ):
                moves.hoist(index, given, name)


def _all_inside(outer: ast.AST) -> list[ast.stmt]:
    return [node for node in walk(outer) if isinstance(node, ast.stmt) and node is not outer]
