"""Writes a model with every family of layer that has weights, in each format; or reads those files.

The test gives FOLDER, and WRITING. Both ways print the same.
"""

import os

import numpy as np
import tensorflow as tf
import keras
from keras import layers

FOLDER, WRITING = globals()["FOLDER"], globals()["WRITING"]
KERAS3 = keras.__version__.startswith("3")
rng = np.random.RandomState(4)
ids, images, target = rng.randint(5, size=(3, 4)), rng.randn(3, 4, 4, 2), rng.randn(3, 2)


def show(label, *values):
    print(label, *("%.5f" % v for value in values for v in np.ravel(value)))


def randomise(model):
    model.set_weights([rng.uniform(0.1, 0.5, w.shape) for w in model.get_weights()])


def halved(x):
    return x / 2


def cubed_error(y_true, y_pred):
    return tf.abs(y_true - y_pred) ** 3


class Gate(layers.Layer):
    def __init__(self, width, **kwargs):
        super().__init__(**kwargs)
        self.width = width
        self.inner = [layers.Dense(width), layers.Dense(width, activation="sigmoid")]

    def build(self, input_shape):
        self.gain = self.add_weight(name="gain", shape=(self.width,))

    def call(self, x):
        return self.inner[0](x) * self.inner[1](x) * self.gain

    def get_config(self):
        return {**super().get_config(), "width": self.width}


def families():
    words, picture = keras.Input((4,), dtype="int32"), keras.Input((4, 4, 2))
    a = layers.Embedding(5, 3)(words)
    a = layers.Bidirectional(layers.LSTM(2, return_sequences=True))(a)
    a, state = layers.GRU(3, return_sequences=True, return_state=True)(a)
    a = layers.LayerNormalization()(layers.MultiHeadAttention(2, 2)(a, a) * 2.0 + a)
    a = layers.TimeDistributed(layers.Dense(2))(layers.Conv1D(2, 2, padding="causal")(a))
    a = layers.SimpleRNN(3)(
        layers.EinsumDense("abc,cd->abd", (None, 2), bias_axes="d")(a), initial_state=state
    )
    b = layers.Conv2DTranspose(2, 2)(layers.BatchNormalization()(layers.Conv2D(2, 2)(picture)))
    b = layers.GroupNormalization(2)(layers.SeparableConv2D(2, 2)(layers.DepthwiseConv2D(2)(b)))
    b = keras.Sequential([layers.Flatten(), layers.Dense(3, activation=halved), layers.PReLU()])(b)
    shared = Gate(2)
    return keras.Model([words, picture], layers.Add()([shared(a), shared(b)]))


def small():
    model = keras.Sequential([keras.Input((4,)), layers.Dense(3, activation="tanh"), layers.Dense(2)])
    rate = keras.optimizers.schedules.ExponentialDecay(0.1, 2, 0.5)
    model.compile(
        keras.optimizers.Adam(rate), cubed_error, metrics=["mae", keras.metrics.RootMeanSquaredError()]
    )
    return model


class Subclassed(keras.Model):
    def __init__(self):
        super().__init__()
        self.stem, self.body, self.tail = layers.Dense(3), [Gate(3), layers.Dense(4)], layers.Dense(2)

    def call(self, x):
        return self.tail(self.body[1](self.body[0](self.stem(x))))


def path(name):
    return os.path.join(FOLDER, name)


custom = {"Gate": Gate, "halved": halved, "cubed_error": cubed_error}
weight_files = ["a.weights.h5"] + ([] if KERAS3 else ["b.h5", "c"])
for label, make, inputs in (("families", families, [ids, images]), ("subclassed", Subclassed, ids * 1.0)):
    model = make()
    model(inputs)
    if WRITING:
        randomise(model)
    for name in weight_files:
        if WRITING:
            model.save_weights(path(label + name))
        else:
            randomise(model)
            model.load_weights(path(label + name))
        show(name, model(inputs))
    for name in ("whole.keras", "whole.h5") if make is families else ():
        if WRITING:
            model.save(path(name))
        elif name.endswith("keras") or not KERAS3:
            model = keras.models.load_model(path(name), custom_objects=custom)
        else:  # Keras 3 leaves the ops out of this format's config
            model.load_weights(path(name))
        show(name, model(inputs))

for name in ["trained.keras", "trained.h5"] + ([] if KERAS3 else ["trained"]):
    if WRITING:
        model = small()
        randomise(model)
        model.train_on_batch(ids * 1.0, target)
        model.save(path(name))
    else:
        model = keras.models.load_model(path(name), custom_objects=custom)
    show(name, model.train_on_batch(ids * 1.0, target), model.get_weights()[-1])

twin = keras.models.model_from_json(model.to_json(), custom_objects=custom)
twin.set_weights(model.get_weights())
show("json", twin(ids * 1.0))
