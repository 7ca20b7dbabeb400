import zlib

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)


def real(*shape):
    return rng.uniform(-1, 1, shape).astype(np.float32)


def show(label, *values):
    """Print each value's shape, and two sums in which every element and its place count."""
    parts = []
    for value in values:
        flat = np.ravel(value).astype(np.float64)
        parts.append("%s %.4f %.4f" % (list(np.shape(value)), np.abs(flat).mean(), flat.dot(np.cos(np.arange(flat.size)))))
    print(label + ":", " ".join(parts))


def started():
    """A session whose trainable variables have values that follow from their names."""
    sess = tf.Session()
    sess.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    for variable in tf.trainable_variables():
        draws = np.random.RandomState(zlib.crc32(variable.name.encode()))
        variable.load(draws.uniform(-0.6, 0.6, variable.shape.as_list()), sess)
    return sess


def names(variables):
    print(" ".join(variable.name for variable in variables))


def report(outputs, feed):
    """Print the variables, each output, and the gradient of them all."""
    names(tf.global_variables())
    total = tf.add_n([tf.reduce_mean(tf.square(output)) for _, output in outputs])
    slopes = tf.gradients(total, tf.trainable_variables())
    sess = started()
    for (label, output), value in zip(outputs, sess.run([output for _, output in outputs], feed)):
        show("%s %s" % (label, output.shape.as_list()), value)
    show("gradients", np.concatenate([np.ravel(slope) for slope in sess.run(slopes, feed)]))
    return sess
