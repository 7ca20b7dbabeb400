"""Chooses the next edit that makes a statement of the graph do one thing only."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.lift import lowering, moves, names, variables
from porter.lift.effects import Effects, effects_of, has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.forms import Forms, new_variables
from porter.lift.index import Index, line_of
from porter.lift.model import PER_RUN, Graph, Kind, Value
from porter.lift.text import wrapped

_OWN_STATEMENT = {
    **dict.fromkeys(names.PLACEHOLDERS, "inputs"),
    "gradients": "gradients",
}
_OWN_METHOD = {
    "compute_gradients": "grads_and_vars",
    "get_next": "batch",
    "make_one_shot_iterator": "batches",
}


def size_read(node: ast.AST) -> tuple[ast.expr, int] | None:
    """The tensor and the axis of `x.shape[1]`, in any of its spellings."""
    match node:
        case ast.Call(ast.Name("int"), [inner]) | ast.Attribute(inner, "value"):
            return size_read(inner)
        case ast.Subscript(shape, position) if isinstance(axis := moves.constant(position), int):
            return (tensor, axis) if (tensor := _shape_read(shape)) else None
    return None


def _shape_read(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(shape, "as_list"), []):
            return _shape_read(shape)
        case ast.Call(ast.Attribute(tensor, "get_shape"), []) | ast.Attribute(tensor, "shape"):
            return tensor
    return None


def _top_down(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _top_down(child)


class Simplifier:
    def __init__(self, index: Index, graph: Graph, scopes: variables.Scopes | None, named: set[str]) -> None:
        self.index, self.graph, self.scopes, self.named = index, graph, scopes, named
        self.forms = Forms(index, graph)

    def value(self, node: ast.AST | None) -> Value | None:
        return self.graph.values.get(self.index.key(node))  # type: ignore[arg-type]

    def spell(self, value: Value, use: ast.AST) -> str:
        index = self.index
        if text := index.spell(value.key, index.scope(use)):
            return text
        if index.class_of(value.key[0]):
            moves.promote(index, index.stores(value.key)[0], value.key)
        raise Refusal(use, f"the variable `{value.key[1]}`, which cannot be reached from here")

    def is_structural(self, call: ast.Call) -> bool:
        """Whether a call does more to the graph than compute."""
        name = self.index.api(call)
        if name and not name.startswith("data.Dataset."):
            return not (
                names.is_op(self.index, call) or names.is_harmless(self.index, call) or name in names.SCOPES
            )
        return names.method_name(call) in {*names.TRAINING, *names.ASSIGNS, *_OWN_METHOD}

    def list_variables(self, statement: ast.stmt) -> None:
        """Spell out the variables that a statement looks up."""
        index = self.index
        for node in _top_down(statement):
            chosen = None
            if isinstance(node, ast.ListComp) and len(node.generators) == 1 and node.generators[0].ifs:
                listing = node.generators[0].iter
                listing = held.node if (held := self.value(listing)) else listing  # type: ignore[assignment]
                items = (
                    [self.value(item) for item in listing.elts] if isinstance(listing, ast.List) else [None]
                )
                if all(item and item.kind is Kind.VARIABLE and item.form == "tensor" for item in items):
                    chosen = variables.filtered(index, node, [item.parts[0] for item in items if item])
            elif index.api(node) == "get_collection" and (label := variables.own_collection(index, node)):
                chosen = self.graph.collections.get(label, [])
            elif isinstance(node, ast.Call) and index.api(node) in names.LISTINGS:
                chosen = variables.listed(index, node, self.graph.variables)
                has_slots = any(value.kind is Kind.UPDATE for value in self.graph.values.values())
                if has_slots and "GLOBAL" in ast.unparse(node):
                    self._require_no_slots(node, chosen)
            if chosen is not None:
                moves.replace(
                    index,
                    node,
                    wrapped("[", [self.spell(v, node) for v in chosen], "]", statement.col_offset + 12),
                )

    def _require_no_slots(self, call: ast.Call, chosen: list[Value]) -> None:
        """An optimizer's state is in that collection too, under its variable's name or its own scope."""
        pattern = moves.constant(names.arguments(call, "key scope").get("scope"), "")
        is_apart = bool(pattern and chosen) and not any(variable.trainable for variable in chosen)
        if not is_apart or any(str(pattern).startswith(scope) for scope in self.graph.update_scopes):
            raise Refusal(call, "a list of all variables, which holds an optimizer's state too")

    def simplify(self, statement: ast.stmt, found: Effects) -> None:
        """Return if nothing is left to do."""
        if isinstance(statement, ast.Assign):
            moves.split(self.index, statement)
        moves.fold_choices(self.index, statement)
        self._resolve_sizes(statement, found)
        is_static = not any(value.kind in PER_RUN for value in found.values)
        structure = {self.index.api(call) for call in found.calls if self.is_structural(call)}
        if (
            is_static
            and structure == {"Variable"}
            and new_variables(self.index, getattr(statement, "value", statement))
        ):
            return
        is_loop = isinstance(statement, ast.For)
        for node in _top_down(statement):
            if isinstance(node, ast.Call):
                self.simplify_call(node, is_static and (is_loop or not found.values), is_static and is_loop)

    def _has_hidden_names(self, found: Effects) -> bool:
        return self.scopes is not None and any(self.index.api(call) == "get_variable" for call in found.calls)

    def simplify_call(self, call: ast.Call, is_static: bool, only_makes: bool) -> None:
        index, name, method = self.index, self.index.api(call), names.method_name(call)
        statement, own = index.statement(call), effects_of(index, self.graph, call)
        is_whole = getattr(statement, "value", None) is call
        if name == "get_variable":
            self._get_variable(call)
        elif name in names.LAYERS:
            variables.lower_layer(index, call, self.scopes is not None)
        elif new_variables(index, call) and not self._has_hidden_names(own):
            if not is_whole and not only_makes:
                moves.hoist(index, call, f"{moves.target_name(index, statement) or 'layer'}_weights")
        elif name in _OWN_STATEMENT or names.is_optimizer(name) or (method in _OWN_METHOD and not name):
            is_picked = name == "gradients" and isinstance(pick := index.parents[call], ast.Subscript)
            if not is_whole and not (is_picked and getattr(statement, "value", None) is pick):
                moves.hoist(
                    index,
                    call,
                    _OWN_STATEMENT.get(name) or _OWN_METHOD.get(method) or self.optimizer_name(call),
                )
        elif index.callee(call) and self._needs_inlining(call, own, is_static):
            moves.inline(index, call)
        elif not (is_static or is_whole or own.values or self.is_structural(call)) and has_effect(
            index, call
        ):
            moves.hoist(index, call, f"{moves.target_name(index, statement) or 'fixed'}_values")

    def optimizer_name(self, call: ast.Call) -> str:
        update = moves.target_name(self.index, self.index.statement(call))
        if sum(names.is_optimizer(self.index.api(other)) for other in self.index.all(ast.Call)) > 1:
            return f"{update.partition('_')[0] if update[1:2] == '_' else update}_optimizer"
        return "opt" if update == "optimizer" else "optimizer"

    def _needs_inlining(self, call: ast.Call, own: Effects, is_static: bool) -> bool:
        index, function = self.index, self.index.callee(call)
        assert function
        inner = effects_of(index, self.graph, call.func)
        structural = [inner_call for inner_call in inner.calls if self.is_structural(inner_call)]
        if structural and self._can_hold_tapes(call, function, structural):
            self.graph.taped_helpers.add(function)
            structural = []
        if structural or any(value.kind in PER_RUN for value in inner.values):
            return True
        computes = any(index.api(inner_call) for inner_call in inner.calls) or any(
            v.kind in PER_RUN for v in own.values
        )
        return bool(inner.impure) and computes and not is_static

    def _can_hold_tapes(self, call: ast.Call, function: ast.FunctionDef, structural: list[ast.Call]) -> bool:
        """A tape inside a helper sees the whole history if the helper is given nothing but placeholders."""
        index = self.index
        given = [self.value(value) for value in (index.bind(call, function) or {"": call}).values()]
        if not all(value and value.kind is Kind.FED for value in given) or len(set(given)) < len(given):
            return False
        for gradient in structural:
            statement = index.statement(gradient)
            if (
                index.api(gradient) != "gradients"
                or statement not in function.body
                or len(gradient.args) != 2
            ):
                return False
            ys, xs = gradient.args
            keys = [index.key(x) for x in getattr(xs, "elts", [xs])]
            are_given = all(
                k and k[0] is function and [type(s) for s in index.stores(k)] == [ast.arg] for k in keys
            )
            is_alone = sum(index.statement(other) is statement for other in structural) == 1
            if not (are_given and is_alone and isinstance(ys, ast.Name) and not gradient.keywords):
                return False
            if not moves.is_unconditional(index, gradient) or not isinstance(
                statement, (ast.Assign, ast.Return)
            ):
                return False
        return True

    def _get_variable(self, call: ast.Call) -> None:
        index, statement = self.index, self.index.statement(call)
        assert self.scopes
        if statement not in self.graph.orders or not moves.is_unconditional(index, call):
            raise Refusal(call, "`get_variable` in a loop or a branch, in a program that looks names up")
        name = self.scopes.full_name(call)
        if not (isinstance(statement, ast.Assign) and statement.value is call):
            moves.hoist(index, call, variables.identifier_for(name))
        source, key = index.source_of[call], index.key(statement.targets[0])
        is_own = key and isinstance(statement.targets[0], ast.Name) and len(index.stores(key)) == 1
        if known := self.scopes.by_name.get(name):
            if any(not index.api(node) for node in effects_of(index, self.graph, call).impure):
                raise Refusal(call, "a reused variable whose arguments have an effect")
            text = self.spell(known, call)
            if not is_own:
                moves.replace(index, call, text)
            moves.remove(index, statement)
            for use in index.loads(key):  # type: ignore[arg-type]
                source.replace(use, text)
            raise Restart
        self.named.add(name)
        source.replace(call, variables.plain_variable(index, call, name))
        if is_own and key and "/" in name and (wish := variables.identifier_for(name)) != key[1]:
            moves.rename(index, key, index.fresh(wish, key[0]))
        raise Restart

    def _resolve_sizes(self, statement: ast.stmt, found: Effects) -> None:
        """A size that shapes a variable must be known before anything runs."""
        index = self.index
        if (
            isinstance(statement, ast.Assign)
            and (tensor := _shape_read(statement.value))
            and self.value(tensor)
        ):
            key = index.key(statement.targets[0])
            uses = index.loads(key) if key and len(index.stores(key)) == 1 else []
            is_fixed = len([s for s in index.stores(index.key(tensor)) if s.lineno > statement.lineno]) == 0  # type: ignore[arg-type, attr-defined]
            if (
                uses
                and is_fixed
                and all(
                    isinstance(moves.constant(getattr(index.parents[u], "slice", None)), int) for u in uses
                )
            ):
                moves.remove(index, statement)
                for use in uses:
                    index.source_of[use].replace(use, index.code(statement.value))
                raise Restart
        makes = any(index.api(call) in names.MAKERS or call in found.impure for call in found.calls)
        per_run = [node for node, value in found.reads.items() if value.kind in PER_RUN]
        for node in _top_down(statement) if isinstance(statement, (ast.Assign, ast.Expr)) else ():
            read = size_read(node)
            if (
                read
                and read[0] in per_run
                and (makes or all(size_read(self._outermost(other)) for other in per_run))
            ):
                shape = found.reads[read[0]].shape
                size = shape and (
                    shape.size(read[1]) or (self._is_fan_in(statement, node, read[0]) and shape.size(-1))
                )
                if shape and size and self.holds_here(size, shape.scope, node):
                    moves.replace(index, node, size)

    def _outermost(self, tensor: ast.AST) -> ast.AST:
        return next((outer for outer in self.index.ancestors(tensor) if size_read(outer)), tensor)

    def _is_fan_in(self, statement: ast.stmt, size: ast.AST, tensor: ast.expr) -> bool:
        """Whether a size is the first of a matrix that multiplies the tensor, and so the tensor's last."""
        index = self.index
        if getattr(statement, "value", None) is not size or not (key := index.key(statement.targets[0])):  # type: ignore[attr-defined]
            return False
        for use in index.loads(key) if len(index.stores(key)) == 1 else ():
            shape, maker = index.parents[use], index.statement(use)
            is_first = isinstance(shape, ast.List) and len(shape.elts) == 2 and shape.elts[0] is use
            if is_first and isinstance(maker, ast.Assign) and index.api(maker.value) in names.MAKERS:
                for product in (index.parents[w] for w in index.loads(index.key(maker.targets[0]) or key)):
                    match product:
                        case ast.Call(_, [left, _], []) if index.api(product) == "linalg.matmul":
                            lines = [line_of(store) for store in index.stores(index.key(tensor))]
                            is_rebound = any(statement.lineno < line < product.lineno for line in lines)
                            if index.key(left) == index.key(tensor) and not is_rebound:
                                return True
        return False

    def holds_here(self, size: str, home: ast.AST, use: ast.AST) -> bool:
        """Whether an expression means at `use` what it meant in `home`."""
        index, here = self.index, self.index.function(use)
        for node in ast.walk(ast.parse(size)):
            if isinstance(node, ast.Attribute):
                stores = [
                    n
                    for n in index.all(ast.Attribute)
                    if n.attr == node.attr and isinstance(n.ctx, ast.Store)
                ]
                if len(stores) > 1:
                    return False
            elif isinstance(node, ast.Name) and (key := index.lookup(home, node.id)):
                there = index.lookup(here, node.id)
                is_self = key in index.instances and index.instances[key] is index.instances.get(there)  # type: ignore[arg-type]
                if not is_self and (there != key or len(index.stores(key)) > 1):
                    return False
        return True


def refuse_unknown_names(index: Index) -> None:
    for node in sorted(names.whole_names(index), key=lambda node: node.lineno):
        if not names.is_known(index, node) and index.api(node) not in lowering.FORMS:
            raise Refusal(node, shown(node))


def spell_plainly(index: Index) -> None:
    """Make the edits that need no knowledge of the graph."""
    calls = index.all(ast.Call)
    for call in (call for call in calls if index.api(call) in lowering.FORMS):
        moves.replace(index, call, lowering.FORMS[index.api(call)](index, call))
    for node in index.all(ast.Attribute):
        if node.attr == "data" and index.api(node) == "data" and ".compat.v2." not in index.imported(node):
            moves.replace(index, node, f"{index.tf(node)}.compat.v2.data")  # datasets that know no graph
    if not variables.names_matter(index):
        for call in (call for call in calls if index.api(call) == "get_variable"):
            moves.replace(index, call, variables.plain_variable(index, call))
