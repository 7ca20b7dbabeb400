"""porter convert"""

from __future__ import annotations

import json
from pathlib import Path

import click

from porter.porting import convert
from porter.report.summary import summary_lines
from porter.sources.writing import write_atomically
from porter.tables import TARGETS

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("source", type=_PATH)
@click.option("--to", "target", type=click.Choice(TARGETS), required=True, help="The framework to port to.")
@click.option("-o", "--output", type=_PATH, help="The port's file or folder. [default: NAME_TARGET]")
@click.option("--diff", is_flag=True, help="Print the changes. Without -o, write nothing.")
@click.option("--force", is_flag=True, help="Overwrite a port that has been edited.")
@click.option(
    "--json", "json_path", type=_PATH, metavar="FILE", help="Write the result as JSON; - for stdout."
)
@click.option("--report", type=_PATH, metavar="FILE.html", help="Write source and port side by side.")
@click.option("--mappings", type=_PATH, multiple=True, metavar="FILE", help="An op table of your own.")
@click.option(
    "--support-package", default="port_support", metavar="NAME", help="Where the support code goes."
)
@click.option("--tf", metavar="VERSION", help="The source's TensorFlow, such as 1.15. [default: detected]")
@click.option("--keras", metavar="VERSION", help="The source's Keras, such as 2.10 or 3. [default: detected]")
def command(
    source: Path,
    target: str,
    output: Path | None,
    diff: bool,
    force: bool,
    json_path: Path | None,
    report: Path | None,
    mappings: tuple[Path, ...],
    support_package: str,
    tf: str | None,
    keras: str | None,
) -> None:
    """Port a TensorFlow file or folder. Nothing in it is run."""
    for path in filter(None, (json_path, report)):
        if path.suffix in (".py", ".ipynb") or path.resolve() == source.resolve():
            raise click.UsageError(
                f"{path} is source code, which a report must not overwrite; name another file"
            )
    conversion = convert(
        source,
        target,
        output,
        force=force,
        write=not diff or output is not None,
        mappings=mappings,
        support_package=support_package,
        tf=tf,
        keras=keras,
    )
    if diff:
        click.echo("".join(file.diff() for file in conversion.files), nl=False)
    if json_path:
        text = json.dumps(conversion.to_json(), indent=2, ensure_ascii=False) + "\n"
        if str(json_path) == "-":
            click.echo(text, nl=False)
        else:
            write_atomically(json_path, text.encode())
    if report:
        from porter.report.html import write_conversion_page

        write_conversion_page(conversion, report)
    for line in summary_lines(conversion):
        click.echo(line, err=True)
    raise SystemExit(0 if conversion.complete else 1)
