"""A dataset that runs out, tf.losses, a dropout layer, and one optimizer with two objectives."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)

points = rng.randn(12, 3).astype("float32")
labels = (points[:, 0] > 0).astype("int32")
dataset = tf.data.Dataset.from_tensor_slices((points, labels)).batch(4).repeat(2)
iterator = dataset.make_one_shot_iterator()
x, y = iterator.get_next()
training = tf.placeholder_with_default(False, [])
w = tf.Variable(rng.randn(3, 2), dtype=tf.float32)
v = tf.Variable(rng.randn(3, 2), dtype=tf.float32)
logits = tf.layers.dropout(tf.matmul(x, w), 0.5, training=training)
sparse = tf.losses.sparse_softmax_cross_entropy(y, logits)
dense = tf.losses.softmax_cross_entropy(tf.one_hot(y, 2), logits) + tf.losses.mean_squared_error(tf.one_hot(y, 2), x @ v)
optimizer = tf.train.AdamOptimizer(0.1)
first = optimizer.minimize(sparse)
second = optimizer.minimize(dense)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    try:
        while True:
            print("%.5f %.5f" % (sess.run([first, sparse])[1], sess.run([second, dense])[1]))
    except tf.errors.OutOfRangeError:
        print("%.5f" % sess.run(w).sum())
