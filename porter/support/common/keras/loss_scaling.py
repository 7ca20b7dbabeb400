"""Loss scaling on the target."""

from __future__ import annotations

from ...plain.keras.loss_scaling import LossScaleLogic
from ..native import Tensor, xp


class LossScaleOptimizer(LossScaleLogic):
    def _are_finite(self, grads: list[Tensor]) -> bool:
        return bool(xp.stack([xp.isfinite(grad).all() for grad in grads]).all())
