"""Parity follows a graph's statements into the functions that lifting writes."""

from pathlib import Path

import pytest

import porter

PROGRAMS = Path(__file__).parents[1] / "programs" / "lift"
SIZES = """\
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
rng, width = np.random.RandomState(0), 3
data = rng.randn(4, 2)

def linear(x, size):
    in_size = x.get_shape()[1].value
    start = rng.randn(in_size, size)
    return tf.matmul(x, tf.Variable(start, dtype=tf.float32))

z, real = tf.placeholder(tf.float32, [None, width]), tf.placeholder(tf.float32, [None, data.shape[1]])
loss = tf.reduce_sum(linear(linear(z, 5), 1)) + tf.reduce_sum(linear(real, 1))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(loss, {z: rng.randn(4, width), real: data}))
"""
FAULTS = [
    ("weight_dicts", "torch.sigmoid(", "torch.tanh(", "return tf.nn.sigmoid"),
    ("layer_loop", "torch.tanh(h @ w + b)", "torch.tanh(h @ w - b)", "h = tf.tanh"),
    ("layer_loop", "logits = h @ out", "logits = h.detach() @ out", "logits = "),
    ("factor_model", "+ self.decay *", "- self.decay *", "self.loss = "),
    ("shared_encoder", "RMSPropV1(0.01", "RMSPropV1(0.02", "step = "),
]


@pytest.mark.parametrize("program", sorted(PROGRAMS.glob("*.py")), ids=lambda path: path.stem)
def test_a_lifted_port_matches(program):
    result = porter.parity(program, to="torch")
    assert result.verdict == "match", result.first_divergence


@pytest.mark.parametrize(("name", "right", "wrong", "blamed"), FAULTS)
def test_a_planted_fault_is_blamed_on_its_line(tmp_path, name, right, wrong, blamed):
    source, port = PROGRAMS / f"{name}.py", tmp_path / "port.py"
    assert porter.convert(source, "torch", port).files[0].lifted
    assert right in port.read_text()
    port.write_text(port.read_text().replace(right, wrong))
    found = porter.parity(source, to="torch", port=port).first_divergence
    assert blamed in source.read_text().split("\n")[found.line - 1], found
    assert wrong in port.read_text().split("\n")[found.port_line - 1], found


def test_a_size_that_only_some_copies_of_a_helper_keep_raises_no_alarm(tmp_path):
    (source := tmp_path / "main.py").write_text(SIZES)
    port = porter.convert(source, "torch", write=False).files[0]
    assert port.lifted and 0 < port.code.count("\nin_size") < 3
    assert porter.parity(source, to="torch").verdict == "match"
