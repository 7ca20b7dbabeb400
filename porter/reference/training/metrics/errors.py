"""The metrics that are the mean of a loss."""

from __future__ import annotations

from porter.support.plain.keras.settings import is_keras3
from porter.support.plain.training.mean_specs import (
    CosineMeanSpec,
    CrossentropyMeanSpec,
    PlainMeanSpec,
    SparseCrossentropyMeanSpec,
)

from ...registry import api
from ..losses.functions import (
    binary_crossentropy,
    categorical_crossentropy,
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
    sparse_categorical_crossentropy,
    squared_hinge,
)
from .base import MeanMetricWrapper


@api("tf.keras.metrics.MeanSquaredError")
class MeanSquaredErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_squared_error)
    saved_as = "MeanSquaredError"


@api("tf.keras.metrics.MeanAbsoluteError")
class MeanAbsoluteErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_absolute_error)
    saved_as = "MeanAbsoluteError"


@api("tf.keras.metrics.MeanAbsolutePercentageError")
class MeanAbsolutePercentageErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_absolute_percentage_error)
    saved_as = "MeanAbsolutePercentageError"


@api("tf.keras.metrics.MeanSquaredLogarithmicError")
class MeanSquaredLogarithmicErrorMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(mean_squared_logarithmic_error)
    saved_as = "MeanSquaredLogarithmicError"


@api("tf.keras.metrics.Hinge")
class HingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(hinge)
    saved_as = "Hinge"


@api("tf.keras.metrics.SquaredHinge")
class SquaredHingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(squared_hinge)
    saved_as = "SquaredHinge"


@api("tf.keras.metrics.CategoricalHinge")
class CategoricalHingeMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_hinge)
    saved_as = "CategoricalHinge"


@api("tf.keras.metrics.Poisson")
class PoissonMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(poisson)
    saved_as = "Poisson"


@api("tf.keras.metrics.KLDivergence")
class KLDivergenceMetric(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(kl_divergence)
    saved_as = "KLDivergence"

    @property
    def _title(self) -> str | None:  # type: ignore[override]
        return None if is_keras3() else "kullback_leibler_divergence"


@api("tf.keras.metrics.BinaryCrossentropy")
class BinaryCrossentropyMetric(CrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(binary_crossentropy)
    saved_as = "BinaryCrossentropy"


@api("tf.keras.metrics.CategoricalCrossentropy")
class CategoricalCrossentropyMetric(CrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_crossentropy)
    saved_as = "CategoricalCrossentropy"


@api("tf.keras.metrics.SparseCategoricalCrossentropy")
class SparseCategoricalCrossentropyMetric(SparseCrossentropyMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_categorical_crossentropy)
    saved_as = "SparseCategoricalCrossentropy"


@api("tf.keras.metrics.CosineSimilarity")
class CosineSimilarityMetric(CosineMeanSpec, MeanMetricWrapper):
    _function = staticmethod(cosine_proximity)
    _title = "cosine_similarity"
    saved_as = "CosineSimilarity"


@api("tf.keras.metrics.LogCoshError")
class LogCoshError(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(log_cosh)
    _title = "logcosh"
