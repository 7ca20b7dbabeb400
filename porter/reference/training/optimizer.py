"""The base of the optimizers. A rule maps arrays to arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.training.optimizer import OptimizerLogic

from ..core import IndexedSlices, Tensor, Variable, array, paused, tensor
from ..core import primitives as P
from ..registry import api
from ..tapes import GradientTape
from .clipping import clip_by_global_norm, clip_by_norm, values_of, with_values
from .schedules import deserialize_schedule


@dataclass
class Step:
    """What a rule is given besides the weights and their slots."""

    g: np.ndarray
    squared: np.ndarray
    size: np.ndarray  # the absolute value
    rate: float
    t: int
    rows: np.ndarray | None  # those that a sparse gradient names


@api("tf.keras.optimizers.Optimizer")
class Optimizer(OptimizerLogic):
    def _new_scalar(self, value: float, dtype: str, name: str) -> Variable:
        return Variable.create(np.array(value, dtype), trainable=False, name=name)

    def _new_slot(self, like: Variable, value: Any, shape: Sequence[int], name: str) -> Variable:
        start = np.full(shape, value if isinstance(value, float) else array(value), like.array.dtype)
        return Variable.create(start, trainable=False, name=name)

    def _register(self, variable: Variable, slots: dict[str, Variable]) -> None:
        """There is no second owner of the slots to tell."""

    def assign(self, variable: Variable, value: Any) -> None:
        variable.store(np.asarray(value if isinstance(value, float) else array(value), variable.array.dtype))

    def assign_add(self, variable: Variable, value: Any) -> None:
        self.assign(variable, variable.array + array(value))

    def assign_sub(self, variable: Variable, value: Any) -> None:
        self.assign(variable, variable.array - array(value))

    def _number(self, value: Any) -> float:
        value = value() if callable(value) else value
        return value if isinstance(value, (int, float)) else array(value).item()

    def _is_variable(self, value: Any) -> bool:
        return isinstance(value, Variable)

    def _name_of(self, variable: Variable) -> str:
        return variable.name

    @classmethod
    def _schedule_from(cls, config: dict[str, Any], custom_objects: Any) -> Any:
        return deserialize_schedule(config, custom_objects)

    def _scheduled(self, schedule: Any) -> float:
        dtype = np.float32 if self.generation == "legacy" else np.int64
        return self._number(schedule(Tensor(np.array(self._calls(), dtype))))

    def _rate(self) -> float:
        return self._undecayed_rate() / (1 + self._calls() * self._number(self.decay))

    def _decayed_lr(self, var_dtype: Any) -> Tensor:
        return tensor(self._rate(), var_dtype)

    def get_weights(self) -> list[np.ndarray]:
        return [variable.array.copy() for variable in self.variables]

    def scale_loss(self, loss: Tensor) -> Tensor:
        return loss * (self.loss_scale_factor or 1)

    def _differentiate(self, loss: Any, var_list: Any, tape: Any) -> list[tuple[Any, Any]]:
        tape = tape or GradientTape()
        if callable(loss):
            with tape:
                if isinstance(var_list, list):
                    tape.watch(var_list)
                loss = loss()
        chosen = (
            tape.watched_variables() if var_list is None else var_list() if callable(var_list) else var_list
        )
        return list(zip(tape.gradient(loss, nest.flatten(chosen)), nest.flatten(chosen)))

    def _apply(self, gradients: list[Any], variables: list[Variable]) -> None:
        with paused(), np.errstate(all="ignore"):
            rate = self._rate()
            if self.generation == "keras2":
                self.assign(self._current_learning_rate, rate)
            gradients = [
                IndexedSlices(g.values, g.indices, w.array.shape)
                if isinstance(g, IndexedSlices)
                else P.cast(g, w.dtype)
                for g, w in zip(gradients, variables)
            ]
            if self.loss_scale_factor is not None:
                gradients = [tensor(g) / self.loss_scale_factor for g in gradients]
            if (steps := self.gradient_accumulation_steps) and (self._calls() + 1) % steps:
                for g, w in zip(gradients, variables):
                    self.assign_add(self.get_slot(w, "gradient_accumulator"), g)
            else:
                self._descend(gradients, variables, rate)
            if self.use_ema:
                self._follow(self._trainable_variables if self.generation == "keras3" else variables)
            for w in variables:
                if w.constraint is not None:
                    w.store(w.constraint(w))

    def _descend(self, gradients: list[Any], variables: list[Variable], rate: float) -> None:
        if steps := self.gradient_accumulation_steps:
            held = [self.get_slot(w, "gradient_accumulator") for w in variables]
            gradients = [(tensor(g) + total) / steps for g, total in zip(gradients, held)]
            for slots in self._slots.values():
                slots["gradient_accumulator"].store(np.zeros_like(slots["gradient_accumulator"].array))
        gradients = self._limited(gradients)
        for w in variables:
            if self.weight_decay is not None and self._use_weight_decay(w):
                self.assign_sub(w, w.array * self._number(self.weight_decay) * rate)
        for place, (g, w) in enumerate(zip(gradients, variables)):
            self._before_variable(place, len(variables))
            self.update_step(g, w, *([tensor(rate)] if self.generation == "keras3" else []))
        self._after_step()

    def _limited(self, gradients: list[Any]) -> list[Any]:
        by_norm = self.clipnorm or self.global_clipnorm
        if self.clipvalue and (self.generation == "legacy" or not by_norm):
            bound = self.clipvalue
            gradients = [
                with_values(g, Tensor(np.clip(values_of(g).array, -bound, bound))) for g in gradients
            ]
        if self.global_clipnorm:
            gradients = clip_by_global_norm(gradients, self.global_clipnorm)[0]
            return [tensor(g) for g in gradients] if self.generation == "keras3" else gradients
        return [clip_by_norm(g, self.clipnorm) for g in gradients] if by_norm else gradients

    def _follow(self, variables: list[Variable]) -> None:
        first = self.generation == "keras3" and self._updates() == 0
        for w in variables:
            average = self.get_slot(w, "average")
            mixed = self.ema_momentum * average.array + (1 - self.ema_momentum) * w.array
            self.assign(average, w.array if first else mixed)
        if self.ema_overwrite_frequency and (self._updates() + 1) % self.ema_overwrite_frequency == 0:
            self.finalize_variable_values(variables)

    def _before_variable(self, place: int, count: int) -> None:
        """For rules with state of their own."""

    def _after_step(self) -> None:
        """For rules with state of their own."""

    def _touches_only_named_rows(self) -> bool:
        return self.generation in ("v1", "legacy")

    def update_step(self, gradient: Any, variable: Variable, learning_rate: Any = None) -> None:
        g = array(gradient)
        step = Step(g, g * g, abs(g), self._rate(), self._updates() + 1, None)
        step.rate = step.rate if learning_rate is None else self._number(learning_rate)
        if isinstance(gradient, IndexedSlices):
            step.rows = np.zeros(g.shape, bool)
            step.rows[gradient.indices.array] = True
            if self.generation == "keras3":
                values = gradient.values.array
                step.squared, step.size = (
                    array(with_values(gradient, Tensor(v))) for v in (values**2, abs(values))
                )
        held = {"w": variable, **self._slots[id(variable)]}
        state = SimpleNamespace(**{name: holder.array for name, holder in held.items()})
        self._rule(state, step)
        for name, holder in held.items():
            new = getattr(state, name)
            if step.rows is not None and self._touches_only_named_rows():
                new = np.where(step.rows, new, holder.array)
            self.assign(holder, np.asarray(new))

    def _rule(self, s: Any, step: Step) -> None:
        """Rebind `s.w` and the slots in `s` to their next values."""
        raise NotImplementedError(f"{type(self).__name__} must define update_step")

    def _read(self, *names: str) -> list[float]:
        return [self._number(getattr(self, name)) for name in names]
