"""Classes whose instances are nodes while a graph is built."""

from __future__ import annotations

from typing import Any

from ...plain.graph.nodes import Node
from ...plain.graph.objects import Deferring, EitherVariable, sparse_input
from ...plain.graph.variables import VariableNode
from ..native import is_variable
from ..sparse_tensor import SparseTensor
from ..tensor_array import TensorArray
from ..variables import variable


class VariableV1(VariableNode, metaclass=EitherVariable):
    eager = staticmethod(variable)
    is_eager_variable = staticmethod(is_variable)


class SparseTensorV1(SparseTensor, metaclass=Deferring):
    pass


class TensorArrayV1(TensorArray, metaclass=Deferring):
    pass


def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Node:
    return sparse_input(SparseTensor, dtype, shape, name)
