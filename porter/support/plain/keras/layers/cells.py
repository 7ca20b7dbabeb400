"""The cells of recurrent layers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import dialect, nest
from ...shapes import TensorShape
from ..host import Tensors
from ..settings import is_keras3
from .base import Spec, TensorFunction, takes
from .convolution import WindowSpec

DEFAULT = "default"  # stands for a default that depends on the version


def has_old_defaults() -> bool:
    """TensorFlow 1 has hard sigmoid gates, and a dropout mask for each of them."""
    return dialect.TENSORFLOW < (2,) and dialect.KERAS[:2] != (2, 3)


def map_sizes(function: Callable[[tuple[int, ...]], Any], sizes: Any) -> Any:
    """Map over a cell's `state_size`: an int, a TensorShape, or a nest of them."""
    if isinstance(sizes, TensorShape) or not nest.is_nested(sizes):
        return function(tuple(sizes) if isinstance(sizes, TensorShape) else (int(sizes),))
    if isinstance(sizes, dict):
        return {key: map_sizes(function, size) for key, size in sizes.items()}
    mapped = [map_sizes(function, size) for size in sizes]
    return type(sizes)(*mapped) if hasattr(sizes, "_fields") else mapped


class CellSpec(Spec):
    def _zero_states(self, cell: Any, batch_size: Any, dtype: Any) -> Any:
        return map_sizes(lambda size: self._host.zeros((int(batch_size), *size), dtype), cell.state_size)

    def _initial_states(self, cell: Any, batch_size: Any, dtype: Any) -> Any:
        if getattr(cell, "get_initial_state", None) is None:
            return self._zero_states(cell, batch_size, dtype)
        if is_keras3():
            return cell.get_initial_state(batch_size=batch_size)
        return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)


class AbstractCellSpec(CellSpec):
    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Tensors:
        if is_keras3() and batch_size is None:
            inputs, batch_size = None, inputs
        if inputs is not None:
            batch_size, dtype = inputs.shape[0], inputs.dtype
        states = self._zero_states(self, batch_size, self.compute_dtype if dtype is None else dtype)
        return [states] if is_keras3() and not nest.is_nested(states) else states


class GatedCellSpec(AbstractCellSpec):
    """A cell whose kernels have one block of columns per gate."""

    _gates: int
    _draw_masks: Callable[[Any, float, Any], Any]
    recurrent_initializer: Any
    unit_forget_bias = False
    reset_after = False
    doubles_bias = False  # cuDNN's LSTM trains two biases, one after the other in one vector
    state_size: Any

    def _set_cell(
        self,
        units: int,
        activation: Any,
        recurrent_activation: Any,
        use_bias: bool,
        dropout: float,
        recurrent_dropout: float,
        seed: int | None,
        implementation: int | None,
    ) -> None:
        if units <= 0:
            raise ValueError(f"units must be positive, not {units}")
        if recurrent_activation == DEFAULT:
            recurrent_activation = "hard_sigmoid" if has_old_defaults() else "sigmoid"
        self.units: int = int(units)
        self.output_size = self.units
        self.activation: TensorFunction = self._get_activation(activation)
        self.recurrent_activation: TensorFunction = self._get_activation(recurrent_activation)
        self.use_bias, self.seed = use_bias, seed
        self.dropout, self.recurrent_dropout = (
            min(1.0, max(0.0, rate)) for rate in (dropout, recurrent_dropout)
        )
        if implementation is None:
            implementation = 1 if has_old_defaults() else 2
        self.implementation = 1 if self.recurrent_dropout or implementation < 2 else 2
        self.hold_masks(False)

    def build(self, input_shape: Any) -> None:
        self._add_weights((input_shape[-1],), (self.units,))

    def _add_weights(self, kernel_rows: tuple[int, ...], recurrent_rows: tuple[int, ...]) -> None:
        columns = self._gates * self.units
        self.kernel = self._weight("kernel", (*kernel_rows, columns))
        self.recurrent_kernel = self._weight("recurrent_kernel", (*recurrent_rows, columns), "recurrent")
        self.bias = None
        if self.use_bias:
            initializer = self._open_forget_gate if self.unit_forget_bias else self.bias_initializer
            shape = (2, columns) if self.reset_after else (columns * (1 + self.doubles_bias),)
            self.bias = self._weight("bias", shape, initializer=initializer)

    def _open_forget_gate(self, shape: Any, dtype: Any = None) -> Any:
        before, after = (
            self._host.numpy(self.bias_initializer((count * self.units,), dtype=dtype))
            for count in (5 if self.doubles_bias else 1, 2)
        )
        return self._host.tensor(np.concatenate([before, np.ones(self.units, before.dtype), after]), dtype)

    @property
    def _is_standard(self) -> bool:
        """Whether cuDNN's kernel computes this cell."""
        names = [
            getattr(function, "__name__", "") for function in (self.activation, self.recurrent_activation)
        ]
        builtin = all(
            getattr(f, "__module__", "").startswith(self._host.package)
            for f in (self.activation, self.recurrent_activation)
        )
        return builtin and names == ["tanh", "sigmoid"] and (self._gates == 4 or self.reset_after)

    def hold_masks(self, hold: bool) -> None:
        """While they are held, every step gets the dropout masks of the first."""
        vars(self)["_held_masks"] = {} if hold else None

    def reset_dropout_mask(self) -> None:
        self.hold_masks(vars(self)["_held_masks"] is not None)

    reset_recurrent_dropout_mask = reset_dropout_mask

    def _masks(self, rate_name: str, like: Any, training: Any) -> Any:
        """Scaled dropout masks, stacked: one for each gate, or one for all. None if nothing is dropped."""
        if not (training and 0 < (rate := getattr(self, rate_name)) < 1):
            return None
        held = vars(self)["_held_masks"]
        held = {} if held is None else held
        if rate_name not in held:
            count = self._gates if self.implementation == 1 else 1
            held[rate_name] = self._draw_masks((count, *like.shape), rate, like.dtype)
        return held[rate_name]


class SimpleRNNCellSpec(GatedCellSpec):
    _gates = 1

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_cell(units, activation, None, use_bias, dropout, recurrent_dropout, seed, 1)
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("recurrent", recurrent_initializer, recurrent_regularizer, recurrent_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)
        self.state_size = self.units


class GRUCellSpec(GatedCellSpec):
    _gates = 3

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = DEFAULT,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        reset_after: bool | None = None,
        seed: int | None = None,
        implementation: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_cell(
            units,
            activation,
            recurrent_activation,
            use_bias,
            dropout,
            recurrent_dropout,
            seed,
            implementation,
        )
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("recurrent", recurrent_initializer, recurrent_regularizer, recurrent_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)
        self.reset_after = dialect.TENSORFLOW >= (2,) if reset_after is None else reset_after
        self.state_size = self.units


class LSTMCellSpec(GatedCellSpec):
    _gates = 4

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = DEFAULT,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        unit_forget_bias: bool = True,
        kernel_regularizer: Any = None,
        recurrent_regularizer: Any = None,
        bias_regularizer: Any = None,
        kernel_constraint: Any = None,
        recurrent_constraint: Any = None,
        bias_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        seed: int | None = None,
        implementation: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._set_cell(
            units,
            activation,
            recurrent_activation,
            use_bias,
            dropout,
            recurrent_dropout,
            seed,
            implementation,
        )
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("recurrent", recurrent_initializer, recurrent_regularizer, recurrent_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)
        self.unit_forget_bias = unit_forget_bias
        self.state_size = [self.units, self.units]


class ConvLSTMCellSpec(LSTMCellSpec, WindowSpec):
    def __init__(self, rank: int, window: tuple[Any, ...], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.implementation = 1
        self.rank, self.filters = rank, self.units
        self._set_window(*window)

    def build(self, input_shape: Any) -> None:
        self._add_weights((*self.kernel_size, self._channels(input_shape)), (*self.kernel_size, self.units))

    def state_shape(self, step_shape: Any) -> tuple[int, ...]:
        last = self.data_format == "channels_last"
        sizes = []
        for axis, size in enumerate(step_shape[1:-1] if last else step_shape[2:]):
            lost = (self.kernel_size[axis] - 1) * self.dilation_rate[axis] if self.padding == "valid" else 0
            sizes.append((size - lost - 1) // self.strides[axis] + 1)
        return (step_shape[0], *sizes, self.units) if last else (step_shape[0], self.units, *sizes)


class StackedRNNCellsSpec(CellSpec):
    def __init__(self, cells: Any, reverse_state_order: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._refuse(reverse_state_order=reverse_state_order)
        self.cells = list(cells)

    @property
    def state_size(self) -> Any:
        return (list if is_keras3() else tuple)(cell.state_size for cell in self.cells)

    @property
    def output_size(self) -> Any:
        return _output_size(self.cells[-1])

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Tensors:
        if is_keras3() and batch_size is None:
            inputs, batch_size = None, inputs
        if inputs is not None:
            batch_size, dtype = inputs.shape[0], inputs.dtype
        dtype = self.compute_dtype if dtype is None else dtype
        return (list if is_keras3() else tuple)(
            self._initial_states(cell, batch_size, dtype) for cell in self.cells
        )

    def build(self, input_shape: Any) -> None:
        batch = nest.flatten(input_shape)[0]
        for cell in self.cells:
            if not getattr(cell, "built", True):
                cell.build(input_shape)
            input_shape = map_sizes(lambda size: TensorShape((batch, *size)), _output_size(cell))

    def hold_masks(self, hold: bool) -> None:
        for cell in self.cells:
            if hasattr(cell, "hold_masks"):
                cell.hold_masks(hold)

    def _run_cells(self, inputs: Any, states: Any, **context: Any) -> tuple[Any, Any]:
        nested = nest.pack_sequence_as(map_sizes(lambda size: 0, self.state_size), nest.flatten(states))
        new_states = []
        for cell, own in zip(self.cells, nested):
            options = {name: value for name, value in context.items() if takes(cell, name)}
            inputs, own = step_cell(cell, inputs, own if nest.is_nested(own) else [own], options)
            new_states.append(own)
        return inputs, nest.pack_sequence_as(states, nest.flatten(new_states))


def step_cell(cell: Any, inputs: Any, states: Any, options: dict[str, Any]) -> tuple[Any, Any]:
    """A cell of TensorFlow 1 takes a single state bare."""
    bare = len(states) == 1 and getattr(cell, "_is_tf_rnn_cell", False)
    return (cell if callable(cell) else cell.call)(inputs, states[0] if bare else states, **options)


def _output_size(cell: Any) -> Any:
    if getattr(cell, "output_size", None) is not None:
        return cell.output_size
    several = nest.is_nested(cell.state_size) and not isinstance(cell.state_size, TensorShape)
    return cell.state_size[0] if several else cell.state_size
