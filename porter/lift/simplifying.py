"""Chooses the next edit that makes a statement of the graph do one thing only."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from porter.lift import (
    cells,
    inlining,
    layers,
    listings,
    lowering,
    moves,
    names,
    unrolling,
    updates,
    variables,
)
from porter.lift.averages import lower_tensor_averages
from porter.lift.effects import Effects, effects_of, has_effect
from porter.lift.errors import Refusal, Restart
from porter.lift.forms import Forms, new_variables
from porter.lift.index import COMPREHENSIONS, Index, line_of
from porter.lift.known import find, known
from porter.lift.loops import size_read
from porter.lift.model import DISSOLVED, PER_RUN, Graph, Kind
from porter.lift.origins import origin, record_fields, returned
from porter.lift.shapes import Frame, Shapes, listed_text, shape_read
from porter.lift.sizes import OPEN
from porter.lift.text import children

_OWN_STATEMENT = {
    **dict.fromkeys(names.PLACEHOLDERS, "inputs"),
    **dict.fromkeys(names.CELLS | names.CELL_WRAPPERS, "cell"),
    **dict.fromkeys(names.INITIALIZERS, "init"),
    **{"gradients": "gradients", names.AVERAGES: "ema", "lifted.Batches": "batches"},
}
_OWN_METHOD = {
    "compute_gradients": "grads_and_vars",
    "get_next": "batch",
    "make_one_shot_iterator": "batches",
    "make_initializable_iterator": "batches",
}


def top_down(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in children(node):
        yield from top_down(child)


class Simplifier:
    def __init__(self, graph: Graph) -> None:
        self.index, self.graph, self.forms = graph.index, graph, Forms(graph)
        self.shapes = Shapes(graph, lambda value, place: variables.spelling(graph, value, place))
        self.cells = cells.Cells(graph, self.shapes)

    def is_structural(self, call: ast.Call) -> bool:
        """Whether a call does more to the graph than compute."""
        if call in self.graph.resolved:
            return False
        if name := self.index.api(call):
            return names.is_structural(self.index, call) or (
                name in names.SCOPES and self._counts_scopes(name)
            )
        return names.method_name(call) in (*names.TRAINING, *_OWN_METHOD) or updates.is_update(
            self.graph, call
        )

    def _counts_scopes(self, name: str) -> bool:
        """Whether it matters how often a scope of some name was opened."""
        is_named = self.graph.needs_names and names.uses(self.index, "Variable")
        return name != "device" and (is_named or names.uses(self.index, *names.SUMMARIES, "lifted.scalar"))

    def look_up(self, node: ast.AST) -> None:
        listings.look_up(self.graph, node)

    def structure(self, found: Effects) -> list[ast.Call]:
        return [call for call in found.calls if self.is_structural(call)]

    def simplify(self, statement: ast.stmt, found: Effects) -> None:
        """Return if nothing is left to do."""
        index, graph = self.index, self.graph
        if isinstance(statement, ast.Assign):
            moves.split(index, statement)
        structure = self.structure(found)
        for call in (call for call in structure if names.method_name(call) == "apply"):
            lower_tensor_averages(graph, self.shapes, call, statement)
        moves.fold_choices(
            graph, statement, any(index.api(call) not in names.RECURRENCES for call in structure)
        )
        self.resolve_sizes(statement, found)
        is_static = not any(value.kind in PER_RUN for value in found.values)
        value = getattr(statement, "value", statement)
        if is_static and {index.api(call) for call in structure} == {"Variable"} and self._is_opaque(value):
            return
        is_loop = isinstance(statement, ast.For)
        for node in top_down(statement):
            if isinstance(node, COMPREHENSIONS):
                self._comprehension(node)
            elif isinstance(node, ast.Call):
                self.simplify_call(node, is_static and (is_loop or not found.values), is_static and is_loop)

    def _is_opaque(self, node: ast.AST) -> bool:
        """Whether an expression makes variables, and may stay as it is."""
        form, index = new_variables(self.index, node), self.index
        if isinstance(node, (ast.List, ast.Tuple, ast.Dict)):
            return bool(form) and all(
                self._is_opaque(item)
                for item in getattr(node, "elts", None) or node.values  # type: ignore[union-attr]
            )
        if form and index.api(node) != "Variable":
            return not (
                self.graph.needs_names or (self.graph.itemizes and form != "tensor")
            ) or self._must_stay(node)
        return bool(form)

    def _must_stay(self, node: ast.AST) -> bool:
        loops = getattr(node, "generators", None)
        return bool(loops) and unrolling.items_of(self.graph, loops[0].iter) is None  # type: ignore[index]

    def _comprehension(self, node: ast.expr) -> None:
        graph, found = self.graph, effects_of(self.graph, node)
        if isinstance(node, ast.SetComp) or self.index.function(node) not in graph.functions:
            return
        if (
            isinstance(node, ast.ListComp)
            and updates.is_update(graph, node.elt)
            and updates.are_separate(graph, node)
            and not any(has_effect(self.index, part) for part in (*node.elt.args, *node.elt.keywords))  # type: ignore[attr-defined]
        ):
            if getattr(self.index.statement(node), "value", None) is not node:
                moves.hoist(self.index, node, "assignments")
            return
        groups = [v for v in found.reads.values() if v.kind is Kind.GROUP]
        is_mixed = any(
            item.kind not in PER_RUN or item.form != "tensor"
            for v in groups
            for item in (v.items or {}).values()
        )
        is_filter = bool(node.generators[0].ifs) and self.forms.held_variables(node)  # type: ignore[attr-defined]
        is_keyed = isinstance(node, ast.DictComp) and any(value.kind in PER_RUN for value in found.values)
        if (
            self.structure(found)
            or is_keyed
            or is_mixed
            or is_filter
            or (graph.is_thorough and any(v.kind in PER_RUN for v in found.values))
        ):
            unrolling.unroll_comprehension(graph, node)  # type: ignore[arg-type]
        graph.kept_loops = True

    def simplify_call(self, call: ast.Call, is_static: bool, only_makes: bool) -> None:
        index, graph, name, method = self.index, self.graph, self.index.api(call), names.method_name(call)
        statement = index.statement(call)
        is_whole = getattr(statement, "value", None) is call
        if name == "get_variable":
            self.get_variable(call)
        elif name in names.LAYERS:
            self._apply_argument_scopes(call)
            layers.lower_layer(
                graph,
                call,
                self.shapes.shape(next(iter(call.args), None) or names.keyword(call, "inputs"), Frame()),
            )
        elif name in lowering.IN_ORDER:
            self._apply_argument_scopes(call)
            moves.replace(index, call, lowering.FORMS[name](graph, call))
        elif name in names.SUMMARIES:
            listings.lower_summary(graph, call)
        elif name in names.RECURRENCES or (not name and cells.maker_of(graph, find(graph, call.func))):
            self._recurrence(call)
        elif method == "zero_state":
            cells.zero_state(graph, call)
        elif (name == "Variable" or index.callee(call)) and self._is_opaque(call):
            if not (is_whole or only_makes or self._is_stored(call)):
                moves.hoist(index, call, f"{moves.target_name(index, statement) or 'layer'}_weights")
        elif name in _OWN_STATEMENT or names.is_optimizer(name) or (method in _OWN_METHOD and not name):
            is_picked = name == "gradients" and isinstance(pick := index.parents[call], ast.Subscript)
            if not is_whole and not (is_picked and getattr(statement, "value", None) is pick):
                wish = (
                    _OWN_STATEMENT.get(name) or _OWN_METHOD.get(method) or updates.optimizer_name(index, call)
                )
                moves.hoist(index, call, label_of(index, call) or wish)
        elif updates.is_update(graph, call):
            if not is_whole and not isinstance(index.parents[call], ast.ListComp):
                moves.hoist(index, call, label_of(index, call) or "update")
        elif function := index.callee(call):
            own = effects_of(graph, call)
            if function.name == "__init__" and self.structure(own):
                moves.hoist(index, call, index.identifier(call.func).lower())
            elif self._needs_inlining(call, own, is_static):
                inlining.inline(index, call)
            elif not (is_static or is_whole or own.values) and has_effect(index, call):
                moves.hoist(index, call, f"{moves.target_name(index, statement) or 'fixed'}_values")
        elif not (is_static or is_whole or name) and has_effect(index, call):
            own = effects_of(graph, call)
            if not own.values and not self.structure(own):
                moves.hoist(index, call, f"{moves.target_name(index, statement) or 'fixed'}_values")

    def _is_stored(self, call: ast.Call) -> bool:
        """Whether a call's result goes straight into a list."""
        parent = self.index.parents[call]
        return names.method_name(parent) == "append" and isinstance(self.index.parents[parent], ast.Expr)

    def _recurrence(self, call: ast.Call) -> None:
        index, count = self.index, {"": 0}.get(self.index.api(call), 1 + ("both" in self.index.api(call)))
        for place, part in enumerate(call.args[: count + 1]):
            is_hidden = find(self.graph, part) is None and (
                place < count or self.structure(effects_of(self.graph, part))
            )
            if is_hidden and not moves.is_simple(part):
                moves.hoist(
                    index,
                    part,
                    "inputs" if place == count else ("cell" if count == 1 else ("cell_fw", "cell_bw")[place]),
                )
        self.cells.require_built(call)

    def _apply_argument_scopes(self, call: ast.Call) -> None:
        index = self.index
        more: dict[str, ast.expr] = {}
        for functions, settings in self.graph.argument_scopes:
            more |= settings if index.api(call) in functions else {}
        stated = {item.arg for item in call.keywords}
        if missing := [
            f"{name}={variables.code_at(index, value, call)}"
            for name, value in more.items()
            if name not in stated
        ]:
            moves.replace(index, call, moves.with_keywords(index, call, *missing))

    def _needs_inlining(self, call: ast.Call, own: Effects, is_static: bool) -> bool:
        index, function = self.index, self.index.callee(call)
        assert function
        inner = effects_of(self.graph, call, {*call.args, *call.keywords})
        structural = self.structure(inner)
        if structural and self._can_hold_tapes(call, function, structural):
            self.graph.taped_helpers.add(function)
            structural = []
        if structural or any(value.kind in DISSOLVED for value in inner.values):
            return True
        kinds = {value.kind for value in own.values}
        is_nested = any(
            i.kind not in PER_RUN
            for v in own.values
            if v.kind is Kind.GROUP
            for i in (v.items or {}).values()
        )
        if is_nested or not kinds.isdisjoint({Kind.UPDATE, Kind.CELL, Kind.OPTIMIZER, Kind.AVERAGES}):
            return True
        if any(value.kind is Kind.GROUP and value.container not in ("list", "tuple") for value in own.values):
            return True
        computes = any(map(index.api, inner.calls)) or not kinds.isdisjoint(PER_RUN)
        is_local = isinstance(index.function(function), ast.FunctionDef) and bool(
            index.class_of(index.function(function))
        )
        return bool(
            computes and not is_static and (inner.impure or is_local or self._returns_container(function))
        )

    def _returns_container(self, function: ast.FunctionDef) -> bool:
        results = (origin(self.index, result) for result in returned(self.index, function))
        return any(
            isinstance(r, ast.Dict)
            or record_fields(self.index, r)
            or self.index.imported(getattr(r, "func", None)) == "builtins.dict"
            for r in results
        )

    def _can_hold_tapes(self, call: ast.Call, function: ast.FunctionDef, structural: list[ast.Call]) -> bool:
        """A tape inside a helper sees the whole history if the helper is given nothing but placeholders."""
        index = self.index
        given = [find(self.graph, value) for value in (index.bind(call, function) or {"": call}).values()]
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
            if not (
                moves.is_unconditional(index, gradient) and isinstance(statement, (ast.Assign, ast.Return))
            ):
                return False
        return True

    def get_variable(self, call: ast.Call) -> None:
        index, graph, statement = self.index, self.graph, self.index.statement(call)
        source, name = index.source_of[call], None
        if graph.needs_names:
            name = graph.built.names.scope.child(known(graph, variables.variable_arguments(call)["name"]))
            if name is None or (
                name not in graph.built.named
                and not (statement in graph.orders and moves.is_unconditional(index, call))
            ):
                raise Refusal(call, "a variable whose name is not known, in a program that looks names up")
        is_named = (
            isinstance(statement, ast.Assign)
            and statement.value is call
            and moves.is_simple(statement.targets[0])
        )
        key = index.key(statement.targets[0]) if is_named else None  # type: ignore[attr-defined]
        is_own = key and not isinstance(key[0], ast.ClassDef) and len(index.stores(key)) == 1
        if name and (shared := graph.built.named.get(name)):
            for part in (
                part for part in (*call.args, *(k.value for k in call.keywords)) if has_effect(index, part)
            ):
                moves.hoist(
                    index,
                    part.args[0] if index.api(part) == "constant_initializer" else part,  # type: ignore[attr-defined]
                    "unused",
                )
            text = variables.spell(graph, shared, call)
            if not is_own:
                moves.replace(index, call, text)
            moves.remove(index, statement)
            for use in index.loads(key):
                source.replace(use, text)
            raise Restart
        regularizer, text = variables.inherited(graph, call, "regularizer")
        if regularizer and not is_named:
            moves.hoist(index, call, names.identifier_for(name or "weights"))
        source.replace(call, variables.plain_variable(graph, call, name))
        if (
            is_own
            and key
            and name
            and "/" in name
            and (wish := names.identifier_for(name)) != key[1]
            and (
                index.identifier(statement.targets[0]).lower().rstrip("_0123456789") in wish.lower()  # type: ignore[attr-defined]
                or len(key[1]) < 4
            )
        ):
            fresh = index.fresh(wish, key[0])
            for use in index.uses[key]:
                source.replace(use, fresh)
        if regularizer:
            loss = variables.penalty(graph, regularizer, text, index.code(statement.targets[0]))  # type: ignore[attr-defined]
            source.insert(
                statement,
                [f'{index.tf(call)}.add_to_collection("regularization_losses", {loss})'],
                after=True,
            )
        if is_named and not regularizer and (following := self._next_variable(statement)):
            self.get_variable(following)
        raise Restart

    def _next_variable(self, statement: ast.stmt) -> ast.Call | None:
        """A `get_variable` that directly follows, and can be rewritten in the same reading."""
        index, graph, block = self.index, self.graph, self.index.block(statement)
        match block[block.index(statement) + 1 :]:
            case [ast.Assign([ast.Name()], ast.Call(_, [label, *_]) as call) as following, *_]:
                if index.api(call) != "get_variable" or statement not in graph.orders:
                    return None
                found, name = effects_of(graph, call), graph.built.names.scope.child(known(graph, label))
                earlier = {
                    index.key(s.targets[0])
                    for s in block
                    if isinstance(s, ast.Assign) and index.api(s.value) == "get_variable"
                }
                is_plain = not (
                    found.values or found.impure or names.keyword(call, "regularizer") or call.args[4:]
                )
                is_apart = (
                    earlier.isdisjoint(map(index.key, found.captured)) and name not in graph.built.named
                )
                labels = [
                    known(graph, s.value.args[0])  # type: ignore[attr-defined]
                    for s in block
                    if isinstance(s, ast.Assign) and index.api(s.value) == "get_variable" and s.value.args  # type: ignore[attr-defined]
                ]
                if (
                    is_plain
                    and is_apart
                    and labels.count(known(graph, label)) == 1
                    and (name or not graph.needs_names)
                ):
                    graph.orders[following] = graph.orders[statement]
                    return call
        return None

    def resolve_sizes(self, statement: ast.stmt, found: Effects) -> None:
        """A size that shapes a variable, or that Python works with, must be known before anything runs."""
        index, per_run = self.index, [n for n, value in found.reads.items() if value.kind in PER_RUN]
        asked = [node for node in per_run if shape_read(self._asking(node)[0])]
        if not asked or isinstance(statement, (ast.For, ast.While)):
            return
        makes = any(
            index.api(call) in names.MAKERS | names.PLACEHOLDERS or call in found.impure
            for call in found.calls
        )
        if isinstance(statement, ast.If):
            asked = [node for node in asked if index.is_inside(node, statement.test)]
        elif not makes and len(asked) < len(per_run):
            return
        edited = False
        for tensor in asked:
            for node in self._asking(tensor)[::-1]:
                if text := self._size_text(node, statement):
                    index.source_of[node].replace(
                        node,
                        moves.as_operand(ast.parse(text, mode="eval").body, text)
                        if isinstance(index.parents[node], (ast.BinOp, ast.UnaryOp, ast.Attribute))
                        else text,
                    )
                    edited = True
                    break
        if edited:
            raise Restart
        self._write_out_shape(statement)

    def _asking(self, tensor: ast.AST) -> list[ast.AST]:
        """`x.get_shape()`, and the ever larger expressions around it that may be sizes."""
        index = self.index
        found: list[ast.AST] = []
        for outer in index.ancestors(tensor):
            inner = found[-1] if found else tensor
            is_method = (
                isinstance(outer, ast.Attribute) and getattr(index.parents[outer], "func", None) is outer
            )
            is_wrapped = isinstance(outer, ast.Call) and index.identifier(outer.func) in (
                "int",
                "len",
                "get_shape",
                "as_list",
                "prod",
                "num_elements",
            )
            if not (is_wrapped or isinstance(outer, (ast.Attribute, ast.Subscript)) and outer.value is inner):
                break
            found += [] if is_method else [outer]
        return found or [tensor]

    def _size_text(self, node: ast.AST, statement: ast.stmt) -> str | None:
        size = self.shapes.size(node, Frame())
        if not size and (tensor := size_read(node)) and self._is_fan_in(statement, node, tensor):
            size = self.shapes.shape(tensor, Frame()).size(-1)
        if size:
            return None if size is OPEN else size.text(statement)
        is_list = names.method_name(node) == "as_list" or isinstance(getattr(node, "slice", None), ast.Slice)
        sizes = self.shapes.sizes(node, Frame()) if is_list else None
        is_shown = not isinstance(statement, ast.Assign) or not sizes or OPEN not in sizes
        return listed_text(sizes, statement) if is_shown else None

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

    def _write_out_shape(self, statement: ast.stmt) -> None:
        """Let each `shape[1]` ask for itself, where `shape = x.get_shape()` has sizes that are not known."""
        index = self.index
        if not (isinstance(statement, ast.Assign) and (tensor := shape_read(statement.value))):
            return
        target, text = statement.targets[0], index.code(statement.value)
        if isinstance(target, ast.Tuple) and all(isinstance(part, ast.Name) for part in target.elts):
            lines = [
                f"{index.code(part)} = {text}[{n}]"
                for n, part in enumerate(target.elts)
                if index.loads(index.key(part))
            ]
            index.source_of[statement].rewrite(statement, lines or ["pass"])
            raise Restart
        key = index.key(target)
        uses = index.loads(key) if isinstance(target, ast.Name) and len(index.stores(key)) == 1 else []
        last = max((use.lineno for use in uses), default=0)  # type: ignore[attr-defined]
        is_fixed = not any(statement.lineno < s.lineno < last for s in index.stores(index.key(tensor)))  # type: ignore[attr-defined]
        if uses and is_fixed and all(index.function(use) is index.function(statement) for use in uses):
            moves.remove(index, statement)
            for use in uses:
                index.source_of[use].replace(use, text)
            raise Restart


def label_of(index: Index, node: ast.AST) -> str:
    """A name for an item of a dict or of a record, from its key."""
    parent = index.parents[node]
    if isinstance(parent, ast.Dict) and node in parent.values:
        label = moves.constant(parent.keys[parent.values.index(node)])
    elif isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Subscript):
        label = moves.constant(parent.targets[0].slice)
    else:
        label = (
            parent.arg if isinstance(parent, ast.keyword) and not index.api(index.parents[parent]) else None
        )
    return names.identifier_for(label) if isinstance(label, str) and label else ""
