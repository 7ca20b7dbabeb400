"""A ported model is an ordinary module of the target."""

import copy
import importlib

import numpy as np
import pytest

import porter
from tests import live
from tests.keras.program_runs import SIDES, on_keras, on_side

SOURCE = """
from tensorflow import keras
def make():
    x = keras.Input((3,))
    hidden = keras.Sequential([keras.layers.Dense(4), keras.layers.BatchNormalization()], name="body")(x)
    return keras.Model(x, keras.layers.Dense(1)(keras.layers.Dropout(0.1)(hidden) + hidden))
"""
DATA = np.random.RandomState(0).randn(16, 3).astype("float32")


@pytest.fixture
def make(target):
    importlib.import_module(f"porter.support.{target}.random_ops").set_seed(0)
    return live.execute_port(porter.convert_source(SOURCE, target), target)["make"]


def test_state_dict_and_copies_hold_every_weight(make):
    model, twin = make(), make()
    twin.load_state_dict(model.state_dict())
    assert len(model.state_dict()) == len(model.weights) == 8
    for other in (twin, copy.deepcopy(model)):
        np.testing.assert_array_equal(other.predict(DATA, verbose=0), model.predict(DATA, verbose=0))


def test_to_changes_the_dtype_of_the_computation(make, target):
    xp, model = importlib.import_module(target), make()
    before = model.predict(DATA, verbose=0)
    model.to(dtype=xp.float64)
    after = model.predict(DATA, verbose=0)
    assert after.dtype == np.float64
    np.testing.assert_allclose(after, before, atol=1e-5)


def test_a_plain_loop_trains_what_is_not_frozen_in_the_mode_it_asks_for(make, target):
    xp, model = importlib.import_module(target), make()
    dense, norm = model.get_layer("body").layers
    dense.trainable, kernel = False, dense.get_weights()[0]
    if target == "torch":
        optimizer, x = xp.optim.SGD(model.parameters(), 0.02), xp.as_tensor(DATA)
    else:
        optimizer, x = xp.optimizer.SGD(0.02, model.parameters()), xp.to_tensor(DATA)
    model(x)
    assert not norm.get_weights()[2].any()
    model.train()
    losses = []
    for _ in range(20):
        (loss := ((model(x) - 1) ** 2).mean()).backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    model.eval()
    moved = norm.get_weights()[2]
    model(x)
    xp.nn.Identity().train()  # Paddle's eval() also sets a flag for the whole process
    assert losses[-1] < losses[0] / 2 and moved.any()
    np.testing.assert_array_equal(norm.get_weights()[2], moved)
    np.testing.assert_array_equal(dense.get_weights()[0], kernel)


def test_the_gradient_of_a_strided_pointwise_convolution(target):
    """torch's own kernel corrupts memory here."""
    code = """
import tensorflow as tf
layer, x = tf.keras.layers.Conv2D(8, 1, strides=2), tf.ones([12, 32, 32, 4])
for _ in range(30):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = layer(x)
    grads = tape.gradient(y, [layer.kernel, x])
print(set(grads[0].numpy().ravel().tolist()))
"""
    assert live.port_output(code, target) == "{3072.0}\n"


HOLDER = """
import tensorflow as tf
import keras
from keras import layers as L
class Own(keras.Model):
    def __init__(self):
        super().__init__()
        self.z, self.a, self.w = L.Dense(7), L.Dense(8), tf.Variable(tf.zeros([9]))
    def call(self, x):
        return self.a(self.z(x))
class Holder(tf.Module):
    def __init__(self, net):
        super().__init__()
        self.v, self.net, self.b = tf.Variable(tf.zeros([1])), net, L.Dense(6)
i, x = keras.Input((2,)), tf.ones([1, 2])
graph = keras.Model(i, L.Dense(4)(L.BatchNormalization()(L.Dense(3)(i))))
declared = keras.Sequential([keras.Input((2,)), L.Dense(3), L.Dense(4, activation="relu")])
for net in (keras.Sequential([L.Dense(3), L.BatchNormalization(), L.Dense(4)]), declared, Own(), graph):
    holder = Holder(net)
    holder.b(x), net(x)
    print([tuple(v.shape) for v in holder.variables], len(holder.trainable_variables))
"""


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", [2, 3])
def test_a_tf_module_lists_the_weights_of_keras_models_as_tensorflow_does(version, side):
    assert on_side(side, HOLDER, version) == on_keras(HOLDER, version)
