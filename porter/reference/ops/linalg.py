"""Factorisations of matrices, linear systems and norms."""

from __future__ import annotations

import math
from collections import namedtuple
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core import (
    InvalidArgumentError,
    Tensor,
    array,
    int_list,
    primitive,
    record,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..core import tensor as to_tensor
from ..registry import api
from .creation import move_axes
from .diagonals import band_part, diag, diag_part
from .elementwise import real
from .reductions import axes_of

Array = np.ndarray
Qr = namedtuple("Qr", "q r")
Lu = namedtuple("Lu", "lu p")
LogMatrixDeterminant = namedtuple("LogMatrixDeterminant", "sign log_abs_determinant")
H = P.adjoint


def _identity(matrix: Tensor) -> Array:
    return np.eye(matrix.shape[-1], dtype=matrix.dtype.numpy)


@primitive(lambda g, r, a, b: -_solved(H(a), g) @ H(r), lambda g, r, a, b: _solved(H(a), g))
def _solved(matrix: Array, rhs: Array) -> Array:
    try:
        return np.linalg.solve(matrix, rhs)
    except np.linalg.LinAlgError as error:
        raise InvalidArgumentError(str(error)) from None


@api("tf.linalg.solve")
def solve(matrix: Any, rhs: Any, adjoint: bool = False) -> Tensor:
    matrix, rhs = tensors(matrix, rhs)
    return _solved(H(matrix) if adjoint else matrix, rhs)


@api("tf.linalg.inv")
def inv(input: Any, adjoint: bool = False) -> Tensor:
    matrix = tensor(input)
    return solve(matrix, _identity(matrix), adjoint)


@api("tf.linalg.triangular_solve")
def triangular_solve(matrix: Any, rhs: Any, lower: bool = True, adjoint: bool = False) -> Tensor:
    matrix, rhs = tensors(matrix, rhs)
    return solve(band_part(matrix, -1, 0) if lower else band_part(matrix, 0, -1), rhs, adjoint)


@api("tf.linalg.cholesky_solve")
def cholesky_solve(chol: Any, rhs: Any) -> Tensor:
    return triangular_solve(chol, triangular_solve(chol, rhs), adjoint=True)


def _cholesky_rule(g: Tensor, r: Tensor, x: Tensor) -> Tensor:
    inverse = inv(r)
    one_sided = H(inverse) @ (band_part(H(r) @ g, -1, 0) * (1 - _identity(r) / 2)) @ inverse
    return (one_sided + H(one_sided)) / 2


@api("tf.linalg.cholesky")
@primitive(_cholesky_rule)
def cholesky(input: Array) -> Array:
    try:
        return np.linalg.cholesky(input)
    except np.linalg.LinAlgError as error:
        raise InvalidArgumentError(str(error)) from None


@api("tf.linalg.det")
@primitive(lambda g, r, x: (g * P.conj(r))[..., None, None] * H(inv(x)))
def det(input: Array) -> Array:
    return np.linalg.det(input)


@api("tf.linalg.logdet")
@primitive(lambda g, r, x: g[..., None, None] * H(inv(x)))
def logdet(matrix: Array) -> Array:
    return np.asarray(np.linalg.slogdet(matrix)[1], matrix.dtype)


@api("tf.linalg.slogdet")
def slogdet(input: Any) -> LogMatrixDeterminant:
    return LogMatrixDeterminant(Tensor(np.linalg.slogdet(array(input))[0]), logdet(input))


@api("tf.linalg.lstsq")
def lstsq(matrix: Any, rhs: Any, l2_regularizer: Any = 0.0, fast: bool = True) -> Tensor:
    a, b = tensors(matrix, rhs)
    if not fast:
        return pinv(a, min(a.shape[-2:]) * np.finfo(a.dtype.numpy).eps) @ b
    if a.shape[-2] >= a.shape[-1]:
        return solve(H(a) @ a + float(l2_regularizer) * _identity(a), H(a) @ b)
    return H(a) @ solve(a @ H(a) + float(l2_regularizer) * _identity(H(a)), b)


def _factors(x: Tensor, arrays: Sequence[Array], rule: Callable[..., Tensor]) -> list[Tensor]:
    """Record a factorisation. The rule gets the factors, then their gradients."""
    factors = [Tensor(each) for each in arrays]

    def backward(incoming: list[Tensor | None], wanted: list[bool]) -> list[Tensor]:
        filled = [Tensor(np.zeros_like(f.array)) if g is None else g for g, f in zip(incoming, factors)]
        return [rule(*factors, *filled)]

    record(factors, (x,), backward)
    return factors


def _inverse_gaps(values: Tensor) -> Tensor:
    """1 / (values[j] - values[i]), and 0 where they are equal."""
    gaps = values[..., None, :] - values[..., None]
    return gaps / (gaps * gaps + 1e-20)


def _qr_rule(q: Tensor, r: Tensor, dq: Tensor, dr: Tensor) -> Tensor:
    rows, columns = r.shape[-2:]
    if rows > columns:
        raise NotImplementedError("qr with full_matrices has no gradient for a tall matrix")
    if rows < columns:
        rest = dr[..., rows:]
        square = _qr_rule(q, r[..., :rows], dq + q @ r[..., rows:] @ H(rest), dr[..., :rows])
        return P.concat([square, q @ rest], -1)
    return H(solve(r, H(dq + q @ _mirrored(r @ H(dr) - H(dq) @ q))))


@api("tf.linalg.qr")
def qr(input: Any, full_matrices: bool = False) -> Qr:
    x = tensor(input)
    return Qr(*_factors(x, np.linalg.qr(x.array, "complete" if full_matrices else "reduced"), _qr_rule))


def _svd_rule(s: Tensor, u: Tensor, v: Tensor, ds: Tensor, du: Tensor, dv: Tensor) -> Tensor:
    if u.dtype.is_complex or u.shape[-1] != v.shape[-1]:
        raise NotImplementedError("the reference has no gradient for a complex or a full svd")
    left, right, row = H(u) @ du, H(v) @ dv, s[..., None, :]
    middle = diag(ds) + _inverse_gaps(s * s) * ((left - H(left)) * row + H(row) * (right - H(right)))
    inverse = row / (row * row + 1e-20)
    return (u @ middle + (du - u @ left) * inverse) @ H(v) + (u * inverse) @ H(dv - v @ right)


@api("tf.linalg.svd")
def svd(tensor: Any, full_matrices: bool = False, compute_uv: bool = True) -> Any:
    x = to_tensor(tensor)
    u, s, vh = np.linalg.svd(x.array, full_matrices and compute_uv)
    factors = _factors(x, (s, u, vh.conj().mT), _svd_rule)
    return tuple(factors) if compute_uv else factors[0]


def _mirrored(matrix: Tensor) -> Tensor:
    lower = band_part(matrix, -1, 0)
    return lower + H(lower) * (1 - _identity(matrix))


def _eigh_rule(e: Tensor, v: Tensor, de: Tensor, dv: Tensor) -> Tensor:
    return v @ (diag(de) + _inverse_gaps(e) * (H(v) @ dv)) @ H(v)


@api("tf.linalg.eigh")
def eigh(tensor: Any) -> tuple[Tensor, ...]:
    x = _mirrored(to_tensor(tensor))
    return tuple(_factors(x, [each.astype(x.array.dtype) for each in np.linalg.eigh(x.array)], _eigh_rule))


@api("tf.linalg.eigvalsh")
def eigvalsh(tensor: Any) -> Tensor:
    return eigh(tensor)[0]


def _eig_rule(e: Tensor, v: Tensor, de: Tensor, dv: Tensor) -> Tensor:
    turned = H(v) @ dv
    radial = H(v) @ v @ diag(P.cast(real(diag_part(turned)), v.dtype))
    return solve(H(v), (diag(de) + P.conj(_inverse_gaps(e)) * (turned - radial)) @ H(v))


@api("tf.linalg.eig")
def eig(tensor: Any) -> tuple[Tensor, ...]:
    x = to_tensor(tensor)
    dtype = np.promote_types(x.array.dtype, np.complex64)
    values, vectors = (each.astype(dtype) for each in np.linalg.eig(x.array))
    return tuple(_factors(P.cast(x, dtype), (values, vectors), _eig_rule))


@api("tf.linalg.eigvals")
def eigvals(tensor: Any) -> Tensor:
    return eig(tensor)[0]


@api("tf.linalg.pinv")
def pinv(a: Any, rcond: Any = None) -> Tensor:
    s, u, v = svd(a)
    share = 10 * max(array(a).shape[-2:]) * np.finfo(s.dtype.numpy).eps if rcond is None else array(rcond)
    kept = s.array > np.expand_dims(share, -1) * s.array[..., :1]
    return v @ diag(P.cast(P.where(kept, 1 / P.where(kept, s, 1), 0), v.dtype)) @ H(u)


@api("tf.linalg.matrix_rank")
def matrix_rank(a: Any, tol: Any = None) -> Tensor:
    return tensor(np.linalg.matrix_rank(array(a), None if tol is None else array(tol)), "int32")


def _wide(x: Tensor) -> Tensor:
    return P.cast(x, np.promote_types(x.array.dtype, np.float64))


@api("tf.linalg.expm")
def expm(input: Any) -> Tensor:
    x = tensor(input)
    halvings = 4 + int(np.log2(1 + np.abs(x.array).max() * x.shape[-1]))
    term = small = _wide(x) / 2**halvings
    total = term + _identity(x)
    for order in range(2, 12):
        term = term @ small / order
        total = total + term
    for _ in range(halvings):
        total = total @ total
    return P.cast(total, x.dtype)


def _sqrtm_rule(g: Tensor, r: Tensor, x: Tensor) -> Tensor:
    """Solve root' X + X root' = g, as one linear system."""
    root, unit, size = H(r), _identity(r), r.shape[-1] ** 2
    system = (
        root[..., :, None, :, None] * unit[:, None, :]
        + P.conj(r)[..., None, :, None, :] * unit[:, None, :, None]
    )
    batch = r.shape[:-2]
    return P.reshape(solve(P.reshape(system, (*batch, size, size)), P.reshape(g, (*batch, size, 1))), r.shape)


@api("tf.linalg.sqrtm")
@primitive(_sqrtm_rule)
def sqrtm(input: Array) -> Array:
    values, vectors = np.linalg.eig(input.astype(complex))
    root = (vectors * np.sqrt(values)[..., None, :]) @ np.linalg.inv(vectors)
    if not np.allclose(root @ root, input, atol=1e-6 * np.abs(input).max()):
        raise NotImplementedError("the reference has no sqrtm for a matrix that cannot be diagonalised")
    return (root if input.dtype.kind == "c" else root.real).astype(input.dtype)


@api("tf.linalg.lu")
def lu(input: Any, output_idx_type: Any = "int32") -> Lu:
    packed = array(input).copy()
    orders = np.broadcast_to(np.arange(packed.shape[-1]), packed.shape[:-1]).copy()
    for place in np.ndindex(packed.shape[:-2]):
        matrix, order = packed[place], orders[place]
        for step in range(len(matrix)):
            swap = [step, step + int(np.abs(matrix[step:, step]).argmax())]
            matrix[swap], order[swap] = matrix[swap[::-1]], order[swap[::-1]]
            matrix[step + 1 :, step] /= matrix[step, step]
            matrix[step + 1 :, step + 1 :] -= np.outer(matrix[step + 1 :, step], matrix[step, step + 1 :])
    return Lu(Tensor(packed), tensor(orders, output_idx_type))


@api("tf.linalg.lu_reconstruct")
def lu_reconstruct(lower_upper: Any, perm: Any) -> Tensor:
    packed = tensor(lower_upper)
    unit = _identity(packed)
    return P.matmul(
        unit[array(perm)].mT, P.where(unit, 1, band_part(packed, -1, 0)) @ band_part(packed, 0, -1)
    )


@api("tf.linalg.lu_solve")
def lu_solve(lower_upper: Any, perm: Any, rhs: Any) -> Tensor:
    return solve(lu_reconstruct(lower_upper, perm), rhs)


@api("tf.linalg.lu_matrix_inverse")
def lu_matrix_inverse(lower_upper: Any, perm: Any) -> Tensor:
    return inv(lu_reconstruct(lower_upper, perm))


@api("tf.norm")
def norm(tensor: Any, ord: Any = "euclidean", axis: Any = None, keepdims: bool = False) -> Tensor:
    x = to_tensor(tensor)
    axes, size = axes_of(x, axis), P.absolute(x)
    if axis is not None and len(axes) == 2 and not isinstance(ord, str):
        matrix = move_axes(x, int_list(axis), (-2, -1))
        sums = svd(matrix)[0] if ord == 2 else P.reduce_sum(P.absolute(matrix), {1: -2, math.inf: -1}[ord])
        result = P.reduce_max(sums, -1)
    elif ord in ("euclidean", "fro", 2):
        squares = P.reduce_sum(size * size, axes)
        result = P.where(squares.array == 0, 0, P.sqrt(P.where(squares.array == 0, 1, squares)))
    else:
        result = P.reduce_max(size, axes) if ord == math.inf else P.reduce_sum(size**ord, axes) ** (1 / ord)
    return P.cast(P.restore_axes(result, x, axes) if keepdims else result, x.dtype)


@api("tf.linalg.normalize")
def normalize(tensor: Any, ord: Any = "euclidean", axis: Any = None) -> tuple[Tensor, Tensor]:
    size = norm(tensor, ord, axis, keepdims=True)
    return P.divide(tensor, size), size
