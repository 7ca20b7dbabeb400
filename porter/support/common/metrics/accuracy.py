"""The accuracy metrics."""

from __future__ import annotations

from ...plain.training.mean_specs import PlainMeanSpec, SparseTopKMeanSpec, ThresholdMeanSpec, TopKMeanSpec
from .base import MeanMetricWrapper
from .matches import (
    accuracy,
    binary_matches,
    categorical_accuracy,
    sparse_categorical_accuracy,
    sparse_top_k_categorical_accuracy,
    top_k_categorical_accuracy,
)


class Accuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(accuracy)


class BinaryAccuracy(ThresholdMeanSpec, MeanMetricWrapper):
    _function = staticmethod(binary_matches)
    _title = "binary_accuracy"


class CategoricalAccuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(categorical_accuracy)


class SparseCategoricalAccuracy(PlainMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_categorical_accuracy)


class TopKCategoricalAccuracy(TopKMeanSpec, MeanMetricWrapper):
    _function = staticmethod(top_k_categorical_accuracy)


class SparseTopKCategoricalAccuracy(SparseTopKMeanSpec, MeanMetricWrapper):
    _function = staticmethod(sparse_top_k_categorical_accuracy)
