"""TensorFlow 1's recurrent cells as modules, and the loops that run them over time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...plain import nest
from ..dropout import dropout
from ..dtypes import as_dtype
from ..keras.initializers_v1 import GlorotUniformV1
from ..kinds import DTypeLike, TensorFunction, TensorLike, Tensors
from ..modules import Module
from ..native import Tensor, Variable, xp
from ..shaping import reverse_sequence
from ..tensors import tensor
from ..variables import variable


class LSTMState(NamedTuple):
    c: Tensor
    h: Tensor


class Cell(Module):
    """`build` makes the weights. A call takes an input and a state, and gives an output and a state."""

    def __init__(self, num_units: int, activation: TensorFunction | None = None) -> None:
        self.output_size: int = int(num_units)
        self.activation = activation or xp.tanh

    def _weights(
        self,
        scope: str,
        input_size: int,
        blocks: int,
        kernel: Any = None,
        bias: Any = None,
        fill: float = 0.0,
    ) -> tuple[Variable, Variable]:
        shape = [int(input_size) + self.output_size, blocks * self.output_size]
        return (
            variable((kernel or GlorotUniformV1())(shape), name=f"{scope}/kernel"),
            variable(bias(shape[1:]) if bias else xp.zeros(shape[1:]) + fill, name=f"{scope}/bias"),
        )

    def share(self, other: Any) -> None:
        """Use the weights of another cell."""
        for name, weight in other._own_parameters().items():
            setattr(self, name, weight)

    def zero_state(self, batch_size: Any, dtype: DTypeLike = "float32") -> Tensors:
        return xp.zeros([int(batch_size), self.output_size], dtype=as_dtype(dtype))


class PlainCell(Cell):
    def __init__(
        self, num_units: int, activation: TensorFunction | None = None, initializer: Any = None
    ) -> None:
        super().__init__(num_units, activation)
        self._initializer = initializer

    def build(self, input_size: int, name: str = "basic_rnn_cell") -> None:
        self.kernel, self.bias = self._weights(name, input_size, 1, self._initializer)

    def forward(self, x: Tensor, state: Tensor) -> tuple[Tensor, Tensors]:
        h = self.activation(xp.cat([x, state], 1) @ self.kernel + self.bias)
        return h, h


class GatedCell(Cell):
    """A GRU that applies its reset gate before the product, unlike the target's."""

    def __init__(
        self,
        num_units: int,
        activation: TensorFunction | None = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
    ) -> None:
        super().__init__(num_units, activation)
        self._initializers = (kernel_initializer, bias_initializer)

    def build(self, input_size: int, name: str = "gru_cell") -> None:
        first = self._initializers
        self.gates_kernel, self.gates_bias = self._weights(f"{name}/gates", input_size, 2, *first, 1.0)
        self.candidate_kernel, self.candidate_bias = self._weights(f"{name}/candidate", input_size, 1, *first)

    def forward(self, x: Tensor, state: Tensor) -> tuple[Tensor, Tensors]:
        reset, update = xp.chunk(
            xp.sigmoid(xp.cat([x, state], 1) @ self.gates_kernel + self.gates_bias), 2, 1
        )
        candidate = xp.cat([x, reset * state], 1) @ self.candidate_kernel + self.candidate_bias
        h = update * state + (1 - update) * self.activation(candidate)
        return h, h


class MemoryCell(Cell):
    """An LSTM whose gates are in the order input, candidate, forget, output."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        activation: TensorFunction | None = None,
        initializer: Any = None,
        cell_clip: float | None = None,
    ) -> None:
        super().__init__(num_units, activation)
        self.forget_bias, self.cell_clip, self._initializer = forget_bias, cell_clip, initializer

    def build(self, input_size: int, name: str = "lstm_cell") -> None:
        self.kernel, self.bias = self._weights(name, input_size, 4, self._initializer)

    def zero_state(self, batch_size: Any, dtype: DTypeLike = "float32") -> Tensors:
        return LSTMState(super().zero_state(batch_size, dtype), super().zero_state(batch_size, dtype))

    def forward(self, x: Tensor, state: Tensors) -> tuple[Tensor, Tensors]:
        c, h = state
        entry, candidate, forget, output = xp.chunk(xp.cat([x, h], 1) @ self.kernel + self.bias, 4, 1)
        c = xp.sigmoid(forget + self.forget_bias) * c + xp.sigmoid(entry) * self.activation(candidate)
        if self.cell_clip is not None:
            c = xp.clamp(c, -self.cell_clip, self.cell_clip)
        h = xp.sigmoid(output) * self.activation(c)
        return h, LSTMState(c, h)


class CellStack:
    def __init__(self, cells: Sequence[Any]) -> None:
        self.cells = list(cells)

    def zero_state(self, batch_size: Any, dtype: DTypeLike = "float32") -> Tensors:
        return tuple(cell.zero_state(batch_size, dtype) for cell in self.cells)

    def __call__(self, x: Tensor, state: Tensors) -> tuple[Tensor, Tensors]:
        states = []
        for cell, own in zip(self.cells, state, strict=True):
            x, own = cell(x, own)
            states.append(own)
        return x, tuple(states)


class DropoutCell:
    def __init__(
        self, cell: Any, input_keep_prob: TensorLike = 1.0, output_keep_prob: TensorLike = 1.0
    ) -> None:
        self.cell, self._rates = cell, (1 - float(input_keep_prob), 1 - float(output_keep_prob))

    def zero_state(self, batch_size: Any, dtype: DTypeLike = "float32") -> Tensors:
        return self.cell.zero_state(batch_size, dtype)

    def __call__(self, x: Tensor, state: Tensors) -> tuple[Tensor, Tensors]:
        output, state = self.cell(dropout(x, self._rates[0]), state)
        return dropout(output, self._rates[1]), state


def run_steps(
    cell: Any, inputs: Sequence[Tensor], sequence_length: TensorLike = None, initial_state: Any = None
) -> tuple[list[Tensor], Tensors]:
    """Run a cell over a list of steps. Past its length, a sequence gives zeros and keeps its state."""
    state = cell.zero_state(inputs[0].shape[0], inputs[0].dtype) if initial_state is None else initial_state
    lengths = None if sequence_length is None else tensor(sequence_length, "int64").reshape([-1, 1])
    outputs = []
    for time, x in enumerate(inputs):
        before, (output, state) = state, cell(x, state)
        if lengths is not None:
            going, pairs = lengths > time, zip(nest.flatten(state), nest.flatten(before))
            output = xp.where(going, output, xp.zeros_like(output))
            state = nest.pack_sequence_as(state, [xp.where(going, new, old) for new, old in pairs])
        outputs.append(output)
    return outputs, state


def run_sequence(
    cell: Any,
    inputs: Tensor,
    sequence_length: TensorLike = None,
    initial_state: Any = None,
    time_major: bool = False,
) -> tuple[Tensor, Tensors]:
    axis = 0 if time_major else 1
    outputs, state = run_steps(cell, xp.unbind(tensor(inputs), axis), sequence_length, initial_state)
    return xp.stack(outputs, axis), state


def run_both_ways(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Tensor,
    sequence_length: TensorLike = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    time_major: bool = False,
) -> tuple[tuple[Tensor, Tensor], tuple[Tensors, Tensors]]:
    axis = 0 if time_major else 1

    def flipped(x: Tensor) -> Tensor:
        if sequence_length is None:
            return xp.flip(x, [axis])
        return reverse_sequence(x, sequence_length, axis, 1 - axis)

    forward, state_fw = run_sequence(cell_fw, inputs, sequence_length, initial_state_fw, time_major)
    backward, state_bw = run_sequence(cell_bw, flipped(inputs), sequence_length, initial_state_bw, time_major)
    return (forward, flipped(backward)), (state_fw, state_bw)


def run_steps_both_ways(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Sequence[Tensor],
    sequence_length: TensorLike = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
) -> tuple[list[Tensor], Tensors, Tensors]:
    starts = (initial_state_fw, initial_state_bw)
    outputs, states = run_both_ways(cell_fw, cell_bw, xp.stack(list(inputs)), sequence_length, *starts, True)
    return list(xp.unbind(xp.cat(outputs, -1))), *states


def fed_state(state: Any, dtype: DTypeLike) -> Tensors:
    """A state of arrays, as tensors. A list is an array, unless it holds states."""
    is_nest = isinstance(state, tuple) or (isinstance(state, list) and isinstance(state[0], tuple))
    if not is_nest and not (isinstance(state, list) and getattr(state[0], "ndim", 0) == 2):
        return tensor(state, dtype)
    parts = [fed_state(part, dtype) for part in state]
    return LSTMState(*parts) if isinstance(state, LSTMState) else tuple(parts)
