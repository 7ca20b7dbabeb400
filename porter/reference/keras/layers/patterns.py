"""einops's Keras layers. einops moves the elements' numbers, and the reference takes the elements."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import Tensor
from ...core import primitives as P
from ...ops import reductions
from ...registry import api
from .base import BuiltinLayer


def _numbers(shape: Sequence[int]) -> np.ndarray:
    return np.arange(math.prod(shape)).reshape(shape)


def _picked(x: Tensor, numbers: np.ndarray) -> Tensor:
    return P.take(P.reshape(x, (-1,)), numbers)


@api("einops.layers.tensorflow.Rearrange")
class Rearrange(BuiltinLayer):
    def __init__(self, pattern: str, **axes_lengths: Any) -> None:
        super().__init__()
        self.pattern, self.axes_lengths = pattern, axes_lengths

    def call(self, inputs: Any) -> Tensor:
        import einops

        return _picked(
            inputs, einops.rearrange(_numbers(tuple(inputs.shape)), self.pattern, **self.axes_lengths)
        )


@api("einops.layers.tensorflow.Reduce")
class Reduce(BuiltinLayer):
    def __init__(self, pattern: str, reduction: str, **axes_lengths: Any) -> None:
        super().__init__()
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def call(self, inputs: Any) -> Tensor:
        import einops

        reduced = inputs

        def reduce(numbers: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
            nonlocal reduced
            reduced = getattr(reductions, f"reduce_{self.reduction}")(_picked(inputs, numbers), axes)
            return _numbers(tuple(reduced.shape))

        numbers = einops.reduce(_numbers(tuple(inputs.shape)), self.pattern, reduce, **self.axes_lengths)
        return _picked(reduced, numbers)
