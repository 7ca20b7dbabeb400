"""Linear operators, each as the dense matrix that it stands for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from porter.support.plain.shapes import TensorShape

from ..core import (
    Tensor,
    dispatch,
    tensor,
)
from ..core import primitives as P
from ..registry import api
from . import diagonals, linalg, products
from .creation import eye


def _method(name: str, function: Callable[..., Tensor]) -> Callable[..., Any]:
    """A method that computes on the dense matrix, in a call that a graph can defer."""

    def method(self: LinearOperatorFullMatrix, *args: Any, **kwargs: Any) -> Any:
        def compute(source: Any, *rest: Any, **named: Any) -> Tensor:
            return function(self._dense(tensor(source)), *rest, **named)

        return dispatch(f"tf.linalg.LinearOperator.{name}", compute, (self._source, *args), kwargs)

    return method


def _matmul(matrix: Tensor, x: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return products.matmul(matrix, x, adjoint_a=adjoint, adjoint_b=adjoint_arg)


def _solve(matrix: Tensor, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
    return linalg.solve(matrix, products.adjoint(tensor(rhs, matrix.dtype)) if adjoint_arg else rhs, adjoint)


def _solvevec(matrix: Tensor, rhs: Any, adjoint: bool = False) -> Tensor:
    return _solve(matrix, tensor(rhs, matrix.dtype)[..., None], adjoint)[..., 0]


@api("tf.linalg.LinearOperatorFullMatrix")
class LinearOperatorFullMatrix:
    def __init__(self, matrix: Any, *hints: Any, **named_hints: Any) -> None:
        self._source = matrix

    def _dense(self, source: Tensor) -> Tensor:
        return source

    to_dense = _method("to_dense", P.identity)
    matmul = _method("matmul", _matmul)
    matvec = _method("matvec", lambda matrix, x, adjoint=False: products.matvec(matrix, x, adjoint_a=adjoint))
    solve = _method("solve", _solve)
    solvevec = _method("solvevec", _solvevec)
    diag_part = _method("diag_part", diagonals.diag_part)
    trace = _method("trace", diagonals.trace)
    determinant = _method("determinant", linalg.det)
    log_abs_determinant = _method("log_abs_determinant", linalg.logdet)
    add_to_tensor = _method("add_to_tensor", lambda matrix, x: matrix + x)
    _adjoint = _method("adjoint", P.adjoint)
    _inverse = _method("inverse", linalg.inv)

    @property
    def dtype(self) -> Any:
        return self.to_dense().dtype

    @property
    def shape(self) -> TensorShape:
        return self.to_dense().shape

    def adjoint(self) -> LinearOperatorFullMatrix:
        return LinearOperatorFullMatrix(self._adjoint())

    def inverse(self) -> LinearOperatorFullMatrix:
        return LinearOperatorFullMatrix(self._inverse())


@api("tf.linalg.LinearOperatorLowerTriangular")
class LinearOperatorLowerTriangular(LinearOperatorFullMatrix):
    def __init__(self, tril: Any, *hints: Any, **named_hints: Any) -> None:
        super().__init__(tril)

    def _dense(self, source: Tensor) -> Tensor:
        return diagonals.band_part(source, -1, 0)


@api("tf.linalg.LinearOperatorDiag")
class LinearOperatorDiag(LinearOperatorFullMatrix):
    def __init__(self, diag: Any, *hints: Any, **named_hints: Any) -> None:
        super().__init__(diag)

    def _dense(self, source: Tensor) -> Tensor:
        return diagonals.diag(source)


@api("tf.linalg.LinearOperatorIdentity")
class LinearOperatorIdentity(LinearOperatorFullMatrix):
    def __init__(self, num_rows: Any, batch_shape: Any = None, dtype: Any = None, **hints: Any) -> None:
        super().__init__(eye(num_rows, None, batch_shape, dtype))
