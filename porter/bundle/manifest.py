"""The record of what porter wrote into a folder: port_support/manifest.json."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from porter.errors import PorterError
from porter.tables import SupportName

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"


def digest(data: bytes) -> str:
    """Hash text so that a checkout with other line ends does not count as an edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


@dataclass
class PortRecord:
    target: str
    source: str  # relative to the folder that holds the ports
    needs: list[list[str]]  # module, name, and the name that the port uses
    tensorflow: list[int]
    keras: list[int]
    lines: list[list[int]]  # runs of the source map: first line of the port, of the source, and length
    numpy: bool = False  # whether the port itself imports it
    optional: list[str] = field(default_factory=list)  # libraries for the kinds of file that it names

    @property
    def support(self) -> set[SupportName]:
        return {SupportName(*need) for need in self.needs}

    @property
    def source_map(self) -> dict[int, int]:
        return {port + step: source + step for port, source, length in self.lines for step in range(length)}


def runs_of(source_map: dict[int, int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for port, source in sorted(source_map.items()):
        if runs and (port, source) == (runs[-1][0] + runs[-1][2], runs[-1][1] + runs[-1][2]):
            runs[-1][2] += 1
        else:
            runs.append([port, source, 1])
    return runs


@dataclass
class Manifest:
    """Paths are relative to the folder that holds the ports."""

    ports: dict[str, PortRecord] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # of every file as porter wrote it
    copies: dict[str, list[int]] = field(default_factory=dict)  # size and time of each copied file

    @classmethod
    def read(cls, path: Path) -> Manifest:
        if not path.exists():
            return cls()
        try:
            data = json.loads(path.read_text("utf-8"))
            if data["version"] != FORMAT_VERSION:
                raise PorterError(
                    f"manifest version {data['version']} is newer than this porter; upgrade it", path
                )
            ports = {name: PortRecord(**record) for name, record in data["ports"].items()}
            return cls(ports, dict(data["hashes"]), dict(data["copies"]))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cure = "restore it, or delete it and convert each port of this folder again with --force"
            raise PorterError(f"the manifest is damaged ({error}); {cure}", path) from None

    def encode(self) -> bytes:
        ports = ",\n".join(
            f"  {json.dumps(name)}: {json.dumps(asdict(p))}" for name, p in sorted(self.ports.items())
        )
        hashes, copies = (json.dumps(part, indent=2, sort_keys=True) for part in (self.hashes, self.copies))
        head = f'"version": {FORMAT_VERSION},\n"ports": {{\n{ports}\n}}'
        return f'{{{head},\n"hashes": {hashes},\n"copies": {copies}}}\n'.encode()
