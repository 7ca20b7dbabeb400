"""Three-way merges of a user's edits with a new conversion, and the earlier outputs that they start from."""

from __future__ import annotations

import json
import zlib
from pathlib import Path

from porter.errors import PorterError

BASES_NAME = "merge-bases.gz"
_VERSION = 1
_GZIP = 31
_LABELS = ("your edits", "previous conversion", "new conversion")


def read_bases(path: Path) -> dict[str, bytes]:
    """Return the files as porter wrote them, by their hashes. A lost or damaged store holds none."""
    try:
        data = json.loads(zlib.decompress(path.read_bytes(), _GZIP))
        texts = data["texts"] if data["version"] == _VERSION else {}
        return {key: text.encode("latin-1") for key, text in texts.items()}
    except (OSError, zlib.error, ValueError, KeyError, TypeError, AttributeError):
        return {}


def encode_bases(bases: dict[str, bytes]) -> bytes:
    texts = {key: data.decode("latin-1") for key, data in sorted(bases.items())}
    return zlib.compress(json.dumps({"version": _VERSION, "texts": texts}).encode(), 1, _GZIP)


def merged(path: Path, base: bytes, new: bytes) -> tuple[bytes, bool]:
    """Merge the edits in the file at `path` with `new`. Also say whether conflict markers were needed."""
    import subprocess
    import tempfile

    edited = path.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        for label, data in zip(_LABELS, (edited, base, new)):
            Path(folder, label).write_bytes(data.replace(b"\r\n", b"\n"))
        try:
            done = subprocess.run(["git", "merge-file", "-p", *_LABELS], cwd=folder, capture_output=True)
        except FileNotFoundError:
            raise PorterError("--merge needs git, which is not on the PATH; install it", path) from None
    if not 0 <= done.returncode < 128:
        cause = done.stderr.decode(errors="replace").strip()
        raise PorterError(f"cannot merge ({cause}); move the file, or pass --force", path)
    return done.stdout.replace(b"\n", b"\r\n") if b"\r\n" in edited else done.stdout, done.returncode > 0


def merged_notebook(path: Path, base: bytes, new: bytes) -> tuple[bytes, bool]:
    """Merge the cells' text, so that outputs never conflict and a conflict leaves valid JSON."""
    import re
    import tempfile

    import nbformat

    try:
        books = [nbformat.v4.reads(data.decode("utf-8-sig")) for data in (path.read_bytes(), base, new)]
        edited, old, fresh = (
            "".join(f"\n\x1e{cell.cell_type}\n\n{cell.source}\n" for cell in book.cells).encode()
            for book in books
        )
    except (ValueError, AttributeError, KeyError, TypeError) as error:
        raise PorterError(
            f"cannot merge: not a valid notebook ({error}); mend it, or pass --force", path
        ) from None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, path.name).write_bytes(edited)
        text, conflicts = merged(Path(folder, path.name), old, fresh)
    lead, *parts = re.split(r"\n?\x1e(\w+)\n\n?", text.decode())
    parts[1:2] = [lead + source for source in parts[1:2]]
    book, cells = books[0], []
    spare = [*book.cells, *books[2].cells]
    for kind, source in zip(parts[::2], (part.removesuffix("\n") for part in parts[1::2])):
        place = next((n for n, c in enumerate(spare) if (c.cell_type, c.source) == (kind, source)), None)
        cells.append(getattr(nbformat.v4, f"new_{kind}_cell")(source) if place is None else spare.pop(place))
    for number, cell in enumerate(cells):
        if book.nbformat_minor < 5:
            cell.pop("id", None)
        elif "id" not in cell or any(cell.id == other.id for other in cells[:number]):
            cell.id = f"merged-{number}-{zlib.crc32(text):08x}"
    book.cells = cells
    return (nbformat.v4.writes(book) + "\n").encode(), conflicts
