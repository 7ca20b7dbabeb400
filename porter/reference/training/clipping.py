"""Clipping by norm, and the straight-through gradient."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core import IndexedSlices, Tensor, array, ints, tensor
from ..core import primitives as P
from ..registry import api
from ..tapes import custom_gradient


def values_of(t: Any) -> Tensor:
    return t.values if isinstance(t, IndexedSlices) else tensor(t)


def with_values(t: Any, values: Tensor) -> Any:
    return IndexedSlices(values, t.indices, t.dense_shape) if isinstance(t, IndexedSlices) else values


@api("tf.clip_by_norm")
def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None) -> Any:
    values = values_of(t)
    if np.isposinf(array(clip_norm)).all():
        return with_values(t, P.identity(values))
    limit = P.maximum(P.cast(clip_norm, values.dtype), 0)
    total = P.reduce_sum(values * values, ints(axes), True)
    norm = P.where(total > 0, P.sqrt(P.where(total > 0, total, 1)), total)
    return with_values(t, values * limit / P.maximum(norm, limit))


@api("tf.linalg.global_norm")
def global_norm(t_list: Iterable[Any]) -> Tensor:
    sums = [P.reduce_sum(values_of(t) * values_of(t)) for t in t_list if t is not None]
    return P.sqrt(P.reduce_sum(P.stack(sums))) if sums else tensor(0.0)


@api("tf.clip_by_global_norm")
def clip_by_global_norm(
    t_list: Iterable[Any], clip_norm: Any, use_norm: Any = None
) -> tuple[list[Any], Tensor]:
    items = list(t_list)
    norm = global_norm(items) if use_norm is None else tensor(use_norm)
    limit = P.cast(clip_norm, norm.dtype)
    scale = (norm - norm) + (1 if np.isinf(limit.array) else limit * P.minimum(1 / norm, 1 / limit))
    return [None if t is None else with_values(t, values_of(t) * scale) for t in items], norm


@api("tf.compat.v1.clip_by_average_norm")
def clip_by_average_norm(t: Any, clip_norm: Any) -> Tensor:
    t = tensor(t)
    limit = tensor(clip_norm, t.dtype)
    return t * limit * P.minimum(t.array.size / P.sqrt(P.reduce_sum(t * t)), 1 / limit)


@api("tf.grad_pass_through", defer=False)
def grad_pass_through(f: Any) -> Any:
    def with_identity(*args: Any, **kwargs: Any) -> Any:
        def rule(*incoming: Any, variables: Any = None) -> Any:
            return (incoming, [None] * len(variables)) if variables else incoming

        return f(*args, **kwargs), rule

    return custom_gradient(with_identity)
