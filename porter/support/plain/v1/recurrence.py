"""Running a cell over time: dynamic_rnn, static_rnn and their bidirectional forms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from .. import nest
from ..graph.control import Block, _enclosing, _row, parameter
from ..graph.nodes import Node, part_of
from ..graph.scopes import get_variable_scope, variable_scope
from ..graph.state import is_building
from ..graph.statics import Blank, Static, declared, sampled
from ..keras.host import Tensor
from . import ops
from .calls import converted, fused, shaped_like
from .cells import RNNCell


def _swapped(value: Any) -> Any:
    return ops.transpose(value, [1, 0, *range(2, len(value.shape))])


def _start(cell: Any, initial_state: Any, first_input: Any, batch_axis: int, dtype: Any) -> Any:
    if initial_state is not None:
        return nest.map_structure(converted, initial_state)
    if dtype is None:
        raise ValueError("If there is no initial_state, you must give a dtype.")
    size = first_input.shape[batch_axis]
    return cell.zero_state(ops.shape(first_input)[batch_axis] if size is None else int(size), dtype)


def _masked(time: int, lengths: Tensor, output: Any, state: Any, before: Any) -> tuple[Any, Any]:
    """Past its length, a sequence gives zeros and keeps its state."""
    going = lengths > time

    def chosen(new: Any, old: Any) -> Any:
        return ops.where_v1(going, new, old) if getattr(new, "ndim", 0) else new

    output = nest.map_structure(lambda leaf: chosen(leaf, ops.zeros_like(leaf)), output)
    return output, nest.pack_sequence_as(state, map(chosen, nest.flatten(state), nest.flatten(before)))


def _unrolled(operands: Any, step: Callable[[Any, Any], Any]) -> Any:
    inputs, state, lengths = operands
    outputs = []
    for time, row in enumerate(zip(*map(ops.unstack, nest.flatten(inputs)))):
        output, new_state = step(nest.pack_sequence_as(inputs, row), state)
        output, state = (
            (output, new_state) if lengths is None else _masked(time, lengths, output, new_state, state)
        )
        outputs.append(output)
    if not outputs:
        raise ValueError("dynamic_rnn needs at least one time step")
    return nest.map_structure(lambda *steps: ops.stack(steps), *outputs), state


def _over_time(step: Static, whole: Static) -> Static:
    """The shape of all steps. Unknown sizes follow the input, so that later ops can combine the two."""
    if step.shape.rank is None or whole.shape.rank is None:
        return declared(None, step.dtype)
    pairs = zip(whole.samples, step.samples)
    return sampled(*(Blank((*outer.shape[:2], *inner.shape[1:]), step.dtype) for outer, inner in pairs))


def _in_batch(state: Static, whole: Static) -> Static:
    """A state, with the batch size of the inputs."""
    if not state.shape or not len(state.shape) or not isinstance(state.samples[0], Blank) or not whole.shape:
        return declared(state.shape, state.dtype) if hasattr(state.samples[0], "__array__") else state
    if state.shape[0] is not None:
        return state
    pairs = zip(whole.samples, state.samples)
    return sampled(*(Blank((outer.shape[1], *inner.shape[1:]), state.dtype) for outer, inner in pairs))


def _loop(cell: Any, inputs: Any, state: Any, lengths: Any) -> Any:
    """One node that runs the cell, which is traced once, over inputs that have time first."""
    first = nest.flatten(inputs)[0]

    def carried(leaf: Node) -> Node:
        node = parameter(leaf)
        node.like, node.derive = (leaf, first), _in_batch
        return node

    arguments = [
        nest.map_structure(lambda leaf: parameter(leaf, _row), inputs),
        nest.map_structure(carried, state),
    ]
    block = Block(lambda *given: tuple(cell(*given)), arguments)
    node = _enclosing(_unrolled, (inputs, state, lengths), [block], "dynamic_rnn")
    outputs = nest.flatten(block.result[0])
    parts = [part_of(node, place) for place in range(len(block.outputs))]
    for part, output in zip(parts, outputs):
        part.like, part.derive = (output, first), _over_time
    for part, start in zip(parts[len(outputs) :], nest.flatten(arguments[1]), strict=True):
        part.like = (start,)
    return nest.pack_sequence_as(block.result, parts)


def dynamic_rnn(
    cell: RNNCell,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Node, Node]:
    with variable_scope(scope or "rnn"):
        inputs = nest.map_structure(converted, inputs)
        state = _start(cell, initial_state, nest.flatten(inputs)[0], int(time_major), dtype)
        lengths = None if sequence_length is None else ops.cast(sequence_length, "int32")
        inputs = inputs if time_major else nest.map_structure(_swapped, inputs)
        if is_building():
            outputs, state = _loop(cell, inputs, state, lengths)
        else:
            outputs, state = _unrolled((inputs, state, lengths), cell)
        return outputs if time_major else nest.map_structure(_swapped, outputs), state


def _reversed(value: Any, lengths: Any, time_axis: int) -> Any:
    if lengths is None:
        return nest.map_structure(lambda leaf: ops.reverse(leaf, [time_axis]), value)
    return nest.map_structure(
        lambda leaf: shaped_like(ops.reverse_sequence(leaf, lengths, time_axis, 1 - time_axis), leaf), value
    )


def _both_ways(scope: Any) -> AbstractContextManager[Any]:
    return variable_scope(scope or "bidirectional_rnn")


def bidirectional_dynamic_rnn(
    cell_fw: RNNCell,
    cell_bw: RNNCell,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[tuple[Node, Node], tuple[Node, Node]]:
    def run(cell: RNNCell, values: Any, state: Any, name: str) -> Any:
        with variable_scope(name) as inner:
            return dynamic_rnn(
                cell, values, sequence_length, state, dtype, time_major=time_major, scope=inner
            )

    axis = 0 if time_major else 1
    with _both_ways(scope):
        forward, state_fw = run(cell_fw, inputs, initial_state_fw, "fw")
        backward, state_bw = run(cell_bw, _reversed(inputs, sequence_length, axis), initial_state_bw, "bw")
    return (forward, _reversed(backward, sequence_length, axis)), (state_fw, state_bw)


@fused
def _masked_step(time: int, lengths: Tensor, output: Any, state: Any, before: Any) -> tuple[Any, Any]:
    return _masked(time, lengths, output, state, before)


def static_rnn(
    cell: RNNCell,
    inputs: Sequence[Any],
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Node], Node]:
    if not nest.is_nested(inputs) or not inputs:
        raise TypeError("the inputs of static_rnn must be a list that is not empty")
    with variable_scope(scope or "rnn") as opened:
        outputs, state = [], _start(cell, initial_state, converted(nest.flatten(inputs)[0]), 0, dtype)
        lengths = None if sequence_length is None else ops.cast(sequence_length, "int32")
        for time, value in enumerate(inputs):
            if time and is_building():
                opened.reuse_variables()
            before, (output, state) = state, cell(value, state)
            if lengths is not None:
                output, state = _masked_step(time, lengths, output, state, before)
            outputs.append(output)
    return outputs, state


def _reversed_steps(steps: Sequence[Any], lengths: Any) -> list[Any]:
    if lengths is None:
        return list(reversed(steps))
    joined = _reversed(nest.map_structure(lambda *leaves: ops.stack(leaves), *steps), lengths, 0)
    return [nest.pack_sequence_as(joined, row) for row in zip(*map(ops.unstack, nest.flatten(joined)))]


def static_bidirectional_rnn(
    cell_fw: RNNCell,
    cell_bw: RNNCell,
    inputs: Sequence[Any],
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Node], Node, Node]:
    with _both_ways(scope):
        with variable_scope("fw") as inner:
            forward, state_fw = static_rnn(cell_fw, inputs, initial_state_fw, dtype, sequence_length, inner)
        with variable_scope("bw") as inner:
            steps = _reversed_steps(inputs, sequence_length)
            backward, state_bw = static_rnn(cell_bw, steps, initial_state_bw, dtype, sequence_length, inner)
    backward = _reversed_steps(backward, sequence_length)
    return nest.map_structure(lambda *pair: ops.concat(pair, -1), forward, backward), state_fw, state_bw


def _levels(cells_fw: Any, cells_bw: Any, states_fw: Any, states_bw: Any) -> Any:
    blank = [None] * len(cells_fw)
    return enumerate(zip(cells_fw, cells_bw, states_fw or blank, states_bw or blank, strict=True))


def stack_bidirectional_dynamic_rnn(
    cells_fw: Sequence[RNNCell],
    cells_bw: Sequence[RNNCell],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> tuple[Node, tuple[Node, ...], tuple[Node, ...]]:
    states = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for level, (fw, bw, state_fw, state_bw) in _levels(
            cells_fw, cells_bw, initial_states_fw, initial_states_bw
        ):
            with variable_scope(f"cell_{level}"):
                outputs, state = bidirectional_dynamic_rnn(
                    fw, bw, inputs, sequence_length, state_fw, state_bw, dtype, time_major=time_major
                )
            inputs = ops.concat(outputs, 2)
            states.append(state)
    return inputs, tuple(state[0] for state in states), tuple(state[1] for state in states)


def stack_bidirectional_rnn(
    cells_fw: Sequence[RNNCell],
    cells_bw: Sequence[RNNCell],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Node], tuple[Node, ...], tuple[Node, ...]]:
    states = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for level, (fw, bw, state_fw, state_bw) in _levels(
            cells_fw, cells_bw, initial_states_fw, initial_states_bw
        ):
            with variable_scope(f"cell_{level}") as inner:
                inputs, *state = static_bidirectional_rnn(
                    fw, bw, inputs, state_fw, state_bw, dtype, sequence_length, inner
                )
            states.append(state)
    return inputs, tuple(state[0] for state in states), tuple(state[1] for state in states)


def rnn_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    cell: RNNCell,
    loop_function: Callable[[Node, int], Node] | None = None,
    scope: Any = None,
) -> tuple[list[Node], Node]:
    outputs: list[Node] = []
    state = initial_state
    with variable_scope(scope or "rnn_decoder"):
        for time, value in enumerate(decoder_inputs):
            if time and loop_function is not None:
                with variable_scope("loop_function", reuse=True):
                    value = loop_function(outputs[-1], time)
            if time:
                get_variable_scope().reuse_variables()
            output, state = cell(value, state)
            outputs.append(output)
    return outputs, state
