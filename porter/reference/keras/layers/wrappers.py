"""Layers that hold another layer."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.layers.wrappers import BidirectionalSpec, TimeDistributedSpec, WrapperSpec

from ...core import Tensor
from ...core import primitives as P
from ...registry import api
from .base import BuiltinLayer, flags, flip


@api("tf.keras.layers.Wrapper")
class Wrapper(WrapperSpec, BuiltinLayer):
    """The base of a user's wrapper."""


@api("tf.keras.layers.TimeDistributed")
class TimeDistributed(TimeDistributedSpec, Wrapper):
    _reshape = staticmethod(P.reshape)

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        return self._distribute(inputs, training, mask)

    def _unstack(self, x: Any) -> list[Tensor]:
        return [x[:, time] for time in range(x.shape[1])]

    def _stack(self, steps: list[Tensor]) -> Tensor:
        return P.stack(steps, 1)

    def _choose(self, mask: Any, new: Tensor, old: Tensor | None) -> Tensor:
        return P.where(flags(mask, new.ndim), new, 0 if old is None else old)


@api("tf.keras.layers.Bidirectional")
class Bidirectional(BidirectionalSpec, BuiltinLayer):
    def call(
        self,
        inputs: Any,
        initial_state: Any = None,
        mask: Any = None,
        training: Any = None,
        constants: Any = None,
    ) -> Any:
        return self._both_ways(inputs, initial_state, mask, training, constants)

    def _merge(self, forward: Tensor, backward: Tensor) -> Any:
        pair = (
            forward,
            flip(backward, int(not self.forward_layer.time_major)) if self.return_sequences else backward,
        )
        if self.merge_mode in (None, "concat"):
            return P.concat(pair, -1) if self.merge_mode else pair
        return (
            P.multiply(*pair)
            if self.merge_mode == "mul"
            else P.add(*pair) * (0.5 if self.merge_mode == "ave" else 1)
        )
