"""Walks the code that runs once, in the order in which it runs, and finds the graph that it builds."""

from __future__ import annotations

import ast
from functools import partial

from porter.lift import moves, names, variables
from porter.lift.building import Builder
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.lift.loops import split_loop
from porter.lift.model import Graph, Kind
from porter.lift.sessions import Sessions
from porter.lift.simplifying import Simplifier


class Tracer:
    def __init__(self, index: Index, sessions: Sessions, named: set[str]) -> None:
        self.index, self.sessions, self.graph = index, sessions, Graph()
        self.scopes = variables.Scopes(index) if named or variables.names_matter(index) else None
        self.simplifier = Simplifier(index, self.graph, self.scopes, named)
        self.builder = Builder(index, self.graph, self.simplifier)
        self.initialized = False

    def trace(self, main: ast.Module) -> Graph:
        self._function(main)
        self.builder.has_run = True
        for function in dict.fromkeys(self.index.function(run.call) for run in self.sessions.runs):
            if function not in self.graph.functions:
                self._late(function)
        if self.graph.variables and not self.initialized:
            raise Refusal(self.graph.variables[0].node, "variables that no initializer is seen to set")
        return self.graph

    def _function(self, function: ast.Module | ast.FunctionDef) -> None:
        self.graph.functions.append(function)
        for statement in function.body:
            self._statement(statement)

    def _late(self, function: ast.AST) -> None:
        """A function that runs the graph may add nodes to fetch."""
        for statement in function.body:  # type: ignore[attr-defined]
            found = self._effects(statement)
            if isinstance(statement, ast.Assign) and self._builds(found) and not self._runs(found):
                self.builder.late(statement, found)

    def _effects(self, statement: ast.stmt) -> Effects:
        return effects_of(self.index, self.graph, statement, self.sessions.parts)

    def _runs(self, found: Effects) -> bool:
        return any(call in self.sessions.calls for call in found.calls)

    def _builds(self, found: Effects) -> bool:
        index = self.index
        calls = (call for call in found.calls if call not in self.sessions.calls)
        return bool(found.values) or any(index.api(c) and not names.is_harmless(index, c) for c in calls)

    def _drop(self, statement: ast.stmt) -> None:
        self.graph.accounted.add(statement)
        self.graph.removed.add(statement)

    def _statement(self, statement: ast.stmt) -> None:
        self.graph.orders[statement] = len(self.graph.orders)
        if isinstance(statement, ast.If) and "reuse_variables" in ast.unparse(statement):
            moves.fold(self.index, statement)
        if isinstance(statement, ast.With) or (
            isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
        ):
            self._block(statement)
        elif self._is_plumbing(statement) or self._initializes(statement):
            self._drop(statement)
        elif not isinstance(
            statement, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global)
        ):
            self._action(statement)

    def _action(self, statement: ast.stmt) -> None:
        index, graph = self.index, self.graph
        if isinstance(statement, ast.For):
            self.builder.forget_counters(statement)
        found = self._effects(statement)
        if self._runs(found) or index.api(getattr(statement, "value", None)) == "app.run":
            graph.first_runs.setdefault(index.function(statement), statement)
        if function := self._followed(statement, found):
            graph.followed[function] = statement
            self._function(function)
            return
        self.simplifier.list_variables(statement)
        self.builder.has_run |= bool(found.skipped)  # feeds and fetches mean what their names mean now
        if self._runs(found):
            call = getattr(statement, "value", None)
            if found.reads and (callee := index.callee(call)) and len(index.calls[callee]) == 1:  # type: ignore[arg-type]
                moves.inline(index, call)  # type: ignore[arg-type]
            self.builder.has_run = True
        if self._runs(found) or not self._builds(found) or self._is_report(statement, found):
            self.builder.plain(statement)
            return
        for branch in (node for node in ast.walk(statement) if isinstance(node, ast.If)):
            moves.fold(index, branch)
        if isinstance(statement, ast.For):
            split_loop(self.simplifier, statement, found)
        self.simplifier.simplify(statement, found)
        if self.initialized and any(index.api(call) == "Variable" for call in found.calls):
            raise Refusal(statement, "a variable that is made after the initializer has run")
        self.builder.add(statement, found)

    def _is_report(self, statement: ast.stmt, found: Effects) -> bool:
        is_print = (
            isinstance(statement, ast.Expr)
            and self.index.imported(getattr(statement.value, "func", statement)) == "builtins.print"
        )
        return is_print and not any(self.index.api(call) for call in found.calls)

    def _block(self, block: ast.With | ast.If) -> None:
        index, entered = self.index, 0
        if isinstance(block, ast.If) and (
            block.orelse or ast.unparse(block.test) != "__name__ == '__main__'"
        ):
            raise Refusal(block, shown(block))
        for item in getattr(block, "items", ()):
            if self.scopes and index.api(item.context_expr) == "variable_scope":
                self.scopes.enter(item.context_expr)
                self.graph.accounted.add(item)
                entered += 1
        for statement in block.body:
            self._statement(statement)
        for _ in range(entered):
            self.scopes.leave()  # type: ignore[union-attr]

    def _is_plumbing(self, statement: ast.stmt) -> bool:
        index, call = self.index, getattr(statement, "value", None)
        if isinstance(statement, ast.Expr) and index.api(call) in names.SWITCHES:
            if self.graph.values:
                raise Refusal(statement, f"{shown(statement)}, after a part of the graph is built")
            return True
        if isinstance(statement, ast.Expr) and names.method_name(call) == "reuse_variables" and self.scopes:
            scope = names.receiver(call)  # type: ignore[arg-type]
            block = next((outer for outer in index.ancestors(statement) if isinstance(outer, ast.With)), None)
            is_named = (
                block and index.key(scope) and index.key(block.items[-1].optional_vars) == index.key(scope)
            )
            if is_named or index.api(scope) == "get_variable_scope":
                self.scopes.stack[-1].reuse = True
                return True
        return self.sessions.only_serves(statement)

    def _initializes(self, statement: ast.stmt) -> bool:
        index, call = self.index, getattr(statement, "value", None)
        run = next((run for run in self.sessions.runs if run.call is call), None)
        if run is None or not isinstance(statement, ast.Expr) or not self._is_initializer(run.fetch):
            return False
        if self.initialized or run.feed:
            raise Refusal(statement, "an initializer that runs twice, or is fed")
        self.initialized = True
        self.sessions.runs.remove(run)
        self.graph.first_runs.setdefault(index.function(statement), statement)
        return True

    def _is_initializer(self, node: ast.AST) -> bool:
        value = self.simplifier.value(node)
        is_call = isinstance(node, ast.Call) and self.index.api(node) == "global_variables_initializer"
        return is_call or bool(value and value.kind is Kind.INITIALIZER)

    def _followed(self, statement: ast.stmt, found: Effects) -> ast.FunctionDef | None:
        """The function that a statement calls, if nothing else does and it helps to build the graph."""
        index = self.index
        call = statement.value if isinstance(statement, (ast.Expr, ast.Assign)) else None
        if not isinstance(call, ast.Call):
            return None
        if index.api(call) == "app.run":
            named = names.arguments(call, "main argv").get("main")
            key = index.key(named) if named else (index.source_of[call].tree, "main")
            main = index.definitions.get(key)  # type: ignore[arg-type]
            is_once = isinstance(main, ast.FunctionDef) and index.loads(key) == ([named] if named else [])  # type: ignore[arg-type]
            return main if is_once else None  # type: ignore[return-value]
        function = index.callee(call)
        starts = any(self._is_initializer(node) for node in found.skipped)
        if function is None or found.reads or function.decorator_list or not (self._builds(found) or starts):
            return None
        if index.calls[function] != [call] or not index.is_only_called(function):
            if function.name == "__init__":
                raise Refusal(call, f"{shown(call.func)}, a part of the graph that is made more than once")
            return None
        if function.name != "__init__" and isinstance(statement, ast.Assign) and not self._runs(found):
            return None
        if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function)):
            return None
        is_flat_builder = not index.class_of(function) and not self._runs(found)
        return None if is_flat_builder else function


def unwrap_scopes(index: Index, graph: Graph, sessions: Sessions) -> None:
    """Plan to take away the blocks that only name nodes, or hold the session."""
    for block in sorted(index.all(ast.With), key=lambda block: -block.col_offset):
        gone = []
        for item in block.items:
            made = item.context_expr
            if index.api(made) == "variable_scope":
                variables.scope_arguments(made)  # type: ignore[arg-type]
            if not (index.api(made) in names.SCOPES or sessions.is_plumbing(made)):
                continue
            key = index.key(item.optional_vars)
            for use in index.loads(key) if key and key not in sessions.keys else ():
                if index.statement(use) not in graph.removed:
                    raise Refusal(use, f"a use of the scope `{key[1]}`")  # type: ignore[index]
            if any(
                not index.api(node)
                for node in effects_of(index, graph, made).impure
                if node not in sessions.makers and not sessions.is_plumbing(node)
            ):
                raise Refusal(made, f"{shown(made)}, whose arguments have an effect")
            graph.accounted.add(item)
            gone.append(item)
        source = index.source_of[block]
        if len(gone) == len(block.items):
            graph.unwrapped.append(block)
        else:
            graph.edits += [partial(source.drop_item, item) for item in gone]
