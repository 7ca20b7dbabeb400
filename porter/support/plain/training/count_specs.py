"""The arguments and the state of the metrics that count outcomes or fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..keras.settings import epsilon, is_keras3
from .metric import MetricLogic

OUTCOMES = ("true_positives", "true_negatives", "false_positives", "false_negatives")
NEVER = -1e10  # a threshold that only the classes outside the top k fail


class OutcomesSpec(MetricLogic):
    """Weighted counts of the outcomes in `_outcomes`, at each threshold."""

    _outcomes: tuple[str, ...] = OUTCOMES
    top_k: int | None = None
    class_id: int | None = None
    multi_label = False
    label_weights: Any = None
    from_logits = False
    true_positives: Any
    true_negatives: Any
    false_positives: Any
    false_negatives: Any

    def _set_thresholds(self, thresholds: Any) -> None:
        self.thresholds: list[float] = np.ravel(thresholds).tolist()
        count = len(self.thresholds)
        # Keras sorts predictions into even buckets by arithmetic, which rounds otherwise than comparing.
        self._even = count > 2 and np.allclose(
            np.clip(self.thresholds, 0, 1), np.linspace(0, 1, count), atol=epsilon()
        )

    def _create(self, *labels: int) -> None:
        for outcome in self._outcomes:
            setattr(self, outcome, self.add_weight(outcome, (len(self.thresholds), *labels)))


class CountSpec(OutcomesSpec):
    def __init__(self, thresholds: Any = None, name: str | None = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self._given = {"thresholds": thresholds}
        self._set_thresholds(0.5 if thresholds is None else thresholds)
        self._create()
        self.accumulator = getattr(self, self._outcomes[0])


class RatioSpec(OutcomesSpec):
    def __init__(
        self,
        thresholds: Any = None,
        top_k: int | None = None,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(name, dtype)
        self._given = {"thresholds": thresholds}
        self.top_k, self.class_id = top_k, class_id
        self._set_thresholds((0.5 if top_k is None else NEVER) if thresholds is None else thresholds)
        self._create()


class TradeOffSpec(OutcomesSpec):
    """The best of one rate among the thresholds at which another reaches `value`."""

    _rates: tuple[str, str]  # the one that is bounded, and the one that is reported

    def _bound(self, value: float, count: int, class_id: int | None, name: str | None, dtype: Any) -> None:
        if not 0 <= value <= 1 or count < 1:
            raise ValueError(f"need a rate in [0, 1] and one threshold or more, not {value} and {count}")
        MetricLogic.__init__(self, name, dtype)
        self.value, self.num_thresholds, self.class_id = value, count, class_id
        self._set_thresholds(0.5 if count == 1 else np.linspace(0, 1, count))
        self._create()


class SensitivityAtSpecificitySpec(TradeOffSpec):
    _rates = ("specificity", "sensitivity")

    def __init__(
        self,
        specificity: float,
        num_thresholds: int = 200,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._bound(specificity, num_thresholds, class_id, name, dtype)
        self.specificity = specificity


class SpecificityAtSensitivitySpec(TradeOffSpec):
    _rates = ("sensitivity", "specificity")

    def __init__(
        self,
        sensitivity: float,
        num_thresholds: int = 200,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._bound(sensitivity, num_thresholds, class_id, name, dtype)
        self.sensitivity = sensitivity


class PrecisionAtRecallSpec(TradeOffSpec):
    _rates = ("recall", "precision")

    def __init__(
        self,
        recall: float,
        num_thresholds: int = 200,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._bound(recall, num_thresholds, class_id, name, dtype)
        self.recall = recall


class RecallAtPrecisionSpec(TradeOffSpec):
    _rates = ("precision", "recall")

    def __init__(
        self,
        precision: float,
        num_thresholds: int = 200,
        class_id: int | None = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        self._bound(precision, num_thresholds, class_id, name, dtype)
        self.precision = precision


class AUCSpec(OutcomesSpec):
    def __init__(
        self,
        num_thresholds: int = 200,
        curve: str = "ROC",
        summation_method: str = "interpolation",
        name: str | None = None,
        dtype: Any = None,
        thresholds: Sequence[float] | None = None,
        multi_label: bool = False,
        num_labels: int | None = None,
        label_weights: Any = None,
        from_logits: bool = False,
    ) -> None:
        super().__init__(name, dtype)
        self.curve, self.summation_method = curve.upper(), summation_method.lower()
        if self.curve not in ("ROC", "PR"):
            raise NotImplementedError(f"AUC is ported for the curves ROC and PR, not {curve!r}")
        if self.summation_method not in ("interpolation", "minoring", "majoring") or num_thresholds < 2:
            raise ValueError(f"AUC cannot sum by {summation_method!r} over {num_thresholds} thresholds")
        inner = np.linspace(0, 1, num_thresholds)[1:-1] if thresholds is None else sorted(thresholds)
        self._given = {"thresholds": thresholds}
        self._set_thresholds([-epsilon(), *inner, 1 + epsilon()])
        self.num_thresholds = len(self.thresholds)
        self.multi_label, self.num_labels = multi_label, num_labels
        self.label_weights, self.from_logits = label_weights, from_logits
        if not multi_label:
            self._create()
        elif num_labels:
            self._create(num_labels)


class IoUSpec(MetricLogic):
    threshold: float | None = None

    def __init__(
        self,
        num_classes: int,
        target_class_ids: Sequence[int],
        name: str | None = None,
        dtype: Any = None,
        ignore_class: int | None = None,
        sparse_y_true: bool = True,
        sparse_y_pred: bool = True,
        axis: int = -1,
    ) -> None:
        # Keras 3 counts in integers unless it is told otherwise, and so truncates sample weights.
        MetricLogic.__init__(self, name, dtype or ("int64" if is_keras3() else None))
        if max(target_class_ids) >= num_classes:
            raise ValueError(f"class {max(target_class_ids)} is not among {num_classes} classes")
        self.num_classes, self.target_class_ids = num_classes, list(target_class_ids)
        self.ignore_class, self.axis = ignore_class, axis
        self.sparse_y_true, self.sparse_y_pred = sparse_y_true, sparse_y_pred
        self.total_cm = self.add_weight("total_confusion_matrix", (num_classes, num_classes))


class MeanIoUSpec(IoUSpec):
    def __init__(
        self,
        num_classes: int,
        name: str | None = None,
        dtype: Any = None,
        ignore_class: int | None = None,
        sparse_y_true: bool = True,
        sparse_y_pred: bool = True,
        axis: int = -1,
    ) -> None:
        super().__init__(
            num_classes, range(num_classes), name, dtype, ignore_class, sparse_y_true, sparse_y_pred, axis
        )


class BinaryIoUSpec(IoUSpec):
    def __init__(
        self,
        target_class_ids: Sequence[int] = (0, 1),
        threshold: float = 0.5,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(2, target_class_ids, name, dtype)
        self.threshold = threshold


class OneHotIoUSpec(IoUSpec):
    def __init__(
        self,
        num_classes: int,
        target_class_ids: Sequence[int],
        name: str | None = None,
        dtype: Any = None,
        ignore_class: int | None = None,
        sparse_y_pred: bool = False,
        axis: int = -1,
    ) -> None:
        super().__init__(num_classes, target_class_ids, name, dtype, ignore_class, False, sparse_y_pred, axis)


class OneHotMeanIoUSpec(IoUSpec):
    def __init__(
        self,
        num_classes: int,
        name: str | None = None,
        dtype: Any = None,
        ignore_class: int | None = None,
        sparse_y_pred: bool = False,
        axis: int = -1,
    ) -> None:
        super().__init__(
            num_classes, range(num_classes), name, dtype, ignore_class, False, sparse_y_pred, axis
        )


class FBetaScoreSpec(MetricLogic):
    def __init__(
        self,
        average: str | None = None,
        beta: float = 1.0,
        threshold: float | None = None,
        name: str | None = "fbeta_score",
        dtype: Any = None,
    ) -> None:
        super().__init__(name, dtype)
        if average not in (None, "micro", "macro", "weighted"):
            raise ValueError(f"average is None, 'micro', 'macro' or 'weighted', not {average!r}")
        self.average, self.beta, self.threshold = average, beta, threshold

    def _sums(self, shape: Sequence[int]) -> list[Any]:
        """True positives, false positives, false negatives and support, created at the first batch."""
        if len(shape) != 2:
            raise ValueError(f"{self.name} needs inputs of shape (batch, classes), not {tuple(shape)}")
        if not self._state:
            for name in ("true_positives", "false_positives", "false_negatives", "intermediate_weights"):
                setattr(self, name, self.add_weight(name, () if self.average == "micro" else shape[1:]))
        return self._state[:4]


class F1ScoreSpec(FBetaScoreSpec):
    def __init__(
        self,
        average: str | None = None,
        threshold: float | None = None,
        name: str | None = "f1_score",
        dtype: Any = None,
    ) -> None:
        super().__init__(average, 1.0, threshold, name, dtype)


class R2ScoreSpec(MetricLogic):
    def __init__(
        self,
        class_aggregation: str | None = "uniform_average",
        num_regressors: int = 0,
        name: str | None = "r2_score",
        dtype: Any = None,
    ) -> None:
        super().__init__(name, dtype)
        if class_aggregation not in (None, "uniform_average", "variance_weighted_average"):
            raise ValueError(f"R2Score has no class_aggregation {class_aggregation!r}")
        self.class_aggregation, self.num_regressors = class_aggregation, num_regressors
        self.num_samples = self.add_weight("num_samples")

    def _sums(self, shape: Sequence[int]) -> list[Any]:
        """The sums of squared labels, labels, squared errors and weights, created at the first batch."""
        if len(shape) != 2:
            raise ValueError(f"{self.name} needs inputs of shape (batch, outputs), not {tuple(shape)}")
        if len(self._state) == 1:
            for name in ("squared_sum", "sum", "total_mse", "count"):
                setattr(self, name, self.add_weight(name, shape[1:]))
        return self._state[1:5]
