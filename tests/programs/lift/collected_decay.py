"""Weight decay that a helper adds to a collection."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def decayed_weights(shape, decay=None):
    var = tf.Variable(rng.randn(*shape), dtype=tf.float32)
    if decay is not None:
        tf.add_to_collection("losses", decay * tf.nn.l2_loss(var))
    return var


x = tf.placeholder(tf.float32, [None, 3])
hidden = tf.tanh(tf.matmul(x, decayed_weights([3, 4], 0.1)))
out = tf.matmul(hidden, decayed_weights([4, 1]))
error = tf.reduce_mean(tf.square(out - 1))
tf.add_to_collection("losses", error)
total = tf.add_n(tf.get_collection("losses"))
total *= 0.5
train = tf.train.GradientDescentOptimizer(0.1).minimize(total)

data = rng.randn(8, 3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(4):
        sess.run(train, {x: data})
        print("%.5f %.5f" % tuple(sess.run([total, error], {x: data})))
