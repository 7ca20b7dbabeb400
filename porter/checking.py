"""`porter check` as a library."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from porter.analysis import analyse
from porter.checks.findings import CheckResult, Edit, Finding
from porter.checks.rules import all_rules
from porter.checks.subject import NativeSubject, Subject, frameworks_of
from porter.checks.text import apply
from porter.sources.dialect import dialect_of, read_pins
from porter.sources.files import SourceFile
from porter.sources.project import Project, imported_names, load_project
from porter.sources.recursion import with_deep_stack
from porter.sources.writing import write_atomically
from porter.tables import TARGETS, load_table
from porter.tables.gradients import GradientTable, table_for

PathLike = str | os.PathLike[str]
_SILENCING = re.compile(r"#\s*porter:\s*ignore(?:\[([^\]]*)\])?")
_PADDLE_PIN = re.compile(r"paddlepaddle(?:-gpu)?\s*==\s*(\d+\.\d+)")
_FIXING_ROUNDS = 4  # one fix may uncover the next fault


def check(source: PathLike, to: str | Sequence[str] = (), *, fix: bool = False) -> CheckResult:
    """Find what breaks the gradients of a file or a folder. `to` is TARGET[==VERSION], or several.

    With `fix`, the safe fixes are written to the source. Raise PorterError on bad input.
    """
    targets = [to] if isinstance(to, str) else list(to)
    for target in targets:
        table_for(target)
    fixed: list[Finding] = []
    for turn in range(_FIXING_ROUNDS + 1):
        project = _load(Path(source))
        findings = with_deep_stack(lambda: _findings(project, targets))  # noqa: B023
        if not Path(source).is_dir():
            findings = [finding for finding in findings if finding.path == Path(source)]
        applied = _apply(project, findings) if fix and turn < _FIXING_ROUNDS else []
        if not applied:
            break
        fixed += applied
    return CheckResult(findings, fixed, [*project.unreadable.values()], len(project.files))


def _load(source: Path) -> Project:
    shipped = source.rglob("port_support") if source.is_dir() else ()
    return load_project(source, skip=tuple(shipped))


def _findings(project: Project, targets: list[str]) -> list[Finding]:
    found: dict[Finding, None] = {}
    for files in project.programs():
        for subject in _subjects(project, files, targets):
            for name, module in all_rules().items():
                rule = getattr(
                    module, "check" if isinstance(subject, NativeSubject) else "check_tensorflow", None
                )
                found |= dict.fromkeys(
                    replace(finding, rule=name) for finding in (rule(subject) if rule else ())
                )
    heard = (finding for finding in found if not _is_silenced(finding))
    return sorted(
        heard, key=lambda finding: (finding.path, finding.line, finding.column, finding.rule, finding.message)
    )


def _subjects(project: Project, files: list[SourceFile], targets: list[str]) -> Iterator[Subject]:
    table, imported = load_table(), frameworks_of(files)
    native = [name for name in TARGETS if name in imported]
    uses_tensorflow = bool(imported & {"tensorflow", "keras", "tf_keras"})
    if not (native or uses_tensorflow):
        return
    facts = analyse(project, files, table, dialect_of(files, read_pins(project.root)))
    if uses_tensorflow:
        yield Subject(facts, [table_for(target) for target in targets or TARGETS])
    for framework in native:
        yield NativeSubject(facts, _own_tables(project, files, framework, targets), framework)


def _own_tables(
    project: Project, files: list[SourceFile], framework: str, targets: list[str]
) -> list[GradientTable]:
    """The releases that are asked for, or else the one that the project pins or is written for."""
    if asked := [
        table_for(target) for target in targets if "==" in target and table_for(target).framework == framework
    ]:
        return asked
    if framework == "paddle":
        for path in sorted(filter(Path.is_file, project.root.glob("requirements*.txt"))):
            if pin := _PADDLE_PIN.search(path.read_text("utf-8", "replace")):
                return [table_for(f"paddle=={pin[1]}")]
        if any(name.startswith("paddle.fluid") for file in files for name, _ in imported_names(file)):
            return [table_for("fluid")]
    return [table_for(framework)]


def _is_silenced(finding: Finding) -> bool:
    comment = _SILENCING.search(finding.code)
    return bool(comment) and (comment[1] is None or finding.rule in comment[1].replace(",", " ").split())  # type: ignore[index]


def _apply(project: Project, findings: list[Finding]) -> list[Finding]:
    """Write the fixes that do not touch each other. The rest are found again in the next round."""
    chosen: dict[Path, list[Edit]] = {}
    applied = []
    for finding in findings:
        taken = chosen.setdefault(finding.path, [])
        clashes = any(new.start <= old.end and old.start <= new.end for new in finding.edits for old in taken)
        if finding.edits and not clashes and finding.path.suffix == ".py":
            taken += finding.edits
            applied.append(finding)
    for path, edits in chosen.items():
        if edits:
            file, real = project.files[path], path.resolve()
            mode = real.stat().st_mode
            write_atomically(real, file.encode(apply(file.text, edits)))
            real.chmod(mode)
    return applied
