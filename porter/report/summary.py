"""The closing summary of a conversion."""

from __future__ import annotations

from collections.abc import Iterator

from porter.results import Conversion

MOST_NAMES = 10


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def summary_lines(conversion: Conversion) -> Iterator[str]:
    yield from map(str, (*conversion.errors, *conversion.marks))
    yield f"Dialect: {conversion.dialect}"
    uses = sum(file.converted for file in conversion.files)
    files = sum(file.changed for file in conversion.files)
    failed = (
        f"; {counted(len(conversion.errors), 'file')} could not be converted" if conversion.errors else ""
    )
    yield f"Converted {counted(uses, 'use')} of TensorFlow in {counted(files, 'file')}; {len(conversion.todos)} marked{failed}."
    blocked: dict[str, set[object]] = {}
    for mark in conversion.todos:
        blocked.setdefault(mark.name, set()).add(mark.path)
    ranked = sorted(blocked, key=lambda name: (-len(blocked[name]), name))
    if ranked:
        yield "Left to do, by the number of files that each blocks:"
        yield from (f"{len(blocked[name]):5}  {name}" for name in ranked[:MOST_NAMES])
    if ranked[MOST_NAMES:]:
        yield f"       and {len(ranked) - MOST_NAMES} more; --json lists them all"
    if conversion.written:
        yield f"Wrote {conversion.output}, which needs {', '.join(conversion.requirements)}."
