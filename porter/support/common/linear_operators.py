"""Linear operators. Each reads its matrix afresh, so that it follows a variable."""

from __future__ import annotations

from typing import Any

from ..plain.shapes import TensorShape
from . import diagonals, linalg, products
from .creation import eye
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import DType, Tensor, xp
from .tensors import tensor


class LinearOperatorFullMatrix:
    """The `is_*` hints only choose an algorithm in TensorFlow."""

    wraps_tensor = True  # so in a graph, an operator is a node

    def __init__(
        self,
        matrix: TensorLike,
        is_non_singular: bool | None = None,
        is_self_adjoint: bool | None = None,
        is_positive_definite: bool | None = None,
        is_square: bool | None = None,
        name: str | None = None,
    ) -> None:
        self._source = tensor(matrix)

    def to_dense(self) -> Tensor:
        return self._source

    @property
    def dtype(self) -> DType:
        return self._source.dtype

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.to_dense().shape)

    def _operand(self, x: Any, adjoint: bool = False) -> Tensor:
        return products.adjoint(tensor(x, self.dtype)) if adjoint else tensor(x, self.dtype)

    def matmul(self, x: TensorLike, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        return products.matmul(self.to_dense(), x, adjoint_a=adjoint, adjoint_b=adjoint_arg)

    def matvec(self, x: TensorLike, adjoint: bool = False) -> Tensor:
        return products.matvec(self.to_dense(), x, adjoint_a=adjoint)

    def solve(self, rhs: TensorLike, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        return linalg.solve(self.to_dense(), self._operand(rhs, adjoint_arg), adjoint)

    def solvevec(self, rhs: TensorLike, adjoint: bool = False) -> Tensor:
        return self.solve(self._operand(rhs).unsqueeze(-1), adjoint).squeeze(-1)

    def diag_part(self) -> Tensor:
        return diagonals.diag_part(self.to_dense())

    def trace(self) -> Tensor:
        return diagonals.trace(self.to_dense())

    def determinant(self) -> Tensor:
        return xp.linalg.det(self.to_dense())

    def log_abs_determinant(self) -> Tensor:
        return linalg.logdet(self.to_dense())

    def add_to_tensor(self, x: TensorLike) -> Tensor:
        return self.to_dense() + self._operand(x)

    def adjoint(self) -> LinearOperatorFullMatrix:
        return LinearOperatorFullMatrix(products.adjoint(self.to_dense()))

    def inverse(self) -> LinearOperatorFullMatrix:
        return LinearOperatorFullMatrix(linalg.inv(self.to_dense()))


class LinearOperatorLowerTriangular(LinearOperatorFullMatrix):
    def __init__(self, tril: TensorLike, *hints: Any, **named_hints: Any) -> None:
        super().__init__(tril, *hints, **named_hints)

    def to_dense(self) -> Tensor:
        return xp.tril(self._source)


class LinearOperatorDiag(LinearOperatorFullMatrix):
    def __init__(self, diag: TensorLike, *hints: Any, **named_hints: Any) -> None:
        super().__init__(diag, *hints, **named_hints)

    def to_dense(self) -> Tensor:
        return diagonals.diag(self._source)


class LinearOperatorIdentity(LinearOperatorFullMatrix):
    def __init__(
        self, num_rows: IntsLike, batch_shape: IntsLike = None, dtype: DTypeLike = None, **hints: Any
    ) -> None:
        super().__init__(eye(num_rows, None, batch_shape, dtype), **hints)
