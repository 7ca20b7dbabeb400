"""The optimizers of tf.train, for eager code and for a graph to run."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.training import v1_specs as specs

from .optimizer import Optimizer, Step
from .optimizers import AdadeltaRule, AdagradRule, AdamRule, FtrlRule, RMSpropRule


class GradientDescentOptimizer(specs.GradientDescentSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        s.w = s.w - step.rate * step.g


class MomentumOptimizer(specs.MomentumSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        (momentum,) = self._read("momentum")
        s.momentum = momentum * s.momentum + step.g
        s.w = s.w - step.rate * (step.g + momentum * s.momentum if self.nesterov else s.momentum)


class AdamOptimizer(specs.AdamV1Spec, AdamRule):
    def _corrections(self, t: int) -> list[float]:
        return [float(1 - power.array) for power in self.scalars.values()]

    def _after_step(self) -> None:
        for power, beta in zip(self.scalars.values(), self._read("beta_1", "beta_2")):
            self.assign(power, power.array * beta)


class RMSPropOptimizer(specs.RMSPropV1Spec, RMSpropRule):
    pass


class AdagradOptimizer(specs.AdagradV1Spec, AdagradRule):
    pass


class AdadeltaOptimizer(specs.AdadeltaV1Spec, AdadeltaRule):
    pass


class FtrlOptimizer(specs.FtrlV1Spec, FtrlRule):
    pass


class _Proximal(Optimizer):
    def _shrunk(self, w: np.ndarray, rate: Any) -> np.ndarray:
        l1, l2 = self._read("l1_regularization_strength", "l2_regularization_strength")
        return (w - np.clip(w, -rate * l1, rate * l1)) / (1 + rate * l2)


class ProximalGradientDescentOptimizer(specs.ProximalGradientDescentSpec, _Proximal):
    def _rule(self, s: Any, step: Step) -> None:
        s.w = self._shrunk(s.w - step.rate * step.g, step.rate)


class ProximalAdagradOptimizer(specs.ProximalAdagradSpec, _Proximal):
    def _rule(self, s: Any, step: Step) -> None:
        s.accumulator = s.accumulator + step.squared
        rate = step.rate / np.sqrt(s.accumulator)
        s.w = self._shrunk(s.w - rate * step.g, rate)
