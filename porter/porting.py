"""`porter convert` as a library."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from porter.analysis import analyse
from porter.bundle.output import Output
from porter.errors import PorterError
from porter.results import Conversion, FilePort
from porter.rewrite.program import Program
from porter.rewrite.walk import rewrite_file
from porter.sources.dialect import dialect_of, read_pins
from porter.sources.files import SourceFile, parse_source
from porter.sources.project import Project, load_project
from porter.sources.recursion import with_deep_stack
from porter.tables import TARGETS, Table, load_table

PathLike = str | os.PathLike[str]


def convert(
    source: PathLike,
    to: str,
    output: PathLike | None = None,
    *,
    force: bool = False,
    write: bool = True,
    mappings: Sequence[PathLike] = (),
    support_package: str = "port_support",
    tf: str | None = None,
    keras: str | None = None,
) -> Conversion:
    """Port a file or a folder to `to`, "torch" or "paddle". Raise PorterError on bad input."""
    _check_target(to)
    table = load_table([Path(path) for path in mappings])
    destination = Output(Path(source), Path(output) if output else None, to, support_package)
    project = load_project(Path(source), skip=(destination.path,))
    porter = _Porter(project, table, to, support_package, tf, keras)
    conversion = Conversion(
        Path(source), destination.path, to, porter.dialect, errors=[*project.unreadable.values()]
    )
    for files in project.programs():
        conversion.files += with_deep_stack(lambda: porter.port(files, conversion.errors.append))  # noqa: B023
    if conversion.errors and not Path(source).is_dir():
        raise conversion.errors[0]
    conversion.files.sort(key=lambda file: file.source)
    if dialects := Counter(file.dialect for file in conversion.files if file.converted):
        conversion.dialect = dialects.most_common(1)[0][0]
    destination.plan(project, conversion)
    if write:
        destination.write(force)
        conversion.written = True
    return conversion


def convert_source(
    code: str, to: str, *, mappings: Sequence[PathLike] = (), tf: str | None = None, keras: str | None = None
) -> FilePort:
    """Port the text of one module. Nothing is written, so the port's `port_support` is not either."""
    _check_target(to)
    path = Path("<source>", "main.py")
    project = Project(path.parent, {path: parse_source(code, path)})
    porter = _Porter(project, load_table([Path(path) for path in mappings]), to, "port_support", tf, keras)

    def fail(error: PorterError) -> None:
        raise error

    return with_deep_stack(lambda: porter.port([project.files[path]], fail))[0]


def _check_target(target: str) -> None:
    if target not in TARGETS:
        raise PorterError(f"unknown target {target!r}; choose {' or '.join(TARGETS)}")


class _Porter:
    def __init__(
        self,
        project: Project,
        table: Table,
        target: str,
        support_package: str,
        tf: str | None,
        keras: str | None,
    ) -> None:
        self.project, self.table, self.target, self.support_package = project, table, target, support_package
        self.tf, self.keras, self.pins = tf, keras, read_pins(project.root)
        self.dialect = dialect_of(list(project.files.values()), self.pins, tf, keras)

    def port(self, files: list[SourceFile], report: Callable[[PorterError], None]) -> list[FilePort]:
        """Port files that imports connect. A project may hold both graph and eager programs, but one Keras."""
        own = (
            dialect_of(files, self.pins, self.tf, self.keras)
            if len(files) < len(self.project.files)
            else self.dialect
        )
        dialect = replace(own, keras=self.dialect.keras, keras_assumed=self.dialect.keras_assumed)
        program = Program(
            analyse(self.project, files, self.table, dialect, self.target), self.target, self.support_package
        )
        ports = []
        for file in files:
            try:
                ports.append(rewrite_file(program, file))
            except PorterError as error:
                report(error)
        return ports
