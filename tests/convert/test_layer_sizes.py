"""The size that a run on shapes finds for a layer's input is the size that Keras builds it with."""

import re

import pytest

import porter
from tests import live
from tests.convert.keras_subclass_cases import PRELUDE

PROGRAM = """\
class Net(layers.Layer):
    def __init__(self, width):
        super().__init__()
        self.probe = layers.Dense(1)

    def call(self, x, h):
        return self.probe({})


model = Net(WIDTH)
model(tf.zeros([2, 9, 8, 4]), tf.ones((2, WIDTH)))
"""


def size_in_port(expression):
    code = porter.convert_source(PRELUDE + PROGRAM.format(expression), "torch").code
    found = re.search(r"nn\.Linear\((.*), 1\)", code)
    return found and found[1]


@pytest.mark.parametrize(
    "expression",
    [
        "tf.concat([h, h, x[:, 0, 0]], axis=1)",
        "tf.concat([h, h], axis=0)",
        "tf.reshape(x, [tf.shape(x)[0], -1])",
        "tf.reshape(x, [-1, x.shape[-1] * x.shape[-2]])",
        "tf.reduce_sum(x, axis=-1)",
        "tf.reduce_max(x, [2, 3], keepdims=True)",
        "tf.reduce_mean(x, axis=(1, 3))",
        "tf.transpose(x, [0, 3, 2, 1])",
        "tf.transpose(x)",
        "tf.expand_dims(h, -1)",
        "tf.expand_dims(h, 1)",
        "tf.squeeze(x[..., :1], -1)",
        "tf.stack([h, h, h], axis=-1)",
        "tf.split(x, 2, axis=-1)[1]",
        "tf.split(h, [2, 4], axis=1)[1]",
        "x[..., 1:-1]",
        "x[:, :, :, 0]",
        "h[:, :, None] * h[:, None, :3]",
        "tf.matmul(x, x, transpose_b=True)",
        "h @ tf.ones((WIDTH, 7))",
        "tf.einsum('bijk,bw->bwi', x, h)",
        "tf.one_hot(tf.cast(h, tf.int32), 5)",
        "tf.gather(tf.ones((3, 7)), tf.cast(h, tf.int32))",
        "layers.Flatten()(layers.Conv2D(3, (3, 2), strides=2)(x))",
        "layers.Flatten()(layers.Conv2D(3, 3, padding='same', strides=(2, 3))(x))",
        "layers.Flatten()(layers.MaxPooling2D()(layers.Conv2D(2, 3, dilation_rate=2)(x)))",
        "layers.GlobalMaxPooling2D()(x)",
        "layers.Reshape((3, -1))(x)",
        "layers.Bidirectional(layers.GRU(5))(x[:, 0])",
        "layers.concatenate([h, h + 1.0])",
    ],
)
def test_the_size_is_keras(expression):
    built = live.execute(PRELUDE + PROGRAM.format(expression))["model"].probe.kernel.shape[0]
    assert eval(size_in_port(expression), {"width": 6, "WIDTH": 6}) == built


def test_a_size_is_named_after_where_it_came_from():
    assert size_in_port("tf.concat([h, x[:, 0, 0]], axis=-1)") == "width + 4"


@pytest.mark.parametrize(
    "expression",
    [
        "x if rng.rand() > 0.5 else h",
        "tf.tile(h, [1, 2])",
        "tf.boolean_mask(h, h[0] > 0, axis=1)",
        "h[:, : rng.randint(1, 4)]",
        "h[:, ::2]",
    ],
)
def test_a_size_that_is_not_proved_is_not_guessed(expression):
    assert size_in_port(expression) is None
