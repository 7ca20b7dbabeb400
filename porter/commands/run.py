"""`porter run`: a TensorFlow program on the numpy reference."""

from __future__ import annotations

import sys
import traceback
import types
from pathlib import Path

import click

from porter import reference
from porter.errors import PorterError
from porter.locations import PACKAGE
from porter.sources.dialect import detect_dialect
from porter.sources.files import read_source
from porter.support.plain import dialect as versions

CRASHED, NO_VERDICT = 1, 3


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.argument("args", nargs=-1)
@click.option("--tf", metavar="VERSION", help="The TensorFlow it was written for, such as 1 or 2.10.")
@click.option("--keras", metavar="VERSION", help="The Keras it was written for, such as 3 or 2.10.")
def command(source: Path, args: tuple[str, ...], tf: str | None, keras: str | None) -> None:
    """Run a TensorFlow program without TensorFlow.

    This executes SOURCE, unchanged, on porter's numpy reference. Its own arguments follow `--`.
    """
    if source.is_dir():
        raise PorterError("this is a folder; name the script to run", source)
    dialect = detect_dialect(source, tf, keras)
    code = compile(read_source(source).text, str(source.absolute()), "exec", dont_inherit=True)
    versions.TENSORFLOW, versions.KERAS = dialect.tensorflow, dialect.keras
    reference.install(dialect.v1, dialect.keras3, dialect.v1 and dialect.graph)

    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = code.co_filename
    sys.argv, sys.path[0] = [str(source), *args], str(source.absolute().parent)
    try:
        exec(code, vars(main))
    except (reference.MissingAPI, NotImplementedError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith((str(PACKAGE), "<"))]
        if isinstance(error, NotImplementedError) and own[-1] is frames[-1]:
            _crash(error)
        click.echo(f"{own[-1].filename}:{own[-1].lineno}: {error}", err=True)
        sys.exit(NO_VERDICT)
    except BrokenPipeError:
        raise
    except Exception as error:
        _crash(error)


def _crash(error: Exception) -> None:
    """Show the program's own error as Python would."""
    traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    sys.exit(CRASHED)
