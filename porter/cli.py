"""The `porter` command. Each subcommand is the function `command` of its module in commands/."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

import click

from porter import __version__, commands
from porter.errors import PorterError

BAD_INPUT = 2


class _Commands(click.Group):
    """Imports a subcommand only when it runs, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name for m in pkgutil.iter_modules(commands.__path__) if not m.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"porter.commands.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PorterError as error:
            click.echo(str(error), err=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            click.echo(f"{place}{error.strerror or error}; check the path and its permissions", err=True)
        raise click.exceptions.Exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="porter")
def main() -> None:
    """Port TensorFlow code to PyTorch or PaddlePaddle, and prove the port right."""
