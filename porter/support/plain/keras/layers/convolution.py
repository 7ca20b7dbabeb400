"""Convolution layers. A subclass sets `rank`."""

from __future__ import annotations

from typing import Any

from ..settings import is_keras3
from .base import Spec, TensorFunction, checked_format, int_tuple, one_of


class WindowSpec(Spec):
    rank: int

    def _set_window(
        self, kernel_size: Any, strides: Any, padding: str, data_format: str | None, dilation_rate: Any
    ) -> None:
        self.kernel_size = int_tuple(kernel_size, self.rank, "kernel_size")
        self.strides = int_tuple(strides, self.rank, "strides")
        causal = ["causal"] if self.rank == 1 else []
        self.padding: str = one_of("padding", padding.lower(), "valid", "same", *causal)
        self.data_format: str = checked_format(data_format)
        self.dilation_rate = int_tuple(dilation_rate, self.rank, "dilation_rate")

    @property
    def _channel_axis(self) -> int:
        return -1 if self.data_format == "channels_last" else -1 - self.rank

    def _channels(self, input_shape: Any) -> int:
        self._check_rank(input_shape, self.rank + 2, exact=False)
        if input_shape[self._channel_axis] is None:
            raise ValueError(f"layer {self.name} must know the channels of its input {tuple(input_shape)}")
        return input_shape[self._channel_axis]

    @property
    def _bias_shape(self) -> list[int]:
        return [-1] + [1] * (-1 - self._channel_axis)


class ConvSpec(WindowSpec):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        groups: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self._set_window(kernel_size, strides, padding, checked_format(data_format, self.rank), dilation_rate)
        self.filters: int = int(filters)
        self.groups: int = groups or 1
        if self.filters <= 0 or self.filters % self.groups:
            raise ValueError(f"filters must be a positive multiple of groups={groups}, not {filters}")
        self.activation: TensorFunction = self._get_activation(activation)
        self.use_bias: bool = use_bias
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)

    def build(self, input_shape: Any) -> None:
        channels = self._channels(input_shape)
        if channels % self.groups:
            raise ValueError(f"layer {self.name} cannot split {channels} channels into {self.groups} groups")
        self.kernel = self._weight("kernel", (*self.kernel_size, channels // self.groups, self.filters))
        self.bias = self._weight("bias", (self.filters,)) if self.use_bias else None

    def _check_channels(self, shape: Any) -> None:
        if shape[self._channel_axis] != (wanted := self.kernel.shape[-2] * self.groups):
            raise ValueError(
                f"layer {self.name} was built for {wanted} channels, not for shape {tuple(shape)}"
            )


class ConvTransposeSpec(WindowSpec):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        output_padding: Any = None,
        data_format: str | None = None,
        dilation_rate: Any = 1,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        groups: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self._refuse(groups=groups if groups != 1 else None)
        self._set_window(kernel_size, strides, padding, data_format, dilation_rate)
        self.filters: int = int(filters)
        self.output_padding = None
        if output_padding is not None:
            self.output_padding = int_tuple(output_padding, self.rank, "output_padding", 0)
            if any(extra >= stride for extra, stride in zip(self.output_padding, self.strides)):
                raise ValueError(f"output_padding {output_padding} must be less than the strides {strides}")
        self.activation: TensorFunction = self._get_activation(activation)
        self.use_bias: bool = use_bias
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)

    def build(self, input_shape: Any) -> None:
        self.kernel = self._weight("kernel", (*self.kernel_size, self.filters, self._channels(input_shape)))
        self.bias = self._weight("bias", (self.filters,)) if self.use_bias else None

    def _output_sizes(self, shape: Any) -> list[int]:
        sizes = shape[1:-1] if self.data_format == "channels_last" else shape[2:]
        found = []
        for axis, (size, stride) in enumerate(zip(sizes, self.strides)):
            span = (self.kernel_size[axis] - 1) * self.dilation_rate[axis] + 1
            if self.output_padding is None:
                last = stride if self.padding == "same" else max(span, stride)
            else:
                last = (span % 2 if self.padding == "same" else span) + self.output_padding[axis]
            found.append((size - 1) * stride + last)
        return found


class DepthwiseConvSpec(WindowSpec):
    def __init__(
        self,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        depth_multiplier: int = 1,
        data_format: str | None = None,
        dilation_rate: Any = 1,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        depthwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        bias_constraint: Any = None,
        *,
        groups: int = 1,
        kernel_initializer: Any = None,
        kernel_regularizer: Any = None,
        kernel_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        """Keras 2 takes the last four arguments, and does not use them."""
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self._set_window(kernel_size, strides, padding, data_format, dilation_rate)
        self.depth_multiplier: int = depth_multiplier
        self.activation: TensorFunction = self._get_activation(activation)
        self.use_bias: bool = use_bias
        self._describe("depthwise", depthwise_initializer, depthwise_regularizer, depthwise_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)

    def build(self, input_shape: Any) -> None:
        shape = (*self.kernel_size, self._channels(input_shape), self.depth_multiplier)
        if is_keras3():
            self.kernel = self._weight("kernel", shape, "depthwise")
        else:
            self.depthwise_kernel = self._weight("depthwise_kernel", shape, "depthwise")
        self.bias = self._weight("bias", (shape[-2] * shape[-1],)) if self.use_bias else None

    @property
    def _filter(self) -> Any:
        return self.depthwise_kernel if hasattr(self, "depthwise_kernel") else self.kernel


class SeparableConvSpec(WindowSpec):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str | None = None,
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        depthwise_initializer: Any = "glorot_uniform",
        pointwise_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        depthwise_regularizer: Any = None,
        pointwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        pointwise_constraint: Any = None,
        bias_constraint: Any = None,
        *,
        groups: int = 1,
        kernel_initializer: Any = None,
        kernel_regularizer: Any = None,
        kernel_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        """Keras 2 takes the last four arguments, and does not use them."""
        super().__init__(activity_regularizer=activity_regularizer, **kwargs)
        self._set_window(kernel_size, strides, padding, data_format, dilation_rate)
        self.filters: int = int(filters)
        self.depth_multiplier: int = depth_multiplier
        self.activation: TensorFunction = self._get_activation(activation)
        self.use_bias: bool = use_bias
        self._describe("depthwise", depthwise_initializer, depthwise_regularizer, depthwise_constraint)
        self._describe("pointwise", pointwise_initializer, pointwise_regularizer, pointwise_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)

    def build(self, input_shape: Any) -> None:
        channels, depth = self._channels(input_shape), self.depth_multiplier
        self.depthwise_kernel = self._weight(
            "depthwise_kernel", (*self.kernel_size, channels, depth), "depthwise"
        )
        self.pointwise_kernel = self._weight(
            "pointwise_kernel", (*[1] * self.rank, channels * depth, self.filters), "pointwise"
        )
        self.bias = self._weight("bias", (self.filters,)) if self.use_bias else None
