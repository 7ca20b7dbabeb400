"""Norms of vectors and matrices."""

from __future__ import annotations

import math

from .elementwise import fill_where, power
from .kinds import IntsLike, TensorLike
from .native import Tensor, convert, xp
from .reductions import axes_of, reduce_max, reduce_sum, reduced_shape
from .tensors import ints
from .tensors import tensor as to_tensor


def _vector_norm(size: Tensor, ord: float, axes: list[int]) -> Tensor:
    if ord == math.inf:
        return reduce_max(size, axes)
    if ord != 2:
        return power(reduce_sum(power(size, ord), axes), 1 / ord)
    squares = reduce_sum(size**2, axes)
    return fill_where(squares == 0, 0, xp.sqrt(fill_where(squares == 0, 1, squares)))


def _operator_norm(x: Tensor, ord: float, axes: list[int]) -> Tensor:
    x = xp.moveaxis(x, axes, [-2, -1])
    if ord not in (1, 2, math.inf):
        raise ValueError(f"a matrix norm has order 1, 2, inf or 'fro', not {ord}")
    sizes = xp.linalg.svd(x, full_matrices=False)[1] if ord == 2 else xp.abs(x).sum(-2 if ord == 1 else -1)
    return reduce_max(sizes, -1)


def norm(
    tensor: TensorLike, ord: str | float = "euclidean", axis: IntsLike = None, keepdims: bool | None = None
) -> Tensor:
    x = to_tensor(tensor)
    axes = axes_of(x, axis)
    if isinstance(ord, str):
        result = _vector_norm(xp.abs(x), {"euclidean": 2, "fro": 2}[ord], axes)
    elif axis is not None and len(axes) == 2:
        result = _operator_norm(x, ord, ints(axis))
    else:
        result = _vector_norm(xp.abs(x), ord, axes)
    return convert(result, x.dtype).reshape(reduced_shape(x, axes, keepdims))


def normalize(
    tensor: TensorLike, ord: str | float = "euclidean", axis: IntsLike = None
) -> tuple[Tensor, Tensor]:
    x = to_tensor(tensor)
    size = norm(x, ord, axis, keepdims=True)
    return x / size, size
