"""Runs the original and then the port, each in its own process and its own scratch folder."""

from __future__ import annotations

import dataclasses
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


def start_port(settings: Settings, folder: Path, has_optimizer: bool = False) -> Side:
    """Start the port's process early, since its framework takes seconds to load."""
    # torch.optim imports the compiler on first use, which takes as long again.
    compiler = ["torch._dynamo"] if settings.target == "torch" and has_optimizer else []
    return Side(sys.executable, folder / "port", settings.seed, [settings.target, *compiler])


def run_both(
    pairing: Pairing, settings: Settings, port: Side, progress: Progress, examine: Sequence[int] | None = None
) -> tuple[Run, Run]:
    """With `examine`, a gradient call's number and a variable's, both sides look into that one and stop."""
    folder = port.folder.parent
    shared = _shared_job(pairing, settings) | {"trace": str(folder / "trace"), "examine": examine}

    def run(name: str, side: Side) -> Run:
        activity = "looking for the gradient's fault" if examine else f"running the {name}"
        progress(activity, 0)
        scratch = _scratch(pairing, name, side.folder)
        job = shared | _own_job(pairing, settings, name, scratch)
        try:
            status = side.run(job, settings.timeout, lambda step: progress(activity, step))
        finally:
            side.stop()
            scratch.undo()
        return Run(status, scratch.root, side.output())

    with Side(settings.python, folder / "original", settings.seed, []) as side:
        original = run("original", side)
    index = folder / "trace.index"
    if not (index.exists() and index.stat().st_size):
        return original, Run({"ending": {"how": "not run", "message": "", "place": None}}, port.folder)
    return original, run("port", port)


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
        "lifted": pairing.alignment.is_lifted,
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
    }
