"""Every optimizer and decay, with slots, sparse updates, averages and checkpoints."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


import os
import tempfile


class SignDescent(tf.train.Optimizer):
    def __init__(self, rate):
        super().__init__(False, "Sign")
        self.rate = rate

    def _create_slots(self, var_list):
        for var in var_list:
            self._zeros_slot(var, "total", self._name)

    def _apply_dense(self, grad, var):
        total = self.get_slot(var, "total").assign_add(grad)
        return tf.assign_sub(var, self.rate * tf.sign(total))


MAKERS = [
    lambda rate: tf.train.GradientDescentOptimizer(rate),
    lambda rate: tf.train.MomentumOptimizer(rate, 0.9, use_nesterov=True),
    lambda rate: tf.train.AdamOptimizer(learning_rate=rate, beta1=0.5),
    lambda rate: tf.train.RMSPropOptimizer(rate, momentum=0.5, centered=True),
    lambda rate: tf.train.AdagradOptimizer(rate),
    lambda rate: tf.train.AdadeltaOptimizer(rate * 50),
    lambda rate: tf.train.FtrlOptimizer(rate),
    lambda rate: tf.train.ProximalGradientDescentOptimizer(rate, 0.1),
    lambda rate: tf.train.ProximalAdagradOptimizer(rate, l2_regularization_strength=0.1),
]
for make in MAKERS:
    tf.reset_default_graph()
    ids = tf.placeholder(tf.int32, [None])
    table = tf.Variable(rng.randn(4, 2).astype("float32"), name="table")
    step = tf.train.get_or_create_global_step()
    with tf.variable_scope("head"):
        w = tf.get_variable("w", initializer=[0.5, -0.5], constraint=lambda v: tf.clip_by_value(v, -0.5, 0.45))
        loss = tf.reduce_sum((tf.nn.embedding_lookup(table, ids) * w - 1) ** 2)
        optimizer = make(tf.train.exponential_decay(0.1, step, 2, 0.5))
        train = optimizer.minimize(loss, step)
    print(optimizer.get_slot_names(), [v.op.name for v in tf.global_variables()[3:]])
    saver = tf.train.Saver(max_to_keep=2)
    with tempfile.TemporaryDirectory() as folder:
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for rows in ([0, 1, 1], [2], [0]):
                sess.run(train, {ids: rows})
                saver.save(sess, os.path.join(folder, "model"), step)
        with tf.Session() as sess:
            saver.restore(sess, tf.train.latest_checkpoint(folder))
            sess.run(train, {ids: [1, 2]})
            sess.run(tf.variables_initializer(optimizer.variables()))
            sess.run(train, {ids: [1, 3]})
            show(optimizer.get_name(), *sess.run([table, w, step]))
        print(sorted(name for name in os.listdir(folder) if name.endswith(".index")))

tf.reset_default_graph()
step = tf.Variable(0, trainable=False, name="global_step")
w = tf.Variable([1.0, -2.0], name="w")
ema = tf.train.ExponentialMovingAverage(0.9, step)
unbiased = tf.train.ExponentialMovingAverage(0.9, zero_debias=True)
loss = tf.reduce_sum(w * w, name="loss")
with tf.control_dependencies([loss]):  # or TensorFlow may compute it after the update
    descend = SignDescent(0.1).minimize(loss, step)
with tf.control_dependencies([descend]):
    train = tf.group(ema.apply([w]), unbiased.apply([loss]))
rates = [
    tf.train.exponential_decay(0.1, step, 2, 0.5, staircase=True),
    tf.train.inverse_time_decay(0.1, step, 2, 0.5),
    tf.train.natural_exp_decay(0.1, step, 2, 0.5),
    tf.train.polynomial_decay(0.1, step, 2, cycle=True),
    tf.train.cosine_decay(0.1, step, 5),
    tf.train.cosine_decay_restarts(0.1, step, 2),
    tf.train.piecewise_constant(step, [1, 2], [0.3, 0.2, 0.1]),
]
print(ema.average_name(w), ema.variables_to_restore()["w/ExponentialMovingAverage"].name, tf.train.get_global_step().name)
with tf.Session() as sess, tempfile.TemporaryDirectory() as folder:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train)
        show("step %d" % tf.train.global_step(sess, step), *sess.run([w, unbiased.average(loss), rates]))
    path = tf.train.Saver({"old/w": w}).save(sess, os.path.join(folder, "part"))
    fresh = tf.get_variable("new/w", [2])
    tf.train.init_from_checkpoint(path, {"old/": "new/"})
    sess.run(fresh.initializer)
    show("warm start", sess.run(fresh))
