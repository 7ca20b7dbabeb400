"""contrib.rnn's LSTM cell with layer normalization."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.nodes import Node
from ...graph.scopes import get_variable, variable_scope
from ...graph.variables import filled
from .. import ops
from ..cells import LSTMStateTuple, RNNCell
from ..layer import applied, size_of
from ..layers import affine
from .normalization import layer_norm


class LayerNormBasicLSTMCell(RNNCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        input_size: Any = None,
        activation: Callable[[Node], Node] = ops.tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation
        self._layer_norm, self._starts = layer_norm, {"gamma": norm_gain, "beta": norm_shift}
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)  # type: ignore[arg-type]

    @property
    def output_size(self) -> int:
        return self._num_units

    def _norm(self, value: Node, scope: str) -> Node:
        if not self._layer_norm:
            return value
        with variable_scope(scope):
            for name, start in self._starts.items():
                get_variable(name, [self._num_units], value.dtype, filled(start))
        return layer_norm(value, reuse=True, scope=scope)

    def call(self, inputs: Node, state: Any) -> Any:  # type: ignore[override]
        (c, h), width = state, 4 * self._num_units
        kernel = get_variable("kernel", [size_of(inputs.shape, -1) + self._num_units, width], inputs.dtype)
        bias = None if self._layer_norm else get_variable("bias", [width], inputs.dtype)
        gates = ops.split(affine(ops.concat([inputs, h], 1), kernel, bias), 4, 1)
        entry, candidate, forget, output = map(self._norm, gates, ("input", "transform", "forget", "output"))
        candidate = ops.dropout(applied(self._activation, candidate), 1 - self._keep_prob, None, self._seed)
        c = self._norm(c * ops.sigmoid(forget + self._forget_bias) + ops.sigmoid(entry) * candidate, "state")
        h = applied(self._activation, c) * ops.sigmoid(output)
        return h, LSTMStateTuple(c, h)
