"""Metrics, and those that are sums and means. Their state never holds a history."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from ...plain.keras.settings import is_keras3
from ...plain.training.metric import MeanWrapperLogic, MetricLogic
from ..dtypes import as_dtype, name_of_dtype
from ..kinds import TensorLike
from ..losses.weighting import aligned, masked, ratio, with_weights
from ..native import Tensor, Variable, convert, is_variable, xp
from ..tensors import tensor
from ..variables import variable


def _copying(result: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A subclass often returns its state, which later batches would change under the caller."""

    @functools.wraps(result)
    def copied(self: Any) -> Any:
        value = result(self)
        return value.detach().clone() if is_variable(value) else value

    return copied


class Metric(MetricLogic):
    def __init_subclass__(cls) -> None:
        if "result" in vars(cls):
            cls.result = _copying(cls.result)  # type: ignore[method-assign, assignment]

    def _dtype_name(self, dtype: Any) -> str:
        return name_of_dtype(dtype)

    def _new_state(self, name: str | None, shape: Sequence[int], initializer: Any, dtype: Any) -> Variable:
        if isinstance(initializer, str):
            if initializer.lower() not in ("zeros", "zero", "ones"):
                raise NotImplementedError(
                    f"pass an initializer object for a metric's state, not {initializer!r}"
                )
            start = xp.full(list(shape), int(initializer.lower() == "ones"), dtype=as_dtype(dtype))
        else:
            start = (initializer() if isinstance(initializer, type) else initializer)(
                shape, dtype=as_dtype(dtype)
            )
        state = variable(start, trainable=False, name=name)
        state.tf_summed = True  # over the replicas of a distributed run
        return state

    def _is_variable(self, value: Any) -> bool:
        return is_variable(value)

    def _zero(self, variable: Variable) -> None:
        variable.detach().zero_()

    def _add(self, variable: Variable, amount: Any) -> None:
        amount = (
            amount.detach() if isinstance(amount, xp.Tensor) else xp.full([], amount, dtype=variable.dtype)
        )
        variable.detach().add_(convert(amount, variable.dtype))

    def _constant(self, value: TensorLike) -> Tensor:
        return tensor(value, self.dtype).detach()


def _weighted(
    values: Tensor, weights: Tensor | None, reduce: Callable[..., Tensor]
) -> tuple[Tensor, Tensor | None]:
    """Weighted values, and weights of the same shape. Keras 3 then reduces both to one for each sample."""
    if weights is not None:
        values, weights = with_weights(values, weights)
        if values.ndim > weights.ndim and (weights.ndim or is_keras3()):
            values = reduce(values, list(range(weights.ndim, values.ndim)))
        values = values * weights
        weights = xp.broadcast_to(weights, values.shape)
    if is_keras3() and values.ndim > 1:
        inner = list(range(1, values.ndim))
        return reduce(values, inner), None if weights is None else reduce(weights, inner)
    return values, weights


class Sum(Metric):
    def __init__(self, name: str | None = "sum", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total: Variable = self.add_weight("total")

    def update_state(self, values: TensorLike, sample_weight: TensorLike = None) -> None:
        weights = None if sample_weight is None else self._constant(sample_weight)
        self._add(self.total, _weighted(self._constant(values), weights, xp.sum)[0].sum())

    def result(self) -> Tensor:
        return self.total.detach().clone()


class Mean(Metric):
    def __init__(self, name: str | None = "mean", dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.total: Variable = self.add_weight("total")
        self.count: Variable = self.add_weight("count")

    def update_state(self, values: TensorLike, sample_weight: TensorLike = None) -> None:
        if type(sample_weight) is int and isinstance(values, xp.Tensor) and not values.ndim:
            # A step's loss and its batch size, which need not be copied to the device.
            self._add(self.total, self._constant(values) * sample_weight)
            self._add(self.count, sample_weight)
            return
        weights = None if sample_weight is None else self._constant(sample_weight)
        if is_keras3() and weights is not None and (mask := getattr(values, "_keras_mask", None)) is not None:
            weights = masked(weights, self._constant(mask))
        values, weights = _weighted(self._constant(values), weights, xp.mean)
        self._add(self.total, values.sum() if values.ndim else values)
        self._add(self.count, math.prod(values.shape) if weights is None else weights.sum())

    def result(self) -> Tensor:
        return xp.where(convert(self.count, xp.bool), self.total / self.count, self.count)


class MeanMetricWrapper(MeanWrapperLogic, Mean):
    def update_state(  # type: ignore[override]
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None
    ) -> None:
        if is_keras3():
            y_true, y_pred = tensor(y_true), tensor(y_pred)
        else:
            y_true, y_pred = aligned(tensor(y_true, self.dtype), tensor(y_pred, self.dtype))
        with xp.no_grad():
            values = self._fn(y_true, y_pred, **self._fn_kwargs)
        weights = None if sample_weight is None else self._constant(sample_weight)
        if (mask := getattr(y_pred if is_keras3() else values, "_keras_mask", None)) is not None:
            weights = masked(weights, self._constant(mask))
        Mean.update_state(self, values, weights)


class RootMeanSquaredError(Mean):
    def __init__(self, name: str | None = "root_mean_squared_error", dtype: Any = None) -> None:
        super().__init__(name, dtype)

    def update_state(  # type: ignore[override]
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None
    ) -> None:
        y_true, y_pred = aligned(self._constant(y_true), self._constant(y_pred))
        super().update_state((y_pred - y_true) ** 2, sample_weight)

    def result(self) -> Tensor:
        return xp.sqrt(super().result())


class MeanRelativeError(Mean):
    def __init__(self, normalizer: TensorLike, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.normalizer = normalizer

    def update_state(  # type: ignore[override]
        self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None
    ) -> None:
        y_true, y_pred = aligned(self._constant(y_true), self._constant(y_pred))
        super().update_state(
            ratio(*aligned(xp.abs(y_true - y_pred), self._constant(self.normalizer))), sample_weight
        )


class MeanTensor(Metric):
    """A mean for each entry."""

    def __init__(self, name: str | None = "mean_tensor", dtype: Any = None, shape: Any = None) -> None:
        super().__init__(name, dtype)
        if shape is not None:
            self._create(shape)

    def _create(self, shape: Any) -> None:
        self.total, self.count = (
            self.add_weight("total", tuple(shape)),
            self.add_weight("count", tuple(shape)),
        )

    def update_state(self, values: TensorLike, sample_weight: TensorLike = None) -> None:
        values = self._constant(values)
        if not self._state:
            self._create(values.shape)
        if values.shape != self.total.shape:
            raise ValueError(f"{self.name} has shape {tuple(self.total.shape)}, not {tuple(values.shape)}")
        weights = with_weights(values, self._constant(1 if sample_weight is None else sample_weight))[1]
        self._add(self.total, values * weights)
        self._add(self.count, xp.ones_like(values) * weights)

    def result(self) -> Tensor:
        return ratio(self.total, self.count)
