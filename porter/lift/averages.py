"""A moving average of tensors, spelled as variables that start at zero and their updates."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import find
from porter.lift.model import PER_RUN, Graph, Kind
from porter.lift.shapes import Frame, Shapes, listed_text


def lower_tensor_averages(graph: Graph, shapes: Shapes, call: ast.Call, statement: ast.stmt) -> None:
    """`statement` is the one that first reaches `call`. Return if that averages no tensors."""
    index, averages = graph.index, find(graph, names.receiver(call))
    listed = getattr(call.args[0], "elts", ()) if len(call.args) == 1 else ()
    values = [find(graph, item) for item in listed]
    if not (averages and averages.kind is Kind.AVERAGES and any(v and v.kind in PER_RUN for v in values)):
        return
    assert isinstance(averages.node, ast.Call)
    decay, tf = names.arguments(averages.node, "decay")["decay"], index.tf(call)
    function, source = index.function(statement), index.source_of[call]
    is_plain = moves.constant(decay) is not ... or (
        moves.is_simple(decay) and len(index.stores(index.key(decay))) == 1
    )
    if (
        not is_plain
        or index.function(averages.node) is not function
        or names.uses(index, "float64", "float16")
    ):
        raise Refusal(call, "a moving average of tensors, whose decay or dtype is not plain")
    shadows, updates = {}, []
    for item, value in zip(listed, values):
        shape = listed_text(shapes.shape(item, Frame()).sizes, statement)
        if not (value and value.kind in PER_RUN and shape) or "None" in shape:
            raise Refusal(item, f"a moving average of {shown(item)}, whose shape is not known")
        name = shadows[index.key(item)] = index.fresh(f"{value.label}_average", function)
        source.insert(
            statement, [f"{name} = {tf}.Variable({tf}.zeros({shape}), trainable=False, full_name=None)"]
        )
        updates.append(
            f"{tf}.assign_sub({name}, ({name} - {index.code(item)}) "
            f"* (1 - {moves.as_operand(decay, index.code(decay))}))"
        )
    for use in index.loads(averages.key):
        asking = index.parents[index.parents[use]]
        name = shadows.get(index.key(next(iter(getattr(asking, "args", ())), None)), "")
        if asking is not call and not (
            names.method_name(asking) == "average" and name and index.is_inside(use, function)
        ):
            raise Refusal(use, f"{shown(index.parents[use])}, of a moving average of tensors")
        source.replace(asking, f"{tf}.group({', '.join(updates)})" if asking is call else name)
    moves.remove(index, index.statement(averages.node))
    raise Restart
