"""tf.random.Generator."""

from __future__ import annotations

from ..plain.generator import BaseGenerator
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import Tensor
from .random_ops import binomial, random_normal, random_uniform, truncated_normal

_GLOBAL: dict[str, Generator] = {}


class Generator(BaseGenerator):
    def normal(
        self,
        shape: IntsLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: DTypeLike = "float32",
        name: str | None = None,
    ) -> Tensor:
        with self._drawing():
            return random_normal(shape, mean, stddev, dtype)

    def truncated_normal(
        self,
        shape: IntsLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: DTypeLike = "float32",
        name: str | None = None,
    ) -> Tensor:
        with self._drawing():
            return truncated_normal(shape, mean, stddev, dtype)

    def uniform(
        self,
        shape: IntsLike,
        minval: TensorLike = 0,
        maxval: TensorLike = None,
        dtype: DTypeLike = "float32",
        name: str | None = None,
    ) -> Tensor:
        with self._drawing():
            return random_uniform(shape, minval, maxval, dtype)

    def binomial(
        self,
        shape: IntsLike,
        counts: TensorLike,
        probs: TensorLike,
        dtype: DTypeLike = "int32",
        name: str | None = None,
    ) -> Tensor:
        with self._drawing():
            return binomial(shape, counts, probs, dtype)

    def make_seeds(self, count: int = 1) -> Tensor:
        return self.uniform([2, count], None, None, "int64")


def get_global_generator() -> Generator:
    return _GLOBAL.setdefault("generator", Generator.from_non_deterministic_state())


def set_global_generator(generator: Generator) -> None:
    _GLOBAL["generator"] = generator
