"""One program's lifting: simplify until the graph can be read off, check it, and write it as functions."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from pathlib import Path

from porter.lift.audit import Audit
from porter.lift.editing import edit
from porter.lift.entries import Planner
from porter.lift.errors import Refusal, Restart
from porter.lift.index import Index
from porter.lift.sessions import Sessions
from porter.lift.simplifying import refuse_unknown_names, spell_plainly
from porter.lift.text import Source
from porter.lift.tracing import Tracer, unwrap_scopes
from porter.lift.writing import Writer
from porter.sources.files import SourceFile
from porter.sources.project import Project
from porter.tables import Table

MOST_WORK = 400_000  # nodes, summed over the readings of one program


@dataclass
class Obstacle:
    path: Path
    line: int
    construct: str


@dataclass
class Lifting:
    """Eager sources with the original line of each of theirs, or else what stood in the way."""

    sources: dict[Path, Source] = field(default_factory=dict)
    obstacle: Obstacle | None = None


def lift(project: Project, files: list[SourceFile], table: Table, v1: bool) -> Lifting:
    sources = [Source(file.path, file.text) for file in files]
    imported = {path for file in files for path in project.imported_by(file)}
    named: set[str] = set()  # the full names that get_variable has given
    work = 0
    try:
        while work < MOST_WORK:
            try:
                index = Index(sources, project, table, v1)
                work += len(index.source_of)
                _attempt(index, [source for source in sources if source.path not in imported], named)
            except Restart:
                sources = [source.edited() for source in sources]
            else:
                return Lifting({source.path: source.edited() for source in sources})
        raise Refusal(None, "its size")
    except Refusal as refusal:
        return Lifting(obstacle=_obstacle(refusal, sources))


def _obstacle(refusal: Refusal, sources: list[Source]) -> Obstacle:
    for source in sources:
        if hasattr(refusal.node, "lineno") and any(node is refusal.node for node in ast.walk(source.tree)):
            return Obstacle(source.path, source.origins[refusal.node.lineno - 1], refusal.construct)  # type: ignore[union-attr]
    home = next((source for source in sources if "tensorflow" in source.text), sources[0])
    return Obstacle(home.path, 1, refusal.construct)


def _attempt(index: Index, scripts: list[Source], named: set[str]) -> None:
    refuse_unknown_names(index)
    sessions = Sessions(index)
    if len(scripts) != 1:
        raise Refusal(None, "several scripts that share the code of one graph")
    spell_plainly(index)
    tracer = Tracer(index, sessions, named)
    graph = tracer.trace(scripts[0].tree)
    planner = Planner(index, graph, tracer.builder)
    calls = [planner.plan(run) for run in sessions.runs]
    carriers = sessions.carriers()
    graph.accounted |= {*carriers, *(part for run in sessions.runs for part in sessions.plumbing_in(run))}
    unwrap_scopes(index, graph, sessions)
    writer = Writer(planner)
    Audit(index, graph, sessions).check(writer.steps)
    edit(writer, calls, carriers)
