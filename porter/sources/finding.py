"""Lists the files of a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from porter.errors import PorterError

SKIPPED_FOLDERS = {
    *(".git", ".hg", ".svn", "__pycache__", ".ipynb_checkpoints", "__MACOSX", "site-packages"),
    *(".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta", "bin/activate_this.py")


def excluding(root: Path, patterns: Sequence[str]) -> Callable[[Path, bool], bool]:
    """Return a test of a path, and whether it is a folder, against patterns as in .gitignore."""
    if not patterns:
        return lambda path, is_folder: False
    import pathspec

    try:
        spec = pathspec.GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except ValueError as error:
        raise PorterError(f"bad pattern to exclude ({error}); write it as in .gitignore") from None
    return lambda path, is_folder: spec.match_file(path.relative_to(root).as_posix() + "/" * is_folder)


def files_under(
    root: Path, is_left_out: Callable[[Path, bool], bool], unreadable: dict[Path, PorterError]
) -> Iterator[Path]:
    """Yield the files and symbolic links. A link to a folder is not followed, so a loop does no harm."""
    pending = [root]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            unreadable[folder] = PorterError(
                f"cannot list it ({error.strerror}); check its permissions", folder
            )
            continue
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            if entry.name in SKIPPED_FOLDERS or is_left_out(path, is_folder):
                continue
            if not is_folder:
                if entry.is_symlink() or entry.is_file():  # not a pipe or a device
                    yield path
            elif not any(os.path.exists(path / sign) for sign in _SIGNS_OF_AN_ENVIRONMENT):
                pending.append(path)
