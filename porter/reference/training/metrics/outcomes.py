"""Metrics over true and false positives and negatives."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.training import count_specs as specs

from ...core import Tensor
from ...core import primitives as P
from ...registry import api
from .base import Metric, quotient

_RATES = {
    "precision": ("true_positives", "false_positives"),
    "recall": ("true_positives", "false_negatives"),
    "sensitivity": ("true_positives", "false_negatives"),
    "specificity": ("true_negatives", "false_positives"),
    "fallout": ("false_positives", "true_negatives"),
}


class Outcomes(specs.OutcomesSpec, Metric):
    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        t, p = self._pair(y_true, y_pred)
        if t.shape != p.shape:
            raise ValueError(f"labels of shape {t.shape} do not fit predictions of shape {p.shape}")
        p = P.sigmoid(p).array if self.from_logits else p.copy()
        if self.top_k is not None:
            np.put_along_axis(p, np.argsort(-p, -1, kind="stable")[..., self.top_k :], specs.NEVER, -1)
        if self.class_id is not None:
            t, p = t[..., [self.class_id]], p[..., [self.class_id]]
        w = self._own(1 if sample_weight is None else sample_weight).array
        w = w[..., 0] if w.ndim > p.ndim else w.reshape(w.shape + (1,) * (p.ndim - w.ndim))
        if self.label_weights is not None and not self.multi_label:
            w = w * self._own(self.label_weights).array
        if not self._state:
            self._create(p.shape[1])
        called = self._called(p)
        for outcome in self._outcomes:
            said = called if outcome.endswith("positives") else ~called
            weighted = w * (said & ((called == (t != 0)) == outcome.startswith("true")))
            self._add(
                getattr(self, outcome), weighted.sum(1 if self.multi_label else tuple(range(1, called.ndim)))
            )

    def _called(self, p: np.ndarray) -> np.ndarray:
        """Whether each prediction is positive, for each threshold along a new first axis."""
        limits = np.array(self.thresholds, p.dtype).reshape((-1,) + (1,) * p.ndim)
        if not self._even:
            return p > limits
        places = np.arange(limits.size).reshape(limits.shape)
        return (np.clip(p, 0, 1) * (limits.size - 1) > places) | (limits < 0)

    def _rate(self, name: str) -> np.ndarray:
        part, rest = (getattr(self, outcome).array for outcome in _RATES[name])
        return quotient(part, part + rest)

    def _by_threshold(self, values: np.ndarray) -> Tensor:
        return self._own(values if len(values) > 1 else values[0])


class _Count(specs.CountSpec, Outcomes):
    def result(self) -> Tensor:
        return self._by_threshold(self.accumulator.array)


class _TradeOff(specs.TradeOffSpec, Outcomes):
    def result(self) -> Tensor:
        return self._own(self._rate(self._rates[1])[self._rate(self._rates[0]) >= self.value].max(initial=0))


@api("tf.keras.metrics.TruePositives")
class TruePositives(_Count):
    _outcomes = ("true_positives",)


@api("tf.keras.metrics.TrueNegatives")
class TrueNegatives(_Count):
    _outcomes = ("true_negatives",)


@api("tf.keras.metrics.FalsePositives")
class FalsePositives(_Count):
    _outcomes = ("false_positives",)


@api("tf.keras.metrics.FalseNegatives")
class FalseNegatives(_Count):
    _outcomes = ("false_negatives",)


@api("tf.keras.metrics.SensitivityAtSpecificity")
class SensitivityAtSpecificity(specs.SensitivityAtSpecificitySpec, _TradeOff):
    pass


@api("tf.keras.metrics.SpecificityAtSensitivity")
class SpecificityAtSensitivity(specs.SpecificityAtSensitivitySpec, _TradeOff):
    pass


@api("tf.keras.metrics.PrecisionAtRecall")
class PrecisionAtRecall(specs.PrecisionAtRecallSpec, _TradeOff):
    pass


@api("tf.keras.metrics.RecallAtPrecision")
class RecallAtPrecision(specs.RecallAtPrecisionSpec, _TradeOff):
    pass


@api("tf.keras.metrics.Precision")
class Precision(specs.RatioSpec, Outcomes):
    _outcomes = _RATES["precision"]

    def result(self) -> Tensor:
        return self._by_threshold(self._rate("precision"))


@api("tf.keras.metrics.Recall")
class Recall(specs.RatioSpec, Outcomes):
    _outcomes = _RATES["recall"]

    def result(self) -> Tensor:
        return self._by_threshold(self._rate("recall"))


@api("tf.keras.metrics.AUC")
class AUC(specs.AUCSpec, Outcomes):
    def result(self) -> Tensor:
        if self.curve == "PR" and self.summation_method == "interpolation":
            tp, n = self.true_positives.array, self.true_positives.array + self.false_positives.array
            slope = quotient(-np.diff(tp, axis=0), np.maximum(-np.diff(n, axis=0), 0))
            logs = np.log(np.where((n[1:] > 0) & (n[:-1] > 0), quotient(n[:-1], n[1:]), 1))
            strips = slope * ((tp[1:] - slope * n[1:]) * logs - np.diff(tp, axis=0))
            strips = quotient(strips, (tp + self.false_negatives.array)[1:])
        else:
            x, y = map(self._rate, ("fallout", "recall") if self.curve == "ROC" else ("recall", "precision"))
            ends: dict[str, Any] = {"interpolation": np.mean, "minoring": np.min, "majoring": np.max}
            strips = -np.diff(x, axis=0) * ends[self.summation_method]([y[:-1], y[1:]], axis=0)
        if self.multi_label and self.label_weights is not None:
            weights = self._own(self.label_weights).array
            return self._own(quotient(strips.sum(0) @ weights, weights.sum()))
        return self._own(strips.sum(0).mean())
