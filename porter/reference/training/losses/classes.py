"""Keras's loss classes."""

from __future__ import annotations

from porter.support.plain.training.loss_specs import (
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

from ...registry import api
from .base import LossFunctionWrapper
from .functions import (
    binary_crossentropy,
    binary_focal_crossentropy,
    categorical_crossentropy,
    categorical_focal_crossentropy,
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
    sparse_categorical_crossentropy,
    squared_hinge,
    tversky,
)


@api("tf.keras.losses.MeanSquaredError")
class MeanSquaredError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_squared_error)


@api("tf.keras.losses.MeanAbsoluteError")
class MeanAbsoluteError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_absolute_error)


@api("tf.keras.losses.MeanAbsolutePercentageError")
class MeanAbsolutePercentageError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_absolute_percentage_error)


@api("tf.keras.losses.MeanSquaredLogarithmicError")
class MeanSquaredLogarithmicError(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(mean_squared_logarithmic_error)


@api("tf.keras.losses.LogCosh")
class LogCosh(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(log_cosh)


@api("tf.keras.losses.Hinge")
class Hinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(hinge)


@api("tf.keras.losses.SquaredHinge")
class SquaredHinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(squared_hinge)


@api("tf.keras.losses.CategoricalHinge")
class CategoricalHinge(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_hinge)


@api("tf.keras.losses.Poisson")
class Poisson(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(poisson)


@api("tf.keras.losses.KLDivergence")
class KLDivergence(PlainLossSpec, LossFunctionWrapper):
    _function = staticmethod(kl_divergence)


@api("tf.keras.losses.CosineSimilarity")
class CosineSimilarity(CosineLossSpec, LossFunctionWrapper):
    _function = staticmethod(cosine_similarity)


@api("tf.keras.losses.Huber")
class Huber(HuberLossSpec, LossFunctionWrapper):
    _function = staticmethod(huber)


@api("tf.keras.losses.BinaryCrossentropy")
class BinaryCrossentropy(CrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(binary_crossentropy)


@api("tf.keras.losses.CategoricalCrossentropy")
class CategoricalCrossentropy(CrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_crossentropy)


@api("tf.keras.losses.SparseCategoricalCrossentropy")
class SparseCategoricalCrossentropy(SparseCrossentropyLossSpec, LossFunctionWrapper):
    _function = staticmethod(sparse_categorical_crossentropy)


@api("tf.keras.losses.BinaryFocalCrossentropy")
class BinaryFocalCrossentropy(BinaryFocalLossSpec, LossFunctionWrapper):
    _function = staticmethod(binary_focal_crossentropy)


@api("tf.keras.losses.CategoricalFocalCrossentropy")
class CategoricalFocalCrossentropy(CategoricalFocalLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_focal_crossentropy)


@api("tf.keras.losses.Dice")
class Dice(DiceLossSpec, LossFunctionWrapper):
    _function = staticmethod(dice)


@api("tf.keras.losses.Tversky")
class Tversky(TverskyLossSpec, LossFunctionWrapper):
    _function = staticmethod(tversky)


@api("tf.keras.losses.CategoricalGeneralizedCrossEntropy")
class CategoricalGeneralizedCrossEntropy(GeneralizedLossSpec, LossFunctionWrapper):
    _function = staticmethod(categorical_generalized_cross_entropy)
