"""Loss scaling on the reference."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.loss_scaling import LossScaleLogic

from ..core import array
from ..registry import api


@api("tf.keras.mixed_precision.LossScaleOptimizer")
class LossScaleOptimizer(LossScaleLogic):
    def _are_finite(self, grads: list[Any]) -> bool:
        return all(np.isfinite(array(grad)).all() for grad in grads)
