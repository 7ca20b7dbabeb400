"""`porter run`, and the names that the reference serves."""

import subprocess
import sys

import pytest

from porter import reference

IMPORTS = """
import sys
import tensorflow as tf
import tensorflow.compat.v1 as v1
import tensorflow.keras.backend as K
from keras.layers import Dense
from tensorflow.math import *
from tensorflow.python.keras import layers
import helper

assert Dense is layers.Dense is tf.keras.layers.Dense
total = v1.reduce_sum(exp(tf.zeros([2, 3])), reduction_indices=0, name="total")
print(__name__, sys.argv[1:], helper.VALUE, total.numpy(), K.floatx(), "torch" in sys.modules)
sys.exit(7)
"""


def run(folder, text, *arguments):
    (folder / "main.py").write_text(text)
    command = [sys.executable, "-m", "porter", "run", "main.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_every_form_of_import_is_served(tmp_path):
    (tmp_path / "helper.py").write_text("from tensorflow import constant\nVALUE = int(constant(4))")
    done = run(tmp_path, IMPORTS, "--", "--epochs", "1")
    assert done.stdout == "__main__ ['--epochs', '1'] 4 [2. 2. 2.] float32 False\n", done.stderr
    assert done.returncode == 7


@pytest.mark.parametrize("line", ["tf.math.no_such_op(1)", "from tensorflow.math import no_such_op"])
def test_a_missing_api_is_named_with_its_line(tmp_path, line):
    done = run(tmp_path, f"import tensorflow as tf\n{line}")
    assert done.returncode == 3
    assert done.stderr.endswith("main.py:2: the reference has no tf.math.no_such_op\n")


def test_the_programs_own_error_keeps_its_traceback(tmp_path):
    done = run(tmp_path, "open('absent.txt')")
    assert done.returncode == 1
    assert 'main.py", line 1' in done.stderr and "FileNotFoundError" in done.stderr


def test_a_namespace_answers_hasattr_and_keeps_versions_apart():
    tf, v1 = reference.namespace(), reference.namespace(v1=True)
    assert not hasattr(tf, "no_such_op")
    assert v1.where is tf.compat.v1.where and v1.where is not tf.where


def test_a_python_2_program_keeps_its_division(tmp_path):
    (tmp_path / "helper.py").write_text("HALF = 7 / 2")
    done = run(tmp_path, "import tensorflow as tf, helper\nprint int(tf.constant(helper.HALF) * 2), 1 / 2")
    assert done.stdout == "6 0\n", done.stderr
