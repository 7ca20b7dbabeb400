"""Dropout, under both of TensorFlow's conventions."""

from __future__ import annotations

from typing import Any

from porter.support.plain.streams import op_seed, stateless

from .core import (
    Tensor,
    ints,
    tensor,
)
from .core import primitives as P
from .draws import draw_keep_mask
from .registry import api


@api("tf.nn.dropout")
def dropout(x: Any, rate: Any, noise_shape: Any = None, seed: int | None = None) -> Tensor:
    x, rate = tensor(x), float(rate)
    if not 0 <= rate < 1:
        raise ValueError(f"the dropout rate must be at least 0 and less than 1, not {rate}")
    if rate == 0:
        return x
    shape = x.array.shape if noise_shape is None else ints(noise_shape)
    shape = [x.array.shape[axis] if size is None else size for axis, size in enumerate(shape, -len(shape))]
    with op_seed(seed):
        return P.where(draw_keep_mask(shape, 1 - rate), x / (1 - rate), 0)


@api("tf.compat.v1.nn.dropout")
def dropout_v1(
    x: Any, keep_prob: Any = None, noise_shape: Any = None, seed: int | None = None, rate: Any = None
) -> Tensor:
    return dropout(x, 1 - float(keep_prob) if rate is None else rate, noise_shape, seed)


@api("tf.nn.experimental.stateless_dropout")
def stateless_dropout(x: Any, rate: Any, seed: Any, noise_shape: Any = None) -> Tensor:
    with stateless(ints(seed)):
        return dropout(x, rate, noise_shape)
