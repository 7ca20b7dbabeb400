"""The base of all optimizers: one of the target's own, with TensorFlow's methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...plain import nest
from ...plain.training.optimizer import OptimizerLogic
from ..clipping import clip_by_global_norm, clip_by_norm
from ..compiling import uncompiled
from ..dtypes import as_dtype
from ..kinds import DTypeLike, TensorLike
from ..native import Tensor, Variable, convert, is_variable, nn, overwrite, to_array, xp
from ..slices import IndexedSlices, is_sliced, map_rows, scattered
from ..tape import GradientTape
from ..tensors import tensor
from ..updates import TargetOptimizer, blend, clear_gradient, host_scalar, put_rows, scale_all
from ..variables import assign, assign_add, assign_sub, name_of
from .schedules import HostSchedule, deserialize_schedule

STATE_VERSION = 1
Slots = dict[str, Tensor]


def _state(value: Tensor, name: str) -> Variable:
    created = nn.Parameter(value, requires_grad=False)
    created.tf_name, created.tf_trainable = f"{name}:0", False
    return created


def _keep_freed_memory() -> None:
    """Spare each step the page faults of fetching its activations' memory from the system again.

    glibc keeps up to twice the largest block that was ever freed, if that was under 32 MiB. This block
    is never touched, and so takes no memory.
    """
    np.empty(31 * 2**20, np.uint8)


class Optimizer(OptimizerLogic, TargetOptimizer):
    """Use `apply_gradients`, or give `params` and use `zero_grad`, `backward` and `step`."""

    # The generations whose rule leaves alone the rows that a sparse gradient does not name.
    _lazy_in: tuple[str, ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _keep_freed_memory()
        if self._learning_rate is self._current_learning_rate:
            self._show_rate(self._number(self._learning_rate))

    def _new_scalar(self, value: float, dtype: str, name: str) -> Variable:
        return _state(host_scalar(value, as_dtype(dtype)), name)

    def _new_slot(self, like: Variable, value: Any, shape: Sequence[int], name: str) -> Variable:
        start = xp.zeros(list(shape), dtype=like.dtype, device=like.device)
        with xp.no_grad():
            return _state(start + (value if isinstance(value, float) else tensor(value, like.dtype)), name)

    def _register(self, variable: Variable, slots: dict[str, Variable]) -> None:
        TargetOptimizer._register(self, variable, slots)

    def assign(self, variable: Variable, value: TensorLike) -> None:
        if isinstance(value, (int, float)) and not variable.ndim:
            variable.detach().fill_(value)
        else:
            assign(variable, value)

    def assign_add(self, variable: Variable, value: TensorLike) -> None:
        assign_add(variable, value)

    def assign_sub(self, variable: Variable, value: TensorLike) -> None:
        assign_sub(variable, value)

    def _number(self, value: Any) -> float:
        value = value() if callable(value) else value
        return value.item() if isinstance(value, xp.Tensor) else float(value)

    def _is_variable(self, value: Any) -> bool:
        return is_variable(value)

    def _name_of(self, variable: Variable) -> str:
        return name_of(variable)

    @classmethod
    def _schedule_from(cls, config: dict[str, Any], custom_objects: Any) -> Any:
        return deserialize_schedule(config, custom_objects)

    def _scheduled(self, schedule: Any) -> float:
        if type(schedule).__call__ is HostSchedule.__call__:
            return float(schedule.rates(np.float32(self._calls())))
        return self._number(
            schedule(tensor(self._calls(), "float32" if self.generation == "legacy" else "int64"))
        )

    def _rate(self) -> float:
        return self._undecayed_rate() / (1 + self._number(self.decay) * self._calls())

    def _decayed_lr(self, var_dtype: DTypeLike) -> Tensor:
        return tensor(self._rate(), var_dtype)

    def get_weights(self) -> list[np.ndarray]:
        return [to_array(variable) for variable in self.variables]

    def scale_loss(self, loss: Tensor) -> Tensor:
        return loss if self.loss_scale_factor is None else loss * self.loss_scale_factor

    def _differentiate(self, loss: Any, var_list: Any, tape: Any) -> list[tuple[Tensor, Variable]]:
        tape = tape or GradientTape()
        if callable(loss):
            with tape:
                tape.watch([] if var_list is None or callable(var_list) else var_list)
                loss = loss()
        if var_list is None:
            var_list = tape.watched_variables()
        variables = nest.flatten(var_list() if callable(var_list) else var_list)
        return list(zip(tape.gradient(loss, variables), variables))

    @uncompiled
    def _apply(self, gradients: list[Any], variables: list[Variable]) -> None:
        if (requested := self._requested_rate()) is not None:
            self.learning_rate = requested
        rate = self._rate()
        self._show_rate(rate)
        if self.generation == "keras2" and self._learning_rate is not self._current_learning_rate:
            self.assign(self._current_learning_rate, rate)
        with xp.no_grad():
            gradients = [_dense_for(variable, item) for item, variable in zip(gradients, variables)]
            if self.loss_scale_factor is not None:
                gradients = [item / self.loss_scale_factor for item in gradients]
            if gradients := self._accumulated(gradients, variables):
                gradients = self._clipped(gradients)
                if self.weight_decay is not None and (
                    decayed := [*filter(self._use_weight_decay, variables)]
                ):
                    scale_all(decayed, 1 - self._number(self.weight_decay) * rate)
                self._update(gradients, variables, rate)
            if self.use_ema:
                self._average(variables if self.generation == "keras2" else self._trainable_variables)
            for variable in variables:
                if (constraint := getattr(variable, "constraint", None)) is not None:
                    assign(variable, constraint(variable))

    def _accumulated(self, gradients: list[Tensor], variables: list[Variable]) -> list[Tensor]:
        """The gradients to apply now: none while they are still being gathered."""
        if not (steps := self.gradient_accumulation_steps):
            return gradients
        totals = [self._slots[id(variable)]["gradient_accumulator"] for variable in variables]
        for total, item in zip(totals, gradients):
            total.add_(item)
        if (self._calls() + 1) % steps:
            return []
        means = [total / steps for total in totals]
        for slots in self._slots.values():
            slots["gradient_accumulator"].zero_()
        return means

    def _clipped(self, gradients: list[Tensor]) -> list[Tensor]:
        legacy, keras3 = self.generation == "legacy", self.generation == "keras3"
        # The legacy optimizers apply every limit that is set, this one first. The others apply only one.
        if (limit := self.clipvalue) and (legacy or not (self.clipnorm or self.global_clipnorm)):
            gradients = [map_rows(lambda rows: xp.clamp(rows, -limit, limit), item) for item in gradients]
        if self.clipnorm:
            return [clip_by_norm(item, self.clipnorm) for item in gradients]
        if self.global_clipnorm:
            gradients = clip_by_global_norm(gradients, self.global_clipnorm)[0]
            return [item.detach() for item in gradients] if keras3 else gradients
        return gradients

    def _average(self, variables: list[Variable]) -> None:
        keep = 0.0 if self.generation == "keras3" and not self._updates() else self.ema_momentum
        for variable in variables:
            blend(self._slots[id(variable)]["average"], keep, variable, 1 - keep)
        if self.ema_overwrite_frequency and not (self._updates() + 1) % self.ema_overwrite_frequency:
            self.finalize_variable_values(variables)

    def _update(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        if type(self).update_step is Optimizer.update_step:
            self._update_all(gradients, variables, rate)
            return
        more = [tensor(rate)] if self.generation == "keras3" else []
        for item, variable in zip(gradients, variables):
            self.update_step(item if more else item.detach(), variable, *more)

    def update_step(self, gradient: Tensor, variable: Variable, learning_rate: Tensor = None) -> None:
        """Update one variable. A subclass may override this."""
        rate = self._rate() if learning_rate is None else self._number(learning_rate)
        self._update_one(gradient, variable, rate)

    def _update_all(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        for item, variable in zip(gradients, variables):
            self._update_one(item, variable, rate)

    def _is_lazy(self, gradient: Tensor) -> bool:
        return self.generation in self._lazy_in and is_sliced(gradient)

    def _update_one(self, gradient: Tensor, variable: Variable, rate: float) -> None:
        slots = self._slots[id(variable)]
        if not self._is_lazy(gradient):
            self._rule(variable, gradient, slots, rate)
            return
        # A row named twice is updated twice from the same values, which spares finding the unique ones.
        indices = convert(gradient.indices, xp.int64)
        rows = {name: xp.index_select(slot, 0, indices) for name, slot in slots.items()}
        weights = xp.index_select(variable, 0, indices)
        self._rule(weights, xp.index_select(gradient, 0, indices), rows, rate)
        for whole, part in [(variable, weights), *zip(slots.values(), rows.values())]:
            put_rows(whole, indices, part)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        """Change `w` and its slots in place."""
        raise NotImplementedError(f"{type(self).__name__} must define update_step")

    def _each_row(self, function: Callable[[Tensor], Tensor], g: Tensor) -> Tensor:
        """`function(g)`. Keras 3 applies it to the rows of a sparse gradient before it sums them."""
        if self.generation == "keras3" and is_sliced(g):
            return scattered(function(g.values), g.indices, g.shape[0])
        return function(g)

    def _squared(self, g: Tensor) -> Tensor:
        return self._each_row(lambda rows: rows * rows, g)

    def _power(self, beta: Any) -> float:
        """`beta ** t`, rounded as in TensorFlow: `1 - beta ** t` shows the difference."""
        return float(np.float32(self._number(beta)) ** np.float32(self._updates() + 1))

    # The target's interface.

    def _stepped(self) -> list[Variable]:
        params = self._trainable_variables if self._params is None else self._params
        return list(getattr(params, "trainable_variables", params))

    def zero_grad(self, set_to_none: bool = True) -> None:
        for variable in self._stepped():
            clear_gradient(variable, set_to_none)

    def clear_grad(self, set_to_zero: bool = False) -> None:
        self.zero_grad(not set_to_zero)

    def step(self, closure: Callable[[], Tensor] | None = None) -> Any:
        loss = None if closure is None else closure()
        if not (variables := self._stepped()):
            raise RuntimeError("step() needs to know the parameters: pass params=, or call build(parameters)")
        self.apply_gradients([(variable.grad, variable) for variable in variables])
        return loss

    def _named_state(self) -> dict[str, Variable]:
        found = {"iterations": self._iterations, "learning_rate": self._current_learning_rate, **self.scalars}
        for place, slots in enumerate(self._slots.values()):
            found |= {f"{place}.{name}": slot for name, slot in slots.items()}
        return found | {f"added.{place}": added for place, added in enumerate(self._added)}

    def state_dict(self) -> dict[str, Any]:
        state = {name: value.detach() for name, value in self._named_state().items()}
        return {"version": STATE_VERSION, "state": state}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict.get("version") != STATE_VERSION:
            raise ValueError(f"this is not the state of a ported optimizer, in format {STATE_VERSION}")
        ours, saved = self._named_state(), state_dict["state"]
        for name in sorted(ours.keys() | saved.keys()):
            if name not in ours or name not in saved or tuple(ours[name].shape) != tuple(saved[name].shape):
                raise ValueError(
                    f"the saved state differs at {name!r}: build the optimizer for the same parameters"
                )
        for name, variable in ours.items():
            overwrite(variable, tensor(saved[name], variable.dtype))


def _dense_for(variable: Variable, gradient: Any) -> Tensor:
    if type(gradient) is IndexedSlices:
        gradient = IndexedSlices(gradient.values, gradient.indices, variable.shape)
    gradient = tensor(gradient, variable.dtype)
    return gradient if gradient.shape == variable.shape else xp.broadcast_to(gradient, variable.shape)
