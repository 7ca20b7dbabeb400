"""porter convert"""

from __future__ import annotations

import atexit
import contextlib
import gc
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from porter.sources.files import SUFFIXES
from porter.sources.workers import usable_cores
from porter.sources.writing import write_atomically
from porter.tables import TARGETS

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("source", type=_PATH)
@click.option("--to", "target", type=click.Choice(TARGETS), help="The framework to port to.")
@click.option("-o", "--output", type=_PATH, help="The port's file or folder. [default: NAME_TARGET]")
@click.option("--diff", is_flag=True, help="Print the changes. Without -o, write nothing.")
@click.option("--force", is_flag=True, help="Overwrite a port that has been edited.")
@click.option("--merge", is_flag=True, help="Carry the edits of a port over to the new conversion.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out what matches, as in .gitignore.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use. [default: all cores]"
)
@click.option(
    "--json", "json_path", type=_PATH, metavar="FILE", help="Write the result as JSON; - for stdout."
)
@click.option("--report", type=_PATH, metavar="FILE.html", help="Write source and port side by side.")
@click.option("--mappings", type=_PATH, multiple=True, metavar="FILE", help="An op table of your own.")
@click.option(
    "--support-package", metavar="NAME", help="Where the support code goes. [default: port_support]"
)
@click.option("--tf", metavar="VERSION", help="The source's TensorFlow, such as 1.15. [default: detected]")
@click.option("--keras", metavar="VERSION", help="The source's Keras, such as 2.10 or 3. [default: detected]")
@click.option("--trace", is_flag=True, help="RUN the program on the reference, to learn its values' kinds.")
@click.option("--entry", type=_PATH, metavar="FILE", help="The script that --trace runs. [default: main.py]")
@click.option("--compile", "compiled", is_flag=True, help="Turn tf.function into the target's compiler.")
@click.option("--no-lift", is_flag=True, help="Keep TensorFlow 1 graphs and functional models deferred.")
def command(
    source: Path,
    target: str | None,
    output: Path | None,
    diff: bool,
    force: bool,
    merge: bool,
    exclude: tuple[str, ...],
    jobs: int | None,
    json_path: Path | None,
    report: Path | None,
    mappings: tuple[Path, ...],
    support_package: str | None,
    tf: str | None,
    keras: str | None,
    trace: bool,
    entry: Path | None,
    compiled: bool,
    no_lift: bool,
) -> None:
    """Port a TensorFlow file or folder. Nothing in it is run, unless you give --trace."""
    for path in filter(None, (json_path, report)):
        _check_report_path(path, source, output)
    with _rare_collections(), _progress_bar(source) as progress:
        from porter.porting import convert
        from porter.report.summary import summary_lines

        conversion = convert(
            source,
            target,
            output,
            force=force,
            merge=merge,
            write=not diff or output is not None,
            exclude=exclude,
            mappings=mappings,
            support_package=support_package,
            tf=tf,
            keras=keras,
            trace=trace,
            entry=entry,
            compile=compiled,
            lift=not no_lift,
            jobs=jobs or usable_cores(),
            progress=progress,
        )
    if diff:
        changes = "".join(file.diff() for file in conversion.files)
        click.echo(changes.encode(errors="backslashreplace"), nl=False, err=str(json_path) == "-")
    if json_path:
        text = json.dumps(conversion.to_json(), indent=2, ensure_ascii=False) + "\n"
        data = text.encode(errors="backslashreplace")
        if str(json_path) == "-":
            click.echo(data, nl=False)
        else:
            write_atomically(json_path, data)
    if report:
        from porter.report.html import write_conversion_page

        write_conversion_page(conversion, report)
    for line in summary_lines(conversion):
        click.echo(line, err=True)
    raise SystemExit(0 if conversion.complete else 1)


def _check_report_path(path: Path, source: Path, output: Path | None) -> None:
    real = path.resolve()
    if real.suffix in SUFFIXES or real in (source.resolve(), output and output.resolve()):
        raise click.UsageError(f"{path} is source code, which a report must not overwrite; name another file")
    if real.is_file() and real.is_relative_to(source.resolve()):
        with real.open("rb") as stream:
            if not re.search(
                rb'^{\s*"version": \d+,\s*"source"|<title>[^<]* on (torch|paddle)', stream.read(1000)
            ):
                raise click.UsageError(f"{path} is a file of the source, and no earlier report; name another")


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """Syntax trees are many long-lived objects, and scanning them for garbage took a third of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(500_000, 5, 5)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextlib.contextmanager
def _progress_bar(source: Path) -> Iterator[Callable[[int, int], None] | None]:
    if not (source.is_dir() and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # With no refreshing thread, since workers are forked while the bar shows.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Converting", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
