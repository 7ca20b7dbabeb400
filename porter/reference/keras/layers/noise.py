"""Dropout and noise."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from porter.support.plain.keras.layers.core import DropoutSpec
from porter.support.plain.keras.layers.spatial import SpatialDropoutSpec
from porter.support.plain.streams import op_seed

from ...core import Tensor
from ...core import primitives as P
from ...draws import draw_keep_mask, draw_normal
from ...dropout import dropout
from ...nonlinear import selu
from ...registry import api
from .base import BuiltinLayer


@api("tf.keras.layers.Dropout")
class Dropout(DropoutSpec, BuiltinLayer):
    def call(self, inputs: Any, training: Any = None) -> Tensor:
        return dropout(inputs, self.rate, self._noise_shape(inputs.shape), self.seed) if training else inputs


@api("tf.keras.layers.AlphaDropout")
class AlphaDropout(DropoutSpec, BuiltinLayer):
    def call(self, inputs: Any, training: Any = None) -> Tensor:
        """Dropped values become the lowest that SELU gives. Then a standard input is made standard again."""
        if not training or self.rate in (0, 1):
            return inputs
        with op_seed(self.seed):
            kept = draw_keep_mask(self._noise_shape(inputs.shape), 1 - self.rate)
        lowest = float(selu(np.float64(-100)))
        mean = self.rate * lowest
        variance = 1 - self.rate + self.rate * lowest**2 - mean**2
        return (P.where(kept, inputs, lowest) - mean) / math.sqrt(variance)


@api("tf.keras.layers.GaussianDropout")
class GaussianDropout(DropoutSpec, BuiltinLayer):
    def __init__(self, rate: float, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(rate, None, seed, **kwargs)

    def call(self, inputs: Any, training: Any = None) -> Tensor:
        if not training or self.rate in (0, 1):
            return inputs
        with op_seed(self.seed):
            return draw_normal(inputs.shape, 1.0, (1 / self.rate - 1) ** -0.5, inputs.dtype) * inputs


@api("tf.keras.layers.GaussianNoise")
class GaussianNoise(BuiltinLayer):
    supports_masking = True

    def __init__(self, stddev: float, seed: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stddev, self.seed = stddev, seed

    def call(self, inputs: Any, training: Any = None) -> Tensor:
        with op_seed(self.seed):
            return (
                draw_normal(inputs.shape, 0.0, float(self.stddev), inputs.dtype) + inputs
                if training
                else inputs
            )


class SpatialDropout(SpatialDropoutSpec, BuiltinLayer):
    def call(self, inputs: Any, training: Any = None) -> Tensor:
        return dropout(inputs, self.rate, self._noise_shape(inputs.shape), self.seed) if training else inputs


@api("tf.keras.layers.SpatialDropout1D")
class SpatialDropout1D(SpatialDropout):
    rank = 1


@api("tf.keras.layers.SpatialDropout2D")
class SpatialDropout2D(SpatialDropout):
    rank = 2


@api("tf.keras.layers.SpatialDropout3D")
class SpatialDropout3D(SpatialDropout):
    rank = 3
