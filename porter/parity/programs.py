"""Finds the two programs to compare: the source's files, and for each its port."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from porter.errors import PorterError
from porter.parity.alignment import Alignment
from porter.parity.lifted import align, carried_map
from porter.parity.statements import statements_of
from porter.sources.dialect import Dialect, read_pins
from porter.sources.files import SUFFIXES, SourceFile, parse_source, read_source
from porter.sources.project import imported_names, load_project

SUPPORT = "port_support"


@dataclass
class Program:
    root: Path
    entry: str
    files: dict[str, SourceFile]  # by path under the root
    labels: dict[str, str] = field(default_factory=dict)  # each file's path as the user knows it

    def labelled(self, label: str) -> SourceFile:
        return next(self.files[name] for name in self.files if self.labels[name] == label)

    def shown(self, name: str) -> str:
        return self.files[name].shown(self.files[name].text)


@dataclass
class Pairing:
    source: Program
    port: Program
    port_files: dict[str, str]  # for each source file, its port
    alignment: Alignment
    dialect: Dialect
    converted: bool
    maps: dict[str, dict[int, int]] = field(default_factory=dict)  # each converted file's source map


def find_source(source: Path, entry: str | None) -> Program:
    if not source.exists():
        raise PorterError("no such file or folder; check the path", source)
    if not source.is_dir():
        if entry:
            raise PorterError("--entry is for a folder; drop it, or name the folder as the source", source)
        return _program(source.parent, source.name, _with_imports(source))
    script = _entry_of(source, entry)
    files = _with_imports(source / script, source) | load_project(source).files
    return _program(
        source,
        script,
        {path: file for path, file in files.items() if SUPPORT not in path.parts[len(source.parts) :]},
    )


def _program(root: Path, entry: str, files: dict[Path, SourceFile]) -> Program:
    relative = {path.relative_to(root).as_posix(): file for path, file in files.items()}
    ordered = dict(sorted(relative.items(), key=lambda item: (item[0] != entry, item[0])))
    return Program(root.resolve(), entry, ordered, {name: str(root / name) for name in relative})


def _entry_of(folder: Path, entry: str | None) -> str:
    if entry is None:
        scripts = sorted(path.name for path in folder.iterdir() if path.suffix in SUFFIXES)
        if "main.py" in scripts or len(scripts) == 1:
            return "main.py" if "main.py" in scripts else scripts[0]
        hint = f", such as {', '.join(scripts[:4])}" if scripts else ""
        raise PorterError(f"cannot tell which script to run; name it with --entry{hint}", folder)
    for path in (folder / entry, Path(entry)):
        relative = os.path.relpath(path, folder)
        if path.is_file() and not relative.startswith(".."):
            return Path(relative).as_posix()
    raise PorterError(f"--entry {entry} is not a file in this folder; give its path from here", folder)


def _with_imports(script: Path, root: Path | None = None) -> dict[Path, SourceFile]:
    """A script, and the files under its folder that it imports."""
    root = root or script.parent
    files, pending = {script: read_source(script)}, [script]
    while pending:
        file = files[pending.pop()]
        for name, level in imported_names(file):
            parts = name.split(".")
            homes = (
                [file.path.parents[level - 1]]
                if 0 < level <= len(file.path.parents)
                else [script.parent, root]
            )
            bases = [home.joinpath(*parts[:count]) for home in homes for count in range(1, len(parts) + 1)]
            for path in (found for base in bases for found in (Path(f"{base}.py"), base / "__init__.py")):
                if (
                    path not in files
                    and path.is_file()
                    and path.is_relative_to(root)
                    and SUPPORT not in parts
                ):
                    files[path] = read_source(path).as_python2() if file.python2 else read_source(path)
                    pending.append(path)
    return files


def find_port(source: Program, port: Path, target: str) -> tuple[Program, dict[str, str]]:
    """Find an edited or hand-written port, and which of its files stands for each of the source's."""
    if not port.exists():
        raise PorterError("no such port; check the path after --port", port)
    root = port if port.is_dir() else port.parent
    names = {}
    for name in source.files:
        renamed = Path(name).with_stem(f"{Path(name).stem}_{target}").as_posix()
        names[name] = next((found for found in (renamed, name) if (root / found).is_file()), name)
    if not port.is_dir():
        names[source.entry] = port.name
    if not (root / names[source.entry]).is_file():
        raise PorterError(f"the port has no {source.entry}; name its script with --port", port)
    # A module that needs no porting may be shared with the source.
    paths = {
        new: root / new if (root / new).is_file() else source.files[old].path for old, new in names.items()
    }
    files = {name: read_source(path) for name, path in paths.items()}
    program = Program(
        root.resolve(), names[source.entry], files, {name: str(path) for name, path in paths.items()}
    )
    return program, names


def with_conversion(
    source: Program, label: Path, target: str, folder: Path, tf: str | None, keras: str | None
) -> Pairing:
    """Convert the source into `folder`. The port's files are labelled as `porter convert` would name them."""
    from porter.porting import convert

    # Converting a copy of just the code leaves the user's data where it is.
    staged, output = folder / "source" / source.root.name, folder / "converted"
    for name, file in source.files.items():
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).write_bytes(file.path.read_bytes())
    pins = {
        "tensorflow" if name == "tf" else name: version for name, version in read_pins(source.root).items()
    }
    (staged / "requirements.txt").write_text(
        "".join(f"{n}=={v[0]}.{v[1]}\n" for n, v in pins.items()), "utf-8"
    )
    conversion = convert(staged, target, output, tf=tf, keras=keras)
    (output / "requirements.txt").unlink(missing_ok=True)
    for error in conversion.errors:
        name = Path(error.path or staged / source.entry).relative_to(staged).as_posix()
        raise PorterError(error.message, source.labels[name], error.line, error.column)
    ports = {file.source.relative_to(staged).as_posix(): file for file in conversion.files}
    maps = {name: file.source_map for name, file in ports.items()}
    # The source map counts the lines of the code as it was generated, which a notebook does not store.
    files = {
        name: dataclasses.replace(
            parse_source(ports[name].module, output / name, file.encoding), notebook=file.notebook
        )
        for name, file in source.files.items()
    }
    home = label.resolve().name if label.is_dir() else label.stem
    labels = {name: f"{home}_{target}/{name}" for name in files}
    if len(files) == 1 and not label.is_dir():
        labels = {source.entry: f"{home}_{target}{label.suffix}"}
    return paired(
        source,
        Program(output, source.entry, files, labels),
        {name: name for name in files},
        ports[source.entry].dialect,
        maps,
        lifted={name for name, file in ports.items() if file.lifted},
    )


def with_port(
    source: Program,
    port: Path,
    target: str,
    folder: Path,
    dialect: Dialect,
    tf: str | None,
    keras: str | None,
) -> Pairing:
    """Pair an edited or hand-written port. If its statements moved, a fresh conversion aligns it."""
    found, names = find_port(source, port, target)
    is_deferred = any(".graph import" in file.text for file in found.files.values())
    has_models = any(re.search(r"\bModel\(", file.text) for file in source.files.values())
    if not is_deferred if dialect.graph else has_models:
        with contextlib.suppress(PorterError):
            fresh = with_conversion(source, port, target, folder, tf, keras)
            maps = {
                name: carried_map(fresh.port.files[name].text, found.files[own].text, fresh.maps[name])
                for name, own in names.items()
            }
            if (fresh.alignment.is_lifted or fresh.alignment.moved) and None not in maps.values():
                lifted = names if fresh.alignment.is_lifted else ()
                pairing = paired(source, found, names, dialect, maps, lifted=lifted)  # type: ignore[arg-type]
                return dataclasses.replace(pairing, converted=False)
    return paired(source, found, names, dialect)


def paired(
    source: Program,
    port: Program,
    names: dict[str, str],
    dialect: Dialect,
    maps: dict[str, dict[int, int]] | None = None,
    renamed: dict[str, str] | None = None,
    lifted: Collection[str] = (),
) -> Pairing:
    """`maps` has each converted file's source map, and `renamed` the source's name of a port's function."""
    alignment = Alignment()
    for name, port_name in names.items():
        source_line: Callable[[int], int | None] | None = None
        if maps is not None:
            source_line = maps[name].get if maps.get(name) else int
        ours, theirs = (
            statements_of(source.files[name], name),
            statements_of(port.files[port_name], port_name),
        )
        for statement in theirs:
            for new, old in (renamed or {}).items():
                statement.function = re.sub(rf"^\.{re.escape(new)}\b", f".{old}", statement.function)
        if name in lifted and source_line:
            align(alignment, ours, theirs, source_line)
        else:
            alignment.add(ours, theirs, source_line)
    return Pairing(source, port, names, alignment, dialect, maps is not None, maps or {})
