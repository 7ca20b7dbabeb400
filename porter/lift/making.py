"""Notes the variables that a statement makes, with their names and the containers that hold them."""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING, Any

from porter.lift import moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.forms import additions, is_empty, new_variables
from porter.lift.groups import addition, entries_of
from porter.lift.index import Key, is_load
from porter.lift.known import find, known
from porter.lift.loops import written
from porter.lift.model import Kind, Value
from porter.lift.text import walk

if TYPE_CHECKING:
    from porter.lift.building import Builder

_OWN_KEYWORDS = ("name", "use_resource", "full_name", "is_local", "is_step")


class Making:
    def __init__(self, builder: Builder) -> None:
        self.builder, self.graph, self.index, self.forms = (
            builder,
            builder.graph,
            builder.index,
            builder.forms,
        )

    def variables(self, statement: ast.stmt, found: Effects) -> None:
        index, graph = self.index, self.graph
        made, added = getattr(statement, "value", None), addition(graph, statement)
        if added and entries_of(graph, added[2]):
            moves.hoist(
                index, added[2], names.identifier_for(f"{index.identifier(added[0])}_{added[1] or 'item'}")
            )
        for label, item in (entries_of(graph, made) or ("", {}))[1].items():
            if entries_of(graph, item):
                moves.hoist(
                    index, item, names.identifier_for(f"{moves.target_name(index, statement)}_{label}")
                )
        self.builder.require_static(found, (Kind.CONSTANT, Kind.VARIABLE))
        if graph.built.has_run and any(v.kind is Kind.VARIABLE for v in found.values if not v.is_whole):
            raise Refusal(statement, "a variable that starts at the value of another, after a run")
        if odd := next(
            (c for c in self.builder.simplifier.structure(found) if index.api(c) != "Variable"), None
        ):
            raise Refusal(odd, f"{shown(odd)}, in a statement that makes variables")
        if added and new_variables(index, added[2]) == "tensor":
            self.store(statement, self._variable(added[2], (statement, f"{index.identifier(added[0])}_item")))
        elif (
            isinstance(statement, ast.Assign)
            and (key := index.key(statement.targets[0]))
            and self._is_listed(made)
        ):
            self.builder.bind(statement.targets[0], self._tree(made, key, []))
        else:
            self._opaque(statement, found)

    def _is_listed(self, node: ast.AST | None) -> bool:
        if entries := entries_of(self.graph, node):
            return entries[0] in ("list", "dict") and all(
                new_variables(self.index, n) == "tensor" for n in entries[1].values()
            )
        return new_variables(self.index, node) == "tensor"  # type: ignore[arg-type]

    def _tree(self, node: Any, key: Key, places: list[tuple[Key, str]]) -> Value:
        if not (entries := entries_of(self.graph, node)):
            return self._variable(node, key, places)
        items = {
            k: self._variable(n, (n, f"{key[1]}_{k}"), [(key, f"[{k!r}]")]) for k, n in entries[1].items()
        }
        whole = Value(Kind.VARIABLE, key, node, entries[0], holding=(entries[0], "tensor"), items=items)
        whole.container, whole.parts, whole.is_whole = entries[0], list(items.values()), True
        return whole

    def _variable(self, call: ast.expr, key: Key, places: list[tuple[Key, str]] | None = None) -> Value:
        index, built, found = self.index, self.graph.built, effects_of(self.graph, call)
        makers = [inner for inner in found.calls if index.api(inner) == "Variable"]
        value = Value(
            Kind.VARIABLE, key, call, holding="tensor", places=places or [], trainable=self._trainable(makers)
        )
        value.parts, value.is_random = [value], self._is_random(found)
        built.variables.append(value)
        if makers == [call]:
            assert isinstance(call, ast.Call)
            value.is_local, label = bool(names.keyword(call, "is_local")), names.keyword(call, "name")
            if full := names.keyword(call, "full_name"):
                value.name = known(self.graph, full)
                if value.name:
                    built.named[value.name] = value
                    built.names.claim(value.name)
            elif not value.is_local:
                value.name = built.names.unique((known(self.graph, label) if label else None) or "Variable")
            if names.keyword(call, "is_step") or value.name == "global_step":
                built.named["global_step"] = value
            self.graph.labels[call] = value
        return value

    def _is_random(self, found: Effects) -> bool:
        drawn = any(value.is_random or value.kind is Kind.NODE for value in found.values)
        calls = (
            call
            for call in found.calls
            if names.is_random(self.index, call) or self.index.key(call.func) in self.graph.values
        )
        return drawn or any(calls)

    def _trainable(self, makers: list[ast.Call]) -> bool:
        """Also plans to leave out the arguments that only name the variables."""
        index, found = self.index, set()
        for call in makers:
            given = names.arguments(call, "initial_value trainable * name dtype", " ".join(_OWN_KEYWORDS))
            found.add(known(self.graph, given.get("trainable", ast.Constant(True))))
            for item in (item for item in call.keywords if item.arg in _OWN_KEYWORDS):
                if not any(index.callee(node) for node in walk(item)):
                    self.graph.edits.append(partial(index.source_of[call].drop_item, item))
        if found not in ({True}, {False}):
            raise Refusal(makers[0], "variables of which it is not known whether they are trainable")
        return True in found

    def store(self, statement: ast.stmt, variable: Value) -> None:
        """Put a variable in a list or dict that stays."""
        index, graph = self.index, self.graph
        holder, label, _ = addition(graph, statement)  # type: ignore[misc]
        whole, key = find(graph, holder), index.key(holder)
        if whole is None and key and (seed := self.builder.seeds.pop(key, None)):
            kind = "list" if label is None else "dict"
            whole = Value(Kind.VARIABLE, key, seed, kind, holding=(kind, "tensor"), items={}, container=kind)
            whole.is_whole = not graph.values.get(variable.key)
            graph.values[key] = whole
            graph.accounted |= {store for store in index.stores(key) if index.is_inside(store, seed)}
        if not (
            whole and key and whole.kind is Kind.VARIABLE and whole.form != "tensor"
        ) or self.builder.was_read(whole):
            raise Refusal(
                statement, f"{shown(holder)}, which holds more than variables, or grows after it was used"
            )
        if (
            whole.parts == [whole]
            and not graph.values.get(variable.key)
            and variable.trainable == whole.trainable
        ):
            graph.built.variables.remove(variable)
            return
        if whole.items is not None:
            label = len(whole.items) if label is None else label
            if label in whole.items:
                raise Refusal(statement, f"{shown(statement)}, which replaces a variable")
            whole.items[label] = variable
            variable.places.append((key, f"[{label!r}]"))
        elif not graph.values.get(variable.key):
            raise Refusal(statement, f"{shown(holder)}, which a loop has filled")
        whole.parts = whole.parts + variable.parts

    def _opaque(self, statement: ast.stmt, found: Effects) -> None:
        """Variables that a loop or a helper makes, and that are known only by their container."""
        index, graph = self.index, self.graph
        graph.kept_loops = True
        graph.built.names.unique(None)
        trainable = self._trainable([call for call in found.calls if index.api(call) == "Variable"])
        for target, form in self._holders(statement):
            old = graph.values.get(index.key(target))  # type: ignore[arg-type]
            if old and is_load(target) and old.kind is Kind.VARIABLE:
                is_alike = old.form == form and {part.trainable for part in old.parts} == {trainable}
                if not is_alike or self.builder.was_read(old) or not (old.is_whole or old.parts == [old]):
                    raise Refusal(target, f"{shown(target)}, which gets more variables after it was used")
                if old.parts != [old]:  # from now on its variables are known only together
                    at = graph.built.variables.index(old.parts[0])
                    graph.built.variables[at:] = [
                        old,
                        *(v for v in graph.built.variables[at:] if v not in old.parts),
                    ]
                    old.items, old.parts, old.trainable, old.is_random = None, [old], trainable, True
                    old.is_whole = False
                continue
            held = "tensor" if form == "tensor" else (form, "tensor")
            value = Value(
                Kind.VARIABLE,
                index.key(target) or (target, ""),
                statement,
                form,
                holding=held,
                trainable=trainable,
            )
            value.parts, value.is_random = [value], self._is_random(found)
            graph.built.variables.append(self.builder.bind(target, value))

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
                is_new = key in self.builder.seeds or key in self.graph.values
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
        for call in (node for node in walk(statement) if isinstance(node, ast.Call)):
            makes = any(index.api(inner) == "Variable" for inner in effects_of(self.graph, call.func).calls)
            if (makes or index.api(call) == "Variable") and call not in explained:
                raise Refusal(
                    call, f"{shown(call)}, a variable that is not kept in a list or dict of its own"
                )
        return list(holders.values())
