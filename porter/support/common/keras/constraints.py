"""Projections that an optimizer applies to a weight after each update."""

from __future__ import annotations

from typing import Any

from ...plain.keras.identifiers import Configured, resolve
from ...plain.keras.settings import epsilon
from ..kinds import IntsLike, TensorLike
from ..native import Tensor, xp
from ..tensors import ints, tensor


def _norms(w: Tensor, axis: IntsLike) -> Tensor:
    return xp.sqrt((w * w).sum(list(range(w.ndim)) if axis is None else ints(axis), keepdim=True))


class Constraint(Configured):
    def __call__(self, w: Tensor) -> Tensor:
        return w


class MaxNorm(Constraint):
    def __init__(self, max_value: float = 2, axis: IntsLike = 0) -> None:
        self.max_value, self.axis = max_value, axis

    def __call__(self, w: TensorLike) -> Tensor:
        w = tensor(w)
        norms = _norms(w, self.axis)
        return w * (norms.clamp(0.0, float(self.max_value)) / (epsilon() + norms))


class MinMaxNorm(Constraint):
    def __init__(
        self, min_value: float = 0.0, max_value: float = 1.0, rate: float = 1.0, axis: IntsLike = 0
    ) -> None:
        self.min_value, self.max_value, self.rate, self.axis = min_value, max_value, rate, axis

    def __call__(self, w: TensorLike) -> Tensor:
        w = tensor(w)
        norms = _norms(w, self.axis)
        wanted = (
            self.rate * norms.clamp(float(self.min_value), float(self.max_value)) + (1 - self.rate) * norms
        )
        return w * (wanted / (epsilon() + norms))


class UnitNorm(Constraint):
    def __init__(self, axis: IntsLike = 0) -> None:
        self.axis = axis

    def __call__(self, w: TensorLike) -> Tensor:
        w = tensor(w)
        return w / (epsilon() + _norms(w, self.axis))


class NonNeg(Constraint):
    def __call__(self, w: TensorLike) -> Tensor:
        return tensor(w).clamp(min=0.0)


_CONSTRAINTS = {"maxnorm": MaxNorm, "minmaxnorm": MinMaxNorm, "unitnorm": UnitNorm, "nonneg": NonNeg}


def get_constraint(identifier: Any) -> Constraint:
    return resolve(identifier, _CONSTRAINTS, "constraint")


def deserialize_constraint(config: Any, custom_objects: dict[str, Any] | None = None) -> Constraint:
    return resolve(config, _CONSTRAINTS, "constraint", custom_objects)
