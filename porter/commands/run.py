"""`porter run`: a TensorFlow program on the numpy reference."""

from __future__ import annotations

import sys
import traceback
import types
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any

import click

from porter import reference
from porter.errors import PorterError
from porter.locations import PACKAGE
from porter.sources.dialect import detect_dialect
from porter.sources.files import read_source
from porter.support.plain import dialect as versions

CRASHED, NO_VERDICT = 1, 3


class _Python2Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> types.CodeType:
        tree = read_source(Path(self.path)).as_python2().runnable_tree()
        return compile(tree, self.path, "exec", dont_inherit=True)


class _Python2Finder:
    """Reads the modules beside a Python 2 script as Python 2."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path or [str(self._folder)])
        origin = Path(spec.origin or "") if spec else Path()
        if spec is None or origin.suffix != ".py" or "site-packages" in origin.parts:
            return None
        if not origin.is_relative_to(self._folder) or origin.is_relative_to(PACKAGE):
            return None
        spec.loader = _Python2Loader(fullname, str(origin))
        return spec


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
    file = read_source(source)
    code = compile(file.runnable_tree(), str(source.absolute()), "exec", dont_inherit=True)
    if file.python2:
        sys.meta_path.insert(0, _Python2Finder(source.absolute().parent))
    versions.TENSORFLOW, versions.KERAS = dialect.tensorflow, dialect.keras
    reference.install(dialect.v1, dialect.keras3, dialect.v1 and dialect.graph)

    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = code.co_filename
    if file.notebook:
        vars(main)["display"] = print
    sys.argv, sys.path[0] = [str(source), *args], str(source.absolute().parent)
    try:
        exec(code, vars(main))
    except (reference.MissingAPI, NotImplementedError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith((str(PACKAGE), "<"))]
        if isinstance(error, NotImplementedError) and own[-1] is frames[-1]:
            _crash(error)
        path, line = own[-1].filename, own[-1].lineno or 1
        cell, line = file.locate(line) if path == code.co_filename else (0, line)
        click.echo(f"{path}{f':cell {cell}' if cell else ''}:{line}: {error}", err=True)
        sys.exit(NO_VERDICT)
    except BrokenPipeError:
        raise
    except Exception as error:
        _crash(error)


def _crash(error: Exception) -> None:
    """Show the program's own error as Python would."""
    traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
    sys.exit(CRASHED)
