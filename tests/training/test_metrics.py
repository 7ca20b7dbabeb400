"""Every metric gives Keras 2's and Keras 3's results over several batches."""

import functools
import re

import keras
import numpy as np
import pytest
import tensorflow as tf
import tf_keras

KERAS = {2: tf_keras, 3: keras}
DRAW = np.random.default_rng(1)
REAL, OTHER = DRAW.normal(size=(2, 24, 4)).astype("float32")
# Round predictions tie with each other and with thresholds.
CHANCE = DRAW.integers(0, 11, (24, 4)).astype("float32") / 10
IDS, GUESSES = DRAW.integers(0, 4, (2, 24))
HOT = np.eye(4, dtype="float32")[IDS]
BITS = (DRAW.uniform(size=(24, 4)) < CHANCE).astype("float32")
WEIGHTS = DRAW.uniform(0, 3, 24).astype("float32")

LOSS_LIKE = "MeanSquaredError MeanAbsoluteError MeanAbsolutePercentageError MeanSquaredLogarithmicError Hinge"
LOSS_LIKE += " SquaredHinge CategoricalHinge LogCoshError CosineSimilarity RootMeanSquaredError R2Score"
BINARY = "BinaryAccuracy TruePositives TrueNegatives FalsePositives FalseNegatives Precision Recall AUC"
BINARY += " BinaryCrossentropy KLDivergence Poisson F1Score"
TRADE_OFFS = "SensitivityAtSpecificity SpecificityAtSensitivity PrecisionAtRecall RecallAtPrecision"
BOTH = [
    *(
        (name, (), {}, (values,))
        for name in ("Mean", "Sum")
        for values in (REAL, IDS, REAL.reshape(24, 2, 2))
    ),
    *((name, (), {}, (OTHER, REAL)) for name in LOSS_LIKE.split()),
    *((name, (), {}, (BITS, CHANCE)) for name in BINARY.split()),
    *((name, (), {}, (BITS[:, 0], CHANCE[:, :1])) for name in ("BinaryAccuracy", "Accuracy")),
    *((name, (0.6, 11), {}, (BITS, CHANCE)) for name in TRADE_OFFS.split()),
    ("Accuracy", (), {}, (IDS, GUESSES)),
    ("BinaryAccuracy", (), {"threshold": 0.0}, (BITS, REAL)),
    ("CategoricalAccuracy", (), {}, (HOT, CHANCE)),
    ("SparseCategoricalAccuracy", (), {}, (IDS, CHANCE)),
    ("SparseCategoricalAccuracy", (), {}, (IDS[:, None], CHANCE)),
    ("TopKCategoricalAccuracy", (2,), {}, (HOT, CHANCE)),
    ("SparseTopKCategoricalAccuracy", (2,), {}, (IDS[:, None], CHANCE)),
    ("CategoricalCrossentropy", (), {"from_logits": True, "label_smoothing": 0.1}, (HOT, REAL)),
    ("SparseCategoricalCrossentropy", (), {"ignore_class": 2}, (IDS, CHANCE)),
    ("TruePositives", ([0.7, 0.2],), {}, (BITS, CHANCE)),
    ("Precision", (), {"top_k": 2}, (BITS, CHANCE)),
    ("Recall", ([0.0, 0.5, 1.0],), {"class_id": 1}, (BITS, CHANCE)),
    ("AUC", (11, "PR"), {}, (BITS, CHANCE)),
    ("AUC", (7, "PR", "minoring"), {"from_logits": True}, (BITS, REAL)),
    ("AUC", (), {"thresholds": [0.6, 0.1], "summation_method": "majoring"}, (BITS, CHANCE)),
    ("AUC", (), {"multi_label": True, "label_weights": [1, 2, 3, 4]}, (BITS, CHANCE)),
    ("AUC", (), {"label_weights": [1, 2, 3, 4]}, (BITS, CHANCE)),
    ("MeanIoU", (5,), {"ignore_class": 1}, (IDS, GUESSES)),
    ("IoU", (4, [0, 2]), {"sparse_y_pred": False}, (IDS, CHANCE)),
    ("BinaryIoU", (), {"threshold": 0.3}, (BITS[:, 0], CHANCE[:, 0])),
    ("OneHotIoU", (4, [1]), {}, (HOT, CHANCE)),
    ("OneHotMeanIoU", (4,), {}, (HOT, CHANCE)),
    *(("FBetaScore", (average, 2.0, 0.5), {}, (BITS, CHANCE)) for average in ("micro", "macro", "weighted")),
    ("R2Score", ("variance_weighted_average", 2), {}, (OTHER, REAL)),
]
KERAS_2 = [
    ("MeanTensor", (), {}, (REAL,)),
    ("MeanRelativeError", (WEIGHTS[:12],), {}, (OTHER[:, 0], REAL[:, 0])),
]
CASES = [(version, *case) for version in (2, 3) for case in BOTH] + [(2, *case) for case in KERAS_2]
CASES += [(3, name, (), {}, (BITS[:, 0], CHANCE[:, :1])) for name in ("AUC", "MeanSquaredError")]


def results(metric, convert, inputs, by_row):
    """The result after a plain batch, after a weighted one, and after a reset."""
    first, second = ([convert(values[part]) for values in inputs] for part in (slice(12), slice(12, 24)))
    yield metric(*first)
    yield metric(*second, sample_weight=convert(WEIGHTS[12:, None] if by_row else WEIGHTS[12:]))
    metric.reset_state()
    yield metric(*second)


def needs_a_column(name, inputs):
    return inputs[0].ndim == 2 and bool(re.search("AUC|Precision|Recall|True|False|Sensitivity", name))


@functools.cache
def expected(place):
    version, name, arguments, options, inputs = CASES[place]
    metric = getattr(KERAS[version].metrics, name)(*arguments, **options)
    convert = (lambda values: values) if "IoU" in name else tf.constant
    return metric.name, [
        np.array(value) for value in results(metric, convert, inputs, needs_a_column(name, inputs))
    ]


@pytest.mark.filterwarnings("ignore:You are passing weight")
@pytest.mark.parametrize("place", range(len(CASES)), ids=[f"{c[0]}-{c[1]}-{'-'.join(c[3])}" for c in CASES])
def test_metrics_match_keras(place, side, written_for):
    version, name, arguments, options, inputs = CASES[place]
    written_for(version, 16)
    lookup = vars(side.load("metrics.lookup"))
    metric = (lookup.get(name + "Metric") or lookup[name])(*arguments, **options)
    metric = lookup["get_metric"]({"class_name": name, "config": metric.get_config()})
    title, values = expected(place)
    assert metric.name.rstrip("_0123456789") == title.rstrip("_0123456789")
    for ours, theirs in zip(results(metric, side.tensor, inputs, needs_a_column(name, inputs)), values):
        np.testing.assert_allclose(side.array(ours), theirs, rtol=2e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("version", [2, 3])
def test_functions_match_keras(version, side, written_for):
    written_for(version, 16)
    labels = {"binary": BITS, "categorical": HOT, "sparse_categorical": IDS, "top_k_categorical": HOT}
    for kind, y_true in (labels | {"sparse_top_k_categorical": IDS}).items():
        found = side.load("metrics.lookup").get_metric(kind + "_accuracy")(y_true, CHANCE)
        theirs = getattr(KERAS[version].metrics, kind + "_accuracy")(y_true, CHANCE)
        np.testing.assert_array_equal(side.array(found), theirs.numpy(), strict=True)


def test_a_subclass_with_the_old_reset_and_an_inner_metric(side):
    base = side.load("metrics.base")

    class Largest(base.Metric):
        def __init__(self):
            super().__init__()
            self.last, self.mean, self.resets = self.add_weight("last", initializer="zeros"), base.Mean(), 0

        def update_state(self, value):
            side.assign(self.last, value)
            self.mean(value)

        def result(self):
            return self.last + self.mean.result()

        def reset_states(self):
            self.resets += 1
            super().reset_states()

    metric = Largest()
    metric(2.0)
    assert side.array(metric(4.0)) == 7
    metric.reset_state()
    assert (side.array(metric.result()), metric.resets, len(metric.variables)) == (0, 1, 3)


@pytest.mark.parametrize("side", ["torch", "paddle"], indirect=True)
def test_a_metric_keeps_no_history_and_its_result_is_a_copy(side):
    w = side.variable([1.0, 3.0])
    base = side.load("metrics.base")
    for metric in (base.Mean(), base.Sum(), type("Own", (base.Sum,), {"result": lambda self: self.total})()):
        first = metric(w * w)
        metric(w)
        assert not any(value.requires_grad for value in (first, *metric.variables))
        assert side.array(first) in (5, 10)
