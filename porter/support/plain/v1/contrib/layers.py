"""The layers of tf.contrib.layers and slim."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from ...graph.graphs import GraphKeys, get_default_graph
from ...graph.nodes import Node
from ...graph.scopes import get_variable, get_variable_scope, variable_scope
from ...keras.host import Tensor
from .. import ops
from ..calls import converted, fused
from ..layer import applied, rank_of, size_of, zeros
from ..layers import (
    Conv2DTransposeV1,
    ConvV1,
    DenseV1,
    SeparableConv2DV1,
    dropout_layer,
    flatten_layer,
    is_first,
    per_axis,
)
from .framework import add_arg_scope, collect_named_outputs, model_variable
from .weights import xavier_initializer

XAVIER = xavier_initializer()
_NAMES = {
    "kernel": "weights",
    "bias": "biases",
    "depthwise_kernel": "depthwise_weights",
    "pointwise_kernel": "pointwise_weights",
}


def collections_for(variables_collections: Any, kind: str) -> Any:
    return (
        variables_collections.get(kind) if isinstance(variables_collections, dict) else variables_collections
    )


def _layer_scope(scope: Any, default_name: str, reuse: Any, variables_collections: Any) -> variable_scope:
    """A scope in which a layer's weights get slim's names, and are model variables."""

    def getter(inner: Any, name: str, **options: Any) -> Any:
        prefix, slash, short = name.rpartition("/")
        keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES, *(options.pop("collections") or ())]
        if short in _NAMES:
            short = _NAMES[short]
            keys += collections_for(variables_collections, short.rpartition("_")[2]) or ()
        return inner(prefix + slash + short, collections=keys, **options)

    return variable_scope(scope, default_name, reuse=reuse, custom_getter=getter)


def finished(
    outputs: Any, activation_fn: Any, outputs_collections: Any, normalizer_fn: Any = None, params: Any = None
) -> Node:
    if normalizer_fn is not None:
        outputs = normalizer_fn(outputs, **(params or {}))
    return collect_named_outputs(
        outputs_collections, get_variable_scope().name, applied(activation_fn, outputs)
    )


def _weight_options(normalizer_fn: Any, weights: Any, biases: Any, trainable: bool) -> dict[str, Any]:
    return {
        "use_bias": normalizer_fn is None and biases[0] is not None,
        "kernel_initializer": weights[0],
        "kernel_regularizer": weights[1],
        "bias_initializer": biases[0],
        "bias_regularizer": biases[1],
        "trainable": trainable,
        "_scope": get_variable_scope(),
    }


@add_arg_scope
def fully_connected(
    inputs: Any,
    num_outputs: Any = None,
    activation_fn: Callable[[Node], Node] | None = ops.relu,
    normalizer_fn: Callable[..., Node] | None = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Node:
    with _layer_scope(scope, "fully_connected", reuse, variables_collections):
        weights, biases = (weights_initializer, weights_regularizer), (biases_initializer, biases_regularizer)
        options = _weight_options(normalizer_fn, weights, biases, trainable)
        outputs = DenseV1(num_outputs, **options)(converted(inputs))
        return finished(outputs, activation_fn, outputs_collections, normalizer_fn, normalizer_params)


def linear_layer(inputs: Any, *args: Any, **kwargs: Any) -> Node:
    return fully_connected(inputs, *args, **({"activation_fn": None} | kwargs))


@add_arg_scope
def convolution2d(
    inputs: Any,
    num_outputs: Any = None,
    kernel_size: Any = None,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str | None = None,
    rate: Any = 1,
    activation_fn: Callable[[Node], Node] | None = ops.relu,
    normalizer_fn: Callable[..., Node] | None = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Node:
    with _layer_scope(scope, "Conv", reuse, variables_collections):
        weights, biases = (weights_initializer, weights_regularizer), (biases_initializer, biases_regularizer)
        options = _weight_options(normalizer_fn, weights, biases, trainable)
        layer = ConvV1(num_outputs, kernel_size, stride, padding, data_format or "NHWC", rate, **options)
        return finished(
            layer(converted(inputs)), activation_fn, outputs_collections, normalizer_fn, normalizer_params
        )


# An arg_scope tells these apart from convolution2d.
@add_arg_scope
def convolution1d(inputs: Any, *args: Any, **kwargs: Any) -> Node:
    return inspect.unwrap(convolution2d)(inputs, *args, **kwargs)


@add_arg_scope
def convolution3d(inputs: Any, *args: Any, **kwargs: Any) -> Node:
    return inspect.unwrap(convolution2d)(inputs, *args, **kwargs)


@add_arg_scope
def slim_convolution(inputs: Any, *args: Any, **kwargs: Any) -> Node:
    return inspect.unwrap(convolution2d)(inputs, *args, **kwargs)


@add_arg_scope
def convolution2d_transpose(
    inputs: Any,
    num_outputs: Any = None,
    kernel_size: Any = None,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    activation_fn: Callable[[Node], Node] | None = ops.relu,
    normalizer_fn: Callable[..., Node] | None = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Node:
    inputs = converted(inputs)
    with _layer_scope(scope, f"Conv{rank_of(inputs) - 2}d_transpose", reuse, variables_collections):
        weights, biases = (weights_initializer, weights_regularizer), (biases_initializer, biases_regularizer)
        options = _weight_options(normalizer_fn, weights, biases, trainable)
        layer = Conv2DTransposeV1(num_outputs, kernel_size, stride, padding, data_format, **options)
        return finished(layer(inputs), activation_fn, outputs_collections, normalizer_fn, normalizer_params)


@add_arg_scope
def convolution3d_transpose(inputs: Any, *args: Any, **kwargs: Any) -> Node:
    return inspect.unwrap(convolution2d_transpose)(inputs, *args, **kwargs)


@add_arg_scope
def separable_convolution2d(
    inputs: Any,
    num_outputs: Any = None,
    kernel_size: Any = None,
    depth_multiplier: int = 1,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    rate: Any = 1,
    activation_fn: Callable[[Node], Node] | None = ops.relu,
    normalizer_fn: Callable[..., Node] | None = None,
    normalizer_params: Any = None,
    weights_initializer: Any = XAVIER,
    pointwise_initializer: Any = None,
    weights_regularizer: Any = None,
    biases_initializer: Any = zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Node:
    inputs, use_bias = converted(inputs), normalizer_fn is None and biases_initializer is not None
    with _layer_scope(scope, "SeparableConv2d", reuse, variables_collections) as opened:
        if num_outputs is not None:
            window = (kernel_size, stride, padding, data_format, rate, depth_multiplier)
            starts = (weights_initializer, pointwise_initializer or weights_initializer, biases_initializer)
            penalties = (weights_regularizer, weights_regularizer, biases_regularizer)
            outputs = SeparableConv2DV1(
                num_outputs, *window, None, use_bias, *starts, *penalties, trainable=trainable, _scope=opened
            )(inputs)
        else:
            channels, dtype = size_of(inputs.shape, 1 if is_first(data_format) else -1), inputs.dtype
            shape = [*per_axis(kernel_size, 2), channels, depth_multiplier]
            kernel = get_variable(
                "depthwise_kernel", shape, dtype, weights_initializer, weights_regularizer, trainable
            )
            outputs = ops.depthwise_conv(
                inputs, kernel, per_axis(stride, 2), padding, data_format, per_axis(rate, 2)
            )
            if use_bias:
                shape = [channels * depth_multiplier]
                bias = get_variable("bias", shape, dtype, biases_initializer, biases_regularizer, trainable)
                outputs = ops.bias_add(outputs, bias, data_format)
        return finished(outputs, activation_fn, outputs_collections, normalizer_fn, normalizer_params)


@add_arg_scope
def bias_layer(
    inputs: Any,
    activation_fn: Callable[[Node], Node] | None = None,
    initializer: Any = zeros,
    regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Node:
    inputs = converted(inputs)
    with _layer_scope(scope, "BiasAdd", reuse, variables_collections):
        shape = [size_of(inputs.shape, 1 if is_first(data_format) else -1)]
        bias = get_variable("bias", shape, inputs.dtype, initializer, regularizer, trainable)
        return finished(ops.bias_add(inputs, bias, data_format), activation_fn, outputs_collections)


def _collected(outputs: Any, outputs_collections: Any, name: str) -> Node:
    """A layer without variables is known by its name scope."""
    return collect_named_outputs(outputs_collections, get_default_graph().unique_name(name), outputs)


@add_arg_scope
def slim_max_pool2d(
    inputs: Any,
    kernel_size: Any = None,
    stride: Any = 2,
    padding: str = "VALID",
    data_format: str = "NHWC",
    outputs_collections: Any = None,
    scope: Any = None,
) -> Node:
    outputs = ops.max_pool(inputs, per_axis(kernel_size, 2), per_axis(stride, 2), padding, data_format)
    return _collected(outputs, outputs_collections, scope or "MaxPool2D")


@add_arg_scope
def slim_max_pool3d(
    inputs: Any,
    kernel_size: Any = None,
    stride: Any = 2,
    padding: str = "VALID",
    data_format: str = "NDHWC",
    outputs_collections: Any = None,
    scope: Any = None,
) -> Node:
    outputs = ops.max_pool(inputs, per_axis(kernel_size, 3), per_axis(stride, 3), padding, data_format)
    return _collected(outputs, outputs_collections, scope or "MaxPool3D")


@add_arg_scope
def slim_avg_pool2d(
    inputs: Any,
    kernel_size: Any = None,
    stride: Any = 2,
    padding: str = "VALID",
    data_format: str = "NHWC",
    outputs_collections: Any = None,
    scope: Any = None,
) -> Node:
    outputs = ops.avg_pool(inputs, per_axis(kernel_size, 2), per_axis(stride, 2), padding, data_format)
    return _collected(outputs, outputs_collections, scope or "AvgPool2D")


@add_arg_scope
def slim_avg_pool3d(
    inputs: Any,
    kernel_size: Any = None,
    stride: Any = 2,
    padding: str = "VALID",
    data_format: str = "NDHWC",
    outputs_collections: Any = None,
    scope: Any = None,
) -> Node:
    outputs = ops.avg_pool(inputs, per_axis(kernel_size, 3), per_axis(stride, 3), padding, data_format)
    return _collected(outputs, outputs_collections, scope or "AvgPool3D")


@add_arg_scope
def slim_dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    outputs_collections: Any = None,
    scope: Any = None,
    seed: int | None = None,
) -> Node:
    with variable_scope(scope, "Dropout"):
        return finished(
            dropout_layer(inputs, 1 - keep_prob, noise_shape, seed, is_training), None, outputs_collections
        )


@add_arg_scope
def slim_flatten(inputs: Any, outputs_collections: Any = None, scope: Any = None) -> Node:
    return _collected(flatten_layer(inputs), outputs_collections, scope or "Flatten")


@add_arg_scope
def slim_softmax(logits: Any, scope: Any = None) -> Node:
    return ops.softmax(logits)


@add_arg_scope
def one_hot_encoding(
    labels: Any,
    num_classes: Any = None,
    on_value: Any = 1.0,
    off_value: Any = 0.0,
    outputs_collections: Any = None,
    scope: Any = None,
) -> Node:
    return _collected(
        ops.one_hot(labels, num_classes, on_value, off_value), outputs_collections, scope or "OneHotEncoding"
    )


@add_arg_scope
def unit_norm_layer(inputs: Any, dim: Any = None, epsilon: float = 1e-7, scope: Any = None) -> Node:
    return inputs / ops.sqrt(epsilon + ops.reduce_sum(ops.square(inputs), dim, True))


@fused
def _maxout(x: Tensor, units: int, axis: int) -> Tensor:
    shape = list(x.shape)
    shape[axis], group = units, shape[axis] // units
    return ops.reduce_max(ops.reshape(x, [*shape, group]), -1)


@add_arg_scope
def maxout(inputs: Any, num_units: Any = None, axis: int = -1, scope: Any = None) -> Node:
    return _maxout(converted(inputs), num_units, axis)


def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> Node:
    with variable_scope(scope, "EmbedSequence", reuse=reuse):
        shape = [vocab_size, embed_dim]
        table = model_variable(
            "embeddings", shape, initializer=initializer, regularizer=regularizer, trainable=trainable
        )
        return ops.embedding_lookup(table, ids)


_ORIGINAL_NAMES = {
    "linear_layer": "fully_connected",
    "slim_convolution": "convolution",
    "bias_layer": "bias_add",
}


def _chained(inputs: Any, layer: Any, arguments: Any, default_name: str, kwargs: dict[str, Any]) -> Node:
    scope = kwargs.pop("scope", None)
    name = getattr(getattr(layer, "func", layer), "__name__", default_name.lower())
    name = scope or _ORIGINAL_NAMES.get(name, name)
    with variable_scope(scope, default_name):
        for number, args in enumerate(arguments, 1):
            inputs = layer(inputs, *args, scope=f"{name}_{number}", **kwargs)
    return inputs


def repeat_layer(
    inputs: Any, repetitions: int, layer: Callable[..., Node], *args: Any, **kwargs: Any
) -> Node:
    return _chained(inputs, layer, [args] * repetitions, "Repeat", kwargs)


def stack_layers(inputs: Any, layer: Callable[..., Node], stack_args: Any, **kwargs: Any) -> Node:
    arguments = [args if isinstance(args, (list, tuple)) else [args] for args in stack_args]
    return _chained(inputs, layer, arguments, "Stack", kwargs)
