import subprocess
import sys

import pytest
from click.testing import CliRunner

from porter.cli import main


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """Work in an empty folder, and write files there from a dict."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def cli():
    return lambda *args: CliRunner().invoke(main, ["convert", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def run_alone():
    """Run code in a fresh process that can import neither TensorFlow nor porter."""

    def run(code, folder):
        hide = "import sys; sys.modules |= dict.fromkeys(['tensorflow', 'keras', 'tf_keras', 'porter'])\n"
        done = subprocess.run([sys.executable, "-c", hide + code], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
