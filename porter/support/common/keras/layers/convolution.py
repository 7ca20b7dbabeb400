"""Convolution layers."""

from __future__ import annotations

from ....plain.keras.layers.convolution import (
    ConvSpec,
    ConvTransposeSpec,
    DepthwiseConvSpec,
    SeparableConvSpec,
)
from ...convolution import conv_transpose, convolution, depthwise_conv, separable_conv
from ...native import Tensor, convert
from .base import BuiltinLayer


def _biased(y: Tensor, bias: Tensor | None, shape: list[int]) -> Tensor:
    return y if bias is None else y + convert(bias, y.dtype).reshape(shape)


class Conv(ConvSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        self._check_channels(inputs.shape)
        x = self._floating(inputs)
        return self.activation(
            convolution(
                x,
                self.kernel,
                self.strides,
                self.padding,
                self.data_format,
                self.dilation_rate,
                bias=self.bias,
            )
        )

    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        return convolution(inputs, kernel, self.strides, self.padding, self.data_format, self.dilation_rate)


class ConvTranspose(ConvTransposeSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        x, sizes = self._floating(inputs), self._output_sizes(inputs.shape)
        y = conv_transpose(
            x, self.kernel, sizes, self.strides, self.padding, self.data_format, self.dilation_rate
        )
        return self.activation(_biased(y, self.bias, self._bias_shape))


class DepthwiseConv(DepthwiseConvSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        x = self._floating(inputs)
        y = depthwise_conv(x, self._filter, self.strides, self.padding, self.data_format, self.dilation_rate)
        return self.activation(_biased(y, self.bias, self._bias_shape))


class SeparableConv(SeparableConvSpec, BuiltinLayer):
    def forward(self, inputs: Tensor) -> Tensor:
        x, kernels = self._floating(inputs), (self.depthwise_kernel, self.pointwise_kernel)
        y = separable_conv(x, *kernels, self.strides, self.padding, self.data_format, self.dilation_rate)
        return self.activation(_biased(y, self.bias, self._bias_shape))


class Conv1D(Conv):
    rank = 1


class Conv2D(Conv):
    rank = 2


class Conv3D(Conv):
    rank = 3


class Conv1DTranspose(ConvTranspose):
    rank = 1


class Conv2DTranspose(ConvTranspose):
    rank = 2


class Conv3DTranspose(ConvTranspose):
    rank = 3


class DepthwiseConv1D(DepthwiseConv):
    rank = 1


class DepthwiseConv2D(DepthwiseConv):
    rank = 2


class SeparableConv1D(SeparableConv):
    rank = 1


class SeparableConv2D(SeparableConv):
    rank = 2
