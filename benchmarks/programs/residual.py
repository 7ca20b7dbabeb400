"""A residual convolutional network with batch normalization."""

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

rng = np.random.RandomState(0)
images, labels = rng.rand(16, 32, 32, 3).astype("float32"), rng.randint(10, size=16)


def normalized(x, filters, size, strides=1):
    return layers.BatchNormalization()(layers.Conv2D(filters, size, strides, "same", use_bias=False)(x))


def block(x, filters, strides):
    y = normalized(layers.ReLU()(normalized(x, filters, 3, strides)), filters, 3)
    return layers.ReLU()(layers.Add()([y, x if strides == 1 else normalized(x, filters, 1, strides)]))


inputs = tf.keras.Input((32, 32, 3))
features = block(block(layers.ReLU()(normalized(inputs, 16, 3)), 16, 1), 32, 2)
model = tf.keras.Model(inputs, layers.Dense(10, "softmax")(layers.GlobalAveragePooling2D()(features)))
model.compile(tf.keras.optimizers.SGD(0.01, momentum=0.9), "sparse_categorical_crossentropy")


def step():
    model.train_on_batch(images, labels)
