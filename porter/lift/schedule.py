"""The order of a run's steps.

As in a deferred graph, a run computes all that it can, gradients included, before it changes anything. Only
what waits for an update, and reads what that changes, comes in a later phase.
"""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.errors import Refusal
from porter.lift.model import Graph, Kind, Step, Value
from porter.lift.updates import assignment, needed


class Schedule:
    def __init__(self, graph: Graph, steps: list[Step], fed: set[Value], place: ast.AST) -> None:
        self.graph, self.index, self.steps, self.fed, self.place = graph, graph.index, steps, fed, place
        self.phases: dict[Step, int] = {}
        self.awaits: dict[Step, set[Step]] = {}  # the updates that must have run before
        for step in steps:
            self._add(step)
        self._check_branches()
        self.updates = [self._ordered(phase) for phase in range(max(self.phases.values(), default=0) + 1)]

    def _steps_of(self, values: list[Value]) -> list[Step]:
        return [value.step for value in values if value.step in self.phases and value not in self.fed]

    def _add(self, step: Step) -> None:
        inputs, earlier = self._steps_of(step.inputs), self._steps_of(step.inputs + step.awaited)
        awaits = self.awaits[step] = {s for s in earlier if s.update}.union(
            *(self.awaits[s] for s in earlier)
        )
        is_whole = not isinstance(
            getattr(step.node, "value", step.node), (ast.Call, ast.BinOp, ast.UnaryOp, ast.Subscript)
        )
        is_several = len(step.writes) > 1 and not self.index.api(getattr(step.node, "value", None))
        if (
            (is_whole or is_several)
            and not step.update
            and len({frozenset(self.awaits[s]) for s in inputs}) > 1
        ):
            raise Refusal(
                step.node, "a statement that makes several tensors, of which only some may wait for an update"
            )
        phase = max(
            (self.phases[s] for s in (inputs if step.gradient and not step.update else earlier)), default=0
        )
        if step.gradient:
            self._check_gradient(step, phase)
        elif not step.update:
            phase = max(
                [phase, *(self.phases[u] + 1 for u in awaits if set(u.changes) & set(step.variables))]
            )
        self.phases[step] = phase

    def _check_gradient(self, step: Step, phase: int) -> None:
        history = [s for s in needed(step.inputs, self.fed, False) if s in self.phases]
        read = {variable for s in history for variable in s.variables if variable.trainable}
        is_split = any(self.phases[s] < phase and (s.variables or step.watched) for s in history)
        if is_split or any(self.phases[u] >= phase and read & set(u.changes) for u in self.awaits[step]):
            raise Refusal(step.node, "a gradient that is taken after an update of its variables")

    def _check_branches(self) -> None:
        """What a branch assigns at once, nothing else in the run may see."""
        for step in (step for step in self.steps if step.changes and not step.update):
            if any(
                set(step.changes) & {*other.variables, *other.changes}
                for other in self.steps
                if other is not step
            ):
                raise Refusal(step.node, "a branch that changes a variable which the same run uses elsewhere")

    def _operands(self, update: Step) -> set[Value]:
        """The variables that an update reads only when it is applied."""
        if isinstance(update.update, ast.ListComp):
            return set(update.variables)
        if not (parts := assignment(self.index, update.update)):  # type: ignore[arg-type]
            sources = {p for u, v in update.reads.items() if v.form != "tensor" for p in v.parts}
            return set(update.variables) - (sources if names.method_name(update.update) != "apply" else set())
        is_target_read = any(
            v in update.changes and not self.index.is_inside(u, parts[0]) for u, v in update.reads.items()
        )
        return set(update.variables) - (set() if is_target_read or update.closures else set(update.changes))

    def _ordered(self, phase: int) -> list[Step]:
        updates = [
            s
            for s in self.steps
            if s.update and self.phases[s] == phase and self.index.api(s.update) not in names.JOINS
        ]
        for place, update in enumerate(updates):
            changed = {
                v for other in updates[:place] if other not in self.awaits[update] for v in other.changes
            }
            if changed & self._operands(update):
                self._compute_first(update)
        return updates

    def is_unseen(self, update: Step) -> bool:
        """Whether no gradient can need what an update overwrites, so that it may come before them."""
        readers = (s for s in self.steps if not s.update and set(s.variables) & set(update.changes))
        is_copied = all(
            self.index.api(getattr(s.node, "value", None)) == "lifted.normalize_batch" for s in readers
        )
        return is_copied and not any(v.trainable for v in update.changes) and bool(approach(update.update))

    def _compute_first(self, update: Step) -> None:
        """An update that reads what another changes, in no set order, takes the values from before."""
        parts = assignment(self.index, update.update)  # type: ignore[arg-type]
        if isinstance(update.update, ast.ListComp) or names.method_name(update.update) == "apply":
            raise Refusal(self.place, "a run of several updates, whose order TensorFlow leaves open")
        for operand in parts[2] if parts else ():
            is_plain = (value := update.reads.get(operand)) and value.kind is not Kind.UPDATE
            if not is_plain and moves.constant(operand) is ...:
                if isinstance(update.node, ast.expr):
                    raise Refusal(self.place, "a run of several updates, whose order TensorFlow leaves open")
                moves.hoist(self.index, operand, f"new_{self.index.identifier(parts[0]) or 'value'}")  # type: ignore[index]


def approach(update: ast.AST | None) -> list[ast.expr]:
    """The variable, the value and the momentum of `assign_sub(v, (v - value) * (1 - momentum))`."""
    match update:
        case ast.Call(
            ast.Attribute(_, "assign_sub"),
            [
                variable,
                ast.BinOp(
                    ast.BinOp(same, ast.Sub(), value), ast.Mult(), ast.BinOp(ast.Constant(1), ast.Sub(), rate)
                ),
            ],
        ) if ast.dump(variable) == ast.dump(same):
            return [variable, value, rate]
    return []
