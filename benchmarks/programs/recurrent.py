"""A recurrent classifier's training step, written with Keras."""

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

rng = np.random.RandomState(0)
series = tf.constant(rng.rand(32, 40, 32), tf.float32)
labels = tf.constant(rng.randint(10, size=32))
model = tf.keras.Sequential([layers.LSTM(128, return_sequences=True), layers.LSTM(128), layers.Dense(10)])
criterion = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
optimizer = tf.keras.optimizers.Adam()


@tf.function
def step():
    with tf.GradientTape() as tape:
        loss = criterion(labels, model(series, training=True))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
