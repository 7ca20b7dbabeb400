"""A parity result as text, JSON and JUnit."""

from __future__ import annotations

import dataclasses
import itertools
import json
import math
from typing import TYPE_CHECKING, Any

from porter.report.templating import render

if TYPE_CHECKING:
    from porter.parity.results import ParityResult

FORMAT_VERSION = 1
_NOUNS = {
    "values": "tensor",
    "numbers": "Python number",
    "gradients": "gradient",
    "updates": "updated variable",
    "prints": "printed line",
    "draws": "random draw",
}


def line_ranges(lines: list[int]) -> str:
    runs = itertools.groupby(enumerate(sorted(set(lines))), lambda item: item[1] - item[0])
    spans = [[line for _, line in run] for _, run in runs]
    return ", ".join(str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}" for span in spans)


def overview(result: ParityResult) -> dict[str, Any]:
    """What every template shows beside the result's own fields."""
    return {
        "result": result,
        "amounts": [
            (result.compared[kind], noun) for kind, noun in _NOUNS.items() if result.compared.get(kind)
        ],
        "largest_error": max((error for _, error in result.errors), default=0.0),
        "never_ran": [(file.path, line_ranges(file.never_ran)) for file in result.files if file.never_ran],
        "bad_endings": [
            end for end in (result.original, result.port) if not end.is_sound and end.how != "not run"
        ],
    }


def as_text(result: ParityResult) -> str:
    return render("parity/terminal.txt.j2", **overview(result))


def as_junit(result: ParityResult) -> str:
    return render("parity/junit.xml.j2", text=as_text(result), **overview(result))


def as_json(result: ParityResult) -> str:
    data = dataclasses.asdict(dataclasses.replace(result, files=[]))
    data["files"] = [
        {
            "path": file.path,
            "port_path": file.port_path,
            "never_ran": file.never_ran,
            "lines": [
                {"line": line, **dataclasses.asdict(facts)} for line, facts in sorted(file.lines.items())
            ],
        }
        for file in result.files
    ]
    for curve in ("losses", "port_losses"):  # JSON has no NaN
        data[curve] = [(step, loss if math.isfinite(loss) else None) for step, loss in data[curve]]
    return render("parity/report.json.j2", format_version=FORMAT_VERSION, fields=data, dumps=json.dumps)
