"""Runs the cases in the probed interpreter, starts it again after a crash, and sums up the verdicts."""

from __future__ import annotations

import fnmatch
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from porter.errors import PorterError
from porter.probe.cases import Case, cases_for
from porter.tables.gradients import ORDERS, Entry, GradientTable, first_gap

WORKER = Path(__file__).with_name("worker.py")
Outcome = list[tuple[str, str]]  # a verdict and an error for each order
Runner = Callable[[list[dict[str, Any]]], list[Outcome]]


def probe(target: str, python: str = sys.executable, names: Sequence[str] = ()) -> GradientTable:
    """Measure the framework that `python` imports. `names` are glob patterns of the ops to measure."""
    table = GradientTable(target, _run_worker(python, target, [])[0].partition("+")[0])
    cases = cases_for(table, lambda name: not names or any(fnmatch.fnmatchcase(name, n) for n in names))
    if not cases:
        raise PorterError(f"no op matches {' or '.join(names)}; give a row's name, such as tf.nn.gelu")
    return fill(table, cases, lambda jobs: run_jobs(python, target, jobs))


def fill(table: GradientTable, cases: list[Case], run: Runner) -> GradientTable:
    inputs = [(case, place) for case in cases for place in case.labels]
    plain = run([case.job(place, False) for case, place in inputs])
    ported = dict(enumerate(plain))
    if table.runs_ports:
        # A port's operators take their gradients through its support code too.
        again = [at for at, (case, _) in enumerate(inputs) if not case.name.startswith(table.framework)]
        ported |= zip(again, run([inputs[at][0].job(inputs[at][1], True) for at in again]))
    found: dict[tuple[str, str], list[tuple[Outcome, Outcome]]] = {}
    for at, (case, place) in enumerate(inputs):
        if plain[at][0][0] != "unmeasured":
            after = [("raises", "")] if ported[at][0][0] == "unmeasured" else ported[at]
            found.setdefault((case.name, case.labels[place]), []).append((plain[at], after))
    for (name, label), outcomes in found.items():
        before, after = (min(side, key=_merit) for side in zip(*outcomes))
        table.add(Entry(name, label, _verdicts(before), _verdicts(after), before[-1][1]))
    return table


def _verdicts(outcome: Outcome) -> tuple[str, ...]:
    return tuple(verdict for verdict, _ in outcome if verdict != "unmeasured")


def _merit(outcome: Outcome) -> tuple[int, int]:
    """An op is as good as its worst sample."""
    verdicts = _verdicts(outcome)
    return first_gap(verdicts) or ORDERS + 1, -verdicts.count("ok")


def run_jobs(python: str, framework: str, jobs: list[dict[str, Any]]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    while len(outcomes) < len(jobs):
        current: Outcome = []
        for line in _run_worker(python, framework, jobs[len(outcomes) :])[1:]:
            if line is None:
                outcomes.append(current)
                current = []
            else:
                current.append((line[0], line[1]))
        if len(outcomes) < len(jobs):
            outcomes.append([*current, ("crashes", "")])
    return outcomes


def _run_worker(python: str, framework: str, jobs: list[dict[str, Any]]) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        listed, results = Path(folder, "jobs.json"), Path(folder, "results.jsonl")
        listed.write_text(json.dumps(jobs))
        results.touch()
        command = [python, str(WORKER), framework, str(listed), str(results)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        except OSError as error:
            raise PorterError(
                f"cannot be run ({error.strerror}); give a Python interpreter", python
            ) from None
        lines = [json.loads(line) for line in results.read_text().splitlines()]
    if not lines or done.returncode == 1 and "Timeout (" not in done.stderr and "Traceback" in done.stderr:
        reason = (done.stderr.strip().splitlines() or ["it printed nothing"])[-1]
        cure = f"install {framework} and numpy there, or name another interpreter with --python"
        raise PorterError(f"cannot probe {framework} ({reason}); {cure}", python)
    return lines
