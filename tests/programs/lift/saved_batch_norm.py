"""Batch normalization, regularizers, summaries and a moving average, saved and restored in a second session."""
import os
import tempfile

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)
SIZES = [6, 4]


def penalty(w):
    return 0.01 * tf.nn.l2_loss(w)


def start(*shape):
    return tf.constant_initializer(0.5 * rng.randn(*shape))


x = tf.placeholder(tf.float32, [None, 4, 4, 2]); y = tf.placeholder(tf.float32, [None, 1])
training = tf.placeholder_with_default(False, [])
h = tf.layers.conv2d(x, 3, 3, strides=2, padding="same", kernel_initializer=start(3, 3, 2, 3))
h = tf.layers.flatten(tf.nn.relu(tf.layers.batch_normalization(h, momentum=0.6, training=training)))
for number, size in enumerate(SIZES):
    with tf.variable_scope("block%d" % number, regularizer=penalty):
        w = tf.get_variable("w", [h.shape[1].value, size], initializer=start(int(h.shape[1]), size))
    h = tf.tanh(tf.layers.batch_normalization(tf.matmul(h, w), training=training))
out = tf.layers.dense(h, 1, kernel_initializer=start(4, 1), kernel_regularizer=penalty)
tf.losses.huber_loss(y, out, delta=0.5)
loss = tf.losses.get_total_loss()
with tf.name_scope("train"):
    tf.summary.scalar("loss", loss)
    step = tf.train.get_or_create_global_step()
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        descend = tf.train.MomentumOptimizer(0.05, 0.8).minimize(loss, step)
tf.summary.histogram("out", out)
summaries = tf.summary.merge_all()
ema = tf.train.ExponentialMovingAverage(0.5, step)
with tf.control_dependencies([descend]):
    train = ema.apply([w])
saver = tf.train.Saver()

feed = {x: rng.randn(8, 4, 4, 2), y: rng.randn(8, 1)}
with tempfile.TemporaryDirectory() as folder:
    with tf.Session() as sess:
        writer = tf.summary.FileWriter(folder, sess.graph)
        sess.run(tf.global_variables_initializer())
        for count in range(4):
            _, value, summary = sess.run([train, loss, summaries], {**feed, training: True})
            writer.add_summary(summary, count)
            print("%.5f" % value, b"train/loss" in summary)
            if count == 1:
                path = saver.save(sess, os.path.join(folder, "model"), step)
        writer.close()
    print(os.path.basename(path), *(name for name, _ in tf.train.list_variables(path)))
    with tf.Session() as sess:
        saver.restore(sess, tf.train.latest_checkpoint(folder))
        sess.run(train, {**feed, training: True})
        print("%.5f %.5f" % (sess.run(loss, feed), sess.run(ema.average(w)).sum()))
        for variable in tf.trainable_variables("block"):
            print(variable.op.name, "%.5f" % variable.eval().sum())
