"""Branches and loops, with variables and gradients inside."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


x = tf.placeholder(tf.float32, [None, 3])
training = tf.placeholder(tf.bool)
w = tf.Variable(rng.randn(3, 3).astype("float32"))
sess = tf.Session()

mean, variance = tf.nn.moments(x @ w, [0])
ema = tf.train.ExponentialMovingAverage(0.5)


def with_update():
    with tf.control_dependencies([ema.apply([mean, variance])]):
        return tf.identity(mean), tf.identity(variance)


m, v = tf.cond(training, with_update, lambda: (ema.average(mean), ema.average(variance)))
normal = tf.nn.batch_normalization(x @ w, m, v, None, None, 1e-3)
print(m.shape.as_list(), normal.shape.as_list())
slope = tf.gradients(tf.reduce_sum(normal ** 3), w)[0]


def step(i, h, outputs):
    with tf.variable_scope("loop"):
        h = tf.tanh(h @ w + tf.get_variable("b", initializer=[0.1, 0.2, 0.3]))
    return i + 1, h, outputs.write(i, h)


steps = tf.placeholder(tf.int32, [])
_, last, outputs = tf.while_loop(lambda i, *_: i < steps, step, [0, x, tf.TensorArray(tf.float32, steps)])
history = outputs.stack()
print(last.shape.as_list(), history.shape.as_list())
grown = tf.while_loop(lambda r: tf.shape(r)[0] < 5, lambda r: tf.concat([r, r * 2], 0), [tf.ones([1])],
                      shape_invariants=[tf.TensorShape([None])])
print(grown.shape.as_list())
scanned = tf.scan(lambda a, row: tf.tanh(a + tf.reduce_sum(w * row, 1)), x, initializer=tf.zeros([3]))
mapped = tf.map_fn(lambda row: (tf.argmax(row), row[0] * w[0]), x, dtype=(tf.int64, tf.float32))
folded = tf.foldl(lambda a, row: a * row, x)
print(scanned.shape.as_list(), mapped[1].shape.as_list(), folded.shape.as_list())
chosen = tf.case([(steps < 2, lambda: tf.constant(1.0)), (steps < 4, lambda: w[0, 0])], default=lambda: tf.constant(-1.0))


def ascend(i, point):
    return i + 1, tf.stop_gradient(point + 0.1 * tf.gradients(tf.reduce_sum(tf.sin(point @ w)), point)[0])


attacked = tf.while_loop(lambda i, _: i < 3, ascend, [0, x], back_prop=False)[1]
loss = tf.reduce_sum((x @ w) ** 2)
optimizer = tf.train.GradientDescentOptimizer(0.01)
maybe_train = tf.cond(training, lambda: optimizer.minimize(loss, var_list=[w]), tf.no_op)

sess.run(tf.global_variables_initializer())
feed = {x: rng.randn(4, 3), steps: 3}
for flag in (True, True, False):
    show("normal", *sess.run([normal[0], slope[0]], {training: flag, **feed}))
show("while", *sess.run([last[0], history[:, 0, 0], grown], feed))
show("while gradient", *sess.run(tf.gradients(history, tf.trainable_variables()), feed))
show("scan", *sess.run([scanned, tf.gradients(scanned, w)[0][0]], feed))
show("map", *sess.run([mapped[0], mapped[1][1], folded], feed))
show("case", [sess.run(chosen, {steps: n}) for n in (1, 3, 5)])
show("attack", sess.run(attacked, feed)[0])
for flag in (False, True):
    sess.run(maybe_train, {training: flag, **feed})
    show("trained", sess.run(w)[0])
