"""`keras.random`, and the seeding of everything at once."""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from ...plain.keras.seeding import drawing_with
from ...plain.keras.settings import floatx
from .. import random_ops
from ..dropout import dropout
from ..kinds import DTypeLike, IntsLike, TensorLike
from ..native import Tensor
from .ops import ops_swapaxes


def set_random_seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    random_ops.set_seed(seed)


def seeded_normal(
    shape: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = None,
    seed: Any = None,
) -> Tensor:
    with drawing_with(seed):
        return random_ops.random_normal(shape, mean, stddev, dtype or floatx())


def seeded_truncated_normal(
    shape: IntsLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = None,
    seed: Any = None,
) -> Tensor:
    with drawing_with(seed):
        return random_ops.truncated_normal(shape, mean, stddev, dtype or floatx())


def seeded_uniform(
    shape: IntsLike,
    minval: TensorLike = 0.0,
    maxval: TensorLike = 1.0,
    dtype: DTypeLike = None,
    seed: Any = None,
) -> Tensor:
    with drawing_with(seed):
        return random_ops.random_uniform(shape, minval, maxval, dtype or floatx())


def seeded_randint(
    shape: IntsLike, minval: int, maxval: int, dtype: DTypeLike = "int32", seed: Any = None
) -> Tensor:
    return seeded_uniform(shape, minval, maxval, dtype, seed)


def seeded_categorical(
    logits: TensorLike, num_samples: int, dtype: DTypeLike = "int32", seed: Any = None
) -> Tensor:
    with drawing_with(seed):
        return random_ops.random_categorical(logits, num_samples, dtype)


def seeded_dropout(inputs: TensorLike, rate: float, noise_shape: IntsLike = None, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return dropout(inputs, rate, noise_shape)


def seeded_shuffle(x: TensorLike, axis: int = 0, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return ops_swapaxes(random_ops.random_shuffle(ops_swapaxes(x, 0, axis)), 0, axis)
