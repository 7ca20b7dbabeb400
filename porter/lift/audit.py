"""The last checks: nothing of the graph is left over, and what it read once has not changed since."""

from __future__ import annotations

import ast

from porter.lift import inlining, moves, names
from porter.lift.effects import effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.holdings import holding, is_description, misuse
from porter.lift.index import Key, is_load
from porter.lift.known import find
from porter.lift.model import DISSOLVED, Graph, Kind, Step, Value
from porter.lift.origins import aliases, changes_in_place, made_by, unowned_stores
from porter.lift.sessions import Sessions, dropped_parameter
from porter.lift.variables import spell

_LAZY = {"zip", "map", "filter", "enumerate", "reversed", "iter"}


class Audit:
    def __init__(self, graph: Graph, sessions: Sessions) -> None:
        self.index, self.graph, self.sessions = graph.index, graph, sessions
        self._is_accounted = graph.is_accounted

    def settle_parameters(self) -> list[ast.AST]:
        """The parameters and arguments that pass on what a port has no name for.

        A function that is given different ones gets a copy for each.
        """
        index, graph, found = self.index, self.graph, []
        apart = self.sessions.parts | self._helpers()
        for parameter in index.all(ast.arg):
            key, function = index.key(parameter), index.function(parameter)
            given = [
                v
                for v in index.values_of(key)
                if not self._is_accounted(v) and apart.isdisjoint([v, *index.ancestors(v)])
            ]
            values = [find(graph, value) for value in given]
            is_mixed = key in index.mixed and any(
                index.instances.get(index.key(v)) in map(index.class_of, graph.functions) for v in given
            )
            if not key or not (is_mixed or any(value and value.kind in DISSOLVED for value in values)):
                continue
            if not is_mixed and (key in graph.dissolved or find(graph, parameter)):
                graph.dissolved.add(key)
                found += dropped_parameter(index, parameter)
                graph.accounted |= {parameter, *given}
            elif len(calls := index.calls.get(function, ())) > 1:
                if index.class_of(function):
                    inlining.inline(index, calls[-1])  # type: ignore[misc]
                inlining.duplicate(index, calls[-1])  # type: ignore[misc]
            elif calls and not is_mixed:
                inlining.inline(index, calls[0])
        return found

    def check(self, steps: list[Step]) -> None:
        self._check_instances()
        self._check_leftovers()
        self._check_names()
        for step in steps:
            for use in step.captured:
                if use not in step.passed:
                    self._check_unchanged(use, step)

    def _check_names(self) -> None:
        """Where a program reads names, its variables keep them."""
        index, graph = self.index, self.graph
        for node in index.all(ast.Attribute):
            owner = node.value.value if getattr(node.value, "attr", "") == "op" else node.value  # type: ignore[attr-defined]
            if node.attr != "name" or index.key(node) or holding(graph, owner) != "tensor":
                continue
            index.facts["shows names"] = True
            if owner is not node.value:
                graph.edits.append(
                    lambda n=node, o=owner: index.source_of[n].replace(  # type: ignore[misc]
                        n, f'{index.code(o)}.name.removesuffix(":0")'
                    )
                )
        for built in {built for _, built in graph.first_runs} if "shows names" in index.facts else ():
            for variable in (v for v in built.variables if not v.is_local):
                is_shadow = variable.derived and variable.derived[1][0].kind is Kind.AVERAGES
                if not variable.name or (is_shadow and names.uses(index, "global_variables")):
                    raise Refusal(
                        variable.node, "a variable whose name is not known, in a program that reads names"
                    )
        for call, variable in graph.labels.items() if "shows names" in index.facts else ():
            if variable.name:
                graph.edits.append(
                    lambda c=call, n=variable.name: index.source_of[c].replace(  # type: ignore[misc]
                        c, moves.with_keywords(index, c, f'name="{n}"')
                    )
                )

    def _check_instances(self) -> None:
        """An object that holds a graph must stay in sight, or its attributes could be read anywhere."""
        index = self.index
        holders = (
            *(key[0] for key in (*self.graph.values, *self.sessions.keys)),
            *map(index.class_of, self.graph.functions),
        )
        for owner in {holder for holder in holders if isinstance(holder, ast.ClassDef)}:
            line = index.lineage(owner)
            if any(ast.unparse(base) != "object" for base in line[-1].bases) or any(
                c.decorator_list for c in line
            ):
                raise Refusal(
                    owner, f"inheritance or a decorator, in the class `{owner.name}` that holds the graph"
                )
            if len(made := index.makers(line[-1])) != 1:
                raise Refusal(owner, f"the class `{owner.name}`, which may be made more than once")
            passed = {value for value, _ in index.flows}
            keys = [key for key, held in index.instances.items() if held is owner]
            for use in (*made, *(use for key in keys for use in index.loads(key))):
                parent = index.parents[use]
                is_member = (
                    isinstance(parent, ast.Attribute) and not parent.attr.startswith("__") and use not in made
                )
                is_super = isinstance(parent, ast.Call) and (
                    index.identifier(parent.func) == "super" or bool(index.callee(parent))
                )
                is_gone = not self.graph.removed.isdisjoint(index.ancestors(use))
                if not (is_member or is_super or is_gone or use in passed or isinstance(parent, ast.Expr)):
                    raise Refusal(use, f"{shown(parent)}, through which the graph's object gets out of sight")
            for value in (
                value
                for key, held in index.instances.items()
                if held is owner or key in index.mixed
                for value in index.values_of(key)
            ):
                if value not in made and index.key(value) not in keys and not names.is_none(value):
                    raise Refusal(value, f"{shown(value)}, another object under the name of the graph's")

    def _helpers(self) -> set[ast.AST]:
        """The functions that only the graph calls."""
        index, graph = self.index, self.graph
        used = {f for node in graph.accounted for f in effects_of(graph, node).functions}
        named = {index.identifier(node) for node in (*index.all(ast.Name), *index.all(ast.Attribute))}
        for function in index.all(ast.FunctionDef):
            is_overridden = (
                (owner := index.class_of(function))
                and not index.calls[function]
                and index.is_only_called(function)
            )
            is_unused = (
                function.name not in named
                or is_overridden
                or (
                    not owner
                    and not index.loads((index.scope(function), function.name))
                    and function.name != "main"
                )
            )
            if is_unused and not function.name.startswith("__") and function not in graph.functions:
                used.add(function)
        used -= {*graph.functions, *(index.function(run.call) for run in self.sessions.runs)}
        calls = [call for call in index.all(ast.Call) if not self._is_accounted(call)]
        while outside := {
            function
            for call in calls
            if not used & set(index.ancestors(call)) and index.callee(call) not in graph.functions
            for function in effects_of(graph, call, graph.accounted).functions
            if function in used
            and not any(index.is_inside(function, node) for node in (call, *graph.accounted))
        }:
            used -= outside
        return used

    def _check_leftovers(self) -> None:
        index, graph, helpers = self.index, self.graph, self._helpers()
        for use in (use for key in self.sessions.keys for use in index.uses[key]):
            if not self._is_accounted(use):
                raise Refusal(use, f"{shown(index.parents[use])}, a use of the session that is not a run")
        for node in names.whole_names(index):
            if self._is_accounted(node) or names.is_harmless(index, node):
                continue
            is_called = getattr(index.parents[node], "func", None) is node
            in_helper = bool(helpers & set(index.ancestors(node)))
            is_op = names.is_op(index, node) and (
                in_helper or not (is_called or names.is_random(index, node))
            )
            is_vetted = in_helper and (
                index.api(node) == "Variable" or index.function(node) in graph.taped_helpers
            )
            is_class = names.is_optimizer(index.api(node)) and not is_called
            if not (is_op or is_vetted or is_class):
                raise Refusal(node, f"{shown(node)} in this place")
        for key in {*graph.values, *graph.dissolved}:
            for use in index.uses.get(key, ()):
                value = find(graph, use)
                in_helper = bool(helpers & set(index.ancestors(use))) and is_load(use)
                if key in graph.dissolved or (value and value.kind is Kind.GROUP):
                    use, value = self._respelled(use, value)
                if value is None or self._is_accounted(use) or (in_helper and value.kind not in DISSOLVED):
                    continue
                if odd := self._misuse(use, value):
                    raise Refusal(use, f"{shown(odd)}, which looks at a part of the graph")

    def _respelled(self, use: ast.AST, value: Value | None) -> tuple[ast.AST, Value | None]:
        """Give its own name to a value that stays, and that code takes from a group."""
        index, graph = self.index, self.graph
        if not is_load(use) or not graph.removed.isdisjoint(index.ancestors(use)):
            return use, value
        while getattr(parent := index.parents[use], "value", None) is use and (inner := find(graph, parent)):
            use, value = parent, inner
        if (
            value
            and value.items is not None
            and index.imported(getattr(parent, "func", None)) == "builtins.len"
        ):
            moves.replace(index, parent, str(len(value.items)))
        if value and value.kind not in DISSOLVED:
            moves.replace(index, use, spell(graph, value, use))
        return use, value

    def _misuse(self, use: ast.AST, value: Value) -> ast.AST | None:
        index, graph, parent = self.index, self.graph, self.index.parents[use]
        if isinstance(use, ast.arg):
            return use if value.kind in DISSOLVED else None
        if not is_load(use):
            is_earlier = isinstance(parent, ast.Assign) and graph.order_of(use) < graph.order_of(value.node)
            return None if is_earlier else parent
        if is_description(index, use, value):
            return None
        if value.kind is Kind.CELL and (weight := find(graph, parent)):
            return self._misuse(parent, weight)
        if value.kind is Kind.AVERAGES and getattr(parent, "attr", "") == "average":
            return misuse(graph, index.parents[parent], set())
        call = index.parents[parent] if isinstance(parent, ast.keyword) else parent
        if (
            value.kind is not Kind.VARIABLE
            and index.callee(call) in graph.followed
            and value.kind not in DISSOLVED
        ):
            return None
        if value.kind is not Kind.VARIABLE or not holding(graph, use):
            return parent
        return None if call in self.sessions.savings and value.form == "tensor" else misuse(graph, use, set())

    def _is_before(self, node: ast.AST, step: Step) -> bool:
        index, graph, function = self.index, self.graph, self.index.function(node)
        if isinstance(node, ast.arg) or function not in graph.functions:
            is_first = index.identifier(function) == "__init__"
            return (
                isinstance(node, ast.arg)
                or isinstance(function, ast.Module)
                or (is_first and self._is_own(node))
            )
        return graph.order_of(node) < step.order

    def _is_own(self, node: ast.AST) -> bool:
        return (
            self.index.identifier(getattr(node, "value", node)) == "self"
            or isinstance(node, ast.Name)
            and self.index.is_local(node)
        )

    def _check_unchanged(self, use: ast.AST, step: Step) -> None:
        index, key = self.index, self.index.key(use)
        stores = index.stores(key) if key else []
        if isinstance(use, ast.Attribute):
            others = index.all(ast.Attribute) if key is None else unowned_stores(index)
            stores += [node for node in others if node.attr == use.attr and not is_load(node)]
        is_at_once = isinstance(step.node, ast.expr) and index.is_inside(
            use, step.node
        )  # a fetch is built in its run
        is_known = key is not None or not made_by(index, getattr(use, "value", use)) - {""}
        stores = stores if is_known else []
        for store in (store for store in stores if not is_at_once and not self._is_before(store, step)):
            if (
                key
                and index.is_inside(use, step.node)
                and step.node in self.graph.orders
                and key not in self.graph.values
            ):
                self._freeze(key, use, step)
            raise Refusal(store, f"{shown(store)}, which changes after the graph has read it")
        if key is None or key in self.graph.values or is_at_once:
            return
        for value in (value for alias in aliases(index, key) for value in index.values_of(alias)):
            is_lazy = isinstance(value, ast.Call) and index.identifier(value.func) in _LAZY
            if is_lazy or isinstance(value, ast.GeneratorExp):
                raise Refusal(use, f"the iterator {shown(use)}, which one run would use up")
        if (given := index.values_of(key)) and all(moves.constant(value) is not ... for value in given):
            return
        for node in (node for node in changes_in_place(index, key) if not self._is_before(node, step)):
            raise Refusal(node, f"{shown(index.statement(node))}, which changes what the graph has read")

    def _freeze(self, key: Key, use: ast.AST, step: Step) -> None:
        """Keep a value under a name of its own, where its name is given another later."""
        index, source = self.index, self.index.source_of[use]
        if any(index.is_inside(store, step.node) for store in index.stores(key)):
            return
        name = index.fresh(f"{key[1]}_then", step.function)
        source.insert(step.node, [f"{name} = {source.code(use)}"])  # type: ignore[arg-type]
        for other in (other for other in index.loads(key) if index.is_inside(other, step.node)):
            source.replace(other, name)
        raise Restart
