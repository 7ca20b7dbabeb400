"""porter check"""

from __future__ import annotations

import json
from pathlib import Path

import click

from porter.checking import check
from porter.checks.findings import CheckResult
from porter.report.findings import sarif, text_lines


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--to",
    "targets",
    multiple=True,
    metavar="TARGET[==VERSION]",
    help="torch, paddle or a release such as paddle==1.8.5. [default: both, or the source's own]",
)
@click.option("--format", "style", type=click.Choice(("text", "json", "sarif")), default="text")
@click.option("--fix", is_flag=True, help="Apply the safe fixes to the source.")
def command(sources: tuple[Path, ...], targets: tuple[str, ...], style: str, fix: bool) -> None:
    """Name the lines that break a gradient, in TensorFlow, torch, Paddle or Fluid source. Nothing is run."""
    result = CheckResult()
    for source in sources:
        part = check(source, targets, fix=fix)
        result.findings += part.findings
        result.fixed += part.fixed
        result.errors += part.errors
        result.files += part.files
    if style == "text":
        for line in text_lines(result):
            click.echo(line)
    else:
        click.echo(json.dumps(result.to_json() if style == "json" else sarif(result), indent=2))
    for error in result.errors:
        click.echo(str(error), err=True)
    summary = f"Checked {_counted(result.files, 'file')}: {_counted(len(result.findings), 'finding')}"
    click.echo(summary + f", {len(result.fixed)} fixed" * fix, err=True)
    raise SystemExit(1 if result.findings or result.errors else 0)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
