"""Initializers, regularizers, constraints and activations against real Keras 2 and 3."""

import numpy as np
import pytest
import yaml

from porter.locations import MAPPINGS
from porter.support.plain.keras.identifiers import serialize_object
from porter.support.plain.streams import stateless
from tests.keras.layer_sides import PORTED, assert_same, ported_side, real_side, use_version


def rows(kind):
    table = yaml.safe_load((MAPPINGS / "keras" / f"{kind}.yaml").read_text("utf-8"))
    return {name: row for name, row in table.items() if isinstance(row, dict) and "support" in row}


def counterpart(side, row):
    module, name = row["support"].partition(" as ")[0].split(".")[1:]
    return getattr(side.module(module), name)


def value_and_gradient(side, function, values):
    x, results = side.tensor(values), []

    def total():
        results.append(function(x))
        factors = np.random.default_rng(0).uniform(-1, 1, tuple(results[0].shape)).astype("float32")
        return side.total(results[0] * side.tensor(factors))

    (gradient,) = side.gradients(total, [x])
    return [side.numpy(results[0]), side.numpy(gradient)]


KINKS = np.array([[-70, -3, -2.5, -1, -0.5, 0, 0.3, 0.5], [1, 1.2, 2.5, 3, 6, 7, 25, -0.2]], "float32")
SMOOTH = np.random.default_rng(0).uniform(-2, 2, (3, 4)).astype("float32")
ACTIVATIONS = [
    name.rpartition(".")[2]
    for name in rows("activations")
    if not name.endswith(("get", "serialize", "threshold"))
]
ONLY_KERAS_3 = {
    "celu",
    "glu",
    "hard_shrink",
    "hard_silu",
    "hard_tanh",
    "log_sigmoid",
    "soft_shrink",
    "sparse_plus",
    "sparse_sigmoid",
    "sparsemax",
    "squareplus",
    "tanh_shrink",
}


@pytest.mark.parametrize(
    ("version", "name"),
    [
        (version, name)
        for name in ACTIVATIONS
        for version in (2, 3)
        if version == 3 or name not in ONLY_KERAS_3
    ],
)
def test_activation_by_name(monkeypatch, version, name):
    use_version(monkeypatch, version)
    real = real_side(version)
    # At 0, Keras's celu has slope 2: both of its branches take the tie.
    for values in (SMOOTH, KINKS + 0.01 if name in ("celu", "sparsemax") else KINKS):
        wanted = value_and_gradient(real, real.module("activations").get(name), values)
        for side in map(ported_side, PORTED):
            assert_same(
                value_and_gradient(side, side.module("activations").get_activation(name), values),
                wanted,
                name,
            )


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("activations", "relu(x, 0.2, 1.5, 0.3)"),
        ("activations", "relu(x, negative_slope=0.1, max_value=6)"),
        ("activations", "elu(x, 0.3)"),
        ("activations", "celu(x, 0.3)"),
        ("activations", "gelu(x, True)"),
        ("activations", "softmax(x, 0)"),
        ("activations", "sparsemax(x, 0)"),
        ("activations", "threshold(x, 0.5, 2.0)"),
        ("activations", "leaky_relu(x, 0.4)"),
        ("activations", "hard_shrink(x, 1.0)"),
        ("activations", "soft_shrink(x, 1.0)"),
        ("regularizers", "L1(0.2)(x)"),
        ("regularizers", "L2()(x)"),
        ("regularizers", "L1L2(0.1, 0.3)(x)"),
        ("regularizers", "l1_l2(l1=0.1)(x)"),
        ("regularizers", "OrthogonalRegularizer()(x)"),
        ("regularizers", "OrthogonalRegularizer(0.5, 'columns')(x)"),
        ("constraints", "MaxNorm()(x)"),
        ("constraints", "MaxNorm(1.0, [0, 1])(x)"),
        ("constraints", "NonNeg()(x)"),
        ("constraints", "UnitNorm(1)(x)"),
        ("constraints", "MinMaxNorm(1.5, 2.0, 0.7)(x)"),
    ],
)
def test_arguments(monkeypatch, kind, code):
    def run(side):
        return value_and_gradient(side, lambda x: eval(code, {**vars(side.module(kind)), "x": x}), SMOOTH)

    for version in (3,) if kind == "activations" else (2, 3):
        use_version(monkeypatch, version)
        for name in PORTED:
            assert_same(run(ported_side(name)), run(real_side(version)), name)


@pytest.mark.parametrize("name", PORTED)
@pytest.mark.parametrize("activation", ["softmax", "sigmoid"])
def test_logits_stay_with_the_probabilities(name, activation):
    side = ported_side(name)
    result = side.module("activations").get_activation(activation)(side.tensor(SMOOTH))
    assert_same(side.numpy(result._keras_logits), SMOOTH, name)


SHAPE = (3, 2, 40, 60)
INITIALIZERS = [
    (name, "()") for name in rows("initializers") if not name.endswith(("get", "serialize", ".Initializer"))
] + [
    ("tf.keras.initializers.Constant", "(np.arange(60.0))"),
    ("tf.keras.initializers.RandomNormal", "(1.0, 0.5)"),
    ("tf.keras.initializers.VarianceScaling", "(2.0, 'fan_out', 'untruncated_normal')"),
    ("tf.keras.initializers.HeNormal", "(input_axes=[0], output_axes=[3])"),
    ("tf.keras.initializers.Orthogonal", "(2.0)"),
    ("tf.compat.v1.truncated_normal_initializer", "(1.0, 0.1, dtype='float64')"),
    ("tf.compat.v1.variance_scaling_initializer", "(3.0, 'fan_avg', 'normal')"),
    ("tf.compat.v1.uniform_unit_scaling_initializer", "(1.43)"),
]


@pytest.mark.parametrize(("name", "arguments"), INITIALIZERS)
def test_initializer(monkeypatch, name, arguments):
    """Fixed values are equal. Random ones have Keras's quantiles, and repeat where Keras's do."""
    import keras
    import tensorflow as tf

    use_version(monkeypatch, 3)
    keras.utils.set_random_seed(0)
    shape = SHAPE[2:] if "Identity" in name else SHAPE
    real = eval(name.replace("tf.keras", "keras") + arguments, {"tf": tf, "keras": keras, "np": np})
    wanted, again = real(shape).numpy(), real(shape).numpy()
    for side in map(ported_side, PORTED):
        initializer = eval(
            f"kind{arguments}", {"kind": counterpart(side, rows("initializers")[name]), "np": np}
        )
        with stateless(0):
            found, second = side.numpy(initializer(shape)), side.numpy(initializer(shape))
        assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
        assert np.array_equal(found, second) == np.array_equal(wanted, again)
        if not hasattr(real, "seed"):
            assert_same(found, wanted, name)
        levels = [0.02, 0.2, 0.5, 0.8, 0.98]
        np.testing.assert_allclose(
            np.quantile(found, levels), np.quantile(wanted, levels), atol=0.1 * wanted.std()
        )
        np.testing.assert_allclose(found.std(), wanted.std(), rtol=0.025)


@pytest.mark.parametrize("name", PORTED)
def test_last_constant_fills_the_rest(name):
    import tensorflow as tf

    with tf.Graph().as_default():
        wanted = tf.get_static_value(tf.compat.v1.constant_initializer([1.0, 2.0])((3, 2)))
    side = ported_side(name)
    assert_same(side.numpy(side.module("initializers_v1").ConstantV1([1.0, 2.0])((3, 2))), wanted, name)


@pytest.mark.parametrize("name", PORTED)
def test_seeds_and_orthogonality(name):
    side = ported_side(name)
    module = side.module("initializers")
    first, second, other = (side.numpy(module.Orthogonal(seed=seed)((3, 5))) for seed in (1, 1, 2))
    assert np.array_equal(first, second) and not np.array_equal(first, other)
    assert_same(first @ first.T, np.eye(3, dtype="float32"), name)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("kind", "identifier"),
    [
        ("initializer", each)
        for each in ("zeros", "one", "uniform", "normal", "he_normal", "GlorotUniform", "identity")
    ]
    + [("regularizer", each) for each in ("l1", "L2", "L1L2")]
    + [("constraint", each) for each in ("max_norm", "NonNeg", "min_max_norm")],
)
def test_names_and_configs(monkeypatch, version, kind, identifier):
    use_version(monkeypatch, version)
    real = real_side(version).module(f"{kind}s")
    saved = real.serialize(real.get(identifier))
    for side in map(ported_side, PORTED):
        module = side.module(f"{kind}s")
        for given in (identifier, saved):
            found = serialize_object(getattr(module, f"get_{kind}")(given))
            assert found["class_name"] == saved["class_name"]
            assert {key: found["config"][key] for key in saved["config"]} == pytest.approx(saved["config"])
            assert serialize_object(getattr(module, f"deserialize_{kind}")(found)) == found
