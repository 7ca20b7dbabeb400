"""Classes whose instances are nodes while a graph is built."""

from __future__ import annotations

from typing import Any

from ...plain.graph.nodes import Node
from ...plain.graph.objects import Deferring, EitherVariable, sparse_input
from ...plain.graph.variables import VariableNode
from ..native import is_variable
from ..slices import IndexedSlices
from ..sparse_tensor import SparseTensor
from ..tensor_array import TensorArray
from ..variables import variable


class VariableV1(VariableNode, metaclass=EitherVariable):
    eager = staticmethod(variable)
    is_eager_variable = staticmethod(is_variable)


class SparseTensorV1(SparseTensor, metaclass=Deferring):
    pass


class IndexedSlicesV1(metaclass=Deferring):
    stands_for = IndexedSlices

    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None:
        """Only declares the arguments: the instance is one of `stands_for`."""


class TensorArrayV1(TensorArray, metaclass=Deferring):
    pass


def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Node:
    return sparse_input(SparseTensor, dtype, shape, name)
