"""Turns each simple statement of the graph into values, and into a step if it runs with the graph."""

from __future__ import annotations

import ast
from functools import partial

from porter.lift import moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.forms import additions, is_empty, new_variables
from porter.lift.index import Index, Key, is_load, line_of
from porter.lift.loops import written
from porter.lift.model import PER_RUN, Graph, Kind, Shape, Step, Value
from porter.lift.simplifying import Simplifier
from porter.lift.training import Training
from porter.lift.variables import identifier_for, own_collection

_READABLE = (*PER_RUN, Kind.VARIABLE, Kind.CONSTANT, Kind.OPTIMIZER, Kind.ITERATOR)


class Builder:
    def __init__(self, index: Index, graph: Graph, simplifier: Simplifier) -> None:
        self.index, self.graph, self.simplifier, self.forms = index, graph, simplifier, simplifier.forms
        self.training = Training(index, graph, simplifier, self.step)
        self.has_run = False
        self._exits: dict[ast.AST, ast.stmt] = {}  # by function, a `return` that may cut the building short
        self._seeds: dict[Key, ast.Assign] = {}  # `total = 0` and `parts = []`, which the graph may add to

    def plain(self, statement: ast.stmt) -> None:
        for node, key in written(self.index, statement).items():
            self._seeds.pop(key, None)
            if key in self.graph.values and not is_load(node):
                if self.graph.values[key].kind in PER_RUN or statement is not self.index.statement(node):
                    raise Refusal(node, f"`{key[1]}`, which names a part of the graph and other things too")
                self._rename(key, statement)
        if self.graph.values and any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            self._exits[self.index.function(statement)] = statement
        match statement:
            case ast.Assign([_], ast.Tuple(parts)) if all(map(is_empty, parts)):
                self._seeds |= dict.fromkeys(written(self.index, statement).values(), statement)
            case ast.Assign([target], value) if seeded := self.index.key(target):
                if is_empty(value) or isinstance(moves.constant(value), (int, float)):
                    self._seeds[seeded] = statement

    def forget_counters(self, loop: ast.For) -> None:
        """A loop may reuse the names that an earlier loop of the graph counted with."""
        for key in written(self.index, loop.target).values():
            value = self.graph.values.get(key)
            if value and (value.kind is Kind.HIDDEN or isinstance(value.node, ast.For)):
                del self.graph.values[key]

    def _rename(self, key: Key, statement: ast.stmt) -> None:
        if not isinstance(statement, ast.Assign):
            raise Refusal(statement, f"`{key[1]}`, which names two things")
        moves.rename(self.index, key, self.index.fresh(key[1], key[0]), statement)

    def _bind(self, target: ast.AST, kind: Kind, node: ast.AST, **facts: object) -> Value:
        index, statement = self.index, self.index.statement(target)
        if (key := index.key(target)) is None:
            raise Refusal(target, f"{shown(target)}, a place for a part of the graph that cannot be followed")
        if (old := self.graph.values.get(key)) and old.node is not node and old.kind is not Kind.HIDDEN:
            if self.has_run or old.kind not in PER_RUN or kind not in PER_RUN or kind is Kind.FED:
                self._rename(key, statement)
        elif (
            kind in (*PER_RUN, Kind.UPDATE)
            and key not in self._seeds
            and not isinstance(node, ast.For)
            and not old
        ):
            stores = [store for store in index.stores(key) if not index.is_inside(store, statement)]
            if any(isinstance(s, ast.arg) or index.statement(s) in self.graph.orders for s in stores):
                self._rename(key, statement)
        self.graph.values[key] = value = Value(kind, key, node, **facts)  # type: ignore[arg-type]
        return value

    def add(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        for function, way_out in self._exits.items():
            if self._runs_inside(statement, function):
                raise Refusal(way_out, "a `return` that may leave out a part of the graph")
        graph.accounted.add(statement)
        made = statement.value if isinstance(statement, ast.Assign) else None
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement
        name = index.api(made) if isinstance(made, ast.Call) else ""
        if made and name in names.PLACEHOLDERS:
            self._placeholder(statement, target, made)  # type: ignore[arg-type]
        elif isinstance(statement, ast.Expr) and index.api(statement.value) == "add_to_collection":
            self._collect(statement)
        elif made and (same := self._aliased(target, made)):
            graph.values[index.key(target)] = same  # type: ignore[index]
            graph.removed.add(statement)
        elif made and name == "global_variables_initializer":
            self._bind(target, Kind.INITIALIZER, made)
            graph.removed.add(statement)
        elif any(index.api(call) == "Variable" for call in found.calls):
            self._variables(statement, found)
        elif made and names.is_optimizer(name):
            self._bind(target, Kind.OPTIMIZER, made, rate=self.training.optimizer(made))  # type: ignore[arg-type]
        elif made and (update := self.training.update(statement, found)):  # type: ignore[arg-type]
            self._bind(target, Kind.UPDATE, made, step=update)
        elif made and any(value.kind in (Kind.UPDATE, Kind.FETCHES) for value in found.values):
            self._bind(target, Kind.FETCHES, made)
            self.has_run = True
            graph.removed.add(statement)
        elif made and names.method_name(made) == "make_one_shot_iterator":
            self._require_static(statement, found, (Kind.CONSTANT,))
            self._bind(target, Kind.ITERATOR, made)
            graph.edits.append(
                partial(index.source_of[made].replace, made, f"iter({index.code(names.receiver(made))})")
            )
        elif made and self.forms.held_variables(made):
            parts = [part for value in found.reads.values() for part in value.parts]
            self._bind(target, Kind.VARIABLE, made, form=self.forms.held_variables(made), parts=parts)
        elif self._is_constant(statement, found):
            self._require_static(statement, found, (Kind.CONSTANT,))
            for node in written(index, statement):
                if made is None or node is not target:
                    self._bind(node, Kind.CONSTANT, statement, form=None)
                else:
                    self._bind(
                        node,
                        Kind.CONSTANT,
                        statement,
                        form=self.forms.form(made),
                        shape=self.forms.shape(made),
                    )
        else:
            self._computation(statement, found)

    def _collect(self, statement: ast.Expr) -> None:
        index, call = self.index, statement.value
        if not isinstance(call, ast.Call) or not (label := own_collection(index, call)):
            raise Refusal(call, "one of TensorFlow's own collections")
        if not moves.is_simple(item := call.args[1]):
            moves.hoist(index, item, f"{identifier_for(label)}_item")
        value = self.simplifier.value(item)
        if value is None or value.form != "tensor" or len(index.stores(value.key)) > 1:
            raise Refusal(item, f"{shown(item)}, which is collected but does not name one tensor")
        self.graph.collections.setdefault(label, []).append(value)
        self.graph.removed.add(statement)

    def _runs_inside(self, statement: ast.stmt, function: ast.AST) -> bool:
        own = self.index.function(statement)
        return own is function or (
            own in self.graph.followed and self._runs_inside(self.graph.followed[own], function)
        )

    def _aliased(self, target: ast.AST, made: ast.AST) -> Value | None:
        """The node that `a = b` gives a second name, so that feeding either feeds both."""
        value, key = self.simplifier.value(made), self.index.key(target)
        if not (
            value
            and key
            and value.kind in (*PER_RUN, Kind.UPDATE)
            and len(self.index.uses[key]) - len(self.index.loads(key)) == 1
        ):
            return None
        is_changed = any(
            written(self.index, self.index.statement(use)).get(use) for use in self.index.loads(key)
        )
        return value if value.form == "tensor" and not is_changed else None

    def late(self, statement: ast.Assign, found: Effects) -> None:
        self.graph.accounted.add(statement)
        if any(value.kind in (Kind.UPDATE, Kind.FETCHES) for value in found.values):
            self._bind(statement.targets[0], Kind.FETCHES, statement.value)
            self.graph.removed.add(statement)
        else:
            self._computation(statement, found)

    def _is_constant(self, statement: ast.stmt, found: Effects) -> bool:
        index = self.index
        if any(value.kind is not Kind.CONSTANT for value in found.values) or isinstance(statement, ast.Expr):
            return False
        is_data = any(index.api(call).startswith("data.") for call in found.calls)
        if any(names.is_random(index, call) for call in found.calls) and not is_data:
            return False
        return not any(self.simplifier.is_structural(call) for call in found.calls)

    def _require_static(self, statement: ast.stmt, found: Effects, kinds: tuple[Kind, ...]) -> None:
        for node, value in (found.reads | found.inner_reads).items():
            if value.kind not in kinds and not (Kind.NODE is value.kind and self._keep(value)):
                raise Refusal(node, f"{shown(node)}, which is needed before anything runs")
            value.is_folded = True

    def _keep(self, value: Value) -> bool:
        """A draw that only gives variables their first values stays where it is."""
        step = value.step
        if step is None or step.variables or step.gradient or not all(map(self._keep, step.inputs)):
            return False
        step.stays = True
        self.graph.removed.discard(step.node)  # type: ignore[arg-type]
        return all(other.kind is not Kind.ITERATOR for other in step.reads.values())

    def _placeholder(self, statement: ast.stmt, target: ast.AST, call: ast.Call) -> None:
        has_default = self.index.api(call) != "placeholder"
        given = names.arguments(call, "input shape name" if has_default else "dtype shape name")
        if has_default and not isinstance(moves.constant(given["input"]), (bool, int, float)):
            raise Refusal(call, "a placeholder whose default is not a literal number")
        if any(not self.index.api(node) for node in effects_of(self.index, self.graph, call).impure):
            raise Refusal(call, "a placeholder whose arguments have an effect")
        value = self._bind(target, Kind.FED, call, shape=self.forms.listed_shape(given.get("shape")))
        self.graph.placeholders.append(value)
        self.graph.removed.add(statement)

    def _variables(self, statement: ast.stmt, found: Effects) -> None:
        index = self.index
        self._require_static(statement, found, (Kind.CONSTANT,))
        if odd := next(
            (c for c in found.calls if self.simplifier.is_structural(c) and index.api(c) != "Variable"), None
        ):
            raise Refusal(odd, f"{shown(odd)}, in a statement that makes variables")
        makers = [call for call in found.calls if index.api(call) == "Variable"]
        options = [
            names.arguments(call, "initial_value trainable name dtype", "use_resource") for call in makers
        ]
        trainable = {moves.constant(given.get("trainable", ast.Constant(True))) for given in options}
        if trainable not in ({True}, {False}) or any(len(call.args) > 2 for call in makers):
            raise Refusal(makers[0], "variables of which it is not known whether they are trainable")
        for call in makers:
            for keyword in (keyword for keyword in call.keywords if keyword.arg in ("name", "use_resource")):
                if not any(isinstance(node, ast.Call) and index.callee(node) for node in ast.walk(keyword)):
                    self.graph.edits.append(partial(index.source_of[call].drop_item, keyword))
        for target, form in self._holders(statement):
            key = index.key(target)
            if (old := self.graph.values.get(key)) and is_load(target) and old.kind is Kind.VARIABLE:  # type: ignore[arg-type]
                if old.form != form or {old.trainable} != trainable or self.training.has_listed(old):
                    raise Refusal(target, f"{shown(target)}, which gets more variables after it was used")
                continue
            value = self._bind(target, Kind.VARIABLE, statement, form=form, trainable=True in trainable)
            value.parts = [value]
            self.graph.variables.append(value)
            if isinstance(statement, ast.Assign) and statement.value is makers[0]:
                value.shape = self.forms.shape(statement.value)
                label = moves.constant(options[0].get("name"))
                if self.simplifier.scopes and label in self.simplifier.named:
                    value.name = str(label)
                    self.simplifier.scopes.by_name[value.name] = value

    def _holders(self, statement: ast.stmt) -> list[tuple[ast.AST, object]]:
        """The names that hold the variables which a statement makes."""
        index = self.index
        if isinstance(statement, ast.Assign) and not isinstance(statement.targets[0], ast.Subscript):
            if form := new_variables(index, statement.value):
                pairs = self.forms.target_forms(statement.targets[0], form)
                if all(part in ("tensor", "list", "dict") for _, part in pairs):
                    return list(pairs)
            raise Refusal(statement, f"{shown(statement)}, which makes variables and does more")
        holders: dict[Key, tuple[ast.AST, object]] = {}
        explained: list[ast.AST] = []
        for node, key in written(index, statement).items():
            item = additions(index, key).get(node)
            origins = [item] if item else []
            if isinstance(item, ast.Name) and (alias := index.key(item)):
                origins = [value for value in index.values_of(alias) if index.is_inside(value, statement)]
                uses = [use for use in index.uses[alias] if index.is_inside(use, statement)]
                if (
                    len(origins) != 1
                    or len(uses) != 2
                    or index.parents[index.statement(item)] is not index.parents[index.statement(origins[0])]
                ):
                    continue
                if new_variables(index, origins[0]):
                    self.graph.values[alias] = Value(Kind.HIDDEN, alias, statement)
            if origins and new_variables(index, origins[0]) == "tensor":
                is_new = key in self._seeds or key in self.graph.values
                if not is_new or len(index.stores(key)) != 1 or not all(map(is_empty, index.values_of(key))):
                    raise Refusal(node, f"{shown(node)}, which may hold more than variables")
                holders[key] = (node, "list" if isinstance(index.values_of(key)[0], ast.List) else "dict")
                explained += origins
        for node, key in written(index, statement).items():
            if key in holders and not any(
                additions(index, key).get(node) is item
                or index.key(additions(index, key).get(node)) in self.graph.values
                for item in explained
            ):
                raise Refusal(node, f"{shown(node)}, which holds more than variables")
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            makes = any(
                index.api(inner) == "Variable" for inner in effects_of(index, self.graph, call.func).calls
            )
            if (makes or index.api(call) == "Variable") and call not in explained:
                raise Refusal(
                    call, f"{shown(call)}, a variable that is not kept in a list or dict of its own"
                )
        return list(holders.values())

    def step(self, node: ast.AST, found: Effects, allowed: tuple[ast.AST, ...] = ()) -> Step:
        """Check that code only computes, and note what it reads. The caller handles `allowed`."""
        index, graph, function = self.index, self.graph, self.index.function(node)
        for call in found.calls:
            is_taped = index.function(call) in graph.taped_helpers and index.api(call) == "gradients"
            if self.simplifier.is_structural(call) and call not in allowed and not is_taped:
                raise Refusal(call, f"{shown(call.func)} in this place")
        for odd in (part for part in found.impure if part not in allowed):
            raise Refusal(odd, f"{shown(odd)}, which runs once in a graph, but would run at each step")
        for use, value in (found.reads | found.inner_reads).items():
            if value.kind not in _READABLE or (use in found.inner_reads and value.kind in PER_RUN):
                raise Refusal(use, f"{shown(use)} in this place")
            if isinstance(parent := index.parents[use], ast.Compare) and isinstance(
                parent.ops[0], (ast.Eq, ast.NotEq)
            ):
                raise Refusal(parent, f"{shown(parent)}, which compares nodes and not their values")
        own = set(written(index, node).values())
        order = next(
            (
                graph.orders[outer]
                for outer in (node, *index.ancestors(node))
                if outer in graph.orders and not isinstance(outer, (ast.FunctionDef, ast.ClassDef))
            ),
            len(graph.orders),
        )
        step = Step(
            node, function, order if function in graph.functions else len(graph.orders), dict(found.reads)
        )
        step.captured = [use for use in found.captured if index.key(use) not in own]
        step.variables = [
            part for value in found.values if value.kind is Kind.VARIABLE for part in value.parts
        ]
        statics = [use for use, value in found.reads.items() if value.kind not in PER_RUN]
        for use in (
            *step.captured,
            *statics,
            *(n for n in ast.walk(node) if index.key(n) in index.definitions),
        ):
            key = index.key(use)
            if (
                key
                and key[0] is function
                and not (key in index.instances and index.instances[key] is index.class_of(function))
            ):
                if function not in graph.functions:
                    raise Refusal(use, f"a node that is built from the local `{key[1]}` while the graph runs")
                if index.class_of(function):
                    moves.promote(index, use, key)
        return step

    def _computation(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        made = getattr(statement, "value", None)
        if not isinstance(statement, (ast.Assign, ast.AugAssign, ast.For, ast.If, ast.Expr)):
            raise Refusal(statement, f"{shown(statement)}, which hands a part of the graph on")
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            raise Refusal(statement, "a `return` among the graph's statements")
        targets = written(index, statement)
        allowed = (made,) if isinstance(made, ast.Call) and self._draws_batch(made) else ()
        step = self.training.gradient(statement, found) or self.step(statement, found, allowed)
        for node, key in targets.items():
            is_replaced = (
                isinstance(statement, ast.Assign)
                and not is_load(node)
                and key not in map(index.key, found.captured)
            )
            is_counter = isinstance(statement, ast.For) and index.is_inside(node, statement.target)
            if key not in graph.values and not is_replaced and not is_counter:
                self._take_seed(key, node, statement)
            if (
                (old := graph.values.get(key))
                and not is_replaced
                and not is_counter
                and old.kind is not Kind.HIDDEN
            ):
                if old.kind not in PER_RUN:
                    raise Refusal(node, f"{shown(statement)}, which changes what `{key[1]}` names")
                step.reads[node] = old
        forms, shape = {}, None
        if isinstance(statement, ast.Assign):
            forms = dict(self.forms.target_forms(statement.targets[0], self.forms.form(statement.value)))
            shape = self.forms.shape(statement.value) if statement.targets[0] in targets else None
            if self._draws_batch(statement.value) and statement.targets[0] in targets:
                shape = Shape(
                    step.function, whole=f"{ast.unparse(names.receiver(statement.value))}.element_spec.shape"
                )
        bound: dict[Key, Value] = {}
        for node, key in targets.items():
            if key not in bound:
                form = forms[node] if node in forms else self._later_form(key, statement)  # type: ignore[index]
                bound[key] = self._bind(node, Kind.NODE, statement, form=form, step=step, shape=shape)
            step.writes[node] = bound[key]
        for node in ast.walk(statement):  # a loop reads what it has written
            if index.key(node) in bound and node not in step.reads:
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

    def _draws_batch(self, call: ast.AST) -> bool:
        iterator = names.method_name(call) == "get_next" and self.simplifier.value(names.receiver(call))
        return bool(iterator and iterator.kind is Kind.ITERATOR)

    def _take_seed(self, key: Key, node: ast.AST, statement: ast.stmt) -> None:
        """Let `total = 0` or `parts = []` run with the graph that adds to it."""
        index = self.index
        if (seed := self._seeds.get(key)) is None:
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
        step = Step(seed, index.function(seed), self.graph.orders[seed])
        form = {ast.List: "list", ast.Dict: "dict"}.get(type(seed.value), "tensor")
        step.writes[seed.targets[0]] = self._bind(seed.targets[0], Kind.NODE, seed, form=form, step=step)
        self.graph.steps.append(step)
        self.graph.removed.add(seed)
        self.graph.accounted.add(seed)
