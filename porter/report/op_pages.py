"""The pages of the manual that are made from the tables."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from porter.describing import gradients_of, verdict_text
from porter.report.templating import render
from porter.sources.writing import write_atomically
from porter.tables import Table
from porter.tables.gradients import Entry, shipped_tables


def gradient_page(table: Table) -> str:
    tables = [gradients for gradients in shipped_tables() if not gradients.source]
    measured = sorted({name for gradients in tables for name in gradients.entries})
    lines = {
        name: [g.entries.get(name, []) for g in tables]
        for name in measured
        if not name[0].isalpha() or " " in name
    }
    for name in measured:
        if name.startswith(("tf.", "keras3.")) and (row := table.find(name)):
            lines[name] = [gradients_of(row, gradients) for gradients in tables]
    cells = {name: [_cell(entries) for entries in line] for name, line in lines.items()}
    sound = [name for name, line in cells.items() if set(line) <= {"yes", "zero", ""}]
    gaps = {name: line for name, line in cells.items() if name not in sound}
    reported = [gradients for gradients in shipped_tables() if gradients.source]
    return render("docs/gradient-table.md.j2", tables=tables, gaps=gaps, sound=sound, reported=reported)


def _cell(entries: list[Entry]) -> str:
    texts = {entry.input: verdict_text(entry) for entry in entries}
    if set(texts.values()) == {"yes", "zero"}:
        return "yes"
    if len(set(texts.values())) <= 1:
        return next(iter(texts.values()), "")
    return "<br>".join(f"`{name}` {text}" for name, text in texts.items())


def supported_page(table: Table) -> str:
    groups: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for row in table.rows():
        namespace, _, name = row.name.rpartition(".")
        groups[namespace][bool(row.unsupported)].append(name)
    return render("docs/supported.md.j2", groups=sorted(groups.items()))


def write_pages(table: Table, folder: Path) -> None:
    write_atomically(folder / "gradient-table.md", gradient_page(table).encode())
    write_atomically(folder / "supported.md", supported_page(table).encode())
