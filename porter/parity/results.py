"""What a parity check returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["match", "diverged", "inconclusive"]
Kind = Literal["value", "gradient", "update", "distribution", "output", "flow", "crash"]
EXIT_STATUS = {"match": 0, "diverged": 1, "inconclusive": 3}


def _place(path: str, cell: int, line: int) -> str:
    return f"{path}:cell {cell}:{line}" if cell else f"{path}:{line}"


@dataclass(frozen=True)
class Divergence:
    """A place where the port stops agreeing. `path` and `line` are in the source."""

    kind: Kind
    path: str
    line: int
    port_path: str
    port_line: int
    step: int  # the number of updates made before it
    message: str
    cause: str = ""
    detail: str = ""
    code: str = ""
    port_code: str = ""
    error: float | None = None
    cell: int = 0  # in a notebook, the cell that `line` counts in, from 1
    port_cell: int = 0

    @property
    def place(self) -> str:
        return _place(self.path, self.cell, self.line)

    @property
    def port_place(self) -> str:
        return _place(self.port_path, self.port_cell, self.port_line)


@dataclass(frozen=True)
class Ending:
    """How one side's run ended."""

    side: Literal["original", "port"]
    how: Literal[
        "finished", "stopped", "exited", "failed", "crashed", "lacking", "unwatchable", "timeout", "not run"
    ]
    message: str = ""
    path: str = ""
    line: int = 0
    cell: int = 0
    output: str = ""  # the end of what it printed, if it ended badly

    @property
    def is_sound(self) -> bool:
        return self.how in ("finished", "stopped", "exited")

    def __str__(self) -> str:
        did = {
            "finished": "ran to its end",
            "stopped": "was stopped",
            "exited": "exited",
            "failed": "exited with an error",
            "crashed": "crashed",
            "lacking": "cannot run on the reference",
            "unwatchable": "could not be watched, through a fault of porter's,",
            "timeout": "was still running at the time limit",
            "not run": "was not run",
        }[self.how]
        place = f" at {_place(self.path, self.cell, self.line)}" if self.path else ""
        return f"The {self.side} {did}{place}" + (f": {self.message}" if self.message else "")


@dataclass(frozen=True)
class Line:
    comparisons: int
    error: float  # the largest, on the scale on which `rtol` is the limit


@dataclass(frozen=True)
class FilePair:
    """Its line numbers count in `text` and `port_text`, which for a notebook hold all code cells."""

    path: str
    port_path: str
    text: str
    port_text: str
    pairs: list[tuple[int, int]]  # lines that stand for each other
    lines: dict[int, Line] = field(default_factory=dict)
    port_lines: dict[int, Line] = field(default_factory=dict)
    never_ran: list[int] = field(default_factory=list)  # lines that use TensorFlow
    blamed: tuple[int, int] | None = None  # the first divergence's line on each side


@dataclass(frozen=True)
class ParityResult:
    verdict: Verdict
    summary: str
    source: str
    target: str
    reference: str
    rtol: float
    atol: float
    first_divergence: Divergence | None
    later_divergences: list[Divergence]
    compared: dict[str, int]  # comparisons by kind
    elements: int
    steps: int
    original: Ending
    port: Ending
    notes: list[str]
    files: list[FilePair]
    losses: list[tuple[int, float]]  # what each gradient was taken of
    port_losses: list[tuple[int, float]]
    errors: list[tuple[int, float]]  # the largest error of each step

    @property
    def passed(self) -> bool:
        return self.verdict == "match"

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]
