"""The options of a loss object."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

from ..keras.host import Tensor
from ..keras.settings import floatx, is_keras3, snake_case, unique_name

_REDUCTIONS = ("auto", "none", "sum", "sum_over_batch_size", "mean", "mean_with_sample_weight", None)


class Reduction:
    AUTO = "auto"
    NONE = "none"
    SUM = "sum"
    SUM_OVER_BATCH_SIZE = "sum_over_batch_size"


class LossLogic:
    def __init__(self, reduction: str | None = "auto", name: str | None = None, dtype: Any = None) -> None:
        if is_keras3() and reduction not in _REDUCTIONS and name in _REDUCTIONS:
            reduction, name = name or "auto", reduction  # Keras 3 takes the name first
        if reduction not in _REDUCTIONS:
            raise ValueError(f"the reduction of a loss is one of {_REDUCTIONS}, not {reduction!r}")
        self.reduction = "sum_over_batch_size" if reduction == "auto" and is_keras3() else reduction
        self.name = name or (unique_name(snake_case(type(self).__name__)) if is_keras3() else None)
        self._dtype = dtype

    @property
    def dtype(self) -> Any:
        return self._dtype or floatx()

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define call(self, y_true, y_pred)")

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "reduction": self.reduction}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class LossWrapperLogic(LossLogic):
    """A loss that calls a function. A built-in one names it in `_function`."""

    _function: Any = None

    def __init__(
        self,
        fn: Callable[..., Any],
        reduction: str | None = "auto",
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        LossLogic.__init__(self, reduction, name, dtype)
        self.fn, self._fn_kwargs = fn, options
        vars(self).update(options)

    def get_config(self) -> dict[str, Any]:
        named = {} if self._function else {"fn": self.fn.__name__}
        return super().get_config() | named | self._fn_kwargs
