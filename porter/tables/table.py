"""All rows, found by any spelling of their names."""

from __future__ import annotations

import copy
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from porter.errors import PorterError
from porter.locations import MAPPINGS
from porter.tables.rows import Row, read_row

FORMAT_VERSION = 1
V1 = "tf.compat.v1"
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_ROW_START = re.compile(r"^([\w.*]+\.[\w*]+):", re.M)
_ALIASES = re.compile(r"\baliases:\s*\[([^\]]*)\]")


@dataclass
class _Unread:
    """A built-in row's text. A conversion uses few rows, so each is parsed on first use."""

    path: Path
    text: str
    start: int
    end: int

    @functools.cached_property
    def row(self) -> Row:
        line = self.text.count("\n", 0, self.start) + 1
        ((name, data),) = _parse(self.text[self.start : self.end], self.path, line).items()
        return read_row(name, data, self.path, line)


class Table:
    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self._entries: dict[str, _Unread | Row] = {}
        self._prefixes: dict[str, str] = {}
        self.companions: set[str] = set()
        for path in table_files():
            text = path.read_text("utf-8")
            if path.name.endswith("namespaces.yaml"):
                data = _parse(text, path)
                self._prefixes |= data.get("prefixes", {})
                self.companions |= set(data.get("companions", ()))
            else:
                self._scan(path, text)
        self._prefixes = self._within_renamed_modules() | self._prefixes
        own = [row for path in extra for row in read_file(path)]
        for row in own:
            for name in (row.name, *row.aliases):
                self._entries[self.canonical(name)] = row
        self.roots = {"tensorflow", *self.companions, *(p for p in self._prefixes if "." not in p)}
        self.roots |= {row.name.partition(".")[0] for row in own} - {"tf", "keras3"}

    def with_file(self, path: Path) -> Table:
        """A copy that also has the rows of another built-in file."""
        table = copy.copy(self)
        table._entries = dict(self._entries)
        vars(table).pop("_namespaces", None)
        table._scan(path, path.read_text("utf-8"))
        return table

    def _within_renamed_modules(self) -> dict[str, str]:
        """A name is resolved part by part, so its module may be renamed before its own prefix is tried."""
        found = {}
        for prefix, meaning in self._prefixes.items():
            module, _, last = prefix.rpartition(".")
            name = f"{self.canonical(module)}.{last}"
            taken = any(spelling in self._entries for spelling in _spellings(name, True))
            if module and not taken and self.canonical(meaning) != name:
                found[name] = meaning
        return found

    def _scan(self, path: Path, text: str) -> None:
        starts = list(_ROW_START.finditer(text))
        for start, end in zip(starts, [m.start() for m in starts[1:]] + [len(text)]):
            self._entries[start[1]] = entry = _Unread(path, text, start.start(), end)
            if aliases := _ALIASES.search(text, entry.start, end):
                self._entries |= dict.fromkeys(aliases[1].replace(",", " ").split(), entry)

    def canonical(self, name: str, v1: bool = False) -> str:
        """Spell an imported name as the tables do. With `v1`, `tensorflow` is TensorFlow 1."""
        if name == "tensorflow" or name.startswith("tensorflow."):
            name = (V1 if v1 else "tf") + name.removeprefix("tensorflow")
        prefix = name
        while prefix:
            if prefix in self._prefixes:
                name = prefix = self._prefixes[prefix] + name[len(prefix) :]
            else:
                prefix = prefix.rpartition(".")[0]
        return name

    def find(self, name: str, keras3: bool = False) -> Row | None:
        """Return the row of a canonical name, or of its twin in the other version of TensorFlow."""
        return next((self._row(s) for s in _spellings(name, keras3) if s in self._entries), None)

    def find_namespace(self, name: str) -> Row | None:
        """Return the `.*` row that says why a whole namespace is not ported."""
        while name:
            if row := self.find(f"{name}.*"):
                return row
            name = name.rpartition(".")[0]
        return None

    def is_namespace(self, name: str) -> bool:
        return any(spelling in self._namespaces for spelling in _spellings(name, True))

    def members(self, namespace: str) -> list[str]:
        """List the names directly inside a namespace, as a star import sees them."""
        starts = tuple(f"{spelling}." for spelling in _spellings(namespace, True))
        found = {n[len(s) :].partition(".")[0] for n in self._entries for s in starts if n.startswith(s)}
        return sorted(found - {"*"})

    def names(self) -> list[str]:
        return sorted(self._entries)

    def rows(self) -> list[Row]:
        return list(dict.fromkeys(self._row(name) for name in self._entries))

    def _row(self, name: str) -> Row:
        entry = self._entries[name]
        return entry if isinstance(entry, Row) else entry.row

    @functools.cached_property
    def _namespaces(self) -> set[str]:
        found: set[str] = set()
        for name in (*self._entries, *self._prefixes):
            while (name := name.rpartition(".")[0]) and name not in found:
                found.add(name)
        return found


def _spellings(name: str, keras3: bool) -> Iterator[str]:
    if name == "tf.keras" or name.startswith("tf.keras."):
        newer = "keras3" + name.removeprefix("tf.keras")
        yield from (newer, name) if keras3 else (name, newer)
        return
    yield name
    if name == V1 or name.startswith(f"{V1}."):
        yield "tf" + name.removeprefix(V1)
    elif name == "tf" or name.startswith("tf."):
        yield V1 + name.removeprefix("tf")


def table_files() -> list[Path]:
    return sorted(p for p in MAPPINGS.rglob("*.yaml") if p.parent.name != "gradients")


def read_file(path: Path) -> list[Row]:
    """Read and validate every row of one file."""
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise PorterError(f"cannot read the table ({error}); give a UTF-8 YAML file", path) from None
    data = _parse(text, path)
    if (version := str(data.pop("version", FORMAT_VERSION))) != str(FORMAT_VERSION):
        raise PorterError(
            f"table version {version} is unknown; upgrade porter, or use {FORMAT_VERSION}", path, 1
        )
    lines: dict[str, int] = {}
    for key, _ in getattr(yaml.compose(text, _Loader), "value", ()):
        if key.value in lines:
            raise PorterError(f"row {key.value} is given twice; keep one", path, key.start_mark.line + 1)
        lines[key.value] = key.start_mark.line + 1
    return [read_row(name, row, path, lines.get(str(name), 1)) for name, row in data.items()]


def _parse(text: str, path: Path, first_line: int = 1) -> dict[Any, Any]:
    try:
        data = yaml.load(text, _Loader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        cure = "indent with spaces, and quote a value that holds `: ` or starts with a bracket"
        message = f"not valid YAML ({problem}); {cure}"
        raise PorterError(message, path, first_line + (mark.line if mark else 0)) from None
    if not isinstance(data, dict):
        raise PorterError("a table maps TensorFlow names to rows; see docs/tables.md", path, first_line)
    return data


@functools.cache
def _built_in() -> Table:
    return Table()


def load_table(extra: Sequence[Path | str] = ()) -> Table:
    """Return the built-in rows, overlaid with those of the `extra` files."""
    return Table([Path(path) for path in extra]) if extra else _built_in()
