"""`porter convert` as a library."""

from __future__ import annotations

import contextlib
import gc
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from porter.analysis import analyse
from porter.analysis.facts import Observations
from porter.bundle.catalog import catalog_for
from porter.bundle.output import Output
from porter.errors import PorterError, internal_failure
from porter.results import Conversion, FilePort, Mark
from porter.rewrite.program import Program
from porter.rewrite.walk import rewrite_file
from porter.sources.dialect import Dialect, dialect_of, read_pins
from porter.sources.files import SourceFile, parse_source
from porter.sources.project import Project, load_project
from porter.sources.recursion import with_deep_stack
from porter.sources.settings import read_settings
from porter.sources.workers import results_of
from porter.tables import TARGETS, Table, load_table
from porter.tables.table import read_file

PathLike = str | os.PathLike[str]
_Outcome = FilePort | PorterError
OBJECTS_PER_COLLECTION = 300_000
CHARACTERS_PER_WORKER = 60_000  # on less, a worker costs more to start than it saves


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Syntax trees are many small objects that stay alive, and walking them again and again is slow."""
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_collecting_seldom()
def convert(
    source: PathLike,
    to: str | None = None,
    output: PathLike | None = None,
    *,
    force: bool = False,
    merge: bool = False,
    write: bool = True,
    exclude: Sequence[str] = (),
    mappings: Sequence[PathLike] = (),
    support_package: str | None = None,
    tf: str | None = None,
    keras: str | None = None,
    trace: bool = False,
    entry: PathLike | None = None,
    compile: bool = False,
    lift: bool = True,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Conversion:
    """Port a file or a folder to `to`, "torch" or "paddle". Raise PorterError on bad input.

    What is not given comes from the project's `[tool.porter]`. With `jobs` above 1 this process is forked.
    `trace` executes the program, or a folder's `entry` script, on the reference.
    Without `lift`, every TensorFlow 1 graph and functional model keeps its deferred form.
    `progress` is called with the number of files done, and their total.
    """
    source, settings = Path(source), read_settings(Path(source))
    to, package = (
        _checked_target(to or settings.to),
        support_package or settings.support_package or "port_support",
    )
    if force and merge:
        raise PorterError("--force drops your edits and --merge keeps them; give only one")
    table = _table_with([*settings.mappings, *map(Path, mappings)], to)
    destination = Output(source, Path(output) if output else None, to, package)
    project = load_project(source, list(destination.earlier_ports()), [*settings.exclude, *exclude])
    if not project.files and not project.unreadable:
        raise PorterError("holds no Python file or notebook; check the path, and what is excluded", source)
    porter = _Porter(project, table, to, package, tf or settings.tf, keras or settings.keras)
    porter.compiles, porter.lifts = compile, lift
    if trace:
        from porter.observing import observe

        porter.observed = observe(project, source, Path(entry) if entry else None, porter.dialect)
    conversion = Conversion(
        source, destination.path, to, porter.dialect, errors=[*project.unreadable.values()]
    )
    for outcome in porter.port_all(jobs, progress):
        if isinstance(outcome, FilePort):
            conversion.files.append(outcome)
        elif source.is_dir():
            conversion.errors.append(outcome)
        else:
            raise outcome
    conversion.files.sort(key=lambda file: file.source)
    conversion.errors.sort(key=str)
    if dialects := Counter(file.dialect for file in conversion.files if file.converted):
        conversion.dialect = dialects.most_common(1)[0][0]
    installation = destination.plan(project, conversion, merge)
    if write:
        installation.write(force, merge)
        conversion.written = True
        conversion.merged, conversion.conflicts = installation.merged, installation.conflicts
    return conversion


def convert_source(
    code: str,
    to: str,
    *,
    mappings: Sequence[PathLike] = (),
    tf: str | None = None,
    keras: str | None = None,
    lift: bool = True,
) -> FilePort:
    """Port the text of one module. Nothing is written, so the port's `port_support` is not either."""
    path = Path("<source>", "main.py")
    file = parse_source(code.removeprefix("\ufeff"), path)
    table = _table_with([Path(path) for path in mappings], _checked_target(to))
    porter = _Porter(
        Project(path.parent, {path: file}), table, _checked_target(to), "port_support", tf, keras
    )
    porter.lifts = lift

    def ported() -> FilePort:
        lifted, notes = porter.lifted([file])
        if lifted:
            return lifted[0]
        program = porter.analysed([file])
        lifted, more = porter.with_classes(program, [file])
        return lifted[0] if lifted else _rewritten(program, file, [*notes, *more])

    port = with_deep_stack(ported)
    port.original, port.code = file.stored, file.shown(port.code)
    return port


def _table_with(mappings: list[Path], target: str) -> Table:
    for row in (row for path in mappings for row in read_file(path)):
        if row.support and not catalog_for(target).find(row.support):
            name = f"{row.support.module}.{row.support.name}"
            message = f"row {row.name}: porter's support code has no {name}; give a `native` form instead"
            raise PorterError(message, row.path, row.line)
    return load_table(mappings)


def _checked_target(target: str | None) -> str:
    if target is None:
        raise PorterError(f"no target; give --to {' or --to '.join(TARGETS)}")
    if target not in TARGETS:
        raise PorterError(f"unknown target {target!r}; choose {' or '.join(TARGETS)}")
    return target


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
        self.compiles = self.lifts = False
        self.observed: Observations = {}
        self.dialect = dialect_of(list(project.files.values()), self.pins, tf, keras)

    def port_all(self, jobs: int, progress: Callable[[int, int], None] | None) -> list[_Outcome]:
        programs = sorted(self.project.programs(), key=_size, reverse=True)
        workers = min(jobs, 1 + sum(map(_size, programs[1:])) // CHARACTERS_PER_WORKER)
        outcomes: list[_Outcome] = []
        results = results_of(
            lambda n: with_deep_stack(lambda: self._port(programs[n])), len(programs), workers
        )
        for number, result in results:
            died = (
                "porter's process died on this file or its imports; if memory ran out, leave out large files"
            )
            outcomes += result or [PorterError(died, file.path) for file in programs[number]]
            if progress:
                progress(len(outcomes), len(self.project.files))
        return outcomes

    def _dialect_of(self, files: list[SourceFile]) -> Dialect:
        """A project may hold both graph and eager programs, but one Keras."""
        if len(files) == len(self.project.files):
            return self.dialect
        own = dialect_of(files, self.pins, self.tf, self.keras)
        return replace(own, keras=self.dialect.keras, keras_assumed=self.dialect.keras_assumed)

    def analysed(self, files: list[SourceFile]) -> Program:
        facts = analyse(
            self.project, files, self.table, self._dialect_of(files), self.target, observed=self.observed
        )
        return Program(facts, self.target, self.support_package, self.compiles)

    def lifted(self, files: list[SourceFile]) -> tuple[list[FilePort], list[Mark]]:
        """The eager ports of a graph program, or else a note on what stood in the way."""
        dialect = self._dialect_of(files)
        if not (self.lifts and dialect.graph):
            return [], []
        from porter.lift.programs import lifted_ports

        def port(
            project: Project, eager: list[SourceFile], mode: Dialect, table: Table = self.table
        ) -> list[FilePort]:
            facts = analyse(project, eager, table, mode, self.target)
            program = Program(facts, self.target, self.support_package, self.compiles)
            return [rewrite_file(program, file) for file in eager]

        found = lifted_ports(self.project, files, self.table, dialect, port)
        return ([], [found]) if isinstance(found, Mark) else (list(map(_finished, found, files)), [])

    def with_classes(self, program: Program, files: list[SourceFile]) -> tuple[list[FilePort], list[Mark]]:
        """The ports with Keras's functional models as classes, or else notes on what stood in the way."""
        dialect = program.facts.dialect
        if not self.lifts or dialect.graph or not program.calls_of(r"^tf\.keras\.Model$"):
            return [], []
        from porter.functional.programs import class_ports

        def port(project: Project, edited: list[SourceFile], observed: Observations) -> list[FilePort]:
            facts = analyse(project, edited, self.table, dialect, self.target, observed=observed)
            made = Program(facts, self.target, self.support_package, self.compiles)
            return [rewrite_file(made, file) for file in edited]

        ports, notes = class_ports(program.facts, files, port)
        for made in ports:
            made.marks += [note for note in notes if note.path == made.source]
        return list(map(_finished, ports, files)), notes

    def _port(self, files: list[SourceFile]) -> list[_Outcome]:
        """Port files that imports connect. A failure costs only the files that it touches."""
        if len(files) < len(self.project.files) and not any(map(self._needs_porting, files)):
            return [_finished(_untouched(file, self.dialect), file) for file in files]
        lifted, notes = self.lifted(files)
        if lifted:
            return [*lifted]
        try:
            program = self.analysed(files)
        except Exception as error:
            return [_reported(error, file) for file in files]
        lifted, more = self.with_classes(program, files)
        if lifted:
            return [*lifted]
        outcomes: list[_Outcome] = []
        for file in files:
            try:
                outcomes.append(_rewritten(program, file, [*notes, *more]))
            except Exception as error:
                outcomes.append(_reported(error, file))
        return outcomes

    def _needs_porting(self, file: SourceFile) -> bool:
        return file.python2 or any(root in file.text for root in ("tf.", *self.table.roots))


def _size(files: list[SourceFile]) -> int:
    return sum(len(file.text) for file in files)


def _reported(error: Exception, file: SourceFile) -> PorterError:
    if isinstance(error, PorterError):
        return error
    if os.environ.get("PORTER_DEBUG"):
        raise error
    return internal_failure(error, file.path)


def _untouched(file: SourceFile, dialect: Dialect) -> FilePort:
    lines = {line: line for line in range(1, file.text.count("\n") + 2)}
    return FilePort(file.path, file.text, file.text, dialect, source_map=lines)


def _rewritten(program: Program, file: SourceFile, notes: Sequence[Mark] = ()) -> FilePort:
    port = rewrite_file(program, file)
    port.marks += [note for note in notes if note.path == file.path]
    return _finished(port, file)


def _finished(port: FilePort, file: SourceFile) -> FilePort:
    """Place the marks where the user sees them, and add those that concern how the file was read."""
    port.module = port.code
    for place, mark in enumerate(port.marks):
        cell, line = file.locate(mark.line)
        port.marks[place] = replace(mark, cell=cell, line=line)
    if file.python2:
        division = ", where `/` rounds integers down" if file.classic_division else ""
        port.marks.insert(0, Mark(file.path, 1, 1, "note", "Python 2", f"read as Python 2{division}"))
    for cell, text in file.notebook.left.items() if file.notebook else ():
        if re.search(r"(?m)^[^#\n]*(\btf\.\w|\b(import|from)\s+(tensorflow|keras)\b)", text):
            message = (
                "this cell uses TensorFlow but is not valid Python, so it stays as it is; port it by hand"
            )
            port.marks.append(Mark(file.path, 1, 1, "todo", "a cell that is not Python", message, cell))
    return port
