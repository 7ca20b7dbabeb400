"""Lays out a conversion on disk, without ever overwriting the source or the user's edits."""

from __future__ import annotations

import os
import re
from pathlib import Path

from porter.bundle.manifest import FILE_NAME, Manifest, PortRecord, digest, runs_of
from porter.bundle.requirements import requirements_of
from porter.bundle.trimming import Selection
from porter.errors import PorterError
from porter.results import Conversion, FilePort
from porter.sources.project import Project
from porter.sources.writing import copy_atomically, write_atomically

_DIALECT_FILE = "plain/dialect.py"
_SIGNPOST = '''"""Lets a script that is started in this folder find the port's {package}. Written by porter."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[{depth}] / "{package}")]
'''


class Output:
    def __init__(self, source: Path, path: Path | None, target: str, support_package: str) -> None:
        if not all(part.isidentifier() for part in support_package.split(".")):
            raise PorterError(
                f"--support-package {support_package} is not a module name; give one such as app.support"
            )
        named = source if source.name not in ("", "..") else source.resolve()
        stem, suffix = (named.name, "") if source.is_dir() else (named.stem, named.suffix)
        self.source, self.target, self.package = source, target, support_package
        self.path = path or named.with_name(f"{stem}_{target}{suffix}")
        self._check_paths()
        self.root = self.path if source.is_dir() else self.path.parent
        self.support = self._support_folder()
        self.manifest = Manifest()
        self.known: dict[str, str] = {}  # what the folder's manifest said before this conversion
        self.texts: dict[Path, bytes] = {}
        self.copies: dict[Path, Path] = {}
        self.executable: set[Path] = set()

    def _check_paths(self) -> None:
        source, path = self.source.resolve(), self.path.resolve()
        if source == path or (source.exists() and path.exists() and source.samefile(path)):
            raise PorterError(
                "the output is the source, which porter never overwrites; give another -o", self.path
            )
        if source.is_dir() and source.is_relative_to(path):
            raise PorterError(
                "the output folder holds the source; give a folder of its own with -o", self.path
            )
        if source.exists() and path.exists() and source.is_dir() != path.is_dir():
            wanted = "folder" if source.is_dir() else "file"
            raise PorterError(f"the source is a {wanted}, so -o must name a {wanted}", self.path)

    def _support_folder(self) -> Path:
        """A dotted package starts at the output, unless the output is itself that package."""
        parts = self.package.split(".")
        own = {
            self.root.absolute().name,
            self.source.absolute().name if self.source.is_dir() else self.source.absolute().parent.name,
        }
        inside = len(parts) > 1 and parts[0] in own and not (self.source / parts[0]).is_dir()
        return self.root.joinpath(*parts[inside:])

    def _key(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def plan(self, project: Project, conversion: Conversion) -> None:
        """Work out every file to write, and fill in each port's path and the requirements."""
        self.manifest = Manifest.read(self.support / FILE_NAME)
        self.known = dict(self.manifest.hashes)
        self.manifest.ports = {
            key: port for key, port in self.manifest.ports.items() if (self.root / key).exists()
        }
        for file in conversion.files:
            self._plan_port(project, file)
        if self.source.is_dir():
            ported = {file.source for file in conversion.files}
            for path in (*project.other_files, *project.unreadable, *(project.files.keys() - ported)):
                self.copies[self.path / path.relative_to(self.source)] = path
        selection = Selection()
        for port in self.manifest.ports.values():
            if port.needs:
                selection.add(port.target, port.support)
        conversion.requirements = requirements_of(self.target, selection)
        files = selection.files() if selection.exports else {}
        if _DIALECT_FILE in files:
            files[_DIALECT_FILE] = self._with_versions(files[_DIALECT_FILE], conversion)
        files["requirements.txt"] = "".join(f"{name}\n" for name in conversion.requirements)
        self.texts |= {self.support / name: text.encode() for name, text in files.items()}
        for path in self.texts:
            self.copies.pop(path, None)

    def _plan_port(self, project: Project, file: FilePort) -> None:
        file.output = self.path / file.source.relative_to(self.source) if self.source.is_dir() else self.path
        self.texts[file.output] = project.files[file.source].encode(file.code)
        if os.access(file.source, os.X_OK):
            self.executable.add(file.output)
        needs = [[need.module, need.name, need.exported] for need in sorted(file.needs)]
        source = Path(os.path.relpath(file.source, self.root)).as_posix()
        versions = list(file.dialect.tensorflow), list(file.dialect.keras)
        self.manifest.ports[self._key(file.output)] = PortRecord(
            self.target, source, needs, *versions, runs_of(file.source_map)
        )
        depth = len(file.output.parent.relative_to(self.root).parts)
        if (
            depth
            and "." not in self.package
            and (file.needs or project.imported_by(project.files[file.source]))
        ):
            text = _SIGNPOST.format(package=self.package, depth=depth)
            self.texts[file.output.parent / f"{self.package}.py"] = text.encode()

    def _with_versions(self, text: str, conversion: Conversion) -> str:
        """Write the detected versions into the support code, which all ports of the folder share."""
        dialect = conversion.dialect
        for key, port in self.manifest.ports.items():
            if tuple(port.keras) != dialect.keras:
                other = Selection()
                other.add(port.target, port.support)
                if "KERAS" in other.names.get("plain.dialect", ()):
                    theirs = "{}.{}".format(*port.keras)
                    message = f"{key} in this folder follows Keras {theirs}; pass --keras {theirs}, or use another folder"
                    raise PorterError(message, self.path)
        text = re.sub(r"(?m)^(TENSORFLOW\b.*= ).*", rf"\g<1>{dialect.tensorflow}", text)
        return re.sub(r"(?m)^(KERAS\b.*= ).*", rf"\g<1>{dialect.keras}", text)

    def write(self, force: bool) -> None:
        copies = {path: source for path, source in self.copies.items() if _stamp(path) != _stamp(source)}
        changed = {
            path: data for path, data in self.texts.items() if not path.is_file() or path.read_bytes() != data
        }
        edited = [path for path in changed if self._is_edited(path)]
        edited += [
            p
            for p in copies
            if _stamp(p) not in (None, self.manifest.copies.get(self._key(p))) and not _same(p, copies[p])
        ]
        if edited and not force:
            others = f" (and {len(edited) - 1} more files)" if len(edited) > 1 else ""
            message = (
                f"holds changes that porter did not write{others}; move it, give another -o, or pass --force"
            )
            raise PorterError(message, edited[0])
        stale = [
            path
            for key in self.known
            if (path := self.root / key).is_relative_to(self.support)
            and path not in self.texts
            and not self._is_edited(path)
        ]
        # Until all is written, a file may hold its old text or its new one: neither is an edit.
        hashes = {self._key(path): digest(data) for path, data in self.texts.items()}
        self.manifest.hashes |= {
            key: f"{self.known.get(key, '')} {value}".strip() for key, value in hashes.items()
        }
        write_atomically(self.support / FILE_NAME, self.manifest.encode())
        for path, data in changed.items():
            write_atomically(path, data, path in self.executable)
        for path, source in copies.items():
            copy_atomically(source, path)
        for path in stale:
            path.unlink(missing_ok=True)
            del self.manifest.hashes[self._key(path)]
        self.manifest.hashes |= hashes
        self.manifest.copies |= {self._key(path): stamp for path in self.copies if (stamp := _stamp(path))}
        write_atomically(self.support / FILE_NAME, self.manifest.encode())

    def _is_edited(self, path: Path) -> bool:
        if not path.exists():
            return False
        copied = _stamp(path) == self.manifest.copies.get(self._key(path))
        return not copied and (
            not path.is_file() or digest(path.read_bytes()) not in self.known.get(self._key(path), "").split()
        )


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.lstat()
    except FileNotFoundError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _same(path: Path, source: Path) -> bool:
    import filecmp

    if path.is_symlink() or source.is_symlink():
        return path.is_symlink() and source.is_symlink() and path.readlink() == source.readlink()
    return filecmp.cmp(path, source, shallow=False)
