"""What `porter check` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from porter.errors import PorterError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Step:
    """One line on the way from a finding to the loss."""

    path: Path
    line: int
    code: str


@dataclass(frozen=True)
class Edit:
    """Replaces the text between two offsets of a file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Finding:
    path: Path
    line: int
    column: int
    rule: str
    level: str  # error; warning, if it depends on the run; note, if `convert` mends it
    message: str
    fix: str
    code: str = ""
    error: str = ""  # what the framework would say. Empty where it would say nothing.
    trail: tuple[Step, ...] = ()
    edits: tuple[Edit, ...] = ()  # the fix, where it is safe to apply

    def to_json(self) -> dict[str, Any]:
        plain = ("line", "column", "rule", "level", "message", "fix", "code", "error")
        trail = [{"path": str(step.path), "line": step.line, "code": step.code} for step in self.trail]
        found = {"path": str(self.path), **{name: getattr(self, name) for name in plain}}
        return found | {"path_to_loss": trail, "fixable": bool(self.edits)}


@dataclass
class CheckResult:
    findings: list[Finding] = field(default_factory=list)
    fixed: list[Finding] = field(default_factory=list)
    errors: list[PorterError] = field(default_factory=list)  # of files that could not be read
    files: int = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "findings": [finding.to_json() for finding in self.findings],
            "fixed": [finding.to_json() for finding in self.fixed],
            "errors": [str(error) for error in self.errors],
        }
