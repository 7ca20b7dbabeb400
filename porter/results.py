"""What a conversion returns."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.sources.dialect import Dialect
from porter.tables import SupportName


@dataclass(frozen=True)
class Mark:
    """A spot in the source that got a TODO (it was not ported) or a NOTE."""

    path: Path
    line: int
    column: int
    level: str
    name: str
    message: str
    cell: int = 0  # in a notebook, the cell that `line` counts in, from 1

    def __str__(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.path}{cell}:{self.line}:{self.column}: {self.level}: {self.message}"


@dataclass
class FilePort:
    source: Path
    original: str
    code: str
    dialect: Dialect
    output: Path | None = None
    converted: int = 0  # uses of TensorFlow's names
    marks: list[Mark] = field(default_factory=list)
    source_map: dict[int, int] = field(default_factory=dict)  # line of the port -> line of the source
    needs: set[SupportName] = field(default_factory=set)
    lifted: bool = False  # a graph program whose port is eager code
    module: str = ""  # `code` as one Python module: with plain newlines, and a notebook's magics masked

    @property
    def todos(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.level == "todo"]

    @property
    def changed(self) -> bool:
        return self.code != self.original

    def diff(self) -> str:
        before, after = (re.findall(r".*\n|.+", text) for text in (self.original, self.code))
        lines = difflib.unified_diff(before, after, str(self.source), str(self.output or self.source))
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
        )


@dataclass
class Conversion:
    source: Path
    output: Path
    target: str
    dialect: Dialect
    files: list[FilePort] = field(default_factory=list)
    errors: list[PorterError] = field(default_factory=list)  # files of a folder that could not be converted
    requirements: list[str] = field(default_factory=list)  # the packages that the port needs
    written: bool = False
    merged: list[Path] = field(default_factory=list)  # files whose edits were carried over
    conflicts: list[Path] = field(default_factory=list)  # those of them that hold conflict markers

    @property
    def marks(self) -> list[Mark]:
        return [mark for file in self.files for mark in file.marks]

    @property
    def todos(self) -> list[Mark]:
        return [mark for file in self.files for mark in file.todos]

    @property
    def complete(self) -> bool:
        return not (self.todos or self.errors or self.conflicts)

    @property
    def blockers(self) -> dict[str, list[Path]]:
        """The files that each unported name keeps from being whole, the name that blocks most first."""
        blocked: dict[str, set[Path]] = {}
        for mark in self.todos:
            blocked.setdefault(mark.name, set()).add(mark.path)
        return {name: sorted(blocked[name]) for name in sorted(blocked, key=lambda n: (-len(blocked[n]), n))}

    def to_json(self) -> dict[str, Any]:
        return {
            "version": 1,
            "source": str(self.source),
            "output": str(self.output),
            "target": self.target,
            "dialect": _dialect_json(self.dialect),
            "complete": self.complete,
            "converted": sum(file.converted for file in self.files),
            "marked": len(self.todos),
            "requirements": self.requirements,
            "blockers": {name: list(map(str, paths)) for name, paths in self.blockers.items()},
            "merged": list(map(str, self.merged)),
            "conflicts": list(map(str, self.conflicts)),
            "files": [
                {
                    "source": str(file.source),
                    "output": str(file.output),
                    "dialect": _dialect_json(file.dialect),
                    "converted": file.converted,
                    "lifted": file.lifted,
                    "marks": [vars(mark) | {"path": str(mark.path)} for mark in file.marks],
                }
                for file in self.files
            ],
            "errors": [{"path": str(e.path), "line": e.line, "message": e.message} for e in self.errors],
        }


def _dialect_json(dialect: Dialect) -> dict[str, Any]:
    versions = {"tensorflow": dialect.tensorflow, "keras": dialect.keras}
    return {name: "{}.{}".format(*version) for name, version in versions.items()} | {"graph": dialect.graph}
