"""A graph that is spelled with the names of TensorFlow 2."""

import numpy as np
import tensorflow as tf

tf.compat.v1.disable_eager_execution()
x = tf.compat.v1.placeholder(tf.float32, [None, 2])
with tf.name_scope("s"):
    w = tf.Variable([[1.0], [2.0]], name="w")
print(w.name, tf.executing_eagerly())
n = tf.Variable(0)
loss = tf.reduce_mean(tf.nn.dropout(tf.matmul(x, w), rate=0.0) ** 2)
with tf.control_dependencies([n.assign_add(1)]):
    train = tf.group(tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(loss))
it = tf.compat.v1.data.make_one_shot_iterator(tf.data.Dataset.range(3).map(lambda v: v * 2)).get_next()
c = tf.cond(loss > 1, lambda: loss, lambda: -loss)
ta = tf.TensorArray(tf.float32, 2).write(0, loss).write(1, c).stack()
model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="ones", input_shape=(2,))])
y = model(x)
with tf.compat.v1.Session() as s:
    s.run(tf.compat.v1.global_variables_initializer())
    for i in range(2):
        s.run(train, {x: [[1, 1]]})
    print(
        *(
            "%.5f" % v
            for value in s.run([w, n, it, ta, y, tf.gradients(loss, w)], {x: [[1, 1]]})
            for v in np.ravel(value)
        )
    )
