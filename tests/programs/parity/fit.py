"""Keras's fit, with random initial weights, dropout and shuffling."""
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


class Gate(layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.value = layers.Dense(units, activation="tanh")
        self.gate = layers.Dense(units)

    def call(self, inputs):
        opening = tf.sigmoid(self.gate(inputs) + 1.0)
        mixed = opening * self.value(inputs)
        return mixed + 0.5 * tf.square(mixed)


x = np.random.randn(24, 5).astype("float32")
y = np.random.randint(0, 3, 24)
model = tf.keras.Sequential([
    layers.Dense(8),
    layers.BatchNormalization(epsilon=1e-3),
    Gate(6),
    layers.Dropout(0.3),
    layers.Dense(3),
])
loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
optimizer = tf.keras.optimizers.Adam(0.01)
model.compile(optimizer, loss, metrics=["accuracy"])
history = model.fit(x, y, batch_size=8, epochs=2, shuffle=True)
print(history.history["loss"])
