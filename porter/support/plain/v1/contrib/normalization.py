"""The normalization layers of tf.contrib.layers and slim."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.graphs import GraphKeys, get_default_graph
from ...graph.nodes import Node
from ...graph.ops import with_dependencies
from ...graph.scopes import variable_scope
from ...keras.host import Tensor
from .. import ops
from ..batch_norm import normalized
from ..calls import backend, converted, fused, shaped_like
from ..layer import ones, rank_of, size_of, zeros
from ..layers import is_first
from .framework import add_arg_scope, model_variable
from .layers import collections_for, finished


def _parameters(
    names: dict[str, Any],
    inputs: Node,
    shape: Any,
    trainable: bool,
    collections: Any,
    initializers: Any = None,
    regularizers: Any = None,
) -> dict[str, Any]:
    """Make, in order, the variables whose names are wanted."""
    return {
        name: model_variable(
            name,
            shape=shape,
            dtype=inputs.dtype,
            initializer=(initializers or {}).get(
                name, ones if name in ("gamma", "moving_variance") else zeros
            ),
            regularizer=(regularizers or {}).get(name),
            trainable=trainable and not name.startswith("moving"),
            collections=collections_for(collections, name),
        )
        if wanted
        else None
        for name, wanted in names.items()
    }


@add_arg_scope
def batch_norm(
    inputs: Any,
    decay: Any = 0.999,
    center: bool = True,
    scale: bool = False,
    epsilon: float = 0.001,
    activation_fn: Callable[[Node], Node] | None = None,
    param_initializers: Any = None,
    param_regularizers: Any = None,
    updates_collections: Any = GraphKeys.UPDATE_OPS,
    is_training: Any = True,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    batch_weights: None = None,
    fused: bool | None = None,
    data_format: str = "NHWC",
    zero_debias_moving_mean: bool = False,
    scope: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_decay: float = 0.99,
    adjustment: None = None,
) -> Node:
    if batch_weights is not None or zero_debias_moving_mean or renorm or adjustment is not None:
        raise NotImplementedError(
            "batch_weights, zero_debias_moving_mean, renorm and adjustment are not ported"
        )
    inputs = converted(inputs)
    rank = rank_of(inputs)
    axis, is_fused = 1 if is_first(data_format) else rank - 1, fused is not False and rank in (2, 4)
    # TensorFlow hands these cases to tf.layers, which makes gamma first and leaves frozen statistics alone.
    as_layer = updates_collections == GraphKeys.UPDATE_OPS and not (is_fused and rank == 2)
    names = {"gamma": scale, "beta": center} if as_layer else {"beta": center, "gamma": scale}
    names |= {"moving_mean": True, "moving_variance": True}
    with variable_scope(scope, "BatchNorm", reuse=reuse):
        shape, makers = [size_of(inputs.shape, axis)], (param_initializers, param_regularizers)
        made = _parameters(names, inputs, shape, trainable, variables_collections, *makers)
        weights = [made[name] for name in ("gamma", "beta", "moving_mean", "moving_variance")]
        outputs, updates = normalized(inputs, weights, [axis], epsilon, decay, is_fused, is_training)
        if updates_collections is None:
            outputs = with_dependencies(updates, outputs)
        elif trainable or not as_layer:
            for update in updates:
                get_default_graph().add_to_collections(updates_collections, update)
        return finished(outputs, activation_fn, outputs_collections)


@fused
def _standardized(
    x: Tensor, axes: list[int], beta: Tensor, gamma: Tensor, epsilon: float, shape: Any
) -> Tensor:
    beta, gamma = (None if weight is None else ops.reshape(weight, shape) for weight in (beta, gamma))
    return ops.batch_normalization(x, *ops.moments(x, axes, None, True), beta, gamma, epsilon)


@add_arg_scope
def layer_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    activation_fn: Callable[[Node], Node] | None = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    begin_norm_axis: int = 1,
    begin_params_axis: int = -1,
    scope: Any = None,
) -> Node:
    inputs = converted(inputs)
    axes = list(range(rank_of(inputs)))
    shape = [size_of(inputs.shape, axis) for axis in axes[begin_params_axis:]]
    epsilon = 1e-3 if backend().dtype_name(inputs.dtype) == "float16" else 1e-12
    with variable_scope(scope, "LayerNorm", reuse=reuse):
        made = _parameters({"beta": center, "gamma": scale}, inputs, shape, trainable, variables_collections)
        outputs = _standardized(inputs, axes[begin_norm_axis:], *made.values(), epsilon, shape)
        return finished(shaped_like(outputs, inputs), activation_fn, outputs_collections)


@add_arg_scope
def instance_norm(
    inputs: Any,
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Callable[[Node], Node] | None = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    data_format: str = "NHWC",
    scope: Any = None,
) -> Node:
    inputs = converted(inputs)
    rank = rank_of(inputs)
    channel = 1 if is_first(data_format) else rank - 1
    axes, size = [axis for axis in range(1, rank) if axis != channel], size_of(inputs.shape, channel)
    with variable_scope(scope, "InstanceNorm", reuse=reuse):
        names = {"beta": center, "gamma": scale}
        made = _parameters(names, inputs, [size], trainable, variables_collections, param_initializers)
        outputs = _standardized(inputs, axes, *made.values(), epsilon, [size, *[1] * (rank - 1 - channel)])
        return finished(shaped_like(outputs, inputs), activation_fn, outputs_collections)


@fused
def _group_norm(
    x: Tensor, groups: int, channel: int, axes: list[int], weights: Any, epsilon: float
) -> Tensor:
    shape = list(x.shape)
    split = [groups, shape[channel] // groups, *shape[channel + 1 :]]
    axes = [channel + 1, *(axis + (axis > channel) for axis in axes)]
    weight_shape = [*split[:2], *[1] * (len(split) - 2)]
    y = _standardized(ops.reshape(x, shape[:channel] + split), axes, *weights, epsilon, weight_shape)
    return ops.reshape(y, shape)


@add_arg_scope
def group_norm(
    inputs: Any,
    groups: int = 32,
    channels_axis: int = -1,
    reduction_axes: Any = (-3, -2),
    center: bool = True,
    scale: bool = True,
    epsilon: float = 1e-6,
    activation_fn: Callable[[Node], Node] | None = None,
    param_initializers: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
    mean_close_to_zero: bool = False,
) -> Node:
    inputs = converted(inputs)
    rank, size = rank_of(inputs), size_of(inputs.shape, channels_axis)
    if size % groups:
        raise ValueError(f"{size} channels do not divide into {groups} groups")
    with variable_scope(scope, "GroupNorm", reuse=reuse):
        names, axes = {"beta": center, "gamma": scale}, [axis % rank for axis in reduction_axes]
        made = _parameters(names, inputs, [size], trainable, variables_collections, param_initializers)
        outputs = _group_norm(inputs, groups, channels_axis % rank, axes, list(made.values()), epsilon)
        return finished(shaped_like(outputs, inputs), activation_fn, outputs_collections)
