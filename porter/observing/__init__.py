"""`convert --trace`: runs the program on the reference, and notes its values' kinds and its layers' sizes."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from porter.analysis.facts import Observations, TracedLayer
from porter.analysis.kinds import Array, Kind, Python, Tensor
from porter.errors import PorterError
from porter.sources.dialect import Dialect
from porter.sources.project import Project


def observe(project: Project, source: Path, entry: Path | None, dialect: Dialect) -> Observations:
    """Run the entry script to its end, in its own folder. What it prints is dropped."""
    script = source / (entry or "main.py") if source.is_dir() else source
    if script not in project.files:
        raise PorterError(
            "--trace needs a script to run; name it, relative to the folder, with --entry", script
        )
    files = {str(path.absolute()): path for path in project.files}
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "job.json")
        settings = {"script": str(script.absolute()), "files": list(files), "dialect": vars(dialect)}
        job.write_text(json.dumps(settings))
        command = [sys.executable, "-m", "porter.observing.runner", str(job)]
        done = subprocess.run(
            command,
            cwd=script.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode:
            said = (done.stderr.decode(errors="replace").strip() or f"exit {done.returncode}").splitlines()[
                -1
            ]
            message = f"--trace could not run it ({said}); see `porter run`, or convert without --trace"
            raise PorterError(message, script)
        seen = json.loads(job.read_text())
    values: Observations = {
        (files[path], *span): frozenset(_kind(*kind) for kind in kinds)
        for path, span, kinds in seen["kinds"]
        if all(kind[0] != "other" for kind in kinds)
    }
    for path, span, sizes, names in seen["layers"]:
        values[(files[path], *span, "layer")] = frozenset([TracedLayer(tuple(sizes), tuple(names))])
    return values


def _kind(family: str, dtype: str, scalar: bool) -> Kind:
    if family == "python":
        return Python(dtype)
    if family == "array":
        return Array(dtype, scalar)
    variable = family == "variable"
    return Tensor(dtype, variable, history="float" in dtype and not variable, scalar=scalar, frozen=variable)
