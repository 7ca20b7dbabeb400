"""Factorisations of matrices, and linear systems."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .dtypes import is_complex, name_of_dtype
from .elementwise import fill_where
from .kinds import DTypeLike, TensorLike, Tensors
from .native import TARGET, Tensor, convert, xp
from .products import adjoint as adjoint_of
from .tensors import tensor as to_tensor
from .tensors import tensors


class Qr(NamedTuple):
    q: Tensor
    r: Tensor


class Lu(NamedTuple):
    lu: Tensor
    p: Tensor


class LogDeterminant(NamedTuple):
    sign: Tensor
    log_abs_determinant: Tensor


def _identity(matrix: Tensor) -> Tensor:
    return convert(xp.eye(matrix.shape[-1]), matrix.dtype)


def _epsilon(values: Tensor) -> float:
    return float(np.finfo(name_of_dtype(values.dtype)).eps)


def _tied(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Make each depend on the other, with a gradient of zero.

    Paddle crashes, or is wrong, if a backward pass reaches only one side of a solve or one factor of a QR.
    """
    if TARGET == "torch" or not (first.requires_grad or second.requires_grad):
        return first, second
    zero = sum(fill_where(xp.ones([], dtype=xp.bool), 0, each.sum()) for each in (first, second))
    return first + zero, second + zero


def _system(matrix: TensorLike, rhs: TensorLike) -> list[Tensor]:
    """Both sides with one batch shape, so that neither target takes `rhs` for a batch of vectors."""
    matrix, rhs = _tied(*tensors(matrix, rhs))
    batch = np.broadcast_shapes(tuple(matrix.shape[:-2]), tuple(rhs.shape[:-2]))
    return [xp.broadcast_to(side, [*batch, *side.shape[-2:]]) for side in (matrix, rhs)]


def _mirrored(matrix: Tensor) -> Tensor:
    """The Hermitian matrix with this lower triangle."""
    return xp.tril(matrix) + adjoint_of(xp.tril(matrix, -1))


def inv(input: TensorLike, adjoint: bool = False) -> Tensor:
    return xp.linalg.inv(adjoint_of(input) if adjoint else to_tensor(input))


def solve(matrix: TensorLike, rhs: TensorLike, adjoint: bool = False) -> Tensor:
    matrix, rhs = _system(matrix, rhs)
    return xp.linalg.solve(adjoint_of(matrix) if adjoint else matrix, rhs)


def triangular_solve(
    matrix: TensorLike, rhs: TensorLike, lower: bool = True, adjoint: bool = False
) -> Tensor:
    matrix, rhs = _system(matrix, rhs)
    matrix, upper = (adjoint_of(matrix), bool(lower)) if adjoint else (matrix, not lower)
    if TARGET == "torch":
        return xp.linalg.solve_triangular(matrix, rhs, upper=upper)
    return xp.linalg.triangular_solve(matrix, rhs, upper=upper)


def cholesky_solve(chol: TensorLike, rhs: TensorLike) -> Tensor:
    return triangular_solve(chol, triangular_solve(chol, rhs), adjoint=True)


def lstsq(matrix: TensorLike, rhs: TensorLike, l2_regularizer: TensorLike = 0.0, fast: bool = True) -> Tensor:
    matrix, rhs, penalty = tensors(matrix, rhs, l2_regularizer)
    if not fast:
        return pinv(matrix, min(matrix.shape[-2:]) * _epsilon(matrix)) @ rhs
    flipped, tall = adjoint_of(matrix), matrix.shape[-2] >= matrix.shape[-1]
    gram = flipped @ matrix if tall else matrix @ flipped
    factor = xp.linalg.cholesky(gram + convert(penalty, gram.dtype) * _identity(gram))
    return cholesky_solve(factor, flipped @ rhs) if tall else flipped @ cholesky_solve(factor, rhs)


def slogdet(input: TensorLike) -> LogDeterminant:
    sign, size = xp.linalg.slogdet(matrix := to_tensor(input))
    return LogDeterminant(sign.detach(), convert(size, matrix.dtype))


def logdet(matrix: TensorLike) -> Tensor:
    return slogdet(matrix).log_abs_determinant


def qr(input: TensorLike, full_matrices: bool = False) -> Qr:
    q, r = xp.linalg.qr(to_tensor(input), mode="complete" if full_matrices else "reduced")
    return Qr(*_tied(q, r))


def svd(tensor: TensorLike, full_matrices: bool = False, compute_uv: bool = True) -> Tensors:
    if not compute_uv:
        return xp.linalg.svd(to_tensor(tensor), full_matrices=False)[1]
    u, s, vh = xp.linalg.svd(to_tensor(tensor), full_matrices=full_matrices)
    return s, u, adjoint_of(vh)


def _eigen(kernel: Callable[[Tensor], Any], matrix: Tensor) -> tuple[Tensor, Tensor]:
    if TARGET == "torch" or matrix.ndim == 2 or not matrix.requires_grad:
        return tuple(kernel(matrix))
    # Paddle's gradient of the eigenvalues is right only for the first matrix of a batch.
    values, vectors = zip(*(_eigen(kernel, each) for each in xp.unbind(matrix)))
    return xp.stack(values), xp.stack(vectors)


def eigh(tensor: TensorLike) -> tuple[Tensor, Tensor]:
    """Only the lower triangle is read, and so only it gets a gradient."""
    values, vectors = _eigen(xp.linalg.eigh, _mirrored(to_tensor(tensor)))
    return convert(values, vectors.dtype), vectors


def eigvalsh(tensor: TensorLike) -> Tensor:
    return eigh(tensor)[0]


def eig(tensor: TensorLike) -> tuple[Tensor, Tensor]:
    return _eigen(xp.linalg.eig, to_tensor(tensor))


def eigvals(tensor: TensorLike) -> Tensor:
    return eig(tensor)[0]


def pinv(a: TensorLike, rcond: TensorLike = None) -> Tensor:
    s, u, v = svd(a)
    rcond = 10 * max(u.shape[-2], v.shape[-2]) * _epsilon(s) if rcond is None else rcond
    s = fill_where(s <= to_tensor(rcond, s.dtype).unsqueeze(-1) * s[..., :1], math.inf, s)
    return (v * (1 / s).unsqueeze(-2)) @ adjoint_of(u)


def matrix_rank(a: TensorLike, tol: TensorLike = None) -> Tensor:
    a = to_tensor(a)
    s = svd(a.detach(), compute_uv=False)
    least = max(a.shape[-2:]) * _epsilon(s) * s[..., :1] if tol is None else to_tensor(tol, s.dtype)
    return convert((s > least).sum(-1), xp.int32)


def expm(input: TensorLike) -> Tensor:
    matrix = to_tensor(input)
    if TARGET == "torch":
        return xp.linalg.matrix_exp(matrix)
    # Paddle's own has no dependable gradient: scale down, sum the series, and square back up.
    scaled = convert(matrix, xp.complex128 if is_complex(matrix.dtype) else xp.float64)
    squarings = max(math.frexp(float(xp.abs(scaled.detach()).sum(-1).max()))[1], 0)
    scaled, result = scaled / 2**squarings, _identity(scaled)
    for order in range(18, 0, -1):
        result = _identity(scaled) + scaled @ result / order
    for _ in range(squarings):
        result = result @ result
    return convert(result, matrix.dtype)


def sqrtm(input: TensorLike) -> Tensor:
    """By the Denman-Beavers iteration, which finds the principal root of an invertible matrix."""
    matrix = to_tensor(input)
    root = convert(matrix, xp.complex128 if is_complex(matrix.dtype) else xp.float64)
    inverse = _identity(root) + xp.zeros_like(root)
    for _ in range(100):
        previous = root
        root, inverse = (root + xp.linalg.inv(inverse)) / 2, (inverse + xp.linalg.inv(root)) / 2
        if xp.abs(root - previous).max() <= 1e-11 * xp.abs(root).max():
            return convert(root, matrix.dtype)
    raise NotImplementedError("sqrtm is ported only for matrices with no zero or negative eigenvalue")


def lu(input: TensorLike, output_idx_type: DTypeLike = "int32") -> Lu:
    matrix = to_tensor(input).detach()
    packed, pivots = xp.linalg.lu_factor(matrix) if TARGET == "torch" else xp.linalg.lu(matrix)
    permutation = (xp if TARGET == "torch" else xp.linalg).lu_unpack(packed, pivots)[0]
    return Lu(packed, to_tensor(xp.argmax(xp.abs(permutation), dim=-2), output_idx_type))


def _lu_factors(lower_upper: TensorLike, perm: TensorLike) -> tuple[Tensor, Tensor, Tensor]:
    packed = to_tensor(lower_upper)
    permutation = to_tensor(perm, "int64").unsqueeze(-1) == xp.arange(packed.shape[-1])
    return convert(permutation, packed.dtype), xp.tril(packed, -1) + _identity(packed), xp.triu(packed)


def lu_reconstruct(lower_upper: TensorLike, perm: TensorLike) -> Tensor:
    permutation, lower, upper = _lu_factors(lower_upper, perm)
    return permutation.mT @ lower @ upper


def lu_solve(lower_upper: TensorLike, perm: TensorLike, rhs: TensorLike) -> Tensor:
    permutation, lower, upper = _lu_factors(lower_upper, perm)
    return triangular_solve(upper, triangular_solve(lower, permutation @ to_tensor(rhs, lower.dtype)), False)


def lu_matrix_inverse(lower_upper: TensorLike, perm: TensorLike) -> Tensor:
    return lu_solve(lower_upper, perm, _identity(to_tensor(lower_upper)))
