"""Says what a port assumes because `--trace` saw it."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Array, Kind, Tensor
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule

LONGEST_QUOTE = 40


@rule(ast.Name, ast.Attribute, ast.Subscript, ast.Call, turn=Turn.AROUND)
def assumed_kind(rewrite: Rewrite, node: ast.expr) -> None:
    if node in rewrite.facts.assumed:
        text = ast.unparse(node)
        text = text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."
        kinds = " or ".join(sorted(set(map(_described, rewrite.facts.assumed[node]))))
        rewrite.note(node, "--trace", f"assumed from the traced run: `{text}` is always {kinds}")


def _described(kind: Kind) -> str:
    if isinstance(kind, Tensor):
        return f"a {'variable' if kind.variable else 'tensor'} of {kind.dtype}"
    return f"an array of {kind.dtype}" if isinstance(kind, Array) else f"a Python {getattr(kind, 'type', '')}"
