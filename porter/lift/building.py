"""Turns each simple statement of the graph into values, and into a step if it runs with the graph."""

from __future__ import annotations

import ast
from functools import partial

from porter.lift import cells, listings, moves, names
from porter.lift.bindings import Bindings
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.groups import addition, entries_of, grows_later, unpacked
from porter.lift.holdings import holding, misuse
from porter.lift.known import find
from porter.lift.loops import written
from porter.lift.making import Making
from porter.lift.model import DISSOLVED, PER_RUN, Kind, Value
from porter.lift.shapes import Frame
from porter.lift.sizes import Shape


class Builder(Bindings):
    def add(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        for function, way_out in self._exits.items():
            if self._runs_inside(statement, function):
                moves.fold(graph, way_out, True) if isinstance(way_out, ast.If) else None
                raise Refusal(way_out, "a `return` that may leave out a part of the graph")
        call = getattr(statement, "value", None)
        name = index.api(call) if isinstance(call, ast.Call) else ""
        if any(index.api(inner) == "Variable" for inner in found.calls):
            Making(self).variables(statement, found)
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
            effects_of(self.graph, statement.value).values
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
                        f"{name} = "
                        f"{name}{sign}{moves.as_operand(statement.value, source.code(statement.value))}"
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
            Making(self).store(statement, item)
            return True
        if whole is None and key in self.seeds and not grows_later(graph, key) and self._is_graph(node):
            seed = self.seeds[key]
            moves.split(index, seed)
            whole = Value(
                Kind.GROUP, key, seed, None, items={}, container="list" if label is None else "dict"
            )
            graph.values[key] = whole
            graph.drop(seed)
        if whole is None or whole.kind is not Kind.GROUP:
            return False
        if key in self._settled and whole.items and label in whole.items:
            raise Refusal(statement, f"{shown(holder)}, which changes after a run")
        self.groups.add(whole, label, node)
        graph.removed.add(statement)
        return True

    def _is_graph(self, node: ast.expr) -> bool:
        found = effects_of(self.graph, node)
        return bool(self.groups.member(node) or found.values or any(map(self.index.api, found.calls)))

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
                or misuse(graph, whole, set(), False)  # type: ignore[arg-type]
            ):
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
                for item in getattr(node, "elts", None) or node.args  # type: ignore[attr-defined]
                for part in self.initialized_by(item)
            ]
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
        starts = [call for call in index.all(ast.Call) if names.method_name(call) == "make_initializer"]
        if starts := [call for call in starts if index.key(names.receiver(call)) == value.key]:
            self.simplifier.shapes.sources[value] = (starts[0].args[0], Frame({}))
        elif method != "Batches":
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
        keys = set(written(index, statement).values())
        others = (index.statement(store) for key in keys for store in index.stores(key))
        is_carried = any(
            index.parents[other] is not index.parents[statement] or isinstance(other, ast.AugAssign)
            for other in others
        )
        return not (
            self.simplifier.structure(found)
            or keys & self.graph.fed_names
            or is_carried
            and not isinstance(statement, (ast.For, ast.If))
        )

    def _placeholder(self, statement: ast.Assign, call: ast.Call) -> bool:
        index, has_default = self.index, self.index.api(call) == "placeholder_with_default"
        given = names.arguments(call, "input shape name" if has_default else "dtype shape name")
        if has_default and not isinstance(moves.constant(given["input"]), (bool, int, float)):
            moves.replace(index, call, f"{index.tf(call)}.identity({index.code(given['input'])})")
        if any(not index.api(node) for node in effects_of(self.graph, call).impure):
            raise Refusal(call, "a placeholder whose arguments have an effect")
        self.graph.placeholders.append(self._new(statement.targets[0], Kind.FED, call))
        return True
