"""Variables that are shared by name, layers, a function that builds the graph, and an update by hand."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def encode(images, reuse):
    with tf.variable_scope("encoder", reuse=reuse):
        first = tf.constant_initializer(KERNEL)
        h = tf.layers.conv2d(images, 2, 3, padding="same", activation=tf.nn.relu, kernel_initializer=first)
        h = tf.layers.max_pooling2d(h, 2, 2)
        h = tf.reshape(h, [-1, 8])
        return tf.layers.dense(h, 3, kernel_initializer=tf.constant_initializer(DENSE))


def build():
    left = tf.placeholder(tf.float32, [None, 4, 4, 1])
    right = tf.placeholder(tf.float32, [None, 4, 4, 1])
    distance = tf.reduce_mean(tf.square(encode(left, False) - encode(right, True)))
    return left, right, distance


KERNEL, DENSE = rng.randn(3, 3, 1, 2), rng.randn(8, 3)
a, b, distance = build()
total = tf.Variable(0.0, trainable=False)
count = tf.assign_add(total, distance)
kernels = [v for v in tf.trainable_variables() if "kernel" in v.name]
step = tf.train.RMSPropOptimizer(0.01).minimize(distance, var_list=kernels)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(4):
    feed = {a: rng.randn(5, 4, 4, 1), b: rng.randn(5, 4, 4, 1)}
    sess.run(count, feed)
    sess.run(step, feed)
    print("%.5f" % total.eval(session=sess))
for kernel in kernels:
    print("%.5f" % sess.run(kernel).sum())
