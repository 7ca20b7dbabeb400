"""tf.train.ExponentialMovingAverage."""

from __future__ import annotations

from typing import Any

from ..plain.training.averages import EagerAverages
from .native import Tensor, Variable, xp
from .tensors import tensor
from .variables import assign, variable


class ExponentialMovingAverage(EagerAverages):
    _assign = staticmethod(assign)

    @staticmethod
    def _shadow(original: Variable) -> Variable:
        return variable(original, trainable=False)

    @staticmethod
    def moved(average: Tensor, value: Any, decay: Any, num_updates: Any) -> Tensor:
        decay = tensor(decay, average.dtype)
        if num_updates is not None:
            count = tensor(num_updates, average.dtype)
            decay = xp.minimum(decay, (1 + count) / (10 + count))
        return average - (average - tensor(value, average.dtype).detach()) * (1 - decay)
