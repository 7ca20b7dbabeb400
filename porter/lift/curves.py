"""The area under a ROC curve, spelled as counts by threshold and their updates."""

from __future__ import annotations

import ast

from porter.lift import moves, names
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import known, known_int
from porter.lift.model import Graph

_COUNTS = ("hits", "alarms", "positives", "negatives")


def lower_auc(graph: Graph, call: ast.Call) -> str:
    index, tf, source = graph.index, graph.index.tf(call), graph.index.source_of[call]
    given = names.arguments(call, "labels predictions * num_thresholds curve")
    count = known_int(graph, given.get("num_thresholds", ast.Constant(200)))
    is_roc = "curve" not in given or known(graph, given["curve"]) == "ROC"
    if not (count and count > 1 and is_roc and moves.is_unconditional(index, call)):
        raise Refusal(call, f"the curve or the thresholds of {shown(call.func)}")

    def fresh(part: str) -> str:
        return index.fresh(f"auc_{part}", index.function(call))

    def column(text: str) -> str:
        return f"{tf}.reshape({tf}.cast({text}, {tf}.float32), [-1, 1])"

    totals, sums = [fresh(part) for part in _COUNTS], [fresh(f"new_{part}") for part in _COUNTS]
    edges, truth, above, area = map(fresh, ("thresholds", "labels", "above", "of"))
    labels, predictions = index.code(given["labels"]), index.code(given["predictions"])
    amounts = (f"{above} * {truth}", f"{above} * (1 - {truth})", truth, f"1 - {truth}")
    body = [
        "x, y = alarms / (negatives + 1e-6), (hits + 1e-6) / (positives + 1e-6)",
        f"return {tf}.reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2)",
    ]
    lines = [
        *moves.block(f"def {area}({', '.join(_COUNTS)}):", body, source.unit),
        f"{edges} = {tf}.constant([-1e-7] + [n / {count - 1}.0 for n in range(1, {count - 1})] + [1 + 1e-7])",
        *(
            f"{name} = {tf}.Variable({tf}.zeros([{size}]), trainable=False, is_local=True)"
            for name, size in zip(totals, (count, count, 1, 1))
        ),
        f"{truth} = {column(f'{tf}.cast({labels}, {tf}.bool)')}",
        f"{above} = {tf}.cast({column(predictions)} > {edges}, {tf}.float32)",
        *(
            f"{name} = {tf}.assign_add({total}, {tf}.reduce_sum({amount}, 0))"
            for name, total, amount in zip(sums, totals, amounts)
        ),
    ]
    statement, results = index.statement(call), f"({area}({', '.join(totals)}), {area}({', '.join(sums)}))"
    source.rewrite(statement, [*lines, source.code(statement, {call: results})])
    raise Restart
