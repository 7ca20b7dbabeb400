"""Classes whose instances are nodes while a graph is built, and TensorFlow 1's datasets."""

from __future__ import annotations

from functools import partial
from typing import Any

from porter.support.plain.data import file_sources
from porter.support.plain.graph.iterators import GraphDataset, late_dataset
from porter.support.plain.graph.nodes import Node
from porter.support.plain.graph.objects import Deferring, EitherVariable, sparse_input
from porter.support.plain.graph.variables import VariableNode

from ..core import IndexedSlices, Tensor, Variable
from ..data.datasets import Dataset
from ..ops.control_flow import TensorArray
from ..ops.sparse_tensor import SparseTensor
from ..registry import api


class _EitherTensor(type):
    def __instancecheck__(cls, value: Any) -> bool:
        return not value.is_variable if isinstance(value, Node) else isinstance(value, Tensor)


@api("tf.compat.v1.Tensor")
class TensorV1(metaclass=_EitherTensor):
    pass


@api("tf.compat.v1.Variable")
class VariableV1(VariableNode, metaclass=EitherVariable):
    eager = Variable.create

    @staticmethod
    def is_eager_variable(value: Any) -> bool:
        return isinstance(value, Variable)


@api("tf.compat.v1.sparse.SparseTensor")
class SparseTensorV1(SparseTensor, metaclass=Deferring):
    pass


@api("tf.compat.v1.IndexedSlices")
class IndexedSlicesV1(metaclass=Deferring):
    stands_for = IndexedSlices


@api("tf.compat.v1.TensorArray")
class TensorArrayV1(TensorArray, metaclass=Deferring):
    pass


@api("tf.compat.v1.sparse_placeholder", defer=False)
def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Node:
    return sparse_input(SparseTensor, dtype, shape, name)


@api("tf.compat.v1.data.Dataset")
class DatasetV1(GraphDataset, Dataset):  # type: ignore[misc]
    pass


def _of_files(source: Any) -> Any:
    return lambda *args, **kwargs: late_dataset(DatasetV1, partial(source, Dataset), args, kwargs)


api("tf.compat.v1.data.TFRecordDataset", defer=False)(_of_files(file_sources.tfrecord_dataset))
api("tf.compat.v1.data.TextLineDataset", defer=False)(_of_files(file_sources.text_line_dataset))
api("tf.compat.v1.data.FixedLengthRecordDataset", defer=False)(_of_files(file_sources.fixed_length_dataset))
