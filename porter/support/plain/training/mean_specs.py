"""The arguments of the metrics that are the mean of a function."""

from __future__ import annotations

from typing import Any

from .metric import MeanWrapperLogic


class BuiltinMean(MeanWrapperLogic):
    _title: str | None = None  # the default name, where it is not the function's

    def _set_up(self, name: str | None, dtype: Any, **options: Any) -> None:
        self._wrap(self._function, name or self._title or self._function.__name__, dtype, **options)


class PlainMeanSpec(BuiltinMean):
    def __init__(self, name: str | None = None, dtype: Any = None) -> None:
        self._set_up(name, dtype)


class ThresholdMeanSpec(BuiltinMean):
    def __init__(self, name: str | None = None, dtype: Any = None, threshold: float = 0.5) -> None:
        self._set_up(name, dtype, threshold=threshold)


class TopKMeanSpec(BuiltinMean):
    def __init__(self, k: int = 5, name: str | None = None, dtype: Any = None) -> None:
        self._set_up(name, dtype, k=k)


class SparseTopKMeanSpec(BuiltinMean):
    def __init__(
        self, k: int = 5, name: str | None = None, dtype: Any = None, from_sorted_ids: bool = False
    ) -> None:
        self._set_up(name, dtype, k=k, from_sorted_ids=from_sorted_ids)


class CosineMeanSpec(BuiltinMean):
    def __init__(self, name: str | None = None, dtype: Any = None, axis: int = -1) -> None:
        self._set_up(name, dtype, axis=axis)


class CrossentropyMeanSpec(BuiltinMean):
    def __init__(
        self,
        name: str | None = None,
        dtype: Any = None,
        from_logits: bool = False,
        label_smoothing: float = 0.0,
        axis: int = -1,
    ) -> None:
        self._set_up(name, dtype, from_logits=from_logits, label_smoothing=label_smoothing, axis=axis)


class SparseCrossentropyMeanSpec(BuiltinMean):
    def __init__(
        self,
        name: str | None = None,
        dtype: Any = None,
        from_logits: bool = False,
        ignore_class: int | None = None,
        axis: int = -1,
    ) -> None:
        self._set_up(name, dtype, from_logits=from_logits, ignore_class=ignore_class, axis=axis)
