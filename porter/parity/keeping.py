"""The pytest file with which a user holds a port to its original."""

from __future__ import annotations

import inspect
import os
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.parity.check import parity
from porter.report.templating import render

_FIRST_LINE = '"""Holds a port to its TensorFlow original.'


def kept_test(path: Path, source: Path, to: str, port: Path | None = None, **options: Any) -> str:
    """The text of a test at `path`, which repeats a check with these options of `parity`."""
    if path.exists() and not path.read_text("utf-8", "replace").startswith(_FIRST_LINE):
        raise PorterError(
            "this file exists, and porter did not write it; give --emit-test another name", path
        )
    if port is None:
        whole = source.resolve()
        port = (
            whole.with_name(f"{whole.name}_{to}")
            if source.is_dir()
            else whole.with_stem(f"{whole.stem}_{to}")
        )
    defaults = inspect.signature(parity).parameters
    changed = {name: value for name, value in options.items() if value != defaults[name].default}
    places = {"source": source, "port": port, "folder": Path.cwd()}
    relative = {
        name: os.path.relpath(place.resolve(), path.resolve().parent) for name, place in places.items()
    }
    return render("parity/test.py.j2", target=to, options=changed, **relative)
