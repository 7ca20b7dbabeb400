"""Third derivatives through the ops for which Paddle has none of its own."""

import numpy as np
import pytest
import tensorflow as tf

from porter.support.plain.graph.gradients import gradients
from porter.support.plain.graph.ops import placeholder
from porter.support.plain.graph.sessions import Session

POINTS = np.array([[0.3, 1.2, 0.7], [0.9, 0.2, 0.6]])
ONES = np.ones((2, 3))
CASES = {
    **{name: (getattr(tf.math, name), name) for name in ("square", "sqrt", "rsqrt", "reciprocal", "log1p")},
    **{name: (getattr(tf.math, name), name) for name in ("expm1", "tan", "sinh", "cosh")},
    **{name: (getattr(tf.nn, name), f"F.{name}") for name in ("relu", "relu6", "elu", "selu", "softplus")},
    **{name: (getattr(tf.nn, name), f"F.{name}") for name in ("softmax", "log_softmax")},
    "softsign": (lambda x: x / (1 + tf.abs(x)), "F.softsign"),
    "divide": (lambda x: 2 / (x * x + 1) / (ONES * 3), lambda xp, x: 2 / (x * x + 1) / (ONES * 3)),
    "power": (lambda x: (x + 2) ** x, lambda xp, x: (x + 2) ** x),
    "clip": (lambda x: tf.clip_by_value(x, 0.25, 0.8), lambda xp, x: xp.clip(x, 0.25, 0.8)),
    "flatten": (lambda x: tf.reshape(x, [-1]), lambda xp, x: xp.flatten(x)),
    "concat": (lambda x: tf.concat([x, ONES], 0), lambda xp, x: xp.concat([x, xp.ones_like(x)], 0)),
}


@pytest.mark.parametrize("target", ["paddle"])
@pytest.mark.parametrize("name", CASES)
def test_three_orders_match_tensorflow(xp, name):
    theirs, ours = CASES[name]
    shift = 0.5 if str(ours).startswith("F.") else 0  # activations differ on the two sides of zero
    with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
        x = tf.constant(POINTS)
        orders = [tf.tanh(theirs(x - shift))]
        for _ in range(3):
            orders += tf.gradients(tf.tanh(orders[-1]), x)
        expected = sess.run(orders)
    x = placeholder("float64", [2, 3])
    if isinstance(ours, str):
        result = getattr(xp.nn.functional if shift else xp, name)(x - shift)
    else:
        result = ours(xp, x)
    orders = [xp.tanh(result)]
    for _ in range(3):
        orders += gradients(xp.tanh(orders[-1]), x)
    for found, wanted in zip(Session().run(orders, {x: POINTS}), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-5, atol=1e-9)
