"""The accuracy metrics."""

from __future__ import annotations

from porter.support.plain.training.mean_specs import (
    PlainMeanSpec,
    SparseTopKMeanSpec,
    ThresholdMeanSpec,
    TopKMeanSpec,
)

from ...registry import api
from .base import MeanMetricWrapper
from .matches import (
    accuracy,
    binary_matches,
    categorical_accuracy,
    sparse_categorical_accuracy,
    sparse_top_k_categorical_accuracy,
    top_k_categorical_accuracy,
)


@api("tf.keras.metrics.Accuracy")
class Accuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(accuracy)


@api("tf.keras.metrics.BinaryAccuracy")
class BinaryAccuracy(ThresholdMeanSpec, MeanMetricWrapper):
    _function = staticmethod(binary_matches)
    _title = "binary_accuracy"


@api("tf.keras.metrics.CategoricalAccuracy")
class CategoricalAccuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_accuracy)


@api("tf.keras.metrics.SparseCategoricalAccuracy")
class SparseCategoricalAccuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_categorical_accuracy)


@api("tf.keras.metrics.TopKCategoricalAccuracy")
class TopKCategoricalAccuracy(TopKMeanSpec, MeanMetricWrapper):
    _function = staticmethod(top_k_categorical_accuracy)


@api("tf.keras.metrics.SparseTopKCategoricalAccuracy")
class SparseTopKCategoricalAccuracy(SparseTopKMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_top_k_categorical_accuracy)
