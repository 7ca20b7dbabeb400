"""Writes files so that an interrupted run leaves none half-written."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:40]}.{os.getpid()}.part")
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, executable: bool = False) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe, which must not be replaced
        return
    with _replacing(path) as draft:
        draft.write_bytes(data)
        if executable:
            draft.chmod(draft.stat().st_mode | 0o111)


def copy_atomically(source: Path, path: Path) -> None:
    with _replacing(path) as draft:
        shutil.copy2(source, draft)
        draft.chmod(draft.stat().st_mode | 0o200)


def link_atomically(target: Path, path: Path) -> None:
    with _replacing(path) as draft:
        draft.symlink_to(target)
