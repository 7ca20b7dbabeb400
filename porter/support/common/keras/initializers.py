"""Keras's initializers. Each is called with a shape and a dtype."""

from __future__ import annotations

import math
from typing import Any, Self

from ...plain.keras.fans import checked_distribution, fan, unseeded_initializers_repeat
from ...plain.keras.identifiers import Configured, resolve
from ..draws import draw_integers, draw_normal, draw_truncated_normal, draw_uniform, seeded
from ..dtypes import as_dtype, is_integer
from ..kinds import DTypeLike, IntsLike, TensorLike
from ..native import DType, Tensor, convert, xp
from ..tensors import int_list, tensor

_TRUNCATED_STDDEV = 0.87962566103423978  # of a standard normal that is cut at 2


class Initializer(Configured):
    _dtype: DTypeLike = None

    def __call__(self, shape: IntsLike, dtype: DTypeLike = None, partition_info: None = None) -> Tensor:
        wanted = next(found for found in (dtype, self._dtype, "float32") if found is not None)
        return self._values(int_list(shape), as_dtype(wanted))

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError("an initializer defines __call__(shape, dtype)")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{key: value for key, value in config.items() if key != "dtype"})


class Zeros(Initializer):
    def __init__(self, dtype: DTypeLike = None) -> None:
        self._dtype = dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        return xp.zeros(shape, dtype=dtype)


class Ones(Initializer):
    def __init__(self, dtype: DTypeLike = None) -> None:
        self._dtype = dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        return xp.ones(shape, dtype=dtype)


class Constant(Initializer):
    def __init__(self, value: TensorLike = 0) -> None:
        self.value = value

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        value = tensor(self.value, dtype).detach()
        if math.prod(value.shape) == math.prod(shape):
            return value.reshape(shape).clone()
        return value * xp.ones(shape, dtype=dtype)


class IdentityInitializer(Initializer):
    saved_as = "Identity"

    def __init__(self, gain: float = 1.0, dtype: DTypeLike = None) -> None:
        self.gain, self._dtype = gain, dtype

    def _values(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) != 2:
            raise ValueError(f"the identity initializer makes matrices, not shape {tuple(shape)}")
        return xp.eye(*shape, dtype=dtype) * self.gain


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
            self._own_seed = int(draw_integers([1], 0, 2**31 - 1, xp.int64)[0])
        seed = self._own_seed if self.seed is None else self.seed
        with seeded(seed):
            return self._draw(shape, dtype)

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        raise NotImplementedError


class RandomNormal(RandomInitializer):
    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        return draw_normal(shape, float(self.mean), float(self.stddev), dtype)


class TruncatedNormal(RandomInitializer):
    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        return draw_truncated_normal(shape, float(self.mean), float(self.stddev), dtype)


class RandomUniform(RandomInitializer):
    def __init__(self, minval: float = -0.05, maxval: float = 0.05, seed: int | None = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        if is_integer(dtype):
            return draw_integers(shape, int(self.minval), int(self.maxval), dtype)
        return draw_uniform(shape, float(self.minval), float(self.maxval), dtype)


class VarianceScaling(RandomInitializer):
    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        input_axes: IntsLike = None,
        output_axes: IntsLike = None,
    ) -> None:
        self.distribution = checked_distribution(scale, mode, distribution)
        self.scale, self.mode, self.seed = scale, mode, seed
        self.input_axes, self.output_axes = input_axes, output_axes

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        stddev = math.sqrt(self.scale / fan(shape, self.mode, self.input_axes, self.output_axes))
        if self.distribution == "uniform":
            return draw_uniform(shape, -math.sqrt(3) * stddev, math.sqrt(3) * stddev, dtype)
        if self.distribution == "truncated_normal":
            return draw_truncated_normal(shape, 0.0, stddev / _TRUNCATED_STDDEV, dtype)
        return draw_normal(shape, 0.0, stddev, dtype)


class _NamedScaling(VarianceScaling):
    _settings: tuple[float, str, str]

    def __init__(
        self, seed: int | None = None, input_axes: IntsLike = None, output_axes: IntsLike = None
    ) -> None:
        super().__init__(*self._settings, seed, input_axes, output_axes)


class GlorotUniform(_NamedScaling):
    _settings = (1.0, "fan_avg", "uniform")


class GlorotNormal(_NamedScaling):
    _settings = (1.0, "fan_avg", "truncated_normal")


class HeUniform(_NamedScaling):
    _settings = (2.0, "fan_in", "uniform")


class HeNormal(_NamedScaling):
    _settings = (2.0, "fan_in", "truncated_normal")


class LecunUniform(_NamedScaling):
    _settings = (1.0, "fan_in", "uniform")


class LecunNormal(_NamedScaling):
    _settings = (1.0, "fan_in", "truncated_normal")


class Orthogonal(RandomInitializer):
    def __init__(self, gain: float = 1.0, seed: int | None = None) -> None:
        self.gain, self.seed = gain, seed

    def _draw(self, shape: list[int], dtype: DType) -> Tensor:
        if len(shape) < 2:
            raise ValueError(f"the orthogonal initializer needs two axes or more, not shape {tuple(shape)}")
        rows, columns = math.prod(shape[:-1]), shape[-1]
        noise = draw_normal([max(rows, columns), min(rows, columns)], 0.0, 1.0, dtype)
        q, r = xp.linalg.qr(convert(noise, xp.float64))
        q = q * xp.sign(xp.diagonal(r))
        return convert((q.T if rows < columns else q).reshape(shape) * self.gain, dtype)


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


def get_initializer(identifier: Any) -> Initializer:
    return resolve(identifier, _INITIALIZERS, "initializer")


def deserialize_initializer(config: Any, custom_objects: dict[str, Any] | None = None) -> Initializer:
    return resolve(config, _INITIALIZERS, "initializer", custom_objects)
