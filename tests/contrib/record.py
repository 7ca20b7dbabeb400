"""Records what TensorFlow 1.15 prints for the programs in tests/programs/contrib.

Run it with a Python 3.7 that has `tensorflow==1.15.5`, `protobuf<3.21`, `scipy` and `pandas<1.2`:

    python tests/contrib/record.py [NAME ...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "programs" / "contrib"
PROGRAMS = sorted(FOLDER.glob("[!_]*.py"))


def source_of(program):
    return (FOLDER / "_prelude.py").read_text() + "\n\n" + program.read_text()


def record(program):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_text(source_of(program))
        run = subprocess.run([sys.executable, "main.py"], cwd=folder, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{program} failed:\n{run.stderr[-1500:]}")
    program.with_suffix(".expected").write_text(run.stdout)


if __name__ == "__main__":
    for path in PROGRAMS:
        if path.stem in sys.argv[1:] or not sys.argv[1:]:
            record(path)
