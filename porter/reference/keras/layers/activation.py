"""Activations as layers."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.layers.core import PReLUSpec
from porter.support.plain.keras.settings import is_keras3

from ...core import Tensor, array
from ...core import primitives as P
from ...registry import api
from ..activations import elu, leaky_relu, relu, softmax
from .base import BuiltinLayer


@api("tf.keras.layers.Activation")
class Activation(BuiltinLayer):
    supports_masking = True

    def __init__(self, activation: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.activation: Any = self._get_activation(activation)

    def call(self, inputs: Tensor) -> Tensor:
        return self.activation(inputs)


@api("tf.keras.layers.ReLU")
class ReLU(BuiltinLayer):
    supports_masking = True

    def __init__(
        self,
        max_value: float | None = None,
        negative_slope: float = 0.0,
        threshold: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.max_value, self.negative_slope, self.threshold = max_value, negative_slope, threshold

    def call(self, inputs: Tensor) -> Tensor:
        return relu(inputs, self.negative_slope, self.max_value, self.threshold)


@api("tf.keras.layers.LeakyReLU")
class LeakyReLU(BuiltinLayer):
    supports_masking = True

    def __init__(self, alpha: float = 0.3, *, negative_slope: float | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.negative_slope = alpha if negative_slope is None else negative_slope

    def call(self, inputs: Tensor) -> Tensor:
        return leaky_relu(inputs, self.alpha)


@api("tf.keras.layers.ELU")
class ELU(BuiltinLayer):
    supports_masking = True

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = alpha

    def call(self, inputs: Tensor) -> Tensor:
        return elu(inputs, self.alpha)


@api("tf.keras.layers.ThresholdedReLU")
class ThresholdedReLU(BuiltinLayer):
    supports_masking = True

    def __init__(self, theta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.theta = theta

    def call(self, inputs: Tensor) -> Tensor:
        return P.where(inputs > self.theta, inputs, 0)


@api("tf.keras.layers.PReLU")
class PReLU(PReLUSpec, BuiltinLayer):
    def call(self, inputs: Tensor) -> Tensor:
        return P.where(inputs > 0, inputs, 0) + P.where(inputs < 0, inputs, 0) * self.alpha


def masked_softmax(scores: Tensor, axis: Any, mask: Any, masking: str) -> Tensor:
    """`masking` is `add`, `replace` or `zero`: see MultiHeadAttentionSpec."""
    if mask is None:
        return softmax(scores, axis)
    if masking == "add":
        return softmax(scores - (1 - P.cast(mask, scores.dtype)) * 1e9, axis)
    visible = array(mask) > 0.5
    weights = softmax(P.where(visible, scores, -1e9), axis)
    return P.where(visible, weights, 0) if masking == "zero" else weights


@api("tf.keras.layers.Softmax")
class Softmax(BuiltinLayer):
    supports_masking = True

    def __init__(self, axis: Any = -1, robust_masking: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis, self.robust_masking = axis, robust_masking

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        masking = "zero" if is_keras3() else "replace" if self.robust_masking else "add"
        return masked_softmax(inputs, self.axis, mask, masking)
