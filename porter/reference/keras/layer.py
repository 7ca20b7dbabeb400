"""The base of Keras's layers."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.calls import InputSpec
from porter.support.plain.keras.layer import LayerLogic

from ..registry import api
from .host import ReferenceHost

api("tf.keras.layers.InputSpec")(InputSpec)


@api("tf.keras.layers.Layer")
class Layer(LayerLogic):
    _host: Any = ReferenceHost()

    def call(self, inputs: Any) -> Any:
        return inputs
