"""The update rules that Keras's optimizers share with those of tf.train."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..native import Tensor, Variable, overwrite, xp
from ..slices import is_sliced
from ..updates import add_ratio, blend, can_fuse, fused_adam
from .base import Optimizer, Slots


class AdamRule(Optimizer):
    beta_1: Any
    beta_2: Any
    epsilon: Any
    amsgrad = False
    adaptive_epsilon = False

    def _powers(self) -> tuple[float, float]:
        return self._power(self.beta_1), self._power(self.beta_2)

    def _coefficients(self, rate: float) -> tuple[float, tuple[float, float], float]:
        """The rate with the bias correction folded in, the betas, and epsilon."""
        first, second = self._number(self.beta_1), self._number(self.beta_2)
        if not self.generation.startswith("keras"):  # the older kernels subtract from 1 in float32
            first, second = float(np.float32(first)), float(np.float32(second))
        power_1, power_2 = self._powers()
        root = math.sqrt(1 - power_2)
        epsilon = self._number(self.epsilon) * (root if self.adaptive_epsilon else 1)
        return rate * root / (1 - power_1), (first, second), epsilon

    def _update_all(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        fused = []
        for g, w in zip(gradients, variables):
            slots = self._slots[id(w)]
            if can_fuse(w) and not self.amsgrad and not (self.generation == "keras3" and is_sliced(g)):
                fused.append((w, g, slots["m"], slots["v"]))
            else:
                self._rule(w, g, slots, rate)
        if fused:
            weights, grads, means, squares = map(list, zip(*fused))
            fused_adam(weights, grads, means, squares, *self._coefficients(rate))

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        rate, (first, second), epsilon = self._coefficients(rate)
        blend(slots["m"], first, g, 1 - first)
        blend(slots["v"], second, self._squared(g), 1 - second)
        if self.amsgrad:
            overwrite(slots["vhat"], xp.maximum(slots["vhat"], slots["v"]))
        add_ratio(w, -rate, slots["m"], xp.sqrt(slots["vhat" if self.amsgrad else "v"]) + epsilon)


class RMSpropRule(Optimizer):
    rho: Any
    momentum: Any
    epsilon: Any
    centered: bool

    def _is_lazy(self, gradient: Tensor) -> bool:
        return self.generation in ("v1", "legacy") and is_sliced(gradient) and "momentum" in self.slot_names()

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        rho, epsilon, spread = self._number(self.rho), self._number(self.epsilon), slots["velocity"]
        blend(spread, rho, self._squared(g), 1 - rho)
        if self.centered:
            blend(slots["average_gradient"], rho, g, 1 - rho)
            spread = spread - slots["average_gradient"] * slots["average_gradient"]
        if "momentum" in slots:
            blend(slots["momentum"], self._number(self.momentum), g * xp.rsqrt(spread + epsilon), rate)
            w.subtract_(slots["momentum"])
        elif self.generation == "legacy":
            add_ratio(w, -rate, g, xp.sqrt(spread) + epsilon)
        else:
            add_ratio(w, -rate, g, (spread + epsilon).sqrt_())


class AdagradRule(Optimizer):
    epsilon: Any
    _lazy_in = ("v1", "legacy", "keras2")

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        total, epsilon = slots["accumulator"].add_(self._squared(g)), self._number(self.epsilon)
        add_ratio(
            w, -rate, g, xp.sqrt(total) + epsilon if self.generation == "legacy" else xp.sqrt(total + epsilon)
        )


class AdadeltaRule(Optimizer):
    rho: Any
    epsilon: Any
    _lazy_in = ("v1", "legacy")

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        rho, epsilon, squared = self._number(self.rho), self._number(self.epsilon), self._squared(g)
        blend(slots["accumulated_grad"], rho, squared, 1 - rho)
        ratio = (slots["accumulated_delta_var"] + epsilon) / (slots["accumulated_grad"] + epsilon)
        blend(slots["accumulated_delta_var"], rho, ratio * squared, 1 - rho)
        blend(w, 1, xp.sqrt(ratio) * g, -rate)


class FtrlRule(Optimizer):
    learning_rate_power: Any
    l1_regularization_strength: Any
    l2_regularization_strength: Any
    l2_shrinkage_regularization_strength: Any
    beta: Any
    _lazy_in = ("v1", "legacy")

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        power, l1 = -self._number(self.learning_rate_power), self._number(self.l1_regularization_strength)
        l2 = self._number(self.l2_regularization_strength) + self._number(self.beta) / (2 * rate)
        shrinkage = self._number(self.l2_shrinkage_regularization_strength)
        before = slots["accumulator"] ** power
        after = slots["accumulator"].add_(self._squared(g)) ** power
        linear = slots["linear"].add_(g + 2 * shrinkage * w - (after - before) / rate * w)
        overwrite(w, (xp.clamp(linear, -l1, l1) - linear) / (after / rate + 2 * l2))
