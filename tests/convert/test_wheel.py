"""The built wheel converts by itself, away from the checkout and with no framework."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_converts_a_sample(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("tf_porter-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "main.py").write_bytes((ROOT / "tests/programs/parity/fit.py").read_bytes())
    script = f"""
import sys
sys.path = ["site", *(path for path in sys.path if path != {str(ROOT)!r})]
sys.modules |= dict.fromkeys(["tensorflow", "keras", "tf_keras", "torch", "paddle"])
from porter import cli, locations
print(locations.MAPPINGS.resolve())
cli.main(["convert", "main.py", "--to", "paddle", "--report", "report.html"])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert Path(done.stdout.strip()).is_relative_to(tmp_path.resolve())
    assert "port_support.paddle" in (tmp_path / "main_paddle.py").read_text()
    assert (tmp_path / "report.html").is_file() and (tmp_path / "port_support/paddle/__init__.py").is_file()
