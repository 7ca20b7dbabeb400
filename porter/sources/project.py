"""A project's files, and which of them an import means."""

from __future__ import annotations

import ast
import functools
import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from porter.errors import PorterError, internal_failure
from porter.sources.files import SUFFIXES, SourceFile, read_source
from porter.sources.finding import SKIPPED_FOLDERS as SKIPPED_FOLDERS
from porter.sources.finding import excluding, files_under

# A project's own folder of one of these names does not hide the installed package.
INSTALLED = {"tensorflow", "keras", "tf_keras", "numpy", "torch", "paddle"}


@dataclass
class Project:
    root: Path
    files: dict[Path, SourceFile] = field(default_factory=dict)
    other_files: list[Path] = field(default_factory=list)
    unreadable: dict[Path, PorterError] = field(default_factory=dict)
    _imports: dict[SourceFile, set[Path]] = field(default_factory=dict, repr=False)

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
        if file not in self._imports:
            self._imports[file] = self._find_imports(file)
        return self._imports[file]

    def _find_imports(self, file: SourceFile) -> set[Path]:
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
    for node in file.imports:
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield ".".join(filter(None, (node.module, alias.name))), node.level


def load_project(source: Path, skip: Collection[Path] = (), exclude: Sequence[str] = ()) -> Project:
    """Read a file, or the scripts and notebooks of a folder, less the paths `skip` and patterns `exclude`."""
    if not source.exists():
        raise PorterError("no such file or folder; check the path", source)
    if not source.is_dir():
        return Project(source.parent, {source: read_source(source)})
    project, is_excluded, home = Project(source), excluding(source, exclude), source.resolve()
    real = (path.parent.resolve() / path.name if path.name != ".." else path.resolve() for path in skip)
    skipped = {source / path.relative_to(home) for path in real if path.is_relative_to(home)}

    def is_left_out(path: Path, is_folder: bool) -> bool:
        return path in skipped or is_excluded(path, is_folder)

    for path in sorted(files_under(source, is_left_out, project.unreadable)):
        # macOS keeps a file's attributes in a binary twin named ._NAME.
        if path.suffix not in SUFFIXES or path.name.startswith("._") or not os.path.isfile(path):
            project.other_files.append(path)
            continue
        try:
            project.files[path] = read_source(path)
        except PorterError as error:
            project.unreadable[path] = error
        except Exception as error:
            project.unreadable[path] = internal_failure(error, path)
    _spread_python2(project)
    return project


def _spread_python2(project: Project) -> None:
    """What a Python 2 script imports ran as Python 2, whether or not that shows."""
    pending = [file for file in project.files.values() if file.python2]
    while pending:
        for path in project.imported_by(pending.pop()):
            if (file := project.files[path].as_python2()) is not project.files[path]:
                project.files[path] = file
                pending.append(file)


def uses_tensorflow(path: Path) -> bool:
    return path.is_file() and bool(
        re.search(rb"^\s*(import|from)\s+(tensorflow|keras|tf_keras)\b", path.read_bytes(), re.M)
    )
