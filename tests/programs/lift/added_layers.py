"""A helper that makes variables and computes, a global keep_prob, a decaying rate, and a feed that is built up."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def add_layer(inputs, in_size, out_size, activation=None):
    with tf.name_scope("layer"):
        weights = tf.Variable(rng.randn(in_size, out_size).astype("float32") * 0.5, name="W")
        biases = tf.Variable(tf.zeros([1, out_size]) + 0.1)
        # dropout before the activation
        summed = tf.nn.dropout(tf.matmul(inputs, weights) + biases, keep_prob)
        if activation is None:
            outputs = summed
        else:
            outputs = activation(summed)
        return outputs


def make_feed(rows, training):
    feed = {xs: x_data[rows]}
    feed[ys] = y_data[rows]
    if training:
        feed[scale] = 2.0
    return feed


x_data = rng.randn(40, 3)
y_data = np.square(x_data).sum(1, keepdims=True) - 0.5
with tf.name_scope("inputs"):
    xs = tf.placeholder(tf.float32, [None, 3])
    ys = tf.placeholder(tf.float32, [None, 1])
keep_prob = tf.placeholder_with_default(1.0, [])
scale = tf.placeholder_with_default(1.0, [])
hidden = add_layer(xs, 3, 8, activation=tf.nn.relu)
prediction = add_layer(hidden, 8, 1)
loss = scale * tf.reduce_mean(tf.square(ys - prediction + rng.randn(1) * 0.1))
global_step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.02, global_step, 2, 0.5, staircase=True)
optimizer = tf.train.MomentumOptimizer(rate, 0.5).minimize(loss, global_step=global_step)
init = tf.global_variables_initializer()

with tf.Session() as sess:
    sess.run(init)
    for i in range(6):
        _, cost, used = sess.run([optimizer, loss, rate], feed_dict=make_feed(slice(i, i + 20), True))
        print("%d %.5f %.5f %.5f" % (tf.train.global_step(sess, global_step), cost, used, loss.eval(make_feed(slice(30, 40), False))))
