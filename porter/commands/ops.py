"""porter ops"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Table as Grid

from porter import describing
from porter.tables import TARGETS, Row, load_table
from porter.tables.gradients import GradientTable, shipped_tables, table_for


@click.command()
@click.argument("name", required=False)
@click.option("--to", "target", metavar="TARGET[==VERSION]", help="Show one target. [default: all]")
@click.option(
    "--mappings",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE",
    help="An op table of your own.",
)
@click.option("--write-docs", type=click.Path(path_type=Path, file_okay=False), hidden=True)
def command(
    name: str | None, target: str | None, mappings: tuple[Path, ...], write_docs: Path | None
) -> None:
    """Show what a TensorFlow name maps to, and its gradients. For a namespace or no NAME, list the names."""
    table, console = load_table(mappings), Console(markup=False, highlight=False, emoji=False)
    if write_docs:
        from porter.report.op_pages import write_pages

        write_pages(table, write_docs)
        return
    gradients = [table_for(target)] if target else shipped_tables()
    targets = [gradients[0].framework] if target else list(TARGETS)
    if row := name and describing.find_row(table, name):
        _describe(console, row, targets, gradients)
        return
    rows = describing.rows_under(table, name) if name else table.rows()
    width = max(len(row.name) for row in rows)
    click.echo(f"{'name':{width}}  " + "".join(f"{each:19}" for each in targets).rstrip())
    for row in sorted(rows, key=lambda row: row.name):
        click.echo(
            f"{row.name:{width}}  " + "".join(f"{describing.kind_of(row, t):19}" for t in targets).rstrip()
        )


def _describe(console: Console, row: Row, targets: list[str], gradients: list[GradientTable]) -> None:
    console.print(describing.signature_text(row), style="bold")
    if row.aliases:
        console.print(f"Also: {', '.join(row.aliases)}")
    if row.note:
        console.print(f"Note: {row.note}")
    if row.unsupported:
        console.print(f"Not ported: {row.unsupported}")
        return
    forms = (form for target in targets for form in describing.mappings_of(row, target))
    _print_grid(console, ("target", "becomes", "when"), [(f.target, f.code, f.when) for f in forms])
    lines = [
        (table.label, entry.input, describing.verdict_text(entry), table.source or entry.error)
        for table in gradients
        for entry in describing.gradients_of(row, table)
    ]
    if lines:
        _print_grid(console, ("target", "input", "derivatives, to the third order", "detail"), lines)
    elif not row.gradient:
        console.print("No gradient flows through it.")


def _print_grid(console: Console, headers: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    grid = Grid(box=box.SIMPLE_HEAD)
    for header in headers:
        grid.add_column(header, overflow="fold")
    for line in lines:
        grid.add_row(*line)
    console.print(grid)
