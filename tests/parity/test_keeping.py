"""What a user keeps while editing a port: the emitted test, and the check of one function."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import porter
from porter.cli import main
from porter.parity import compare_functions

ORIGINAL = """
import tensorflow as tf

def pick(x, ids, scale=1.0):
    rows = tf.gather(x, ids)
    best = tf.reduce_max(rows, axis=1)
    return {"best": best * scale, "ids": ids}
"""
PORT = """
import {target}

def choose(x, ids, scale=1.0):
    rows = x[ids]
    best = {best}
    return {{"best": best * scale, "ids": ids}}
"""


def test_the_emitted_test_fails_once_the_port_is_broken(write, monkeypatch):
    write("model.py", "import sys\nimport tensorflow as tf\ny = tf.exp(tf.ones(2) * 0.5) * int(sys.argv[1])")
    port = porter.convert("model.py", "torch").output.resolve()
    arguments = ["model.py", "--to", "torch", "--steps", "7", "--emit-test", "tests/test_port.py", "--", "3"]
    assert CliRunner().invoke(main, ["parity", *arguments]).exit_code == 0
    assert "steps=7" in Path("tests/test_port.py").read_text()
    test = runpy.run_path(str(Path("tests/test_port.py").resolve()))["test_port_matches_original"]

    monkeypatch.chdir("/")
    test(monkeypatch)
    port.write_text(port.read_text().replace("0.5", "0.6"))
    with pytest.raises(AssertionError, match="model.py:3: DIVERGED"):
        test(monkeypatch)


@pytest.mark.parametrize(
    ("target", "best", "kind"),
    [
        ("torch", "rows.amax(1)", None),
        ("paddle", "rows.amax(1)", None),
        ("torch", "rows.amin(1)", "value"),
        ("torch", "rows.max(1).values", "gradient"),  # gives a tie's whole gradient to one element
    ],
)
def test_one_function(write, target, best, kind):
    write("ops.py", ORIGINAL)
    write("ported/ops.py", PORT.format(target=target, best=best))
    inputs = [np.float32([[1, 3, 3], [5, 2, 0]]), np.array([0, 1, 0])]
    result = compare_functions("ops.py:pick", "ported/ops.py:choose", inputs, {"scale": 2.0}, to=target)
    if kind is None:
        assert result.passed and result.compared["gradients"] == 1, result.summary
    else:
        first = result.first_divergence
        assert (first.kind, first.path, first.line, first.port_path) == (kind, "ops.py", 5, "ported/ops.py")


def test_a_bad_location_is_explained():
    with pytest.raises(porter.PorterError, match="path/to/file.py:name"):
        compare_functions("ops.pick", "ops.py:pick", to="torch")
