"""Diagonals and bands of matrices."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core import (
    Tensor,
    array,
    int_list,
    ints,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..registry import api


def _key(rows: int, columns: int, k: Any) -> tuple[Any, ...]:
    if len(offsets := set(int_list(k))) > 1:
        raise NotImplementedError("the reference has no band of several diagonals")
    return (..., *np.nonzero(np.eye(rows, columns, offsets.pop())))


@api("tf.linalg.set_diag")
def set_diag(input: Any, diagonal: Any, k: Any = 0) -> Tensor:
    matrix, diagonal = tensors(input, diagonal)
    key = _key(matrix.shape[-2], matrix.shape[-1], k)
    on_diagonal = np.zeros(matrix.shape[-2:], bool)
    on_diagonal[key] = True
    return P.where(on_diagonal, P.unindex(diagonal, key, matrix.shape), matrix)


@api("tf.linalg.diag")
def diag(diagonal: Any, k: Any = 0, num_rows: Any = -1, num_cols: Any = -1, padding_value: Any = 0) -> Tensor:
    values, offset, sizes = tensor(diagonal), int_list(k)[0], np.array(ints([num_rows, num_cols]))
    least = values.shape[-1] + np.maximum([-offset, offset], 0)
    shape = np.where(sizes == -1, least.max() if (sizes == -1).all() else least, sizes)
    return set_diag(np.full((*values.shape[:-1], *shape), array(padding_value, values.dtype)), values, k)


@api("tf.linalg.diag_part")
def diag_part(input: Any, k: Any = 0) -> Tensor:
    matrix = tensor(input)
    return P.index(matrix, _key(matrix.shape[-2], matrix.shape[-1], k))


@api("tf.linalg.tensor_diag")
def tensor_diag(diagonal: Any) -> Tensor:
    values = tensor(diagonal)
    return P.unindex(values, tuple(np.indices(values.shape)) * 2, (*values.shape, *values.shape))


@api("tf.linalg.tensor_diag_part")
def tensor_diag_part(input: Any) -> Tensor:
    x = tensor(input)
    return P.index(x, tuple(np.indices(x.shape[: x.ndim // 2])) * 2)


@api("tf.linalg.trace")
def trace(x: Any) -> Tensor:
    return P.reduce_sum(diag_part(x), -1)


@api("tf.linalg.band_part")
def band_part(input: Any, num_lower: Any, num_upper: Any) -> Tensor:
    x, lower, upper = tensor(input), ints(num_lower), ints(num_upper)
    kept = np.ones(x.shape[-2:], bool)
    kept = kept if lower < 0 else np.triu(kept, -lower)
    return P.where(kept if upper < 0 else np.tril(kept, upper), x, 0)
