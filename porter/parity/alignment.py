"""Decides which statement of the port stands for which of the source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from porter.parity.statements import Statement

LEAST_LIKENESS = 0.3


@dataclass(frozen=True)
class Slot:
    """A name that a statement assigns on both sides."""

    source: Statement
    port: Statement
    name: str
    places: tuple[
        tuple[Statement, str], ...
    ] = ()  # in a lifted port, each statement and name that stand for it


@dataclass
class Alignment:
    source: list[Statement] = field(default_factory=list)
    port: list[Statement] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    pairs: dict[Statement, Statement] = field(default_factory=dict)  # from source to port
    origins: dict[Statement, Statement] = field(default_factory=dict)  # of both sides, by the source map
    is_lifted: bool = False
    moved: set[Statement] = field(
        default_factory=set
    )  # out of a graph or a functional model, into a function

    def add(
        self, source: list[Statement], port: list[Statement], source_line: Callable[[int], int | None] | None
    ) -> None:
        """Pair one file's statements: by the source map if there is one, else by function and name."""
        self.source += source
        self.port += port
        starts = {
            line: statement.line for statement in source for line in range(statement.line, statement.end + 1)
        }
        by_start = {statement.line: statement for statement in source}
        for statement in port if source_line else ():
            if origin := by_start.get(starts.get(source_line(statement.line) or 0, 0)):  # type: ignore[misc]
                self.origins[statement] = origin
        kept, last = {self.origins.get(statement) for statement in port}, None
        for statement in sorted(source, key=lambda s: s.line) if source_line else ():
            last = (
                statement if statement in kept or last is None else last
            )  # it may have been drawn into that
            self.origins[statement] = last
        functions = {statement.function for statement in source}
        self.moved |= {
            s for s in port if source_line and s.function.endswith(".forward") and s.function not in functions
        }
        groups: dict[Hashable, tuple[list[Statement], list[Statement]]] = defaultdict(lambda: ([], []))
        for side, statements in enumerate((source, port)):
            for statement in statements:
                if source_line is None:
                    home, call = statement.function, f"{statement.action}()"
                else:
                    line = source_line(statement.line) if side else statement.line
                    home, call = str(starts.get(line or 0)), "()"
                for name in statement.names or [call]:
                    groups[home, name][side].append(statement)
        for (_, name), sides in groups.items():  # type: ignore[misc]
            for ours, theirs in _matched(*sides, certain=source_line is not None):
                if not name.endswith("()"):
                    self.slots.append(Slot(ours, theirs, name))
                if theirs not in self.moved and (
                    ours not in self.pairs or self.pairs[ours].line < theirs.line
                ):
                    self.pairs[ours] = theirs

    def reassigned(self) -> dict[int, list[int]]:
        """For each slot, the later ones that give the same name a new value in the same function."""
        by_name = defaultdict(list)
        for number, slot in enumerate(self.slots):
            if slot.name != "return":
                by_name[slot.source.path, slot.source.function, slot.name].append(number)
        return {group[at]: group[at + 1 :] for group in by_name.values() for at in range(len(group) - 1)}

    def table(self, side: str) -> dict[str, list[dict[str, Any]]]:
        """What one side's process must know of its statements, by file."""
        is_port = side == "port"
        numbers = {statement: number for number, statement in enumerate(self.source)}
        anchors = {(port if is_port else source): numbers[source] for source, port in self.pairs.items()}
        if is_port:  # of two source statements that became one, the later ends where that one does
            anchors = {
                port: numbers[source] for source, port in sorted(self.pairs.items(), key=lambda p: p[0].line)
            }
        slots = defaultdict(list)
        for number, slot in enumerate(self.slots):
            own = [(slot.port if is_port else slot.source, slot.name)]
            for statement, name in slot.places if is_port and slot.places else own:
                slots[statement].append((name, number))
        table = defaultdict(list)
        for number, s in enumerate(self.port if is_port else self.source):
            place = {"id": number, "line": s.line, "column": s.column, "end": s.end}
            habits = {"writes": s.may_write, "once": s.in_schedule, "moved": s in self.moved}
            origin = numbers.get(self.origins.get(s, s), anchors.get(s))
            twins = {"slots": slots[s], "anchor": anchors.get(s), "origin": origin}
            table[s.path].append({**place, **habits, **twins})
        return table

    def counterpart(self, side: str, path: str, line: int) -> tuple[str, int] | None:
        """The other side's line for a line of this one: that of its statement, or else the one after
        the nearest earlier statement that both have."""
        pairs = [pair[::-1] if side == "port" else pair for pair in self.pairs.items()]
        earlier = [(ours, theirs) for ours, theirs in pairs if ours.path == path and ours.line <= line]
        if not earlier:
            return next(((theirs.path, 1) for ours, theirs in pairs if ours.path == path), None)
        ours, theirs = max(earlier, key=lambda pair: pair[0].line)
        if line <= ours.end:
            return theirs.path, min(theirs.line + line - ours.line, theirs.end)
        return theirs.path, theirs.end + 1


def _matched(
    ours: Sequence[Statement], theirs: Sequence[Statement], certain: bool
) -> list[tuple[Statement, Statement]]:
    """Pair two runs of statements in order. If their lengths differ, take the pairs that are most alike."""
    if len(ours) == len(theirs):
        return list(zip(ours, theirs))
    if certain:  # what the converter adds to a statement comes before it
        return list(zip(ours[::-1], theirs[::-1]))[::-1]
    words = {statement: statement.words for statement in (*ours, *theirs)}
    best: list[tuple[float, tuple[tuple[Statement, Statement], ...]]] = [(0.0, ())] * (len(theirs) + 1)
    for first in ours:
        row = best[:1]
        for place, second in enumerate(theirs):
            likeness = len(words[first] & words[second]) / max(len(words[first] | words[second]), 1)
            if first.names and first is ours[-1] and second is theirs[-1]:
                likeness = max(likeness, LEAST_LIKENESS)  # however it gets there, a name ends with one value
            options = [row[-1], best[place + 1]]
            if likeness >= LEAST_LIKENESS:
                options.append((best[place][0] + likeness, (*best[place][1], (first, second))))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    taken = {statement for pair in best[-1][1] for statement in pair}
    return [(_run_end(first, ours, taken), _run_end(second, theirs, taken)) for first, second in best[-1][1]]


def _run_end(statement: Statement, group: Sequence[Statement], taken: set[Statement]) -> Statement:
    """One side may take several lines for the other's one: `x = conv(x)`, then `x = relu(x)`."""
    for following in group[group.index(statement) + 1 :]:
        adjacent = (following.line, following.column) == (statement.end + 1, statement.column)
        if following in taken or not (adjacent and following.names and following.names == statement.names):
            break
        statement = following
    return statement
