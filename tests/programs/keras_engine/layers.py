"""Subclassed layers: building, the order of weights, freezing, flags, masks and losses."""

import numpy as np
import tensorflow as tf
import keras
from keras import layers

KERAS3 = keras.__version__.startswith("3")
rng = np.random.RandomState(0)


def show(label, *values):
    print(label, *("%.5f" % v for value in values for v in np.ravel(value)))


def randomise(layer):
    layer.set_weights([rng.uniform(0.1, 1, w.shape) for w in layer.get_weights()])


class Scale(layers.Layer):
    def build(self, input_shape):
        self.calls = self.add_weight(name="calls", shape=(), initializer="zeros", trainable=False)
        self.gain = self.add_weight(name="gain", shape=(input_shape[-1],), regularizer="l2")
        self.add_weight(name="loose", shape=(1, 1), initializer="ones")

    def call(self, x, training=None):
        self.calls.assign_add(1.0)
        self.add_loss(tf.reduce_mean(x))
        return x * self.gain + (1.0 if training else 0.0)


class Block(layers.Layer):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.dense, self.norms = [], []
        self.last = layers.Dense(2, activity_regularizer=keras.regularizers.l1(0.1))
        for size in (3, 4):
            self.dense.append(layers.Dense(size))
            self.norms.append(layers.BatchNormalization())
        self.named = {"z": Scale(), "a": layers.Dense(5)}
        self.plain = tf.Variable([2.0])

    def call(self, x):
        for dense, norm in zip(self.dense, self.norms):
            x = norm(dense(x))
        return self.last(self.named["a"](self.named["z"](x))) * self.plain


class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.bias = self.add_weight(name="bias", shape=(2,), initializer="ones")
        self.block = Block(name="block")

    def call(self, x, training=False):
        return self.block(x) + self.bias


def shapes(weights):
    return [tuple(int(n) for n in w.shape) for w in weights]


x = rng.randn(4, 6)
net = Net()
net(x)
print(shapes(net.weights), shapes(net.trainable_weights), shapes(net.non_trainable_weights), sep="\n")
print(net.count_params(), [layer.name for layer in net.layers], net.block.last.kernel.name)
randomise(net)
show("inference", net(x), net.losses)
show("training", net(x, training=True), net.block.norms[0].moving_mean)
net.block.trainable = False
print(shapes(net.weights), shapes(net.trainable_weights), shapes(net.non_trainable_weights), sep="\n")
show("frozen", net(x, training=True), net.losses)
net.block.trainable = True
with tf.GradientTape() as tape:
    loss = tf.reduce_sum(net(x)) + sum(net.losses)
show("gradient", tape.gradient(loss, net.block.named["z"].gain))


class MaskedMean(layers.Layer):
    def call(self, inputs, mask=None):
        weights = tf.cast(mask, tf.float32)[..., None]
        return tf.reduce_sum(inputs * weights, 1) / tf.reduce_sum(weights, 1)

    def compute_mask(self, inputs, mask=None):
        return None


class DropFirst(layers.Layer):
    def call(self, inputs):
        return inputs[:, 1:]

    def compute_mask(self, inputs, mask=None):
        return mask[:, 1:]


pooled = keras.Sequential(
    [layers.Embedding(5, 2, mask_zero=True), layers.Dense(3), DropFirst(), MaskedMean()]
)
ids = np.array([[1, 2, 3, 0], [4, 1, 0, 0]])
pooled(ids)
randomise(pooled)
show("masked", pooled(ids))

scale = Scale()
symbolic = scale(keras.Input((3,)))
print(
    tuple(symbolic.shape),
    float(scale.calls.numpy()),
    tuple(layers.Dense(7).compute_output_shape((None, 2, 3))),
)

double = layers.Dense(1, dtype="float64", kernel_initializer="ones")
print(double(np.ones((1, 2), "float32")).numpy().dtype, double.dtype, double.compute_dtype)


class Configured(layers.Dense):
    def __init__(self, units, factor=2.0, **kwargs):
        super().__init__(units, **kwargs)
        self.factor = factor

    def get_config(self):
        return {**super().get_config(), "factor": self.factor}


twin = Configured.from_config(Configured(3, 5.0, use_bias=False, name="kept").get_config())
print(twin.units, twin.factor, twin.use_bias, twin.name)

unbuilt = Net()
if not KERAS3:
    unbuilt.build((None, 6))
    print(unbuilt.count_params())
