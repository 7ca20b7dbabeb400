"""A notebook as one module, so that names carry from cell to cell, and its port as a notebook again."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.sources import magics, python2
from porter.sources.storage import with_newlines

# A statement rather than a comment, so that no rewrite merges the statements of two cells.
_START = re.compile(r'^"porter: cell (\d+)"\n', re.M)


@dataclass
class Notebook:
    document: Any  # nbformat's, without outputs
    text: str = ""
    magics: list[str] = field(default_factory=list)
    left: dict[int, str] = field(default_factory=dict)  # code cells that are not Python, by number

    @property
    def ran_on(self) -> str:
        """The major version of the Python that last ran it, or "" if none is recorded."""
        return str(self.document.metadata.get("language_info", {}).get("version", ""))[:1]

    @property
    def asks_for_tensorflow(self) -> bool:
        return any(map(magics.asks_for_tensorflow, self.magics))

    def encode(self, code: str, requirements: list[str]) -> bytes:
        """Store the notebook with `code`, a rewrite of `text`, in its cells."""
        import nbformat

        ported, wanted = [], requirements
        for magic in self.magics:
            ported.append(magics.without_tensorflow(magic, wanted))
            wanted = [] if ported[-1] not in ("", magic) else wanted
        document = nbformat.from_dict(self.document)
        before = _cells(self.text)
        for number, cell in _cells(code).items():
            restored = magics.unmasked(cell, ported)
            if restored != magics.unmasked(before[number], self.magics):
                document.cells[number - 1].source = restored.strip("\n")
        if self.ran_on == "2" or document.metadata.get("kernelspec", {}).get("name") == "python2":
            document.metadata.pop("language_info", None)
            document.metadata.kernelspec = {
                "display_name": "Python 3",
                "language": "python",
                "name": "python3",
            }
        return (nbformat.v4.writes(document) + "\n").encode("utf-8", "backslashreplace")


def _cells(text: str) -> dict[int, str]:
    _, *parts = _START.split(text)
    return {int(number): code for number, code in zip(parts[::2], parts[1::2])}


def place_in(text: str, line: int) -> tuple[int, int]:
    """Return the cell that holds a line of a notebook's text, and the line within it. Both count from 1."""
    lines = text.split("\n")[:line]
    for back, passed in enumerate(reversed(lines)):
        if found := _START.match(passed + "\n"):
            return int(found[1]), max(back, 1)
    return 1, 1


def read_notebook(data: bytes, path: Path) -> Notebook:
    notebook = Notebook(_document(data, path))
    metadata = notebook.document.metadata
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    for number, cell in enumerate(notebook.document.cells, 1):
        if cell.cell_type == "code" and "python" in str(language or "python").lower():
            cell.outputs, cell.execution_count = [], None
            source = with_newlines(cell.source)
            if (code := _as_python(source, notebook.magics)) is None:
                notebook.left[number] = source
            else:
                notebook.text += f'"porter: cell {number}"\n{code}\n'
    return notebook


def _document(data: bytes, path: Path) -> Any:
    import json

    import nbformat

    try:
        content = json.loads(data)
        major, minor = nbformat.reader.get_version(content)
        if major not in (3, 4):
            raise ValueError(f"its format is version {major}, and porter reads 3 and 4")
        document = nbformat.convert(nbformat.versions[major].to_notebook_json(content, minor=minor), 4)
        parts = [document.metadata.get(key, {}) for key in ("kernelspec", "language_info")]
        if not all(isinstance(part, dict) for part in parts) or not all(
            cell.cell_type and isinstance(cell.source, str) for cell in document.cells
        ):
            raise ValueError("a cell or the metadata is malformed")
    except (
        ValueError,
        AttributeError,
        KeyError,
        TypeError,
        RecursionError,
        nbformat.ValidationError,
    ) as error:
        message = f"not a valid notebook ({str(error)[:200]}); open it in Jupyter and save it again"
        raise PorterError(message, path, getattr(error, "lineno", 1)) from None
    return document


def _as_python(cell: str, found: list[str]) -> str | None:
    if magics.is_other_language(cell):
        return None
    own = list(found)
    # IPython takes a cell that is indented as a whole.
    code = magics.masked(textwrap.dedent(cell) if cell.lstrip("\n")[:1] in " \t" else cell, own)
    if not (_parses(code) or _parses(python2.upgraded(code))):
        return None
    found[:] = own
    return code


def _parses(code: str | None) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return code is not None and bool(ast.parse(code))
    except (SyntaxError, ValueError):
        return False
