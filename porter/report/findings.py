"""The findings of `porter check`, as text and as SARIF."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from porter import __version__
from porter.checks.findings import CheckResult, Finding
from porter.checks.rules import all_rules


def text_lines(result: CheckResult) -> Iterator[str]:
    for finding in result.fixed:
        yield f"{_place(finding)}: fixed: {finding.fix} [{finding.rule}]"
    for finding in result.findings:
        yield f"{_place(finding)}: {finding.level}: {finding.message} [{finding.rule}]"
        yield f"    {finding.code}"
        for place, step in enumerate(finding.trail):
            yield f"  {'' if place else 'to the loss:':13}{step.path}:{step.line}: {step.code}"
        yield f"  {'when run:':13}{finding.error or 'no error message'}"
        yield f"  {'fix:':13}{finding.fix}{' (--fix does this)' * bool(finding.edits)}"
        yield ""


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}:{finding.column}"


def sarif(result: CheckResult) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": rule.__doc__}} for name, rule in all_rules().items()]
    run = {
        "tool": {"driver": {"name": "porter", "version": __version__, "rules": rules}},
        "results": [_result(finding) for finding in result.findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    error = f" When run: {finding.error.rstrip('.')}." if finding.error else ""
    found: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": {"text": f"{finding.message}.{error} Fix: {finding.fix}."},
        "locations": [_location(finding.path, finding.line, finding.code, finding.column)],
    }
    if steps := [{"location": _location(step.path, step.line, step.code)} for step in finding.trail]:
        found["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    return found


def _location(path: Path, line: int, code: str, column: int = 1) -> dict[str, Any]:
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    region = {"startLine": line, "startColumn": column, "snippet": {"text": code}}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
