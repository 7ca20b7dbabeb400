"""Cells that add something to another cell."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import nest
from ..graph.nodes import Node
from ..graph.scopes import get_variable, get_variable_scope
from ..keras.host import Tensor
from . import ops
from .calls import converted, fused, shaped_like
from .cells import LSTMStateTuple, RNNCell, joined_linear, map_sizes
from .layer import applied


class CellWrapper(RNNCell):
    def __init__(self, cell: RNNCell, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.cell: RNNCell = cell
        self._cell = cell

    @property
    def wrapped_cell(self) -> RNNCell:
        return self.cell

    @property
    def state_size(self) -> Any:
        return self.cell.state_size

    @property
    def output_size(self) -> Any:
        return self.cell.output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Node:
        return self.cell.zero_state(batch_size, dtype)

    def _inner(self, inputs: Any, state: Any, scope: Any) -> Any:
        return self.cell(inputs, state, scope=scope)


class DeviceWrapper(CellWrapper):
    """A port computes on one device."""

    def __init__(self, cell: RNNCell, device: Any) -> None:
        super().__init__(cell)

    def __call__(self, inputs: Node, state: Node, scope: Any = None) -> tuple[Node, Node]:  # type: ignore[override]
        return self._inner(inputs, state, scope)


class ResidualWrapper(CellWrapper):
    def __init__(self, cell: RNNCell, residual_fn: Callable[[Node, Node], Node] | None = None) -> None:
        super().__init__(cell)
        self._residual_fn = residual_fn or (lambda x, y: nest.map_structure(lambda a, b: a + b, x, y))

    def __call__(self, inputs: Node, state: Node, scope: Any = None) -> tuple[Node, Node]:  # type: ignore[override]
        outputs, state = self._inner(inputs, state, scope)
        return self._residual_fn(inputs, outputs), state


@fused
def _kept(value: Tensor, keep_prob: Any, noise: Tensor, seed: int | None) -> Tensor:
    if noise is None:
        return ops.dropout(value, 1 - float(keep_prob), None, seed)
    return value / keep_prob * ops.floor(noise + keep_prob)


def _all_but_memory(state: Any) -> Any:
    return LSTMStateTuple(False, True) if isinstance(state, LSTMStateTuple) else True  # type: ignore[arg-type]


def _chosen(visitor: Callable[[Any], Any], state: Any) -> list[bool]:
    """For each leaf of a state, whether the visitor wants dropout on it."""
    answer = visitor(state)
    if not nest.is_nested(state):
        return [bool(answer)]
    parts = [state[key] for key in sorted(state)] if isinstance(state, dict) else state
    answers = nest.flatten(answer) if nest.is_nested(answer) else [answer] * len(parts)
    return [wanted and inner for part, wanted in zip(parts, answers) for inner in _chosen(visitor, part)]


class DropoutWrapper(CellWrapper):
    def __init__(
        self,
        cell: RNNCell,
        input_keep_prob: Any = 1.0,
        output_keep_prob: Any = 1.0,
        state_keep_prob: Any = 1.0,
        variational_recurrent: bool = False,
        input_size: Any = None,
        dtype: Any = None,
        seed: int | None = None,
        dropout_state_filter_visitor: Callable[[Any], Any] | None = None,
    ) -> None:
        super().__init__(cell, dtype=dtype)
        self._keep = {"input": input_keep_prob, "state": state_keep_prob, "output": output_keep_prob}
        self._seed, self._visitor = seed, dropout_state_filter_visitor or _all_but_memory
        self._noise: dict[str, list[Any]] = {}
        if not variational_recurrent:
            return
        if dtype is None or (input_size is None and self._drops("input")):
            raise ValueError("variational_recurrent needs dtype, and input_size for dropout on the input")
        for place, sizes in (("input", input_size), ("state", cell.state_size), ("output", cell.output_size)):
            if self._drops(place):
                noise = map_sizes(lambda shape: ops.random_uniform([1, *shape], 0, 1, dtype, seed), sizes)
                self._noise[place] = nest.flatten(noise)

    def _drops(self, place: str) -> bool:
        return not isinstance(self._keep[place], (int, float)) or self._keep[place] < 1

    def _dropped(self, place: str, values: Any) -> Any:
        if not self._drops(place):
            return values
        leaves = [converted(leaf) for leaf in nest.flatten(values)]
        chosen = _chosen(self._visitor, values) if place == "state" else [True] * len(leaves)
        dropped = [
            shaped_like(_kept(leaf, self._keep[place], noise, self._seed), leaf) if wanted else leaf
            for leaf, wanted, noise in zip(leaves, chosen, self._noise.get(place, [None] * len(leaves)))
        ]
        return nest.pack_sequence_as(values, dropped)

    def __call__(self, inputs: Node, state: Node, scope: Any = None) -> tuple[Node, Node]:  # type: ignore[override]
        outputs, state = self._inner(self._dropped("input", inputs), state, scope)
        state = self._dropped("state", state)
        return self._dropped("output", outputs), state


class OutputProjectionWrapper(CellWrapper):
    def __init__(
        self,
        cell: RNNCell,
        output_size: int,
        activation: Callable[[Node], Node] | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        self._output_size, self._activation = output_size, activation

    @property
    def output_size(self) -> int:
        return self._output_size

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        output, state = self.cell(inputs, state)
        return applied(self._activation, joined_linear(output, self._output_size, True)), state


class InputProjectionWrapper(CellWrapper):
    def __init__(
        self,
        cell: RNNCell,
        num_proj: int,
        activation: Callable[[Node], Node] | None = None,
        input_size: Any = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        self._num_proj, self._activation = num_proj, activation

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        return self.cell(applied(self._activation, joined_linear(inputs, self._num_proj, True)), state)


def _unit_variance(shape: Any, dtype: Any) -> Tensor:
    return ops.random_uniform(shape, -(3**0.5), 3**0.5, dtype)


class EmbeddingWrapper(CellWrapper):
    def __init__(
        self,
        cell: RNNCell,
        embedding_classes: int,
        embedding_size: int,
        initializer: Any = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        self._shape, self._initializer = [embedding_classes, embedding_size], initializer

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        initializer = self._initializer or get_variable_scope().initializer or _unit_variance
        table = get_variable("embedding", self._shape, nest.flatten(state)[0].dtype, initializer)
        return self.cell(ops.embedding_lookup(table, ops.reshape(inputs, [-1])), state)


class HighwayWrapper(CellWrapper):
    def __init__(
        self, cell: RNNCell, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0
    ) -> None:
        super().__init__(cell)
        self._coupled, self._carry_bias = couple_carry_transform_gates, carry_bias_init

    def _gate(self, name: str, inputs: Any, start: float) -> Any:
        size = inputs.shape[1]
        weights = get_variable(f"{name}_w", [size, size])
        bias = get_variable(
            f"{name}_b", [size], initializer=lambda shape, dtype: ops.ones(shape, dtype) * start
        )
        return ops.sigmoid(ops.matmul(inputs, weights) + bias)

    def _highway(self, inputs: Any, outputs: Any) -> Any:
        carry = self._gate("carry", inputs, self._carry_bias)
        transform = 1 - carry if self._coupled else self._gate("transform", inputs, -self._carry_bias)
        return inputs * carry + outputs * transform

    def __call__(self, inputs: Node, state: Node, scope: Any = None) -> tuple[Node, Node]:  # type: ignore[override]
        outputs, state = self._inner(inputs, state, scope)
        return nest.map_structure(self._highway, inputs, outputs), state
