"""Keras's optimizers, and the rules that they share with tf.train's."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.training import optimizer_specs as specs
from porter.support.plain.training.identifiers import optimizer_from

from ..registry import api
from .optimizer import Optimizer, Step


def _unbias(beta: float, t: int) -> float:
    return float(1 - np.power(np.float32(beta), np.float32(t)))


@api("tf.keras.optimizers.SGD")
class SGD(specs.SGDSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        move = -step.rate * step.g
        if self._has_momentum:
            (momentum,) = self._read("momentum")
            s.momentum = momentum * s.momentum + move
            move = momentum * s.momentum + move if self.nesterov else s.momentum
        s.w = s.w + move


class AdamRule(Optimizer):
    def _touches_only_named_rows(self) -> bool:
        return False

    def _corrections(self, t: int) -> list[float]:
        return [_unbias(beta, t) for beta in self._read("beta_1", "beta_2")]

    def _rule(self, s: Any, step: Step) -> None:
        beta_1, beta_2, epsilon = self._read("beta_1", "beta_2", "epsilon")
        if self.generation in ("v1", "legacy"):
            beta_1, beta_2 = np.float32([beta_1, beta_2])  # type: ignore[arg-type, misc]
        first, second = self._corrections(step.t)
        s.m = s.m + (step.g - s.m) * (1 - beta_1)
        s.v = v = s.v + (step.squared - s.v) * (1 - beta_2)
        if hasattr(s, "vhat"):
            s.vhat = v = np.maximum(s.vhat, v)
        if getattr(self, "adaptive_epsilon", False):
            epsilon *= second**0.5
        s.w = s.w - s.m * (step.rate * second**0.5 / first) / (np.sqrt(v) + epsilon)


class RMSpropRule(Optimizer):
    def _touches_only_named_rows(self) -> bool:
        return super()._touches_only_named_rows() and "momentum" in self.slot_names()

    def _rule(self, s: Any, step: Step) -> None:
        rho, momentum, epsilon = self._read("rho", "momentum", "epsilon")
        s.velocity = variance = rho * s.velocity + (1 - rho) * step.squared
        if hasattr(s, "average_gradient"):
            s.average_gradient = rho * s.average_gradient + (1 - rho) * step.g
            variance = variance - s.average_gradient**2
        outside = self.generation == "legacy" and not hasattr(s, "momentum")
        move = step.rate * step.g / (np.sqrt(variance) + epsilon if outside else np.sqrt(variance + epsilon))
        if hasattr(s, "momentum"):
            s.momentum = move = momentum * s.momentum + move
        s.w = s.w - move


class AdagradRule(Optimizer):
    def _touches_only_named_rows(self) -> bool:
        return True

    def _rule(self, s: Any, step: Step) -> None:
        (epsilon,) = self._read("epsilon")
        inside, outside = (0, epsilon) if self.generation == "legacy" else (epsilon, 0)
        s.accumulator = s.accumulator + step.squared
        s.w = s.w - step.rate * step.g / (np.sqrt(s.accumulator + inside) + outside)


class AdadeltaRule(Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        rho, epsilon = self._read("rho", "epsilon")
        s.accumulated_grad = rho * s.accumulated_grad + (1 - rho) * step.squared
        gain = np.sqrt(s.accumulated_delta_var + epsilon) / np.sqrt(s.accumulated_grad + epsilon)
        s.accumulated_delta_var = rho * s.accumulated_delta_var + (1 - rho) * gain**2 * step.squared
        s.w = s.w - step.rate * gain * step.g


class FtrlRule(Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        l1, l2, shrinkage = self._read(
            *(f"{n}_regularization_strength" for n in ("l1", "l2", "l2_shrinkage"))
        )
        power, beta = self._read("learning_rate_power", "beta")
        old, s.accumulator = s.accumulator, s.accumulator + step.squared
        sigma = (s.accumulator**-power - old**-power) / step.rate
        s.linear = s.linear + step.g + (2 * shrinkage - sigma) * s.w
        quadratic = (s.accumulator**-power + beta) / step.rate + 2 * l2
        s.w = np.where(abs(s.linear) > l1, (np.sign(s.linear) * l1 - s.linear) / quadratic, 0)


@api("tf.keras.optimizers.Adam")
class Adam(specs.AdamSpec, AdamRule):
    pass


@api("tf.keras.optimizers.AdamW")
class AdamW(specs.AdamWSpec, AdamRule):
    pass


@api("tf.keras.optimizers.RMSprop")
class RMSprop(specs.RMSpropSpec, RMSpropRule):
    pass


@api("tf.keras.optimizers.Adagrad")
class Adagrad(specs.AdagradSpec, AdagradRule):
    pass


@api("tf.keras.optimizers.Adadelta")
class Adadelta(specs.AdadeltaSpec, AdadeltaRule):
    pass


@api("tf.keras.optimizers.Ftrl")
class Ftrl(specs.FtrlSpec, FtrlRule):
    pass


@api("tf.keras.optimizers.Adamax")
class Adamax(specs.AdamaxSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        beta_1, beta_2, epsilon = self._read("beta_1", "beta_2", "epsilon")
        s.m = s.m + (step.g - s.m) * (1 - beta_1)
        s.u = np.maximum(beta_2 * s.u, step.size)
        s.w = s.w - step.rate * s.m / (_unbias(beta_1, step.t) * (s.u + epsilon))


@api("tf.keras.optimizers.Nadam")
class Nadam(specs.NadamSpec, Optimizer):
    def _touches_only_named_rows(self) -> bool:
        return False

    def _warmed(self, t: int) -> float:
        return self._number(self.beta_1) * (1 - 0.96 ** (t * self.schedule_decay) / 2)

    def _before_variable(self, place: int, count: int) -> None:
        traced = self.traced and self.generation == "keras2"
        if self._multiplies_when_traced(place, count) if traced else place == 0:
            product = self.scalars["u_product"]
            self.assign(product, product.array * self._warmed(self._updates() + 1))

    def _rule(self, s: Any, step: Step) -> None:
        beta_1, beta_2, epsilon = self._read("beta_1", "beta_2", "epsilon")
        u, u_next, product = self._warmed(step.t), self._warmed(step.t + 1), self.scalars["u_product"].array
        s.m = s.m + (step.g - s.m) * (1 - beta_1)
        s.v = s.v + (step.squared - s.v) * (1 - beta_2)
        ahead = u_next * s.m / (1 - product * u_next) + (1 - u) * step.g / (1 - product)
        move = step.rate * ahead / (np.sqrt(s.v / _unbias(beta_2, step.t)) + epsilon)
        s.w = s.w - (move * step.rows if self.generation == "legacy" and step.rows is not None else move)


@api("tf.keras.optimizers.Lion")
class Lion(specs.LionSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        beta_1, beta_2 = self._read("beta_1", "beta_2")
        s.w = s.w - step.rate * np.sign(beta_1 * s.momentum + (1 - beta_1) * step.g)
        s.momentum = beta_2 * s.momentum + (1 - beta_2) * step.g


@api("tf.keras.optimizers.Lamb")
class Lamb(specs.LambSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        beta_1, beta_2, epsilon = self._read("beta_1", "beta_2", "epsilon")
        s.m = s.m + (step.g - s.m) * (1 - beta_1)
        s.v = s.v + (step.squared - s.v) * (1 - beta_2)
        move = s.m / _unbias(beta_1, step.t) / (np.sqrt(s.v / _unbias(beta_2, step.t)) + epsilon)
        norms = np.linalg.norm(np.ravel(s.w)), np.linalg.norm(np.ravel(move))
        s.w = s.w - step.rate * move * (norms[0] / norms[1] if all(norms) else 1)


@api("tf.keras.optimizers.Adafactor")
class Adafactor(specs.AdafactorSpec, Optimizer):
    def _rule(self, s: Any, step: Step) -> None:
        share, squared = step.t**self.beta_2_decay, step.squared + self.epsilon_1
        if s.w.ndim >= 2:
            s.r = (1 - share) * s.r + share * squared.mean(-1)
            s.c = (1 - share) * s.c + share * squared.mean(-2)
            s.v = (s.r / s.r.mean(-1, keepdims=True))[..., None] * s.c[..., None, :]
        else:
            s.v = (1 - share) * s.v + share * squared
        move = step.g / np.sqrt(s.v)
        move = move / max(1, np.sqrt(np.mean(step.squared / s.v)) / self.clip_threshold)
        s.w = s.w - move * max(self.epsilon_2, np.sqrt(np.mean(s.w**2))) * min(step.rate, step.t**-0.5)


@api("tf.keras.optimizers.get")
def get_optimizer(identifier: Any, custom_objects: dict[str, Any] | None = None) -> Any:
    known = (SGD, Adadelta, Adafactor, Adagrad, Adam, Adamax, AdamW, Ftrl, Lamb, Lion, Nadam, RMSprop)
    return optimizer_from(identifier, known, custom_objects)
