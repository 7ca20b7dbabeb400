"""The cells of recurrent layers, written one gate at a time."""

from __future__ import annotations

from typing import Any

from porter.support.plain import nest
from porter.support.plain.keras.layers.cells import (
    AbstractCellSpec,
    ConvLSTMCellSpec,
    GatedCellSpec,
    GRUCellSpec,
    LSTMCellSpec,
    SimpleRNNCellSpec,
    StackedRNNCellsSpec,
)
from porter.support.plain.streams import op_seed

from ...convolution import convolution
from ...core import Tensor
from ...core import primitives as P
from ...draws import draw_keep_mask
from ...registry import api
from .base import BuiltinLayer, biased


def _dropped(x: Any, masks: Any, gate: int) -> Tensor:
    return x if masks is None else x * Tensor(masks.array[gate % len(masks)])


class GatedCell(GatedCellSpec, BuiltinLayer):
    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:  # type: ignore[override]
        listed = nest.flatten(states)
        masks = (
            self._masks("dropout", inputs, training),
            self._masks("recurrent_dropout", listed[0], training),
        )
        new_states = self.step(inputs, listed, *masks)
        return new_states[0], new_states if nest.is_nested(states) else new_states[0]

    def step(self, x: Any, states: list[Any], input_masks: Any, state_masks: Any) -> list[Tensor]:
        raise NotImplementedError

    def _block(self, weight: Any, gate: int) -> Tensor:
        return P.index(weight, (..., slice(gate * self.units, (gate + 1) * self.units)))

    def _from_input(self, x: Any, masks: Any, gate: int) -> Tensor:
        y = P.matmul(_dropped(x, masks, gate), self._block(self.kernel, gate))
        if self.bias is None:
            return y
        y = y + self._block(self.bias[0] if self.reset_after else self.bias, gate)
        return y + self._block(self.bias, gate + self._gates) if self.doubles_bias else y

    def _from_state(self, h: Any, masks: Any, gate: int) -> Tensor:
        y = P.matmul(_dropped(h, masks, gate), self._block(self.recurrent_kernel, gate))
        return y + self._block(self.bias[1], gate) if self.reset_after and self.bias is not None else y

    def _draw_masks(self, shape: Any, rate: float, dtype: Any) -> Tensor:
        with op_seed(self.seed):
            return P.cast(draw_keep_mask(shape, 1 - rate), dtype) * (1 / (1 - rate))


@api("tf.keras.layers.SimpleRNNCell")
class SimpleRNNCell(SimpleRNNCellSpec, GatedCell):
    def step(self, x: Any, states: list[Any], input_masks: Any, state_masks: Any) -> list[Tensor]:
        return [
            self.activation(self._from_input(x, input_masks, 0) + self._from_state(states[0], state_masks, 0))
        ]


@api("tf.keras.layers.GRUCell")
class GRUCell(GRUCellSpec, GatedCell):
    def step(self, x: Any, states: list[Any], input_masks: Any, state_masks: Any) -> list[Tensor]:
        (h,) = states
        z, r = (
            self.recurrent_activation(
                self._from_input(x, input_masks, gate) + self._from_state(h, state_masks, gate)
            )
            for gate in (0, 1)
        )
        past = (
            r * self._from_state(h, state_masks, 2)
            if self.reset_after
            else self._from_state(r * h, state_masks, 2)
        )
        candidate = self.activation(self._from_input(x, input_masks, 2) + past)
        return [candidate + z * (h - candidate)]


@api("tf.keras.layers.LSTMCell")
class LSTMCell(LSTMCellSpec, GatedCell):
    def step(self, x: Any, states: list[Any], input_masks: Any, state_masks: Any) -> list[Tensor]:
        h, c = states
        i, f, g, o = (
            self._from_input(x, input_masks, gate) + self._from_state(h, state_masks, gate)
            for gate in range(4)
        )
        c = self.recurrent_activation(i) * self.activation(g) + self.recurrent_activation(f) * c
        return [self.activation(c) * self.recurrent_activation(o), c]


class ConvLSTMCell(ConvLSTMCellSpec, LSTMCell):
    def _from_input(self, x: Any, masks: Any, gate: int) -> Tensor:
        geometry = self.strides, self.padding, self.data_format, self.dilation_rate
        y = convolution(_dropped(x, masks, gate), self._block(self.kernel, gate), *geometry)
        return biased(y, self._block(self.bias, gate) if self.use_bias else None, self._bias_shape)

    def _from_state(self, h: Any, masks: Any, gate: int) -> Tensor:
        return convolution(
            _dropped(h, masks, gate), self._block(self.recurrent_kernel, gate), 1, "same", self.data_format
        )


@api("tf.keras.layers.AbstractRNNCell")
class AbstractRNNCell(AbstractCellSpec, BuiltinLayer):
    """The base of a user's cell."""


@api("tf.keras.layers.StackedRNNCells")
class StackedRNNCells(StackedRNNCellsSpec, BuiltinLayer):
    def call(self, inputs: Any, states: Any, constants: Any = None, training: Any = None) -> Any:  # type: ignore[override]
        return self._run_cells(inputs, states, constants=constants, training=training)
