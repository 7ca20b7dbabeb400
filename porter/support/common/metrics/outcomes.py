"""Metrics over true and false positives and negatives."""

from __future__ import annotations

from ...plain.training.count_specs import (
    NEVER,
    AUCSpec,
    CountSpec,
    OutcomesSpec,
    PrecisionAtRecallSpec,
    RatioSpec,
    RecallAtPrecisionSpec,
    SensitivityAtSpecificitySpec,
    SpecificityAtSensitivitySpec,
    TradeOffSpec,
)
from ..kinds import TensorLike
from ..losses.weighting import aligned, ratio
from ..native import Tensor, convert, xp
from ..slices import scattered
from .base import Metric


class Outcomes(OutcomesSpec, Metric):
    def update_state(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None) -> None:
        y_true, y_pred = aligned(self._constant(y_true), self._constant(y_pred))
        if y_true.shape != y_pred.shape:
            raise ValueError(
                f"labels of shape {tuple(y_true.shape)} do not fit predictions of {tuple(y_pred.shape)}"
            )
        if self.from_logits:
            y_pred = xp.sigmoid(y_pred)
        if self.top_k is not None:
            ranks = xp.argsort(xp.argsort(y_pred, dim=-1, descending=True, stable=True), dim=-1)
            y_pred = xp.where(ranks < self.top_k, y_pred, xp.full_like(y_pred, NEVER))
        if self.class_id is not None:
            y_true, y_pred = (
                y_true[..., self.class_id].unsqueeze(-1),
                y_pred[..., self.class_id].unsqueeze(-1),
            )
        if not self._state:
            self._create(y_pred.shape[1])
        weights, columns = self._weights(sample_weight, y_pred), y_pred.shape[1] if self.multi_label else 1
        positive = convert(y_true != 0, weights.dtype)
        by_label = xp.stack([weights * positive, weights * (1 - positive)], -1).reshape([-1, columns, 2])
        above = self._above(y_pred.reshape([-1, columns]), by_label)
        below = by_label.sum(0) - above
        found = {
            "true_positives": above[..., 0],
            "false_positives": above[..., 1],
            "false_negatives": below[..., 0],
            "true_negatives": below[..., 1],
        }
        for outcome in self._outcomes:
            self._add(state := getattr(self, outcome), found[outcome].reshape(state.shape))

    def _weights(self, sample_weight: TensorLike, y_pred: Tensor) -> Tensor:
        weights = xp.ones_like(y_pred)
        if sample_weight is not None:
            given = self._constant(sample_weight)
            weights = weights * given.reshape([*given.shape, *[1] * y_pred.ndim][: y_pred.ndim])
        if self.label_weights is not None and not self.multi_label:
            weights = weights * self._constant(self.label_weights)
        return weights

    def _above(self, scores: Tensor, weights: Tensor) -> Tensor:
        """For each threshold and column, the sum of the weights whose score is above it."""
        count, columns = len(self.thresholds), scores.shape[1]
        if not self._even:
            passed = convert(scores > self._constant(self.thresholds).reshape([-1, 1, 1]), weights.dtype)
            return (passed.unsqueeze(-1) * weights).sum(1)
        levels = xp.ceil(xp.clamp(xp.nan_to_num(scores), 0, 1) * (count - 1))
        levels = convert(xp.clamp(levels, min=1) if self.thresholds[0] < 0 else levels, xp.int64)
        places = (levels * columns + xp.arange(columns)).reshape([-1])
        bins = scattered(weights.reshape([-1, 2]), places, (count + 1) * columns).reshape([-1, columns, 2])
        return xp.flip(xp.cumsum(xp.flip(bins[1:], [0]), 0), [0])

    def _rate(self, name: str) -> Tensor:
        hits = self.true_negatives if name == "specificity" else self.true_positives
        return ratio(
            hits, hits + (self.false_negatives if name in ("recall", "sensitivity") else self.false_positives)
        )

    def _shown(self, values: Tensor) -> Tensor:
        return (values[0] if len(self.thresholds) == 1 else values).detach().clone()


class Count(CountSpec, Outcomes):
    def result(self) -> Tensor:
        return self._shown(self.accumulator)


class TruePositives(Count):
    _outcomes = ("true_positives",)


class TrueNegatives(Count):
    _outcomes = ("true_negatives",)


class FalsePositives(Count):
    _outcomes = ("false_positives",)


class FalseNegatives(Count):
    _outcomes = ("false_negatives",)


class Precision(RatioSpec, Outcomes):
    _outcomes = ("true_positives", "false_positives")

    def result(self) -> Tensor:
        return self._shown(self._rate("precision"))


class Recall(RatioSpec, Outcomes):
    _outcomes = ("true_positives", "false_negatives")

    def result(self) -> Tensor:
        return self._shown(self._rate("recall"))


class TradeOff(TradeOffSpec, Outcomes):
    def result(self) -> Tensor:
        bounded, reported = map(self._rate, self._rates)
        return xp.amax(xp.where(bounded >= self.value, reported, xp.zeros_like(reported)), 0)


class SensitivityAtSpecificity(SensitivityAtSpecificitySpec, TradeOff):
    pass


class SpecificityAtSensitivity(SpecificityAtSensitivitySpec, TradeOff):
    pass


class PrecisionAtRecall(PrecisionAtRecallSpec, TradeOff):
    pass


class RecallAtPrecision(RecallAtPrecisionSpec, TradeOff):
    pass


class AUC(AUCSpec, Outcomes):
    def result(self) -> Tensor:
        interpolates = self.summation_method == "interpolation"
        areas = (self._precision_strips() if self.curve == "PR" and interpolates else self._strips()).sum(0)
        if self.multi_label and self.label_weights is not None:
            weights = self._constant(self.label_weights)
            return ratio((areas * weights).sum(), weights.sum())
        return areas.mean()

    def _strips(self) -> Tensor:
        if self.curve == "ROC":
            x, y = (
                ratio(self.false_positives, self.false_positives + self.true_negatives),
                self._rate("recall"),
            )
        else:
            x, y = self._rate("recall"), self._rate("precision")
        pick = {"minoring": xp.minimum, "majoring": xp.maximum}.get(self.summation_method)
        return (x[:-1] - x[1:]) * (pick(y[:-1], y[1:]) if pick else (y[:-1] + y[1:]) / 2)

    def _precision_strips(self) -> Tensor:
        """Between thresholds, true positives are taken to grow in line with predicted ones."""
        hits, called = self.true_positives, self.true_positives + self.false_positives
        gained = hits[:-1] - hits[1:]
        slope = ratio(gained, xp.clamp(called[:-1] - called[1:], min=0))
        growth = xp.where(
            (called[:-1] > 0) & (called[1:] > 0), ratio(called[:-1], called[1:]), xp.ones_like(gained)
        )
        area = slope * (gained + (hits[1:] - slope * called[1:]) * xp.log(growth))
        return ratio(area, xp.clamp(hits[1:] + self.false_negatives[1:], min=0))
