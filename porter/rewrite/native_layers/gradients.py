"""Proves that whenever a gradient passes through a layer, that of the layer's own weights is taken too."""

from __future__ import annotations

import ast
import re

from porter.analysis.constants import written_values
from porter.analysis.kinds import Instance
from porter.analysis.model_uses import holds
from porter.rewrite.code import argument
from porter.rewrite.native_layers.flow import run_of
from porter.rewrite.native_layers.running import values
from porter.rewrite.program import Program

_DIFFERENTIATING = re.compile(
    r"gradients?|(batch_)?jacobian|minimize|(compute|get)_gradients|ForwardAccumulator"
)
_TRAINING = re.compile(r"fit(_generator)?|train_on_batch")


def takes_all_gradients(program: Program) -> bool:
    """Whether the program takes no gradient, or runs one model, freezes nothing, and trains all of it."""
    calls = [(node, _last_name(node)) for node in program.nodes() if isinstance(node, ast.Call)]
    taking = [call for call, name in calls if _DIFFERENTIATING.fullmatch(name)]
    if not taking and not any(_TRAINING.fullmatch(name) for _, name in calls):
        return True
    roots = run_of(program).roots
    if len(roots) != 1 or any(map(_freezes, program.nodes())):
        return False
    sources = [argument(call, 1, "sources") or argument(call, 1, "var_list") or call for call in taking]
    written = (value for source in sources for value in written_values(program.facts, source))
    return all(_lists_weights(program, value, *roots) for value in written)


def _last_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _freezes(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg == "trainable"
    return isinstance(node, ast.Attribute) and node.attr == "trainable" and isinstance(node.ctx, ast.Store)


def _lists_weights(program: Program, node: ast.expr, model: values.Instance | values.Layer) -> bool:
    if not (isinstance(node, ast.Attribute) and node.attr in ("trainable_variables", "trainable_weights")):
        return False
    kinds = program.facts.value(node.value)
    is_model = (
        Instance(model.scope) in kinds if isinstance(model, values.Instance) else holds(kinds, model.site)
    )
    return len(kinds) == 1 and is_model
