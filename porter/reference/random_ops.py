"""tf.random. Each function draws what its twin in the support code does, in the same order."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.generator import BaseGenerator
from porter.support.plain.streams import new_stream, op_seed, restart, stateless

from .core import (
    Tensor,
    array,
    as_dtype,
    int_list,
    ints,
    primitive,
    tensor,
)
from .core import primitives as P
from .draws import (
    draw_integers,
    draw_normal,
    draw_permutation,
    draw_truncated_normal,
    draw_uniform,
    host_seed,
    reseed,
)
from .registry import api

_GLOBAL: dict[str, Generator] = {}


@api("tf.random.set_seed", defer=False)
def set_seed(seed: Any) -> None:
    restart(ints(seed))
    reseed(None if seed is None else int(seed) % 2**63)


@api("tf.random.uniform")
def random_uniform(
    shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = "float32", seed: Any = None
) -> Tensor:
    dtype = as_dtype(dtype)
    with op_seed(seed):
        if not dtype.is_integer:
            low, high = tensor(minval, dtype), tensor(1 if maxval is None else maxval, dtype)
            return draw_uniform(int_list(shape), 0.0, 1.0, dtype) * (high - low) + low
        if maxval is None and minval is not None:
            raise ValueError("a uniform draw of integers needs maxval")
        bounds = (dtype.min, dtype.max) if maxval is None else (minval, maxval)
        return draw_integers(int_list(shape), int(bounds[0]), int(bounds[1]), dtype)


@api("tf.random.normal")
def random_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32", seed: Any = None
) -> Tensor:
    with op_seed(seed):
        return draw_normal(int_list(shape), 0.0, 1.0, dtype) * stddev + mean


@api("tf.random.truncated_normal")
def truncated_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32", seed: Any = None
) -> Tensor:
    with op_seed(seed):
        return draw_truncated_normal(int_list(shape), 0.0, 1.0, dtype) * stddev + mean


@api("tf.random.shuffle")
def random_shuffle(value: Any, seed: Any = None) -> Tensor:
    x = tensor(value)
    with op_seed(seed):
        return P.take(x, draw_permutation(len(x))) if x.ndim and len(x) else x


@api("tf.random.categorical", "tf.compat.v1.random.multinomial")
def random_categorical(logits: Any, num_samples: Any, dtype: Any = None, seed: Any = None) -> Tensor:
    scores = array(logits).astype(np.float64)
    bounds = np.exp(scores - scores.max(1, keepdims=True)).cumsum(1)
    with op_seed(seed):
        points = draw_uniform([len(scores), int(num_samples)], 0.0, 1.0, "float64").array
    return P.cast(
        np.array([np.searchsorted(row, u * row[-1], "right") for row, u in zip(bounds, points)]),
        dtype or "int64",
    )


def _host_stream(seed: Any = None) -> np.random.Generator:
    with op_seed(seed):
        return np.random.default_rng(host_seed())


def _gamma(shape: list[int], alpha: Any, beta: Any, dtype: Any, seed: Any) -> Tensor:
    drawn = _standard_gamma(tensor(alpha, dtype), shape, _host_stream(seed)) / (1 if beta is None else beta)
    return P.maximum(drawn, np.finfo(drawn.array.dtype).tiny)


def _no_gamma_gradient(*arguments: Any) -> Tensor:
    raise NotImplementedError("the reference has no gradient of a gamma draw with respect to alpha")


@primitive(_no_gamma_gradient)
def _standard_gamma(alpha: np.ndarray, shape: list[int], stream: np.random.Generator) -> np.ndarray:
    return stream.standard_gamma(alpha, shape).astype(alpha.dtype)


@api("tf.random.gamma")
def random_gamma(
    shape: Any, alpha: Any, beta: Any = None, dtype: Any = "float32", seed: Any = None
) -> Tensor:
    batch = np.broadcast_shapes(np.shape(alpha), np.shape(beta))
    return _gamma([*int_list(shape), *batch], alpha, beta, dtype, seed)


@api("tf.random.poisson", "tf.compat.v1.random.poisson")
def random_poisson(shape: Any, lam: Any, dtype: Any = "float32", seed: Any = None) -> Tensor:
    return P.cast(_host_stream(seed).poisson(array(lam), [*int_list(shape), *np.shape(lam)]), dtype)


def _binomial(shape: Any, counts: Any, probs: Any, dtype: Any) -> Tensor:
    return P.cast(_host_stream().binomial(array(counts).astype(int), array(probs), int_list(shape)), dtype)


@api("tf.random.stateless_uniform")
def stateless_uniform(
    shape: Any, seed: Any, minval: Any = 0, maxval: Any = None, dtype: Any = "float32"
) -> Tensor:
    with stateless(ints(seed)):
        return random_uniform(shape, minval, maxval, dtype)


@api("tf.random.stateless_normal")
def stateless_normal(
    shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32"
) -> Tensor:
    with stateless(ints(seed)):
        return random_normal(shape, mean, stddev, dtype)


@api("tf.random.stateless_truncated_normal")
def stateless_truncated_normal(
    shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32"
) -> Tensor:
    with stateless(ints(seed)):
        return truncated_normal(shape, mean, stddev, dtype)


@api("tf.random.stateless_categorical")
def stateless_categorical(logits: Any, num_samples: Any, seed: Any, dtype: Any = None) -> Tensor:
    with stateless(ints(seed)):
        return random_categorical(logits, num_samples, dtype)


@api("tf.random.stateless_gamma")
def stateless_gamma(shape: Any, seed: Any, alpha: Any, beta: Any = None, dtype: Any = "float32") -> Tensor:
    with stateless(ints(seed)):
        return _gamma(int_list(shape), alpha, beta, dtype, None)


@api("tf.random.stateless_poisson")
def stateless_poisson(shape: Any, seed: Any, lam: Any, dtype: Any = "int32") -> Tensor:
    with stateless(ints(seed)):
        return P.cast(np.asarray(_host_stream().poisson(array(lam), int_list(shape))), dtype)


@api("tf.random.stateless_binomial")
def stateless_binomial(shape: Any, seed: Any, counts: Any, probs: Any, output_dtype: Any = "int32") -> Tensor:
    with stateless(ints(seed)):
        return _binomial(shape, counts, probs, output_dtype)


@api("tf.random.experimental.stateless_shuffle")
def stateless_shuffle(tensor: Any, seed: Any) -> Tensor:
    with stateless(ints(seed)):
        return random_shuffle(tensor)


@api("tf.random.split")
def split_seed(seed: Any, num: Any = 2) -> Tensor:
    return P.cast(new_stream(ints(seed), 1).integers(2**31, size=(int(num), 2)), tensor(seed).dtype)


@api("tf.random.fold_in")
def fold_in(seed: Any, data: Any) -> Tensor:
    return P.cast(new_stream(ints(seed), 2, ints(data)).integers(2**31, size=2), tensor(data).dtype)


@api("tf.random.Generator")
class Generator(BaseGenerator):
    def normal(
        self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32", name: Any = None
    ) -> Tensor:
        with self._drawing():
            return random_normal(shape, mean, stddev, dtype)

    def truncated_normal(
        self, shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = "float32", name: Any = None
    ) -> Tensor:
        with self._drawing():
            return truncated_normal(shape, mean, stddev, dtype)

    def uniform(
        self, shape: Any, minval: Any = 0, maxval: Any = None, dtype: Any = "float32", name: Any = None
    ) -> Tensor:
        with self._drawing():
            return random_uniform(shape, minval, maxval, dtype)

    def binomial(self, shape: Any, counts: Any, probs: Any, dtype: Any = "int32", name: Any = None) -> Tensor:
        with self._drawing():
            return _binomial(shape, counts, probs, dtype)

    def make_seeds(self, count: int = 1) -> Tensor:
        return self.uniform([2, count], None, None, "int64")


@api("tf.random.get_global_generator", defer=False)
def get_global_generator() -> Generator:
    return _GLOBAL.setdefault("generator", Generator.from_non_deterministic_state())


@api("tf.random.set_global_generator", defer=False)
def set_global_generator(generator: Generator) -> None:
    _GLOBAL["generator"] = generator
