"""Keras's optimizers. Each follows the Keras version that the program was written for."""

from __future__ import annotations

import math

from ...plain.training.optimizer_specs import (
    AdadeltaSpec,
    AdafactorSpec,
    AdagradSpec,
    AdamaxSpec,
    AdamSpec,
    AdamWSpec,
    FtrlSpec,
    LambSpec,
    LionSpec,
    NadamSpec,
    RMSpropSpec,
    SGDSpec,
)
from ..native import Tensor, Variable, overwrite, xp
from ..slices import is_sliced, scattered
from ..updates import add_ratio, blend, blend_all
from .base import Optimizer, Slots
from .rules import AdadeltaRule, AdagradRule, AdamRule, FtrlRule, RMSpropRule


class SGD(SGDSpec, Optimizer):
    """The learning rate is inside the momentum, unlike in the target's SGD."""

    _lazy_in = ("legacy",)

    def _update_all(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        if any(map(self._is_lazy, gradients)):
            super()._update_all(gradients, variables, rate)
        else:
            self._descend(variables, gradients, [self._slots[id(w)] for w in variables], rate)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        self._descend([w], [g], [slots], rate)

    def _descend(self, ws: list[Tensor], gs: list[Tensor], slots: list[Slots], rate: float) -> None:
        if not (self._has_momentum and (momentum := self._number(self.momentum))):
            blend_all(ws, 1, gs, -rate)
            return
        speeds = [own["momentum"] for own in slots]
        blend_all(speeds, momentum, gs, -rate)
        blend_all(ws, 1, speeds, momentum if self.nesterov else 1)
        if self.nesterov:
            blend_all(ws, 1, gs, -rate)


class Adam(AdamSpec, AdamRule):
    """Epsilon is added before the bias correction, unlike in the target's Adam."""


class AdamW(AdamWSpec, AdamRule):
    pass


class RMSprop(RMSpropSpec, RMSpropRule):
    pass


class Adagrad(AdagradSpec, AdagradRule):
    pass


class Adadelta(AdadeltaSpec, AdadeltaRule):
    pass


class Ftrl(FtrlSpec, FtrlRule):
    pass


class Adamax(AdamaxSpec, Optimizer):
    _lazy_in = ("legacy",)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        first = self._number(self.beta_1)
        blend(slots["m"], first, g, 1 - first)
        overwrite(slots["u"], xp.maximum(slots["u"] * self._number(self.beta_2), self._each_row(xp.abs, g)))
        add_ratio(w, -rate / (1 - self._power(first)), slots["m"], slots["u"] + self._number(self.epsilon))


class Nadam(NadamSpec, Optimizer):
    def _momentum_at(self, step: int) -> float:
        return self._number(self.beta_1) * (1 - 0.5 * 0.96 ** (self.schedule_decay * step))

    def _update(self, gradients: list[Tensor], variables: list[Variable], rate: float) -> None:
        product, momentum = self.scalars["u_product"], self._momentum_at(self._updates() + 1)
        if not (self.traced and self.generation == "keras2"):
            self.assign(product, self._number(product) * momentum)
            super()._update(gradients, variables, rate)
            return
        for place, (g, w) in enumerate(zip(gradients, variables)):
            if self._multiplies_when_traced(place, len(variables)):
                self.assign(product, self._number(product) * momentum)
            super()._update([g], [w], rate)

    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        first, second = self._number(self.beta_1), self._number(self.beta_2)
        now, following = self._momentum_at(self._updates() + 1), self._momentum_at(self._updates() + 2)
        product = self._number(self.scalars["u_product"])
        blend(slots["m"], first, g, 1 - first)
        blend(slots["v"], second, self._squared(g), 1 - second)
        mean = slots["m"] * (following / (1 - product * following)) + g * ((1 - now) / (1 - product))
        if self.generation == "legacy" and is_sliced(g):
            # The moments of every row decay, but only the named rows move.
            named = scattered(xp.ones_like(g.values), g.indices, g.shape[0])
            mean = mean * xp.sign(named)
        add_ratio(
            w, -rate, mean, xp.sqrt(slots["v"] / (1 - self._power(second))) + self._number(self.epsilon)
        )


class Lion(LionSpec, Optimizer):
    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        first, second = self._number(self.beta_1), self._number(self.beta_2)
        blend(w, 1, xp.sign(slots["momentum"] * first + g * (1 - first)), -rate)
        blend(slots["momentum"], second, g, 1 - second)


class Lamb(LambSpec, Optimizer):
    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        first, second = self._number(self.beta_1), self._number(self.beta_2)
        blend(slots["m"], first, g, 1 - first)
        blend(slots["v"], second, self._squared(g), 1 - second)
        spread = xp.sqrt(slots["v"] / (1 - self._power(second))) + self._number(self.epsilon)
        update = slots["m"] / (1 - self._power(first)) / spread
        size, length = xp.sqrt((w * w).sum()), xp.sqrt((update * update).sum())
        blend(w, 1, update * xp.where((size > 0) & (length > 0), size / length, xp.ones_like(size)), -rate)


class Adafactor(AdafactorSpec, Optimizer):
    def _rule(self, w: Tensor, g: Tensor, slots: Slots, rate: float) -> None:
        step = self._updates() + 1
        keep, squared = 1 - step**self.beta_2_decay, self._squared(g) + self.epsilon_1
        if w.ndim < 2:
            blend(slots["v"], keep, squared, 1 - keep)
        else:
            rows, columns = slots["r"], slots["c"]
            blend(rows, keep, squared.mean(-1), 1 - keep)
            blend(columns, keep, squared.mean(-2), 1 - keep)
            overwrite(slots["v"], (rows / rows.mean(-1, keepdim=True)).unsqueeze(-1) * columns.unsqueeze(-2))
        inverse = xp.rsqrt(slots["v"])
        typical = xp.sqrt((self._squared(g) / slots["v"]).mean())
        size = xp.clamp(xp.sqrt((w * w).mean()), min=self.epsilon_2)
        update = g * inverse * (size / xp.clamp(typical / self.clip_threshold, min=1.0))
        blend(w, 1, update, -min(rate, 1 / math.sqrt(step)))
