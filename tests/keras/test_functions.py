"""keras.backend and keras.ops give Keras's values, dtypes and shapes."""

import pytest

from tests.keras.program_runs import SIDES, assert_matches_keras


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("name", "version"), [("backend", 2), ("ops", 3)])
def test_functions(name, version, side):
    assert_matches_keras(name, version, side)
