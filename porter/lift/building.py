"""Turns each simple statement of the graph into values, and into a step if it runs with the graph."""

from __future__ import annotations

import ast
from functools import partial

from porter.lift import cells, listings, moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.forms import additions
from porter.lift.groups import Groups, addition, entries_of, grows_later, unpacked
from porter.lift.holdings import holding, misuse
from porter.lift.index import Key, is_load, line_of, paired
from porter.lift.known import find
from porter.lift.loops import written
from porter.lift.making import Making
from porter.lift.model import DISSOLVED, PER_RUN, Graph, Kind, Step, Value
from porter.lift.shapes import Frame
from porter.lift.simplifying import Simplifier
from porter.lift.sizes import Shape
from porter.lift.steps import make_step
from porter.lift.text import walk
from porter.lift.updates import Updates


class Builder:
    def __init__(self, graph: Graph) -> None:
        self.index, self.graph, self.simplifier = graph.index, graph, Simplifier(graph)
        self.forms, self.groups = self.simplifier.forms, Groups(graph)
        self.step = partial(make_step, self.simplifier)
        self.updates, self.making = Updates(graph, self.step), Making(self)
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

    def add(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        for function, way_out in self._exits.items():
            if self._runs_inside(statement, function):
                moves.fold(graph, way_out, True) if isinstance(way_out, ast.If) else None
                raise Refusal(way_out, "a `return` that may leave out a part of the graph")
        call = getattr(statement, "value", None)
        name = index.api(call) if isinstance(call, ast.Call) else ""
        if any(index.api(inner) == "Variable" for inner in found.calls):
            self.making.variables(statement, found)
        elif (
            isinstance(statement, ast.Expr)
            and isinstance(call, ast.Call)
            and self._notes(statement, call, name)
        ) or self._adds(statement):
            pass
        elif not (isinstance(statement, ast.Assign) and self._assigns(statement, name, found)):
            if not self._is_constant(statement, found):
                self._computation(statement, found)
            else:
                self.require_static(found, (Kind.CONSTANT,))
                for node in written(index, statement):
                    is_whole = node in getattr(statement, "targets", ())
                    self._new(
                        node,
                        Kind.CONSTANT,
                        statement,
                        form=self.forms.form(call) if is_whole and call else None,
                    )
        graph.accounted.add(statement)

    def late(self, statement: ast.stmt, found: Effects) -> None:
        """A statement of code that runs with the graph."""
        exits, self._exits = self._exits, {}
        self.add(statement, found)
        self._exits = exits

    def picks_variables(self, statement: ast.Assign) -> bool:
        return bool(holding(self.graph, statement.value)) and bool(
            effects_of(self.graph, statement.value).reads
        )

    def _notes(self, statement: ast.stmt, call: ast.Call, name: str) -> bool:
        """Statements that only tell TensorFlow something."""
        if name == "add_to_collection":
            listings.collect(self.graph, call)
        elif name in ("lifted.build", "lifted.share"):
            self.simplifier.cells.built(call)
            return True
        elif names.method_name(call) == "set_shape" and (value := find(self.graph, names.receiver(call))):
            shapes = self.simplifier.shapes
            old, sizes = shapes.of_value(value), shapes.sizes(call.args[0], Frame())
            if isinstance(old, Shape) and sizes:
                sizes = [
                    new if new and new.text(call) else was
                    for new, was in zip(sizes, old.of_rank(len(sizes)).sizes or ())
                ]
            shapes.stated[value] = Shape(sizes, dtype=getattr(old, "dtype", None))
        else:
            return False
        self.graph.removed.add(statement)
        return True

    def _adds(self, statement: ast.stmt) -> bool:
        """Statements that put one value in a container."""
        index, graph, source = self.index, self.graph, self.index.source_of[statement]
        if isinstance(statement, ast.AugAssign) and (target := find(graph, statement.target)):
            is_shared = target.kind not in PER_RUN or target.key != index.key(statement.target)
            if is_shared and target.kind is not Kind.VARIABLE or isinstance(statement.target, ast.Subscript):
                sign, name = (
                    ast.unparse(ast.BinOp(ast.Name(""), statement.op, ast.Name(""))),
                    source.code(statement.target),
                )
                source.rewrite(
                    statement,
                    [
                        f"{name} = {name}{sign}{moves.as_operand(statement.value, source.code(statement.value))}"
                    ],
                )
                raise Restart
        if not (added := addition(graph, statement)):
            return False
        holder, label, node = added
        whole, item, key = find(graph, holder), self.groups.member(node), index.key(holder)
        if (
            item
            and item.kind is Kind.VARIABLE
            and item.form == "tensor"
            and (whole is None or whole.kind is Kind.VARIABLE)
        ):
            self.making.store(statement, item)
            return True
        if whole is None and key in self.seeds and not grows_later(graph, key):
            seed = self.seeds[key]  # type: ignore[index]
            moves.split(index, seed)
            whole = Value(
                Kind.GROUP, key, seed, None, items={}, container="list" if label is None else "dict"
            )  # type: ignore[arg-type]
            graph.values[key] = whole  # type: ignore[index]
            graph.drop(seed)
        if whole is None or whole.kind is not Kind.GROUP:
            return False
        if key in self._settled and whole.items and label in whole.items:
            raise Refusal(statement, f"{shown(holder)}, which changes after a run")
        self.groups.add(whole, label, node)
        graph.removed.add(statement)
        return True

    def _assigns(self, statement: ast.Assign, name: str, found: Effects) -> bool:
        index, graph, made, target = self.index, self.graph, statement.value, statement.targets[0]
        same = find(graph, made) or self.groups.literal(made, index.key(target))
        if (
            same
            and (same.kind in DISSOLVED or same.kind is Kind.VARIABLE and index.key(target))
            and self._aliases(statement, same)
        ):
            return True
        if (
            same
            and index.key(target)
            and same.kind in (Kind.OPTIMIZER, Kind.ITERATOR, Kind.AVERAGES, Kind.CELL)
        ):
            self.bind(target, same).places.append((index.key(target), ""))  # type: ignore[arg-type]
        elif not isinstance(made, (ast.Call, ast.ListComp)) and not holding(graph, made):
            return False
        elif name in names.PLACEHOLDERS and self._placeholder(statement, made):  # type: ignore[arg-type]
            graph.removed.add(statement)
        elif name in names.INITIALIZERS or (
            name == "group" and any(v.kind is Kind.INITIALIZER for v in found.values)
        ):
            self._new(target, Kind.INITIALIZER, made, parts=self.initialized_by(made))
            graph.removed.add(statement)
        elif names.is_optimizer(name):
            self._new(target, Kind.OPTIMIZER, made, rate=self.updates.rate_of(made))  # type: ignore[arg-type]
        elif name == names.AVERAGES or name in names.CELLS:
            self.require_static(
                found, (Kind.CONSTANT, Kind.VARIABLE) if name == names.AVERAGES else (Kind.CONSTANT,)
            )
            self._new(target, Kind.AVERAGES if name == names.AVERAGES else Kind.CELL, made, form=None)
            cells.drop_keywords(graph, made) if name in names.CELLS else None  # type: ignore[arg-type]
        elif update := self.updates.update(statement, made, found):
            self._new(target, Kind.UPDATE, made, step=update)
            if update.stays_too:
                graph.edits.append(
                    partial(
                        index.source_of[made].rewrite,
                        statement,
                        [f"{index.code(made)}  # starts each average at its variable"],
                    )
                )
            else:
                graph.removed.add(statement)
        elif (
            name == "lifted.Batches"
            or names.method_name(made).startswith("make_")
            and names.method_name(made).endswith("_iterator")
        ):
            self._iterator(statement, made, found)  # type: ignore[arg-type]
        else:
            return self._picks(statement, found)
        return True

    def _aliases(self, statement: ast.Assign, same: Value) -> bool:
        """`a = b` gives a value a second name, so that feeding either feeds both."""
        index, graph, target = self.index, self.graph, statement.targets[0]
        if same.kind is Kind.VARIABLE:
            key = index.key(target)
            if any(isinstance(index.parents[store], ast.AugAssign) for store in index.stores(key)) or (
                same.form != "tensor" and grows_later(graph, key)
            ):
                return False
            if graph.values.get(same.key) is not same and not same.places and not same.derived:
                same.key = key  # type: ignore[assignment]
            self.bind(target, same).places += [(key, "")] * (len(index.stores(key)) == 1)  # type: ignore[list-item]
            return True
        if same.kind is not Kind.GROUP and not index.key(target):
            return False
        pairs = unpacked(index, target, same)
        for part, value in pairs:
            loops = (a for s in index.stores(index.key(part)) for a in index.ancestors(s) if s is not part)
            is_carried = any(isinstance(a, (ast.For, ast.If)) and not index.is_inside(part, a) for a in loops)
            if value.kind in PER_RUN and (is_carried or grows_later(graph, index.key(part))):
                return False
        for part, value in pairs:
            if value.kind is Kind.OBJECT:
                raise Refusal(part, f"{shown(part)}, an object of the graph that is taken from a container")
            self.bind(part, value)
            graph.dissolved.add(index.key(part))  # type: ignore[arg-type]
            if value.kind is Kind.GROUP and value.key[0] is value.node:
                value.key = index.key(part)  # type: ignore[assignment]
        graph.removed.add(statement)
        return True

    def _picks(self, statement: ast.Assign, found: Effects) -> bool:
        """A statement that only picks variables stays."""
        graph, made = self.graph, statement.value
        if not (holding(graph, made) and self.only_describes(statement, found)):
            return False
        parts = list(dict.fromkeys(part for value in found.values for part in value.parts))
        entries = entries_of(graph, made)
        items = {label: find(graph, node) for label, node in entries[1].items()} if entries else {}
        for node in written(self.index, statement):
            is_whole = node is statement.targets[0]
            value = self._new(
                node, Kind.VARIABLE, made, holding=holding(graph, made if is_whole else node), parts=parts
            )
            value.form = self.forms.held_variables(node)
            if is_whole and entries and all(items.values()):
                value.items, value.container = items, entries[0]  # type: ignore[assignment]
        return True

    def only_describes(self, statement: ast.stmt, found: Effects) -> bool:
        """Whether a statement does no more with the graph than pass variables on, and ask their names."""
        index, graph = self.index, self.graph
        if any(index.api(call) and not names.is_harmless(index, call) for call in found.calls):
            return False
        for node, value in (found.reads | found.inner_reads).items():
            whole = index.parents.get(index.parents[node]) if value.kind is Kind.AVERAGES else node
            if (
                not holding(graph, whole)
                or value.kind not in (Kind.VARIABLE, Kind.AVERAGES)
                or misuse(graph, whole, set(), False)
            ):  # type: ignore[arg-type]
                return False
        return True

    def initialized_by(self, node: ast.expr) -> list[Value]:
        name, variables = self.index.api(node), self.graph.built.variables
        if (value := find(self.graph, node)) and all(
            leaf.kind is Kind.INITIALIZER for leaf in value.leaves()
        ):
            return [part for leaf in value.leaves() for part in leaf.parts]
        if name == "group" or isinstance(node, (ast.List, ast.Tuple)):
            return [
                part
                for item in getattr(node, "elts", None) or node.args
                for part in self.initialized_by(item)
            ]  # type: ignore[attr-defined]
        if name == "variables_initializer":
            listed = names.arguments(node, "var_list")["var_list"]  # type: ignore[arg-type]
            if self.forms.held_variables(listed) == "list" and (
                find(self.graph, listed) or isinstance(listed, ast.List)
            ):
                return [part for held in effects_of(self.graph, listed).values for part in held.parts]
        elif name in names.INITIALIZERS and isinstance(node, ast.Call):
            return [
                v
                for v in variables
                if name != "tables_initializer" and v.is_local == name.startswith("local")
            ]
        raise Refusal(node, f"{shown(node)}, which runs with an initializer")

    def _iterator(self, statement: ast.Assign, made: ast.Call, found: Effects) -> None:
        index, graph, source, method = (
            self.index,
            self.graph,
            self.index.source_of[made],
            names.method_name(made),
        )
        value = self._new(
            statement.targets[0], Kind.ITERATOR, made, form=None, items={}, container="iterator"
        )
        dataset = names.receiver(made)
        if method == "make_one_shot_iterator":
            self.require_static(found, (Kind.CONSTANT,))
            graph.edits.append(partial(source.replace, made, f"iter({index.code(dataset)})"))
        elif method == "make_initializable_iterator":
            if not find(graph, dataset):
                moves.hoist(index, dataset, "dataset")
            step = self.step(statement, found, (made,))
            step.update, step.changes = made, [value]
            value.items["initializer"] = Value(Kind.UPDATE, (made, f"start_{value.label}"), made, step=step)  # type: ignore[index]
            graph.steps.append(step)
            graph.edits.append(partial(source.replace, made, f"{index.tf(made)}.lifted.Batches()"))
        if method != "Batches":
            self.simplifier.shapes.sources[value] = (dataset, Frame(dict(found.reads)))

    def _runs_inside(self, statement: ast.stmt, function: ast.AST) -> bool:
        own = self.index.function(statement)
        return own is function or (
            own in self.graph.followed and self._runs_inside(self.graph.followed[own], function)
        )

    def _is_constant(self, statement: ast.stmt, found: Effects) -> bool:
        index = self.index
        is_bare = (
            isinstance(statement, ast.Expr)
            or self.graph.awaited
            or index.function(statement) not in self.graph.functions
        )
        if is_bare or any(value.kind is not Kind.CONSTANT for value in found.values):
            return False
        is_data = any(index.api(call).startswith("data.") for call in found.calls)
        if any(names.is_random(index, call) for call in found.calls) and not is_data:
            return False
        return not self.simplifier.structure(found) and not any(
            key in self.graph.fed_names for key in written(index, statement).values()
        )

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
        self.graph.removed.discard(step.node)  # type: ignore[arg-type]
        return all(other.kind in (Kind.NODE, Kind.CONSTANT) for other in step.reads.values())

    def _placeholder(self, statement: ast.Assign, call: ast.Call) -> bool:
        index, has_default = self.index, self.index.api(call) == "placeholder_with_default"
        given = names.arguments(call, "input shape name" if has_default else "dtype shape name")
        if has_default and not isinstance(moves.constant(given["input"]), (bool, int, float)):
            moves.replace(index, call, f"{index.tf(call)}.identity({index.code(given['input'])})")
        if any(not index.api(node) for node in effects_of(self.graph, call).impure):
            raise Refusal(call, "a placeholder whose arguments have an effect")
        self.graph.placeholders.append(self._new(statement.targets[0], Kind.FED, call))
        return True

    def _computation(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        made = getattr(statement, "value", None)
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
        )  # type: ignore[arg-type]
        facts = {
            node: (
                forms[node] if node in forms else self._later_form(key, statement),
                holding(graph, made) if node in getattr(statement, "targets", ()) else None,
            )
            for node, key in targets.items()
        }  # type: ignore[index]
        bound: dict[Key, Value] = {}
        for node, key in targets.items():
            if key not in bound:
                bound[key] = self._new(
                    node, Kind.NODE, statement, form=facts[node][0], holding=facts[node][1], step=step
                )
            step.writes[node] = bound[key]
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

    def _draws_batch(self, call: ast.AST) -> bool:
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
