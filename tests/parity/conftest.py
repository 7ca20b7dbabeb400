import textwrap

import pytest

from porter.parity import processes
from tests.parity.forking import Forked


@pytest.fixture(autouse=True)
def forked(request, monkeypatch):
    if "fresh_processes" not in request.fixturenames:
        monkeypatch.setattr(processes, "start", Forked)


@pytest.fixture
def fresh_processes():
    """Start each side as a user's run does."""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in an empty current folder."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def write(name, text):
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return name

    return write
