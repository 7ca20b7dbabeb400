"""A project's files, and which of them an import means."""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from porter.errors import PorterError
from porter.sources.files import SourceFile, read_source

SKIPPED_FOLDERS = {".git", ".hg", ".svn", "__pycache__", ".ipynb_checkpoints", ".tox", ".mypy_cache"}
# A project's own folder of one of these names does not hide the installed package.
INSTALLED = {"tensorflow", "keras", "tf_keras", "numpy", "torch", "paddle"}


@dataclass
class Project:
    root: Path
    files: dict[Path, SourceFile] = field(default_factory=dict)
    other_files: list[Path] = field(default_factory=list)
    unreadable: dict[Path, PorterError] = field(default_factory=dict)

    def module_at(self, path: Path) -> Path | None:
        """Return the file of the module at `path`, or the folder if it is a package without one."""
        for candidate in (path / "__init__.py", path.parent / f"{path.name}.py"):
            if candidate in self.files:
                return candidate
        return path if path in self._folders else None

    def find_module(self, name: str, importer: Path, level: int = 0) -> Path | None:
        parts = name.split(".") if name else []
        if level:
            folders = list(importer.absolute().parents[level - 1 : level])
            inside = importer.parents[level - 1 : level]
            return self.module_at((inside or folders or [importer])[0].joinpath(*parts))
        if parts[0] in INSTALLED:
            return None
        if parts[0] in sys.stdlib_module_names:
            return self.module_at(importer.parent.joinpath(*parts))
        above = [folder for folder in importer.parents if folder.is_relative_to(self.root)]
        for folder in above:
            if (found := self.module_at(folder.joinpath(*parts))) and found != importer:
                return found
        if parts[0] == self.root.absolute().name:
            return self.module_at(self.root.joinpath(*parts[1:]))
        # Scripts often extend sys.path, so take the nearest module of that name.
        homes = [path.parent for path in self._by_name.get(parts[0], ()) if path != importer.with_suffix("")]
        homes.sort(key=lambda home: (-len(os.path.commonprefix([home.parts, importer.parts])), home))
        return next((found for home in homes if (found := self.module_at(home.joinpath(*parts)))), None)

    def imported_by(self, file: SourceFile) -> set[Path]:
        found: set[Path | None] = set()
        for name, level in imported_names(file):
            parts = name.split(".")
            found |= {self.find_module(".".join(parts[: n + 1]), file.path, level) for n in range(len(parts))}
            if level:
                found.add(self.find_module("", file.path, level))
        return {path for path in found if path in self.files and path != file.path}  # type: ignore[misc]

    def programs(self) -> list[list[SourceFile]]:
        """Split the files into groups that imports connect. No value passes from one to another."""
        group = {path: [path] for path in self.files}
        for path, file in self.files.items():
            for other in self.imported_by(file):
                if group[other] is not group[path]:
                    small, large = sorted((group[other], group[path]), key=len)
                    large += small
                    group |= dict.fromkeys(small, large)
        distinct = {id(paths): paths for paths in group.values()}
        return [[self.files[path] for path in sorted(paths)] for paths in distinct.values()]

    @functools.cached_property
    def _folders(self) -> set[Path]:
        return {folder for path in self.files for folder in path.parents if folder.is_relative_to(self.root)}

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in (*(file.with_suffix("") for file in self.files), *self._folders - {self.root}):
            found.setdefault(path.name, []).append(path)
        return found


def imported_names(file: SourceFile) -> Iterator[tuple[str, int]]:
    """Yield each dotted name that the file imports, with its number of leading dots."""
    for node in file.nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield ".".join(filter(None, (node.module, alias.name))), node.level


def load_project(source: Path, skip: tuple[Path, ...] = ()) -> Project:
    """Read a file, or every Python file of a folder but those under `skip`."""
    if not source.exists():
        raise PorterError("no such file or folder; check the path", source)
    if not source.is_dir():
        return Project(source.parent, {source: read_source(source)})
    project = Project(source)
    for path in _walk(source, {path.resolve() for path in skip}):
        if path.suffix != ".py" or not path.is_file():
            project.other_files.append(path)
            continue
        try:
            project.files[path] = read_source(path)
        except PorterError as error:
            project.unreadable[path] = error
    return project


def _walk(folder: Path, skip: set[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or not path.is_dir():
            yield path
        elif not (path.name in SKIPPED_FOLDERS or path.resolve() in skip or (path / "pyvenv.cfg").exists()):
            yield from _walk(path, skip)


def uses_tensorflow(path: Path) -> bool:
    return path.is_file() and bool(
        re.search(rb"^\s*(import|from)\s+(tensorflow|keras|tf_keras)\b", path.read_bytes(), re.M)
    )
