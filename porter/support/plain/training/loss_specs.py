"""The arguments of Keras's loss classes."""

from __future__ import annotations

from typing import Any

from .loss import LossWrapperLogic


class BuiltinLoss(LossWrapperLogic):
    def _set_up(self, reduction: str | None, name: str | None, dtype: Any, **options: Any) -> None:
        LossWrapperLogic.__init__(
            self, self._function, reduction, name or self._function.__name__, dtype, **options
        )


class PlainLossSpec(BuiltinLoss):
    def __init__(self, reduction: str | None = "auto", name: str | None = None, dtype: Any = None) -> None:
        self._set_up(reduction, name, dtype)


class CosineLossSpec(BuiltinLoss):
    def __init__(
        self, axis: int = -1, reduction: str | None = "auto", name: str | None = None, dtype: Any = None
    ) -> None:
        self._set_up(reduction, name, dtype, axis=axis)


class HuberLossSpec(BuiltinLoss):
    def __init__(
        self,
        delta: float = 1.0,
        reduction: str | None = "auto",
        name: str | None = "huber_loss",
        dtype: Any = None,
    ) -> None:
        self._set_up(reduction, name, dtype, delta=delta)


class CrossentropyLossSpec(BuiltinLoss):
    def __init__(
        self,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
        reduction: str | None = "auto",
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._set_up(
            reduction, name, dtype, from_logits=from_logits, label_smoothing=label_smoothing, axis=axis
        )


class SparseCrossentropyLossSpec(BuiltinLoss):
    def __init__(
        self,
        from_logits: bool = False,
        ignore_class: int | None = None,
        reduction: str | None = "auto",
        name: str | None = None,
        *,
        axis: int = -1,
        label_smoothing: float = 0.0,
        dtype: Any = None,
    ) -> None:
        self._set_up(
            reduction,
            name,
            dtype,
            from_logits=from_logits,
            ignore_class=ignore_class,
            axis=axis,
            label_smoothing=label_smoothing,
        )


class BinaryFocalLossSpec(BuiltinLoss):
    def __init__(
        self,
        apply_class_balancing: bool = False,
        alpha: Any = 0.25,
        gamma: float = 2.0,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
        reduction: str | None = "auto",
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._set_up(
            reduction,
            name,
            dtype,
            apply_class_balancing=apply_class_balancing,
            alpha=alpha,
            gamma=gamma,
            from_logits=from_logits,
            label_smoothing=label_smoothing,
            axis=axis,
        )


class CategoricalFocalLossSpec(BuiltinLoss):
    def __init__(
        self,
        alpha: Any = 0.25,
        gamma: float = 2.0,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
        reduction: str | None = "auto",
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._set_up(
            reduction,
            name,
            dtype,
            alpha=alpha,
            gamma=gamma,
            from_logits=from_logits,
            label_smoothing=label_smoothing,
            axis=axis,
        )


class DiceLossSpec(BuiltinLoss):
    def __init__(
        self, reduction: str | None = "auto", name: str | None = None, axis: Any = None, dtype: Any = None
    ) -> None:
        self._set_up(reduction, name, dtype, axis=axis)


class TverskyLossSpec(BuiltinLoss):
    def __init__(
        self,
        alpha: Any = 0.5,
        beta: float = 0.5,
        reduction: str | None = "auto",
        name: str | None = None,
        axis: Any = None,
        dtype: Any = None,
    ) -> None:
        self._set_up(reduction, name, dtype, alpha=alpha, beta=beta, axis=axis)


class GeneralizedLossSpec(BuiltinLoss):
    def __init__(
        self, q: float = 0.5, reduction: str | None = "auto", name: str | None = None, dtype: Any = None
    ) -> None:
        self._set_up(reduction, name, dtype, q=q)
