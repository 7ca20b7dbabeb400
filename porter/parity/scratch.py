"""A side's working folder: the user's data is there to read, and nothing written reaches the user."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
from collections import deque
from pathlib import Path

from porter.parity.probe.files import unlink_from_users
from porter.sources.project import SKIPPED_FOLDERS

PREFIX = "porter-parity-"
# Small files are copied, since a library's C code writes through a link unseen. The rest stay links.
MOST_ENTRIES, MOST_BYTES, LARGEST_COPY = 2_000, 128 << 20, 32 << 20


class Scratch:
    """Mirrors the folders from the top of the disk down, so that `../data` is found too."""

    def __init__(self, base: Path, project: Path) -> None:
        self.base, self.files = base, base / "files"
        self.journal = base / "journal"
        self.root = self.files / project.relative_to(project.anchor)
        self.root.mkdir(parents=True)
        for real, mirrored in zip(project.parents, self.root.parents):
            _link_entries(real, mirrored)
        self.overlay(project)

    def overlay(self, folder: Path) -> None:
        """Lay a folder over the project, breadth first."""
        pending, entries, size = deque([(folder, self.root)]), 0, 0
        while pending:
            real, mirrored = pending.popleft()
            for path in _entries(real):
                copy, entries = mirrored / path.name, entries + 1
                if path.name in SKIPPED_FOLDERS or path.name.startswith(PREFIX):
                    continue
                if path.is_dir() and os.path.lexists(copy):
                    self._own(copy)
                    pending.append((path, copy))
                    continue
                _remove(copy)
                affordable = entries < MOST_ENTRIES and os.access(path, os.R_OK)
                if affordable and path.is_dir() and not (path / "pyvenv.cfg").exists():
                    copy.mkdir()
                    pending.append((path, copy))
                elif (
                    affordable
                    and path.is_file()
                    and path.stat().st_size < min(LARGEST_COPY, MOST_BYTES - size)
                ):
                    size += path.stat().st_size
                    shutil.copy2(path, copy)
                    copy.chmod(copy.stat().st_mode | 0o200)
                else:
                    copy.symlink_to(path)

    def show(self, folder: Path) -> None:
        """Let the program also find what lies in another folder, such as the current one."""
        _link_entries(folder, self.root)

    def write(self, relative: str, data: bytes) -> None:
        path = self.root / relative
        for folder in reversed(path.parents[: len(Path(relative).parents) - 1]):
            self._own(folder)
        _remove(path)
        path.write_bytes(data)

    def _own(self, folder: Path) -> None:
        if folder.is_symlink():
            unlink_from_users(str(folder))
        if not folder.is_dir():
            _remove(folder)
            folder.mkdir()

    def undo(self) -> None:
        """Put back what the program changed outside this folder, through absolute paths."""
        lines = self.journal.read_text("utf-8").splitlines() if self.journal.exists() else []
        entries = [(Path(path), was, backup) for path, was, backup in map(json.loads, lines)]
        for path, was, backup in reversed(entries):
            with contextlib.suppress(OSError):
                if was == "absent":
                    path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
                elif was == "folder":
                    path.mkdir(parents=True, exist_ok=True)
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(backup, path)
        self.journal.unlink(missing_ok=True)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _link_entries(real: Path, mirrored: Path) -> None:
    for path in _entries(real):
        if not os.path.lexists(mirrored / path.name):
            (mirrored / path.name).symlink_to(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
