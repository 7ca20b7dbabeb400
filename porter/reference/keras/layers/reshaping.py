"""Layers that move, pad, crop or repeat values."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from porter.support.plain.keras.layers.base import checked_format
from porter.support.plain.keras.layers.spatial import CroppingSpec, UpSamplingSpec, ZeroPaddingSpec

from ...core import Tensor, int_list
from ...core import primitives as P
from ...registry import api
from ...resize import resize
from .base import BuiltinLayer, move_axis


@api("tf.keras.layers.Flatten")
class Flatten(BuiltinLayer):
    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.data_format = checked_format(data_format)

    def call(self, inputs: Any) -> Tensor:
        x = move_axis(inputs, 1, -1) if self.data_format == "channels_first" and inputs.ndim > 1 else inputs
        return P.reshape(x, (x.shape[0], math.prod(x.shape[1:])))


@api("tf.keras.layers.Reshape")
class Reshape(BuiltinLayer):
    def __init__(self, target_shape: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_shape = tuple(int_list(target_shape))

    def call(self, inputs: Any) -> Tensor:
        return P.reshape(inputs, (inputs.shape[0], *self.target_shape))


@api("tf.keras.layers.Permute")
class Permute(BuiltinLayer):
    def __init__(self, dims: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dims = tuple(int_list(dims))

    def call(self, inputs: Any) -> Tensor:
        return P.transpose(inputs, (0, *self.dims))


@api("tf.keras.layers.RepeatVector")
class RepeatVector(BuiltinLayer):
    def __init__(self, n: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.n = int(n)

    def call(self, inputs: Any) -> Tensor:
        return P.stack([inputs] * self.n, 1)


class ZeroPadding(ZeroPaddingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return P.pad(inputs, self._widths)


class Cropping(CroppingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        return P.index(inputs, self._kept(inputs.shape))


class UpSampling(UpSamplingSpec, BuiltinLayer):
    def call(self, inputs: Any) -> Tensor:
        sizes = [inputs.shape[axis] * factor for axis, factor in zip(self._spatial_axes, self._factors)]
        if self.interpolation == "nearest":
            for axis, size, factor in zip(self._spatial_axes, sizes, self._factors):
                inputs = P.take(inputs, np.arange(size) // factor, axis)
            return inputs
        channels = 1 if self.data_format == "channels_first" else -1
        resized = resize(move_axis(inputs, channels, -1), sizes, self.interpolation)
        return P.cast(move_axis(resized, -1, channels), inputs.dtype)


@api("tf.keras.layers.ZeroPadding1D")
class ZeroPadding1D(ZeroPadding):
    rank = 1


@api("tf.keras.layers.ZeroPadding2D")
class ZeroPadding2D(ZeroPadding):
    rank = 2


@api("tf.keras.layers.ZeroPadding3D")
class ZeroPadding3D(ZeroPadding):
    rank = 3


@api("tf.keras.layers.Cropping1D")
class Cropping1D(Cropping):
    rank = 1


@api("tf.keras.layers.Cropping2D")
class Cropping2D(Cropping):
    rank = 2


@api("tf.keras.layers.Cropping3D")
class Cropping3D(Cropping):
    rank = 3


@api("tf.keras.layers.UpSampling1D")
class UpSampling1D(UpSampling):
    rank = 1


@api("tf.keras.layers.UpSampling2D")
class UpSampling2D(UpSampling):
    rank = 2


@api("tf.keras.layers.UpSampling3D")
class UpSampling3D(UpSampling):
    rank = 3
