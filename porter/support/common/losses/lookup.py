"""Losses by name and by config."""

from __future__ import annotations

from typing import Any

from ...plain.training.identifiers import by_name, found_by
from .base import LossFunctionWrapper
from .classes import (
    BinaryCrossentropy,
    BinaryFocalCrossentropy,
    CategoricalCrossentropy,
    CategoricalFocalCrossentropy,
    CategoricalGeneralizedCrossEntropy,
    CategoricalHinge,
    CosineSimilarity,
    Dice,
    Hinge,
    Huber,
    KLDivergence,
    LogCosh,
    MeanAbsoluteError,
    MeanAbsolutePercentageError,
    MeanSquaredError,
    MeanSquaredLogarithmicError,
    Poisson,
    SparseCategoricalCrossentropy,
    SquaredHinge,
    Tversky,
)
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


def loss_functions() -> dict[str, Any]:
    return by_name(
        (
            mean_squared_error,
            mean_absolute_error,
            mean_absolute_percentage_error,
            mean_squared_logarithmic_error,
            log_cosh,
            hinge,
            squared_hinge,
            categorical_hinge,
            poisson,
            kl_divergence,
            cosine_similarity,
            huber,
            binary_crossentropy,
            categorical_crossentropy,
            sparse_categorical_crossentropy,
            binary_focal_crossentropy,
            categorical_focal_crossentropy,
            dice,
            tversky,
            categorical_generalized_cross_entropy,
        )
    )


def get_loss(identifier: Any, custom_objects: dict[str, Any] | None = None) -> Any:
    classes = by_name(
        (
            LossFunctionWrapper,
            MeanSquaredError,
            MeanAbsoluteError,
            MeanAbsolutePercentageError,
            MeanSquaredLogarithmicError,
            LogCosh,
            Hinge,
            SquaredHinge,
            CategoricalHinge,
            Poisson,
            KLDivergence,
            CosineSimilarity,
            Huber,
            BinaryCrossentropy,
            CategoricalCrossentropy,
            SparseCategoricalCrossentropy,
            BinaryFocalCrossentropy,
            CategoricalFocalCrossentropy,
            Dice,
            Tversky,
            CategoricalGeneralizedCrossEntropy,
        )
    )
    return found_by(identifier, loss_functions() | classes, "loss", custom_objects)
