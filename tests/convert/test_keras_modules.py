"""Keras models as plain modules: parity on what is lifted, and a note on what is not."""

import numpy as np
import pytest

import porter
from porter.parity import processes
from tests import live
from tests.convert.keras_module_cases import ADDED, CASES, FUNCTIONAL, PRELUDE, SEQUENTIAL
from tests.parity.forking import Forked


@pytest.mark.parametrize("name", CASES)
def test_a_lifted_model_passes_parity(name, target, tree, monkeypatch):
    port = porter.convert_source(PRELUDE + CASES[name], target)
    assert not port.marks
    assert "nn.Linear" in port.code
    assert not [need for need in port.needs if "keras.model" in need.module or "keras.layers" in need.module]
    monkeypatch.setattr(processes, "start", Forked)
    tree({"main.py": PRELUDE + CASES[name]})
    result = porter.parity("main.py", to=target)
    assert result.verdict == "match", result.summary
    assert result.compared["gradients"] >= 8 and result.compared["updates"] >= 8, result.compared


def run_port(code, target):
    port = porter.convert_source(code, target)
    assert not port.marks
    with live.versions(port.dialect.tensorflow, port.dialect.keras):
        return live.execute_port(port, target)


def as_array(tensor):
    return tensor.detach().numpy()


@pytest.mark.parametrize("layer", ["relu", "elu", "gelu", "swish", "tanh", "sigmoid", "softmax", "leaky"])
def test_values_and_gradients_are_tensorflows_also_at_zero(layer, target):
    import tensorflow as tf

    written = "layers.LeakyReLU()" if layer == "leaky" else f"layers.Activation({layer!r})"
    code = PRELUDE + (
        f"model = keras.Sequential([keras.Input((3,)), layers.Dense(4), {written}, layers.Dense(2)])\n"
        "x = np.vstack([np.zeros(3), rng.randn(4, 3)])\n"
        "y = model(x)\n"
    )
    if (layer, target) == ("leaky", "paddle"):
        assert "leaky ReLU" in porter.convert_source(code, target).marks[0].message
        return
    ours, theirs = run_port(code, target), live.execute(code)
    parameters = list(ours["model"].parameters())
    in_keras_layout = np.transpose if target == "torch" else np.asarray
    theirs["model"].set_weights([in_keras_layout(as_array(p)) for p in parameters])
    with tf.GradientTape() as tape:
        y = theirs["model"](theirs["x"])
    ours["y"].sum().backward()
    np.testing.assert_allclose(as_array(ours["y"]), y, atol=1e-5)
    for parameter, gradient in zip(parameters, tape.gradient(y, theirs["model"].weights), strict=True):
        np.testing.assert_allclose(in_keras_layout(as_array(parameter.grad)), gradient, atol=1e-5)


def test_initial_weights_are_glorot_uniform_and_zeros(target):
    code = PRELUDE + (
        "tf.random.set_seed(1)\n"
        "model = keras.Sequential([layers.Dense(200, input_dim=40)])\n"
        "model(rng.randn(1, 40))\n"
    )
    kernel, bias = map(as_array, run_port(code, target)["model"].parameters())
    limit = np.sqrt(6 / 240)
    assert 0.99 * limit < np.abs(kernel).max() <= limit * 1.0001
    assert kernel.std() == pytest.approx(limit / np.sqrt(3), rel=0.03)
    assert not bias.any()
    again, _ = map(as_array, run_port(code, target)["model"].parameters())
    np.testing.assert_array_equal(kernel, again)


@pytest.mark.parametrize(
    ("code", "construct"),
    [
        (SEQUENTIAL + "model.get_weights()\n", "model.get_weights"),
        (SEQUENTIAL + "model.compile('sgd', 'mse')\n", "model."),
        (SEQUENTIAL + "tf.train.Checkpoint(model=model)\n", "Checkpoint"),
        (SEQUENTIAL + "print(optimizer.variables)\n", "optimizer.variables"),
        (SEQUENTIAL + "print(grads[0])\n", "grads[0]"),
        (SEQUENTIAL + "model = None\n", "second binding"),
        (SEQUENTIAL + "model([[[0.0] * 4] * 3])\n", "not proved to be a tensor"),
        (SEQUENTIAL + "model(images) - model(images, training=True)\n", "dropout mode"),
        (SEQUENTIAL + "model(images, training=step > 1)\n", "arguments"),
        (SEQUENTIAL + "keras.mixed_precision.set_global_policy('mixed_float16')\n", "mixed_precision"),
        (SEQUENTIAL + "class Outer(layers.Layer):\n    pass\n", "could take the mode"),
        (SEQUENTIAL.replace("Dense(3)", "Dense(3, 'softmax')"), "cross-entropy"),
        (SEQUENTIAL.replace("Dense(3)", "Dense(3, kernel_regularizer='l2')"), "kernel_regularizer"),
        (SEQUENTIAL.replace("Dense(3)", "Dense(3, kernel_initializer='he_normal')"), "he_normal"),
        (SEQUENTIAL.replace("Dense(3)", "Dense(3, trainable=False)"), "trainable"),
        (SEQUENTIAL.replace("LayerNorm", "BatchNorm"), "BatchNormalization"),
        (SEQUENTIAL.replace("tf.nn.gelu", "keras.activations.hard_sigmoid"), "activation"),
        (SEQUENTIAL.replace("Adam", "Adafactor"), "Adafactor"),
        (SEQUENTIAL.replace("shape=(3, 4)", "shape=(None, 4)"), "not known"),
        (ADDED.replace("(5, 2)", "(5, 1)"), "cast or reshape"),
        (ADDED.replace(", input_shape=(5, 2)", "").replace("tf.float32", "tf.int32"), "declared shape"),
        (FUNCTIONAL.replace("[policy, value])", "value)"), "no model needs"),
        (FUNCTIONAL.replace("    both =", "    print(h.shape)\n    both ="), "symbolic tensor `h`"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_the_report_names_what_keeps_a_keras_model(code, construct):
    port = porter.convert_source(PRELUDE + code, "torch")
    (note,) = [mark for mark in port.marks if mark.name == "tf.keras.Model"]
    assert note.level == "note" and construct in note.message
    assert "nn.Sequential" not in port.code and note.message not in port.code


FEWER_CONVERSIONS = """\
from tensorflow.keras import backend as K
dense = layers.Dense(2, kernel_initializer="ones")
y = layers.Flatten()(dense(np.arange(6).reshape(2, 3)))
print(float(tf.reduce_mean(K.relu(y - 4.0))) + K.epsilon(), dense.bias.numpy()[0])
"""


def test_layer_outputs_and_weights_need_no_support_calls(target):
    code = PRELUDE + FEWER_CONVERSIONS
    port = porter.convert_source(code, target)
    assert port.code.count("ps.") == 2, port.code  # the two layers
    live.assert_same_output(live.port_output(code, target), live.printed(lambda: live.execute(code)))


@pytest.mark.parametrize(
    "layer",
    [
        "layers.Flatten()",
        "layers.Dense(2, kernel_initializer='ones', activation=lambda x: tf.cast(x, tf.int32))",
        "layers.Embedding(9, 2, embeddings_initializer='ones', dtype='int32')",
    ],
)
def test_a_layer_that_may_give_integers_is_not_taken_for_float(layer):
    port = porter.convert_source(PRELUDE + f"tf.reduce_mean({layer}(tf.constant([[1, 2]])))\n", "torch")
    assert "ps.reduce_mean" in port.code


def test_a_setting_that_the_program_changes_is_no_constant():
    code = PRELUDE + "keras.backend.set_epsilon(0.5)\nprint(keras.backend.epsilon())\n"
    assert "ps.epsilon()" in porter.convert_source(code, "torch").code
