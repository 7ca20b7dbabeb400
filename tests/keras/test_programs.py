"""Whole programs print the same on the reference and as ports as on both versions of Keras."""

import functools
from pathlib import Path

import pytest

from tests.keras.program_runs import SIDES, assert_same_output, on_keras, on_side

PROGRAMS = Path(__file__).parent.parent / "programs" / "keras_engine"


@functools.cache
def expected(name, version):
    return on_keras((PROGRAMS / f"{name}.py").read_text(), version)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", ["layers", "functional", "fitting", "steps"])
def test_program(name, version, side):
    found = on_side(side, (PROGRAMS / f"{name}.py").read_text(), version)
    assert_same_output(found, expected(name, version))
