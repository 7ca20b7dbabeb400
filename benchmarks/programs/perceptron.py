"""An epoch of `fit` on a perceptron with dropout."""

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

rng = np.random.RandomState(0)
rows, labels = rng.rand(2048, 784).astype("float32"), rng.randint(10, size=2048)
model = tf.keras.Sequential(
    [
        tf.keras.Input((784,)),
        layers.Dense(256, activation="relu"),
        layers.Dropout(0.2),
        layers.Dense(128, activation="relu"),
        layers.Dense(10, activation="softmax"),
    ]
)
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])


def step():
    model.fit(rows, labels, batch_size=128, verbose=0)
