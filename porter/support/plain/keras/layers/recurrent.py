"""Layers that run a cell along time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ... import dialect, nest
from ...shapes import TensorShape
from ..calls import map_leaves, probing
from ..host import Tensors
from ..settings import is_keras3
from .base import takes
from .cells import DEFAULT, CellSpec, map_sizes


def sequences_keep_masks() -> bool:
    """From 3.16 on, Keras drops the mask after a recurrent layer or a wrapper."""
    return dialect.KERAS < (3, 16)


class RNNSpec(CellSpec):
    # Takes the inputs, the states, the mask and the cell's keywords. Gives the output and the last states.
    _scan: Callable[[Any, list[Any], Any, dict[str, Any]], tuple[Any, Any]]
    _keep: Callable[[Any, Any], None]  # overwrites a kept state
    _copy: Callable[[Any], Any]
    _stack_cells: Callable[[Any], Any]

    def __init__(
        self,
        cell: Any,
        return_sequences: bool = False,
        return_state: bool = False,
        go_backwards: bool = False,
        stateful: bool = False,
        unroll: bool = False,
        *,
        time_major: bool = False,
        zero_output_for_mask: bool = False,
        input_length: int | None = None,
        input_dim: int | None = None,
        **kwargs: Any,
    ) -> None:
        if input_dim is not None:
            kwargs.setdefault("input_shape", (input_length, input_dim))
        super().__init__(**kwargs)
        self.cell = self._stack_cells(cell) if isinstance(cell, (list, tuple)) else cell
        if not hasattr(self.cell, "state_size"):
            raise ValueError(f"the cell of an RNN needs a state_size, which {type(cell).__name__} lacks")
        self.return_sequences, self.return_state = return_sequences, return_state
        self.go_backwards, self.stateful, self.unroll = go_backwards, stateful, unroll
        self.time_major, self.zero_output_for_mask = time_major, zero_output_for_mask
        self.supports_masking = sequences_keep_masks()
        self._kept_states: Any = None

    @property
    def states(self) -> Tensors:
        if self._kept_states is None and not is_keras3():
            unset = map_sizes(lambda size: None, self.cell.state_size)
            return unset if nest.is_nested(unset) else [unset]
        return self._kept_states

    @states.setter
    def states(self, states: Any) -> None:
        self._kept_states = nest.map_structure(lambda x: self._host.tensor(self._host.numpy(x)), states)

    def build(self, input_shape: Any) -> None:
        shapes = input_shape[0] if isinstance(input_shape, list) else input_shape
        step = map_leaves(self._step_shape, shapes)
        if isinstance(shapes, TensorShape):
            self._check_rank(shapes, len(shapes))
        if not getattr(self.cell, "built", True):
            self.cell.build(step)
        if self.stateful:
            while not isinstance(step, TensorShape):
                step = next(iter(step.values() if isinstance(step, dict) else step))
            if step[0] is None:
                raise ValueError(f"stateful layer {self.name} must know its batch size: give the input one")
            self._kept_states = self._fresh_states(step, self.dtype)

    def _step_shape(self, shape: Any) -> TensorShape:
        self._check_rank(shape, 3, exact=False)
        return TensorShape(shape[1:] if self.time_major else (shape[0], *shape[2:]))

    def _fresh_states(self, step_shape: Any, dtype: Any) -> list[Any]:
        states = self._initial_states(self.cell, step_shape[0], dtype)
        return list(states) if nest.is_nested(states) else [states]

    def get_initial_state(self, inputs: Any = None, batch_size: Any = None) -> Tensors:
        """Keras 2 takes the inputs, and Keras 3 the batch size."""
        if is_keras3():
            return self._fresh_states([inputs if batch_size is None else batch_size], self.compute_dtype)
        return self._fresh_states(self._step_shape(nest.flatten(inputs)[0].shape), self.compute_dtype)

    def reset_states(self, states: Any = None) -> None:
        if not (self.stateful or is_keras3()):
            raise AttributeError(f"layer {self.name} is not stateful")
        if self._kept_states is None:
            return
        kept = nest.flatten(self._kept_states)
        values = (
            [self._host.zeros(state.shape, self.dtype) for state in kept]
            if states is None
            else nest.flatten(states)
        )
        if len(values) != len(kept):
            raise ValueError(f"layer {self.name} has {len(kept)} states, not {len(values)}")
        for state, value in zip(kept, values):
            self._keep(state, value)

    reset_state = reset_states

    def _takes_mask(self, parameters: Any, kwargs: dict[str, Any]) -> bool:
        """Given an initial state, Keras 3 overlooks the mask that the inputs carry."""
        return super()._takes_mask(parameters, kwargs) and not (
            is_keras3() and kwargs.get("initial_state") is not None
        )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        kept = nest.flatten(mask)[0] if self.return_sequences else None
        return [kept, *[None] * len(nest.flatten(self.states))] if self.return_state else kept

    def _starting_states(self, inputs: Any, given: Any) -> list[Any]:
        if given is not None:
            given = list(given) if nest.is_nested(given) else [given]
        if self.stateful and given is not None and not is_keras3():
            # Keras 2 takes the given states only while the kept ones are all zero.
            given = None if any(self._host.numpy(x).any() for x in nest.flatten(self._kept_states)) else given
        if given is not None:
            return nest.replace_leaves(lambda x: self._host.tensor(x, self.compute_dtype), given)
        first = nest.flatten(inputs)[0]
        if not self.stateful or probing():
            return self._fresh_states(self._step_shape(first.shape), self.compute_dtype)
        if (size := nest.flatten(self._kept_states)[0].shape[0]) != self._step_shape(first.shape)[0]:
            raise ValueError(
                f"stateful layer {self.name} takes batches of {size}, not shape {tuple(first.shape)}"
            )
        return nest.map_structure(
            lambda x: self._copy(self._host.tensor(x, self.compute_dtype)), self._kept_states
        )

    def _recur(self, inputs: Any, initial_state: Any, mask: Any, training: Any, constants: Any) -> Any:
        if isinstance(inputs, list):
            inputs, initial_state = inputs[0], inputs[1:] or initial_state
        options = {"training": training} if takes(self.cell, "training") else {}
        if constants is not None:
            options["constants"] = tuple(constants) if nest.is_nested(constants) else (constants,)
        if (mask := nest.flatten(mask)[0]) is not None:
            mask = self._host.tensor(mask, "bool")
        hold_masks = getattr(self.cell, "hold_masks", lambda hold: None)
        hold_masks(True)
        try:
            output, states = self._scan(inputs, self._starting_states(inputs, initial_state), mask, options)
        finally:
            hold_masks(False)
        if self.stateful and not probing():
            for kept, state in zip(nest.flatten(self._kept_states), nest.flatten(states)):
                self._keep(kept, state)
        if not self.return_state:
            return output
        return (output, *states) if is_keras3() else [output, *states]


class BuiltinRNNSpec(RNNSpec):
    """A layer that makes its own cell, and shows the cell's settings as its own."""

    _cell_class: Any

    def _new_cell(self, name: str, layer_options: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        common = {key: layer_options[key] for key in ("dtype", "trainable") if key in layer_options}
        return self._cell_class(*args, name=name, **kwargs, **common)

    def _drops_afresh_at_each_step(self) -> bool:
        """Where Keras 2 could use cuDNN, its input dropout has no mask that lasts the whole sequence."""
        cell = self.cell
        eligible = cell._is_standard and cell.use_bias and not (cell.recurrent_dropout or self.unroll)
        return eligible and cell.kernel.ndim == 2 and not is_keras3() and dialect.TENSORFLOW >= (2,)

    @property
    def units(self) -> int:
        return self.cell.units

    @property
    def activation(self) -> Any:
        return self.cell.activation

    @property
    def recurrent_activation(self) -> Any:
        return self.cell.recurrent_activation

    @property
    def use_bias(self) -> bool:
        return self.cell.use_bias

    @property
    def dropout(self) -> float:
        return self.cell.dropout

    @property
    def recurrent_dropout(self) -> float:
        return self.cell.recurrent_dropout


class SimpleRNNSpec(BuiltinRNNSpec):
    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        *,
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
        cell = self._new_cell(
            "simple_rnn_cell",
            kwargs,
            units,
            activation,
            use_bias,
            kernel_initializer,
            recurrent_initializer,
            bias_initializer,
            kernel_regularizer,
            recurrent_regularizer,
            bias_regularizer,
            kernel_constraint,
            recurrent_constraint,
            bias_constraint,
            dropout,
            recurrent_dropout,
            seed,
        )
        super().__init__(cell, **kwargs)


class GRUSpec(BuiltinRNNSpec):
    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = DEFAULT,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        recurrent_initializer: Any = "orthogonal",
        bias_initializer: Any = "zeros",
        *,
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
        use_cudnn: Any = "auto",
        **kwargs: Any,
    ) -> None:
        cell = self._new_cell(
            "gru_cell",
            kwargs,
            units,
            activation,
            recurrent_activation,
            use_bias,
            kernel_initializer,
            recurrent_initializer,
            bias_initializer,
            kernel_regularizer,
            recurrent_regularizer,
            bias_regularizer,
            kernel_constraint,
            recurrent_constraint,
            bias_constraint,
            dropout,
            recurrent_dropout,
            reset_after,
            seed,
            implementation,
        )
        super().__init__(cell, **kwargs)


class LSTMSpec(BuiltinRNNSpec):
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
        *,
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
        use_cudnn: Any = "auto",
        **kwargs: Any,
    ) -> None:
        cell = self._new_cell(
            "lstm_cell",
            kwargs,
            units,
            activation,
            recurrent_activation,
            use_bias,
            kernel_initializer,
            recurrent_initializer,
            bias_initializer,
            unit_forget_bias,
            kernel_regularizer,
            recurrent_regularizer,
            bias_regularizer,
            kernel_constraint,
            recurrent_constraint,
            bias_constraint,
            dropout,
            recurrent_dropout,
            seed,
            implementation,
        )
        super().__init__(cell, **kwargs)


class CuDNNLSTMSpec(LSTMSpec):
    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(units, **{**kwargs, "recurrent_activation": "sigmoid"})
        self.cell.doubles_bias = True


class CuDNNGRUSpec(GRUSpec):
    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(units, **{**kwargs, "recurrent_activation": "sigmoid", "reset_after": True})


class ConvLSTMSpec(BuiltinRNNSpec):
    rank: int

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        activation: Any = "tanh",
        recurrent_activation: Any = DEFAULT,
        use_bias: bool = True,
        *,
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
        **kwargs: Any,
    ) -> None:
        if recurrent_activation == DEFAULT:
            recurrent_activation = "sigmoid" if is_keras3() else "hard_sigmoid"
        window = (kernel_size, strides, padding, data_format, dilation_rate)
        cell = self._new_cell(
            "conv_lstm_cell",
            kwargs,
            self.rank,
            window,
            filters,
            activation,
            recurrent_activation,
            use_bias,
            kernel_initializer,
            recurrent_initializer,
            bias_initializer,
            unit_forget_bias,
            kernel_regularizer,
            recurrent_regularizer,
            bias_regularizer,
            kernel_constraint,
            recurrent_constraint,
            bias_constraint,
            dropout,
            recurrent_dropout,
            seed,
        )
        super().__init__(cell, **kwargs)
        self.filters: int = filters

    def _fresh_states(self, step_shape: Any, dtype: Any) -> list[Any]:
        return [self._host.zeros(self.cell.state_shape(step_shape), dtype) for _ in range(2)]
