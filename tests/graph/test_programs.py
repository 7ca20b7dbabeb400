"""TensorFlow 1 programs, ported and on the reference, against what TensorFlow prints."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import porter
from tests import live

PROGRAMS = sorted((Path(__file__).parents[1] / "programs" / "graph").glob("*.py"))
NUMBER = re.compile(r"-?\d+\.\d+")
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


def assert_prints_expected(output, program):
    expected = program.with_suffix(".expected").read_text()
    assert NUMBER.sub("#", output) == NUMBER.sub("#", expected)
    found, wanted = ([float(number) for number in NUMBER.findall(text)] for text in (output, expected))
    assert found == pytest.approx(wanted, rel=1e-4, abs=3e-5)


@each_program
def test_port(program, target):
    assert_prints_expected(live.port_output(program.read_text(), target, lift=False), program)


@each_program
def test_reference(program):
    assert_prints_expected(live.printed(lambda: live.execute_on_reference(program.read_text())), program)


def test_tensorflow_prints_what_is_recorded():
    """In a process of its own, as the programs switch off TensorFlow 2's behaviour for good."""
    script = (
        "import runpy, sys, tensorflow.compat.v1 as tf\n"
        "for path in sys.argv[1:]:\n"
        "    runpy.run_path(path); tf.reset_default_graph(); print(end='\\f')"
    )
    result = subprocess.run([sys.executable, "-c", script, *PROGRAMS], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for output, program in zip(result.stdout.split("\f")[:-1], PROGRAMS, strict=True):
        assert_prints_expected(output, program)


EPOCHS = """
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
ids = tf.data.Dataset.from_tensor_slices([0, 1]).batch(1).make_one_shot_iterator().get_next()
table = tf.Variable([1.0, 2.0])
train = tf.train.AdamOptimizer().minimize(tf.reduce_sum({}))
sess = tf.Session()
sess.run(tf.global_variables_initializer())
try:
    while True:
        sess.run(train)
except tf.errors.OutOfRangeError:
    pass
"""


@pytest.mark.parametrize("lift", [False, True])
@pytest.mark.parametrize(
    ("loss", "noted"), [("tf.gather(table, ids)", True), ("table * tf.to_float(ids)", False)]
)
def test_a_decay_that_an_aborted_run_may_make_is_noted(loss, noted, lift):
    assert ("may still decay" in porter.convert_source(EPOCHS.format(loss), "torch", lift=lift).code) == noted
