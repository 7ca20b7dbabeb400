"""einops's Keras layers, on einops's own support for the target."""

from __future__ import annotations

from typing import Any

from ... import reductions
from ...native import Tensor
from .base import BuiltinLayer


class Rearrange(BuiltinLayer):
    def __init__(self, pattern: str, **axes_lengths: Any) -> None:
        super().__init__()
        self.pattern, self.axes_lengths = pattern, axes_lengths

    def forward(self, inputs: Tensor) -> Tensor:
        import einops

        return einops.rearrange(inputs, self.pattern, **self.axes_lengths)


class Reduce(BuiltinLayer):
    def __init__(self, pattern: str, reduction: str, **axes_lengths: Any) -> None:
        super().__init__()
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def forward(self, inputs: Tensor) -> Tensor:
        import einops

        # These share the gradient among tied extremes, as TensorFlow does.
        own: dict[str, Any] = {"max": reductions.reduce_max, "min": reductions.reduce_min}
        reduction = own.get(self.reduction, self.reduction)
        return einops.reduce(inputs, self.pattern, reduction, **self.axes_lengths)
