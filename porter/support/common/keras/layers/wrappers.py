"""Layers that hold another layer."""

from __future__ import annotations

from typing import Any

from ....plain.keras.layers.wrappers import BidirectionalSpec, TimeDistributedSpec, WrapperSpec
from ...kinds import Tensors
from ...native import Tensor, xp
from .base import BuiltinLayer


class Wrapper(WrapperSpec, BuiltinLayer):
    """The base of a user's wrapper."""


class TimeDistributed(TimeDistributedSpec, Wrapper):
    def forward(self, inputs: Tensors, training: bool | None = None, mask: Tensors = None) -> Tensors:
        return self._distribute(inputs, training, mask)

    def _reshape(self, x: Tensor, shape: Any) -> Tensor:
        return x.reshape(shape)

    def _unstack(self, x: Tensor) -> Any:
        return x.unbind(1)

    def _stack(self, steps: list[Tensor]) -> Tensor:
        return xp.stack(steps, 1)

    def _choose(self, mask: Tensor, new: Tensor, old: Tensor | None) -> Tensor:
        mask = mask.reshape([*mask.shape, *[1] * (new.ndim - mask.ndim)])
        return xp.where(mask, new, xp.zeros_like(new) if old is None else old)


class Bidirectional(BidirectionalSpec, BuiltinLayer):
    def forward(
        self,
        inputs: Tensors,
        initial_state: Tensors = None,
        mask: Tensors = None,
        training: bool | None = None,
        constants: Tensors = None,
    ) -> Tensors:
        return self._both_ways(inputs, initial_state, mask, training, constants)

    def _merge(self, forward: Tensor, backward: Tensor) -> Tensors:
        if self.return_sequences:
            backward = xp.flip(backward, [0 if self.forward_layer.time_major else 1])
        match self.merge_mode:
            case "concat":
                return xp.cat([forward, backward], -1)
            case "sum":
                return forward + backward
            case "ave":
                return (forward + backward) / 2
            case "mul":
                return forward * backward
        return forward, backward
