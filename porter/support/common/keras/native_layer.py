"""A module of the target, such as `nn.Linear`, as the Keras layer or model that holds it sees it."""

from __future__ import annotations

from typing import Any

from ...plain.keras.settings import is_keras3, snake_case, unique_name
from ..dtypes import is_floating
from ..kinds import Tensors
from ..native import TARGET, Variable, convert, nn, xp
from ..variables import is_trainable
from .layer import Layer

# Keras's layers of these kinds pass a mask on.
_KEEP_MASKS = {
    *("Linear", "LayerNorm", "Dropout", "ReLU", "LeakyReLU", "ELU", "GELU", "SiLU", "Silu"),
    *("Tanh", "Softplus"),
}
_KEEP_LOGITS = {"Sigmoid", "Softmax"}  # for Keras's cross-entropies
_WITHOUT_MODE = {"Linear", "LayerNorm", "Embedding"}


class NativeLayer(Layer):
    def __init__(self, module: Any, name: str | None = None) -> None:
        self._native_kind = type(module).__name__
        super().__init__(name=name or unique_name(snake_case(self._native_kind)))
        self.__dict__["module"] = module  # the target tracks it, and Keras does not
        self.built, self.supports_masking = True, self._native_kind in _KEEP_MASKS | _KEEP_LOGITS
        parts = list(module.modules())
        self._keras.switched = [part for part in parts if type(part).__name__ not in _WITHOUT_MODE]
        for part in parts:
            vars(part)["training"] = False
            if TARGET == "torch" and isinstance(part, nn.Linear):
                part.weight.tf_transposed = True

    @property
    def input_size(self) -> int | None:
        """The size that the module demands of its input's last axis."""
        if self._native_kind not in ("Linear", "LayerNorm"):
            return None
        return self.module.weight.shape[-1 if TARGET == "torch" else 0]

    def _own_weights(self, trained: bool) -> list[Variable]:
        known = self._keras.weights
        if len(found := list(self.module.parameters())) != len(known):
            known[:] = [(weight, is_trainable(weight)) for weight in found]
            for weight, flag in known:
                weight.tf_trainable = flag  # freezing the layer is not to change it
        return super()._own_weights(trained)

    def forward(self, inputs: Tensors) -> Tensors:
        if self._native_kind == "Embedding":
            inputs = convert(inputs, xp.int64)
        elif self._native_kind in ("Linear", "LayerNorm"):
            inputs = convert(inputs, self.module.weight.dtype)
        elif self._native_kind == "Dropout" and not (self.module.training or is_floating(inputs.dtype)):
            return inputs  # Paddle has no kernel for integers
        outputs = self.module(inputs)
        if hasattr(outputs, "_keras_logits") and not (self._native_kind == "Dropout" and is_keras3()):
            outputs = outputs.clone()  # the module gave its input back, and Keras gives a new tensor
        if self._native_kind in _KEEP_LOGITS:
            outputs._keras_logits = inputs
        return outputs
