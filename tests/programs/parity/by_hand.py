"""The original of two hand-written ports."""
import numpy as np
import tensorflow as tf

images = np.random.randn(8, 6, 6, 2).astype("float32")
targets = np.random.randn(8, 3).astype("float32")


class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.conv = tf.keras.layers.Conv2D(8, 3, padding="same")
        self.dense = tf.keras.layers.Dense(3)

    def call(self, x):
        x = tf.nn.relu(self.conv(x))
        pooled = tf.reduce_mean(x, axis=[1, 2])
        return self.dense(tf.nn.dropout(pooled, 0.25))


net = Net()
optimizer = tf.keras.optimizers.SGD(0.1)
for step in range(4):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(net(images) - targets))
    gradients = tape.gradient(loss, net.trainable_variables)
    optimizer.apply_gradients(zip(gradients, net.trainable_variables))
    print("loss %.4f" % loss)
