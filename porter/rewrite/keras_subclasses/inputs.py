"""Spells what Keras does to a layer's input: arrays become tensors, and floats become float32."""

from __future__ import annotations

import ast

from porter.analysis.kinds import NONE, Array, Python, Shape, Tensor, is_all, only
from porter.rewrite import conversions
from porter.rewrite.context import Rewrite
from porter.rewrite.keras_subclasses.members import Member
from porter.rewrite.native_layers.flow import run_of
from porter.rewrite.native_layers.running.values import Constant, Data, is_narrow, leaves, listed


def _dtypes(values: list[object]) -> set[str]:
    found = (leaf for value in values for leaf in leaves(value) if leaf != Constant(None))
    return {leaf.dtype if isinstance(leaf, Data) else "" for leaf in found}


def _values(rewrite: Rewrite, node: ast.expr) -> list[object]:
    return run_of(rewrite.program).arguments.get(node) or [None]


def _as(rewrite: Rewrite, node: ast.expr, dtype: str, dtypes: set[str]) -> ast.expr:
    kinds = rewrite.value(node)
    if is_all(kinds, Array):
        return conversions.as_tensor(rewrite, node, dtype)
    if not is_all(kinds, Tensor):
        return rewrite.ps("tensors.tensor", node, conversions.dtype_code(rewrite, dtype))
    if dtypes <= ({"float32"} if dtype == "float32" else {"int32", "int64"}):
        return node
    return rewrite.per_target(
        "x.float()" if dtype == "float32" else "x.long()", f"x.astype('{dtype}')", x=node
    )


def member_input(rewrite: Rewrite, member: Member, node: ast.expr) -> ast.expr:
    """Dense computes in floats whatever it is given, and Embedding looks up whatever it is given."""
    dtypes = _dtypes(_values(rewrite, node))
    if member.has("Embedding"):
        return _as(rewrite, node, "int64", dtypes)
    if member.has("Linear", "LayerNorm") or not member.layers:
        return _as(rewrite, node, "float32", dtypes)
    return layer_input(rewrite, node)


def layer_input(
    rewrite: Rewrite, node: ast.expr, values: list[object] | None = None, first: bool = True
) -> ast.expr:
    """Only a layer's first argument has its numbers converted too."""
    values = _values(rewrite, node) if values is None else values
    if isinstance(node, (ast.List, ast.Tuple)) and not any(
        isinstance(item, ast.Starred) for item in node.elts
    ):
        columns = [listed(value) or [None] * len(node.elts) for value in values]
        items = [layer_input(rewrite, item, own, first) for item, *own in zip(node.elts, *columns)]
        return node if items == node.elts else type(node)(items)
    kinds, held, dtypes = rewrite.value(node), rewrite.facts.leaves(node) - NONE, _dtypes(values)
    if not held or (not first and is_all(held, Python, Shape)):
        return node
    if is_all(held, Tensor) and (
        all(map(is_narrow, dtypes)) or all(is_narrow(t.dtype) for t in only(held, Tensor))
    ):
        return node
    single = is_all(kinds, Array) or (
        is_all(kinds, Tensor) and all(isinstance(value, Data) for value in values)
    )
    if single and not kinds & NONE:
        if all("float" in dtype for dtype in dtypes):
            return _as(rewrite, node, "float32", dtypes)
        if is_all(kinds, Array) and len(dtypes) == 1 and min(dtypes) in ("int32", "int64", "uint8", "bool"):
            return conversions.as_tensor(rewrite, node, min(dtypes))
    return rewrite.ps("keras.inputs.layer_input", node, numbers=None if first else ast.Constant(False))
