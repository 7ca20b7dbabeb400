"""Activations as layers."""

from __future__ import annotations

from typing import Any

from ....plain.keras.layers.core import PReLUSpec
from ....plain.keras.settings import is_keras3
from ...elementwise import fill_where
from ...kinds import IntsLike, TensorFunction
from ...native import F, Tensor, convert, xp
from ...nonlinear import leaky_relu
from ..activations import elu, relu, softmax
from .base import BuiltinLayer


class Activation(BuiltinLayer):
    supports_masking = True

    def __init__(self, activation: TensorFunction | str | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.activation: TensorFunction = self._get_activation(activation)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.activation(inputs)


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

    def forward(self, inputs: Tensor) -> Tensor:
        return relu(inputs, self.negative_slope, self.max_value, self.threshold)


class LeakyReLU(BuiltinLayer):
    supports_masking = True

    def __init__(self, alpha: float = 0.3, *, negative_slope: float | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.negative_slope = alpha if negative_slope is None else negative_slope

    def forward(self, inputs: Tensor) -> Tensor:
        return leaky_relu(inputs, self.alpha)


class ELU(BuiltinLayer):
    supports_masking = True

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = alpha

    def forward(self, inputs: Tensor) -> Tensor:
        return elu(inputs, self.alpha)


class ThresholdedReLU(BuiltinLayer):
    supports_masking = True

    def __init__(self, theta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.theta = theta

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs * convert(inputs > self.theta, inputs.dtype)


class PReLU(PReLUSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return F.relu(inputs) - convert(self.alpha, inputs.dtype) * F.relu(-inputs)


def masked_softmax(scores: Tensor, axis: IntsLike, mask: Tensor | None, masking: str) -> Tensor:
    """`masking` is `add`, `replace` or `zero`: see MultiHeadAttentionSpec."""
    if mask is None:
        return softmax(scores, axis)
    lowest = -3e4 if scores.dtype == xp.float16 else -1e9
    if masking == "add":
        return softmax(scores + (1 - convert(mask, scores.dtype)) * lowest, axis)
    hidden = ~mask if mask.dtype == xp.bool else convert(mask, xp.float32) <= 0.5
    weights = softmax(fill_where(hidden, lowest, scores), axis)
    return fill_where(hidden, 0, weights) if masking == "zero" else weights


class Softmax(BuiltinLayer):
    supports_masking = True

    def __init__(self, axis: IntsLike = -1, robust_masking: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis, self.robust_masking = axis, robust_masking

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        masking = "zero" if is_keras3() else "replace" if self.robust_masking else "add"
        return masked_softmax(inputs, self.axis, mask, masking)
