"""Normalization layers."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.layers.normalization import (
    AffineSpec,
    BatchNormalizationSpec,
    GroupNormalizationSpec,
    LayerNormalizationSpec,
    RMSNormalizationSpec,
)
from porter.support.plain.keras.layers.wrappers import SpectralNormalizationSpec
from porter.support.plain.keras.settings import epsilon, is_keras3

from ...core import Tensor, array
from ...core import primitives as P
from ...ops.reductions import l2_normalize
from ...registry import api
from .base import BuiltinLayer, biased


def _moments(x: Tensor, axes: Any, weights: np.ndarray | None = None) -> tuple[Tensor, Tensor]:
    def average(values: Tensor) -> Tensor:
        if weights is None:
            return P.reduce_mean(values, axes, True)
        total = weights.sum(tuple(axes), keepdims=True) + epsilon()
        return P.reduce_sum(values * (weights / total).astype(x.array.dtype), axes, True)

    mean = average(x)
    return mean, average((x - mean) * (x - mean))


class _Affine(AffineSpec, BuiltinLayer):
    def _rescaled(self, standard: Tensor) -> Tensor:
        scaled = standard if self.gamma is None else standard * P.reshape(self.gamma, self._broadcast)
        return biased(scaled, self.beta, self._broadcast)


@api("tf.keras.layers.BatchNormalization")
class BatchNormalization(BatchNormalizationSpec, _Affine):
    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Tensor:
        x = self._floating(inputs)
        if self._uses_batch(training):
            weights = None if mask is None or self.fused else np.broadcast_to(array(mask)[..., None], x.shape)
            mean, variance = _moments(x, self._reduced_axes, weights)
            if self.trainable:
                count = x.array.size // mean.array.size
                self._remember(self.moving_mean, mean.array)
                self._remember(
                    self.moving_variance,
                    variance.array * (count / (count - 1) if self.fused and count > 1 else 1),
                )
        else:
            mean, variance = (
                P.reshape(each, self._broadcast) for each in (self.moving_mean, self.moving_variance)
            )
        return self._rescaled((x - mean) / P.sqrt(variance + self._epsilon))

    def _remember(self, moving: Any, value: np.ndarray) -> None:
        self._host.assign(
            moving, array(moving) * self.momentum + value.reshape(moving.shape) * (1 - self.momentum)
        )


@api("tf.keras.layers.LayerNormalization")
class LayerNormalization(LayerNormalizationSpec, _Affine):
    def call(self, inputs: Any) -> Tensor:
        x = self._floating(inputs)
        mean, variance = _moments(x, self._axes)
        return self._rescaled((x if self.rms_scaling else x - mean) / P.sqrt(variance + self.epsilon))


@api("tf.keras.layers.GroupNormalization")
class GroupNormalization(GroupNormalizationSpec, _Affine):
    def call(self, inputs: Any, mask: Any = None) -> Tensor:
        grouped, within = self._grouping(inputs.shape)
        x = P.reshape(inputs, grouped)
        weights = (
            None
            if mask is None or is_keras3()
            else np.broadcast_to(array(mask), inputs.shape).reshape(grouped)
        )
        mean, variance = _moments(x, within, weights)
        return self._rescaled(P.reshape((x - mean) / P.sqrt(variance + self.epsilon), inputs.shape))


@api("tf.keras.layers.RMSNormalization")
class RMSNormalization(RMSNormalizationSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return inputs * self.scale / P.sqrt(P.reduce_mean(inputs * inputs, self._axes, True) + self.epsilon)


@api("tf.keras.layers.UnitNormalization")
class UnitNormalization(BuiltinLayer):
    supports_masking = True

    def __init__(self, axis: Any = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def call(self, inputs: Any) -> Tensor:
        return l2_normalize(self._floating(inputs), self.axis, 1e-24 if is_keras3() else 1e-12)


@api("tf.keras.layers.SpectralNormalization")
class SpectralNormalization(SpectralNormalizationSpec, BuiltinLayer):
    def call(self, inputs: Any, training: Any = False) -> Tensor:
        kernel, u = array(self.kernel), array(self.vector_u)[0]
        if training and kernel.any():
            matrix = kernel.reshape(-1, len(u))
            for _ in range(self.power_iterations):
                v = matrix @ u / np.linalg.norm(matrix @ u)
                sigma = np.linalg.norm(v @ matrix)
                u = v @ matrix / sigma
            self._host.assign(self.kernel, kernel / sigma)
            self._host.assign(self.vector_u, u[None])
        return self.layer(inputs)
