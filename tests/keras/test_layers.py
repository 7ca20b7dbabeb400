"""Every built-in layer against real Keras 2 and 3, on both targets and the reference."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from porter.locations import MAPPINGS
from porter.support.plain import dialect, nest
from porter.support.plain.streams import drawing_from
from tests.keras.layer_sides import PORTED, assert_same, ported_side, real_side, use_version

HERE = Path(__file__).parent

TEXTS = np.array(["The cat sat on the mat.", "A dog, a cat!", "the dog sat"])
_LINES = [
    line.split(" | ") for line in (HERE / "layer_cases.txt").read_text("utf-8").splitlines() if " | " in line
]
CASES = [(int(version), layer, call) for versions, layer, call in _LINES for version in versions.strip()]


class Inputs:
    """The names that a case may use. Float inputs are noted, to be differentiated."""

    def __init__(self, side):
        self.side, self.random, self.sources = side, np.random.default_rng(0), []

    def sample(self, *shape):
        return self.random.uniform(-2, 2, shape).astype("float32")

    def pixels(self, *shape):
        """Not differentiated: TensorFlow only approximates the gradient of a warp."""
        return self.side.tensor(self.sample(*shape))

    def given(self, values, dtype=None):
        array = np.array(values, dtype)
        value = self.side.tensor(array.astype("float32") if array.dtype == "float64" else array)
        if array.dtype.kind == "f":
            self.sources.append(value)
        return value

    def real(self, *shape):
        return self.given(self.sample(*shape))

    def flags(self, *shape):
        values = self.random.random(shape) < 0.6
        values[..., 1] = True
        return self.given(values)

    def masked(self, *shape):
        value = self.real(*shape)
        value._keras_mask = self.flags(*shape[:-1])
        return value

    def ids(self, limit, *shape):
        return self.given(self.random.integers(0, limit, shape), "int32")

    def adapted(self, layer, data):
        layer.adapt(data)
        return layer

    def evaluate(self, code):
        names = {name: getattr(self, name) for name in dir(self) if not name.startswith("_")}
        return eval(
            code, {**self.side.layers, **names, "np": np, "TEXTS": TEXTS, "call": lambda *a, **k: (a, k)}
        )


def observe(side, layer_code, call_code):
    """Build a layer, give it known weights, and record two more calls."""
    layer = Inputs(side).evaluate(layer_code)
    args, kwargs = Inputs(side).evaluate(f"call({call_code})")
    layer(*args, **kwargs)
    is_layer, record = hasattr(layer, "get_weights"), {}
    has_weights = is_layer and not re.search("Lookup|TextVec|Discret", layer_code)
    if has_weights:
        record["names"] = [
            re.split("[/:]", weight.name if not hasattr(weight, "tf_name") else weight.tf_name)[
                -2 if dialect.KERAS < (3,) else -1
            ]
            for weight in layer.weights
        ]
        if "adapted" not in layer_code:
            random = np.random.default_rng(1)
            layer.set_weights(
                [
                    random.uniform(0.5 if "variance" in name else -1, 1, np.shape(value))
                    for name, value in zip(record["names"], layer.get_weights())
                ]
            )
    if "stateful" in layer_code:
        layer.reset_states()
    for turn in ("first", "second"):
        record[turn] = _one_call(side, layer, call_code, list(layer.trainable_weights) if has_weights else [])
        if not re.search("stateful|training=True", layer_code + call_code):
            break
    if has_weights:
        record["weights"] = [np.asarray(value, "float32") for value in layer.get_weights()]
    if hasattr(layer, "get_vocabulary"):
        record["vocabulary"] = layer.get_vocabulary()
    if is_layer:
        record["name"] = re.sub(r"_\d+$", "", layer.name)
    return record


def _one_call(side, layer, call_code, weights):
    inputs, record = Inputs(side), {}
    args, kwargs = inputs.evaluate(f"call({call_code})")

    def shown(value):
        return None if value is None else side.numpy(value)

    def total():
        outputs = layer(*args, **kwargs)
        flat, losses = nest.flatten(outputs), list(getattr(layer, "losses", []))
        record["container"] = type(outputs).__name__ if nest.is_nested(outputs) else None
        record["outputs"] = nest.map_structure(shown, outputs)
        record["masks"] = [shown(getattr(each, "_keras_mask", None)) for each in flat]
        record["losses"] = np.array(sum(map(shown, losses)), "float32")
        floats = [each for each in flat if shown(each).dtype.kind == "f"]
        terms = [side.total(each * side.tensor(inputs.sample(*each.shape))) for each in floats]
        return sum(terms + losses) if terms and inputs.sources + weights else None

    sources = inputs.sources + weights
    found = side.gradients(total, sources)
    record["gradients"] = [
        np.zeros(tuple(x.shape), "float32") if g is None else shown(g) for x, g in zip(sources, found)
    ]
    return record


@pytest.mark.parametrize(("version", "layer", "call"), CASES)
def test_layer(monkeypatch, version, layer, call):
    use_version(monkeypatch, version)
    wanted = observe(real_side(version), layer, call)
    for name in PORTED:
        assert_same(observe(ported_side(name), layer, call), wanted, name)


RANDOM_CASES = [
    ("Dropout(0.3)", (3, 2)),
    ("Dropout(0.5, (None, 1, 2))", (3, 2)),
    ("AlphaDropout(0.3)", (3, 2)),
    ("GaussianDropout(0.3)", (3, 2)),
    ("GaussianNoise(0.5)", (3, 2)),
    ("SpatialDropout1D(0.5)", (3, 2)),
    ("SpatialDropout2D(0.5, 'channels_first')", (2, 2, 2)),
    ("SpatialDropout3D(0.5)", (2, 1, 2, 2)),
    ("SimpleRNN(2, dropout=0.5, recurrent_dropout=0.3, return_sequences=True)", (3, 2)),
    ("LSTM(2, dropout=0.5, return_sequences=True)", (4, 1)),
    ("LSTM(2, dropout=0.5, recurrent_dropout=0.5, return_sequences=True)", (4, 1)),
    ("GRU(2, dropout=0.5, return_sequences=True)", (4, 1)),
    ("GRU(2, dropout=0.3, recurrent_dropout=0.5, reset_after=False, return_sequences=True)", (4, 1)),
    ("RNN(LSTMCell(2, dropout=0.5), True)", (4, 1)),
    (
        "ConvLSTM1D(1, 2, recurrent_activation='softsign', dropout=0.5, recurrent_dropout=0.5)",
        (2, 3, 1),
    ),
    ("Attention(dropout=0.5)", (3, 2)),
    ("MultiHeadAttention(2, 2, dropout=0.5)", (3, 2)),
    ("RandomFlip()", (2, 2, 1)),
    ("RandomFlip('horizontal')", (2, 2, 1)),
    ("RandomBrightness(0.2, (0, 4))", (2, 2, 1)),
    ("RandomRotation(0.1)", (3, 3, 1)),
    ("RandomTranslation(0.2, 0.3)", (3, 3, 1)),
    ("RandomZoom(0.3, 0.5)", (3, 3, 1)),
    ("RandomContrast(0.5)", (2, 2, 1)),
    ("RandomCrop(2, 2)", (3, 4, 1)),
]


class SharedStream:
    """The same numbers, whichever precision a side asks for."""

    def __init__(self):
        generator = np.random.default_rng(0)
        self.standard_normal, self.integers = generator.standard_normal, generator.integers
        self.random = lambda shape, dtype="float64": generator.random(shape, "float32").astype(dtype)


def random_outputs(side, code, shape, one_draw_per_call):
    """The layer's outputs in training, for many copies of one sample."""
    layer = Inputs(side).evaluate(code)
    calls, copies = (300, 1) if one_draw_per_call else (1, 6000)
    x = side.tensor(
        np.tile(np.random.default_rng(2).uniform(1, 3, shape).astype("float32"), (copies, *[1] * len(shape)))
    )
    args = (x, x) if "MultiHead" in code else ([x, x],) if "Attention" in code else (x,)
    layer(*args, training=True)
    layer.set_weights([np.random.default_rng(1).uniform(-1, 1, value.shape) for value in layer.get_weights()])
    with drawing_from(SharedStream()):
        return np.concatenate(
            [side.numpy(layer(*args, training=True)).reshape(copies, -1) for _ in range(calls)]
        )


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(("code", "shape"), RANDOM_CASES)
def test_random_layer(monkeypatch, version, code, shape):
    """The three sides use their draws alike, and give Keras's means and covariances."""
    use_version(monkeypatch, version)
    real = real_side(version)
    real.module("utils").set_random_seed(0)
    per_call = "Crop" in code or ("Contrast" in code and version == 2)
    wanted = random_outputs(real, code, shape, per_call)
    found, *others = (random_outputs(ported_side(name), code, shape, per_call) for name in PORTED)
    assert_same(others, [found, found], code)
    spread, error = wanted.std(0) + 1e-3, 6 / np.sqrt(len(wanted))
    assert spread.max() > 0.01
    assert (np.abs(found.mean(0) - wanted.mean(0)) <= error * spread).all()
    assert (np.abs(np.cov(found.T) - np.cov(wanted.T)) <= 1.5 * error * np.outer(spread, spread)).all()


@pytest.mark.parametrize("name", PORTED)
@pytest.mark.parametrize(("old", "new"), [("CuDNNGRU(3)", "GRU(3)"), ("CuDNNLSTM(3)", "LSTM(3)")])
def test_cudnn_layers_are_the_standard_ones(name, old, new):
    """Real ones need a GPU. The LSTM has two biases, of which the second holds the open forget gate."""
    side = ported_side(name)
    inputs = Inputs(side)
    old, new, x = inputs.evaluate(old), inputs.evaluate(new), inputs.real(2, 4, 2)
    old(x), new(x)
    if (bias := old.get_weights()[2]).ndim == 1:
        assert bias.tolist() == [0] * 15 + [1] * 3 + [0] * 6
    *kernels, bias = weights = [inputs.sample(*value.shape) for value in old.get_weights()]
    old.set_weights(weights)
    new.set_weights([*kernels, bias if bias.ndim == 2 else bias[:12] + bias[12:]])
    assert_same(side.numpy(old(x)), side.numpy(new(x)), name)


@pytest.mark.parametrize("name", PORTED)
def test_conv_lstm_with_channels_first(name):
    """Keras can run this layout on the CPU only through a slow compilation."""
    side = ported_side(name)
    inputs = Inputs(side)
    last, first = inputs.evaluate("ConvLSTM2D(2, 2), ConvLSTM2D(2, 2, data_format='channels_first')")
    x = inputs.sample(2, 3, 4, 5, 3)
    wanted = side.numpy(last(x))
    first(np.moveaxis(x, -1, 2))
    first.set_weights(last.get_weights())
    assert_same(side.numpy(first(np.moveaxis(x, -1, 2))), np.moveaxis(wanted, -1, 1), name)


@pytest.mark.parametrize("layer", ["LSTM(2)", "GRU(2)", "BatchNormalization()"])
def test_defaults_of_tensorflow_1(monkeypatch, layer):
    import tf_keras.api._v1.keras as old_keras

    use_version(monkeypatch, 2)
    monkeypatch.setattr(dialect, "TENSORFLOW", (1, 15))
    real = real_side(2)
    real.layers |= vars(old_keras.layers)
    wanted = observe(real, layer, "real(3, 4, 2), training=True")
    for name in PORTED:
        assert_same(observe(ported_side(name), layer, "real(3, 4, 2), training=True"), wanted, name)


@pytest.mark.parametrize(
    "code",
    [
        "LSTM(2)",
        "GRU(2)",
        "BatchNormalization()",
        "LayerNormalization()",
        "MultiHeadAttention(2, 2)",
        "Dense(2, 'softmax')",
        "Conv1D(2, 2, activation='tanh')",
    ],
)
def test_gradient_penalty(code):
    """A gradient of a gradient must avoid the kernels that have none."""
    results = []
    for name in PORTED:
        side = ported_side(name)
        inputs = Inputs(side)
        layer, x = inputs.evaluate(code), inputs.real(3, 4, 3)
        args = (x, x) if "Attention" in code else (x,)
        factors = side.tensor(inputs.sample(*layer(*args).shape))
        layer.set_weights([np.abs(inputs.sample(*value.shape)) / 2 for value in layer.get_weights()])
        with side.tape() as outer:
            with side.tape() as inner:
                inner.watch(x)
                score = side.total(layer(*args, training=True) * factors)
            slope = inner.gradient(score, x)
            penalty = side.total(slope * slope)
        results.append(side.numpy(outer.gradient(penalty, layer.trainable_weights[0])))
    assert_same(results[:2], [results[2]] * 2, code)


@pytest.mark.parametrize("name", PORTED)
def test_bases_for_subclassing(name):
    side = ported_side(name)
    layers, x = side.layers, side.tensor(np.ones((2, 3, 4), "float32"))
    method = layers["Wrapper"]._host.forward_name
    doubled = type("Doubled", (layers["Wrapper"],), {method: lambda self, x: 2 * self.layer(x)})
    assert side.numpy(doubled(layers["Dense"](1, kernel_initializer="ones"))(x)).tolist() == [[[8]] * 3] * 2
    members = {"state_size": 4, method: lambda self, x, states: (x + states[0], [x + states[0]])}
    summing = type("Summing", (layers["AbstractRNNCell"],), members)
    assert side.numpy(layers["RNN"](summing())(x)).tolist() == [[3] * 4] * 2


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("Dense(2, lora_rank=2)", NotImplementedError),
        ("BatchNormalization(virtual_batch_size=2)", NotImplementedError),
        ("TextVectorization(ragged=True)", NotImplementedError),
        ("Dense(2, 'rellu')", ValueError),
        ("Conv2D(2, (1, 2, 3))", ValueError),
        ("Conv2D(2, 3, padding='causal')", ValueError),
        ("MaxPooling2D()(real(2, 4, 4))", ValueError),
        ("Cropping1D(2)(real(2, 4, 4))", ValueError),
        ("StringLookup(vocabulary=['a', 'a'])", ValueError),
    ],
)
def test_refusals(target, code, error):
    with pytest.raises(error):
        Inputs(ported_side(target)).evaluate(code)


def test_every_layer_row_has_a_case():
    files = [yaml.safe_load(path.read_text("utf-8")) for path in (MAPPINGS / "keras" / "layers").iterdir()]
    ported = {
        row["support"].rpartition(".")[2]
        for rows in files
        for row in rows.values()
        if isinstance(row, dict) and "support" in row
    }
    codes = [layer for _, layer, _ in CASES] + [code for code, _ in RANDOM_CASES]
    tested_apart = {"CuDNNGRU", "CuDNNLSTM", "Wrapper", "AbstractRNNCell"}
    assert ported - set(re.findall(r"\w+", " ".join(codes))) == tested_apart
