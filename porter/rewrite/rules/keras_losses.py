"""The mean of Keras's sparse cross-entropy from logits is PyTorch's own loss."""

from __future__ import annotations

import ast
import re

from porter.analysis.dtypes import natural_dtypes
from porter.analysis.kinds import NONE
from porter.rewrite import conversions
from porter.rewrite.code import argument, is_simple, literal, method
from porter.rewrite.context import Rewrite, SupportReference
from porter.rewrite.program import Program
from porter.rewrite.rules import rule

_ACTIVATIONS = re.compile("softmax|sigmoid", re.IGNORECASE)


@rule(ast.Call)
def mean_cross_entropy(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """Not for Paddle, whose own gives no loss above 64."""
    facts, row = rewrite.facts, rewrite.facts.row(node)
    if row is None or row.name != "tf.math.reduce_mean" or rewrite.target != "torch" or node.keywords:
        return None
    inner = node.args[0] if len(node.args) == 1 else node
    row = facts.row(inner)
    if not (
        isinstance(inner, ast.Call) and row and row.name == "tf.keras.losses.sparse_categorical_crossentropy"
    ):
        return None
    labels, logits = argument(inner, 0, "y_true"), argument(inner, 1, "y_pred")
    if literal(argument(inner, 2, "from_logits")) is not True or len(inner.args) + len(inner.keywords) != 3:
        return None
    if not (labels and logits and is_simple(logits) and conversions.is_tensor(rewrite, logits)):
        return None
    if conversions.is_node(rewrite, inner) or rewrite.value(labels) & NONE or facts.dialect.graph:
        return None
    indices = conversions.as_tensor(rewrite, labels)
    if isinstance(getattr(indices, "func", None), SupportReference) or rewrite.program.cached(
        _may_hide_logits
    ):
        return None
    indices = method(indices, "flatten")
    if natural_dtypes(facts.heap, rewrite.value(labels)) != {"int64"}:
        indices = method(indices, "long")
    rewrite.converted += 2
    return rewrite.code("F.cross_entropy(x.reshape(-1, x.shape[-1]), y)", x=logits, y=indices)  # type: ignore[no-any-return]


def _may_hide_logits(program: Program) -> bool:
    """Keras looks through its own softmax and sigmoid, even when it is told that it has logits."""
    facts = program.facts
    named = (n.value for n in program.nodes() if isinstance(n, ast.Constant) and isinstance(n.value, str))
    if any(_ACTIVATIONS.fullmatch(text) for text in named) or program.uses(
        "load_model|from_json|applications"
    ):
        return True
    return any(
        _ACTIVATIONS.search(reference.name) and (".keras." in reference.name or not facts.call_of(node))
        for node, reference in facts.references.items()
    )
