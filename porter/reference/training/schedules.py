"""Keras's learning rate schedules, one step at a time."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from porter.support.plain.keras.identifiers import resolve
from porter.support.plain.training import schedule_specs as specs
from porter.support.plain.training.schedule import LearningRateSchedule

from ..core import Tensor, array, is_tensor
from ..registry import api

api("tf.keras.optimizers.schedules.LearningRateSchedule")(LearningRateSchedule)


class _Stepwise:
    @staticmethod
    def _at(given: Any, step: float) -> float:
        raise NotImplementedError

    def __call__(self, step: Any) -> Tensor:
        given = SimpleNamespace(
            **{k: array(v).tolist() if is_tensor(v) else v for k, v in vars(self).items()}
        )
        steps = array(step)
        rates = [self._at(given, float(one)) for one in steps.flat]
        return Tensor(np.array(rates, np.float32).reshape(steps.shape))


def _periods(given: Any, step: float) -> float:
    return step // given.decay_steps if given.staircase else step / given.decay_steps


def _half_wave(fraction: float) -> float:
    return (1 + math.cos(math.pi * fraction)) / 2


@api("tf.keras.optimizers.schedules.ExponentialDecay")
class ExponentialDecay(_Stepwise, specs.ExponentialDecaySpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        return given.initial_learning_rate * given.decay_rate ** _periods(given, step)


@api("tf.keras.optimizers.schedules.InverseTimeDecay")
class InverseTimeDecay(_Stepwise, specs.InverseTimeDecaySpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        return given.initial_learning_rate / (1 + given.decay_rate * _periods(given, step))


@api("tf.keras.optimizers.schedules.PiecewiseConstantDecay")
class PiecewiseConstantDecay(_Stepwise, specs.PiecewiseConstantDecaySpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        return float(given.values[sum(step > float(boundary) for boundary in given.boundaries)])


@api("tf.keras.optimizers.schedules.PolynomialDecay")
class PolynomialDecay(_Stepwise, specs.PolynomialDecaySpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        cycles = math.ceil(step / given.decay_steps) if given.cycle and step else 1
        fraction = min(step / (cycles * given.decay_steps), 1)
        span = given.initial_learning_rate - given.end_learning_rate
        return given.end_learning_rate + span * (1 - fraction) ** given.power


@api("tf.keras.optimizers.schedules.CosineDecay")
class CosineDecay(_Stepwise, specs.CosineDecaySpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        top = given.initial_learning_rate
        if given.warmup_target is not None:
            if step < given.warmup_steps:
                return top + (given.warmup_target - top) * step / given.warmup_steps
            top, step = given.warmup_target, step - given.warmup_steps
        return top * (given.alpha + (1 - given.alpha) * _half_wave(min(step / given.decay_steps, 1)))


@api("tf.keras.optimizers.schedules.CosineDecayRestarts")
class CosineDecayRestarts(_Stepwise, specs.CosineDecayRestartsSpec):
    @staticmethod
    def _at(given: Any, step: float) -> float:
        length, height = given.first_decay_steps, 1.0
        while step >= length:
            if length < 1e-6:
                return math.nan  # shrinking periods never reach this step
            step, length, height = step - length, length * given.t_mul, height * given.m_mul
        return given.initial_learning_rate * (
            given.alpha + (1 - given.alpha) * height * _half_wave(step / length)
        )


@api("tf.keras.optimizers.schedules.deserialize")
def deserialize_schedule(config: Any, custom_objects: dict[str, Any] | None = None) -> Any:
    known = {kind.__name__.lower(): kind for kind in _Stepwise.__subclasses__()}
    return resolve(config, known, "schedule", custom_objects)
