"""What the initializers that scale with a weight's size need to know of its shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from .. import dialect


def fan(shape: Sequence[int], mode: str, input_axes: Any = None, output_axes: Any = None) -> float:
    """The number of inputs of a weight, of its outputs, or their mean."""
    if input_axes is not None and output_axes is not None:
        fan_in, fan_out = (math.prod(shape[axis] for axis in axes) for axes in (input_axes, output_axes))
    elif len(shape) < 2:
        fan_in = fan_out = math.prod(shape)
    else:
        fan_in, fan_out = (math.prod(shape[:-2]) * size for size in shape[-2:])
    return max(1.0, {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[mode])


def checked_distribution(scale: float, mode: str, distribution: str) -> str:
    """Check the arguments of VarianceScaling, and return the distribution's full name."""
    distribution = "truncated_normal" if distribution.lower() == "normal" else distribution.lower()
    if scale <= 0:
        raise ValueError(f"scale must be positive, not {scale}")
    if mode not in ("fan_in", "fan_out", "fan_avg"):
        raise ValueError(f"mode must be fan_in, fan_out or fan_avg, not {mode!r}")
    if distribution not in ("uniform", "truncated_normal", "untruncated_normal"):
        raise ValueError(
            f"distribution must be uniform, truncated_normal or untruncated_normal, not {distribution!r}"
        )
    return distribution


def unseeded_initializers_repeat() -> bool:
    """Whether one Keras initializer gives the same values each time that it is called."""
    return dialect.KERAS >= (2, 10) and dialect.TENSORFLOW >= (2, 0)
