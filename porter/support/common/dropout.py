"""Dropout, under both of TensorFlow's conventions."""

from __future__ import annotations

from typing import Any

from ..plain.streams import op_seed, stateless
from .draws import draw_keep_mask
from .kinds import IntsLike, TensorLike
from .native import Tensor, convert
from .tensors import ints, tensor


def dropout(x: TensorLike, rate: TensorLike, noise_shape: IntsLike = None, seed: int | None = None) -> Tensor:
    x, keep = tensor(x), 1 - float(rate)
    if not 0 < keep <= 1:
        raise ValueError(f"the dropout rate must be at least 0 and less than 1, not {rate}")
    if keep == 1:
        return x
    shape = list(x.shape) if noise_shape is None else ints(noise_shape)
    shape = [x.shape[axis] if size is None else size for axis, size in enumerate(shape, -len(shape))]
    with op_seed(seed):
        return x * (convert(draw_keep_mask(shape, keep), x.dtype) / keep)


def dropout_v1(
    x: TensorLike,
    keep_prob: TensorLike = None,
    noise_shape: IntsLike = None,
    seed: int | None = None,
    rate: TensorLike = None,
) -> Tensor:
    if (keep_prob is None) == (rate is None):
        raise ValueError("dropout takes one of keep_prob and rate")
    return dropout(x, 1 - float(keep_prob) if rate is None else rate, noise_shape, seed)


def stateless_dropout(x: TensorLike, rate: TensorLike, seed: Any, noise_shape: IntsLike = None) -> Tensor:
    with stateless(seed):
        return dropout(x, rate, noise_shape)
