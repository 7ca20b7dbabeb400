"""Ports a program through an edited form of its source, and traces the port back to the user's lines."""

from __future__ import annotations

from dataclasses import replace

from porter.analysis.facts import Observations
from porter.lift.text import Source
from porter.results import FilePort
from porter.sources.files import SourceFile, parse_source


def edited_file(file: SourceFile, source: Source) -> SourceFile:
    if source.text.strip() == file.text.strip():
        return file
    parsed = parse_source(source.text, file.path, file.encoding)
    compile(parsed.tree, str(file.path), "exec", dont_inherit=True)
    return replace(parsed, text=source.text, python2=file.python2)


def traced_back(port: FilePort, file: SourceFile, source: Source) -> FilePort:
    def origin(line: int) -> int:
        return source.origins[min(line, len(source.origins)) - 1]

    return replace(
        port,
        original=file.text,
        marks=[replace(mark, line=origin(mark.line), column=1) for mark in port.marks],
        source_map={line: origin(edited) for line, edited in port.source_map.items()},
    )


def carried_over(observed: Observations, file: SourceFile, source: Source) -> Observations:
    """What `--trace` saw, at its new place. What it saw on a line that has changed is dropped."""
    before = file.text.split("\n")
    moved = {
        old: new
        for new, old in enumerate(source.origins, 1)
        if source.lines[new - 1 : new] == before[old - 1 : old]
    }
    found = {key: value for key, value in observed.items() if key[0] != file.path}
    for (path, first, column, last, *rest), value in observed.items():
        if path == file.path and first in moved and last in moved:
            found[(path, moved[first], column, moved[last], *rest)] = value
    return found
