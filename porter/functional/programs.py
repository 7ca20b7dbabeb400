"""Ports a program with its functional models as classes, and keeps them functional if that does not work."""

from __future__ import annotations

import os
from collections.abc import Callable

from porter.analysis.facts import Facts, Observations
from porter.functional.classes import Classes, as_classes, note
from porter.lift.edited import carried_over, edited_file, traced_back
from porter.results import FilePort, Mark
from porter.sources.files import SourceFile
from porter.sources.project import Project

Porting = Callable[[Project, list[SourceFile], Observations], list[FilePort]]


def class_ports(facts: Facts, files: list[SourceFile], port: Porting) -> tuple[list[FilePort], list[Mark]]:
    """The ports, if some model became a class, and a note for each model that did not."""
    classes = Classes()
    try:
        classes = as_classes(facts)
        if not classes.sources:
            return [], classes.notes
        ports = _ported(facts, files, classes, port)
        known = {(mark.path, mark.name) for made in _plain(facts, files, ports, port) for mark in made.todos}
        new = [mark for made in ports for mark in made.todos if (mark.path, mark.name) not in known]
        if not new:
            return ports, classes.notes
        construct = f"`{new[0].name}`, which is not ported inside a class"
    except Exception as error:  # the functional form is always there to fall back on
        if os.environ.get("PORTER_DEBUG"):
            raise
        construct = f"a failure in porter ({type(error).__name__}: {error})"
    return [], [*classes.notes, *(note(facts, call, construct) for call in classes.calls)]


def _ported(facts: Facts, files: list[SourceFile], classes: Classes, port: Porting) -> list[FilePort]:
    edited, observed = [], facts.observed
    for file in files:
        source = classes.sources.get(file.path)
        edited.append(edited_file(file, source) if source else file)
        observed = carried_over(observed, file, source) if source else observed
    project = Project(facts.project.root, facts.project.files | {file.path: file for file in edited})
    return [
        traced_back(made, file, classes.sources[file.path]) if file.path in classes.sources else made
        for made, file in zip(port(project, edited, observed), files)
    ]


def _plain(facts: Facts, files: list[SourceFile], ports: list[FilePort], port: Porting) -> list[FilePort]:
    """The ports without classes, if they are needed to tell which marks the classes brought."""
    return port(facts.project, files, facts.observed) if any(made.todos for made in ports) else []
