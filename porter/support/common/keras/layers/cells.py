"""The cells of recurrent layers.

A step has two halves. `project` applies the kernel to the inputs, and a layer calls it once for the
whole sequence. `step` does the rest.
"""

from __future__ import annotations

from typing import Any

from ....plain import nest
from ....plain.keras.layers.cells import (
    AbstractCellSpec,
    ConvLSTMCellSpec,
    GatedCellSpec,
    GRUCellSpec,
    LSTMCellSpec,
    SimpleRNNCellSpec,
    StackedRNNCellsSpec,
)
from ....plain.streams import op_seed
from ...convolution import convolution
from ...draws import draw_keep_mask
from ...kinds import Tensors
from ...native import DType, Tensor, convert, xp
from .base import BuiltinLayer, affine


class GatedCell(GatedCellSpec, BuiltinLayer):
    _gate_axis = -1

    def forward(  # type: ignore[override]
        self, inputs: Tensor, states: Tensors, training: bool | None = None
    ) -> tuple[Tensor, Tensors]:
        listed = nest.flatten(states)
        projected = self.project(inputs, self._masks("dropout", inputs, training))
        new_states = self.step(projected, listed, self._masks("recurrent_dropout", listed[0], training))
        return new_states[0], new_states if nest.is_nested(states) else new_states[0]

    def project(self, inputs: Tensor, masks: Tensor | None) -> Tensor:
        return self._per_gate(affine, inputs, masks, self.kernel, self.input_bias())

    def step(self, projected: Tensor, states: list[Tensor], masks: Tensor | None) -> list[Tensor]:
        """The new states. The first is also the output."""
        raise NotImplementedError

    def input_bias(self) -> Tensor | None:
        if self.bias is None or not (self.reset_after or self.doubles_bias):
            return self.bias
        return self.bias[0] if self.reset_after else self.bias.reshape([2, -1]).sum(0)

    def _per_gate(
        self, apply: Any, x: Tensor, masks: Tensor | None, kernel: Tensor, bias: Tensor | None = None
    ) -> Tensor:
        """Apply a kernel, with each gate's columns seeing `x` through that gate's dropout mask."""
        if masks is None or len(masks) == 1:
            return apply(x if masks is None else x * masks[0], kernel, bias)
        biases = [None] * len(masks) if bias is None else xp.chunk(bias, len(masks))
        blocks = zip(masks.unbind(0), xp.chunk(kernel, len(masks), -1), biases)
        return xp.cat([apply(x * mask, columns, own) for mask, columns, own in blocks], self._gate_axis)

    def _draw_masks(self, shape: Any, rate: float, dtype: DType) -> Tensor:
        with op_seed(self.seed):
            return convert(draw_keep_mask(shape, 1 - rate), dtype) / (1 - rate)


class SimpleRNNCell(SimpleRNNCellSpec, GatedCell):
    def step(self, projected: Tensor, states: list[Tensor], masks: Tensor | None) -> list[Tensor]:
        return [self.activation(projected + self._per_gate(affine, states[0], masks, self.recurrent_kernel))]


class GRUCell(GRUCellSpec, GatedCell):
    def step(self, projected: Tensor, states: list[Tensor], masks: Tensor | None) -> list[Tensor]:
        h, split = states[0], 2 * self.units
        if self.reset_after:
            recurrent = self._per_gate(
                affine, h, masks, self.recurrent_kernel, None if self.bias is None else self.bias[1]
            )
        else:
            recurrent = self._per_gate(
                affine, h, None if masks is None else masks[:2], self.recurrent_kernel[:, :split]
            )
        update = self.recurrent_activation(projected[:, : self.units] + recurrent[:, : self.units])
        reset = self.recurrent_activation(projected[:, self.units : split] + recurrent[:, self.units : split])
        if self.reset_after:
            recalled = reset * recurrent[:, split:]
        else:
            recalled = (reset * (h if masks is None else h * masks[2])) @ self.recurrent_kernel[:, split:]
        return [update * h + (1 - update) * self.activation(projected[:, split:] + recalled)]


class LSTMCell(LSTMCellSpec, GatedCell):
    _recurrent_product: Any = staticmethod(affine)

    def step(self, projected: Tensor, states: list[Tensor], masks: Tensor | None) -> list[Tensor]:
        h, c = states
        gates = projected + self._per_gate(self._recurrent_product, h, masks, self.recurrent_kernel)
        admit, forget, candidate, emit = xp.chunk(gates, 4, self._gate_axis)
        gate = self.recurrent_activation
        c = gate(forget) * c + gate(admit) * self.activation(candidate)
        return [gate(emit) * self.activation(c), c]


class ConvLSTMCell(ConvLSTMCellSpec, LSTMCell):
    @property
    def _gate_axis(self) -> int:  # type: ignore[override]
        return self._channel_axis

    def project(self, inputs: Tensor, masks: Tensor | None) -> Tensor:
        return self._per_gate(self._input_product, inputs, masks, self.kernel, self.bias)

    def _input_product(self, x: Tensor, kernel: Tensor, bias: Tensor | None) -> Tensor:
        return convolution(
            x, kernel, self.strides, self.padding, self.data_format, self.dilation_rate, bias=bias
        )

    def _recurrent_product(self, h: Tensor, kernel: Tensor, bias: None) -> Tensor:
        return convolution(h, kernel, None, "same", self.data_format)


class AbstractRNNCell(AbstractCellSpec, BuiltinLayer):
    def forward(self, inputs: Tensors, states: Tensors) -> Tensors:  # type: ignore[override]
        raise NotImplementedError("a cell defines its own step")


class StackedRNNCells(StackedRNNCellsSpec, BuiltinLayer):
    def forward(  # type: ignore[override]
        self, inputs: Tensors, states: Tensors, constants: Tensors = None, training: bool | None = None
    ) -> Tensors:
        return self._run_cells(inputs, states, constants=constants, training=training)
