"""A strided convolution under Adam, on shuffled batches."""
import time

import numpy as np
import tensorflow as tf

images = np.random.randn(12, 6, 6, 2).astype("float32")
targets = np.random.randn(12, 1).astype("float32")
batches = tf.data.Dataset.from_tensor_slices((images, targets)).shuffle(12).batch(4)
kernel = tf.Variable(tf.random.normal([3, 3, 2, 3], stddev=0.3))
dense = tf.Variable(tf.random.normal([12, 1], stddev=0.3))
optimizer = tf.keras.optimizers.Adam(learning_rate=0.01, beta_1=0.9, epsilon=1e-7)


def predict(x):
    features = tf.nn.conv2d(x, kernel, strides=2, padding="SAME")
    pooled = tf.nn.avg_pool2d(tf.tanh(features), 2, 2, "SAME")
    flat = tf.reshape(pooled, [-1, 12])
    return flat @ dense


started = time.time()
for epoch in range(2):
    for x, y in batches:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(predict(x) - y))
        gradients = tape.gradient(loss, [kernel, dense])
        optimizer.apply_gradients(zip(gradients, [kernel, dense]))
    print("epoch %d: %.5f after %.4f s" % (epoch, loss, time.time() - started))
