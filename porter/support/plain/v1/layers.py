"""tf.layers: dense, convolution, pooling, dropout and flatten, as classes and as functions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..graph.nodes import Node
from ..keras.host import Tensor
from . import ops
from .calls import converted, fused, shaped_like
from .layer import LayerV1, applied, rank_of, size_of, zeros


def per_axis(value: Any, rank: int) -> list[int]:
    sizes = [int(size) for size in value] if hasattr(value, "__len__") else [int(value)] * rank
    if len(sizes) != rank:
        raise ValueError(f"expected one number or {rank}, not {value}")
    return sizes


def is_first(data_format: str | None) -> bool:
    return data_format is not None and data_format.lower().startswith(("nc", "channels_first"))


@fused
def affine(x: Tensor, kernel: Tensor, bias: Tensor = None) -> Tensor:
    product = ops.matmul(x, kernel)
    return product if bias is None else product + bias


class DenseV1(LayerV1):
    def __init__(
        self,
        units: int,
        activation: Callable[[Node], Node] | str | None = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = zeros,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(trainable, name, activity_regularizer=activity_regularizer, **kwargs)
        self.units: int = int(units)
        self.activation, self.use_bias = activation, use_bias
        self._kernel_options = (None, kernel_initializer, kernel_regularizer, True, kernel_constraint)
        self._bias_options = (None, bias_initializer, bias_regularizer, True, bias_constraint)

    def _add_weights(self, shape: list[int]) -> None:
        self.kernel: Node = self.add_weight("kernel", shape, *self._kernel_options)
        self._add_bias()

    def _add_bias(self) -> None:
        self.bias: Any = self.add_weight("bias", [self.units], *self._bias_options) if self.use_bias else None

    def build(self, input_shape: Any) -> None:
        self._add_weights([size_of(input_shape, -1), self.units])
        self.built = True

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        return applied(self.activation, affine(inputs, self.kernel, self.bias))


class ConvV1(DenseV1):
    """Its rank is that of its input, and each subclass only gives the default name."""

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        activation: Callable[[Node], Node] | str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(filters, activation, *args, **kwargs)
        self.filters: int = self.units
        self.kernel_size, self.strides, self.dilation_rate = kernel_size, strides, dilation_rate
        self.padding: str = padding.lower()
        self.data_format: str = "channels_first" if is_first(data_format) else "channels_last"

    def _measure(self, input_shape: Any) -> int:
        """Give each setting one number per axis, and return the number of channels."""
        settings, rank = (self.kernel_size, self.strides, self.dilation_rate), len(input_shape) - 2
        self.kernel_size, self.strides, self.dilation_rate = (per_axis(item, rank) for item in settings)
        return size_of(input_shape, 1 if is_first(self.data_format) else -1)

    def build(self, input_shape: Any) -> None:
        channels = self._measure(input_shape)
        self._add_weights([*self.kernel_size, channels, self.filters])
        self.built = True

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        window = (self.strides, self.padding, self.data_format, self.dilation_rate)
        return applied(self.activation, ops.convolution(inputs, self.kernel, *window, bias=self.bias))


class Conv1DV1(ConvV1):
    pass


class Conv2DV1(ConvV1):
    pass


class Conv3DV1(ConvV1):
    pass


@fused
def _conv_transpose(
    x: Tensor, kernel: Tensor, bias: Tensor, strides: Any, padding: str, layout: str
) -> Tensor:
    sizes = x.shape[2:] if is_first(layout) else x.shape[1:-1]
    grown = [
        size * stride + (max(width - stride, 0) if padding == "valid" else 0)
        for size, stride, width in zip(sizes, strides, kernel.shape)
    ]
    y = ops.conv_transpose(x, kernel, grown, strides, padding, layout)
    return y if bias is None else ops.bias_add(y, bias, layout)


class Conv2DTransposeV1(ConvV1):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(filters, kernel_size, strides, padding, data_format, 1, *args, **kwargs)

    def build(self, input_shape: Any) -> None:
        channels = self._measure(input_shape)
        self._add_weights([*self.kernel_size, self.filters, channels])
        self.built = True

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        y = _conv_transpose(inputs, self.kernel, self.bias, self.strides, self.padding, self.data_format)
        return applied(self.activation, y)


class Conv3DTransposeV1(Conv2DTransposeV1):
    pass


@fused
def _separable_conv(x: Tensor, depthwise: Tensor, pointwise: Tensor, bias: Tensor, window: Any) -> Tensor:
    return ops.convolution(
        ops.depthwise_conv(x, depthwise, *window), pointwise, 1, "valid", window[2], bias=bias
    )


class SeparableConv2DV1(ConvV1):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Callable[[Node], Node] | str | None = None,
        use_bias: bool = True,
        depthwise_initializer: Any = None,
        pointwise_initializer: Any = None,
        bias_initializer: Any = zeros,
        depthwise_regularizer: Any = None,
        pointwise_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        depthwise_constraint: Any = None,
        pointwise_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        window = (kernel_size, strides, padding, data_format, dilation_rate)
        weights = (pointwise_initializer, bias_initializer, pointwise_regularizer, bias_regularizer)
        rest = (activity_regularizer, pointwise_constraint, bias_constraint, trainable, name)
        super().__init__(filters, *window, activation, use_bias, *weights, *rest, **kwargs)
        self.depth_multiplier: int = depth_multiplier
        self._depthwise_options = (
            None,
            depthwise_initializer,
            depthwise_regularizer,
            True,
            depthwise_constraint,
        )

    def build(self, input_shape: Any) -> None:
        channels = self._measure(input_shape)
        shape = [*self.kernel_size, channels, self.depth_multiplier]
        self.depthwise_kernel: Node = self.add_weight("depthwise_kernel", shape, *self._depthwise_options)
        shape = [*[1] * len(self.kernel_size), channels * self.depth_multiplier, self.filters]
        self.pointwise_kernel: Node = self.add_weight("pointwise_kernel", shape, *self._kernel_options)
        self._add_bias()
        self.built = True

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        window = (self.strides, self.padding, self.data_format, self.dilation_rate)
        y = _separable_conv(inputs, self.depthwise_kernel, self.pointwise_kernel, self.bias, window)
        return applied(self.activation, y)


class SeparableConv1DV1(SeparableConv2DV1):
    pass


class MaxPoolingV1(LayerV1):
    def __init__(
        self,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, **kwargs)
        self._window = (pool_size, strides, padding, data_format)

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        return max_pooling(inputs, *self._window)


class AveragePoolingV1(MaxPoolingV1):
    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        return average_pooling(inputs, *self._window)


class DropoutV1(LayerV1):
    def __init__(
        self,
        rate: Any = 0.5,
        noise_shape: Any = None,
        seed: int | None = None,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, **kwargs)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def call(self, inputs: Node, training: Any = False) -> Node:  # type: ignore[override]
        return dropout_layer(inputs, self.rate, self.noise_shape, self.seed, training)


class FlattenV1(LayerV1):
    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.data_format = data_format

    def call(self, inputs: Node) -> Node:  # type: ignore[override]
        return flatten_layer(inputs, data_format=self.data_format)


def _apply_once(kind: Any, count: int, inputs: Any, args: Any, name: Any, kwargs: dict[str, Any]) -> Node:
    """The function form of a layer takes `count` arguments of its class, and then `name` and `reuse`."""
    given = {"name": name, "reuse": kwargs.pop("reuse", None)} | dict(zip(("name", "reuse"), args[count:]))
    return kind(*args[:count], **kwargs, name=given["name"], _scope=given["name"], _reuse=given["reuse"])(
        inputs
    )


def dense(
    inputs: Any,
    units: int,
    activation: Callable[[Node], Node] | str | None = None,
    *args: Any,
    name: Any = None,
    **kwargs: Any,
) -> Node:
    return _apply_once(DenseV1, 11, converted(inputs), (units, activation, *args), name, kwargs)


def conv_layer(inputs: Any, *args: Any, name: Any = None, **kwargs: Any) -> Node:
    kind = {3: Conv1DV1, 4: Conv2DV1, 5: Conv3DV1}[rank_of(inputs := converted(inputs))]
    return _apply_once(kind, 16, inputs, args, name, kwargs)


def conv_transpose_layer(inputs: Any, *args: Any, name: Any = None, **kwargs: Any) -> Node:
    kind = {4: Conv2DTransposeV1, 5: Conv3DTransposeV1}[rank_of(inputs := converted(inputs))]
    return _apply_once(kind, 15, inputs, args, name, kwargs)


def separable_conv_layer(inputs: Any, *args: Any, name: Any = None, **kwargs: Any) -> Node:
    kind = {3: SeparableConv1DV1, 4: SeparableConv2DV1}[rank_of(inputs := converted(inputs))]
    return _apply_once(kind, 20, inputs, args, name, kwargs)


def max_pooling(
    inputs: Any, pool_size: Any, strides: Any, padding: str = "valid", data_format: str = "channels_last"
) -> Node:
    return ops.max_pool(inputs, pool_size, pool_size if strides is None else strides, padding, data_format)


def average_pooling(
    inputs: Any, pool_size: Any, strides: Any, padding: str = "valid", data_format: str = "channels_last"
) -> Node:
    return ops.avg_pool(inputs, pool_size, pool_size if strides is None else strides, padding, data_format)


@fused
def _dropout(x: Tensor, rate: Any, noise_shape: Any, seed: int | None, training: Any) -> Tensor:
    return ops.dropout(x, rate, noise_shape, seed) if training else x


def dropout_layer(
    inputs: Any, rate: Any = 0.5, noise_shape: Any = None, seed: int | None = None, training: Any = False
) -> Node:
    inputs = converted(inputs)
    return shaped_like(_dropout(inputs, rate, noise_shape, seed, training), inputs)


@fused
def _flatten(x: Tensor, channels_first: bool) -> Tensor:
    if channels_first and x.ndim > 2:
        x = ops.transpose(x, [0, *range(2, x.ndim), 1])
    return ops.reshape(x, [x.shape[0], math.prod(x.shape[1:])])


def flatten_layer(inputs: Any, name: Any = None, data_format: str | None = "channels_last") -> Node:
    return _flatten(converted(inputs), is_first(data_format))
