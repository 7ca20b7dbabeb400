"""A graph for each trial, with a dataset that starts again, branches, loops and several updates in a run."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(3)
data = rng.randn(10, 3).astype("float32")


def centered(x, is_training):
    mean = tf.Variable(tf.zeros([x.shape[1]]), trainable=False)

    def from_batch():
        batch = tf.reduce_mean(x, 0)
        with tf.control_dependencies([tf.assign(mean, 0.5 * mean + 0.5 * batch)]):
            return x - batch

    return tf.cond(is_training, from_batch, lambda: x - mean)


def trial(rule, rate):
    with tf.Graph().as_default():
        rows = tf.placeholder(tf.float32, [None, 3])
        iterator = tf.data.make_initializable_iterator(tf.data.Dataset.from_tensor_slices(rows).batch(4))
        is_training = tf.placeholder(tf.bool, [])
        x = centered(iterator.get_next(), is_training)
        u, v = tf.Variable(0.3 * data[:3]), tf.Variable(0.3 * data[3:6])

        def body(count, h):
            return count + 1, tf.tanh(tf.matmul(h, u) + x)

        first = tf.reduce_mean(tf.while_loop(lambda count, h: count < 3, body, [0, x])[1] ** 2)
        second = tf.reduce_mean((tf.matmul(x, v) - 1) ** 2)
        if rule == "adagrad":
            optimizer = tf.train.AdagradOptimizer(rate)
        else:
            optimizer = tf.train.RMSPropOptimizer(rate)
        steps = [optimizer.minimize(first), tf.train.GradientDescentOptimizer(rate).minimize(second)]
        seen = tf.Variable([0, 0], trainable=False)
        count = tf.scatter_add(seen, [tf.shape(x)[0] % 4 // 2], [1])
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for mode in (True, True, False):
                sess.run(iterator.initializer, {rows: data})
                try:
                    while True:
                        found = sess.run([first, second, count] + steps, {is_training: mode})
                except tf.errors.OutOfRangeError:
                    print("%s %.5f %.5f" % (rule, found[0], found[1]), found[2])


trial("adagrad", 0.2)
trial("rmsprop", 0.05)
