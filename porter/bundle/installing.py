"""Writes a planned conversion, without ever overwriting the user's edits."""

from __future__ import annotations

import contextlib
from pathlib import Path

from porter.bundle import merging
from porter.bundle.manifest import FILE_NAME, Manifest, digest
from porter.errors import PorterError
from porter.sources.writing import copy_atomically, link_atomically, write_atomically


class Installation:
    def __init__(self, root: Path, support: Path) -> None:
        self.root, self.support = root, support
        self.manifest = Manifest.read(support / FILE_NAME)
        self.known = dict(self.manifest.hashes)  # what the manifest said before this conversion
        self.texts: dict[Path, bytes] = {}
        self.copies: dict[Path, Path] = {}
        self.links: dict[Path, Path] = {}  # where those of the copies that are symbolic links lead
        self.executable: set[Path] = set()
        self.merged: list[Path] = []
        self.conflicts: list[Path] = []
        self._stored: set[str] = set()  # the hashes of the merge bases on disk

    def key(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def is_edited(self, path: Path) -> bool:
        if (stamp := _stamp(path)) is None or stamp == self.manifest.copies.get(self.key(path)):
            return False
        hashes = self.known.get(self.key(path), "").split()
        return not (hashes and path.is_file() and digest(path.read_bytes()) in hashes)

    def write(self, force: bool = False, merge: bool = False) -> None:
        """With `force`, overwrite the user's edits; with `merge`, carry them over; otherwise refuse."""
        changed = {path: data for path, data in self.texts.items() if not _holds(path, data)}
        copies = {path: source for path, source in self.copies.items() if not self._is_current(path)}
        if folder := next((p for p in (*changed, *copies) if p.is_dir() and not p.is_symlink()), None):
            raise PorterError("is a folder, where the port has a file; move it, or give another -o", folder)
        bases = merging.read_bases(self.support / merging.BASES_NAME)
        self._stored = set(bases)
        edited = [] if force else [path for path in (*changed, *copies) if self.is_edited(path)]
        refused = [path for path in edited if not (merge and self._merge(path, bases, changed, copies))]
        if refused:
            others = f" (and {len(refused) - 1} more files)" if len(refused) > 1 else ""
            cure = "it cannot be merged, so move it" if merge else "keep them with --merge, give another -o"
            raise PorterError(
                f"holds changes that porter did not write{others}; {cure}, or pass --force", refused[0]
            )

        # Until all is written, a file may hold its old text or its new one: neither is an edit.
        hashes = {self.key(path): digest(data) for path, data in self.texts.items()}
        bases |= dict(zip(hashes.values(), self.texts.values()))
        for key, value in hashes.items():
            self.manifest.hashes[key] = " ".join(dict.fromkeys((*self.known.get(key, "").split(), value)))
        self._record(bases)
        for path, data in changed.items():
            write_atomically(path, data, path in self.executable)
        for path, source in copies.items():
            if path in self.links:
                link_atomically(self.links[path], path)
            else:
                copy_atomically(source, path)
        self._remove_stale_support()
        self.manifest.hashes |= hashes
        kept = self.copies.keys() & edited
        stamps = ((self.key(path), _stamp(path)) for path in self.copies.keys() - kept)
        self.manifest.copies |= {key: stamp for key, stamp in stamps if stamp}
        self._record(bases)

    def _is_current(self, path: Path) -> bool:
        """Whether a copy is up to date. Data that has not changed is neither read nor written."""
        source = self.copies[path]
        if path in self.links or path.is_symlink():
            return path.is_symlink() and path.readlink() == self.links.get(path)
        if _stamp(path) == _stamp(source):
            return True
        import filecmp

        return path.is_file() and filecmp.cmp(path, source, shallow=False)

    def _merge(
        self, path: Path, bases: dict[str, bytes], changed: dict[Path, bytes], copies: dict[Path, Path]
    ) -> bool:
        if path in copies:  # the user's version stays, unless the source's has changed too
            return _stamp(copies.pop(path)) == self.manifest.copies.get(self.key(path))
        base = next(
            (bases[value] for value in self.known.get(self.key(path), "").split() if value in bases), None
        )
        if base is None or not path.is_file():
            return False
        if base == changed[path]:
            del changed[path]
        else:
            combine = merging.merged_notebook if path.suffix == ".ipynb" else merging.merged
            changed[path], conflicts = combine(path, base, changed[path])
            self.conflicts += [path] if conflicts else []
        self.merged.append(path)
        return True

    def _remove_stale_support(self) -> None:
        for key in self.known:
            path = self.root / key
            is_support = path.is_relative_to(self.support) and ".." not in path.parts[len(self.root.parts) :]
            if is_support and path not in self.texts and not self.is_edited(path):
                path.unlink(missing_ok=True)
                del self.manifest.hashes[key]
                with contextlib.suppress(OSError):
                    path.parent.rmdir()

    def _record(self, bases: dict[str, bytes]) -> None:
        wanted = {value for values in self.manifest.hashes.values() for value in values.split()}
        bases = {value: bases[value] for value in wanted & bases.keys()}
        if bases.keys() != self._stored:
            write_atomically(self.support / merging.BASES_NAME, merging.encode_bases(bases))
            self._stored = set(bases)
        if not _holds(self.support / FILE_NAME, data := self.manifest.encode()):
            write_atomically(self.support / FILE_NAME, data)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.lstat()
    except FileNotFoundError:
        return None
    return [status.st_size, status.st_mtime_ns]
