"""Keras's loss classes."""

from __future__ import annotations

from ...plain.training.loss_specs import (
    BinaryFocalLossSpec,
    CategoricalFocalLossSpec,
    CosineLossSpec,
    CrossentropyLossSpec,
    DiceLossSpec,
    GeneralizedLossSpec,
    HuberLossSpec,
    PlainLossSpec,
    SparseCrossentropyLossSpec,
    TverskyLossSpec,
)
from .base import LossFunctionWrapper
from .crossentropy import (
    binary_crossentropy,
    binary_focal_crossentropy,
    categorical_crossentropy,
    categorical_focal_crossentropy,
    sparse_categorical_crossentropy,
)
from .functions import (
    categorical_generalized_cross_entropy,
    categorical_hinge,
    cosine_similarity,
    dice,
    hinge,
    huber,
    kl_divergence,
    log_cosh,
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_squared_error,
    mean_squared_logarithmic_error,
    poisson,
    squared_hinge,
    tversky,
)


class MeanSquaredError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_squared_error)


class MeanAbsoluteError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_absolute_error)


class MeanAbsolutePercentageError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_absolute_percentage_error)


class MeanSquaredLogarithmicError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_squared_logarithmic_error)


class LogCosh(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(log_cosh)


class Hinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(hinge)


class SquaredHinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(squared_hinge)


class CategoricalHinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_hinge)


class Poisson(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(poisson)


class KLDivergence(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(kl_divergence)


class CosineSimilarity(CosineLossSpec, LossFunctionWrapper):
    _function = staticmethod(cosine_similarity)


class Huber(HuberLossSpec, LossFunctionWrapper):
    _function = staticmethod(huber)


class BinaryCrossentropy(CrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(binary_crossentropy)


class CategoricalCrossentropy(CrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_crossentropy)


class SparseCategoricalCrossentropy(SparseCrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(sparse_categorical_crossentropy)


class BinaryFocalCrossentropy(BinaryFocalLossSpec, LossFunctionWrapper):
    _function = staticmethod(binary_focal_crossentropy)


class CategoricalFocalCrossentropy(CategoricalFocalLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_focal_crossentropy)


class Dice(DiceLossSpec, LossFunctionWrapper):
    _function = staticmethod(dice)


class Tversky(TverskyLossSpec, LossFunctionWrapper):
    _function = staticmethod(tversky)


class CategoricalGeneralizedCrossEntropy(GeneralizedLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_generalized_cross_entropy)
