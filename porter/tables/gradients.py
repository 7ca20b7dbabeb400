"""Which derivatives each op has on each framework. docs/check.md describes the format."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from pathlib import Path

from porter.errors import PorterError
from porter.locations import MAPPINGS

FORMAT_VERSION = 1
FOLDER = MAPPINGS / "gradients"
ORDERS = 3
ORDINALS = ("first", "second", "third")
SOUND = ("ok", "zero")
_NAMES = {"torch": "torch", "paddle": "Paddle"}


def first_gap(verdicts: tuple[str, ...]) -> int | None:
    """The lowest order that does not work."""
    return next((order for order, verdict in enumerate(verdicts, 1) if verdict not in SOUND), None)


def lacks(verdicts: tuple[str, ...], order: int) -> bool:
    return (first_gap(verdicts) or order + 1) <= order


@dataclass(frozen=True)
class Entry:
    """One input of one op. The verdicts go up from the first order, and end at the first gap."""

    name: str
    input: str
    plain: tuple[str, ...]
    ported: tuple[str, ...]  # with the forms that `convert` puts in
    error: str = ""

    def line(self) -> str:
        ported = " ".join(self.ported) if self.ported != self.plain else ""
        return "\t".join((self.name, self.input, " ".join(self.plain), ported, self.error)).rstrip("\t")


@dataclass
class GradientTable:
    framework: str
    version: str
    source: str = ""  # where the facts come from, if they were not measured
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    stems: dict[str, str] = field(default_factory=dict)  # an index of the framework's own names

    @property
    def label(self) -> str:
        return f"{'Paddle Fluid' if self.is_fluid else _NAMES[self.framework]} {self.version}"

    @property
    def is_fluid(self) -> bool:
        return self.framework == "paddle" and release(self.version) < (2, 0)

    @property
    def runs_ports(self) -> bool:
        return self.framework == "torch" or release(self.version) >= (3, 3)

    @property
    def file_name(self) -> str:
        return f"{self.framework}-{'.'.join(map(str, release(self.version)))}.tsv"

    def add(self, entry: Entry) -> None:
        self.entries.setdefault(entry.name, []).append(entry)

    def text(self) -> str:
        head = {"format": FORMAT_VERSION, "framework": self.framework, "version": self.version}
        lines = [f"# {key}: {value}" for key, value in head.items()]
        lines += [entry.line() for name in sorted(self.entries) for entry in self.entries[name]]
        return "\n".join(lines) + "\n"


def release(version: str) -> tuple[int, ...]:
    """The major and minor number."""
    return (*map(int, re.findall(r"\d+", version)), 0)[:2]


@functools.cache
def read_table(path: Path) -> GradientTable:
    lines = path.read_text("utf-8").splitlines()
    head = dict(line[2:].partition(": ")[::2] for line in lines if line.startswith("# "))
    if head.get("format") != str(FORMAT_VERSION) or not {"framework", "version"} <= head.keys():
        raise PorterError(
            f"not a gradient table of format {FORMAT_VERSION}; run `porter probe` again", path, 1
        )
    table = GradientTable(head["framework"], head["version"], head.get("source", ""))
    for line in lines:
        if line and not line.startswith("#"):
            name, input, plain, ported, error = [*line.split("\t"), "", "", "", ""][:5]
            table.add(Entry(name, input, tuple(plain.split()), tuple((ported or plain).split()), error))
    return table


def _files(framework: str) -> list[Path]:
    return sorted(FOLDER.glob(f"{framework}-*.tsv"), key=lambda path: release(path.stem))


def shipped_tables() -> list[GradientTable]:
    """Each framework's tables, the newest first."""
    return [read_table(path) for framework in _NAMES for path in reversed(_files(framework))]


def table_for(target: str) -> GradientTable:
    """The table for `NAME[==VERSION]`: that of the release, or else of the nearest later one."""
    framework, pinned, version = (part.strip() for part in target.partition("=="))
    if framework == "fluid":
        framework, version = "paddle", version or "1.8"
    if framework not in _NAMES or (pinned and not re.fullmatch(r"\d+(\.\w+)*", version)):
        raise PorterError(f"unknown target {target!r}; give torch, paddle or a release such as paddle==2.6")
    files = _files(framework)
    later = (path for path in files if version and release(path.stem) >= release(version))
    return read_table(next(later, files[-1]))
