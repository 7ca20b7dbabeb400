"""Which ops of a program need a derivative that the target's plain call lacks."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import partial

from porter.analysis import Facts
from porter.analysis.gaps import Gap, find_gaps, row_entries, tensorflow_op_at
from porter.analysis.kinds import Tape, only
from porter.analysis.origins import Origins
from porter.analysis.paths import Paths
from porter.analysis.tensorflow_autograd import TensorFlowAutograd
from porter.tables.gradients import GradientTable, first_gap, table_for


@dataclass
class Orders:
    gaps: dict[ast.AST, list[Gap]] = field(default_factory=dict)
    repeated: dict[ast.AST, int] = field(default_factory=dict)  # ops differentiated more than once: how often
    tapes: set[ast.AST] = field(default_factory=set)  # those whose gradients have a history
    higher: bool = False  # whether any gradient may be differentiated


def study_orders(facts: Facts, target: str) -> Orders:
    autograd, orders = TensorFlowAutograd(facts), Orders()
    if not autograd.differentiations:
        return orders
    table, orders.higher = table_for(target), autograd.has_higher_orders()
    if not (orders.higher or _may_lack_first_order(facts, table)):
        return orders
    paths = Paths(Origins(facts), autograd, wary=True)
    for gap in find_gaps(paths, table, partial(tensorflow_op_at, facts)):
        orders.gaps.setdefault(gap.use.origin.node, []).append(gap)
    for use in (use for use in paths.uses if len(use.chain) > 1):
        node = use.origin.node
        op = None if autograd.stops(node) else tensorflow_op_at(facts, node)
        order = max((paths.order(use, operand) for operand in op.inputs.values()), default=0) if op else 0
        if order > orders.repeated.get(node, 1):
            orders.repeated[node] = order
    every = {tape.site for value in facts.values.values() for tape in only(value, Tape)}
    for inner in (d.call for d in autograd.differentiations if d.differentiable and not facts.row(d.call)):
        receiver = facts.value(getattr(inner.func, "value", inner))
        orders.tapes |= {tape.site for tape in only(receiver, Tape)} or every
    return orders


def _may_lack_first_order(facts: Facts, table: GradientTable) -> bool:
    for row in {reference.row for reference in facts.references.values()}:
        signature = row and facts.signature(row)
        entries = row_entries(table, row, signature.positional) if row and signature else ()
        if any(first_gap(entry.plain) == 1 for entry in entries):
            return True
    nodes = (node for scope in facts.scopes.values() for node in scope.nodes)
    return any(
        isinstance(getattr(node, "op", None), ast.FloorDiv) and _is_float(facts, node) for node in nodes
    )


def _is_float(facts: Facts, node: ast.AST) -> bool:
    return any(getattr(kind, "history", False) for kind in facts.value(node))
