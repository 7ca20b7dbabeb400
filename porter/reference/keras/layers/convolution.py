"""Convolution layers."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.layers.convolution import (
    ConvSpec,
    ConvTransposeSpec,
    DepthwiseConvSpec,
    SeparableConvSpec,
    WindowSpec,
)

from ...convolution import conv_transpose, convolution, depthwise_conv
from ...core import Tensor
from ...registry import api
from .base import BuiltinLayer, biased


class _Convolution(WindowSpec, BuiltinLayer):
    activation: Any
    bias: Any

    def call(self, inputs: Any) -> Tensor:
        return self.activation(biased(self._convolve(self._floating(inputs)), self.bias, self._bias_shape))

    def _convolve(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    @property
    def _geometry(self) -> tuple[Any, ...]:
        return self.strides, self.padding, self.data_format, self.dilation_rate


class Conv(ConvSpec, _Convolution):
    def _convolve(self, x: Tensor) -> Tensor:
        self._check_channels(x.shape)
        return self.convolution_op(x, self.kernel)

    def convolution_op(self, inputs: Any, kernel: Any) -> Tensor:
        return convolution(inputs, kernel, *self._geometry)


class ConvTranspose(ConvTransposeSpec, _Convolution):
    def _convolve(self, x: Tensor) -> Tensor:
        return conv_transpose(x, self.kernel, self._output_sizes(x.shape), *self._geometry)


class DepthwiseConv(DepthwiseConvSpec, _Convolution):
    def _convolve(self, x: Tensor) -> Tensor:
        return depthwise_conv(x, self._filter, *self._geometry)


class SeparableConv(SeparableConvSpec, _Convolution):
    def _convolve(self, x: Tensor) -> Tensor:
        spread = depthwise_conv(x, self.depthwise_kernel, *self._geometry)
        return convolution(spread, self.pointwise_kernel, data_format=self.data_format)


@api("tf.keras.layers.Conv1D")
class Conv1D(Conv):
    rank = 1


@api("tf.keras.layers.Conv2D")
class Conv2D(Conv):
    rank = 2


@api("tf.keras.layers.Conv3D")
class Conv3D(Conv):
    rank = 3


@api("tf.keras.layers.Conv1DTranspose")
class Conv1DTranspose(ConvTranspose):
    rank = 1


@api("tf.keras.layers.Conv2DTranspose")
class Conv2DTranspose(ConvTranspose):
    rank = 2


@api("tf.keras.layers.Conv3DTranspose")
class Conv3DTranspose(ConvTranspose):
    rank = 3


@api("tf.keras.layers.DepthwiseConv1D")
class DepthwiseConv1D(DepthwiseConv):
    rank = 1


@api("tf.keras.layers.DepthwiseConv2D")
class DepthwiseConv2D(DepthwiseConv):
    rank = 2


@api("tf.keras.layers.SeparableConv1D")
class SeparableConv1D(SeparableConv):
    rank = 1


@api("tf.keras.layers.SeparableConv2D")
class SeparableConv2D(SeparableConv):
    rank = 2
