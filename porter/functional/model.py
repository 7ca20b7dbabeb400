"""What is known of a functional model once its code has been read."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from porter.support.plain.keras.depths import by_depth


@dataclass(eq=False)
class Layer:
    code: ast.expr  # the call that makes it, or the name that holds it
    kind: str  # the name of Keras's class, or "" for any other layer or model
    arguments: dict[str, ast.expr] = field(default_factory=dict)
    owner: Network | None = None  # the model whose class makes it
    loop: Loop | None = None  # the loop that makes one such layer in each round

    @property
    def is_named(self) -> bool:
        return not isinstance(self.code, ast.Call)

    @property
    def keras_name(self) -> str:
        """The name that the program gave it, if that is written out."""
        name = getattr(self.arguments.get("name"), "value", "")
        return name if isinstance(name, str) else ""


@dataclass(eq=False)
class Step:
    """An input, an op, or one call of a layer."""

    node: ast.expr
    before: list[Tensor]
    layer: Layer | None = None
    inlined: bool = False  # a layer that `call` writes as a plain expression
    is_one: bool = True  # whether Keras surely counts it as one layer

    @property
    def is_input(self) -> bool:
        return self.layer is not None and self.layer.kind == "Input"

    @property
    def kept(self) -> Layer | None:
        return None if self.inlined or self.is_input else self.layer


def ancestors(step: Step) -> set[Step]:
    found, pending = set[Step](), [step]
    while pending:
        new = {tensor.step for tensor in pending.pop().before} - found
        found |= new
        pending += new
    return found


def is_chain(steps: list[Step]) -> bool:
    return all(earlier in ancestors(later) for earlier, later in itertools.pairwise(steps))


@dataclass(eq=False)
class Tensor:
    step: Step
    rank: int | None = None
    is_part: bool = False  # whether it was unpacked from the step's result


# A symbolic tensor, or a list or dict of them. What is read off a static shape is an empty list.
Flow: TypeAlias = Tensor | list[Any] | dict[str, Any]


def tensors_of(flow: Flow) -> Iterator[Tensor]:
    if isinstance(flow, Tensor):
        yield flow
    else:
        for item in (flow[key] for key in sorted(flow)) if isinstance(flow, dict) else flow:
            yield from tensors_of(item)


@dataclass(eq=False)
class Loop:
    """A `for` that stacks layers on one tensor. The steps of one round stand for all."""

    statement: ast.For
    steps: list[Step]
    start: Tensor  # what a round begins with
    end: Tensor

    @property
    def layers(self) -> list[Layer]:
        return [step.kept for step in self.steps if step.kept and step.kept.loop]

    @property
    def variables(self) -> set[str]:
        return {node.id for node in ast.walk(self.statement.target) if isinstance(node, ast.Name)}


def targets_of(statement: Any) -> list[ast.expr]:
    if isinstance(statement, ast.For):
        return [target for inner in statement.body for target in targets_of(inner)]
    return [statement.target] if isinstance(statement, ast.AugAssign) else statement.targets


@dataclass(eq=False)
class Line:
    """A statement of the graph, or the one that makes a model of it."""

    statement: ast.stmt
    input_name: str = ""  # each Input of a statement is a line of its own
    needs: list[Line] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    loop: Loop | None = None

    @property
    def column(self) -> int:
        return self.steps[0].node.col_offset if self.steps else 0

    def with_needs(self) -> set[Line]:
        found, pending = {self}, [self]
        while pending:
            new = set(pending.pop().needs) - found
            found |= new
            pending += new
        return found


@dataclass(eq=False)
class Network:
    call: ast.Call
    arguments: dict[str, ast.expr]
    line: Line  # whose steps and needs are those of the outputs
    inputs: Flow
    outputs: Flow
    input_lines: set[Line]
    is_compiled: bool = False
    has_keyed_outputs: bool = False  # whether its losses or targets come in dicts
    is_fed: bool = False  # by `fit` or its like, so that its class is a Keras model, which conforms its data
    may_get_keys: bool = False  # whether some data may go by the inputs' names
    takes: str = ""  # its data: "list" for inputs in order, or "dict" for inputs by name
    is_nested: bool = False
    builds: bool = False  # whether it is the first to call some layer
    lookups: dict[ast.expr, tuple[ast.expr, Layer]] = field(default_factory=dict)  # with the model's code

    @property
    def lines(self) -> list[Line]:
        return sorted(
            self.line.with_needs() - {self.line}, key=lambda line: (line.statement.lineno, line.column)
        )

    @property
    def steps(self) -> list[Step]:
        return [step for line in (*self.lines, self.line) for step in line.steps]

    @property
    def loops(self) -> list[Loop]:
        return [line.loop for line in self.lines if line.loop]

    def _by_depth(self) -> tuple[list[Step], dict[Step, int]]:
        ends = (tensor.step for tensor in tensors_of(self.outputs))
        return by_depth(ends, lambda s: [t.step for t in s.before], lambda s: s.layer or s)

    def in_keras_order(self) -> list[Step]:
        """The first step of each layer or op, as `model.layers` has them."""
        return list(self._by_depth()[1])

    def as_keras_runs(self) -> list[Step]:
        return self._by_depth()[0]

    @property
    def layers(self) -> list[Layer]:
        return [step.kept for step in self.in_keras_order() if step.kept]
