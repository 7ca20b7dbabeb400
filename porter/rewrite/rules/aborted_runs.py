"""Notes what TensorFlow 1 still does in the run that finds its iterator at the end."""

from __future__ import annotations

import ast

from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule
from porter.rewrite.sparse_rows import gathers_variable


@rule(ast.Call, turn=Turn.AROUND)
def decay_without_a_batch(rewrite: Rewrite, node: ast.Call) -> None:
    row, program = rewrite.facts.row(node), rewrite.program
    if (
        row
        and row.name.endswith(".AdamOptimizer")
        and program.uses("OutOfRangeError")
        and gathers_variable(program)
    ):
        message = (
            "in a training run that raises OutOfRangeError, TensorFlow may still decay Adam's moments of an "
            "embedding table once. The port changes nothing in that run, so later epochs can differ slightly"
        )
        rewrite.note(node, row.name, message)
