"""Aligns a lifted port, in which statements have moved, and a helper's may stand several times."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Callable

from porter.parity.alignment import Alignment, Slot
from porter.parity.statements import Statement

LEAST_SHARED = 0.6  # of an edited port's lines, for the source map to apply to it
_STATIC_SIZE = re.compile(r"get_shape\(|\.shape\b")


def _stem(name: str) -> str:
    """`self.loss` becomes `loss` in a function, and an inlined `h` may become `h_2`."""
    return re.sub(r"^self\._*|(_\d+)+$", "", name)


def _is_copy(function: str, original: str) -> bool:
    """A function that serves two parts of a graph is there twice, as `report_2` or `TargetNet.report`."""
    (owner, _, name), (first_owner, _, first) = function.rpartition("."), original.rpartition(".")
    if owner and first_owner:
        return name == first and first_owner in owner
    return bool(first) and bool(re.fullmatch(rf"{re.escape(first)}_\d+", name))


def _times_written_out(copies: dict[Statement, list[Statement]], moved: set[Statement]) -> dict[str, int]:
    """For each of the source's functions, the most copies of a statement that stand outside it."""
    most: dict[str, int] = defaultdict(int)
    for original, found in copies.items():
        outside = sum(s not in moved and s.function != original.function for s in found)
        most[original.function] = max(most[original.function], outside)
    return most


def _renews_its_name(statement: Statement) -> bool:
    """Whether it has the form `x = f(x)`."""
    value = statement.text.partition("=")[2]
    return len(statement.names) == 1 and statement.names[0] in re.findall(r"[\w.]+", value)


def align(
    alignment: Alignment,
    source: list[Statement],
    port: list[Statement],
    source_line: Callable[[int], int | None],
) -> None:
    alignment.source += source
    alignment.port += port
    alignment.is_lifted = True
    by_line = {line: statement for statement in source for line in range(statement.line, statement.end + 1)}
    functions = {statement.function for statement in source}
    alignment.moved |= {statement for statement in port if statement.function not in functions}
    copies: dict[Statement, list[Statement]] = defaultdict(list)
    for statement in port:
        if original := by_line.get(source_line(statement.line) or 0):
            copies[original].append(statement)
    calls = _times_written_out(copies, alignment.moved)
    for original, found in copies.items():
        alignment.moved -= {s for s in found if _is_copy(s.function, original.function) and len(found) > 1}
        for name in original.names:
            places = [(s, n) for s in found for n in s.names if n == name]
            places += [
                (s, n) for s in found for n in s.names if name not in s.names and _stem(n) == _stem(name)
            ]
            if _renews_its_name(original):  # a parameter, which a copy may know by its argument's name
                known = {s for s, _ in places}
                places += [
                    (s, s.names[0]) for s in found if s in alignment.moved - known and _renews_its_name(s)
                ]
            # Copies of a size that became a number are gone, so the rest cannot be counted off.
            is_partial = len(places) < calls[original.function] and not alignment.moved & set(found)
            if (
                places
                and not (is_partial and _STATIC_SIZE.search(original.text))
                and (name != "return" or places[0][0] not in alignment.moved)
            ):
                alignment.slots.append(Slot(original, places[-1][0], name, tuple(places)))
        stayed = [s for s in found if s not in alignment.moved and bool(s.names) == bool(original.names)]
        averaging = [s for s in found if s not in alignment.moved and s.action == "update"]  # makes variables
        if len(stayed := averaging or stayed) == 1:
            alignment.pairs[original] = stayed[0]


def carried_map(fresh: str, edited: str, source_map: dict[int, int]) -> dict[int, int] | None:
    """The source map of a port that was edited, or None if too little is left of the conversion."""
    matcher = difflib.SequenceMatcher(None, fresh.split("\n"), edited.split("\n"), autojunk=False)
    if matcher.ratio() < LEAST_SHARED:
        return None
    return {
        line + 1: origin
        for kind, start, end, first, last in matcher.get_opcodes()
        for line in range(first, last)
        if kind != "insert" and (origin := source_map.get(min(start + line - first, end - 1) + 1))
    }
