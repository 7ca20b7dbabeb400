"""Intersection over union, F scores and R2."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.settings import epsilon, is_keras3
from porter.support.plain.training import count_specs as specs

from ...core import InvalidArgumentError, Tensor, array
from ...registry import api
from ..losses.base import cast
from .base import Metric


@api("tf.keras.metrics.IoU")
class IoU(specs.IoUSpec, Metric):
    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        t, p = array(y_true), array(y_pred) if self.threshold is None else array(y_pred) >= self.threshold
        t = (t if self.sparse_y_true else t.argmax(self.axis)).astype(int).ravel()
        p = (p if self.sparse_y_pred else p.argmax(self.axis)).astype(int).ravel()
        w = np.broadcast_to(self._own(1 if sample_weight is None else sample_weight).array.ravel(), t.shape)
        used = t != self.ignore_class
        inside = (np.minimum(t, p) >= 0) & (np.maximum(t, p) < self.num_classes)
        if not (is_keras3() or inside[used].all()):
            raise InvalidArgumentError(f"{self.name} got a label or a prediction outside its classes")
        counts, used = np.zeros_like(self.total_cm.array), used & inside
        np.add.at(counts, (t[used], p[used]), w[used])
        self._add(self.total_cm, counts)

    def result(self) -> Tensor:
        counts = self.total_cm.array
        unions = {c: counts[c].sum() + counts[:, c].sum() - counts[c, c] for c in self.target_class_ids}
        scores = [counts[c, c] / unions[c] for c in self.target_class_ids if unions[c]]
        return cast(np.mean(scores or 0), "float32" if is_keras3() else self.dtype)


@api("tf.keras.metrics.MeanIoU")
class MeanIoU(specs.MeanIoUSpec, IoU):
    pass


@api("tf.keras.metrics.BinaryIoU")
class BinaryIoU(specs.BinaryIoUSpec, IoU):
    pass


@api("tf.keras.metrics.OneHotIoU")
class OneHotIoU(specs.OneHotIoUSpec, IoU):
    pass


@api("tf.keras.metrics.OneHotMeanIoU")
class OneHotMeanIoU(specs.OneHotMeanIoUSpec, IoU):
    pass


@api("tf.keras.metrics.FBetaScore")
class FBetaScore(specs.FBetaScoreSpec, Metric):
    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        t, p = self._own(y_true).array, self._own(y_pred).array
        said = (
            (p == p.max(-1, keepdims=True)) & (abs(p) > 1e-9)
            if self.threshold is None
            else p > self.threshold
        )
        w = 1 if sample_weight is None else self._own(sample_weight).array
        w = np.reshape(w, (-1, 1)) if np.ndim(w) == 1 else w
        for state, amounts in zip(self._sums(t.shape), (said * t, said * (1 - t), ~said * t, t)):
            self._add(state, (amounts * w).sum(None if self.average == "micro" else 0))

    def result(self) -> Tensor:
        tp, fp, fn, support = (state.array for state in self._state[:4])
        p, r, b = tp / (tp + fp + epsilon()), tp / (tp + fn + epsilon()), self.beta**2
        f = (1 + b) * p * r / (b * p + r + epsilon())
        if self.average == "weighted":
            return self._own(f @ support / (support.sum() + epsilon()))
        return self._own(np.mean(f) if self.average else f)


@api("tf.keras.metrics.F1Score")
class F1Score(specs.F1ScoreSpec, FBetaScore):
    pass


@api("tf.keras.metrics.R2Score")
class R2Score(specs.R2ScoreSpec, Metric):
    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        t, p = self._pair(y_true, y_pred)
        w = self._own(1 if sample_weight is None else sample_weight).array
        w = np.broadcast_to(w[:, None] if w.ndim == 1 else w, t.shape)
        for state, amounts in zip(self._sums(t.shape), (w * t * t, w * t, w * (t - p) ** 2, w)):
            self._add(state, amounts.sum(0))
        self._add(self.num_samples, w.any(-1).sum() if is_keras3() else t.size)

    def result(self) -> Tensor:
        squares, total, residual, count = (state.array for state in self._state[1:5])
        with np.errstate(all="ignore"):
            variance = squares - total / count * total
            r2 = np.where((variance == 0) & (residual != 0), 0, 1 - residual / variance)
        r2 = np.where(residual == 0, 1, r2) if is_keras3() else r2
        if self.class_aggregation is not None:
            r2 = r2.mean() if self.class_aggregation == "uniform_average" else r2 @ variance / variance.sum()
        n = self.num_samples.array
        if 0 < self.num_regressors < n - 1:
            r2 = 1 - (1 - r2) * (n - 1) / (n - self.num_regressors - 1)
        return self._own(r2)
