"""Dicts of weights, a helper that only computes, and gradients by an input and by a node."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)

X = tf.placeholder("float", [None, 4])
weights = {
    "encode": tf.Variable(rng.randn(4, 2), dtype=tf.float32),
    "decode": tf.Variable(rng.randn(2, 4), dtype=tf.float32),
}
biases = {name: tf.Variable(tf.zeros([size])) for name, size in [("encode", 2), ("decode", 4)]}


def layer(x, name):
    return tf.nn.sigmoid(tf.add(tf.matmul(x, weights[name]), biases[name]))


code = layer(X, "encode")
decoded = layer(code, "decode")
slope = tf.gradients(decoded, code)[0]
cost = tf.reduce_mean(tf.pow(X - decoded, 2)) + 0.1 * tf.reduce_mean(slope**2)
saliency = tf.gradients(cost, X)[0]
optimizer = tf.train.AdagradOptimizer(0.3)
train_op = optimizer.minimize(cost)

data = rng.rand(12, 4)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(4):
        _, c = sess.run([train_op, cost], feed_dict={X: data})
        print("%.5f %.5f" % (c, np.abs(saliency.eval({X: data})).sum()))
    print("%.5f" % sess.run(decoded, {X: sess.run(decoded, {X: data})}).sum())
    print("%.5f" % sess.run(weights)["decode"].sum())
