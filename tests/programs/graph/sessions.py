"""Fetches, feeds, names and the order of updates."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


import collections

Pair = collections.namedtuple("Pair", "left right")
x = tf.placeholder(tf.float32, [None, 3], name="x")
scale = tf.placeholder_with_default(2.0, [], name="scale")
w = tf.Variable(rng.randn(3, 2).astype("float32"), name="w")
twice = tf.Variable(w.initialized_value() * 2, name="w")
with tf.name_scope("net"):
    hidden = tf.matmul(x, w)
    out = tf.add(hidden * scale, 1.0, name="out")
data = rng.randn(4, 3)

sess = tf.Session()
try:
    sess.run(w)
except tf.errors.FailedPreconditionError:
    print("not initialized:", len(sess.run(tf.report_uninitialized_variables())))
sess.run(tf.global_variables_initializer())
print(w.name, twice.name, out.name, x.op.name)
found = sess.run({"a": Pair(out, [twice]), "b": (tf.no_op(), "net/out:0")}, {"x:0": data})
show("nested", found["a"].left, found["a"].right[0], found["b"][1])
print(found["b"][0], type(found["b"]).__name__, found["a"].left.dtype, type(sess.run(scale)).__name__)
show("inner feed", sess.run(out, {hidden: np.ones((1, 2)), scale: 3}))
show("tuple feed", sess.run(out, {(x, scale): (data, 0.5)}))
show("gradient through a feed", sess.run(tf.gradients(out * out, w), {x: data, hidden: np.ones((4, 2))}))
try:
    sess.run(out, {x: np.ones((2, 4))})
except ValueError:
    print("wrong shape")
try:
    sess.run(out)
except tf.errors.InvalidArgumentError:
    print("not fed")

noise = tf.random_normal([5])
first, second = sess.run([noise, noise + 0])
print("one draw per run:", np.array_equal(first, second), np.array_equal(first, sess.run(noise)))

counter = tf.Variable(0, trainable=False)
bump = tf.assign_add(counter, 1)
with tf.control_dependencies([bump, tf.assert_less_equal(7, 512)]):
    after = counter * 10
    again = counter.assign_add(5)
sess.run(counter.initializer)
show("ordered", sess.run(after), sess.run(again), sess.run(counter))
sess.run(tf.group(tf.scatter_update(w, [1], [[7.0, 8.0]]), tf.assign(twice, tf.zeros([3, 2]))))
sess.run(twice[0, 1].assign(4.0))
show("updated", *sess.run([w, twice]))
w.load(np.ones((3, 2)), sess)
with tf.Session() as other:
    tf.global_variables_initializer().run()
    show("own values", w.eval(), w.eval(session=sess))

# The gradient needs the value from before the update.
u = tf.Variable([[1.0, 2.0]], trainable=False)
projected = tf.matmul(u, w, transpose_b=True)
with tf.control_dependencies([u.assign(tf.nn.l2_normalize(tf.matmul(projected, w)))]):
    energy = tf.reduce_sum(tf.identity(projected) ** 2)
sess.run(u.initializer)
show("power iteration", sess.run(energy), sess.run(u))

counts = tf.constant([7, -7, 9])
show("operators", *sess.run([counts / 2, counts // 2, counts % 4, counts[::-1], np.arange(3) * counts, -counts, 2 ** counts[:1]]))
print(sess.run(counts / 2).dtype, x == x, x == w, x in [w, x])
small = tf.placeholder(tf.int16)
print(sess.run(small * small - small, {small: 200}))
rows = tf.sparse_placeholder(tf.float32)
value = tf.SparseTensorValue([[0, 1], [1, 2]], [2.0, 3.0], [2, 3])
show("sparse", sess.run(tf.sparse_tensor_dense_matmul(rows, w), {rows: value}), sess.run(rows, {rows: value}).values)

calls = []
doubled = tf.py_func(lambda a: (calls.append(1), a * 2)[1], [x], tf.float32)
doubled.set_shape([None, 3])
print(tf.reduce_sum(doubled, 1).shape.as_list(), len(calls))
show("py_func", sess.run(doubled, {x: data[:1]}), len(calls))

graph = tf.Graph()
with graph.as_default():
    elsewhere = tf.Variable(3.0, name="w")
    init = tf.global_variables_initializer()
with tf.Session(graph=graph) as third:
    third.run(init)
    print(elsewhere.name, third.run(elsewhere), len(tf.global_variables()))
