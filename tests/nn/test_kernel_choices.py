"""Where support code picks a kernel for speed, values and derivatives stay TensorFlow's."""

import gc
import importlib
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

MODULES = "native variables tape convolution cross_entropy normalization reductions nonlinear"


@pytest.fixture
def ps(target):
    found = {}
    for name in MODULES.split():
        found |= vars(importlib.import_module(f"porter.support.{target}.{name}"))
    return SimpleNamespace(**found)


def real(*shape):
    return np.random.default_rng(shape).uniform(-1, 1, shape).astype("float32")


def assert_close(got, want):
    np.testing.assert_allclose(got.detach().numpy(), want, rtol=2e-4, atol=2e-5 * np.abs(want).max())


def nested_gradient(make_tape, loss, sources, path):
    """The gradient for the last source of `path`, of the squared gradient for the one before, and so on."""
    with make_tape() as tape:
        value = nested_gradient(make_tape, loss, sources, path[:-1]) if path[1:] else loss()
        value = value * value
    return tape.gradient(value, sources[path[-1]])


CONVOLUTIONS = {
    "conv1d": ((2, 4, 2), (3, 2, 3), "convolution", (1, "SAME")),
    "conv2d": ((2, 4, 4, 2), (3, 3, 2, 3), "convolution", (1, "SAME")),
    "conv3d": ((1, 3, 3, 3, 2), (2, 2, 2, 2, 2), "convolution", ([1] * 5, "VALID")),
    "depthwise_conv2d": ((2, 4, 4, 2), (3, 3, 2, 2), "depthwise_conv", ([1, 1, 1, 1], "SAME")),
    "conv2d_transpose": ((2, 2, 2, 2), (4, 4, 3, 2), "conv_transpose", ([2, 4, 4, 3], 2, "SAME")),
}


@pytest.mark.parametrize("path", ["xw", "wx", "ww", "xxw"])
@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolutions_under_plain_nested_tapes(ps, name, path):
    x, w, ours, options = CONVOLUTIONS[name]

    def run(variable, make_tape, convolve, tanh):
        sources = {"x": variable(real(*x)), "w": variable(real(*w) / 2)}
        return nested_gradient(make_tape, lambda: tanh(convolve(*sources.values(), *options)), sources, path)

    want = run(tf.Variable, tf.GradientTape, getattr(tf.nn, name), tf.tanh)
    assert_close(run(ps.variable, ps.GradientTape, getattr(ps, ours), ps.xp.tanh), want)


def test_second_derivative_of_a_kernel_on_plain_data(ps):
    def run(variable, make_tape, convolve):
        w = variable(real(3, 3, 2, 3))
        return nested_gradient(make_tape, lambda: convolve(real(2, 4, 4, 2), w, 1, "VALID"), {"w": w}, "ww")

    want = run(tf.Variable, tf.GradientTape, tf.nn.conv2d)
    assert_close(run(ps.variable, ps.GradientTape, ps.convolution), want)


def test_a_tape_opened_after_the_convolution_is_exact_or_raises(ps, target):
    def run(variable, make_tape, convolve):
        w, seed = variable(real(3, 3, 2, 3)), variable(real(2, 2, 2, 3))
        with make_tape() as first:
            y = convolve(real(2, 4, 4, 2), w, 1, "VALID")
        with make_tape() as second:
            found = first.gradient(y, w, output_gradients=seed)
            squares = found * found
        return found, lambda: second.gradient(squares, seed)

    want, want_again = run(tf.Variable, tf.GradientTape, tf.nn.conv2d)
    got, again = run(ps.variable, ps.GradientTape, ps.convolution)
    assert_close(got, want)
    if target == "paddle":
        with pytest.raises((NotImplementedError, OSError), match="open both tapes"):
            again()
    else:
        assert_close(again(), want_again())


@pytest.mark.parametrize("target", ["paddle"])
def test_hooks_of_a_convolution_die_with_its_graph(ps):
    x, w = ps.variable(real(2, 4, 4, 2)), ps.variable(real(2, 2, 3, 3))

    def kernel(x, w):
        return ps.F.conv2d(x, w)

    with ps.GradientTape(), ps.GradientTape() as inner:
        y = ps.xp.tanh(ps.with_exact_orders(kernel, x.permute(0, 3, 1, 2), w))
        inner.gradient(y, x)
    alive = weakref.ref(kernel)
    del y, kernel, inner
    gc.collect(0)
    assert alive() is None


@pytest.mark.parametrize("wanted", ["x", "scale", "offset"])
def test_batch_normalization_gives_each_gradient_by_itself(ps, wanted):
    def run(variable, make_tape, normalize, tanh):
        given = {"x": variable(real(3, 2, 2, 4)), "scale": variable(real(4)), "offset": variable(real(4) / 2)}
        with make_tape() as tape:
            y = tanh(normalize(**given)[0])
        return tape.gradient(y, given[wanted])

    want = run(tf.Variable, tf.GradientTape, tf.compat.v1.nn.fused_batch_norm, tf.tanh)
    assert_close(run(ps.variable, ps.GradientTape, ps.fused_batch_norm, ps.xp.tanh), want)


@pytest.mark.parametrize("axis", [1, -1, [0, 2], None])
@pytest.mark.parametrize("name", ["reduce_max", "reduce_min"])
def test_ties_on_a_long_axis_share_two_orders_of_gradient(ps, name, axis):
    def run(variable, make_tape, reduce):
        x = variable(np.round(real(3, 60, 50) * 20) / 20)
        first = nested_gradient(make_tape, lambda: reduce(x, axis), {"x": x}, "x")
        return reduce(x, axis), first, nested_gradient(make_tape, lambda: reduce(x, axis), {"x": x}, "xx")

    want = run(tf.Variable, tf.GradientTape, getattr(tf, name))
    for ours, theirs in zip(run(ps.variable, ps.GradientTape, getattr(ps, name)), want):
        assert ours.ndim == theirs.ndim
        assert_close(ours, theirs)


def test_sparse_cross_entropy_has_no_floor_and_refuses_bad_labels(ps):
    logits = np.float32([[0, -200, -np.inf], [1000, 1000.5, 0]])
    want = tf.nn.sparse_softmax_cross_entropy_with_logits([1, 0], logits)
    assert_close(ps.sparse_softmax_cross_entropy_with_logits([1, 0], logits), want)
    for label in (-1, 3):
        with pytest.raises((IndexError, RuntimeError)):
            ps.sparse_softmax_cross_entropy_with_logits([label, 0], logits)


@pytest.mark.parametrize("target", ["paddle"])
def test_relu_leaves_a_convolution_in_its_memory_order(ps):
    x, w = real(2, 4, 4, 2), real(3, 3, 2, 3)
    y = ps.relu(ps.convolution(x, w, bias=ps.variable(real(3))))
    assert y.permute(0, 3, 1, 2).is_contiguous()
    assert_close(y, tf.nn.relu(tf.nn.conv2d(x, w, 1, "VALID") + real(3)))


@pytest.mark.parametrize("target", ["paddle"])
def test_a_reduction_runs_under_to_static(ps):
    reduce_max = ps.reduce_max
    traced = ps.xp.jit.to_static(lambda x: reduce_max(x, 1))
    assert_close(traced(ps.from_array(real(2, 3))), real(2, 3).max(1))
