"""The first layer of the autograd: tapes, which note the ops that run on watched values."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

# Takes a gradient per output, and which inputs need one. Returns a gradient or None per input.
Backward = Callable[[list[Any], list[bool]], Sequence[Any]]


class Node(NamedTuple):
    outputs: Sequence[Any]
    inputs: Sequence[Any]
    backward: Backward
    takes_slices: bool


class Tape:
    """Records only while it is open, and only what follows from a watched value."""

    def __init__(self, watch_variables: bool = True) -> None:
        self.watch_variables = watch_variables
        self.nodes: list[Node] = []  # in the order they ran
        self.tracked: dict[int, Any] = {}  # holds the values, so that their ids stay theirs
        self.variables: dict[int, Any] = {}

    def watch(self, value: Any) -> None:
        self.tracked[id(value)] = value

    def watch_variable(self, variable: Any) -> None:
        self.tracked[id(variable)] = self.variables[id(variable)] = variable

    def clear(self) -> None:
        self.nodes, self.tracked, self.variables = [], {}, {}

    def __enter__(self) -> Tape:
        OPEN.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        OPEN.remove(self)


OPEN: list[Tape] = []


def record(
    outputs: Sequence[Any], inputs: Sequence[Any], backward: Backward, takes_slices: bool = False
) -> None:
    """Note an op on every open tape that tracks one of its inputs. The outputs must be new tensors."""
    for tape in OPEN:
        tracked = tape.tracked
        for value in inputs:
            if id(value) in tracked:
                tape.nodes.append(Node(outputs, inputs, backward, takes_slices))
                for output in outputs:
                    if output.dtype.is_differentiable:
                        tracked[id(output)] = output
                break


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Hide the block from every tape that is open."""
    hidden = OPEN[:]
    OPEN.clear()
    try:
        yield
    finally:
        OPEN[:0] = hidden
