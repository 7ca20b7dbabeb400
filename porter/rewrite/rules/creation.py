"""Constants and variables become the target's own tensors and parameters."""

from __future__ import annotations

import ast

from porter.analysis.kinds import (
    NONE,
    Array,
    DType,
    is_all,
    is_number,
)
from porter.rewrite import conversions
from porter.rewrite.code import call, literal, method
from porter.rewrite.context import Rewrite
from porter.rewrite.parameters import is_plain, needs_tracked_variables
from porter.rewrite.rules import rule
from porter.tables.signatures import BindingError

_CONVERTERS = {
    f"{root}.{name}" for root in ("tf", "tf.compat.v1") for name in ("constant", "convert_to_tensor")
}


def _arguments(rewrite: Rewrite, node: ast.Call, allowed: set[str]) -> dict[str, ast.expr] | None:
    """The call's arguments, if it gives no others than `allowed`."""
    row = rewrite.facts.row(node)
    signature = row and rewrite.facts.signature(row)
    try:
        binding = signature.bind(node) if signature else None
    except BindingError:
        return None
    if binding is None or binding.unpacks:
        return None
    given = {name: value for name, value in binding.named.items() if literal(value) is not None}
    return given if given.keys() <= allowed | {"name"} else None


def _converted(rewrite: Rewrite, value: ast.expr, dtype: ast.expr | None) -> ast.expr | None:
    if dtype is None:
        return conversions.as_tensor(rewrite, value)
    if not (name := conversions.named_dtype(rewrite, dtype)):
        kinds = rewrite.value(dtype)
        if kinds & NONE or not is_all(kinds, DType):
            return None
        if (
            any(isinstance(kind, DType) and not kind.name for kind in kinds)
            and dtype in rewrite.facts.references
        ):
            return None  # tf.string
    rewrite.converted += dtype in rewrite.facts.references and bool(name)
    return conversions.as_tensor(rewrite, value, name or conversions.as_dtype(rewrite, dtype))


@rule(ast.Call)
def constant(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    row = rewrite.facts.row(node)
    given = _arguments(rewrite, node, {"value", "dtype"}) if row and row.name in _CONVERTERS else None
    if not given or "value" not in given or ("name" in given and rewrite.program.looks_up_names):
        return None
    value = given["value"]
    if conversions.may_be_sparse(rewrite, value) and not isinstance(value, (ast.List, ast.Tuple)):
        return None
    if (made := _converted(rewrite, value, given.get("dtype"))) is not None:
        rewrite.converted += 1
        if isinstance(made, ast.Call) and made is not value:
            rewrite.edits.layouts[made] = node
    return made


@rule(ast.Call)
def cast_array(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """The cast of an array is its conversion to that dtype."""
    row = rewrite.facts.row(node)
    given = _arguments(rewrite, node, {"x", "dtype"}) if row and row.name == "tf.cast" else None
    if not given or given.keys() != {"x", "dtype"} or not is_all(rewrite.value(given["x"]), Array):
        return None
    if not conversions.named_dtype(rewrite, given["dtype"]):
        return None
    rewrite.converted += 1
    return _converted(rewrite, given["x"], given["dtype"])


@rule(ast.Call)
def stacked_numbers(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """`tf.stack([rows, 1])` builds a shape, which is one tensor of Python ints."""
    row = rewrite.facts.row(node)
    given = _arguments(rewrite, node, {"values"}) if row and row.name == "tf.stack" else None
    values = given.get("values") if given and "name" not in given else None
    if not isinstance(values, (ast.List, ast.Tuple)) or not is_number(rewrite.facts.leaves(values), ("int",)):
        return None
    rewrite.converted += 1
    return conversions.as_tensor(rewrite, values)


@rule(ast.Call)
def variable(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    row = rewrite.facts.row(node)
    if row is None or row.name != "tf.Variable" or rewrite.program.cached(needs_tracked_variables):
        return None
    given = _arguments(rewrite, node, {"initial_value", "trainable", "dtype"})
    if not given or not is_plain(rewrite.program, node):
        return None
    value, trainable = given["initial_value"], literal(given.get("trainable", ast.Constant(True)))
    made = _converted(rewrite, value, given.get("dtype")) or rewrite.ps(
        "tensors.tensor", value, given["dtype"]
    )
    if made is value and not _is_fresh(rewrite, value):
        made = method(value, "clone")  # a parameter shares memory with the tensor that it is made of
    rewrite.converted += 1
    made = call(rewrite.code("nn.Parameter"), made, requires_grad=None if trainable else ast.Constant(False))
    rewrite.edits.layouts[made] = node
    return made


def _is_fresh(rewrite: Rewrite, node: ast.expr) -> bool:
    """Whether nothing else can hold the memory of the tensor that `node` makes."""
    if isinstance(node, (ast.BinOp, ast.UnaryOp)):
        return True
    row = rewrite.facts.row(node) if isinstance(node, ast.Call) else None
    if row is None or row.returns is None or "broadcast" in row.name:
        return False
    if "view(" not in ast.unparse(row.returns) and "same(" not in ast.unparse(row.returns):
        return True
    first = next(iter(node.args), None)  # type: ignore[attr-defined]
    return first is not None and (
        _is_fresh(rewrite, first) or not conversions.may_hold_tensor(rewrite, first)
    )
