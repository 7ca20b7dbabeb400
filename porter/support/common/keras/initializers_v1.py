"""TensorFlow's own initializers. Unlike Keras's they have a dtype, and without a seed they draw afresh."""

from __future__ import annotations

import math

from ..draws import draw_uniform
from ..kinds import DTypeLike, TensorLike
from ..native import DType, Tensor, xp
from ..tensors import tensor
from .initializers import (
    Constant,
    Orthogonal,
    RandomInitializer,
    RandomNormal,
    RandomUniform,
    TruncatedNormal,
    VarianceScaling,
)


class ConstantV1(Constant):
    """The last value fills what the values leave."""

    saved_as = "Constant"

    def __init__(self, value: TensorLike = 0, dtype: DTypeLike = None, verify_shape: bool = False) -> None:
        self.value, self._dtype, self._verify_shape = value, dtype, verify_shape

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        value = tensor(self.value, dtype).detach()
        missing = math.prod(shape) - math.prod(value.shape)
        if (missing < 0 and value.ndim) or (self._verify_shape and list(value.shape) != shape):
            raise ValueError(f"values of shape {tuple(value.shape)} do not fit shape {tuple(shape)}")
        if not value.ndim:
            return value.expand(shape).clone() if shape else value.clone()
        flat = value.reshape([-1])
        return (xp.cat([flat, flat[-1:].expand([missing])]) if missing else flat.clone()).reshape(shape)


class RandomNormalV1(RandomNormal):
    saved_as = "RandomNormal"
    _draws_afresh = True

    def __init__(
        self, mean: float = 0.0, stddev: float = 1.0, seed: int | None = None, dtype: DTypeLike = None
    ) -> None:
        super().__init__(mean, stddev, seed)
        self._dtype = dtype


class TruncatedNormalV1(TruncatedNormal):
    saved_as = "TruncatedNormal"
    _draws_afresh = True

    def __init__(
        self, mean: float = 0.0, stddev: float = 1.0, seed: int | None = None, dtype: DTypeLike = None
    ) -> None:
        super().__init__(mean, stddev, seed)
        self._dtype = dtype


class RandomUniformV1(RandomUniform):
    saved_as = "RandomUniform"
    _draws_afresh = True

    def __init__(
        self,
        minval: float = 0.0,
        maxval: float | None = None,
        seed: int | None = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(minval, 1.0 if maxval is None else maxval, seed)
        self._dtype = dtype


class RandomNormalV2(RandomNormal):
    saved_as = "RandomNormal"
    _draws_afresh = True


class RandomUniformV2(RandomUniform):
    saved_as = "RandomUniform"
    _draws_afresh = True


class VarianceScalingV1(VarianceScaling):
    saved_as = "VarianceScaling"
    _draws_afresh = True

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(scale, mode, distribution, seed)
        self._dtype = dtype


class GlorotUniformV1(VarianceScalingV1):
    saved_as = "GlorotUniform"

    def __init__(self, seed: int | None = None, dtype: DTypeLike = None) -> None:
        super().__init__(1.0, "fan_avg", "uniform", seed, dtype)


class GlorotNormalV1(VarianceScalingV1):
    saved_as = "GlorotNormal"

    def __init__(self, seed: int | None = None, dtype: DTypeLike = None) -> None:
        super().__init__(1.0, "fan_avg", "truncated_normal", seed, dtype)


def he_uniform_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(2.0, "fan_in", "uniform", seed)


def he_normal_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(2.0, "fan_in", "truncated_normal", seed)


def lecun_uniform_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(1.0, "fan_in", "uniform", seed)


def lecun_normal_v1(seed: int | None = None) -> VarianceScalingV1:
    return VarianceScalingV1(1.0, "fan_in", "truncated_normal", seed)


class OrthogonalV1(Orthogonal):
    saved_as = "Orthogonal"
    _draws_afresh = True

    def __init__(self, gain: float = 1.0, seed: int | None = None, dtype: DTypeLike = None) -> None:
        super().__init__(gain, seed)
        self._dtype = dtype


class UniformUnitScaling(RandomInitializer):
    _draws_afresh = True

    def __init__(self, factor: float = 1.0, seed: int | None = None, dtype: DTypeLike = None) -> None:
        self.factor, self.seed, self._dtype = factor, seed, dtype

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        limit = self.factor * math.sqrt(3 / max(1, math.prod(shape[:-1])))
        return draw_uniform(shape, -limit, limit, dtype)
