"""The parity check from end to end."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from porter.errors import PorterError
from porter.parity import programs
from porter.parity.processes import Side
from porter.parity.results import ParityResult
from porter.parity.runs import Progress, Settings, run_both, start_port
from porter.parity.scratch import PREFIX
from porter.parity.verdict import Judge
from porter.sources.dialect import detect_dialect
from porter.tables import TARGETS

STEPS, RTOL, ATOL, TIMEOUT = 25, 1e-4, 1e-5, 600.0
REFERENCES = ("numpy", "tensorflow")


def _quiet(activity: str, step: int) -> None:
    """The library prints nothing."""


def parity(
    source: Path | str,
    to: str,
    port: Path | str | None = None,
    *,
    entry: str | None = None,
    args: Sequence[str] = (),
    reference: str = "numpy",
    python: Path | str | None = None,
    steps: int = STEPS,
    rtol: float = RTOL,
    atol: float = ATOL,
    timeout: float = TIMEOUT,
    seed: int = 0,
    tf: str | None = None,
    keras: str | None = None,
    progress: Progress = _quiet,
) -> ParityResult:
    """Execute a TensorFlow program and its port, and compare them. With no `port`, convert the source."""
    source = Path(source)
    program = programs.find_source(source, entry)
    settings = settings_of(to, reference, python, args, steps, rtol, atol, timeout, seed)
    has_optimizer = any(re.search(r"[oO]ptimizer|\.compile\(", file.text) for file in program.files.values())
    with workplace(settings, has_optimizer) as (folder, waiting):
        if port is None:
            progress("converting", 0)
            pairing = programs.with_conversion(program, source, to, folder, tf, keras)
        else:
            dialect = detect_dialect(program.files[program.entry].path, tf, keras)
            pairing = programs.with_port(program, Path(port), to, folder, dialect, tf, keras)
        return compare(pairing, settings, folder, waiting, progress).result(str(source))


@contextlib.contextmanager
def workplace(settings: Settings, has_optimizer: bool = False) -> Iterator[tuple[Path, Side]]:
    """A temporary folder, and the port's process, which waits there for its job."""
    with tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        with start_port(settings, folder / "run", has_optimizer) as port:
            yield folder, port


def compare(
    pairing: programs.Pairing, settings: Settings, folder: Path, port: Side, progress: Progress = _quiet
) -> Judge:
    judge = Judge(pairing, settings, *run_both(pairing, settings, port, progress))
    if wrong := judge.wrong_gradient():
        with start_port(settings, folder / "rerun") as again:
            judge.blame_within_gradient(*run_both(pairing, settings, again, progress, wrong))
    return judge


def settings_of(
    to: str,
    reference: str,
    python: Path | str | None,
    args: Sequence[str],
    steps: int,
    rtol: float,
    atol: float,
    timeout: float,
    seed: int,
) -> Settings:
    interpreter = _interpreter(python, reference)
    settings = Settings(to, reference, interpreter, args, steps, rtol or 1e-12, atol, timeout, seed)
    _validate(settings)
    return settings


def _interpreter(python: Path | str | None, reference: str) -> str:
    if python is None:
        if reference == "tensorflow" and importlib.util.find_spec("tensorflow") is None:
            raise PorterError(
                "TensorFlow is not installed here; name an interpreter that has it with --python"
            )
        return sys.executable
    if reference != "tensorflow":
        raise PorterError("--python names the interpreter that has TensorFlow; add --reference tensorflow")
    if (found := shutil.which(python)) is None:
        raise PorterError(
            "not a program that can be run; give --python the path of a Python interpreter", python
        )
    return os.path.abspath(found)


def _validate(settings: Settings) -> None:
    if settings.target not in TARGETS:
        raise PorterError(f"unknown target {settings.target!r}; use {' or '.join(TARGETS)}")
    if settings.reference not in REFERENCES:
        raise PorterError(f"unknown reference {settings.reference!r}; use {' or '.join(REFERENCES)}")
    if not (settings.steps > 0 and settings.timeout > 0):
        raise PorterError("--steps and --timeout must be above 0")
    if not (0 <= settings.rtol < 1 and 0 <= settings.atol < float("inf")):
        raise PorterError("--rtol must be from 0 to below 1, and --atol a finite number from 0 up")
    if not 0 <= settings.seed < 2**32:
        raise PorterError(f"--seed must be from 0 to {2**32 - 1}")
    if os.name != "posix":
        raise PorterError("parity needs Linux or macOS; on Windows, run it under WSL")
    if importlib.util.find_spec(settings.target) is None:
        package = {"torch": "torch", "paddle": "paddlepaddle"}[settings.target]
        raise PorterError(
            f"the port needs {settings.target}, which is not installed; run `pip install {package}`"
        )
