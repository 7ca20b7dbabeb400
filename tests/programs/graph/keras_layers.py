"""Keras layers inside a graph."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


x = tf.placeholder(tf.float32, [None, 3])
first = tf.keras.layers.Dense(4, "tanh", kernel_initializer=tf.constant_initializer(rng.randn(3, 4)), name="first")
second = tf.keras.layers.Dense(1, kernel_initializer=tf.constant_initializer(rng.randn(4, 1)), name="second")
y = second(first(x))
print(y.shape.as_list(), [v.name for v in tf.trainable_variables()])
loss = tf.reduce_mean(tf.square(y - 1)) + 0.1 * tf.nn.l2_loss(first.kernel)
train = tf.train.AdamOptimizer(0.1).minimize(loss)
slopes = tf.gradients(loss, second.trainable_weights)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    feed = {x: rng.randn(5, 3)}
    for _ in range(3):
        sess.run(train, feed)
        show("step", *sess.run([loss, slopes[1], first.bias], feed))
