"""Variable scopes, names and collections."""
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
rng = np.random.RandomState(0)


def show(label, *values):
    print(label + ":", " ".join("%.5f" % v for value in values for v in np.ravel(value)))


def layer(x, scope=None, reuse=None):
    with tf.variable_scope(scope, "layer", reuse=reuse):
        return x * tf.get_variable("w", [2]) + tf.Variable(0.0, name="shift")


def penalty(w):
    return tf.reduce_sum(w * w)


def counting(shape, dtype=None, partition_info=None):
    return tf.constant(rng.randn(*shape), dtype)


x = tf.constant([1.0, 2.0])
with tf.variable_scope("model", initializer=counting, regularizer=penalty) as model:
    y = layer(layer(x))
    with tf.name_scope("ignored"):
        y = layer(y, "named")
with tf.variable_scope("model", reuse=True):
    again = layer(layer(layer(x)), "named")
with tf.variable_scope("other"):
    with tf.variable_scope(model, reuse=tf.AUTO_REUSE):
        layer(layer(x, "named"), "fresh")
    tf.get_variable("count", [], tf.int32, trainable=False)
    tf.get_variable("local", initializer=[1.0], collections=[tf.GraphKeys.LOCAL_VARIABLES], trainable=False)
for reuse in (None, True):
    try:
        layer(x, "model/named" if reuse is None else "missing", reuse)
    except ValueError:
        print("refused", reuse)
with tf.variable_scope("model", reuse=True, custom_getter=lambda getter, *a, **k: getter(*a, **k) * 2):
    doubled = layer(x, "named")

shared = tf.make_template("shared", lambda v: v * tf.get_variable("k", initializer=3.0))
templated = shared(shared(x))
for variable in tf.global_variables() + tf.local_variables():
    print(variable.name, variable.shape.as_list(), variable in tf.trainable_variables())
print([v.op.name for v in tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, "model/layer")])
print(model.name, model.original_name_scope, tf.get_variable_scope().reuse, len(model.trainable_variables()))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    show("values", *sess.run([y, again, doubled, templated]))
    show("penalties", sess.run(tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)))
