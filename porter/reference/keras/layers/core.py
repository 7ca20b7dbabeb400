"""Dense layers, embeddings, masking, and the layers that call a function."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.keras.layers.core import DenseSpec, EinsumDenseSpec, EmbeddingSpec, LambdaSpec
from porter.support.plain.keras.settings import is_keras3

from ...core import Tensor, array, gather_rows
from ...core import primitives as P
from ...ops.products import einsum
from ...registry import api
from ..regularizers import L1L2
from .base import BuiltinLayer, biased, flags


@api("tf.keras.layers.Dense")
class Dense(DenseSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        x = self._floating(inputs)
        rows = P.matmul(P.reshape(x, (-1, x.shape[-1])), self.kernel)
        return self.activation(biased(P.reshape(rows, (*x.shape[:-1], self.units)), self.bias))


@api("tf.keras.layers.EinsumDense")
class EinsumDense(EinsumDenseSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return self.activation(biased(einsum(self.equation, inputs, self.kernel), self.bias))


@api("tf.keras.layers.Embedding")
class Embedding(EmbeddingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return gather_rows(self.embeddings, P.cast(inputs, "int64"))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor | None:
        return Tensor(array(inputs) != 0) if self.mask_zero else None


@api("tf.keras.layers.Lambda")
class Lambda(LambdaSpec, BuiltinLayer):
    def call(self, inputs: Any, mask: Any = None, training: Any = None) -> Any:
        return self._apply_function(inputs, mask=mask, training=training)


@api("tf.keras.layers.Masking")
class Masking(BuiltinLayer):
    def __init__(self, mask_value: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.mask_value = mask_value

    def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor:
        values = array(inputs)
        return Tensor(~np.all(values == np.asarray(self.mask_value, values.dtype), -1))

    def call(self, inputs: Any) -> Tensor:
        return P.where(flags(self.compute_mask(inputs), inputs.ndim), inputs, 0)


@api("tf.keras.layers.ActivityRegularization")
class ActivityRegularization(BuiltinLayer):
    def __init__(self, l1: float = 0.0, l2: float = 0.0, **kwargs: Any) -> None:
        super().__init__(activity_regularizer=L1L2(l1, l2), **kwargs)
        self.l1, self.l2, self.supports_masking = l1, l2, True


@api("tf.keras.layers.Identity")
class Identity(BuiltinLayer):
    def call(self, inputs: Any) -> Any:
        return inputs if is_keras3() else nest.map_structure(P.identity, inputs)
