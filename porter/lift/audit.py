"""The last checks: nothing of the graph is left over, and what it read once has not changed since."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.effects import effects_of, is_description
from porter.lift.errors import Refusal, shown
from porter.lift.forms import Forms
from porter.lift.index import Index, Key, is_load
from porter.lift.model import Graph, Kind, Step, Value
from porter.lift.sessions import Sessions

_CHANGERS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault", "popitem"),
    *("sort", "reverse", "fill", "put", "resize", "itemset", "partition"),
}
_CHANGING_FUNCTIONS = {"shuffle", "copyto", "fill_diagonal", "put", "place", "putmask", "at"}
_LAZY = {"zip", "map", "filter", "enumerate", "reversed", "iter"}


class Audit:
    def __init__(self, index: Index, graph: Graph, sessions: Sessions) -> None:
        self.index, self.graph, self.sessions, self.forms = index, graph, sessions, Forms(index, graph)

    def check(self, steps: list[Step]) -> None:
        self._check_instances()
        self._check_leftovers()
        for step in steps:
            for use in step.captured:
                self._check_unchanged(use, step.order)

    def _is_accounted(self, node: ast.AST) -> bool:
        return any(outer in self.graph.accounted for outer in (node, *self.index.ancestors(node)))

    def _check_instances(self) -> None:
        """An object that holds a graph must stay in sight, or its attributes could be read anywhere."""
        index = self.index
        holders = (
            *(key[0] for key in (*self.graph.values, *self.sessions.keys)),
            *map(index.class_of, self.graph.functions),
        )
        for owner in {holder for holder in holders if isinstance(holder, ast.ClassDef)}:
            uses = index.loads((index.scope(owner), owner.name))
            is_base = any(isinstance(index.parents[use], ast.ClassDef) for use in uses)
            if is_base or any(ast.unparse(base) != "object" for base in owner.bases):
                raise Refusal(owner, f"inheritance, in the class `{owner.name}` that holds the graph")
            if sum(getattr(index.parents[use], "func", None) is use for use in uses) != 1:
                raise Refusal(owner, f"the class `{owner.name}`, which may be made more than once")
            passed = {value for value, _ in index.flows}
            made = [index.parents[use] for use in uses if getattr(index.parents[use], "func", None) is use]
            keys = [key for key, held in index.instances.items() if held is owner]
            for use in (*made, *(use for key in keys for use in index.loads(key))):
                parent = index.parents[use]
                is_member = (
                    isinstance(parent, ast.Attribute) and not parent.attr.startswith("__") and use not in made
                )
                is_super = isinstance(parent, ast.Call) and index.identifier(parent.func) == "super"
                if not (is_member or is_super or use in passed or isinstance(parent, ast.Expr)):
                    raise Refusal(use, f"{shown(parent)}, through which the graph's object gets out of sight")
            for value in (value for key in keys for value in index.values_of(key)):
                if value not in made and index.key(value) not in keys:
                    raise Refusal(value, f"{shown(value)}, another object under the name of the graph's")

    def _helpers(self) -> set[ast.AST]:
        """The functions that only the graph calls."""
        index, graph = self.index, self.graph
        used = {f for node in graph.accounted for f in effects_of(index, graph, node).functions}
        named = {index.identifier(node) for node in (*index.all(ast.Name), *index.all(ast.Attribute))}
        for function in index.all(ast.FunctionDef):
            if (
                function.name not in named
                and not function.name.startswith("__")
                and function not in graph.functions
            ):
                used.add(function)
        used -= {*graph.functions, *(index.function(run.call) for run in self.sessions.runs)}
        calls = [call for call in index.all(ast.Call) if not self._is_accounted(call)]
        while outside := {
            function
            for call in calls
            if not used & set(index.ancestors(call)) and index.callee(call) not in graph.functions
            for function in effects_of(index, graph, call, graph.accounted).functions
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
            if not (is_op or is_vetted):
                raise Refusal(node, f"{shown(node)} in this place")
        for key, value in graph.values.items():
            for use in index.uses[key]:
                in_helper = bool(helpers & set(index.ancestors(use))) and is_load(use)
                if self._is_accounted(use) or (in_helper and value.kind in (Kind.VARIABLE, Kind.CONSTANT)):
                    continue
                if not self._is_harmless(use, value):
                    raise Refusal(use, f"{shown(index.parents[use])}, which looks at a part of the graph")

    def _is_harmless(self, use: ast.AST, value: Value) -> bool:
        index, parent = self.index, self.index.parents[use]
        if not is_load(use):
            given = getattr(index.statement(use), "value", None)
            first = next(
                (
                    self.graph.orders[s]
                    for s in (value.node, *index.ancestors(value.node))
                    if s in self.graph.orders
                ),
                -1,
            )
            return given is not None and self.graph.orders.get(index.statement(use), first) < first
        if is_description(index, use, value):
            return True
        if value.kind is not Kind.VARIABLE:
            return False
        if isinstance(parent, ast.Attribute) and parent.attr == "keys":
            return True
        is_sorted = isinstance(parent, ast.Call) and index.imported(parent.func) == "builtins.sorted"
        is_looped = isinstance(parent, (ast.For, ast.comprehension)) and parent.iter is use
        if value.form == "dict" or not is_looped:
            return value.form == "dict" and (is_sorted or is_looped)
        item = index.key(parent.target)  # type: ignore[attr-defined]
        each = Value(Kind.VARIABLE, value.key, use)
        return bool(item) and all(
            self._is_accounted(u) or is_description(index, u, each) for u in index.loads(item)
        )

    def _is_before(self, node: ast.AST, order: int) -> bool:
        index, graph = self.index, self.graph
        function = index.function(node)
        if isinstance(node, ast.arg) or function not in graph.functions:
            return isinstance(node, ast.arg) or isinstance(function, ast.Module)
        return next(graph.orders[outer] for outer in index.ancestors(node) if outer in graph.orders) < order

    def _check_unchanged(self, use: ast.AST, order: int) -> None:
        index, key = self.index, self.index.key(use)
        stores = index.stores(key) if key else []
        if isinstance(use, ast.Attribute):
            unowned = [n for n in index.all(ast.Attribute) if n.attr == use.attr and not is_load(n)]
            stores += [node for node in unowned if key is None or index.key(node) is None]
        for store in stores:
            function = index.function(store)
            is_first = index.identifier(function) == "__init__" and function not in self.graph.functions
            is_first = is_first and index.identifier(getattr(store, "value", store)) == "self"
            if not (is_first or self._is_before(store, order)):
                raise Refusal(store, f"{shown(store)}, which changes after the graph has read it")
        if key is None or key in self.graph.values:
            return
        family = self._aliases(key)
        for value in (value for alias in family for value in index.values_of(alias)):
            is_lazy = isinstance(value, ast.Call) and index.identifier(value.func) in _LAZY
            if is_lazy or isinstance(value, ast.GeneratorExp):
                raise Refusal(use, f"the iterator {shown(use)}, which one run would use up")
        if (given := index.values_of(key)) and all(moves.constant(value) is not ... for value in given):
            return
        for node in (node for alias in family for node in index.uses[alias]):
            is_first = (
                index.identifier(index.function(node)) == "__init__"
                and index.function(node) not in self.graph.functions
            )
            if self._changes(node) and not is_first and not self._is_before(node, order):
                raise Refusal(node, f"{shown(index.statement(node))}, which changes what the graph has read")

    def _aliases(self, key: Key) -> set[Key]:
        """The names that may hold the same array or list, or a view of it."""
        index = self.index

        def base(node: ast.AST) -> Key | None:
            while isinstance(node, ast.Subscript) or names.method_name(node) in ("reshape", "ravel", "view"):
                node = node.value if isinstance(node, ast.Subscript) else names.receiver(node)
            return index.key(node)

        links = [(origin, target) for value, target in index.flows if (origin := base(value))]
        links += [
            (origin, item)
            for loop in index.all(ast.For)
            if (origin := base(loop.iter)) and (item := index.key(loop.target))
        ]
        family = {key}
        for pairs in ([(b, a) for a, b in links], links):
            while more := {b for a, b in pairs if a in family} - family:
                family |= more
        return family

    def _changes(self, node: ast.AST) -> bool:
        index, parent = self.index, self.index.parents[node]
        while isinstance(parent, ast.Subscript) and parent.value is node and is_load(parent):
            node, parent = parent, index.parents[parent]
        match parent:
            case ast.Subscript(holder) | ast.AugAssign(holder):
                return holder is node
            case ast.Attribute(_, name):
                return name in _CHANGERS
            case ast.Call(function, [first, *_]):
                return first is node and index.identifier(function) in _CHANGING_FUNCTIONS
            case ast.keyword(name):
                return name == "out"
        return False
