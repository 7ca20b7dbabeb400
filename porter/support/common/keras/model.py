"""Keras's models as modules of the target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...plain.graph.nodes import Node
from ...plain.keras.model import ModelLogic, SequentialLogic
from ...plain.keras.symbolic import InputLayerLogic
from ..deferred import BACKEND
from ..draws import draw_permutation
from ..kinds import DTypeLike, Tensors
from ..losses.base import Loss, LossFunctionWrapper
from ..losses.lookup import get_loss
from ..metrics.base import MeanMetricWrapper, Metric
from ..metrics.lookup import get_metric
from ..native import Tensor
from ..optimizers.lookup import get_optimizer
from ..tape import GradientTape
from ..tensors import tensor
from .host import TargetHost
from .layer import Layer


class TargetTrainingHost(TargetHost):
    optimizer = staticmethod(get_optimizer)

    def permutation(self, count: int) -> list[int]:
        return draw_permutation(count)

    def tape(self) -> GradientTape:
        return GradientTape()

    def total(self, values: Sequence[Tensor], dtype: str) -> Tensor:
        terms = [tensor(value, dtype if value.element_size() < 4 else None) for value in values]
        return sum(terms[1:], terms[0])

    def loss(self, identifier: Any, name: str) -> Any:
        found = get_loss(identifier)
        return found if isinstance(found, Loss) else LossFunctionWrapper(found, name=name)

    def metric(self, identifier: Any, name: str) -> Any:
        found = get_metric(identifier)
        return found if isinstance(found, Metric) else MeanMetricWrapper(found, name=name)

    def scaling_optimizer(self, optimizer: Any) -> Any:
        from .loss_scaling import LossScaleOptimizer

        return optimizer if isinstance(optimizer, LossScaleOptimizer) else LossScaleOptimizer(optimizer)

    def checkpoint(self, root: Any) -> Any:
        from ..checkpoints import Checkpoint

        return Checkpoint(root=root)


class InputLayer(InputLayerLogic, Layer):
    _backend = BACKEND


def Input(
    shape: Any = None,
    batch_size: int | None = None,
    name: str | None = None,
    dtype: DTypeLike = None,
    sparse: bool | None = None,
    tensor: Any = None,
    ragged: bool | None = None,
    *,
    batch_shape: Any = None,
    batch_input_shape: Any = None,
    optional: bool = False,
) -> Node:
    whole = batch_shape or batch_input_shape
    return InputLayer(shape, batch_size, dtype, tensor, sparse, name, ragged, batch_shape=whole).output


class TFOpLambda(Layer):
    """Stands for an op in the list of a model's layers."""


class Model(ModelLogic, Layer):
    """Made from symbolic inputs and outputs, or subclassed with a `forward`."""

    _host: Any = TargetTrainingHost()
    _input_layer = InputLayer
    _operation_layer = TFOpLambda

    def forward(self, inputs: Tensors, training: bool | None = None, mask: Tensors = None) -> Tensors:
        return self._run_layers(inputs, mask)


class Sequential(SequentialLogic, Model):
    """Layers that each take the result of the one before."""
