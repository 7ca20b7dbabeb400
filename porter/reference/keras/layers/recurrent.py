"""Layers that run a cell along time."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.keras.layers.cells import step_cell
from porter.support.plain.keras.layers.recurrent import (
    BuiltinRNNSpec,
    ConvLSTMSpec,
    CuDNNGRUSpec,
    CuDNNLSTMSpec,
    GRUSpec,
    LSTMSpec,
    RNNSpec,
    SimpleRNNSpec,
)

from ...core import Tensor, array
from ...core import primitives as P
from ...dropout import dropout
from ...registry import api
from .base import BuiltinLayer, flags
from .cells import ConvLSTMCell, GRUCell, LSTMCell, SimpleRNNCell, StackedRNNCells


@api("tf.keras.layers.RNN")
class RNN(RNNSpec, BuiltinLayer):
    _stack_cells = StackedRNNCells

    def call(
        self,
        inputs: Any,
        initial_state: Any = None,
        mask: Any = None,
        training: Any = None,
        constants: Any = None,
    ) -> Any:
        return self._recur(inputs, initial_state, mask, training, constants)

    def _keep(self, kept: Any, state: Any) -> None:
        kept.array = array(state).astype(kept.array.dtype)

    def _copy(self, state: Any) -> Tensor:
        return P.stop_gradient(state)

    def _step(self, x: Any, states: Any, options: dict[str, Any]) -> tuple[Any, Any]:
        return step_cell(self.cell, x, tuple(states), options)

    def _scan(self, inputs: Any, states: list[Any], mask: Any, options: dict[str, Any]) -> tuple[Any, Any]:
        axis = 0 if self.time_major else 1
        history: list[Any] = []
        for time in range(nest.flatten(inputs)[0].shape[axis])[:: -1 if self.go_backwards else 1]:
            at = P.along(axis, 2, time)
            output, updated = self._step(
                nest.map_structure(functools.partial(P.index, key=at), inputs), states, options
            )
            updated = nest.pack_sequence_as(states, nest.flatten(updated))
            if mask is not None:
                choose = functools.partial(_where_alive, array(mask)[at])
                repeats = history and not self.zero_output_for_mask
                output = nest.map_structure(choose, output, *history[-1:] if repeats else ())
                updated = nest.map_structure(choose, updated, states)
            history.append(output)
            states = updated
        if self.return_sequences:
            return nest.map_structure(lambda *steps: P.stack(steps, axis), *history), states
        return history[-1], states


def _where_alive(alive: np.ndarray, new: Tensor, old: Any = 0) -> Tensor:
    return P.where(flags(alive, new.ndim), new, old)


class BuiltinRNN(BuiltinRNNSpec, RNN):
    def _scan(self, inputs: Any, states: list[Any], mask: Any, options: dict[str, Any]) -> tuple[Any, Any]:
        x, cell, training = self._floating(inputs), self.cell, options["training"]
        if training and 0 < cell.dropout < 1 and self._drops_afresh_at_each_step():
            x, input_masks = dropout(x, cell.dropout, None, cell.seed), None
        else:
            input_masks = cell._masks("dropout", x[0] if self.time_major else x[:, 0], training)
        masks = {
            "input_masks": input_masks,
            "state_masks": cell._masks("recurrent_dropout", states[0], training),
        }
        return super()._scan(x, states, mask, masks)

    def _step(self, x: Any, states: Any, options: dict[str, Any]) -> tuple[Any, Any]:
        states = self.cell.step(x, states, **options)
        return states[0], states


@api("tf.keras.layers.SimpleRNN")
class SimpleRNN(SimpleRNNSpec, BuiltinRNN):
    _cell_class = SimpleRNNCell


@api("tf.keras.layers.GRU")
class GRU(GRUSpec, BuiltinRNN):
    _cell_class = GRUCell


@api("tf.keras.layers.LSTM")
class LSTM(LSTMSpec, BuiltinRNN):
    _cell_class = LSTMCell


@api("tf.keras.layers.CuDNNGRU")
class CuDNNGRU(CuDNNGRUSpec, GRU):
    """TensorFlow 1's GRU for the GPU, on any device."""


@api("tf.keras.layers.CuDNNLSTM")
class CuDNNLSTM(CuDNNLSTMSpec, LSTM):
    """TensorFlow 1's LSTM for the GPU, on any device."""


class ConvLSTM(ConvLSTMSpec, BuiltinRNN):
    _cell_class = ConvLSTMCell


@api("tf.keras.layers.ConvLSTM1D")
class ConvLSTM1D(ConvLSTM):
    rank = 1


@api("tf.keras.layers.ConvLSTM2D")
class ConvLSTM2D(ConvLSTM):
    rank = 2


@api("tf.keras.layers.ConvLSTM3D")
class ConvLSTM3D(ConvLSTM):
    rank = 3
