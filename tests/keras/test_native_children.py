"""A Keras layer or model of the support code treats the target's own modules in it as layers."""

import copy
import importlib

import numpy as np
import pytest

from tests import live

X = np.random.RandomState(0).randn(8, 3)
Y = (X[:, :1] > 0).astype("float32")


@pytest.fixture(params=[(2, 15), (3, 0)], ids=["keras2", "keras3"])
def port(request, target):
    class Port:
        nn = importlib.import_module(target).nn
        models = importlib.import_module(f"porter.support.{target}.keras.model")

    with live.versions((2, 15), request.param):
        yield Port


def weights_for(model):
    rng = np.random.RandomState(1)
    return [rng.randn(*weight.shape) for weight in model.get_weights()]


def subclassed(port):
    class Net(port.models.Model):
        def __init__(self):
            super().__init__()
            self.hidden = port.nn.Linear(3, 3)
            self.rest = []
            self.rest.append(port.nn.Dropout(0.5))
            self.rest.append(port.nn.Linear(3, 1))

        def forward(self, x, training=None):
            return self.rest[1](self.rest[0](self.hidden(x)))

    return Net()


def sequential(port):
    return port.models.Sequential([port.nn.Linear(3, 3), port.nn.Dropout(0.5), port.nn.Linear(3, 1)])


@pytest.mark.parametrize("make", [subclassed, sequential])
def test_weights_have_keras_order_and_layout(port, make):
    model = make(port)
    kernel, bias, last, last_bias = weights = weights_for(model)
    assert last.shape == (3, 1)
    model.set_weights(weights)
    for twin in (model, copy.deepcopy(model)):
        np.testing.assert_allclose(twin.predict(X, verbose=0), (X @ kernel + bias) @ last + last_bias, 1e-4)
        np.testing.assert_allclose(twin.layers[0].get_weights()[0], kernel, 1e-6)
    assert model.count_params() == 16 and len(model.state_dict()) == 4


@pytest.mark.parametrize("make", [subclassed, sequential])
def test_dropout_follows_the_training_flag(port, make):
    model = make(port)
    resting = model.predict(X, verbose=0)
    assert not np.allclose(model(X, training=True).detach().numpy(), resting)
    np.testing.assert_allclose(model(X).detach().numpy(), resting)


@pytest.mark.parametrize("make", [subclassed, sequential])
def test_a_frozen_layer_does_not_train(port, make):
    model = make(port)
    model.layers[0].trainable = False
    model.compile("sgd", "mse")
    before = model.get_weights()
    model.train_on_batch(X, Y)
    assert [np.array_equal(*pair) for pair in zip(before, model.get_weights())] == [True, True, False, False]
    model.layers[0].trainable = True
    assert len(model.trainable_weights) == 4


def test_a_cross_entropy_uses_the_logits_of_a_native_sigmoid(port):
    model = port.models.Sequential([port.nn.Linear(3, 1), port.nn.Sigmoid()])
    model.set_weights([np.zeros((3, 1)), np.array([-40.0])])
    model.compile("sgd", "binary_crossentropy")
    assert model.evaluate(X, np.ones(8), verbose=0) == pytest.approx(40)


def test_a_keras_file_loads_into_native_layers(port, tmp_path):
    import tensorflow as tf

    original = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(3), tf.keras.layers.Dense(1)])
    original.save_weights(tmp_path / "old.h5")
    model = sequential(port)
    model.load_weights(tmp_path / "old.h5")
    np.testing.assert_allclose(model.predict(X, verbose=0), original(X), atol=1e-5)
