"""porter probe"""

from __future__ import annotations

import sys
from pathlib import Path

import click

from porter.probe import probe
from porter.sources.writing import write_atomically
from porter.tables import TARGETS
from porter.tables.gradients import FOLDER, ORDERS, lacks, read_table


@click.command()
@click.argument("names", nargs=-1)
@click.option("--to", "target", type=click.Choice(TARGETS), required=True, help="The framework to measure.")
@click.option("--python", default=sys.executable, metavar="PATH", help="The interpreter that has it.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder for the table. [default: porter's mappings/gradients]",
)
@click.option("--update", is_flag=True, help="With NAMES, put their lines into the existing table.")
def command(names: tuple[str, ...], target: str, python: str, output: Path | None, update: bool) -> None:
    """Measure which derivatives the ops of an installed framework have.

    With NAMES, which may be glob patterns, measure only those ops and print them.
    """
    click.echo(f"Probing {target} with {python}", err=True)
    table = probe(target, python, names)
    entries = [entry for group in table.entries.values() for entry in group]
    gaps = ", ".join(str(sum(lacks(e.plain, order) for e in entries)) for order in range(1, ORDERS + 1))
    click.echo(f"{table.label}: {len(entries)} inputs; {gaps} lack the first, second, third order", err=True)
    path = (output or FOLDER) / table.file_name
    if names:
        click.echo(table.text(), nl=False)
    if names and update:
        table.entries = read_table(path).entries | table.entries
    if update or not names:
        write_atomically(path, table.text().encode())
        click.echo(f"Wrote {path}", err=True)
