"""Dropout and noise. They act only in training."""

from __future__ import annotations

import math
from typing import Any

from ....plain.keras.layers.core import DropoutSpec
from ....plain.keras.layers.spatial import SpatialDropoutSpec
from ....plain.keras.settings import is_keras3
from ....plain.streams import op_seed
from ...draws import draw_keep_mask, draw_normal
from ...dropout import dropout
from ...elementwise import fill_where
from ...native import Tensor
from .base import BuiltinLayer

_SELU_FLOOR = -1.6732632423543772 * 1.0507009873554805


class Dropout(DropoutSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        kept = dropout(inputs, self.rate, self._noise_shape(inputs.shape), self.seed) if training else inputs
        # Keras 2 always gives a new tensor, on which a cross-entropy finds no logits.
        return kept.clone() if hasattr(kept, "_keras_logits") and not is_keras3() else kept


class AlphaDropout(DropoutSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        if not (training and 0 < self.rate < 1):
            return inputs
        with op_seed(self.seed):
            kept = draw_keep_mask(self._noise_shape(inputs.shape), 1 - self.rate)
        scale = ((1 - self.rate) * (1 + self.rate * _SELU_FLOOR**2)) ** -0.5
        return scale * (fill_where(~kept, _SELU_FLOOR, inputs) - _SELU_FLOOR * self.rate)


class GaussianDropout(DropoutSpec, BuiltinLayer):
    def __init__(self, rate: float, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(rate, None, seed, **kwargs)

    def forward(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        if not (training and 0 < self.rate < 1):
            return inputs
        with op_seed(self.seed):
            return inputs * draw_normal(
                inputs.shape, 1.0, math.sqrt(self.rate / (1 - self.rate)), inputs.dtype
            )


class GaussianNoise(BuiltinLayer):
    supports_masking = True

    def __init__(self, stddev: float, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stddev, self.seed = stddev, seed

    def forward(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        if not training:
            return inputs
        with op_seed(self.seed):
            return inputs + draw_normal(inputs.shape, 0.0, float(self.stddev), inputs.dtype)


class SpatialDropout(SpatialDropoutSpec, BuiltinLayer):
    def forward(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        return dropout(inputs, self.rate, self._noise_shape(inputs.shape), self.seed) if training else inputs


class SpatialDropout1D(SpatialDropout):
    rank = 1


class SpatialDropout2D(SpatialDropout):
    rank = 2


class SpatialDropout3D(SpatialDropout):
    rank = 3
