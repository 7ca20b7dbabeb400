"""The optimizers of tf.train, for eager code and for a graph to run."""

from __future__ import annotations

from typing import Any

from ...plain.training.v1_specs import (
    AdadeltaV1Spec,
    AdagradV1Spec,
    AdamV1Spec,
    FtrlV1Spec,
    GradientDescentSpec,
    MomentumSpec,
    ProximalAdagradSpec,
    ProximalGradientDescentSpec,
    RMSPropV1Spec,
)
from ..native import Tensor, Variable, overwrite, xp
from ..updates import blend, blend_all
from .base import Optimizer, Slots
from .rules import AdadeltaRule, AdagradRule, AdamRule, FtrlRule, RMSpropRule


class GradientDescentOptimizer(GradientDescentSpec, Optimizer):
    def _update_all(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        blend_all(variables, 1, gradients, -rate)


class MomentumOptimizer(MomentumSpec, Optimizer):
    _lazy_in = ("v1",)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        momentum, total = self._number(self.momentum), slots["momentum"]
        blend(total, momentum, g, 1)
        blend(w, 1, g + total * momentum if self.nesterov else total, -rate)


class AdamOptimizer(AdamV1Spec, AdamRule):
    def _powers(self) -> tuple[float, float]:
        return self._number(self.scalars["beta1_power"]), self._number(self.scalars["beta2_power"])

    def _update_all(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        super()._update_all(gradients, variables, rate)
        for power, beta in zip(self.scalars.values(), self._coefficients(rate)[1]):
            self.assign(power, self._number(power) * beta)


class RMSPropOptimizer(RMSPropV1Spec, RMSpropRule):
    pass


class AdagradOptimizer(AdagradV1Spec, AdagradRule):
    pass


class AdadeltaOptimizer(AdadeltaV1Spec, AdadeltaRule):
    pass


class FtrlOptimizer(FtrlV1Spec, FtrlRule):
    pass


class ProximalRule(Optimizer):
    l1_regularization_strength: Any
    l2_regularization_strength: Any
    _lazy_in = ("v1",)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        l1, l2 = self._number(self.l1_regularization_strength), self._number(self.l2_regularization_strength)
        step = rate * xp.rsqrt(slots["accumulator"].add_(g * g)) if slots else rate
        moved = w - step * g
        overwrite(w, xp.sign(moved) * xp.clamp(xp.abs(moved) - step * l1, min=0) / (1 + step * l2))


class ProximalGradientDescentOptimizer(ProximalGradientDescentSpec, ProximalRule):
    pass


class ProximalAdagradOptimizer(ProximalAdagradSpec, ProximalRule):
    pass
