"""Graph programs in several styles: each is lifted, and its port prints what TensorFlow does."""

import subprocess
import sys
from pathlib import Path

import pytest

import porter
from tests import live

PROGRAMS = sorted((Path(__file__).parents[1] / "programs" / "lift").glob("*.py"))


def assert_prints_expected(output, program):
    live.assert_same_output(output, program.with_suffix(".expected").read_text(), rtol=1e-4, atol=3e-5)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_lifted_port(program, target):
    port = porter.convert_source(program.read_text(), target)
    assert port.lifted, port.marks
    assert not [need for need in port.needs if "graph" in need.module]
    with live.versions(port.dialect.tensorflow, port.dialect.keras):
        assert_prints_expected(live.printed(lambda: live.execute_port(port, target)), program)


def test_tensorflow_prints_what_is_recorded():
    """In a process of its own, as the programs switch off TensorFlow 2's behaviour for good."""
    script = (
        "import runpy, sys, tensorflow.compat.v1 as tf\n"
        "for path in sys.argv[1:]:\n"
        "    runpy.run_path(path, run_name='__main__'); tf.reset_default_graph(); print(end='\\f')"
    )
    result = subprocess.run([sys.executable, "-c", script, *PROGRAMS], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for output, program in zip(result.stdout.split("\f")[:-1], PROGRAMS, strict=True):
        assert_prints_expected(output, program)
