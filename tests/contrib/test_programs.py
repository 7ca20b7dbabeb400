"""Programs that use tf.layers, contrib and their kin, against what TensorFlow 1.15 printed. See record.py."""

import re

import pytest

from porter.reference import namespace
from tests import live
from tests.contrib.record import PROGRAMS, source_of

NUMBER = re.compile(r"-?\d+\.\d+")
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_prints_expected(output, program):
    expected = program.with_suffix(".expected").read_text()
    for found, wanted in zip(output.splitlines(), expected.splitlines(), strict=True):
        assert NUMBER.sub("#", found) == NUMBER.sub("#", wanted)
        numbers = [[float(number) for number in NUMBER.findall(line)] for line in (found, wanted)]
        assert numbers[0] == pytest.approx(numbers[1], rel=1e-4, abs=2e-4), wanted


@each_program
def test_port(program, target):
    assert_prints_expected(live.port_output(source_of(program), target), program)


@each_program
def test_reference(program):
    with live.versions((1, 15), (2, 2)):
        namespace("tensorflow.compat.v1").disable_eager_execution()
        output = live.printed(lambda: live.execute_on_reference(source_of(program), v1=True))
    assert_prints_expected(output, program)


def test_implicit_gradients_find_a_variable_that_nothing_else_tracks(target):
    code = (
        "import tensorflow as tf\n"
        "tf.enable_eager_execution()\n"
        "w = tf.Variable(3.0)\n"
        "print(float(tf.contrib.eager.implicit_gradients(lambda: w * w)()[0][0]))\n"
    )
    assert live.port_output(code, target) == "6.0\n"


def test_names_that_are_older_than_the_recordings(target):
    code = (
        "import tensorflow as tf\n"
        "from keras import backend\n"
        "from tensorflow.python.ops.rnn_cell_impl import _like_rnncell\n"
        "print(_like_rnncell(tf.nn.rnn_cell.GRUCell(2)), _like_rnncell(len), backend.image_dim_ordering())\n"
    )
    assert live.port_output(code, target, tf="1") == "True False tf\n"
