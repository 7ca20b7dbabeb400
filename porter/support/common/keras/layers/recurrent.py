"""Layers that run a cell along time, on the target's fused kernel where that is exact."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ....plain import nest
from ....plain.keras.layers.cells import step_cell
from ....plain.keras.layers.recurrent import (
    BuiltinRNNSpec,
    ConvLSTMSpec,
    CuDNNGRUSpec,
    CuDNNLSTMSpec,
    GRUSpec,
    LSTMSpec,
    RNNSpec,
    SimpleRNNSpec,
)
from ....plain.orders import recording_depth
from ...dropout import dropout
from ...elementwise import fill_where
from ...kinds import Tensors
from ...native import Tensor, convert, overwrite, xp
from ...recurrent_kernels import fused_recurrence
from .base import BuiltinLayer, along_front
from .cells import ConvLSTMCell, GRUCell, LSTMCell, SimpleRNNCell, StackedRNNCells


class RNN(RNNSpec, BuiltinLayer):
    _stack_cells = StackedRNNCells

    def forward(
        self,
        inputs: Tensors,
        initial_state: Tensors = None,
        mask: Tensors = None,
        training: bool | None = None,
        constants: Tensors = None,
    ) -> Tensors:
        return self._recur(inputs, initial_state, mask, training, constants)

    def _keep(self, kept: Tensor, state: Any) -> None:
        overwrite(kept, self._host.tensor(state, self.dtype))

    def _copy(self, state: Tensor) -> Tensor:
        return state.clone()

    def _in_order(self, sequence: Tensor) -> Tensor:
        """Time first, in the order of the steps."""
        sequence = sequence if self.time_major else xp.swapaxes(sequence, 0, 1)
        return xp.flip(sequence, [0]) if self.go_backwards else sequence

    def _scan(
        self, inputs: Any, states: list[Any], mask: Tensor | None, options: dict[str, Any]
    ) -> tuple[Any, Any]:
        steps = zip(*(self._in_order(x).unbind(0) for x in nest.flatten(inputs)))
        packed = [nest.pack_sequence_as(inputs, step) for step in steps]
        return self._loop(lambda x, now: step_cell(self.cell, x, tuple(now), options), packed, states, mask)

    def _loop(
        self, step: Callable[[Any, Any], Any], steps: Any, states: Any, mask: Tensor | None
    ) -> tuple[Any, Any]:
        """A masked step keeps the states, and repeats the last output or gives zeros."""
        outputs: list[list[Tensor]] = []
        live = (
            [None] * len(steps) if mask is None else self._in_order(convert(mask, xp.int32)).bool().unbind(0)
        )
        for x, alive in zip(steps, live):
            output, new_states = step(x, states)
            emitted, updated = nest.flatten(output), nest.flatten(new_states)
            if alive is not None:
                repeats = outputs and not self.zero_output_for_mask
                emitted = _chosen(
                    alive, emitted, outputs[-1] if repeats else [xp.zeros_like(y) for y in emitted]
                )
                updated = _chosen(alive, updated, nest.flatten(states))
            states = nest.pack_sequence_as(states, updated)
            outputs.append(emitted)
        time = 0 if self.time_major else 1
        results = (
            [xp.stack(list(column), time) for column in zip(*outputs)]
            if self.return_sequences
            else outputs[-1]
        )
        return nest.pack_sequence_as(output, results), states


def _chosen(alive: Tensor, new: list[Tensor], old: list[Tensor]) -> list[Tensor]:
    return [xp.where(along_front(alive, x), x, convert(y, x.dtype)) for x, y in zip(new, old)]


def _at_times(sequence: Tensor, times: Tensor) -> Tensor:
    """Pick steps of a sequence that has time first, separately for each sample."""
    batch = times.shape[1]
    rows = (times * batch + xp.arange(batch)).reshape([-1])
    return xp.index_select(sequence.reshape([-1, sequence.shape[-1]]), 0, rows).reshape(sequence.shape)


class BuiltinRNN(BuiltinRNNSpec, RNN):
    def _scan(
        self, inputs: Any, states: list[Any], mask: Tensor | None, options: dict[str, Any]
    ) -> tuple[Any, Any]:
        cell, training = self.cell, options["training"]
        x = self._floating(inputs)
        if training and 0 < cell.dropout < 1 and self._drops_afresh_at_each_step():
            x, input_masks = self._in_order(dropout(x, cell.dropout, None, cell.seed)), None
        else:
            x = self._in_order(x)
            input_masks = cell._masks("dropout", x[0], training)
        state_masks = cell._masks("recurrent_dropout", states[0], training)
        shared = state_masks is None and (input_masks is None or len(input_masks) == 1)
        if shared and self._has_kernel(x, mask):
            return self._by_kernel(x if input_masks is None else x * input_masks, states, mask)

        def step(projected: Tensor, now: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
            new_states = cell.step(projected, now, state_masks)
            return new_states[0], new_states

        return self._loop(step, cell.project(x, input_masks).unbind(0), states, mask)

    def _has_kernel(self, x: Tensor, mask: Tensor | None) -> bool:
        """The kernels have no second order, and give an LSTM's cell state only after the last step."""
        if mask is not None and (mask.ndim != 2 or self.return_state or self.stateful):
            return False
        return (
            x.ndim == 3
            and x.dtype == self.cell.kernel.dtype
            and self.cell._is_standard
            and recording_depth() < 2
        )

    def _by_kernel(self, x: Tensor, states: list[Tensor], mask: Tensor | None) -> tuple[Tensor, list[Tensor]]:
        cell = self.cell
        zeros = xp.zeros([cell.kernel.shape[1]], dtype=x.dtype)
        biases = (
            [zeros, zeros]
            if cell.bias is None
            else [cell.input_bias(), cell.bias[1] if cell.reset_after else zeros]
        )
        weights = [cell.kernel.T, cell.recurrent_kernel.T, *biases]
        if cell.reset_after:  # The targets have the reset gate first, and Keras the update gate.
            units = cell.units
            weights = [xp.cat([w[units : 2 * units], w[:units], w[2 * units :]]) for w in weights]
        weights = [w.contiguous() for w in weights]
        if mask is None:
            outputs, states = fused_recurrence(x, states, weights)
        else:
            # A masked step changes nothing, so the live ones can run first. Then each output is put back.
            live = self._in_order(convert(mask, xp.int64))
            done, time = xp.cumsum(live, 0), xp.arange(len(x)).unsqueeze(1)
            packed, _ = fused_recurrence(_at_times(x, xp.argsort(time - live * len(x), 0)), states, weights)
            shown = live if self.zero_output_for_mask else done
            outputs = fill_where((shown == 0).unsqueeze(-1), 0, _at_times(packed, (done - 1).clamp(min=0)))
        if not self.return_sequences:
            return outputs[-1], states
        return outputs if self.time_major else xp.swapaxes(outputs, 0, 1), states


class SimpleRNN(SimpleRNNSpec, BuiltinRNN):
    _cell_class = SimpleRNNCell


class GRU(GRUSpec, BuiltinRNN):
    _cell_class = GRUCell


class LSTM(LSTMSpec, BuiltinRNN):
    _cell_class = LSTMCell


class CuDNNGRU(CuDNNGRUSpec, GRU):
    """TensorFlow 1's GRU for the GPU, on any device."""


class CuDNNLSTM(CuDNNLSTMSpec, LSTM):
    """TensorFlow 1's LSTM for the GPU, on any device."""


class ConvLSTM(ConvLSTMSpec, BuiltinRNN):
    _cell_class = ConvLSTMCell


class ConvLSTM1D(ConvLSTM):
    rank = 1


class ConvLSTM2D(ConvLSTM):
    rank = 2


class ConvLSTM3D(ConvLSTM):
    rank = 3
