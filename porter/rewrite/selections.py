"""Which values may be empty because a mask selected nothing."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from porter.analysis.origins import Origins
from porter.analysis.paths import Paths, closure
from porter.analysis.tensorflow_autograd import TensorFlowAutograd

if TYPE_CHECKING:
    from porter.rewrite.program import Program

_SELECTORS = ("boolean_mask", "dynamic_partition")


def may_be_empty(program: Program, node: ast.expr) -> bool:
    """Some of the targets' ops refuse an empty tensor. The maximum of one is -inf in TensorFlow."""
    if (paths := program.cached(_paths_if_selecting)) is None:
        return False
    for origin in closure(paths.origins.of(node), paths.inputs):
        is_unseen = isinstance(origin.node, ast.arg) and origin.node.arg not in ("self", "cls")
        if is_unseen or _selects(program, getattr(origin.node, "func", origin.node)):
            return True
    return False


def _selects(program: Program, name: ast.AST) -> bool:
    reference, call = program.facts.references.get(name), program.facts.call_of(name)
    if reference and call and reference.name.endswith(".where"):
        return len(call.args) + len(call.keywords) < 3
    return reference is not None and reference.name.endswith(_SELECTORS)


def _paths_if_selecting(program: Program) -> Paths | None:
    if not any(_selects(program, name) for name in program.facts.references):
        return None
    return Paths(Origins(program.facts), TensorFlowAutograd(program.facts))
