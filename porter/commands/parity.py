"""`porter parity`: does the port compute what the original does?"""

from __future__ import annotations

import contextlib
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from porter.errors import PorterError
from porter.parity import check
from porter.parity.keeping import kept_test
from porter.parity.runs import Progress
from porter.report.parity import as_json, as_junit, as_text
from porter.sources.writing import write_atomically
from porter.tables import TARGETS

_PATH = click.Path(path_type=Path)
_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command(context_settings={"show_default": True})
@click.argument("source", type=_PATH)
@click.argument("args", nargs=-1)
@click.option("--to", required=True, type=click.Choice(TARGETS), help="The port's framework.")
@click.option("--port", type=_PATH, help="An edited or hand-written port. Without it, SOURCE is converted.")
@click.option("--entry", metavar="FILE", help="The script to run, if SOURCE is a folder.")
@click.option(
    "--reference", type=click.Choice(check.REFERENCES), default="numpy", help="What runs the original."
)
@click.option("--python", metavar="PATH", help="The interpreter that has TensorFlow.")
@click.option("--steps", default=check.STEPS, help="Stop after this many updates.")
@click.option("--rtol", default=check.RTOL, help="Relative tolerance.")
@click.option("--atol", default=check.ATOL, help="Absolute tolerance.")
@click.option("--timeout", default=check.TIMEOUT, help="Seconds that each side may run.")
@click.option("--seed", default=0, help="Seed of the random draws that both sides share.")
@click.option("--tf", metavar="VERSION", help="The TensorFlow it was written for, such as 1 or 2.10.")
@click.option("--keras", metavar="VERSION", help="The Keras it was written for, such as 3 or 2.10.")
@click.option("--json", "json_file", type=_FILE, help="Write the result as JSON.")
@click.option("--junit", type=_FILE, help="Write the result as JUnit XML.")
@click.option("--report", type=_FILE, help="Write an HTML report.")
@click.option("--emit-test", type=_FILE, help="Write a pytest file that repeats this check.")
def command(
    source: Path,
    json_file: Path | None,
    junit: Path | None,
    report: Path | None,
    emit_test: Path | None,
    **options: Any,
) -> None:
    """Run a TensorFlow program and its port, and name the first line where they differ.

    This executes both programs, each in a scratch folder. Their own arguments follow `--`.
    Exit status: 0 they match, 1 they diverge, 2 bad input, 3 no verdict.
    """
    for path in filter(None, (json_file, junit, report)):
        if path.suffix in (".py", ".ipynb"):
            raise PorterError("a report would replace this program; give it another name", path)
    test = kept_test(emit_test, source, **options) if emit_test else ""
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that clean-up runs
    with _progress(options["steps"]) as progress:
        result = check.parity(source, progress=progress, **options)

    headline, _, rest = as_text(result).partition("\n")
    colour = {"match": "green", "diverged": "red", "inconclusive": "yellow"}[result.verdict]
    click.echo(f"{click.style(headline, fg=colour, bold=True)}\n{rest}", nl=False, err=True)
    if json_file:
        write_atomically(json_file, as_json(result).encode())
    if junit:
        write_atomically(junit, as_junit(result).encode())
    if report:
        from porter.report.html import write_parity_page

        write_parity_page(result, report)
        click.echo(f"Report: {report}", err=True)
    if emit_test:
        write_atomically(emit_test, test.encode())
        click.echo(f"Test: {emit_test}", err=True)
    sys.exit(result.exit_status)


@contextlib.contextmanager
def _progress(steps: int) -> Iterator[Progress]:
    """A spinner on a terminal; elsewhere, a line for each stage."""
    if sys.stderr.isatty():
        from rich.console import Console

        with Console(stderr=True).status("starting") as status:
            yield lambda activity, step: status.update(
                f"{activity}: update {step} of {steps}" if step else activity
            )
        return
    shown = set()

    def announce(activity: str, step: int) -> None:
        if activity not in shown:
            shown.add(activity)
            click.echo(f"{activity} ...", err=True)

    yield announce
