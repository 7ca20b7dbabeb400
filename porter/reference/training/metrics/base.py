"""Metrics, and those that are sums and means. They compute on arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from porter.support.plain.keras.settings import is_keras3
from porter.support.plain.training.metric import MeanWrapperLogic, MetricLogic

from ...core import Tensor, Variable, as_dtype, paused, tensor
from ...registry import api
from ..losses.base import beside_weights, cast, same_rank, times_mask


def quotient(x: Any, y: Any) -> np.ndarray:
    """x / y, and 0 where y is 0."""
    return np.where(y == 0, 0, x / np.where(y == 0, 1, y))


@api("tf.keras.metrics.Metric")
class Metric(MetricLogic):
    def _dtype_name(self, dtype: Any) -> str:
        return as_dtype(dtype).name

    def _new_state(self, name: str | None, shape: Sequence[int], initializer: Any, dtype: Any) -> Variable:
        from ...keras.initializers import get_initializer

        return Variable.create(get_initializer(initializer)(shape, dtype=as_dtype(dtype)), False, name=name)

    def _is_variable(self, value: Any) -> bool:
        return isinstance(value, Variable)

    def _zero(self, variable: Variable) -> None:
        variable.store(np.zeros_like(variable.array))

    def _add(self, variable: Variable, amount: Any) -> None:
        variable.store(np.asarray(variable.array + cast(amount, variable.dtype).array))

    def _own(self, value: Any) -> Tensor:
        return cast(value, self.dtype)

    def _pair(self, y_true: Any, y_pred: Any) -> tuple[np.ndarray, np.ndarray]:
        t, p = same_rank(self._own(y_true), self._own(y_pred))
        return t.array, p.array

    def _totals(self, values: Any, weights: Any, reduce: Callable[..., Any]) -> tuple[Any, Any]:
        """The weighted sum of the values, and the sum of their weights."""
        x, w = self._own(values).array, np.ones((), self.dtype)
        if weights is not None:
            x, w = (side.array for side in beside_weights(self._own(values), self._own(weights)))
            if w.ndim or is_keras3():
                x = reduce(x, tuple(range(w.ndim, x.ndim)))
        x, w = np.broadcast_arrays(x * w, w)
        inner = tuple(range(1, x.ndim)) if is_keras3() else ()
        return reduce(x, inner).sum(), reduce(w, inner).sum()


@api("tf.keras.metrics.Sum")
class Sum(Metric):
    def __init__(self, name: str | None = "sum", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total = self.add_weight("total")

    def update_state(self, values: Any, sample_weight: Any = None) -> None:
        self._add(self.total, self._totals(values, sample_weight, np.sum)[0])

    def result(self) -> Tensor:
        return Tensor(self.total.array)


@api("tf.keras.metrics.Mean")
class Mean(Metric):
    def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total, self.count = self.add_weight("total"), self.add_weight("count")

    def update_state(self, values: Any, sample_weight: Any = None) -> None:
        if is_keras3() and sample_weight is not None and getattr(values, "_keras_mask", None) is not None:
            sample_weight = times_mask(self._own(sample_weight), self._own(values._keras_mask))
        for state, amount in zip((self.total, self.count), self._totals(values, sample_weight, np.mean)):
            self._add(state, amount)

    def result(self) -> Tensor:
        return self._own(quotient(self.total.array, self.count.array))


@api("tf.keras.metrics.MeanMetricWrapper")
class MeanMetricWrapper(MeanWrapperLogic, Mean):
    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        with paused():
            t, p = (
                (tensor(y_true), tensor(y_pred))
                if is_keras3()
                else same_rank(self._own(y_true), self._own(y_pred))
            )
            values = self._fn(t, p, **self._fn_kwargs)
            mask = getattr(p if is_keras3() else values, "_keras_mask", None)
            if mask is not None:
                sample_weight = times_mask(
                    None if sample_weight is None else self._own(sample_weight), self._own(mask)
                )
            Mean.update_state(self, values, sample_weight)


@api("tf.keras.metrics.RootMeanSquaredError")
class RootMeanSquaredError(Mean):
    def __init__(self, name: str | None = "root_mean_squared_error", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        super().update_state(np.square(np.subtract(*self._pair(y_true, y_pred))), sample_weight)

    def result(self) -> Tensor:
        return self._own(np.sqrt(super().result().array))


@api("tf.keras.metrics.MeanRelativeError")
class MeanRelativeError(Mean):
    def __init__(self, normalizer: Any, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.normalizer = normalizer

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:  # type: ignore[override]
        errors = abs(np.subtract(*self._pair(y_true, y_pred)))
        super().update_state(quotient(*self._pair(errors, self.normalizer)), sample_weight)


@api("tf.keras.metrics.MeanTensor")
class MeanTensor(Metric):
    def __init__(self, name: str | None = "mean_tensor", dtype: Any = None, shape: Any = None) -> None:
        super().__init__(name, dtype)
        if shape is not None:
            self.total, self.count = (self.add_weight(label, tuple(shape)) for label in ("total", "count"))

    def update_state(self, values: Any, sample_weight: Any = None) -> None:
        x, w = beside_weights(self._own(values), self._own(1 if sample_weight is None else sample_weight))
        if not self._state:
            self.total, self.count = (self.add_weight(label, x.array.shape) for label in ("total", "count"))
        self._add(self.total, x.array * w.array)
        self._add(self.count, w)

    def result(self) -> Tensor:
        return self._own(quotient(self.total.array, self.count.array))
