"""Whole programs print the same on the reference and as ports as on both versions of Keras."""

import pytest

from tests.keras.program_runs import SIDES, assert_matches_keras


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", ["layers", "functional", "fitting", "steps"])
def test_program(name, version, side):
    assert_matches_keras(name, version, side)
