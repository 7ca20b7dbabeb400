"""The reference's core against real TensorFlow: each case runs on both, and must come out the same."""

import numpy as np
import pytest
import tensorflow

from porter import reference
from porter.reference.core import Tape, Tensor, gradients
from porter.reference.core import primitives as P

CASES = """
tf.constant(1.5) * np.ones(2)
np.ones(2) * tf.constant([1.5, 2])
tf.constant([7, -7]) / 2, tf.constant([7, -7]) // 2, tf.constant([7, -7]) % 2
tf.constant([7], tf.int8) / 2
tf.constant(2**40), tf.constant([]), tf.constant([np.float64(1), 2.0])
tf.constant([np.int64(1)]), tf.constant(1j)
tf.constant([np.float32(1), 2.0]), tf.constant([1.0, np.float64(2)]), tf.constant([np.ones(1, "uint8")])
tf.convert_to_tensor([tf.constant(1.0, tf.float64), 2])
tf.constant(["a", "bc"])[1] + "d", tf.constant("a") == "a"
tf.constant([1, 2]) == tf.constant([1, 2, 3]), tf.constant(1) == None, 1 != tf.constant([1, 2])
~tf.constant([True, False]) | True, 2 ** tf.constant(3.0), abs(-tf.constant(2))
tf.reshape(tf.range(24), [2, 3, 4])[1, ::-1, None, tf.constant(1):]
tf.range(3)[tf.constant([True, False, True])]
str(tf.constant(0.1)), str(tf.eye(2)), repr(tf.constant([1, 2])), repr(tf.constant(0.1))
f"{tf.constant(0.1)}"
"%.2f %d" % (tf.constant(0.1), tf.constant(3)), repr(tf.Variable([1.0], name="w")), f"{tf.Variable(0.5)}"
type(tf.constant(1.0).numpy()).__name__, np.mean(tf.ones(3)), len(tf.ones([2, 1])), list(tf.range(2))
tf.float32 == np.float32, tf.int32.max, tf.as_dtype("double").name, repr(tf.bool)
tf.complex64.real_dtype.name
v = tf.Variable([1.0, 2.0]); old = tf.identity(v); v.assign_add([1, 1]); v[0].assign(9); old, v
v = tf.Variable([1.0, 2.0]); v.scatter_add(tf.IndexedSlices([1.0, 1.0], [0, 0]))
v = tf.Variable([1.0, 2.0]); v.scatter_nd_update([[1]], [7.0])
tf.function(lambda x, n: (x, n, None))(np.ones(2), 3)
tf.function(lambda x: x, input_signature=[tf.TensorSpec([None], tf.float32)])([1, 2])
""".strip().splitlines()


def computed_before_the_tape(tf):
    w = tf.Variable(3.0)
    h = 2 * w
    with tf.GradientTape() as tape:
        y = h * w
    return tape.gradient(y, [w, h])


def between_two_tapes(tf):
    w = tf.Variable(3.0)
    with tf.GradientTape() as outer:
        h = w * w
        with tf.GradientTape() as inner:
            y = h * w * w
        first = inner.gradient(y, w)
    return first, outer.gradient(first, w)


def watching_and_pausing(tf):
    x, frozen, w = tf.constant(2.0), tf.Variable(1.0, trainable=False), tf.Variable(5.0)
    with tf.GradientTape(persistent=True) as tape:
        early = x * x
        tape.watch(x)
        with tape.stop_recording():
            hidden = x * w
        y = early * x * frozen + hidden * w
    found = tape.gradient(y, {"x": x, "frozen": frozen, "w": w})
    return found, tape.gradient(y, frozen, unconnected_gradients="zero"), len(tape.watched_variables())


def reset_and_output_gradients(tf):
    w = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as tape:
        y = w * w
        tape.reset()
        y, z = y * w, 2 * w
    return tape.gradient([y, z], w, output_gradients=[tf.constant([1.0, 3.0]), tf.ones(2)])


def spent_tape(tf):
    w = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        y = w * w
    return tape.gradient(y, w), tape.gradient(y, w)


def update_before_the_gradient(tf):
    w = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        y = w * w
        w.assign(10.0)
    return tape.gradient(y, w)


def jacobians(tf):
    x = tf.Variable([[1.0, 2.0], [3.0, 4.0]])
    with tf.GradientTape() as outer:
        with tf.GradientTape(persistent=True) as tape:
            y = tf.tanh(0.1 * x @ tf.ones([2, 3])) * x[:, :1]
        rows = tape.batch_jacobian(y, x)
    return rows, tape.jacobian(y, [x, tf.constant(1.0)]), outer.gradient(rows, x)


def sparse_gradients(tf):
    table = tf.Variable(tf.ones([3, 2]))
    with tf.GradientTape(persistent=True) as tape:
        sparse = tf.reduce_sum(tf.gather(table, [2, 2]) * tf.gather(table, [0]))
        dense = sparse + tf.reduce_sum(table)
    rows = tape.gradient(sparse, table)
    return type(rows).__name__, len(rows.indices), tf.convert_to_tensor(rows), tape.gradient(dense, table)


def custom_gradients(tf):
    w, x = tf.Variable(3.0), tf.constant(2.0)

    @tf.custom_gradient
    def scaled(x):
        return x * w, lambda g, variables: (10 * g, [g * x * x])

    with tf.GradientTape() as tape:
        tape.watch(x)
        y = scaled(x) * x + tf.stop_gradient(w)
    return tape.gradient(y, [x, w])


def a_long_chain(tf):
    w = tf.Variable(1.0)
    with tf.GradientTape() as tape:
        y = w
        for _ in range(3000):
            y = y + w
    return tape.gradient(y, w)


PROGRAMS = [
    *(computed_before_the_tape, between_two_tapes, watching_and_pausing, reset_and_output_gradients),
    *(update_before_the_gradient, jacobians, sparse_gradients, custom_gradients, a_long_chain),
]


REFUSED = [
    "tf.constant([1, 2]) * 0.5",
    "tf.constant(1.0) + tf.constant(1.0, tf.float64)",
    "tf.range(3)[5]",
    "tf.Variable([1.0, 2.0]).assign([1.0])",
    spent_tape,
]


def outcome(case, tf):
    if callable(case):
        return tf.nest.flatten(case(tf))
    *statements, expression = case.split("; ")
    names = {"tf": tf, "np": np}
    exec("\n".join(statements), names)
    return tf.nest.flatten(eval(expression, names))


@pytest.mark.parametrize("case", REFUSED)
def test_refused_as_by_tensorflow(case):
    for tf in (tensorflow, reference.namespace()):
        with pytest.raises((TypeError, ValueError, RuntimeError, tf.errors.InvalidArgumentError)):
            outcome(case, tf)


@pytest.mark.parametrize("case", CASES + PROGRAMS)
def test_same_as_tensorflow(case):
    expected, actual = outcome(case, tensorflow), outcome(case, reference.namespace())
    assert len(expected) == len(actual), (expected, actual)
    for want, got in zip(expected, actual):
        if not hasattr(want, "numpy"):
            assert want == got
            continue
        assert (want.dtype.name, tuple(want.shape)) == (got.dtype.name, tuple(got.shape))
        if want.dtype.is_floating:
            np.testing.assert_allclose(got.numpy(), want.numpy(), rtol=1e-5)
        else:
            np.testing.assert_array_equal(got.numpy(), want.numpy())


PRIMITIVES = """
x * y + x / y - y
x ** y + x % y
-abs(x - y) * P.sqrt(x) * P.exp(y)
P.log(x) * P.tanh(y) * P.sigmoid(x)
P.maximum(x, y) * P.minimum(x, y * y)
P.transpose(x) @ P.broadcast_to(y, (4, 2, 3))
P.reduce_sum(x, 0) * P.reduce_mean(x * y, [-1], True) * P.reduce_max(x * y) * P.reduce_min(x, 0)
P.concat([x, P.reshape(y, (1, 3)) * x[:1]], 0) * P.stack([y, x[0], y], 1)
P.where(x > y, x * x, y) * P.pad(x[:, ::2], [(0, 0), (1, 0)])
P.scatter_add(P.take(x, [2, 0, 2], 1) * y, [1, 1, 0], (2, 2), 1)
""".strip().splitlines()


def derivative(function):
    """The gradient of a scalar function of two tensors, as a function that can be differentiated."""

    def gradient(x, y):
        with Tape() as tape:
            tape.watch(x)
            tape.watch(y)
            value = function(x, y)
        return gradients(tape, [value], [x, y])

    return gradient


@pytest.mark.parametrize("expression", PRIMITIVES)
def test_rules_agree_with_finite_differences_to_third_order(expression):
    random = np.random.RandomState(0)
    point, direction = ([random.uniform(0.5, 2, shape) for shape in ((2, 3), (3,))] for _ in range(2))

    def at(function, step=0.0):
        return function(*(Tensor(x + step * d) for x, d in zip(point, direction)))

    def along(function):
        return lambda x, y: sum(P.reduce_sum(g * d) for g, d in zip(derivative(function)(x, y), direction))

    def function(x, y):
        value = eval(expression, {"P": P, "x": x, "y": y})
        return P.reduce_sum(value * P.tanh(0.1 * value))

    for _ in range(3):
        estimate = float(at(function, 1e-6) - at(function, -1e-6)) / 2e-6
        function = along(function)
        assert float(at(function)) == pytest.approx(estimate, rel=1e-5)
