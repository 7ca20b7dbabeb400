"""Metrics by name and by config."""

from __future__ import annotations

from typing import Any

from porter.support.plain.keras.settings import snake_case
from porter.support.plain.training.identifiers import by_name, found_by

from ...registry import api
from ..losses.functions import cosine_proximity
from ..losses.lookup import loss_functions
from .accuracy import (
    Accuracy,
    BinaryAccuracy,
    CategoricalAccuracy,
    SparseCategoricalAccuracy,
    SparseTopKCategoricalAccuracy,
    TopKCategoricalAccuracy,
)
from .base import Mean, MeanMetricWrapper, MeanRelativeError, MeanTensor, RootMeanSquaredError, Sum
from .errors import (
    BinaryCrossentropyMetric,
    CategoricalCrossentropyMetric,
    CategoricalHingeMetric,
    CosineSimilarityMetric,
    HingeMetric,
    KLDivergenceMetric,
    LogCoshError,
    MeanAbsoluteErrorMetric,
    MeanAbsolutePercentageErrorMetric,
    MeanSquaredErrorMetric,
    MeanSquaredLogarithmicErrorMetric,
    PoissonMetric,
    SparseCategoricalCrossentropyMetric,
    SquaredHingeMetric,
)
from .matches import (
    accuracy,
    binary_accuracy,
    categorical_accuracy,
    sparse_categorical_accuracy,
    sparse_top_k_categorical_accuracy,
    top_k_categorical_accuracy,
)
from .outcomes import (
    AUC,
    FalseNegatives,
    FalsePositives,
    Precision,
    PrecisionAtRecall,
    Recall,
    RecallAtPrecision,
    SensitivityAtSpecificity,
    SpecificityAtSensitivity,
    TrueNegatives,
    TruePositives,
)
from .scores import BinaryIoU, F1Score, FBetaScore, IoU, MeanIoU, OneHotIoU, OneHotMeanIoU, R2Score


@api("tf.keras.metrics.get")
def get_metric(identifier: Any, custom_objects: dict[str, Any] | None = None) -> Any:
    classes = by_name(
        (
            Accuracy,
            BinaryAccuracy,
            CategoricalAccuracy,
            SparseCategoricalAccuracy,
            TopKCategoricalAccuracy,
            SparseTopKCategoricalAccuracy,
            MeanSquaredErrorMetric,
            MeanAbsoluteErrorMetric,
            MeanAbsolutePercentageErrorMetric,
            MeanSquaredLogarithmicErrorMetric,
            HingeMetric,
            SquaredHingeMetric,
            CategoricalHingeMetric,
            PoissonMetric,
            KLDivergenceMetric,
            BinaryCrossentropyMetric,
            CategoricalCrossentropyMetric,
            SparseCategoricalCrossentropyMetric,
            CosineSimilarityMetric,
            LogCoshError,
            Mean,
            Sum,
            MeanMetricWrapper,
            MeanRelativeError,
            MeanTensor,
            RootMeanSquaredError,
            TruePositives,
            TrueNegatives,
            FalsePositives,
            FalseNegatives,
            SensitivityAtSpecificity,
            SpecificityAtSensitivity,
            PrecisionAtRecall,
            RecallAtPrecision,
            Precision,
            Recall,
            AUC,
            IoU,
            MeanIoU,
            BinaryIoU,
            OneHotIoU,
            OneHotMeanIoU,
            FBetaScore,
            F1Score,
            R2Score,
        )
    )
    functions = by_name(
        (
            accuracy,
            binary_accuracy,
            categorical_accuracy,
            sparse_categorical_accuracy,
            top_k_categorical_accuracy,
            sparse_top_k_categorical_accuracy,
        )
    )
    cosines = dict.fromkeys(("cosine_similarity", "cosine_proximity"), cosine_proximity)
    known = {snake_case(name): kind for name, kind in classes.items()} | classes | functions
    return found_by(identifier, known | loss_functions() | cosines, "metric", custom_objects)
