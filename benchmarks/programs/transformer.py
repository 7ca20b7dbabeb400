"""A transformer block's training step, written with Keras."""

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


class Block(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.attention = layers.MultiHeadAttention(4, 32)
        self.first, self.second = layers.LayerNormalization(), layers.LayerNormalization()
        self.up, self.down = layers.Dense(512, activation="gelu"), layers.Dense(128)

    def call(self, x):
        x = self.first(x + self.attention(x, x))
        return self.second(x + self.down(self.up(x)))


rng = np.random.RandomState(0)
tokens = tf.constant(rng.rand(16, 64, 128), tf.float32)
model = Block()
optimizer = tf.keras.optimizers.Adam()


@tf.function
def step():
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(model(tokens) - tokens))
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
