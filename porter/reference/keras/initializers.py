"""Keras's initializers. Each is called with a shape and a dtype."""

from __future__ import annotations

import math
from typing import Any, Self

import numpy as np

from porter.support.plain.keras.fans import checked_distribution, fan, unseeded_initializers_repeat
from porter.support.plain.keras.identifiers import Configured, resolve

from ..core import DType, Tensor, array, as_dtype, int_list
from ..draws import draw_integers, draw_normal, draw_truncated_normal, draw_uniform, seeded
from ..registry import api

# The variance of a standard normal that is cut at 2.
_TRUNCATED_VARIANCE = 1 - 4 * math.exp(-2) / math.sqrt(2 * math.pi) / math.erf(math.sqrt(2))


@api("tf.keras.initializers.Initializer")
class Initializer(Configured):
    _dtype: Any = None

    def __call__(self, shape: Any, dtype: Any = None, partition_info: None = None) -> Tensor:
        wanted = next(found for found in (dtype, self._dtype, "float32") if found is not None)
        return self._values(int_list(shape), as_dtype(wanted))

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError("an initializer defines __call__(shape, dtype)")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{key: value for key, value in config.items() if key != "dtype"})


@api("tf.keras.initializers.Zeros")
class Zeros(Initializer):
    def __init__(self, dtype: Any = None) -> None:
        self._dtype = dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        return Tensor(np.zeros(shape, dtype.numpy))


@api("tf.keras.initializers.Ones")
class Ones(Initializer):
    def __init__(self, dtype: Any = None) -> None:
        self._dtype = dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        return Tensor(np.ones(shape, dtype.numpy))


@api("tf.keras.initializers.Constant")
class Constant(Initializer):
    def __init__(self, value: Any = 0) -> None:
        self.value = value

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        value = np.array(self.value, dtype.numpy)
        return Tensor(value.reshape(shape) if value.size == math.prod(shape) else np.full(shape, value))


@api("tf.keras.initializers.Identity")
class IdentityInitializer(Initializer):
    saved_as = "Identity"

    def __init__(self, gain: float = 1.0, dtype: Any = None) -> None:
        self.gain, self._dtype = gain, dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) != 2:
            raise ValueError(f"the identity initializer makes matrices, not shape {tuple(shape)}")
        return Tensor((self.gain * np.eye(shape[0], shape[1])).astype(dtype.numpy))


class RandomInitializer(Initializer):
    """With a seed, every call gives the same values. In recent Keras that is so without one too."""

    seed: int | None = None
    _own_seed: int | None = None
    _draws_afresh = False

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        if (
            self._own_seed is None
            and self.seed is None
            and not self._draws_afresh
            and unseeded_initializers_repeat()
        ):
            self._own_seed = int(array(draw_integers([1], 0, 2**31 - 1, "int64"))[0])
        seed = self._own_seed if self.seed is None else self.seed
        with seeded(seed):
            return self._draw(shape, dtype)

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError


@api("tf.keras.initializers.RandomNormal")
class RandomNormal(RandomInitializer):
    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        return draw_normal(shape, float(self.mean), float(self.stddev), dtype)


@api("tf.keras.initializers.TruncatedNormal")
class TruncatedNormal(RandomInitializer):
    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        return draw_truncated_normal(shape, float(self.mean), float(self.stddev), dtype)


@api("tf.keras.initializers.RandomUniform")
class RandomUniform(RandomInitializer):
    def __init__(self, minval: float = -0.05, maxval: float = 0.05, seed: int | None = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        if np.dtype(dtype.numpy).kind in "iu":
            return draw_integers(shape, int(self.minval), int(self.maxval), dtype)
        return draw_uniform(shape, float(self.minval), float(self.maxval), dtype)


@api("tf.keras.initializers.VarianceScaling")
class VarianceScaling(RandomInitializer):
    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        input_axes: Any = None,
        output_axes: Any = None,
    ) -> None:
        self.distribution = checked_distribution(scale, mode, distribution)
        self.scale, self.mode, self.seed = scale, mode, seed
        self.input_axes, self.output_axes = input_axes, output_axes

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        variance = self.scale / fan(shape, self.mode, self.input_axes, self.output_axes)
        if self.distribution == "uniform":
            limit = math.sqrt(3 * variance)
            return draw_uniform(shape, -limit, limit, dtype)
        if self.distribution == "truncated_normal":
            return draw_truncated_normal(shape, 0.0, math.sqrt(variance / _TRUNCATED_VARIANCE), dtype)
        return draw_normal(shape, 0.0, math.sqrt(variance), dtype)


class _NamedScaling(VarianceScaling):
    _settings: tuple[float, str, str]

    def __init__(self, seed: int | None = None, input_axes: Any = None, output_axes: Any = None) -> None:
        super().__init__(*self._settings, seed, input_axes, output_axes)


@api("tf.keras.initializers.GlorotUniform")
class GlorotUniform(_NamedScaling):
    _settings = (1.0, "fan_avg", "uniform")


@api("tf.keras.initializers.GlorotNormal")
class GlorotNormal(_NamedScaling):
    _settings = (1.0, "fan_avg", "truncated_normal")


@api("tf.keras.initializers.HeUniform")
class HeUniform(_NamedScaling):
    _settings = (2.0, "fan_in", "uniform")


@api("tf.keras.initializers.HeNormal")
class HeNormal(_NamedScaling):
    _settings = (2.0, "fan_in", "truncated_normal")


@api("tf.keras.initializers.LecunUniform")
class LecunUniform(_NamedScaling):
    _settings = (1.0, "fan_in", "uniform")


@api("tf.keras.initializers.LecunNormal")
class LecunNormal(_NamedScaling):
    _settings = (1.0, "fan_in", "truncated_normal")


@api("tf.keras.initializers.Orthogonal")
class Orthogonal(RandomInitializer):
    def __init__(self, gain: float = 1.0, seed: int | None = None) -> None:
        self.gain, self.seed = gain, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) < 2:
            raise ValueError(f"the orthogonal initializer needs two axes or more, not shape {tuple(shape)}")
        sizes = [math.prod(shape[:-1]), shape[-1]]
        noise = array(draw_normal(sorted(sizes, reverse=True), 0.0, 1.0, dtype))
        basis, triangle = np.linalg.qr(noise.astype(np.float64))
        basis = np.where(np.diag(triangle) < 0, -basis, basis)
        matrix = basis if sizes[0] >= sizes[1] else basis.T
        return Tensor((self.gain * matrix).reshape(shape).astype(dtype.numpy))


_INITIALIZERS = {
    "zeros": Zeros,
    "zero": Zeros,
    "ones": Ones,
    "one": Ones,
    "constant": Constant,
    "identity": IdentityInitializer,
    "randomnormal": RandomNormal,
    "normal": RandomNormal,
    "randomuniform": RandomUniform,
    "uniform": RandomUniform,
    "truncatednormal": TruncatedNormal,
    "variancescaling": VarianceScaling,
    "glorotuniform": GlorotUniform,
    "glorotnormal": GlorotNormal,
    "heuniform": HeUniform,
    "henormal": HeNormal,
    "lecununiform": LecunUniform,
    "lecunnormal": LecunNormal,
    "orthogonal": Orthogonal,
    "orthogonalinitializer": Orthogonal,
}


@api("tf.keras.initializers.get", defer=False)
def get_initializer(identifier: Any) -> Initializer:
    return resolve(identifier, _INITIALIZERS, "initializer")


@api("tf.keras.initializers.deserialize", defer=False)
def deserialize_initializer(config: Any, custom_objects: dict[str, Any] | None = None) -> Initializer:
    return resolve(config, _INITIALIZERS, "initializer", custom_objects)
