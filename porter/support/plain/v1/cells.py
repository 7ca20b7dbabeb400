"""tf.nn.rnn_cell: one step of a recurrent network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .. import nest
from ..graph.nodes import Node, part_of
from ..graph.scopes import get_variable, get_variable_scope, variable_scope
from ..graph.state import is_building
from ..keras.host import Tensor
from ..shapes import TensorShape
from . import ops
from .calls import converted, fused, shaped_like
from .layer import LayerV1, applied, ones, size_of, zeros
from .layers import affine


class LSTMStateTuple(NamedTuple):
    c: Node
    h: Node

    @property
    def dtype(self) -> Any:
        return self.c.dtype


def map_sizes(function: Callable[[list[Any]], Any], sizes: Any) -> Any:
    """Map over a nest of sizes, in which a TensorShape is one leaf."""
    if isinstance(sizes, TensorShape):
        return function(sizes.as_list())
    if isinstance(sizes, dict):
        return {key: map_sizes(function, size) for key, size in sizes.items()}
    if not nest.is_nested(sizes):
        return function([sizes])
    parts = [map_sizes(function, size) for size in sizes]
    return type(sizes)(*parts) if hasattr(sizes, "_fields") else type(sizes)(parts)


class RNNCell(LayerV1):
    """A subclass defines `call` or `__call__`, `state_size` and `output_size`."""

    _names_itself = False  # a given scope replaces the cell's name

    @property
    def state_size(self) -> Any:
        raise NotImplementedError("a cell must define state_size")

    @property
    def output_size(self) -> Any:
        raise NotImplementedError("a cell must define output_size")

    def zero_state(self, batch_size: Any, dtype: Any) -> Node:
        return map_sizes(lambda shape: ops.zeros([batch_size, *shape], dtype), self.state_size)

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Node:
        if inputs is not None:
            batch_size, dtype = ops.shape(inputs)[0], inputs.dtype
        return self.zero_state(batch_size, dtype)

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        raise NotImplementedError("a cell must define call")

    def __call__(self, inputs: Node, state: Node, scope: Any = None) -> tuple[Node, Node]:  # type: ignore[override]
        state = nest.map_structure(converted, state)
        if scope is None or self._names_itself:
            return super().__call__(inputs, state, scope=scope)  # type: ignore[return-value]
        with variable_scope(scope) as opened:
            return super().__call__(inputs, state, scope=opened)  # type: ignore[return-value]


class LayerRNNCell(RNNCell):
    _names_itself = True


def is_cell(cell: Any) -> bool:
    return callable(cell) and all(name in dir(cell) for name in ("output_size", "state_size", "zero_state"))


@fused
def _gates(inputs: Tensor, state: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    return affine(ops.concat([inputs, state], 1), kernel, bias)


class BasicRNNCell(LayerRNNCell):
    def __init__(
        self,
        num_units: int,
        activation: Callable[[Node], Node] | str | None = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, dtype=dtype, _reuse=reuse, **kwargs)
        self._num_units, self._activation = int(num_units), activation or ops.tanh

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> int:
        return self._num_units

    def _add_pair(
        self, prefix: str, input_shape: Any, blocks: int, kernel: Any = None, bias: Any = zeros
    ) -> Any:
        rows, columns = size_of(input_shape, -1) + self.output_size, blocks * self._num_units
        return (
            self.add_weight(f"{prefix}kernel", [rows, columns], initializer=kernel),
            self.add_weight(f"{prefix}bias", [columns], initializer=bias),
        )

    def build(self, input_shape: Any) -> None:
        self._kernel, self._bias = self._add_pair("", input_shape, 1)
        self.built = True

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        output = applied(
            self._activation, shaped_like(_gates(inputs, state, self._kernel, self._bias), state)
        )
        return output, output


@fused
def _mixed(update: Tensor, state: Tensor, candidate: Tensor) -> Tensor:
    return update * state + (1 - update) * candidate


@fused
def _gru_gates(inputs: Tensor, state: Tensor, gates: Any, candidate: Any) -> Tensor:
    reset, update = ops.split(ops.sigmoid(_gates(inputs, state, *gates)), 2, 1)
    return update, _gates(inputs, reset * state, *candidate)


def _parts_like(result: Any, *models: Any) -> Any:
    """Take apart the result of a fused step, with no trial call."""
    if not isinstance(result, Node):
        return result
    return [shaped_like(part_of(result, place), model) for place, model in enumerate(models)]


class GRUCellV1(BasicRNNCell):
    def __init__(
        self,
        num_units: int,
        activation: Callable[[Node], Node] | str | None = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **kwargs)
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def build(self, input_shape: Any) -> None:
        kernel, bias = self._kernel_initializer, self._bias_initializer
        self._gate_kernel, self._gate_bias = self._add_pair("gates/", input_shape, 2, kernel, bias or ones)
        self._candidate_kernel, self._candidate_bias = self._add_pair(
            "candidate/", input_shape, 1, kernel, bias or zeros
        )
        self.built = True

    def call(self, inputs: Node, state: Node) -> Any:  # type: ignore[override]
        weights = (self._gate_kernel, self._gate_bias), (self._candidate_kernel, self._candidate_bias)
        update, candidate = _parts_like(_gru_gates(inputs, state, *weights), state, state)
        output = shaped_like(_mixed(update, state, applied(self._activation, candidate)), state)
        return output, output


@fused
def _lstm_gates(
    inputs: Tensor, state: Any, kernel: Tensor, bias: Tensor, forget_bias: Any, peepholes: Any
) -> Tensor:
    """What is kept of the memory, the input gate, the candidate, and the output gate's logits."""
    entry, candidate, forget, output = ops.split(_gates(inputs, state[1], kernel, bias), 4, 1)
    if peepholes:
        forget, entry = forget + peepholes[0] * state[0], entry + peepholes[1] * state[0]
    return ops.sigmoid(forget + forget_bias) * state[0], ops.sigmoid(entry), candidate, output


def _clipped(value: Any, limit: Any) -> Any:
    return value if limit is None else ops.clip_by_value(value, -limit, limit)


class LSTMCellV1(BasicRNNCell):
    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: None = None,
        num_proj_shards: None = None,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Callable[[Node], Node] | str | None = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        if num_unit_shards is not None or num_proj_shards is not None:
            raise NotImplementedError(
                "sharded weights are not ported: remove num_unit_shards and num_proj_shards"
            )
        super().__init__(num_units, activation, reuse, name, dtype, **kwargs)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._forget_bias, self._state_is_tuple = forget_bias, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes: Any = (self._num_units, self.output_size)
        return LSTMStateTuple(*sizes) if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> int:
        return self._num_proj or self._num_units

    _peephole_order = "fio"

    def build(self, input_shape: Any) -> None:
        def weight(name: str, *shape: int) -> Node:
            return self.add_weight(name, [self._num_units, *shape], initializer=self._initializer)

        self._kernel, self._bias = self._add_pair("", input_shape, 4, self._initializer)
        made = {gate: weight(f"w_{gate}_diag") for gate in self._peephole_order if self._use_peepholes}
        self._peepholes = [made[gate] for gate in "fio" if made]
        if self._num_proj:
            self._proj_kernel = weight("projection/kernel", self._num_proj)
        self.built = True

    def call(self, inputs: Node, state: Any) -> Any:  # type: ignore[override]
        units = self._num_units
        c, h = state if self._state_is_tuple else (state[:, :units], state[:, units:])
        gates = _lstm_gates(inputs, (c, h), self._kernel, self._bias, self._forget_bias, self._peepholes)
        kept, entry, candidate, output = _parts_like(gates, c, c, c, c)
        c = shaped_like(_clipped(kept + entry * applied(self._activation, candidate), self._cell_clip), c)
        if self._peepholes:
            output = output + self._peepholes[2] * c
        output = ops.sigmoid(output) * applied(self._activation, c)
        if self._num_proj:
            output = _clipped(affine(output, self._proj_kernel), self._proj_clip)
        h = shaped_like(output, h)
        return h, LSTMStateTuple(c, h) if self._state_is_tuple else ops.concat([c, h], 1)


class BasicLSTMCell(LSTMCellV1):
    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        state_is_tuple: bool = True,
        activation: Callable[[Node], Node] | str | None = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        kwargs.update(activation=activation, reuse=reuse, name=name, dtype=dtype)
        super().__init__(num_units, forget_bias=forget_bias, state_is_tuple=state_is_tuple, **kwargs)


class LSTMBlockCell(LSTMCellV1):
    _peephole_order = "ifo"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        cell_clip: Any = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
    ) -> None:
        cell_clip = cell_clip if cell_clip is not None and cell_clip > 0 else None
        super().__init__(
            num_units, use_peephole, cell_clip, forget_bias=forget_bias, reuse=reuse, name=name, dtype=dtype
        )


class MultiRNNCell(RNNCell):
    def __init__(self, cells: Sequence[RNNCell], state_is_tuple: bool = True) -> None:
        super().__init__()
        if not cells:
            raise ValueError("MultiRNNCell needs at least one cell")
        self._cells, self._state_is_tuple = list(cells), state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Node:
        if not self._state_is_tuple:
            return super().zero_state(batch_size, dtype)
        return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)  # type: ignore[return-value]

    def call(self, inputs: Node, state: Any) -> Any:  # type: ignore[override]
        if not self._state_is_tuple:
            state = ops.split(state, [cell.state_size for cell in self._cells], 1)
        states = []
        for place, cell in enumerate(self._cells):
            with variable_scope(f"cell_{place}"):
                inputs, new_state = cell(inputs, state[place])
            states.append(new_state)
        return inputs, tuple(states) if self._state_is_tuple else ops.concat(states, 1)


class Linear:
    """The product of the joined inputs with a kernel in the current scope."""

    def __init__(
        self,
        args: Any,
        output_size: int,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
    ) -> None:
        if not is_building():
            raise NotImplementedError("_linear is ported only where a graph is built: use tf.layers.Dense")
        parts = nest.flatten(args)
        shape, dtype = [sum(size_of(part.shape, 1) for part in parts), output_size], parts[0].dtype
        with variable_scope(get_variable_scope()):
            self._weights = get_variable("kernel", shape, dtype, kernel_initializer)
            self._biases = (
                get_variable("bias", [output_size], dtype, bias_initializer or zeros) if build_bias else None
            )

    def __call__(self, args: Any) -> Node:
        return affine(ops.concat(nest.flatten(args), 1), self._weights, self._biases)


def joined_linear(
    args: Any, output_size: int, bias: bool, bias_initializer: Any = None, kernel_initializer: Any = None
) -> Node:
    return Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)


def batch_shape(prefix: Any, suffix: Any, static: bool = False) -> Any:
    """A batch size followed by a cell's size."""
    sizes = [*(prefix if nest.is_nested(prefix) else [prefix]), *TensorShape(suffix).as_list()]
    return (
        [None if isinstance(size, Node) else size for size in sizes] if static else converted(sizes, "int32")
    )
