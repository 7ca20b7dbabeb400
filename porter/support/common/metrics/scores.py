"""Intersection over union, F scores and R2."""

from __future__ import annotations

from ...plain.keras.settings import epsilon, is_keras3
from ...plain.training.count_specs import (
    BinaryIoUSpec,
    F1ScoreSpec,
    FBetaScoreSpec,
    IoUSpec,
    MeanIoUSpec,
    OneHotIoUSpec,
    OneHotMeanIoUSpec,
    R2ScoreSpec,
)
from ..kinds import TensorLike
from ..losses.weighting import aligned, ratio
from ..native import Tensor, convert, xp
from ..slices import scattered
from ..tensors import tensor
from .base import Metric


class IoU(IoUSpec, Metric):
    def update_state(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None) -> None:
        if self.threshold is not None:
            y_pred = tensor(y_pred, "float32") >= self.threshold
        labels, chosen = self._classes(y_true, self.sparse_y_true), self._classes(y_pred, self.sparse_y_pred)
        count = self.num_classes
        known = (labels >= 0) & (labels < count) & (chosen >= 0) & (chosen < count)
        kept = xp.ones_like(known) if self.ignore_class is None else labels != self.ignore_class
        if not is_keras3() and (kept & ~known).any():
            raise ValueError(f"{self.name} got a label or a prediction outside its {count} classes")
        weights = self._constant(known & kept)
        if sample_weight is not None:
            weights = weights * self._constant(sample_weight).reshape([-1])
        cells = xp.where(known, labels * count + chosen, xp.zeros_like(labels))
        self._add(self.total_cm, scattered(weights, cells, count * count).reshape([count, count]))

    def _classes(self, values: TensorLike, sparse: bool) -> Tensor:
        return (
            tensor(values, "int64") if sparse else xp.argmax(tensor(values, "float32"), self.axis)
        ).reshape([-1])

    def result(self) -> Tensor:
        counts = convert(self.total_cm, xp.float32) if is_keras3() else self.total_cm
        wanted, shared = tensor(self.target_class_ids, "int64"), xp.diagonal(counts)
        shared, union = shared[wanted], (counts.sum(0) + counts.sum(1) - shared)[wanted]
        return ratio(ratio(shared, union).sum(), convert(union != 0, union.dtype).sum())


class MeanIoU(MeanIoUSpec, IoU):
    pass


class BinaryIoU(BinaryIoUSpec, IoU):
    pass


class OneHotIoU(OneHotIoUSpec, IoU):
    pass


class OneHotMeanIoU(OneHotMeanIoUSpec, IoU):
    pass


class FBetaScore(FBetaScoreSpec, Metric):
    def update_state(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None) -> None:
        y_true, y_pred = self._constant(y_true), self._constant(y_pred)
        if self.threshold is None:
            called = self._constant((y_pred >= xp.amax(y_pred, -1, keepdim=True)) & (xp.abs(y_pred) > 1e-9))
        else:
            called = self._constant(y_pred > self.threshold)
        weights = self._constant(1 if sample_weight is None else sample_weight)
        weights = weights.unsqueeze(-1) if weights.ndim == 1 else weights
        parts = (called * y_true, called * (1 - y_true), (1 - called) * y_true, y_true)
        for state, part in zip(self._sums(y_true.shape), parts):
            self._add(state, (part * weights).sum(0) if state.ndim else (part * weights).sum())

    def result(self) -> Tensor:
        hits, false_alarms, misses, support = self._state[:4]
        precision, recall = hits / (hits + false_alarms + epsilon()), hits / (hits + misses + epsilon())
        scores = precision * recall / (self.beta**2 * precision + recall + epsilon()) * (1 + self.beta**2)
        if self.average == "weighted":
            return (scores * support / (support.sum() + epsilon())).sum()
        return scores if self.average is None else scores.mean()


class F1Score(F1ScoreSpec, FBetaScore):
    pass


class R2Score(R2ScoreSpec, Metric):
    def update_state(self, y_true: TensorLike, y_pred: TensorLike, sample_weight: TensorLike = None) -> None:
        y_true, y_pred = aligned(self._constant(y_true), self._constant(y_pred))
        weights = self._constant(1 if sample_weight is None else sample_weight)
        weights = xp.ones_like(y_true) * (weights.unsqueeze(-1) if weights.ndim == 1 else weights)
        for state, part in zip(
            self._sums(y_true.shape), (y_true * y_true, y_true, (y_true - y_pred) ** 2, 1)
        ):
            self._add(state, (weights * part).sum(0))
        # Keras 2 counts every entry as a sample.
        self._add(
            self.num_samples,
            self._constant((weights != 0).any(-1) if is_keras3() else xp.ones_like(y_true)).sum(),
        )

    def result(self) -> Tensor:
        squares, total, errors, count = self._state[1:5]
        spread = squares - total * (total / count)
        scores = 1 - errors / spread
        scores = xp.where(xp.isinf(scores), xp.zeros_like(scores), scores)
        if is_keras3():
            scores = xp.where(errors == 0, xp.ones_like(scores), scores)
        if self.class_aggregation == "uniform_average":
            scores = scores.mean()
        elif self.class_aggregation is not None:
            scores = (spread * scores).sum() / spread.sum()
        if self.num_regressors and (freedom := self.num_samples - 1 - self.num_regressors) > 0:
            return 1 - (1 - scores) * (self.num_samples - 1) / freedom
        return scores
