"""Ports a graph program through its eager form, and keeps the deferred form wherever that does not work."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from porter.lift.edited import edited_file, traced_back
from porter.lift.lifting import Obstacle, lift
from porter.results import FilePort, Mark
from porter.sources.dialect import Dialect
from porter.sources.files import SourceFile
from porter.sources.project import Project
from porter.tables import Table

Porting = Callable[[Project, list[SourceFile], Dialect, Table], list[FilePort]]


@functools.lru_cache(4)
def with_lifted_names(table: Table) -> Table:
    return table.with_file(Path(__file__).with_name("rows.yaml"))


def lifted_ports(
    project: Project, files: list[SourceFile], table: Table, dialect: Dialect, port: Porting
) -> list[FilePort] | Mark:
    """One program's eager ports, or a note on what stood in the way. `port` converts eager code."""
    home = next((file for file in files if "tensorflow" in file.text), files[0])
    try:
        if any(file.notebook for file in files):
            return _note(Obstacle(home.path, 1, "a notebook, whose cells may run in any order"))
        table = with_lifted_names(table)
        lifting = lift(project, files, table, dialect.v1)
        if lifting.obstacle:
            return _note(lifting.obstacle)
        eager = [edited_file(file, lifting.sources[file.path]) for file in files]
        changed = Project(project.root, project.files | {file.path: file for file in eager})
        ports = port(changed, eager, replace(dialect, graph=False), table)
        ports = [
            replace(traced_back(made, file, lifting.sources[file.path]), dialect=dialect, lifted=True)
            for made, file in zip(ports, files)
        ]
    except Exception as error:  # the deferred form is always there to fall back on
        return _note(Obstacle(home.path, 1, f"a failure in porter ({type(error).__name__}: {error})"))
    for mark in (mark for made in ports for mark in made.todos):
        return _note(Obstacle(mark.path, mark.line, f"`{mark.name}`, which is not ported as eager code"))
    return ports


def _note(obstacle: Obstacle) -> Mark:
    message = f"The graph stays deferred, and is not lifted to eager code, because of {obstacle.construct}."
    return Mark(Path(obstacle.path), obstacle.line, 1, "note", "lifting", message)
