"""Each case must print on both targets, and on the reference, what it prints under real TensorFlow."""

import functools

import pytest

import porter
from tests import live
from tests.convert.cases import CASES, PRELUDE


@functools.cache
def expected(name, folder):
    path = folder / f"{name}.py"  # tf.function reads the source of what it traces
    path.write_text(PRELUDE + CASES[name])
    return live.printed(lambda: live.execute(path.read_text(), str(path)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cases")


@pytest.mark.parametrize("name", CASES)
def test_port(name, target, folder):
    if (name, target) == ("extended_after_the_block", "paddle"):  # Paddle cannot tell when a tensor was made
        (note,) = porter.convert_source(PRELUDE + CASES[name], target).marks
        assert "TensorFlow gives None" in note.message
        return
    live.assert_same_output(live.port_output(PRELUDE + CASES[name], target), expected(name, folder))


@pytest.mark.parametrize("name", CASES)
def test_reference(name, folder):
    output = live.printed(lambda: live.execute_on_reference(PRELUDE + CASES[name]))
    live.assert_same_output(output, expected(name, folder))
