"""Checkpoints pass between TensorFlow and each side, and training goes on as if nothing had happened."""

import gc
import importlib
import os
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow

from porter.support.plain import dialect
from porter.support.plain.damage import BadFileError
from porter.support.plain.errors import NotFoundError

X = np.random.default_rng(0).normal(size=(4, 6, 6, 2)).astype(np.float32)
pytestmark = pytest.mark.filterwarnings("error::UserWarning:porter")


@pytest.fixture
def variable(ours, side):
    return (
        ours.Variable
        if side == "reference"
        else importlib.import_module(f"porter.support.{side}.variables").variable
    )


def values(variables):
    return [np.asarray((x.detach() if hasattr(x, "detach") else x).numpy()) for x in variables]


def assert_close(found, expected):
    for one, other in zip(values(found), values(expected), strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-4, atol=1e-5)


OPTIMIZERS = [
    (2, "K.optimizers.Adam(0.1, amsgrad=True)"),
    (2, "K.optimizers.SGD(K.optimizers.schedules.ExponentialDecay(0.1, 1, 0.5), momentum=0.9)"),
    (2, "K.optimizers.RMSprop(0.1, momentum=0.5, centered=True)"),
    (2, "K.optimizers.legacy.Adam(0.1, 0.5)"),
    (2, "K.optimizers.legacy.Nadam(0.1)"),
    (2, "K.optimizers.legacy.RMSprop(0.1, momentum=0.5)"),
    (2, "K.optimizers.legacy.Adadelta(0.1)"),
    (2, "tf.compat.v1.train.AdamOptimizer(0.1)"),
    (2, "tf.compat.v1.train.MomentumOptimizer(0.1, 0.9)"),
    (3, "K.optimizers.Adam(0.1)"),
    (3, "K.optimizers.Nadam(0.1)"),
    (3, "K.optimizers.Adagrad(0.1)"),
]


@pytest.mark.parametrize(("version", "code"), OPTIMIZERS)
def test_training_resumes_in_both_directions(ours, variable, tmp_path, monkeypatch, version, code):
    monkeypatch.setattr(dialect, "KERAS", (version, 22))

    def resumed(tf, make, path):
        K = keras if tf is tensorflow and version == 3 else tf.keras
        optimizer, weights = eval(code, {"tf": tf, "K": K}), [make([1.0, 2.0]), make([[3.0]])]
        checkpoint = tf.train.Checkpoint(weights=weights, optimizer=optimizer)
        status = checkpoint.restore(path)
        for _ in range(2):
            optimizer.apply_gradients([(weight * weight, weight) for weight in weights])
        if path and tf is not tensorflow:
            status.assert_consumed()
        return weights, checkpoint.save(str(tmp_path / str(len(os.listdir(tmp_path)))))

    _, first = resumed(tensorflow, tensorflow.Variable, None)
    expected, theirs = resumed(tensorflow, tensorflow.Variable, first)
    found, written = resumed(ours, variable, first)
    assert_close(found, expected)
    assert written.endswith("-2")
    assert_close(
        resumed(tensorflow, tensorflow.Variable, written)[0],
        resumed(tensorflow, tensorflow.Variable, theirs)[0],
    )


def models(K, forward):
    L = K.layers

    def layers():
        return [
            L.Conv2D(3, 3, padding="same"),
            L.BatchNormalization(),
            L.DepthwiseConv2D(2),
            L.Dropout(0.5),
            L.SeparableConv2D(2, 2),
            L.Conv2DTranspose(2, 2),
            L.PReLU(),
            L.GroupNormalization(2),
            L.Reshape((5, 10)),
            L.Conv1D(4, 2),
            L.LayerNormalization(),
            L.Bidirectional(L.LSTM(2, return_sequences=True)),
            L.SimpleRNN(3, return_sequences=True),
            L.TimeDistributed(L.Dense(3)),
            L.GRU(2),
        ]

    def functional():
        start = K.Input(X.shape[1:])
        inner = K.Sequential([L.Reshape((6, 12)), L.Dense(4)])(start * 2)
        positions = L.Embedding(3, 4)(L.Lambda(lambda x: x[:, :, 0, 0] * 0 + 1)(start))
        return K.Model(start, L.MultiHeadAttention(2, 3)(inner + 1, positions))

    class Subclassed(K.Model):
        def __init__(self):
            super().__init__()
            # A tuple, since a checkpoint of Keras 3 leaves out the layers in a list or a dict.
            self.parts = (L.Flatten(), L.Dense(3), L.EinsumDense("ab,bc->ac", 2, bias_axes="c"))

        def build(self, shape):
            self.gain = self.add_weight(name="strength", shape=(2,))

        def run(self, x):
            return self.parts[2](self.parts[1](self.parts[0](x))) * self.gain

    setattr(Subclassed, forward, Subclassed.run)
    return SimpleNamespace(
        lazy=lambda: K.Sequential(layers()),
        declared=lambda: K.Sequential([K.Input(X.shape[1:]), *layers()[:3]]),
        functional=functional,
        subclassed=Subclassed,
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """For each version and kind of model: a checkpoint of random weights, and what they predict."""
    found, generator = {}, np.random.default_rng(1)

    def get(version, kind):
        if (version, kind) not in found:
            model = getattr(models(tensorflow.keras if version == 2 else keras, "call"), kind)()
            model(X)
            model.set_weights([generator.uniform(0.05, 0.4, w.shape) for w in model.get_weights()])
            path = tensorflow.train.Checkpoint(model=model).save(str(tmp_path_factory.mktemp(kind) / "ckpt"))
            found[version, kind] = model, path, model(X)
        return found[version, kind]

    return get


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("kind", ["lazy", "declared", "functional", "subclassed"])
def test_models_are_restored_before_they_are_built(ours, side, trained, tmp_path, monkeypatch, version, kind):
    monkeypatch.setattr(dialect, "KERAS", (version, 22))
    original, path, expected = trained(version, kind)
    model = getattr(models(ours.keras, "call" if side == "reference" else "forward"), kind)()
    status = ours.train.Checkpoint(model=model).restore(path)
    assert_close([model(X)], [expected])
    status.assert_consumed()
    original.set_weights([weight * 0 for weight in original.get_weights()])
    tensorflow.train.Checkpoint(model=original).read(
        ours.train.Checkpoint(model=model).write(tmp_path / "back")
    )
    assert_close(original.weights, model.weights)


def test_the_variables_of_a_saved_model(ours, side, trained, tmp_path):
    original, _, expected = trained(2, "declared")
    tensorflow.saved_model.save(original, str(tmp_path))
    model = models(ours.keras, "call" if side == "reference" else "forward").declared()
    ours.train.Checkpoint(model).restore(tmp_path).assert_consumed()
    assert_close([model(X)], [expected])


def test_variables_made_later_in_modules_and_lists(ours, variable, tmp_path):
    saved = tensorflow.Module()
    saved.w, saved.more = (
        tensorflow.Variable(1.0),
        [tensorflow.Variable(2.0), {"a": tensorflow.Variable(3.0)}],
    )
    module = ours.Module()
    ours.train.Checkpoint(net=module).read(tensorflow.train.Checkpoint(net=saved).write(str(tmp_path / "a")))
    gc.collect()
    module.w, module.more = variable(0.0), []
    module.more.append(variable(0.0))
    module.more.append({"a": variable(0.0)})
    assert_close(module.variables, saved.variables)


def test_nothing_changes_if_anything_is_wrong(ours, variable, tmp_path):
    path = ours.train.Checkpoint(a=variable(1.0), b=variable([2.0, 3.0])).write(tmp_path / "ckpt")
    a = variable(0.0)
    with pytest.raises(BadFileError, match=r"ckpt: b has shape \(2,\), but the variable has \(1,\)"):
        ours.train.Checkpoint(a=a, b=variable([0.0])).read(path)
    data = tmp_path / "ckpt.data-00000-of-00001"
    data.write_bytes(data.read_bytes()[:5] + b"?" + data.read_bytes()[6:])
    with pytest.raises(BadFileError, match="checksum of b"):
        ours.train.Checkpoint(a=a).read(path)
    with pytest.raises(NotFoundError, match="absent"):
        ours.train.Checkpoint(a=a).restore(tmp_path / "absent")
    assert values([a]) == [0]


def test_missing_and_left_over_variables_are_named(ours, variable, tmp_path):
    path = ours.train.Checkpoint(a=variable(1.0), extra=variable(2.0)).save(tmp_path / "ckpt")
    status = ours.train.Checkpoint(a=variable(0.0), new=variable(0.0)).restore(path).assert_nontrivial_match()
    with pytest.raises(AssertionError, match="ckpt-1: nothing took the values extra"):
        status.assert_consumed()
    with pytest.raises(AssertionError, match="ckpt-1: it has no value for new"):
        status.assert_existing_objects_matched()
    with pytest.warns(UserWarning, match="nothing took the values extra"):
        status._restoration.warning()
    with pytest.raises(AssertionError, match="nothing in it matches"):
        ours.train.Checkpoint(other=variable(0.0)).restore(path).expect_partial().assert_nontrivial_match()


def test_an_iterator_resumes(ours, tmp_path):
    first, second = (iter(ours.data.Dataset.range(9).shuffle(9, 1, False)) for _ in range(2))
    next(first)
    ours.train.Checkpoint(data=second).read(ours.train.Checkpoint(data=first).write(tmp_path / "a"))
    assert list(map(int, second)) == list(map(int, first))


def test_a_manager_keeps_the_same_files(ours, variable, tmp_path, monkeypatch):
    def run(tf, make, folder):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        seen = []
        for _ in range(2):
            checkpoint = tf.train.Checkpoint(w=make([1.0, 2.0]))
            manager = tf.train.CheckpointManager(checkpoint, "saved", 2, checkpoint_name="net")
            seen += [
                manager.restore_or_initialize(),
                manager.save(),
                manager.save(checkpoint_number=7),
                manager.save(),
            ]
        state, reader = tf.train.get_checkpoint_state("saved"), tf.train.load_checkpoint("saved")
        seen += [manager.checkpoints, sorted(os.listdir("saved")), list(state.all_model_checkpoint_paths)]
        seen += [
            tf.train.latest_checkpoint("saved"),
            tf.train.latest_checkpoint("."),
            tf.train.list_variables("saved"),
        ]
        key = "w/.ATTRIBUTES/VARIABLE_VALUE"
        seen += [tf.train.load_variable("saved", key).tolist(), reader.has_tensor(key), reader.debug_string()]
        return [*seen, list(tf.train.checkpoints_iterator("saved", timeout=0))]

    assert run(ours, variable, "ours") == run(tensorflow, tensorflow.Variable, "theirs")


KERAS_FILES = [
    (2, "a.h5"),
    (2, "a.weights.h5"),
    (2, "a.keras"),
    (3, "a.h5"),
    (3, "a.weights.h5"),
    (3, "a.keras"),
]


@pytest.mark.parametrize(("version", "name"), KERAS_FILES)
def test_every_layer_family_loads_from_keras_files(ours, side, trained, tmp_path, monkeypatch, version, name):
    monkeypatch.setattr(dialect, "KERAS", (version, 22))
    path = str(tmp_path / name)
    for kind in ("lazy", "functional"):
        original, _, expected = trained(version, kind)
        (original.save_weights if "weights" in name else original.save)(path)
        model = getattr(models(ours.keras, "call" if side == "reference" else "forward"), kind)()
        model(X)
        model.load_weights(path)
        assert_close([model(X)], [expected])
        if "weights" not in name and kind == "lazy":
            assert_close([ours.keras.models.load_model(path)(X)], [expected])
        elif "weights" not in name:
            with pytest.raises((ValueError, NotImplementedError), match="Lambda"):
                ours.keras.models.load_model(path)


def test_a_model_compiled_with_objects_loads(ours, tmp_path):
    K, path = tensorflow.keras, str(tmp_path / "model.h5")
    original = K.Sequential([K.Input((2,)), K.layers.Dense(2)])
    original.compile("adam", K.losses.Huber(0.5), [K.metrics.MeanAbsoluteError()])
    original.save(path)
    x, y = X[0, 0], X[0, 1]
    found = ours.keras.models.load_model(path).test_on_batch(x, y)
    assert found == pytest.approx(original.test_on_batch(x, y), rel=1e-5)
