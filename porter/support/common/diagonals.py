"""Diagonals and bands of matrices."""

from __future__ import annotations

import math

from .elementwise import fill_where
from .indexing import take
from .kinds import IntsLike, TensorLike
from .native import Tensor, xp
from .reductions import reduce_sum
from .tensors import int_list, ints, tensor, tensors


def _offset(k: IntsLike) -> int:
    if len(offsets := set(int_list(k))) > 1:
        raise NotImplementedError("a band of several diagonals is not ported: take one `k` at a time")
    return offsets.pop()


def _offsets(rows: int, columns: int) -> Tensor:
    """Which diagonal each element of a matrix lies on."""
    return xp.arange(columns)[None] - xp.arange(rows)[:, None]


def _with_diagonal(background: Tensor, diagonal: Tensor, rows: int, columns: int, k: int) -> Tensor:
    by_column = k < 0
    places = xp.clamp(xp.arange(columns if by_column else rows), 0, diagonal.shape[-1] - 1)
    spread = take(diagonal, places, diagonal.ndim - 1).unsqueeze(-2 if by_column else -1)
    return xp.where(_offsets(rows, columns) == k, spread, background)


def diag(
    diagonal: TensorLike,
    k: IntsLike = 0,
    num_rows: IntsLike = -1,
    num_cols: IntsLike = -1,
    padding_value: TensorLike = 0,
) -> Tensor:
    diagonal, k, rows, columns = tensor(diagonal), _offset(k), ints(num_rows), ints(num_cols)
    if rows == columns == -1:
        rows = columns = diagonal.shape[-1] + abs(k)
    rows = diagonal.shape[-1] - min(k, 0) if rows == -1 else rows
    columns = diagonal.shape[-1] + max(k, 0) if columns == -1 else columns
    return _with_diagonal(tensor(padding_value, diagonal.dtype), diagonal, rows, columns, k)


def set_diag(input: TensorLike, diagonal: TensorLike, k: IntsLike = 0) -> Tensor:
    matrix, diagonal = tensors(input, diagonal)
    return _with_diagonal(matrix, diagonal, matrix.shape[-2], matrix.shape[-1], _offset(k))


def diag_part(input: TensorLike, k: IntsLike = 0) -> Tensor:
    return xp.diagonal(tensor(input), _offset(k), -2, -1).clone()


def tensor_diag(diagonal: TensorLike) -> Tensor:
    diagonal = tensor(diagonal)
    return diag(diagonal.reshape([-1])).reshape([*diagonal.shape, *diagonal.shape])


def tensor_diag_part(input: TensorLike) -> Tensor:
    x = tensor(input)
    half = list(x.shape[: x.ndim // 2])
    return diag_part(x.reshape([math.prod(half)] * 2)).reshape(half)


def trace(x: TensorLike) -> Tensor:
    return reduce_sum(diag_part(x), -1)


def band_part(input: TensorLike, num_lower: IntsLike, num_upper: IntsLike) -> Tensor:
    x, lower, upper = tensor(input), ints(num_lower), ints(num_upper)
    rows, columns = x.shape[-2:]
    offsets = _offsets(rows, columns)
    outside = (offsets < -(rows if lower < 0 else lower)) | (offsets > (columns if upper < 0 else upper))
    return fill_where(outside, 0, x)
