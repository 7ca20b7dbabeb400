"""An optimizer is the target's own where that takes TensorFlow's steps."""

import pytest

import porter
from tests import live

PROGRAM = """\
import numpy as np
import tensorflow as tf
rate, RATE = 0.05, 1
w, b, rare = tf.Variable([1.0, -2.0]), tf.Variable(0.5), tf.Variable(2.0)
params = [w, b, rare]
optimizer = {}
x = tf.constant([[1.0, 2.0], [3.0, -1.0]])
for step in range(4):
    with tf.GradientTape() as tape:
        loss = 0.01 * tf.reduce_mean((tf.reduce_sum(x * w, 1) + b) ** 2)
        if step % 2 == 0:
            loss = loss + 0.1 * rare**2
    grads = tape.gradient(loss, params)
    optimizer.apply_gradients(zip(grads, params))
print("%.6f %.6f %.6f %.6f" % (w[0], w[1], b, rare))
"""
SGD, TRAIN = "tf.keras.optimizers.SGD", "tf.compat.v1.train"
PLAIN = PROGRAM.format(f"{SGD}(rate)")


@pytest.mark.parametrize(
    "optimizer",
    [
        f"{SGD}()",
        f"{SGD}(RATE, name='descent')",
        f"{SGD}(learning_rate=rate, momentum=0.9)",
        f"{SGD}(rate, 0.5, True)",
        "tf.keras.optimizers.legacy.SGD(lr=rate, momentum=0.9, nesterov=False)",
        f"{TRAIN}.GradientDescentOptimizer(rate)",
        f"{TRAIN}.MomentumOptimizer(rate, 0.9, use_nesterov=True)",
        f"{TRAIN}.AdagradOptimizer(rate)",
        f"{TRAIN}.AdagradOptimizer(rate, 0.01)",
    ],
)
def test_the_steps_are_tensorflows_also_for_a_variable_that_some_steps_skip(optimizer, target):
    code = PROGRAM.format(optimizer)
    assert not porter.convert_source(code, target).needs
    live.assert_same_output(
        live.port_output(code, target), live.printed(lambda: live.execute(code)), 1e-5, 2e-6
    )


@pytest.mark.parametrize(
    "code",
    [
        PROGRAM.format("tf.keras.optimizers.Adam(rate)"),
        PROGRAM.format(f"{SGD}(-rate)"),
        PROGRAM.format(f"{SGD}(tf.Variable(0.1), 0.9)"),
        PROGRAM.format(f"{SGD}(tf.keras.optimizers.schedules.CosineDecay(rate, 3))"),
        PROGRAM.format(f"{SGD}(rate, nesterov=True)"),
        PROGRAM.format(f"{SGD}(rate, clipnorm=0.1)"),
        PROGRAM.format(f"{SGD}(rate, weight_decay=0.1)"),
        PLAIN + "optimizer.learning_rate = 0.1\n",
        PLAIN.replace("x = tf", "params.append(tf.Variable(1.0))\nx = tf"),
        PLAIN.replace("0.5)", "0.5, constraint=tf.abs)"),
        PLAIN + "tf.train.Checkpoint()\n",
    ],
    ids=range(11),
)
def test_any_other_stays_the_support_codes(code):
    assert "torch.optim" not in porter.convert_source(code, "torch").code
