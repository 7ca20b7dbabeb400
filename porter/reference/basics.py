"""TensorFlow's names for the core's types, dtypes and nests."""

from __future__ import annotations

from typing import Any

from porter.support.plain import nest, shapes

from .core import DType, IndexedSlices, Tensor, Variable, as_dtype, dtypes
from .registry import api

api("tf.Tensor")(Tensor)
api("tf.Variable")(Variable)
api("tf.IndexedSlices")(IndexedSlices)
api("tf.TensorShape")(shapes.TensorShape)
api("tf.compat.v1.Dimension")(shapes.Dimension)
api("tf.compat.dimension_value", defer=False)(shapes.dimension_value)
api("tf.dtypes.DType", "tf.DType")(DType)
api("tf.dtypes.as_dtype", "tf.as_dtype", defer=False)(as_dtype)
api("tf.newaxis")(None)

api("tf.nest.flatten", defer=False)(nest.flatten)
api("tf.nest.is_nested", defer=False)(nest.is_nested)
api("tf.nest.map_structure", defer=False)(nest.map_structure)
api("tf.nest.pack_sequence_as", defer=False)(nest.pack_sequence_as)
api("tf.nest.assert_same_structure", defer=False)(nest.assert_same_structure)

for _name in ("half", "double", *(dtype.name for dtype in dtypes.BY_NUMPY.values())):
    api(f"tf.{_name}", f"tf.dtypes.{_name}")(as_dtype(_name))


@api("tf.TensorSpec")
class TensorSpec(shapes.TensorSpec):
    def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> None:
        super().__init__(shape, as_dtype(dtype), name)
