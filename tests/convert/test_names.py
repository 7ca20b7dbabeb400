"""The programs of name_cases.py print on both targets, and on the reference, what TensorFlow prints."""

import contextlib
import functools
import tempfile

import pytest

from tests import live
from tests.convert.cases import PRELUDE
from tests.convert.name_cases import CASES


def in_empty_folder(run):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return run()


@functools.cache
def expected(name):
    return in_empty_folder(lambda: live.printed(lambda: live.execute(PRELUDE + CASES[name])))


@pytest.mark.parametrize("name", CASES)
def test_port(name, target):
    output = in_empty_folder(lambda: live.port_output(PRELUDE + CASES[name], target))
    live.assert_same_output(output, expected(name))


@pytest.mark.parametrize("name", CASES)
def test_reference(name):
    keras3 = name.startswith("keras3")
    run = functools.partial(live.execute_on_reference, PRELUDE + CASES[name], keras3=keras3)
    with live.versions((2, 22), (3, 16) if keras3 else (2, 22)):
        output = in_empty_folder(lambda: live.printed(run))
    live.assert_same_output(output, expected(name))
