"""Pooling layers."""

from __future__ import annotations

from ....plain.keras.layers.spatial import GlobalPoolingSpec, PoolingSpec
from ...kinds import Tensors
from ...native import Tensor, convert
from ...pooling import avg_pool, max_pool
from ...reductions import reduce_max
from .base import BuiltinLayer


class MaxPooling(PoolingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return max_pool(inputs, self.pool_size, self.strides, self.padding, self.data_format)


class AveragePooling(PoolingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return avg_pool(inputs, self.pool_size, self.strides, self.padding, self.data_format)


class GlobalMaxPooling(GlobalPoolingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return reduce_max(inputs, self._spatial_axes, self.keepdims)


class GlobalAveragePooling(GlobalPoolingSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        return inputs.mean(self._spatial_axes, keepdim=self.keepdims)


class MaxPooling1D(MaxPooling):
    rank = 1


class MaxPooling2D(MaxPooling):
    rank = 2


class MaxPooling3D(MaxPooling):
    rank = 3


class AveragePooling1D(AveragePooling):
    rank = 1


class AveragePooling2D(AveragePooling):
    rank = 2


class AveragePooling3D(AveragePooling):
    rank = 3


class GlobalMaxPooling1D(GlobalMaxPooling):
    rank = 1


class GlobalMaxPooling2D(GlobalMaxPooling):
    rank = 2


class GlobalMaxPooling3D(GlobalMaxPooling):
    rank = 3


class GlobalAveragePooling1D(GlobalAveragePooling):
    rank = 1

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        if mask is None:
            return super().forward(inputs)
        (time,) = self._spatial_axes
        weights = convert(mask, inputs.dtype).unsqueeze(3 - time)
        return (inputs * weights).sum(time, keepdim=self.keepdims) / weights.sum(time, keepdim=self.keepdims)

    def compute_mask(self, inputs: Tensor, mask: Tensors = None) -> None:
        return None


class GlobalAveragePooling2D(GlobalAveragePooling):
    rank = 2


class GlobalAveragePooling3D(GlobalAveragePooling):
    rank = 3
