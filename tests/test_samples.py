"""The ports in samples/ are what porter writes today, and print what TensorFlow printed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import porter
from tests import live

SAMPLES = sorted(path.parent for path in (Path(__file__).parent.parent / "samples").glob("*/tensorflow"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_sample(sample, target, tmp_path):
    conversion = porter.convert(sample / "tensorflow", target, tmp_path / "port")
    assert conversion.complete
    for file in conversion.files:
        shown = sample / target / file.source.name
        assert shown.read_text("utf-8") == file.code, "run `make samples`"

    hidden = tmp_path / "hidden"
    hidden.mkdir()
    for name in {"tensorflow", "keras", "porter", "torch", "paddle"} - {target}:
        (hidden / f"{name}.py").write_text("raise ModuleNotFoundError(__name__)")
    done = subprocess.run(
        [sys.executable, "main.py"],
        cwd=tmp_path / "port",
        env=os.environ | {"PYTHONPATH": str(hidden)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    live.assert_same_output(done.stdout, (sample / "expected.txt").read_text("utf-8"))
