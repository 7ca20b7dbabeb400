"""TensorFlow 1's names in eager programs."""

import pytest

import porter
from tests import live

TRAINING = """
import numpy as np
import tensorflow.compat.v1 as tf

tf.enable_eager_execution()
w = tf.Variable([1.0, 2.0], name="w")
step = tf.train.get_or_create_global_step()
with tf.variable_scope("a"):
    b = tf.get_variable("b", [2], initializer=tf.ones_initializer())
optimizer = tf.train.AdamOptimizer(tf.train.exponential_decay(0.1, step, 1, 0.5))
for x in tf.data.Dataset.from_tensor_slices(np.ones((3, 2), "float32")):
    with tf.GradientTape() as tape, tf.name_scope("loss"):
        loss = tf.reduce_sum(tf.square(w * x + b))
    optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]), global_step=step)
    print("%.3f" % loss.numpy(), step.numpy(), b.name, tf.executing_eagerly())
"""
AVERAGES = """
import tensorflow as tf

with tf.name_scope("model"):
    w = tf.Variable([1.0, 2.0], name="w")
step = tf.Variable(0)
ema = tf.train.ExponentialMovingAverage(0.2, step)
for _ in range(3):
    with tf.control_dependencies([w.assign(w * 2), step.assign_add(1)]):
        tf.group(ema.apply([w]), tf.no_op())
    print("%.3f" % ema.average(w).numpy()[1], tf.executing_eagerly())
"""
each_program = pytest.mark.parametrize("code", [TRAINING, AVERAGES], ids=["training", "averages"])


def on_tensorflow(code):
    import tensorflow as tf

    tf.compat.v1.reset_default_graph()  # it keeps the global step
    return live.printed(lambda: live.execute(code))


@each_program
def test_port(code, target):
    assert live.port_output(code, target) == on_tensorflow(code)


@each_program
def test_reference(code):
    assert live.printed(lambda: live.execute_on_reference(code)) == on_tensorflow(code)


def test_ordering_ops_and_averages_need_no_graph():
    assert not [need for need in porter.convert_source(AVERAGES, "torch").needs if "graph" in need.module]
