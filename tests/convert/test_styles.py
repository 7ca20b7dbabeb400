"""Whole programs in many styles. NAME.expected is what TensorFlow 2.22 with Keras 2 printed."""

from pathlib import Path

import pytest

from tests import live

PROGRAMS = sorted((Path(__file__).parent.parent / "programs" / "styles").glob("*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_port(program, target):
    output = live.port_output(program.read_text(), target)
    live.assert_same_output(output, program.with_suffix(".expected").read_text())
