"""Pooling layers."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.layers.spatial import GlobalPoolingSpec, PoolingSpec

from ...core import Tensor
from ...core import primitives as P
from ...pooling import avg_pool, max_pool
from ...registry import api
from .base import BuiltinLayer


class MaxPooling(PoolingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return max_pool(inputs, self.pool_size, self.strides, self.padding, self.data_format)


class AveragePooling(PoolingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return avg_pool(inputs, self.pool_size, self.strides, self.padding, self.data_format)


class GlobalMaxPooling(GlobalPoolingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return P.reduce_max(inputs, self._spatial_axes, self.keepdims)


class GlobalAveragePooling(GlobalPoolingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return P.reduce_mean(inputs, self._spatial_axes, self.keepdims)


@api("tf.keras.layers.MaxPooling1D")
class MaxPooling1D(MaxPooling):
    rank = 1


@api("tf.keras.layers.MaxPooling2D")
class MaxPooling2D(MaxPooling):
    rank = 2


@api("tf.keras.layers.MaxPooling3D")
class MaxPooling3D(MaxPooling):
    rank = 3


@api("tf.keras.layers.AveragePooling1D")
class AveragePooling1D(AveragePooling):
    rank = 1


@api("tf.keras.layers.AveragePooling2D")
class AveragePooling2D(AveragePooling):
    rank = 2


@api("tf.keras.layers.AveragePooling3D")
class AveragePooling3D(AveragePooling):
    rank = 3


@api("tf.keras.layers.GlobalMaxPooling1D")
class GlobalMaxPooling1D(GlobalMaxPooling):
    rank = 1


@api("tf.keras.layers.GlobalMaxPooling2D")
class GlobalMaxPooling2D(GlobalMaxPooling):
    rank = 2


@api("tf.keras.layers.GlobalMaxPooling3D")
class GlobalMaxPooling3D(GlobalMaxPooling):
    rank = 3


@api("tf.keras.layers.GlobalAveragePooling1D")
class GlobalAveragePooling1D(GlobalAveragePooling):
    rank = 1

    def call(self, inputs: Any, mask: Any = None) -> Tensor:
        if mask is None:
            return super().call(inputs)
        present = P.expand_dims(P.cast(mask, inputs.dtype), 2 if self.data_format == "channels_last" else 1)
        return super().call(inputs * present) / super().call(present)

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None


@api("tf.keras.layers.GlobalAveragePooling2D")
class GlobalAveragePooling2D(GlobalAveragePooling):
    rank = 2


@api("tf.keras.layers.GlobalAveragePooling3D")
class GlobalAveragePooling3D(GlobalAveragePooling):
    rank = 3
