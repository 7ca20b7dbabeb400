"""Every loss gives Keras 2's and Keras 3's values and gradients."""

import functools
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf
import tf_keras

KERAS = {2: tf_keras, 3: keras}
DRAW = np.random.default_rng(0)
REAL, OTHER = DRAW.normal(size=(2, 4, 3, 5)).astype("float32") * 2
CHANCE = DRAW.uniform(0.05, 0.95, (4, 3, 5)).astype("float32")
CHANCE[0, 0, :2] = 0, 1
IDS = DRAW.integers(0, 5, (4, 3))
IDS[0, 0] = 0
HOT = np.eye(5, dtype="float32")[IDS]
WEIGHTS = DRAW.uniform(0, 2, (4, 3)).astype("float32")
MASK = WEIGHTS > 0.7
TENSORFLOW = SimpleNamespace(tensor=tf.constant, GradientTape=tf.GradientTape, array=np.asarray)

BOTH = [
    *((name, {}, OTHER, REAL) for name in ("MeanSquaredError", "MeanAbsoluteError", "LogCosh", "Hinge")),
    ("MeanSquaredError", {}, IDS[:, 0], REAL[:, 0, :1]),
    ("MeanSquaredError", {"reduction": "none"}, IDS[:, :1], REAL[:, 0, 0]),
    ("MeanAbsoluteError", {"reduction": "sum"}, IDS, REAL[..., :1]),
    ("MeanAbsolutePercentageError", {}, OTHER, REAL),
    ("MeanSquaredLogarithmicError", {}, OTHER, REAL),
    ("Huber", {"delta": 2.0}, OTHER, REAL),
    ("CosineSimilarity", {"axis": 1}, OTHER, REAL),
    *((name, {}, HOT, REAL) for name in ("Hinge", "SquaredHinge", "CategoricalHinge")),
    *((name, {}, HOT, CHANCE) for name in ("KLDivergence", "Poisson")),
    *(
        (name, options, HOT, REAL if options.get("from_logits") else CHANCE)
        for name in ("Binary", "Categorical", "BinaryFocal", "CategoricalFocal")
        for name in [name + "Crossentropy"]
        for options in ({}, {"from_logits": True, "label_smoothing": 0.2}, {"axis": 1, "reduction": "none"})
    ),
    ("BinaryFocalCrossentropy", {"apply_class_balancing": True, "gamma": 1.5}, HOT, CHANCE),
    ("SparseCategoricalCrossentropy", {}, IDS, CHANCE),
    ("SparseCategoricalCrossentropy", {"from_logits": True}, IDS[..., None].astype("float32"), REAL * 40),
    ("SparseCategoricalCrossentropy", {"ignore_class": -1}, IDS - 1, CHANCE),
]
KERAS_3 = [
    ("Dice", {}, HOT, CHANCE),
    ("Tversky", {"alpha": 0.3, "axis": (1, 2)}, HOT, CHANCE),
    ("CategoricalGeneralizedCrossEntropy", {"q": 0.3}, IDS, CHANCE + 0.01),
    ("SparseCategoricalCrossentropy", {"label_smoothing": 0.1}, IDS, CHANCE),
    ("MeanSquaredError", {"reduction": "mean_with_sample_weight"}, OTHER, REAL),
    ("MeanSquaredError", {"reduction": None}, OTHER, REAL),
]
CASES = [(version, *case) for version in (2, 3) for case in BOTH] + [(3, *case) for case in KERAS_3]


def measure(side, loss, y_true, y_pred, weights=None, **attributes):
    y_pred = side.tensor(y_pred)
    with side.GradientTape() as tape:
        tape.watch(y_pred)
        output = y_pred * 1
        for name, make in attributes.items():
            setattr(output, name, make(side, y_pred))
        value = loss(side.tensor(y_true), output, *([] if weights is None else [side.tensor(weights)]))
    return [side.array(value), side.array(tape.gradient(value, y_pred))]


def variants(side, loss, y_true, y_pred):
    found = measure(side, loss, y_true, y_pred) + measure(side, loss, y_true, y_pred, np.float32(0.5))
    if y_pred.shape == REAL.shape and loss.get_config().get("axis", -1) == -1:
        found += measure(side, loss, y_true, y_pred, WEIGHTS[:, :1])
        found += measure(side, loss, y_true, y_pred, WEIGHTS, _keras_mask=lambda side, _: side.tensor(MASK))
    return found


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=3e-5, atol=3e-6, strict=True)


@functools.cache
def expected(place):
    version, name, options, y_true, y_pred = CASES[place]
    loss = getattr(KERAS[version].losses, name)(**options)
    return loss.name, variants(TENSORFLOW, loss, y_true, y_pred)


@pytest.mark.parametrize("place", range(len(CASES)), ids=[f"{c[0]}-{c[1]}-{'-'.join(c[2])}" for c in CASES])
def test_classes_match_keras(place, side, written_for):
    version, name, options, y_true, y_pred = CASES[place]
    written_for(version, 16)
    loss = getattr(side.load("losses.classes"), name)(**options)
    loss = side.load("losses.lookup").get_loss({"class_name": name, "config": loss.get_config()})
    assert loss.name == expected(place)[0]
    assert_same(variants(side, loss, y_true, y_pred), expected(place)[1])


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("name", "y_true"),
    [("categorical_crossentropy", HOT), ("sparse_categorical_crossentropy", IDS), ("bce", HOT)],
)
def test_the_logits_of_a_keras_activation_are_used(name, y_true, version, side, written_for):
    written_for(version, 16)
    hidden = {"_keras_logits": lambda _, y: y * 60}
    found = measure(side, side.load("losses.lookup").get_loss(name), y_true, CHANCE, **hidden)
    assert_same(found, measure(TENSORFLOW, KERAS[version].losses.get(name), y_true, CHANCE, **hidden))


@pytest.mark.parametrize("version", [2, 3])
def test_a_vector_against_a_column(version, side, written_for):
    written_for(version, 16)
    labels, column, lookup = OTHER[:, 0, 0].astype("float64"), REAL[:, 0, :1], side.load("losses.lookup")
    for name in ("MSE", "MeanSquaredError"):
        theirs = KERAS[version].losses.get(name)(labels, tf.constant(column))
        assert_same([side.array(lookup.get_loss(name)(labels, side.tensor(column)))], [theirs.numpy()])


@pytest.mark.parametrize("version", [2, 3])
def test_a_subclass(version, side, written_for):
    written_for(version, 16)

    def cubic(base):
        return type("Cubic", (base,), {"call": lambda self, y_true, y_pred: (y_true - y_pred) ** 3})(
            reduction="sum"
        )

    found = measure(side, cubic(side.load("losses.base").Loss), OTHER, REAL, WEIGHTS[..., None])
    assert_same(
        found, measure(TENSORFLOW, cubic(KERAS[version].losses.Loss), OTHER, REAL, WEIGHTS[..., None])
    )


def test_bad_input_is_refused(side):
    get_loss = side.load("losses.lookup").get_loss
    with pytest.raises(ValueError, match="unknown loss 'nope'"):
        get_loss("nope")
    with pytest.raises(ValueError, match="do not fit"):
        get_loss("categorical_crossentropy")(IDS[..., None], CHANCE)
    with pytest.raises(ValueError, match="reduction"):
        side.load("losses.classes").Huber(reduction="median")
