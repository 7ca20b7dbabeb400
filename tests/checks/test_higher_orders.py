"""Ports that take higher derivatives on Paddle print what TensorFlow prints."""

import numpy as np
import pytest

import porter
from tests import live

PRELUDE = """
import numpy as np
import tensorflow as tf
rng = np.random.RandomState(0)
def normal(*shape): return tf.constant(rng.randn(*shape).astype("float32") * 0.7)
def show(values):
    for value in values:
        print(*np.ravel(value.numpy()))
"""
PINN = """
x, w, v = normal(3, 4), tf.Variable(normal(4, 4)), tf.Variable(normal(4))
def net(x):
    h = x @ w
    return tf.reduce_sum(tf.tanh({}))
with tf.GradientTape() as outer:
    with tf.GradientTape() as second:
        second.watch(x)
        with tf.GradientTape() as first:
            first.watch(x)
            u = net(x) * v[0]
        u_x = first.gradient(u, x)
        along = u_x[:, 0]
    u_xx = second.gradient(along, x)
    loss = tf.reduce_mean(tf.square(u_xx - u_x))
show([loss, *outer.gradient(loss, [w, v])])
"""
KERAS = """
layers = tf.keras.layers
inputs = tf.keras.Input({shape})
{body}
model = tf.keras.Model(inputs, layers.Dense(1)(layers.Flatten()(h)))
model.set_weights([rng.uniform(-0.6, 0.8, weight.shape) for weight in model.get_weights()])
x = normal(2, *{shape})
def slope():
    with tf.GradientTape() as tape:
        tape.watch(x)
        u = tf.tanh(model(x, training=True))
    return tape.gradient(u, x)
with tf.GradientTape() as outer:
    with tf.GradientTape() as second:
        second.watch(x)
        penalty = tf.square(tf.norm(tf.reshape(slope(), [2, -1]), axis=1) - 1)
    loss = tf.reduce_mean(penalty) + tf.reduce_sum(second.gradient(penalty, x) ** 2)
show([loss, *outer.gradient(loss, model.trainable_variables, unconnected_gradients="zero")])
"""
EXPRESSIONS = [
    "tf.nn.gelu(h + v) + tf.nn.gelu(h, approximate=True)",
    "tf.nn.softmax(h @ tf.transpose(h) / tf.sqrt(4.0)) @ h",
    "(h - tf.reduce_mean(h, 1, keepdims=True)) * tf.math.rsqrt(tf.math.reduce_variance(h, 1, True) + 0.1)",
    "tf.nn.batch_normalization(h, *tf.nn.moments(h, [0]), None, None, 0.1)",
    "h / (1 + tf.square(h)) + 2 / (3 + tf.sin(h)) + (2 + tf.cos(h)) ** h + 2.0 ** h + h % 0.7",
    "tf.concat([h[:, ::2], tf.ones([3, 1]), h[:, ::-1]], 1) * tf.stack([h[0, 0], 1.0, h[1, 1]])[:, None]",
    "tf.einsum('ij,kj->ik', h, h) - tf.reduce_max(h) + tf.reduce_prod(h[0]) + tf.reduce_logsumexp(h)",
    "[f(h) for f in (tf.nn.softplus, tf.math.erf, tf.nn.elu)][0] * tf.cumsum(tf.atan(h), 1)",
    "tf.nn.sigmoid_cross_entropy_with_logits(tf.ones([3, 4]), h) + tf.clip_by_value(h, -0.5, 0.5)",
]
NETWORKS = {
    "attention": (
        (3, 4),
        "h = layers.Dense(4, 'gelu')(inputs)\n"
        "h = layers.LayerNormalization()(h + layers.MultiHeadAttention(2, 2)(h, h))\n"
        "h = tf.nn.softmax(tf.math.erf(h))",
    ),
    "critic": (
        (8, 8, 2),
        "h = layers.MaxPooling2D()(layers.LeakyReLU()(layers.Conv2D(3, 3, padding='same')(inputs)))\n"
        "h = layers.AveragePooling2D()(layers.SeparableConv2D(2, 2, padding='same', activation='tanh')(h))\n"
        "h = layers.BatchNormalization()(h)\n"
        "h = layers.GlobalMaxPooling2D()(layers.Conv2DTranspose(2, 2, 2, activation='softplus')(h))",
    ),
    "recurrent": (
        (3, 2),
        "h = layers.GRU(2)(layers.BatchNormalization()(layers.LSTM(2, return_sequences=True)(inputs)))",
    ),
}


def assert_matches_tensorflow(code, target="paddle"):
    found, wanted = (
        np.array(text.split(), float)
        for text in (live.port_output(code, target), live.printed(lambda: live.execute(code)))
    )
    assert np.abs(wanted).max() > 0
    np.testing.assert_allclose(found, wanted, rtol=2e-3, atol=1e-4 * np.abs(wanted).max())


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_pinn_trains_on_a_second_derivative(expression):
    assert_matches_tensorflow(PRELUDE + PINN.format(expression))


@pytest.mark.parametrize("name", NETWORKS)
def test_a_penalty_through_keras_layers(name, target):
    shape, body = NETWORKS[name]
    assert_matches_tensorflow(PRELUDE + KERAS.format(shape=shape, body=body), target)


def test_only_ops_on_the_path_are_respelled():
    code = PRELUDE + PINN.format("tf.nn.gelu(h)") + "print(tf.nn.gelu(w))"
    port = porter.convert_source(code, "paddle")
    assert [(mark.level, mark.name) for mark in port.marks] == [("note", "tf.nn.gelu")]
    assert "ps.spelled.gelu(h)" in port.code and "F.gelu(w)" in port.code and "paddle.tanh" in port.code
    assert not porter.convert_source(code, "torch").marks


def test_a_first_order_port_takes_nothing_along():
    code = PRELUDE + (
        "w = tf.Variable(normal(2))\n"
        "with tf.GradientTape(persistent=True) as a, tf.GradientTape() as b:\n"
        "    loss = tf.nn.gelu(w)\n"
        "show([a.gradient(loss, w), b.gradient(loss, w)])\n"
    )
    port = porter.convert_source(code, "paddle")
    assert not port.marks and not {need.module for need in port.needs} & {"higher_order", "spellings"}


def test_an_op_with_no_exact_form_is_marked_and_raises():
    port = porter.convert_source(PRELUDE + PINN.format("tf.linalg.qr(h)[0]"), "paddle")
    (mark,) = port.todos
    assert all(word in mark.message for word in ("tf.linalg.qr", "`input`", "Paddle 3.3", "torch 2.13"))
    with pytest.raises(Exception, match="cannot differentiate this gradient again"):
        live.execute_port(port, "paddle")


def test_a_caller_that_porter_cannot_see_gets_the_derivative_or_an_error():
    code = PRELUDE + (
        "def slope(x, w):\n"
        "    with tf.GradientTape() as tape:\n"
        "        tape.watch(x)\n"
        "        u = tf.nn.conv2d(x, w, 1, 'VALID')\n"
        "        u = {}\n"
        "    return tape.gradient(u, x)\n"
        "x, w = normal(1, 3, 3, 1), tf.Variable(normal(2, 2, 1, 1))\n"
        "with tf.GradientTape() as outer:\n"
        "    loss = globals()['slope'](x, w) ** 2\n"
        "show([outer.gradient(loss, w)])\n"
    )
    assert_matches_tensorflow(code.format("tf.tanh(u)"))
    with pytest.raises(Exception, match="cannot differentiate this gradient again"):
        live.port_output(code.format("tf.math.erf(u)"), "paddle")
