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
    done = f"Converted {counted(uses, 'use')} of TensorFlow in {counted(files, 'file')}"
    yield f"{done}; {len(conversion.todos)} marked{failed}."
    blockers = list(conversion.blockers.items())
    if len(conversion.files) > 1:
        users = [file for file in conversion.files if file.converted or file.todos]
        whole = sum(not file.todos for file in users)
        yield f"{whole} of {counted(len(users), 'file')} with TensorFlow converted whole."
    if blockers:
        yield "Left to do, by the number of files that each blocks:"
        yield from (f"{len(paths):5}  {name}" for name, paths in blockers[:MOST_NAMES])
    if blockers[MOST_NAMES:]:
        yield f"       and {len(blockers) - MOST_NAMES} more; --json lists them all"
    if conversion.merged:
        yield f"Kept your edits in {counted(len(conversion.merged), 'file')}."
    for path in conversion.conflicts:
        yield f"{path}: your edits conflict with the new conversion; settle the lines at <<<<<<<"
    if conversion.written:
        needs = f", which needs {', '.join(conversion.requirements)}" if conversion.requirements else ""
        yield f"Wrote {conversion.output}{needs}."
