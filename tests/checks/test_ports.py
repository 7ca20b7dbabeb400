"""`porter check` is quiet on sound programs: the samples, and porter's own ports of them."""

from pathlib import Path

import pytest

import porter

FOLDERS = sorted((Path(__file__).parent.parent.parent / "samples").glob("*/*/"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_no_false_alarm(folder):
    result = porter.check(folder, "torch")
    assert result.files and not result.findings and not result.errors
