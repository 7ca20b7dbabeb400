"""The base of learning rate schedules."""

from __future__ import annotations

from typing import Any, Self

from ..keras.host import Tensor


class LearningRateSchedule:
    """Subclasses define `__call__`, which is given the number of steps taken so far."""

    def __call__(self, step: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__(self, step)")

    def get_config(self) -> dict[str, Any]:
        raise NotImplementedError(f"{type(self).__name__} must define get_config() to be saved")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)
