"""The metrics that are the mean of a loss."""

from __future__ import annotations

from ...plain.keras.settings import is_keras3
from ...plain.training.mean_specs import (
    CosineMeanSpec,
    CrossentropyMeanSpec,
    PlainMeanSpec,
    SparseCrossentropyMeanSpec,
)
from ..losses.crossentropy import (
    binary_crossentropy,
    categorical_crossentropy,
    sparse_categorical_crossentropy,
)
from ..losses.functions import (
    categorical_hinge,
    cosine_proximity,
    hinge,
    kl_divergence,
    log_cosh,
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_squared_error,
    mean_squared_logarithmic_error,
    poisson,
    squared_hinge,
)
from .base import MeanMetricWrapper


class MeanSquaredErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_squared_error)
    saved_as = "MeanSquaredError"


class MeanAbsoluteErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_absolute_error)
    saved_as = "MeanAbsoluteError"


class MeanAbsolutePercentageErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_absolute_percentage_error)
    saved_as = "MeanAbsolutePercentageError"


class MeanSquaredLogarithmicErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_squared_logarithmic_error)
    saved_as = "MeanSquaredLogarithmicError"


class HingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(hinge)
    saved_as = "Hinge"


class SquaredHingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(squared_hinge)
    saved_as = "SquaredHinge"


class CategoricalHingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_hinge)
    saved_as = "CategoricalHinge"


class PoissonMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(poisson)
    saved_as = "Poisson"


class KLDivergenceMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(kl_divergence)
    saved_as = "KLDivergence"

    @property
    def _title(self) -> str | None:  # type: ignore[override]
        return None if is_keras3() else "kullback_leibler_divergence"


class BinaryCrossentropyMetric(CrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(binary_crossentropy)
    saved_as = "BinaryCrossentropy"


class CategoricalCrossentropyMetric(CrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_crossentropy)
    saved_as = "CategoricalCrossentropy"


class SparseCategoricalCrossentropyMetric(SparseCrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_categorical_crossentropy)
    saved_as = "SparseCategoricalCrossentropy"


class CosineSimilarityMetric(CosineMeanSpec, MeanMetricWrapper):
    _function = staticmethod(cosine_proximity)
    _title = "cosine_similarity"
    saved_as = "CosineSimilarity"


class LogCoshError(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(log_cosh)
    _title = "logcosh"
