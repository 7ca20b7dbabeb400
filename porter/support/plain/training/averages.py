"""tf.train.ExponentialMovingAverage in eager code. A subclass supplies the variables and the arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..keras.host import Variable


class EagerAverages:
    moved: Callable[..., Any]  # (average, value, decay, num_updates) -> the new average
    _shadow: Callable[[Any], Variable]
    _assign: Callable[[Variable, Any], Any]

    def __init__(
        self,
        decay: Any,
        num_updates: Any = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        """`zero_debias` concerns only the averages of tensors, which eager code cannot have."""
        self._decay, self._num_updates = decay, num_updates
        self.name: str = name
        self._averages: dict[int, tuple[Variable, Variable]] = {}

    def apply(self, var_list: Iterable[Variable]) -> None:
        for variable in var_list:
            if id(variable) not in self._averages:
                self._averages[id(variable)] = (variable, type(self)._shadow(variable))
            average = self.average(variable)
            type(self)._assign(average, type(self).moved(average, variable, self._decay, self._num_updates))

    def average(self, var: Variable) -> Variable:
        return self._averages[id(var)][1] if id(var) in self._averages else None
