"""The name and the state of a metric."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import Any, Self

from ..keras.host import Tensor, Variable
from ..keras.identifiers import keras_name
from ..keras.settings import floatx, snake_case, unique_name
from ..modules import held_in


class MetricLogic:
    """Subclasses define `update_state` and `result`."""

    def __init__(self, name: str | None = None, dtype: Any = None) -> None:
        self.name: str = name or unique_name(snake_case(keras_name(type(self))))
        self.dtype: Any = self._dtype_name(dtype or floatx())
        self._state: list[Variable] = []

    def _dtype_name(self, dtype: Any) -> str:
        raise NotImplementedError

    def _new_state(self, name: str | None, shape: Sequence[int], initializer: Any, dtype: Any) -> Variable:
        raise NotImplementedError

    def _is_variable(self, value: Any) -> bool:
        raise NotImplementedError

    def _zero(self, variable: Variable) -> None:
        raise NotImplementedError

    def _add(self, variable: Variable, amount: Any) -> None:
        raise NotImplementedError

    def add_weight(
        self,
        name: Any = None,
        shape: Any = (),
        initializer: Any = None,
        dtype: Any = None,
        aggregation: Any = None,
        synchronization: Any = None,
    ) -> Variable:
        if isinstance(name, (tuple, list)):  # Keras 3 takes the shape first, and then the initializer
            name, shape, initializer = None, name, shape or initializer
        self._state.append(
            self._new_state(name, tuple(shape or ()), initializer or "zeros", dtype or self.dtype)
        )
        return self._state[-1]

    def add_variable(
        self,
        shape: Any,
        initializer: Any,
        dtype: Any = None,
        aggregation: Any = None,
        name: str | None = None,
    ) -> Variable:
        return self.add_weight(name, shape, initializer, dtype)

    @property
    def variables(self) -> list[Variable]:
        held = list(held_in([self._state, *vars(self).values()]))
        found = [item for item in held if self._is_variable(item)]
        found += [state for item in held if isinstance(item, MetricLogic) for state in item.variables]
        return list({id(item): item for item in found}.values())

    @property
    def weights(self) -> list[Variable]:
        return self.variables

    def update_state(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define update_state")

    def result(self) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define result")

    def __call__(self, *args: Any, **kwargs: Any) -> Tensor:
        self.update_state(*args, **kwargs)
        return self.result()

    def reset_state(self) -> None:
        # A subclass may define either spelling, and call the other on its base.
        if type(self).reset_states is not MetricLogic.reset_states and not vars(self).get("_resetting"):
            self._resetting = True
            try:
                self.reset_states()
            finally:
                self._resetting = False
            return
        for variable in self.variables:
            self._zero(variable)

    def reset_states(self) -> None:
        self.reset_state()

    def merge_state(self, metrics: Sequence[MetricLogic]) -> None:
        for other in metrics:
            for ours, theirs in zip(self.variables, other.variables, strict=True):
                self._add(ours, theirs)

    def get_config(self) -> dict[str, Any]:
        names = inspect.signature(type(self).__init__).parameters
        given = vars(self) | vars(self).get("_given", {})
        open_ended = any(item.kind is item.VAR_KEYWORD for item in names.values())
        wanted = [*names, *(("name", "dtype") if open_ended else ())]
        return {name: given[name] for name in wanted if name in given}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class MeanWrapperLogic(MetricLogic):
    """The mean of a function of labels and predictions. A built-in one names it in `_function`."""

    _function: Any = None

    def _wrap(self, fn: Any, name: str | None, dtype: Any, **options: Any) -> None:
        MetricLogic.__init__(self, name, dtype)
        self.total, self.count = self.add_weight("total"), self.add_weight("count")
        self._fn, self._fn_kwargs = fn, options
        vars(self).update(options)

    def __init__(self, fn: Any, name: str | None = None, dtype: Any = None, **options: Any) -> None:
        self._wrap(fn, name, dtype, **options)

    def get_config(self) -> dict[str, Any]:
        takes_function = "fn" in inspect.signature(type(self).__init__).parameters
        return super().get_config() | ({"fn": self._fn, **self._fn_kwargs} if takes_function else {})
