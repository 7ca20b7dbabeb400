"""`convert --trace` and `convert --compile`."""

import pytest
import torch

import porter
from tests import live

OPAQUE = """\
import pickle
import numpy as np
import tensorflow as tf

def load(value):
    return pickle.loads(pickle.dumps(value))

w = tf.Variable([1.0, 2.0])
scale, data = load(0.5), load(np.array([3.0, 4.0]))
for x in tf.data.Dataset.from_tensor_slices(load(np.ones((1, 2), "float32"))):
    print("%.3f" % tf.reduce_sum(w * scale * data), "%.3f" % tf.reduce_mean(x))
"""
STEP = """\
import tensorflow as tf
w = tf.Variable([1.0, 2.0])

@tf.function(reduce_retracing=True)
def predict(x):
    return tf.reduce_sum(tf.tanh(x * w))

@tf.function
def step(x):
    with tf.GradientTape() as tape:
        loss = predict(x)
    w.assign_sub(0.5 * tape.gradient(loss, w))

for _ in range(2):
    step(tf.constant([0.5, 0.25]))
    print("%.5f" % predict(tf.ones(2)))
"""


def port_of(folder, code, target, **options):
    (folder / "main.py").write_text(code)
    (port,) = porter.convert(folder / "main.py", target, write=False, **options).files
    return port


def test_trace_spares_conversions_and_says_what_it_assumed(tmp_path, target):
    plain, traced = (port_of(tmp_path, OPAQUE, target, trace=trace) for trace in (False, True))
    assert {need.name for need in plain.needs} > {need.name for need in traced.needs} == {"Dataset"}
    assert "# NOTE(porter): assumed from the traced run: `scale` is always a Python float" in traced.code
    assert "`x` is always a tensor of float32" in traced.code
    for port in (plain, traced):
        assert live.printed(lambda port=port: live.execute_port(port, target)) == "5.500 1.000\n"


def test_trace_reports_a_program_that_fails(tmp_path):
    with pytest.raises(porter.PorterError, match=r"main.py: --trace could not run it \(ZeroDivisionError"):
        port_of(tmp_path, OPAQUE + "1 / 0\n", "torch", trace=True)


def test_trace_needs_a_script(tmp_path):
    (tmp_path / "train.py").write_text(OPAQUE)
    with pytest.raises(porter.PorterError, match="--entry"):
        porter.convert(tmp_path, "torch", write=False, trace=True)


def test_compile_keeps_the_numbers(tmp_path, target):
    port = port_of(tmp_path, STEP, target, compile=True)
    wanted = {"torch": ["@torch.compile"] * 2, "paddle": ["@paddle.jit.to_static"]}[target]
    assert [line for line in port.code.splitlines() if line.startswith("@")] == wanted
    assert ("not compiled" in port.code) == (target == "paddle")
    live.install_support(target, port.needs)
    (tmp_path / "port.py").write_text(port.code)
    with torch.compiler.set_stance(force_backend="aot_eager"):  # the same tracing, without a C++ compiler
        output = live.printed(lambda: live.execute(port.code, str(tmp_path / "port.py")))
    live.assert_same_output(output, live.printed(lambda: live.execute_on_reference(STEP)))


KERAS_STEP = """\
import numpy as np
import tensorflow as tf
x = tf.constant(np.arange(12.0).reshape(4, 3), tf.float32)
model = tf.keras.Sequential([tf.keras.layers.Dense(2, kernel_initializer="ones", input_shape=(3,))])
optimizer = tf.keras.optimizers.Adam(0.1)

@tf.function
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(x) ** 2)
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    return loss

print("%.3f %.3f" % (step(x), step(x)))
"""


def test_a_plain_module_and_its_update_are_compiled(tmp_path):
    port = port_of(tmp_path, KERAS_STEP, "torch", compile=True)
    assert "@torch.compile" in port.code and "nn.Sequential" in port.code
    live.install_support("torch", port.needs)
    with torch.compiler.set_stance(force_backend="aot_eager"):
        output = live.printed(lambda: live.execute(port.code, str(tmp_path / "port.py")))
    live.assert_same_output(output, live.printed(lambda: live.execute(KERAS_STEP)))


@pytest.mark.parametrize(
    ("code", "callee"),
    [
        (KERAS_STEP.replace("input_shape", "kernel_regularizer='l2', input_shape"), "`model`"),
        (KERAS_STEP.replace("model(x)", "model(tf.map_fn(tf.sin, x))"), "`tf.map_fn`"),
    ],
    ids=["layer", "loop"],
)
def test_support_code_that_cannot_be_traced_is_not_compiled(tmp_path, code, callee):
    port = port_of(tmp_path, code, "torch", compile=True)
    assert "@torch.compile" not in port.code and callee in port.code.split("not compiled")[1].split("\n")[0]
