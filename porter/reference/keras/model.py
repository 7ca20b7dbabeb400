"""Keras's models."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from porter.support.plain.keras import saving
from porter.support.plain.keras.model import ModelLogic, SequentialLogic
from porter.support.plain.keras.symbolic import InputLayerLogic

from .. import draws
from ..core import Tensor
from ..core import primitives as P
from ..graph.backend import BACKEND
from ..registry import api
from ..tapes import GradientTape
from ..training.losses.base import Loss, LossFunctionWrapper
from ..training.losses.lookup import get_loss
from ..training.metrics.base import MeanMetricWrapper, Metric
from ..training.metrics.lookup import get_metric
from ..training.optimizers import get_optimizer
from .host import ReferenceHost
from .layer import Layer


class ReferenceTrainingHost(ReferenceHost):
    optimizer = staticmethod(get_optimizer)

    def permutation(self, count: int) -> list[int]:
        return draws.draw_permutation(count)

    def tape(self) -> GradientTape:
        return GradientTape()

    def total(self, values: Sequence[Tensor], dtype: str) -> Tensor:
        widest = max((value.dtype for value in values), key=lambda each: each.size)
        return functools.reduce(P.add, [P.cast(value, widest) for value in values])

    def loss(self, identifier: Any, name: str) -> Any:
        found = get_loss(identifier)
        return found if isinstance(found, Loss) else LossFunctionWrapper(found, name=name)

    def metric(self, identifier: Any, name: str) -> Any:
        found = get_metric(identifier)
        return found if isinstance(found, Metric) else MeanMetricWrapper(found, name=name)

    def scaling_optimizer(self, optimizer: Any) -> Any:
        raise NotImplementedError("the reference has no mixed precision: compare under the float32 policy")

    def checkpoint(self, root: Any) -> Any:
        from ..data.checkpoints import Checkpoint

        return Checkpoint(root=root)


@api("tf.keras.layers.InputLayer")
class InputLayer(InputLayerLogic, Layer):
    _backend = BACKEND


@api("tf.keras.Input", defer=False)
def Input(
    shape: Any = None,
    batch_size: int | None = None,
    name: str | None = None,
    dtype: Any = None,
    sparse: bool | None = None,
    tensor: Any = None,
    ragged: bool | None = None,
    *,
    batch_shape: Any = None,
    batch_input_shape: Any = None,
    optional: bool = False,
) -> Any:
    whole = batch_shape or batch_input_shape
    return InputLayer(shape, batch_size, dtype, tensor, sparse, name, ragged, batch_shape=whole).output


class TFOpLambda(Layer):
    """Stands for an op in the list of a model's layers."""


@api("tf.keras.Model")
class Model(ModelLogic, Layer):
    _host: Any = ReferenceTrainingHost()
    _input_layer = InputLayer
    _operation_layer = TFOpLambda

    def call(self, inputs: Any, training: bool | None = None, mask: Any = None) -> Any:
        return self._run_layers(inputs, mask)


@api("tf.keras.Sequential")
class Sequential(SequentialLogic, Model):
    """Layers that each take the result of the one before."""


def _classes() -> dict[str, Any]:
    from .layers.table import LAYER_CLASSES

    return {
        **LAYER_CLASSES,
        "InputLayer": InputLayer,
        "Model": Model,
        "Functional": Model,
        "Sequential": Sequential,
    }


@api("tf.keras.models.load_model", defer=False)
def load_model(
    filepath: Any, custom_objects: Any = None, compile: bool = True, safe_mode: bool = True
) -> Model:
    return saving.load_model(_classes(), filepath, custom_objects, compile)


@api("tf.keras.models.model_from_json", defer=False)
def model_from_json(json_string: str, custom_objects: Any = None) -> Model:
    return saving.from_description(_classes(), json_string, custom_objects)


@api("tf.keras.layers.deserialize", defer=False)
def deserialize_layer(config: Any, custom_objects: Any = None) -> Layer:
    return saving.from_description(_classes(), config, custom_objects)
