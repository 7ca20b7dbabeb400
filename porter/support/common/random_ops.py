"""tf.random. The distributions are TensorFlow's; the numbers that a seed gives are not."""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from ..plain.streams import new_stream, op_seed, restart, stateless
from ..plain.strings import StringTensor
from .draws import (
    draw_integers,
    draw_normal,
    draw_permutation,
    draw_truncated_normal,
    draw_uniform,
    host_seed,
)
from .dtypes import as_dtype, dtype_limits, is_integer
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import TARGET, DType, Tensor, convert, xp
from .nonlinear import softmax
from .tensors import int_list, tensor, to_numpy


def set_seed(seed: int | None) -> None:
    restart(None if seed is None else int(seed))
    value = random.SystemRandom().getrandbits(31) if seed is None else int(seed) % 2**63
    (xp.manual_seed if TARGET == "torch" else xp.seed)(value)


def _operand(value: TensorLike, dtype: DType) -> Any:
    return value if isinstance(value, (int, float)) else tensor(value, dtype)


def random_uniform(
    shape: IntsLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
) -> Tensor:
    dtype = as_dtype(dtype)
    with op_seed(seed):
        if is_integer(dtype):
            if minval is None and maxval is None:
                minval, maxval = dtype_limits(dtype).min, dtype_limits(dtype).max
            if maxval is None:
                raise ValueError("a uniform draw of integers needs maxval")
            return draw_integers(int_list(shape), int(minval), int(maxval), dtype)
        low, high = _operand(minval, dtype), _operand(1 if maxval is None else maxval, dtype)
        return draw_uniform(int_list(shape), 0.0, 1.0, dtype) * (high - low) + low


def random_normal(
    shape: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
) -> Tensor:
    dtype = as_dtype(dtype)
    with op_seed(seed):
        return draw_normal(int_list(shape), 0.0, 1.0, dtype) * _operand(stddev, dtype) + _operand(mean, dtype)


def truncated_normal(
    shape: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
) -> Tensor:
    dtype = as_dtype(dtype)
    with op_seed(seed):
        standard = draw_truncated_normal(int_list(shape), 0.0, 1.0, dtype)
    return standard * _operand(stddev, dtype) + _operand(mean, dtype)


def random_shuffle(value: TensorLike, seed: int | None = None) -> Tensor:
    x = tensor(value)
    if not x.ndim or not x.shape[0]:
        return x
    with op_seed(seed):
        order = draw_permutation(x.shape[0])
    return x[order] if isinstance(x, StringTensor) else x[tensor(order, xp.int64)]


def random_categorical(
    logits: TensorLike, num_samples: int, dtype: DTypeLike = None, seed: int | None = None
) -> Tensor:
    logits = convert(tensor(logits).detach(), xp.float64)
    if logits.ndim != 2:
        raise ValueError(f"logits must be (batch, classes), not {tuple(logits.shape)}")
    bounds = xp.cumsum(softmax(logits), 1)
    with op_seed(seed):
        points = draw_uniform([logits.shape[0], int(num_samples)], 0.0, 1.0, xp.float64)
    return convert(xp.searchsorted(bounds, points * bounds[:, -1:], right=True), as_dtype(dtype or "int64"))


def _host_stream(seed: int | None = None) -> np.random.Generator:
    with op_seed(seed):
        return np.random.default_rng(host_seed())


def _gamma(shape: list[int], alpha: Tensor, beta: Tensor, seed: int | None) -> Tensor:
    if alpha.requires_grad:
        raise NotImplementedError("the gradient of a gamma draw with respect to alpha is not ported")
    drawn = tensor(_host_stream(seed).standard_gamma(to_numpy(alpha), shape), alpha.dtype) / beta
    return xp.clip(drawn, float(xp.finfo(alpha.dtype).tiny))


def random_gamma(
    shape: IntsLike,
    alpha: TensorLike,
    beta: TensorLike = None,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
) -> Tensor:
    alpha, beta = tensor(alpha, dtype), tensor(1 if beta is None else beta, dtype)
    return _gamma([*int_list(shape), *(alpha + beta).shape], alpha, beta, seed)


def random_poisson(
    shape: IntsLike, lam: TensorLike, dtype: DTypeLike = "float32", seed: int | None = None
) -> Tensor:
    rates = to_numpy(tensor(lam))
    return tensor(_host_stream(seed).poisson(rates, [*int_list(shape), *rates.shape]), dtype)


def binomial(shape: IntsLike, counts: TensorLike, probs: TensorLike, dtype: DTypeLike) -> Tensor:
    trials, chances = to_numpy(tensor(counts, xp.int64)), to_numpy(tensor(probs))
    return tensor(_host_stream().binomial(trials, chances, int_list(shape)), dtype)


def stateless_uniform(
    shape: IntsLike,
    seed: IntsLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: DTypeLike = "float32",
) -> Tensor:
    with stateless(seed):
        return random_uniform(shape, minval, maxval, dtype)


def stateless_normal(
    shape: IntsLike,
    seed: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = "float32",
) -> Tensor:
    with stateless(seed):
        return random_normal(shape, mean, stddev, dtype)


def stateless_truncated_normal(
    shape: IntsLike,
    seed: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = "float32",
) -> Tensor:
    with stateless(seed):
        return truncated_normal(shape, mean, stddev, dtype)


def stateless_categorical(
    logits: TensorLike, num_samples: int, seed: IntsLike, dtype: DTypeLike = None
) -> Tensor:
    with stateless(seed):
        return random_categorical(logits, num_samples, dtype)


def stateless_gamma(
    shape: IntsLike, seed: IntsLike, alpha: TensorLike, beta: TensorLike = None, dtype: DTypeLike = "float32"
) -> Tensor:
    with stateless(seed):
        return _gamma(int_list(shape), tensor(alpha, dtype), tensor(1 if beta is None else beta, dtype), None)


def stateless_poisson(shape: IntsLike, seed: IntsLike, lam: TensorLike, dtype: DTypeLike = "int32") -> Tensor:
    with stateless(seed):
        return tensor(_host_stream().poisson(to_numpy(tensor(lam)), int_list(shape)), dtype)


def stateless_binomial(
    shape: IntsLike, seed: IntsLike, counts: TensorLike, probs: TensorLike, output_dtype: DTypeLike = "int32"
) -> Tensor:
    with stateless(seed):
        return binomial(shape, counts, probs, output_dtype)


def stateless_shuffle(tensor: TensorLike, seed: IntsLike) -> Tensor:
    with stateless(seed):
        return random_shuffle(tensor)


def split_seed(seed: IntsLike, num: int = 2) -> Tensor:
    return tensor(new_stream(seed, 1).integers(2**31, size=(int(num), 2)), tensor(seed).dtype)


def fold_in(seed: IntsLike, data: IntsLike) -> Tensor:
    return tensor(new_stream(seed, 2, data).integers(2**31, size=2), tensor(data).dtype)
