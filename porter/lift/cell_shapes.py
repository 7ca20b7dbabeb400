"""The shapes that recurrent cells and their loops give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from porter.lift.nests import Call, Many, Nest, first_of
from porter.lift.sizes import Shape, Size, folded, number


@dataclass
class CellShape(Shape):
    """A cell, whose one size is that of its output."""

    state: Callable[[Size | None, Any], Nest] = lambda *_: None


def cell_of(call: Call, count: int) -> Nest:
    units = call.size(0, "num_units")

    def state(batch: Size | None, dtype: Any) -> Nest:
        return [Shape([batch, units], dtype=dtype)] * 2 if count == 2 else Shape([batch, units], dtype=dtype)

    return CellShape([units], state=state)


def stack_of(call: Call) -> Nest:
    cells = call.nest(0, "cells")
    if not isinstance(cells, list) or not all(isinstance(cell, CellShape) for cell in cells):
        return None
    return CellShape(cells[-1].sizes, state=lambda *given: [cell.state(*given) for cell in cells])


def recurrence_of(call: Call, directions: int, is_listed: bool) -> Nest:
    cells, x = [call.nest(n, "-") for n in range(directions)], call.nest(directions, "-")
    if not all(isinstance(cell, CellShape) for cell in cells):
        return None
    step = first_of(x).of_rank(2 if is_listed else 3)
    batch = step.size(0 if is_listed or not call.constant(-1, "time_major") else 1)
    outputs = [step.ending_in(first_of(cell).size(-1)) for cell in cells]
    states = [cell.state(batch, step.dtype) for cell in cells]  # type: ignore[union-attr]
    if not is_listed:
        return [outputs[0], states[0]] if directions == 1 else [outputs, states]
    count = number(len(x)) if isinstance(x, list) else getattr(x, "count", None)
    return [Many(step.ending_in(folded([output.size(-1) for output in outputs], "+")), count), *states]
