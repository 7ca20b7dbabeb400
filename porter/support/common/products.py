"""Matrix products and contractions."""

from __future__ import annotations

import math

from .dtypes import is_integer
from .elementwise import conj
from .kinds import IntsLike, TensorLike
from .native import TARGET, Tensor, convert, xp
from .tensors import int_list, ints, tensor, tensors


def matrix_transpose(a: TensorLike, conjugate: bool = False) -> Tensor:
    return (conj(a) if conjugate else tensor(a)).mT


def adjoint(matrix: TensorLike) -> Tensor:
    return conj(matrix).mT


def matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
) -> Tensor:
    a, b = tensors(a, b)
    a = matrix_transpose(a, adjoint_a) if transpose_a or adjoint_a else a
    return a @ (matrix_transpose(b, adjoint_b) if transpose_b or adjoint_b else b)


def matvec(a: TensorLike, b: TensorLike, transpose_a: bool = False, adjoint_a: bool = False) -> Tensor:
    a, b = tensors(a, b)
    return matmul(a, b.unsqueeze(-1), transpose_a, adjoint_a=adjoint_a).squeeze(-1)


def tensordot(a: TensorLike, b: TensorLike, axes: IntsLike) -> Tensor:
    (a, b), axes = tensors(a, b), ints(axes)
    if isinstance(axes, int):
        axes = range(a.ndim - axes, a.ndim), range(axes)
    summed_a, summed_b = ([axis % x.ndim for axis in int_list(each)] for x, each in zip((a, b), axes))
    free_a = [axis for axis in range(a.ndim) if axis not in summed_a]
    free_b = [axis for axis in range(b.ndim) if axis not in summed_b]
    rows, columns = [a.shape[axis] for axis in free_a], [b.shape[axis] for axis in free_b]
    left = xp.permute(a, free_a + summed_a).reshape([math.prod(rows), -1])
    right = xp.permute(b, summed_b + free_b).reshape([-1, math.prod(columns)])
    return (left @ right).reshape(rows + columns)


def einsum(equation: str, *inputs: TensorLike) -> Tensor:
    operands = tensors(*inputs)
    dtype = operands[0].dtype
    if TARGET == "paddle" and is_integer(dtype):
        operands = [convert(operand, xp.float64) for operand in operands]
    return convert(xp.einsum(equation, *operands), dtype)


def cross(a: TensorLike, b: TensorLike) -> Tensor:
    """Written out, because Paddle's own crashes when only one side needs a gradient."""
    a, b = tensors(a, b)
    return xp.roll(a * xp.roll(b, -1, -1) - xp.roll(a, -1, -1) * b, -1, -1)
