"""Keras's learning rate schedules. They are computed on the host, in float32 as in TensorFlow."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...plain.keras.identifiers import resolve
from ...plain.training.schedule import LearningRateSchedule as LearningRateSchedule
from ...plain.training.schedule_specs import (
    CosineDecayRestartsSpec,
    CosineDecaySpec,
    ExponentialDecaySpec,
    InverseTimeDecaySpec,
    PiecewiseConstantDecaySpec,
    PolynomialDecaySpec,
)
from ..kinds import TensorLike
from ..native import Tensor
from ..tensors import tensor, to_numpy


def _single(value: Any) -> Any:
    return np.asarray(to_numpy(value), np.float32)


class HostSchedule:
    def rates(self, step: Any) -> Any:
        raise NotImplementedError

    def __call__(self, step: TensorLike) -> Tensor:
        return tensor(self.rates(_single(step)), "float32")


class ExponentialDecay(HostSchedule, ExponentialDecaySpec):
    def rates(self, step: Any) -> Any:
        periods = step / _single(self.decay_steps)
        periods = np.floor(periods) if self.staircase else periods
        return _single(self.initial_learning_rate) * _single(self.decay_rate) ** periods


class InverseTimeDecay(HostSchedule, InverseTimeDecaySpec):
    def rates(self, step: Any) -> Any:
        periods = step / _single(self.decay_steps)
        periods = np.floor(periods) if self.staircase else periods
        return _single(self.initial_learning_rate) / (1 + _single(self.decay_rate) * periods)


class PiecewiseConstantDecay(HostSchedule, PiecewiseConstantDecaySpec):
    def rates(self, step: Any) -> Any:
        return _single(list(self.values))[np.searchsorted(_single(list(self.boundaries)), step)]


class PolynomialDecay(HostSchedule, PolynomialDecaySpec):
    def rates(self, step: Any) -> Any:
        length, end = _single(self.decay_steps), _single(self.end_learning_rate)
        if self.cycle:
            length = length * np.maximum(np.ceil(step / length), 1)
        left = 1 - np.minimum(step, length) / length
        return (_single(self.initial_learning_rate) - end) * left ** _single(self.power) + end


class CosineDecay(HostSchedule, CosineDecaySpec):
    def rates(self, step: Any) -> Any:
        first, length, floor = (
            _single(self.initial_learning_rate),
            _single(self.decay_steps),
            _single(self.alpha),
        )
        warms = self.warmup_target is not None
        peak, warmup = (
            (_single(self.warmup_target), _single(self.warmup_steps)) if warms else (first, _single(0))
        )
        wave = 0.5 * (1 + np.cos(np.pi * (np.minimum(step - warmup, length) / length)))
        decayed = peak * ((1 - floor) * wave + floor)
        return (
            np.where(step < warmup, first + (peak - first) * (step / warmup), decayed) if warmup else decayed
        )


class CosineDecayRestarts(HostSchedule, CosineDecayRestartsSpec):
    def rates(self, step: Any) -> Any:
        done, growth, floor = step / _single(self.first_decay_steps), _single(self.t_mul), _single(self.alpha)
        if growth == 1:
            restarts = np.floor(done)
            done = done - restarts
        else:
            restarts = np.floor(np.log(1 - done * (1 - growth)) / np.log(growth))
            done = (done - (1 - growth**restarts) / (1 - growth)) / growth**restarts
        wave = 0.5 * _single(self.m_mul) ** restarts * (1 + np.cos(np.pi * done))
        return _single(self.initial_learning_rate) * ((1 - floor) * wave + floor)


def deserialize_schedule(config: Any, custom_objects: dict[str, Any] | None = None) -> LearningRateSchedule:
    known = (
        ExponentialDecay,
        InverseTimeDecay,
        PiecewiseConstantDecay,
        PolynomialDecay,
        CosineDecay,
        CosineDecayRestarts,
    )
    return resolve(config, {kind.__name__.lower(): kind for kind in known}, "schedule", custom_objects)
