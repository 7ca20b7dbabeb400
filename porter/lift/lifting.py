"""One program's lifting: simplify until the graph can be read off, check it, and write it as functions."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from porter.lift import names
from porter.lift.audit import Audit
from porter.lift.blocks import plan_unwrapping
from porter.lift.editing import edit
from porter.lift.entries import Planner
from porter.lift.errors import Crowded, Refusal, Restart
from porter.lift.finishing import finished
from porter.lift.index import Index
from porter.lift.inlining import remove_idle_methods
from porter.lift.model import Graph
from porter.lift.preparing import refuse_unknown_names, spell_plainly
from porter.lift.sessions import Sessions
from porter.lift.text import Source, walk
from porter.lift.tracing import Tracer
from porter.lift.variables import names_matter
from porter.lift.writing import Writer
from porter.sources.files import SourceFile
from porter.sources.project import Project
from porter.tables import Table

MOST_WORK = 200_000  # nodes, summed over the readings of one program
_TOO_LARGE = "its size"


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
    """The first attempt keeps the program's loops and branches where it can. A second writes them out."""
    first = _Attempt(project, files, table, v1, is_thorough=False)
    lifting = first.run()
    if lifting.obstacle and first.kept_loops and lifting.obstacle.construct != _TOO_LARGE:
        second = _Attempt(project, files, table, v1, is_thorough=True).run()
        return lifting if second.obstacle else second
    return lifting


class _Attempt:
    def __init__(
        self, project: Project, files: list[SourceFile], table: Table, v1: bool, is_thorough: bool
    ) -> None:
        self.read = partial(Index, project=project, table=table, v1=v1)
        self.sources = [Source(file.path, file.text) for file in files]
        self.imported = {path for file in files for path in project.imported_by(file)}
        self.is_thorough, self.kept_loops = is_thorough, False
        self._needs: tuple[bool, bool] | None = None  # settled before edits take the signs of them away

    def run(self) -> Lifting:
        work, originals = 0, self.sources
        try:
            while work < MOST_WORK:
                try:
                    index = self.read(self.sources)
                    work += len(index.source_of)
                    self._once(index)
                except Restart:
                    self.sources = [source.edited() for source in self.sources]
                except Crowded as crowded:
                    for source in self.sources:
                        source.forget_edits()
                    index.source_of[crowded.statement].spread(crowded.statement)
                    self.sources = [source.edited() for source in self.sources]
                else:
                    sources = finished([source.edited() for source in self.sources], originals, self.read)
                    return Lifting({source.path: source for source in sources})
            self.kept_loops = False
            raise Refusal(None, _TOO_LARGE)
        except Refusal as refusal:
            return Lifting(obstacle=_obstacle(refusal, self.sources))

    def _once(self, index: Index) -> None:
        scripts = [source for source in index.sources if source.path not in self.imported]
        refuse_unknown_names(index)
        if not names.uses(index, *names.SESSIONS):
            raise Refusal(None, "a graph that no session of this program runs")
        if len(scripts) != 1:
            raise Refusal(None, "several scripts that share the code of one graph")
        graph = Graph(index, is_thorough=self.is_thorough)
        if self._needs is None:
            spell_plainly(graph)
            is_listed = names.uses(index, *names.LISTINGS) or any(
                n.attr == "compute_gradients" for n in index.all(ast.Attribute)
            )
            self._needs = (names_matter(index), is_listed)
        graph.needs_names, graph.itemizes = self._needs[0], any(self._needs) or self.is_thorough
        remove_idle_methods(index)
        sessions = Sessions(index)
        graph.feed_keys = {n for run in sessions.runs for key in run.feed.keys for n in walk(key)}  # type: ignore[misc]
        graph.fed_names = sessions.feeds.names_of([key for run in sessions.runs for key in run.feed.keys])
        try:
            _lift(graph, sessions, scripts[0])
        finally:
            self.kept_loops |= graph.kept_loops


def _obstacle(refusal: Refusal, sources: list[Source]) -> Obstacle:
    for source in sources:
        if hasattr(refusal.node, "lineno") and any(node is refusal.node for node in walk(source.tree)):
            return Obstacle(source.path, source.origins[refusal.node.lineno - 1], refusal.construct)  # type: ignore[union-attr]
    home = next((source for source in sources if "tensorflow" in source.text), sources[0])
    return Obstacle(home.path, 1, refusal.construct)


def _lift(graph: Graph, sessions: Sessions, script: Source) -> None:
    tracer, audit = Tracer(graph, sessions), Audit(graph, sessions)
    tracer.trace(script.tree)
    carriers = sessions.carriers() + audit.settle_parameters()
    tracer.add_late_nodes()
    carriers += audit.settle_parameters()
    planner = Planner(tracer.builder)
    calls = [planner.plan(run) for run in sessions.runs]
    graph.accounted |= {*carriers, *(part for run in sessions.runs for part in sessions.plumbing_in(run))}
    graph.accounted |= {
        store for key in sessions.keys for store in graph.index.stores(key) if isinstance(store, ast.arg)
    }
    plan_unwrapping(tracer.builder, tracer.lifetimes)
    writer = Writer(planner)
    audit.check(writer.steps)
    edit(writer, calls, carriers, sessions.feeds.fields)
