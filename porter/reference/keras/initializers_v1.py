"""TensorFlow's own initializers. Unlike Keras's they have a dtype, and without a seed they draw afresh."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..core import DType, Tensor
from ..draws import draw_uniform
from ..registry import api
from .initializers import (
    Constant,
    Orthogonal,
    RandomInitializer,
    RandomNormal,
    RandomUniform,
    TruncatedNormal,
    VarianceScaling,
)


@api("tf.compat.v1.constant_initializer")
class ConstantV1(Constant):
    """The last value fills what the values leave."""

    saved_as = "Constant"

    def __init__(self, value: Any = 0, dtype: Any = None, verify_shape: bool = False) -> None:
        self.value, self._dtype, self._verify_shape = value, dtype, verify_shape

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        value, size = np.array(self.value, dtype.numpy), math.prod(shape)
        if (value.ndim and value.size > size) or (self._verify_shape and list(value.shape) != shape):
            raise ValueError(f"values of shape {value.shape} do not fit shape {tuple(shape)}")
        return Tensor(value.ravel()[np.minimum(np.arange(size), value.size - 1)].reshape(shape))


@api("tf.compat.v1.random_normal_initializer")
class RandomNormalV1(RandomNormal):
    saved_as = "RandomNormal"
    _draws_afresh = True

    def __init__(
        self, mean: float = 0.0, stddev: float = 1.0, seed: int | None = None, dtype: Any = None
    ) -> None:
        super().__init__(mean, stddev, seed)
        self._dtype = dtype


@api("tf.compat.v1.truncated_normal_initializer")
class TruncatedNormalV1(TruncatedNormal):
    saved_as = "TruncatedNormal"
    _draws_afresh = True

    def __init__(
        self, mean: float = 0.0, stddev: float = 1.0, seed: int | None = None, dtype: Any = None
    ) -> None:
        super().__init__(mean, stddev, seed)
        self._dtype = dtype


@api("tf.compat.v1.random_uniform_initializer")
class RandomUniformV1(RandomUniform):
    saved_as = "RandomUniform"
    _draws_afresh = True

    def __init__(
        self,
        minval: float = 0.0,
        maxval: float | None = None,
        seed: int | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(minval, 1.0 if maxval is None else maxval, seed)
        self._dtype = dtype


@api("tf.random_normal_initializer")
class RandomNormalV2(RandomNormal):
    saved_as = "RandomNormal"
    _draws_afresh = True


@api("tf.random_uniform_initializer")
class RandomUniformV2(RandomUniform):
    saved_as = "RandomUniform"
    _draws_afresh = True


@api("tf.compat.v1.variance_scaling_initializer")
class VarianceScalingV1(VarianceScaling):
    saved_as = "VarianceScaling"
    _draws_afresh = True

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(scale, mode, distribution, seed)
        self._dtype = dtype


@api("tf.compat.v1.glorot_uniform_initializer")
class GlorotUniformV1(VarianceScalingV1):
    saved_as = "GlorotUniform"

    def __init__(self, seed: int | None = None, dtype: Any = None) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)


@api("tf.compat.v1.glorot_normal_initializer")
class GlorotNormalV1(VarianceScalingV1):
    saved_as = "GlorotNormal"

    def __init__(self, seed: int | None = None, dtype: Any = None) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)


@api("tf.compat.v1.initializers.he_uniform", defer=False)
def he_uniform_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(2.0, "fan_in", "uniform", seed)


@api("tf.compat.v1.initializers.he_normal", defer=False)
def he_normal_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(2.0, "fan_in", "truncated_normal", seed)


@api("tf.compat.v1.initializers.lecun_uniform", defer=False)
def lecun_uniform_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(1.0, "fan_in", "uniform", seed)


@api("tf.compat.v1.initializers.lecun_normal", defer=False)
def lecun_normal_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(1.0, "fan_in", "truncated_normal", seed)


@api("tf.compat.v1.orthogonal_initializer")
class OrthogonalV1(Orthogonal):
    saved_as = "Orthogonal"
    _draws_afresh = True

    def __init__(self, gain: float = 1.0, seed: int | None = None, dtype: Any = None) -> None:
        super().__init__(gain, seed)
        self._dtype = dtype


@api("tf.compat.v1.uniform_unit_scaling_initializer")
class UniformUnitScaling(RandomInitializer):
    _draws_afresh = True

    def __init__(self, factor: float = 1.0, seed: int | None = None, dtype: Any = None) -> None:
        self.factor, self.seed, self._dtype = factor, seed, dtype

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        limit = math.sqrt(3) * self.factor / math.sqrt(math.prod(shape[:-1]) or 1)
        return draw_uniform(shape, -limit, limit, dtype)
