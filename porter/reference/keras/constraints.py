"""Projections that an optimizer applies to a weight after each update."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.identifiers import Configured, resolve
from porter.support.plain.keras.settings import epsilon

from ..core import Tensor, ints
from ..core import primitives as P
from ..ops.elementwise import clip_by_value
from ..registry import api


def _norms(w: Tensor, axis: Any) -> Tensor:
    return P.sqrt(P.reduce_sum(P.multiply(w, w), ints(axis), True))


@api("tf.keras.constraints.Constraint")
class Constraint(Configured):
    def __call__(self, w: Tensor) -> Tensor:
        return w


@api("tf.keras.constraints.MaxNorm")
class MaxNorm(Constraint):
    def __init__(self, max_value: float = 2, axis: Any = 0) -> None:
        self.max_value, self.axis = max_value, axis

    def __call__(self, w: Any) -> Tensor:
        return MinMaxNorm(0.0, self.max_value, 1.0, self.axis)(w)


@api("tf.keras.constraints.MinMaxNorm")
class MinMaxNorm(Constraint):
    def __init__(
        self, min_value: float = 0.0, max_value: float = 1.0, rate: float = 1.0, axis: Any = 0
    ) -> None:
        self.min_value, self.max_value, self.rate, self.axis = min_value, max_value, rate, axis

    def __call__(self, w: Any) -> Tensor:
        norms = _norms(w, self.axis)
        wanted = norms + (clip_by_value(norms, self.min_value, self.max_value) - norms) * self.rate
        return P.multiply(w, wanted) / (norms + epsilon())


@api("tf.keras.constraints.UnitNorm")
class UnitNorm(Constraint):
    def __init__(self, axis: Any = 0) -> None:
        self.axis = axis

    def __call__(self, w: Any) -> Tensor:
        return P.divide(w, _norms(w, self.axis) + epsilon())


@api("tf.keras.constraints.NonNeg")
class NonNeg(Constraint):
    def __call__(self, w: Any) -> Tensor:
        return P.maximum(w, 0)


_CONSTRAINTS = {"maxnorm": MaxNorm, "minmaxnorm": MinMaxNorm, "unitnorm": UnitNorm, "nonneg": NonNeg}


@api("tf.keras.constraints.get", defer=False)
def get_constraint(identifier: Any) -> Constraint:
    return resolve(identifier, _CONSTRAINTS, "constraint")


@api("tf.keras.constraints.deserialize", defer=False)
def deserialize_constraint(config: Any, custom_objects: dict[str, Any] | None = None) -> Constraint:
    return resolve(config, _CONSTRAINTS, "constraint", custom_objects)
