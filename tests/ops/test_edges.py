"""What a row's samples cannot show: refusals, strings, and gradients for one input alone."""

import importlib

import numpy as np
import pytest
import tensorflow as tf

MATRIX = np.arange(6, dtype=np.float32).reshape(2, 3)
SQUARE = np.array([[3, 1, 0], [0.5, 2, 1], [1, 0, 4]], np.float32)
WORDS = [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("tf.gather_nd", (MATRIX, [[0, 3]])),
        ("tf.gather_nd", (MATRIX, [[1, -1]])),
        ("tf.gather", (MATRIX, [[3], [0]], None, 1, 1)),
        ("tf.scatter_nd", ([[0, 3]], [1.0], [2, 3])),
        ("tf.math.unsorted_segment_sum", ([1.0], [2], 2)),
        ("tf.split", (MATRIX, 2, 1)),
        ("tf.squeeze", (MATRIX, 0)),
        ("tf.slice", (MATRIX, [1, 0], [2, 1])),
        ("tf.boolean_mask", (MATRIX, [True, False, True])),
        ("tf.math.top_k", (MATRIX, 4)),
        ("tf.reduce_sum", (MATRIX, 2)),
        ("tf.ensure_shape", (MATRIX, [None, 2])),
    ],
)
def test_what_tensorflow_refuses_gives_no_number(ours, theirs, name, arguments):
    for function in (theirs(name), ours(name)):
        with pytest.raises(Exception, match=r"(?i)ind(ex|ices)|shape|split|range|dimension|size|columns|top"):
            function(*arguments)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("tf.gather", (WORDS, [1, 0])),
        ("tf.gather_nd", (WORDS, [[1, 0]])),
        ("tf.boolean_mask", (WORDS, [False, True])),
        ("tf.reshape", (WORDS, [4])),
        ("tf.transpose", (WORDS,)),
        ("tf.expand_dims", (WORDS, 0)),
        ("tf.concat", ([WORDS, WORDS], 1)),
        ("tf.stack", ([WORDS, WORDS],)),
        ("tf.where", ([True, False], WORDS, "z")),
        ("tf.fill", ([2], "a")),
    ],
)
def test_strings_are_rearranged(ours, theirs, name, arguments):
    assert ours(name)(*arguments).numpy().tolist() == theirs(name)(*arguments).numpy().tolist()


def test_a_graph_constant_repeats_its_last_value(ours):
    with tf.Graph().as_default():
        expected = tf.get_static_value(tf.compat.v1.constant([1, 2], shape=[2, 2]))
    assert np.array_equal(ours("tf.compat.v1.constant")([1, 2], shape=[2, 2]).numpy(), expected)


def test_the_axis_may_come_first_as_in_the_oldest_releases(ours):
    assert tuple(ours("tf.concat")(1, [MATRIX, MATRIX]).shape) == (2, 6)
    assert [tuple(part.shape) for part in ours("tf.split")(1, 3, MATRIX)] == [(2, 1)] * 3


@pytest.mark.parametrize("watched", [0, 1])
@pytest.mark.parametrize(
    ("module", "name"), [("linalg", "solve"), ("linalg", "triangular_solve"), ("products", "cross")]
)
def test_gradient_for_one_side_alone(target, module, name, watched):
    native = importlib.import_module(f"porter.support.{target}.native")
    function = getattr(importlib.import_module(f"porter.support.{target}.{module}"), name)
    inputs = [native.from_array(SQUARE), native.from_array(SQUARE.T + 1)]
    inputs[watched].requires_grad = True
    (function(*inputs) ** 2).sum().backward()

    variables = [tf.Variable(SQUARE), tf.Variable(SQUARE.T + 1)]
    with tf.GradientTape() as tape:
        loss = getattr(tf.linalg, name)(*variables) ** 2
    expected = tape.gradient(loss, variables[watched])
    np.testing.assert_allclose(native.to_array(inputs[watched].grad), expected, rtol=1e-5, atol=1e-6)
