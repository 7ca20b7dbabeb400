"""Dense layers, embeddings, masking, and the layers that call a function."""

from __future__ import annotations

import math
from typing import Any

from ....plain.keras.calls import mask_of, set_mask
from ....plain.keras.layers.core import DenseSpec, EinsumDenseSpec, EmbeddingSpec, LambdaSpec
from ....plain.keras.settings import is_keras3
from ...elementwise import fill_where
from ...kinds import Tensors
from ...native import Tensor, convert, xp
from ...slices import gather_rows
from ...tensors import tensor
from ..regularizers import L1L2
from .base import BuiltinLayer, affine


class Dense(DenseSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return self.activation(affine(self._floating(inputs), self.kernel, self.bias))


class EinsumDense(EinsumDenseSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        if summed := self._matmul_axes:
            size = math.prod(self.kernel.shape[:summed])
            y = inputs.reshape([-1, size]) @ self.kernel.reshape([size, -1])
            y = y.reshape([*inputs.shape[:-summed], *self.kernel.shape[summed:]])
        else:
            y = xp.einsum(self.equation, inputs, self.kernel)
        return self.activation(y if self.bias is None else y + convert(self.bias, y.dtype))


class Embedding(EmbeddingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return gather_rows(self.embeddings, inputs)

    def compute_mask(self, inputs: Tensor, mask: Tensors = None) -> Tensor | None:
        return tensor(inputs) != 0 if self.mask_zero else None


class Lambda(LambdaSpec, BuiltinLayer):
    def forward(self, inputs: Tensors, mask: Tensors = None, training: bool | None = None) -> Tensors:
        return self._apply_function(inputs, mask=mask, training=training)


class Masking(BuiltinLayer):
    def __init__(self, mask_value: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.mask_value = mask_value

    def compute_mask(self, inputs: Tensor, mask: Tensors = None) -> Tensor:
        inputs = tensor(inputs)
        return (inputs != tensor(self.mask_value, inputs.dtype)).any(-1)

    def forward(self, inputs: Tensor) -> Tensor:
        mask = self.compute_mask(inputs)
        outputs = fill_where(~mask.unsqueeze(-1), 0, inputs)
        set_mask(outputs, mask)
        return outputs


class ActivityRegularization(BuiltinLayer):
    def __init__(self, l1: float = 0.0, l2: float = 0.0, **kwargs: Any) -> None:
        super().__init__(activity_regularizer=L1L2(l1, l2), **kwargs)
        self.l1, self.l2, self.supports_masking = l1, l2, True

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs


class Identity(BuiltinLayer):
    def forward(self, inputs: Tensors) -> Tensors:
        # Keras 2 makes a new tensor, which has no mask.
        return inputs if is_keras3() or mask_of(inputs) is None else inputs.clone()
