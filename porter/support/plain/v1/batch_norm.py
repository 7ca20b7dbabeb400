"""Batch normalization with moving statistics, whose updates are nodes of their own."""

from __future__ import annotations

import math
from typing import Any

from .. import dialect
from ..graph.nodes import Node
from ..graph.records import holds_node
from ..graph.state import is_building
from ..keras.host import Tensor
from . import ops
from .calls import backend, converted, fused
from .layer import LayerV1, ones, size_of, zeros

_SMALLEST_FUSED_EPSILON = 1.001e-5


@fused
def _batch_norm(
    x: Tensor, weights: Any, axes: list[int], epsilon: float, is_fused: bool, training: Any
) -> tuple[Tensor, Tensor, Tensor]:
    """The output, and the two statistics that the moving ones should approach."""
    shape = [size if axis in axes else 1 for axis, size in enumerate(x.shape)]
    epsilon = max(epsilon, _SMALLEST_FUSED_EPSILON) if is_fused else epsilon
    correction = 1.0
    if training:
        y, mean, variance = ops.normalized_by_batch(x, weights[0], weights[1], axes, epsilon)
        if is_fused:  # that kernel reports the unbiased variance
            count = math.prod(x.shape) // math.prod(shape)
            correction = count / max(count - 1, 1)
    else:
        gamma, beta, mean, variance = (None if w is None else ops.reshape(w, shape) for w in weights)
        y = ops.batch_normalization(x, mean, variance, beta, gamma, epsilon)
    mean, variance = (ops.reshape(ops.stop_gradient(part), weights[2].shape) for part in (mean, variance))
    return y, mean * 1.0, variance * correction


@fused
def _drift(moving: Tensor, value: Tensor, momentum: Any) -> Tensor:
    return ops.stop_gradient((moving - value) * (1.0 - momentum))


def normalized(
    x: Any, weights: Any, axes: list[int], epsilon: float, momentum: Any, is_fused: bool, training: Any
) -> tuple[Node, list[Node]]:
    """The output and the updates. `weights` are gamma, beta, the moving mean and the moving variance."""
    y, *statistics = _batch_norm(x, weights, axes, epsilon, is_fused, training)
    if not holds_node(training) and not training:
        return y, []
    drifts = [(moving, _drift(moving, value, momentum)) for moving, value in zip(weights[2:], statistics)]
    if is_building():
        return y, [moving.assign_sub(drift) for moving, drift in drifts]
    for moving, drift in drifts:
        backend().assign(moving, ops.stop_gradient(moving) - drift)
    return y, []


class BatchNormalizationV1(LayerV1):
    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = zeros,
        gamma_initializer: Any = ones,
        moving_mean_initializer: Any = zeros,
        moving_variance_initializer: Any = ones,
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: float = 0.99,
        fused: bool | None = None,
        trainable: bool = True,
        virtual_batch_size: None = None,
        adjustment: None = None,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        if renorm or virtual_batch_size is not None or adjustment is not None:
            raise NotImplementedError("renorm, virtual_batch_size and adjustment are not ported")
        super().__init__(trainable, name, **kwargs)
        self.axis, self.momentum, self.epsilon, self.fused = axis, momentum, epsilon, fused is not False
        self._gamma_options = scale and (None, gamma_initializer, gamma_regularizer, True, gamma_constraint)
        self._beta_options = center and (None, beta_initializer, beta_regularizer, True, beta_constraint)
        self._starts = (moving_mean_initializer, moving_variance_initializer)

    def build(self, input_shape: Any) -> None:
        rank = len(input_shape)
        self.axis = [axis % rank for axis in ([self.axis] if isinstance(self.axis, int) else self.axis)]
        fused_ranks = (4, 5) if dialect.TENSORFLOW >= (2, 4) else (4,)
        self.fused = self.fused and rank in fused_ranks and self.axis in ([1], [rank - 1])
        shape = [size_of(input_shape, axis) if axis in self.axis else 1 for axis in range(rank)]
        shape = shape if len(self.axis) > 1 else [shape[self.axis[0]]]
        self.gamma: Any = (
            self.add_weight("gamma", shape, *self._gamma_options) if self._gamma_options else None
        )
        self.beta: Any = self.add_weight("beta", shape, *self._beta_options) if self._beta_options else None
        self.moving_mean: Node = self.add_weight("moving_mean", shape, None, self._starts[0], trainable=False)
        self.moving_variance: Node = self.add_weight(
            "moving_variance", shape, None, self._starts[1], trainable=False
        )
        self.built = True

    def call(self, inputs: Node, training: Any = False) -> Node:  # type: ignore[override]
        weights = (self.gamma, self.beta, self.moving_mean, self.moving_variance)
        momentum = self.momentum if self.trainable else 1.0
        y, updates = normalized(inputs, weights, self.axis, self.epsilon, momentum, self.fused, training)
        self.add_update(updates)
        return y


def batch_norm_layer(
    inputs: Any,
    axis: Any = -1,
    momentum: Any = 0.99,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = zeros,
    gamma_initializer: Any = ones,
    moving_mean_initializer: Any = zeros,
    moving_variance_initializer: Any = ones,
    beta_regularizer: Any = None,
    gamma_regularizer: Any = None,
    beta_constraint: Any = None,
    gamma_constraint: Any = None,
    training: Any = False,
    trainable: bool = True,
    name: Any = None,
    reuse: Any = None,
    **options: Any,
) -> Node:
    initializers = (beta_initializer, gamma_initializer, moving_mean_initializer, moving_variance_initializer)
    limits = (beta_regularizer, gamma_regularizer, beta_constraint, gamma_constraint)
    options.update(trainable=trainable, name=name, _scope=name, _reuse=reuse)
    layer = BatchNormalizationV1(axis, momentum, epsilon, center, scale, *initializers, *limits, **options)
    return layer(converted(inputs), training=training)
