"""What row samples cannot reach: layouts that TensorFlow lacks on the CPU, many geometries, second order."""

import importlib
import itertools

import numpy as np
import pytest
import tensorflow as tf

from porter.reference import namespace


@pytest.fixture(params=["torch", "paddle", "reference"])
def load(request):
    package = "porter.reference" if request.param == "reference" else f"porter.support.{request.param}"
    return lambda name: importlib.import_module(f"{package}.{name}")


def real(*shape):
    return np.random.default_rng(shape).uniform(-2, 2, shape).astype("float32")


def assert_close(got, want):
    np.testing.assert_allclose(got.numpy(), want, rtol=1e-4, atol=1e-5, strict=True)


def channels_first(x):
    return np.moveaxis(np.asarray(x), -1, 1)


def test_every_small_geometry_in_channels_first(load):
    conv, pooling = load("convolution"), load("pooling")
    for size, window, stride, padding in itertools.product(
        [5, 6], [1, 2, 3, 4], [1, 2, 3], ["SAME", "VALID"]
    ):
        x, w, steps = real(1, size, 7, 2), real(window, 2, 2, 3), [1, 1, stride, 2]
        y = tf.nn.conv2d(x, w, [stride, 2], padding).numpy()
        assert_close(conv.convolution(channels_first(x), w, steps, padding, "NCHW"), channels_first(y))
        back = tf.nn.conv2d_transpose(y, w, x.shape, [stride, 2], padding)
        got = conv.conv_transpose(channels_first(y), w, channels_first(x).shape, steps, padding, "NCHW")
        assert_close(got, channels_first(back))
        for name in ("max_pool", "avg_pool"):
            want = getattr(tf.nn, name)(x, window, [stride, 2], padding)
            assert_close(
                getattr(pooling, name)(channels_first(x), window, steps, padding, "NCHW"),
                channels_first(want),
            )


def test_grouped_transpose_is_the_adjoint_of_the_convolution(load):
    conv, x, w, y = load("convolution"), real(1, 6, 4), real(3, 2, 6), real(1, 3, 6)
    forward, back = conv.convolution(x, w, 2, "SAME"), conv.conv_transpose(y, w, x.shape, 2, "SAME")
    assert (forward.numpy() * y).sum() == pytest.approx((back.numpy() * x).sum(), rel=1e-4)


def test_an_output_shape_that_does_not_fit_is_refused(load):
    with pytest.raises(ValueError, match="does not give the input sizes"):
        load("convolution").conv_transpose(real(1, 3, 3, 1), real(2, 2, 1, 1), [1, 9, 9, 1], 2)


def test_pooling_over_channels_is_refused(load):
    with pytest.raises(NotImplementedError, match="channels"):
        load("pooling").max_pool(real(1, 2, 2, 4), [1, 1, 1, 2], [1, 1, 1, 2], "VALID")


def critic(nn, x, w):
    h = nn.leaky_relu(nn.conv2d(x, w, 2, "SAME"))
    return nn.log_softmax(h)[..., 0]


def penalty_gradient(tf, x, w):
    x, w = tf.constant(x), tf.Variable(w)
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            inner.watch(x)
            score = critic(tf.nn, x, w)
        penalty = inner.gradient(score, x) ** 2
    return outer.gradient(penalty, w).numpy()


def test_gradient_penalty_on_the_reference():
    x, w = real(2, 4, 4, 2), real(3, 3, 2, 3) / 4
    np.testing.assert_allclose(penalty_gradient(namespace(), x, w), penalty_gradient(tf, x, w), atol=1e-4)


def test_gradient_penalty_on_a_target(target):
    modules = ("native", "tensors", "convolution", "nonlinear")
    native, tensors, conv, nonlinear = (
        importlib.import_module(f"porter.support.{target}.{m}") for m in modules
    )

    class nn:
        conv2d = conv.convolution
        leaky_relu, log_softmax = nonlinear.leaky_relu, nonlinear.log_softmax

    arrays = real(2, 4, 4, 2), real(3, 3, 2, 3) / 4
    x, w = (native.nn.Parameter(tensors.tensor(part)) for part in arrays)
    (slope,) = native.xp.autograd.grad(critic(nn, x, w).sum(), x, create_graph=True)
    (slope**2).sum().backward()
    np.testing.assert_allclose(tensors.to_numpy(w.grad), penalty_gradient(tf, *arrays), atol=1e-4)


def test_torch_keeps_the_channels_last_between_layers():
    conv, pooling = (importlib.import_module(f"porter.support.torch.{m}") for m in ("convolution", "pooling"))
    y = conv.convolution(real(2, 8, 8, 3), real(3, 3, 3, 4), 1, "SAME")
    assert y.is_contiguous() and pooling.max_pool(y, 2, 2, "VALID").is_contiguous()


def test_a_stateless_draw_is_the_same_everywhere_and_spares_the_global_stream(load):
    ours, reference = load("random_ops"), namespace().random
    ours.set_seed(1)
    undisturbed = ours.random_normal([3]).numpy()
    ours.set_seed(1)
    assert_close(ours.stateless_normal([4], [1, 2]), reference.stateless_normal([4], [1, 2]).numpy())
    assert_close(ours.random_normal([3]), undisturbed)
    ours.set_seed(None)
