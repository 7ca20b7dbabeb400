"""The probe's verdicts, and the shipped tables against the installed targets."""

import importlib
import sys

import numpy as np
import pytest

from porter.probe import worker
from porter.probe.cases import Case, cases_for
from porter.probe.measuring import fill, run_jobs
from porter.tables.gradients import GradientTable, release, table_for

# A whole probe takes minutes. These have every verdict but a crash, and every kind of spelled form.
SPOT_CHECKS = {
    *("/", "**", "//", "%", "[::step]", "tf.nn.gelu", "tf.nn.softmax", "tf.math.sqrt", "tf.math.reduce_max"),
    *("tf.nn.max_pool2d", "tf.einsum", "tf.linalg.inv", "tf.linalg.qr", "tf.math.tanh", "torch.igamma"),
    *("torch.linspace", "paddle.linspace", "paddle.floor", "torch.nn.functional.layer_norm"),
}


def job(expression):
    code = {"float64": f"def typed(x):\n    return {expression}"}
    return Case("own", code, [np.array([0.3, 1.2])], {0: "x"}).job(0, False)


def test_the_shipped_table_agrees_with_the_installed_target(target):
    shipped = table_for(target)
    assert release(importlib.import_module(target).__version__) == release(shipped.version), (
        "run porter probe"
    )
    table = GradientTable(target, shipped.version)
    cases = cases_for(table, SPOT_CHECKS.__contains__)
    fill(table, cases, lambda jobs: [list(worker.measure(target, each)) for each in jobs])
    assert len(table.entries) > 12
    assert table.entries == {name: shipped.entries[name] for name in table.entries}


@pytest.mark.parametrize(
    "expression, verdicts",
    [
        ("x.sin()", "ok ok ok"),
        ("x.detach()", "missing"),
        ("x * x.detach()", "wrong"),
        ("x.detach().floor()", "zero zero zero"),
        ("torch.igamma(x, x)", "raises"),
        ("F.hardsigmoid(x)", "ok raises"),
        ("torch.no_such_op(x)", "unmeasured"),
    ],
)
def test_verdicts_are_told_apart(expression, verdicts):
    assert [verdict for verdict, _ in worker.measure("torch", job(expression))] == verdicts.split()


def test_the_probe_carries_on_after_a_crash():
    outcomes = run_jobs(sys.executable, "torch", [job("__import__('os')._exit(139)"), job("x.sin()")])
    assert outcomes == [[("crashes", "")], [("ok", "")] * 3]
