"""Runs the original and then the port, each in its own process and its own scratch folder."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from porter.locations import PACKAGE
from porter.parity.processes import Side
from porter.parity.programs import Pairing
from porter.parity.scratch import Scratch

Progress = Callable[[str, int], None]  # what is running, and how many updates it has made


@dataclass(frozen=True)
class Settings:
    target: str
    reference: str
    python: str
    args: Sequence[str]
    steps: int
    rtol: float
    atol: float
    timeout: float
    seed: int


@dataclass
class Run:
    """One side's last status. Its paths start with `root`."""

    status: dict[str, Any]
    root: Path
    output: str = ""


def run_both(
    pairing: Pairing,
    settings: Settings,
    folder: Path,
    progress: Progress,
    examine: Sequence[int] | None = None,
) -> tuple[Run, Run]:
    """With `examine`, a gradient call's number and a variable's, both sides look into that one and stop."""
    shared = _shared_job(pairing, settings) | {"trace": str(folder / "trace"), "examine": examine}
    with contextlib.ExitStack() as cleanup:
        sides = {}
        for name in ("port", "original"):  # the port first, as its framework takes longest to load
            scratch = _scratch(pairing, name, folder / name)
            job = shared | _own_job(pairing, settings, name, scratch)
            side = Side(settings.python if name == "original" else sys.executable, job, scratch.base)
            cleanup.callback(scratch.undo)
            cleanup.callback(side.stop)
            sides[name] = side, scratch

        runs: list[Run] = []
        for name in ("original", "port"):
            side, scratch = sides[name]
            index = folder / "trace.index"
            if runs and not (index.exists() and index.stat().st_size):
                runs.append(Run({"ending": {"how": "not run", "message": "", "place": None}}, scratch.root))
                break
            activity = "looking for the gradient's fault" if examine else f"running the {name}"
            progress(activity, 0)
            status = side.run(settings.timeout, lambda step, activity=activity: progress(activity, step))  # type: ignore[misc]
            scratch.undo()
            runs.append(Run(status, scratch.root, side.output()))
    return runs[0], runs[1]


def _scratch(pairing: Pairing, side: str, folder: Path) -> Scratch:
    scratch = Scratch(folder, pairing.source.root)
    program = pairing.port if side == "port" else pairing.source
    if program.root != pairing.source.root:
        scratch.overlay(program.root)
    for name, file in program.files.items():
        scratch.write(name, file.text.encode(file.encoding, "backslashreplace"))
    if not Path.cwd().is_relative_to(pairing.source.root):
        scratch.show(Path.cwd())
    return scratch


def _shared_job(pairing: Pairing, settings: Settings) -> dict[str, Any]:
    slots = pairing.alignment.slots
    return {
        **{name: getattr(settings, name) for name in ("steps", "rtol", "atol", "seed")},
        "args": list(settings.args),
        "dialect": dataclasses.asdict(pairing.dialect),
        "porter": str(PACKAGE.parent),
        "strict": pairing.converted,
        "same_flow": settings.reference == "numpy",  # TensorFlow traces some functions once
        "slot_names": [slot.name for slot in slots],
        "literal_slots": [number for number, slot in enumerate(slots) if slot.source.is_literal],
        "computed_slots": [number for number, slot in enumerate(slots) if slot.source.uses_tensorflow],
        "reassigned": list(pairing.alignment.reassigned()),
    }


def _own_job(pairing: Pairing, settings: Settings, side: str, scratch: Scratch) -> dict[str, Any]:
    program = pairing.port if side == "port" else pairing.source
    table, current = pairing.alignment.table(side), Path.cwd()
    inside = current.relative_to(pairing.source.root) if current.is_relative_to(pairing.source.root) else ""
    environment = {
        "PYTHONHASHSEED": str(settings.seed),
        "PORT_SUPPORT_PREFETCH": "0",
        "MPLBACKEND": "Agg",
        "TMPDIR": str(scratch.base / "tmp"),
        "TF_CPP_MIN_LOG_LEVEL": os.environ.get("TF_CPP_MIN_LOG_LEVEL", "2"),
    }
    # A pickled tree suits only this version of Python, so another one runs the text as it is.
    own_python = side == "port" or settings.python == sys.executable
    special = {name: file for name, file in program.files.items() if file.notebook or file.classic_division}
    trees = {str(scratch.root / name): file.runnable_tree() for name, file in special.items() if own_python}
    (scratch.base / "trees").write_bytes(pickle.dumps(trees, protocol=4))
    return {
        "side": side,
        "trees": str(scratch.base / "trees"),
        "framework": settings.target if side == "port" else settings.reference,
        "statements": {str(scratch.root / name): table[name] for name in program.files},
        "entry": str(scratch.root / program.entry),
        "root": str(scratch.root),
        "folder": str(scratch.root / inside),
        "scratch": str(scratch.files),
        "journal": str(scratch.journal),
        "environment": environment,
    }
