"""A text classifier that averages embeddings."""

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

rng = np.random.RandomState(0)
words, labels = rng.randint(20000, size=(64, 100)), rng.randint(2, size=(64, 1)).astype("float32")
model = tf.keras.Sequential(
    [
        layers.Embedding(20000, 64),
        layers.GlobalAveragePooling1D(),
        layers.Dense(64, activation="relu"),
        layers.Dense(1, activation="sigmoid"),
    ]
)
model.compile("adam", "binary_crossentropy")


def step():
    model.train_on_batch(words, labels)
