"""Parity for one function: both versions get the same inputs, and outputs and gradients are compared."""

from __future__ import annotations

import dataclasses
import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.parity import check, programs
from porter.parity.results import ParityResult
from porter.report.templating import render
from porter.sources.dialect import detect_dialect
from porter.sources.files import parse_source

CALLER = "porter_call.py"


def compare_functions(
    original: str,
    port: str,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    to: str,
    reference: str = "numpy",
    python: Path | str | None = None,
    rtol: float = check.RTOL,
    atol: float = check.ATOL,
    timeout: float = check.TIMEOUT,
    seed: int = 0,
) -> ParityResult:
    """Compare two callables, each given as "path/to/file.py:name". Both files are imported.

    A numpy array among the inputs arrives as a tensor, and the gradients of the float ones are compared.
    """
    (path, name), (port_path, port_name) = _located(original), _located(port)
    source = programs.find_source(path, None)
    dialect = detect_dialect(path)
    settings = check.settings_of(to, reference, python, (), 1, rtol, atol, timeout, seed)
    ported, names = programs.find_port(source, port_path, to)
    kwargs = dict(kwargs or {})
    arguments = [(f"argument_{place}", f"ARGS[{place}]") for place in range(len(args))]
    call = ", ".join([*(local for local, _ in arguments), *(f"{key}={key}_argument" for key in kwargs)])
    arguments += [(f"{key}_argument", f"KWARGS[{key!r}]") for key in kwargs]

    with check.workplace(settings) as (folder, waiting):
        (folder / "inputs").write_bytes(pickle.dumps((list(args), kwargs), protocol=4))
        shared = {"inputs": str(folder / "inputs"), "arguments": arguments, "call": call}
        source = _calling(
            source,
            render("parity/call.py.j2", framework="tensorflow", module=path.stem, function=name, **shared),
        )
        ported = _calling(
            ported,
            render("parity/call.py.j2", framework=to, module=port_path.stem, function=port_name, **shared),
        )
        pairing = programs.paired(
            source, ported, {**names, CALLER: CALLER}, dialect, renamed={port_name: name}
        )
        return check.compare(pairing, settings, folder, waiting).result(original)


def _located(location: str) -> tuple[Path, str]:
    file, _, name = location.rpartition(":")
    if not (file and all(part.isidentifier() for part in name.split("."))):
        raise PorterError(f"{location!r} is not a location; write it as path/to/file.py:name")
    if not Path(file).stem.isidentifier():
        raise PorterError("this file cannot be imported; give it a name that is a Python identifier", file)
    return Path(file), name


def _calling(program: programs.Program, script: str) -> programs.Program:
    files = {**program.files, CALLER: parse_source(script, Path(CALLER))}
    return dataclasses.replace(program, entry=CALLER, files=files, labels={**program.labels, CALLER: CALLER})
