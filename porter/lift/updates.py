"""Gradients, optimizers and assignments: the steps that need a tape, or that change variables."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from porter.lift import listings, moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, shown
from porter.lift.forms import Forms
from porter.lift.holdings import holding
from porter.lift.index import Index
from porter.lift.known import find, known_text
from porter.lift.model import PER_RUN, Graph, Kind, Step, Trainer, Value
from porter.lift.text import walk

_IGNORED = "name gate_gradients aggregation_method colocate_gradients_with_ops"


def gradient_arguments(index: Index, call: ast.Call) -> tuple[ast.expr, ast.expr | None]:
    """What is differentiated, and by what."""
    if index.api(call) == "gradients":
        given = names.arguments(call, "ys xs grad_ys", _IGNORED)
        return given["ys"], given["xs"]
    given = step_arguments(call)
    return given["loss"], given.get("var_list")


def gradient_weights(index: Index, call: ast.Call) -> ast.expr | None:
    """The gradient that `tf.gradients` starts from, in the place of ones."""
    is_plain = index.api(call) == "gradients"
    return names.arguments(call, "ys xs grad_ys", _IGNORED).get("grad_ys") if is_plain else None


def step_arguments(call: ast.Call) -> dict[str, ast.expr]:
    orders = {"minimize": "loss global_step var_list", "compute_gradients": "loss var_list"}
    return names.arguments(call, orders.get(names.method_name(call), "grads_and_vars global_step"), _IGNORED)


def assignment(index: Index, call: ast.AST) -> tuple[ast.expr, str, list[ast.expr]] | None:
    """The variable, the way and the operands of `tf.assign(v, x)`, `v.assign(x)` or a scatter."""
    if not isinstance(call, ast.Call):
        return None
    if (name := index.api(call)) in names.ASSIGNS | names.SCATTERS:
        order = "ref value" if name in names.ASSIGNS else "ref indices updates"
        given = names.arguments(call, order, "name use_locking")
        return given["ref"], name, [given[part] for part in order.split()[1:]]
    if (name := names.method_name(call)) in names.ASSIGNS and not index.api(call) and not index.callee(call):
        return names.receiver(call), name, [names.arguments(call, "value", "name use_locking")["value"]]
    return None


def assignment_code(index: Index, call: ast.AST, code: Callable[[ast.AST], str]) -> str:
    variable, way, operands = assignment(index, call)  # type: ignore[misc]
    if way in names.ASSIGNS:
        return f"{code(variable)}.{way}({code(operands[0])})"
    return f"{index.tf(call)}.{way}({', '.join(map(code, [variable, *operands]))})"


def is_update(graph: Graph, call: ast.AST) -> bool:
    index, method = graph.index, names.method_name(call)
    if index.api(call):
        return isinstance(call, ast.Call) and index.api(call) in names.ASSIGNS | names.SCATTERS | names.JOINS
    if method == "apply":
        return names.uses(index, names.AVERAGES) and not index.callee(call)
    return method in ("minimize", "apply_gradients", "make_initializer") or bool(assignment(index, call))


def parts_in(graph: Graph, node: ast.AST) -> list[Value]:
    return [part for value in effects_of(graph, node).values for part in value.parts]


def are_separate(graph: Graph, copies: ast.ListComp) -> bool:
    """Assignments may run one after another if none reads what another writes."""
    index, loop = graph.index, copies.generators[0]
    if len(copies.generators) > 1 or not (parts := assignment(index, copies.elt)):
        return False
    is_zipped = index.imported(getattr(loop.iter, "func", None)) == "builtins.zip" and isinstance(
        loop.target, ast.Tuple
    )
    columns = list(zip(loop.target.elts, loop.iter.args)) if is_zipped else [(loop.target, loop.iter)]  # type: ignore[attr-defined]
    target = index.key(parts[0])
    own = [listed for name, listed in columns if target in map(index.key, walk(name))]
    if len(own) != 1 or holding(graph, parts[0]) != "tensor":
        return False
    changed = changed_by(graph, own[0])
    others = [*(listed for _, listed in columns if listed is not own[0]), *parts[2], *loop.ifs]
    return len(set(changed)) == len(changed) and not set(changed) & {
        p for node in others for p in parts_in(graph, node)
    }


def changed_by(graph: Graph, listed: ast.AST) -> list[Value]:
    """The variables that a list may hold. Pairs with gradients may hold any that is trained."""
    is_computed = any(v.kind in PER_RUN and v.holding for v in effects_of(graph, listed).values)
    return [v for v in graph.built.variables if v.trainable] if is_computed else parts_in(graph, listed)


def needed(values: list[Value], fed: set[Value] | None = None, with_awaited: bool = True) -> list[Step]:
    """The steps that some values depend on, in no order."""
    steps: dict[Step, None] = {}
    pending = list(values)
    while pending:
        value = pending.pop()
        if value.step and value not in (fed or ()) and value.step not in steps:
            steps[value.step] = None
            pending += value.step.inputs + (value.step.awaited if with_awaited else [])
    return list(steps)


def optimizer_name(index: Index, call: ast.Call) -> str:
    update = moves.target_name(index, index.statement(call))
    if (
        sum(names.is_optimizer(index.api(other)) for other in index.all(ast.Call)) > 1
        and "optimizer" not in update
    ):
        words = [
            w
            for w in update.split("_")
            if w not in ("op", "step", "train", "solver", "update", "opt", "optim")
        ]
        return "_".join([*filter(str.isalpha, words), "optimizer"])
    return "opt" if "optimizer" in update else "optimizer"


def _is_new_tensor(statement: ast.AST) -> bool:
    match statement:
        case ast.Assign([ast.Name() | ast.Attribute()], ast.Call() | ast.BinOp() | ast.UnaryOp()):
            return True
    return False


class Updates:
    def __init__(self, graph: Graph, step: Callable[..., Step]) -> None:
        self.index, self.graph, self.forms, self.step = graph.index, graph, Forms(graph), step

    def are_separate(self, copies: ast.ListComp) -> bool:
        return are_separate(self.graph, copies)

    def rate_of(self, call: ast.Call) -> Step | None:
        """The step that computes an optimizer's learning rate, if that changes from run to run."""
        index = self.index
        rate = next(iter(call.args), None) or names.keyword(call, "learning_rate")
        reads = effects_of(self.graph, call).reads
        moving = [
            u
            for u, v in reads.items()
            if not (v.kind is Kind.CONSTANT or (v.kind is Kind.VARIABLE and u is rate))
        ]
        for use in (use for use in moving if not (rate and index.is_inside(use, rate))):
            raise Refusal(use, f"{shown(use)}, an optimizer's setting that is a node")
        if rate is None or not moving:
            return None
        if not find(self.graph, rate):
            moves.hoist(index, rate, "learning_rate")
        self.graph.edits.append(partial(index.source_of[call].replace, rate, "0.0"))
        return self.step(rate, effects_of(self.graph, rate))

    def _optimizer_of(self, call: ast.Call) -> Value:
        owner = names.receiver(call)
        if isinstance(owner, ast.Call):
            moves.hoist(self.index, owner, optimizer_name(self.index, call))
        value = find(self.graph, owner)
        if value is None or value.kind is not Kind.OPTIMIZER:
            raise Refusal(owner, f"the optimizer {shown(owner)}, which is not one of `tf.train`'s")
        return value

    def gradient(self, node: ast.AST, found: Effects) -> Step | None:
        """The step of a statement or a fetch that takes a gradient."""
        index, graph = self.index, self.graph
        call = getattr(node, "value", None) if isinstance(node, ast.stmt) else node
        call = call.value if isinstance(call, ast.Subscript) else call
        is_plain = index.api(call) == "gradients"
        if not isinstance(call, ast.Call) or not (
            is_plain or names.method_name(call) in ("compute_gradients", "minimize")
        ):
            return None
        target, sources = gradient_arguments(index, call)
        optimizer = None if is_plain else self._optimizer_of(call)
        if not find(graph, target):
            if not isinstance(node, ast.stmt):
                raise Refusal(target, f"a gradient of {shown(target)}, which has no name")
            moves.hoist(index, target, "objective")
        if weights := gradient_weights(index, call):
            if isinstance(node, ast.stmt) and not find(graph, weights) and not moves.is_simple(weights):
                moves.hoist(index, weights, "upstream")
            if any(getattr(find(graph, part), "form", None) != "tensor" for part in (target, weights)):
                raise Refusal(weights, "a `grad_ys` that is not one tensor")
        if sources is None:
            self._list_sources(call, target, optimizer)  # type: ignore[arg-type]
        assert sources
        self._spell_sources(sources)
        form = self.forms.held_variables(sources)
        if (
            form in ("list", "dict")
            and optimizer
            and not moves.is_simple(sources)
            and not find(graph, sources)
            and isinstance(node, ast.stmt)
        ):
            self._name_sources(
                call,
                sources,
                index.code(sources)
                if isinstance(sources, (ast.List, ast.ListComp, ast.BinOp))
                else f"list({index.code(sources)})",
                optimizer,
            )
        step = self.step(node, found, (call,))
        step.gradient = call
        if form not in ("tensor", "list"):
            parts = [find(graph, part) for part in getattr(sources, "elts", [sources])]
            if not is_plain or not all(part and part.form == "tensor" for part in parts):
                raise Refusal(
                    sources, f"a gradient by {shown(sources)}, which is not a plain list of tensors"
                )
        for use, value in found.reads.items():
            is_trained = value.kind is Kind.VARIABLE and all(part.trainable for part in value.parts)
            if index.is_inside(use, sources) and not is_trained:
                if value.kind not in (*PER_RUN, Kind.CONSTANT) or value.is_folded:
                    raise Refusal(
                        use, f"a gradient by {shown(use)}, which is not trainable, or feeds other constants"
                    )
                if value.step and not _is_new_tensor(value.step.node):
                    raise Refusal(
                        use, f"a gradient by {shown(use)}, which may have been used before it got its name"
                    )
                step.watched[use] = value
        return step

    def _spell_sources(self, sources: ast.expr) -> None:
        """Write out a group of tensors that a gradient is taken by."""
        inner = (
            sources.args[0]  # type: ignore[attr-defined]
            if self.index.imported(getattr(sources, "func", None)) == "builtins.list"
            else sources
        )
        holder = names.receiver(inner) if names.method_name(inner) == "values" else inner
        if (group := find(self.graph, holder)) and group.kind is Kind.GROUP and moves.is_simple(holder):
            moves.replace(
                self.index,
                sources,
                f"[{', '.join(f'{self.index.code(holder)}[{key!r}]' for key in group.items or ())}]",
            )

    def _list_sources(self, call: ast.Call, loss: ast.expr, optimizer: Value) -> None:
        """Say which variables an optimizer trains. One that the loss does not read gets no update."""
        graph = self.graph
        chosen = [variable for variable in graph.built.variables if variable.trainable]
        if names.method_name(call) == "minimize":
            read = self._read_by(find(graph, loss))
            chosen = [variable for variable in chosen if variable in read]
        elif any(variable.form != "tensor" for variable in chosen) and len(chosen) > 1:
            graph.kept_loops = True
            raise Refusal(call, "`compute_gradients`, in a program that makes variables in a loop")
        if not chosen:
            raise Refusal(call, "an optimizer with nothing to train")
        whole = [
            v for v in graph.values.values() if v.kind is Kind.VARIABLE and v.form != "tensor" and v.is_whole
        ]
        for container in whole if names.method_name(call) == "minimize" else ():
            if set(container.parts) <= set(chosen) and len(container.parts) > 1:
                at = chosen.index(container.parts[0])
                chosen = [*chosen[:at], container, *(v for v in chosen[at:] if v not in container.parts)]
        self._name_sources(
            call, names.keyword(call, "var_list"), listings.listed(graph, chosen, call), optimizer, chosen
        )

    def _read_by(self, value: Value | None) -> set[Value]:
        return {v for step in needed([value] if value else [], None, False) for v in step.variables}

    def _name_sources(
        self,
        call: ast.Call,
        given: ast.expr | None,
        text: str,
        optimizer: Value,
        chosen: list[Value] | None = None,
    ) -> None:
        """The list stands before the optimizer if it can, so that the optimizer can be given it."""
        index, source, statement, orders = (
            self.index,
            self.index.source_of[call],
            self.index.statement(call),
            self.graph.orders,
        )
        maker = index.statement(optimizer.node)
        block, is_settled = index.block(statement), False
        if maker in block:
            between = block[block.index(maker) + 1 : block.index(statement)]
            makers = (index.statement(part.node) for v in chosen or () for part in v.parts)
            is_settled = not between or bool(
                chosen
                and all(orders.get(s, len(orders)) < orders[maker] for s in makers)
                and all(v.form == "tensor" and not v.derived for v in chosen)
            )
        stem = optimizer.label.strip("_").removesuffix("optimizer").removesuffix("opt")
        name = index.fresh(f"{stem}params" if stem.endswith("_") else "params", index.function(call))
        source.insert(maker if is_settled else statement, [f"{source.tag(statement)}{name} = {text}"])
        if given:
            moves.replace(index, given, name)
        moves.replace(index, call, moves.with_keywords(index, call, f"var_list={name}"))

    def update(self, node: ast.AST, call: ast.expr, found: Effects) -> Step | None:
        """The step of a statement or a fetch that changes state, or only waits for others."""
        index, graph, method = self.index, self.graph, names.method_name(call)
        if isinstance(call, ast.ListComp) and is_update(graph, call.elt):
            if not are_separate(graph, call):
                raise Refusal(call, "a list of assignments that may depend on each other")
            step, loop = self.step(node, found, (call.elt,)), call.generators[0]
            target = index.key(assignment(index, call.elt)[0])  # type: ignore[index]
            columns = zip(getattr(loop.target, "elts", ()), getattr(loop.iter, "args", ()))
            step.changes = changed_by(
                graph,
                next(
                    (
                        c
                        for n, c in columns
                        if index.key(n) == target and index.identifier(loop.iter.func) == "zip"  # type: ignore[attr-defined]
                    ),
                    loop.iter,
                ),
            )
        elif not isinstance(call, ast.Call) or not is_update(graph, call):
            return None
        elif index.api(call) in names.JOINS:
            step = self._join(node, call)
        elif parts := assignment(index, call):
            variable = (
                parts[0].value
                if isinstance(parts[0], ast.Subscript) and holding(graph, parts[0]) is None
                else parts[0]
            )
            if self.forms.held_variables(variable) != "tensor":
                raise Refusal(
                    call, f"an assignment to {shown(parts[0])}, which is not known to be a variable"
                )
            step = self.step(node, found, (call,))
            step.changes = parts_in(graph, variable)
        elif method == "apply":
            step = self._averaging(node, call, found)
        elif method == "make_initializer":
            step = self.step(node, found, (call,))
            step.changes = [find(graph, names.receiver(call))]  # type: ignore[list-item]
        else:
            step = self._training(node, call, found)
        step.update = call
        graph.steps.append(step)
        return step

    def _join(self, node: ast.AST, call: ast.Call) -> Step:
        step = self.step(node, Effects())
        step.after = step.after + self.awaited(call.args)
        return step

    def awaited(self, parts: list[ast.expr]) -> list[Value]:
        """The values in the arguments of `tf.group` or `tf.control_dependencies`."""
        found: list[Value] = []
        for part in parts:
            match part:
                case _ if value := find(self.graph, part):
                    found += [leaf for leaf in value.leaves() if leaf.kind in (Kind.NODE, Kind.UPDATE)]
                    if any(leaf.kind is Kind.INITIALIZER for leaf in value.leaves()):
                        raise Refusal(part, "an initializer that runs with other nodes")
                case ast.List(items) | ast.Tuple(items):
                    found += self.awaited(items)
                case ast.Starred(inner):
                    found += self.awaited([inner])
                case ast.BinOp(left, ast.Add(), right) if isinstance(left, ast.List) or isinstance(
                    right, ast.List
                ):
                    found += self.awaited([left, right])
                case _:
                    moves.hoist(self.index, part, "update")
        return found

    def _training(self, node: ast.AST, call: ast.Call, found: Effects) -> Step:
        graph, optimizer, given = self.graph, self._optimizer_of(call), step_arguments(call)
        counter = given.get("global_step")
        if counter and self.forms.held_variables(counter) != "tensor":
            raise Refusal(call, "a global step that is not a variable")
        step = self.gradient(node, found) or self.step(node, found, (call,))
        if step.gradient:
            variables, losses = parts_in(graph, given["var_list"]), [find(graph, given["loss"])]
        else:
            takers = [s for s in needed(step.inputs, None, False) if s.gradient and not s.watched]
            pairs = [gradient_arguments(self.index, taker.gradient) for taker in takers]  # type: ignore[arg-type]
            variables = [
                p
                for s, (_, xs) in zip(takers, pairs)
                for u, v in s.reads.items()
                if self.index.is_inside(u, xs)
                for p in v.parts
            ]
            losses = [s.reads[ys] for s, (ys, _) in zip(takers, pairs)]
            variables = variables if takers else step.variables
        read = set().union(*map(self._read_by, losses))
        trained = [v for v in dict.fromkeys(variables) if v in read or not losses]
        step.changes = [
            *(
                variables
                if step.gradient
                else [v for v in graph.built.variables if v.trainable or v in step.variables]
            ),
            optimizer,
        ]
        step.changes += parts_in(graph, counter) if counter else []
        if optimizer.rate:
            step.reads |= optimizer.rate.reads
        step.held += [
            value for value in effects_of(graph, optimizer.node).values if value.kind is Kind.VARIABLE
        ]
        scopes = graph.built.names
        prefix = scopes.scope.name and f"{scopes.scope.name}/"
        graph.built.trainers.append(
            Trainer(optimizer, trained, prefix, scopes.op_scope, len(graph.built.variables))
        )
        return step

    def _averaging(self, node: ast.AST, call: ast.Call, found: Effects) -> Step:
        """`ema.apply` also stays where it is, as its first call makes the averages."""
        graph, index, built = self.graph, self.index, self.graph.built
        averages, listed = (
            find(graph, names.receiver(call)),
            names.arguments(call, "var_list").get("var_list"),
        )
        if listed is None:
            moves.replace(
                index, call, moves.with_keywords(index, call, f"{index.tf(call)}.trainable_variables()")
            )
        if not (averages and averages.kind is Kind.AVERAGES and isinstance(node, ast.stmt)):
            raise Refusal(call, f"{shown(call.func)} in this place")
        if self.forms.held_variables(listed) != "list":
            raise Refusal(listed, "a moving average of tensors that are not variables")
        if not find(graph, listed):
            moves.hoist(index, listed, "averaged")
        step = self.step(node, found, (call,))
        title = known_text(
            graph,
            names.keyword(averages.node, "name") or ast.Constant("ExponentialMovingAverage"),  # type: ignore[arg-type]
        )
        for variable in parts_in(graph, listed):
            template = (
                "{0}.average({1})" if variable.form == "tensor" else "[{0}.average(item) for item in {1}]"
            )
            if variable.form == "dict" or any(variable is shadow.derived[1][1] for shadow in averages.parts):  # type: ignore[index]
                raise Refusal(call, "a variable that is averaged twice, or that is made in a loop")
            shadow = Value(
                Kind.VARIABLE,
                (call, f"{variable.label}_average"),
                listed,
                variable.form,
                holding=variable.holding,
            )
            shadow.derived, shadow.trainable, shadow.is_random = (
                (template, [averages, variable]),
                False,
                variable.is_random,
            )
            shadow.name = variable.name and title and built.names.scope.child(f"{variable.name}/{title}")
            shadow.parts = [shadow]
            averages.parts.append(shadow)
            built.variables.append(shadow)
            step.changes.append(shadow)
        step.held += [
            value for value in effects_of(graph, averages.node).values if value.kind is Kind.VARIABLE
        ]
        step.stays_too = True
        return step
