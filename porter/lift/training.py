"""Gradients, optimizers and assignments: the steps that need a tape, or that change variables."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from porter.lift import moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.index import Index
from porter.lift.model import Graph, Kind, Step, Value
from porter.lift.simplifying import Simplifier
from porter.lift.text import wrapped

_IGNORED = "name gate_gradients aggregation_method colocate_gradients_with_ops"


def gradient_arguments(index: Index, call: ast.Call) -> tuple[ast.expr, ast.expr | None]:
    """What is differentiated, and by what."""
    if index.api(call) == "gradients":
        given = names.arguments(call, "ys xs", _IGNORED)
        return given["ys"], given["xs"]
    given = (
        minimize_arguments(call)
        if names.method_name(call) == "minimize"
        else names.arguments(call, "loss var_list", _IGNORED)
    )
    return given["loss"], given.get("var_list")


def minimize_arguments(call: ast.Call) -> dict[str, ast.expr]:
    return names.arguments(call, "loss global_step var_list", _IGNORED)


def assignment(index: Index, call: ast.AST) -> tuple[ast.expr, str, ast.expr] | None:
    """The variable, the method and the value of `tf.assign(v, x)` or `v.assign(x)`."""
    if not isinstance(call, ast.Call):
        return None
    if (name := index.api(call)) in names.ASSIGNS:
        given = names.arguments(call, "ref value", "name use_locking")
        return given["ref"], name, given["value"]
    if (name := names.method_name(call)) in names.ASSIGNS and len(call.args) == 1:
        return names.receiver(call), name, names.arguments(call, "value", "name use_locking")["value"]
    return None


def needed(values: list[Value], fed: set[Value]) -> list[Step]:
    """The steps that some values depend on, in no order."""
    steps: dict[Step, None] = {}
    pending = list(values)
    while pending:
        value = pending.pop()
        if value.step and value not in fed and value.step not in steps:
            steps[value.step] = None
            pending += value.step.inputs
    return list(steps)


def _is_new_tensor(statement: ast.AST) -> bool:
    match statement:
        case ast.Assign([ast.Name() | ast.Attribute()], ast.Call() | ast.BinOp() | ast.UnaryOp()):
            return True
    return False


class Training:
    def __init__(self, index: Index, graph: Graph, simplifier: Simplifier, step: Callable[..., Step]) -> None:
        self.index, self.graph, self.simplifier, self.step = index, graph, simplifier, step
        self.value = simplifier.value

    def has_listed(self, variables: Value) -> bool:
        return any(variables in step.variables for step in self.graph.steps)

    def optimizer(self, call: ast.Call) -> Step | None:
        """Return the step that computes the learning rate, if that changes from run to run."""
        index = self.index
        rate = next(iter(call.args), None) or next(
            (k.value for k in call.keywords if k.arg == "learning_rate"), None
        )
        reads = effects_of(index, self.graph, call).reads
        for use, value in reads.items():
            is_fixed = value.kind is Kind.CONSTANT or (value.kind is Kind.VARIABLE and use is rate)
            if not is_fixed and not (rate and index.is_inside(use, rate)):
                raise Refusal(use, f"{shown(use)}, an optimizer's setting that is a node")
        if rate is None or all(
            v.kind is Kind.CONSTANT or (v.kind is Kind.VARIABLE and u is rate) for u, v in reads.items()
        ):
            return None
        self.graph.edits.append(partial(index.source_of[call].replace, rate, "0.0"))
        return self.step(rate, effects_of(index, self.graph, rate))

    def _optimizer_of(self, call: ast.Call) -> Value:
        owner = names.receiver(call)
        if isinstance(owner, ast.Call):
            moves.hoist(self.index, owner, self.simplifier.optimizer_name(call))
        value = self.value(owner)
        if value is None or value.kind is not Kind.OPTIMIZER:
            raise Refusal(owner, f"the optimizer {shown(owner)}, which is not one of `tf.train`'s")
        return value

    def gradient(self, node: ast.AST, found: Effects) -> Step | None:
        """The step of a statement or a fetch that takes a gradient."""
        index = self.index
        call = getattr(node, "value", None) if isinstance(node, ast.stmt) else node
        call = call.value if isinstance(call, ast.Subscript) else call
        is_gradient = index.api(call) == "gradients" or names.method_name(call) in (
            "compute_gradients",
            "minimize",
        )
        if not isinstance(call, ast.Call) or not is_gradient:
            return None
        target, sources = gradient_arguments(index, call)
        if index.api(call) != "gradients":
            optimizer = self._optimizer_of(call)
        if not self.value(target):
            if not isinstance(node, ast.stmt):
                raise Refusal(target, f"a gradient of {shown(target)}, which has no name")
            moves.hoist(index, target, "objective")
        if sources is None:
            self._list_sources(call, target, optimizer)
        assert sources
        step = self.step(node, found, (call,))
        step.gradient = call
        if not self.simplifier.forms.held_variables(sources):
            parts = [self.value(part) for part in getattr(sources, "elts", [sources])]
            if index.api(call) != "gradients" or not all(part and part.form == "tensor" for part in parts):
                raise Refusal(
                    sources, f"a gradient by {shown(sources)}, which is not a plain list of tensors"
                )
        for use, value in found.reads.items():
            if index.is_inside(use, sources) and not (
                value.kind is Kind.VARIABLE and all(p.trainable for p in value.parts)
            ):
                if value.kind is Kind.VARIABLE or value.is_folded:
                    raise Refusal(
                        use, f"a gradient by {shown(use)}, which is not trainable, or feeds other constants"
                    )
                if value.step and not _is_new_tensor(value.step.node):
                    raise Refusal(
                        use, f"a gradient by {shown(use)}, which may have been used before it got its name"
                    )
                step.watched[use] = value
        return step

    def _list_sources(self, call: ast.Call, loss: ast.expr, optimizer: Value) -> None:
        """Say which variables an optimizer trains. One that the loss does not read gets no update."""
        index, source, statement = self.index, self.index.source_of[call], self.index.statement(call)
        chosen = [variable for variable in self.graph.variables if variable.trainable]
        if names.method_name(call) == "minimize":
            read = {variable for step in needed([self.value(loss)], set()) for variable in step.variables}  # type: ignore[list-item]
            chosen = [variable for variable in chosen if variable in read]
        elif any(variable.form != "tensor" for variable in chosen) and len(chosen) > 1:
            raise Refusal(call, "`compute_gradients`, in a program that keeps variables in containers")
        if not chosen or any(keyword.arg == "var_list" for keyword in call.keywords):
            raise Refusal(call, "an optimizer with nothing to train")
        spellings = {"tensor": "{}", "list": "*{}", "dict": "*{}.values()"}
        items = [
            spellings[variable.form].format(self.simplifier.spell(variable, call)) for variable in chosen
        ]
        maker, function = index.statement(optimizer.node), index.function(call)
        are_made = all(
            self.graph.orders[index.statement(s)] < self.graph.orders[maker]
            for v in chosen
            for s in index.stores(v.key)
            if index.statement(s) in self.graph.orders
        )
        is_settled = are_made and all(
            v.form == "tensor" or self.graph.orders[maker] + 1 == self.graph.orders[statement] for v in chosen
        )
        place = maker if is_settled and index.parents[maker] is index.parents[statement] else statement
        name = index.fresh("params", function)
        listed = wrapped(f"{name} = [", items, "]", place.col_offset)
        if len(chosen) == 1 and chosen[0].form == "dict":
            listed = f"{name} = list({items[0][1:]})"
        source.insert(place, [source.tag(statement) + listed])
        moves.replace(index, call, f"{index.code(call)[:-1].rstrip().removesuffix(',')}, var_list={name})")

    def update(self, statement: ast.Assign, found: Effects) -> Step | None:
        index, call = self.index, statement.value
        method = names.method_name(call)
        if method in ("minimize", "apply_gradients"):
            assert isinstance(call, ast.Call)
            optimizer = self._optimizer_of(call)
            given = (
                minimize_arguments(call)
                if method == "minimize"
                else names.arguments(call, "grads_and_vars global_step")
            )
            if (
                "global_step" in given
                and self.simplifier.forms.held_variables(given["global_step"]) != "tensor"
            ):
                raise Refusal(call, "a global step that is not a variable")
            step = self.gradient(statement, found) or self.step(statement, found, (call,))
            if optimizer.rate:
                if optimizer.rate.function is not step.function and not index.class_of(step.function):
                    raise Refusal(call, "an optimizer that another function made")
                step.reads |= optimizer.rate.reads
                step.captured += optimizer.rate.captured
            if scopes := self.simplifier.scopes:
                self.graph.update_scopes.append(scopes.stack[-1].path or "beta")
        elif parts := assignment(index, call):
            if self.simplifier.forms.held_variables(parts[0]) != "tensor":
                raise Refusal(
                    call, f"an assignment to {shown(parts[0])}, which is not known to be a variable"
                )
            step = self.step(statement, found, (call,))
        elif isinstance(call, ast.ListComp) and (parts := assignment(index, call.elt)):
            self._require_separate(call, parts[0], found)
            step = self.step(statement, found, (call.elt,))
        else:
            return None
        step.is_update = True
        self.graph.steps.append(step)
        self.graph.removed.add(statement)
        return step

    def _require_separate(self, copies: ast.ListComp, target: ast.expr, found: Effects) -> None:
        """Assignments may run one after another if none reads what another writes."""
        match copies.generators:
            case [
                ast.comprehension(
                    ast.Tuple([ast.Name(a), ast.Name(b)]), ast.Call(ast.Name("zip"), [x, y]), []
                )
            ]:
                first, second = self.value(x), self.value(y)
                are_lists = all(v and v.kind is Kind.VARIABLE and v.form == "list" for v in (first, second))
                others = [
                    v for use, v in found.reads.items() if use not in (x, y) and v.kind is Kind.VARIABLE
                ]
                if first and second and are_lists and not others and not found.inner_reads:
                    parts = [*first.parts, *second.parts]
                    if len(set(parts)) == len(parts) and ast.unparse(target) in (a, b):
                        return
        raise Refusal(copies, "a list of assignments that may depend on each other")
