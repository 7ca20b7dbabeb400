"""tf.gradients: what is connected, seeds, inner tensors and higher orders."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


x = tf.placeholder(tf.float32, [None, 2])
w = tf.Variable(rng.randn(2, 2).astype("float32"))
frozen = tf.Variable([1.0, 2.0], trainable=False)
unused = tf.Variable(1.0)
steps = tf.Variable(0)
h = tf.matmul(x, w)
same = tf.identity(h)
y = tf.tanh(same) * frozen + h
print([g is None for g in tf.gradients(y * tf.cast(steps, tf.float32), [x, w, frozen, unused, steps])])
print(tf.gradients(tf.stop_gradient(y), w), tf.gradients(tf.argmax(y, 1), w), tf.gradients(tf.shape(y), x))

sess = tf.Session()
sess.run(tf.global_variables_initializer())
feed = {x: rng.randn(3, 2)}
show("inner", *sess.run(tf.gradients(y, [same, h, frozen]), feed))
show("seeded", *sess.run(tf.gradients([y, h], w, grad_ys=[-x, None]), feed))
show("zero", *sess.run(tf.gradients(y, [unused], unconnected_gradients="zero"), feed))
order = tf.tanh(h)
for n in range(3):
    order = tf.gradients(order, x)[0]
    show("order %d" % (n + 1), sess.run(order, feed)[0])
soft = tf.gradients(tf.nn.softmax(h)[:, 0], x)[0]
penalty = tf.reduce_mean(tf.square(tf.sqrt(tf.reduce_sum(tf.square(soft), 1)) - 1))
show("penalty", *sess.run(tf.gradients(penalty, w), feed))
attacked = x + 0.1 * tf.stop_gradient(tf.sign(tf.gradients(tf.nn.softmax(h)[:, 0], x)[0]))
show("adversarial", *sess.run(tf.gradients(tf.matmul(attacked, w) ** 2, w), feed))

table = tf.Variable(rng.randn(5, 2).astype("float32"))
sess.run(table.initializer)
sparse = sess.run(tf.gradients(tf.nn.embedding_lookup(table, [3, 1, 3]) * frozen, table)[0])
show("slices", sparse.values, sparse.indices)
rows, dense = tf.gradients(tf.gather(table, [3, 1, 3]) @ w, [table, w])
(clipped, _), _ = tf.clip_by_global_norm([rows, dense], 0.5)
print([isinstance(g, tf.IndexedSlices) for g in (rows, dense, clipped, tf.convert_to_tensor(rows))])
show("rebuilt", sess.run(tf.convert_to_tensor(tf.IndexedSlices(rows.values * 2, rows.indices, rows.dense_shape))))


@tf.custom_gradient
def reversed_gradient(value):
    return tf.identity(value), lambda g: -2 * g


show("custom", *sess.run(tf.gradients(reversed_gradient(h) ** 2, w), feed))
