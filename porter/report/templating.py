"""The jinja2 environment of the reports. HTML and XML templates escape all that they are given."""

from __future__ import annotations

import functools
import re
from typing import Any

import jinja2

from porter import __version__
from porter.locations import TEMPLATES

_CONTROL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def _printable(value: Any) -> Any:
    """A program's output may hold terminal codes, which XML forbids and a terminal would obey."""
    return _CONTROL.sub("", value) if type(value) is str else value


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(("html.j2", "xml.j2")),
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["repr"] = repr
    environment.filters["error"] = lambda error: (
        "0" if not error else "inf" if error >= 1e6 else f"{error:.0e}"
    )
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}"
    environment.globals["version"] = __version__
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
