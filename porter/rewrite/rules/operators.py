"""Operators and indexing, where the targets would refuse an operand or give another result."""

from __future__ import annotations

import ast
import functools
import itertools
from typing import Any

from porter.analysis.dtypes import is_floating, natural_dtypes, shared_dtypes
from porter.analysis.kinds import (
    NONE,
    Array,
    Container,
    DType,
    Foreign,
    Python,
    Shape,
    Tensor,
    Tuple,
    Unknown,
    Value,
    has,
    is_all,
    is_scalar,
    may_be_tensor,
    only,
)
from porter.rewrite import conversions
from porter.rewrite.code import NotLiteral, literal, method
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule

_SYMBOLS: dict[Any, str] = {
    **{
        ast.Add: "+",
        ast.Sub: "-",
        ast.Mult: "*",
        ast.Div: "/",
        ast.FloorDiv: "//",
        ast.Mod: "%",
        ast.Pow: "**",
    },
    **{ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}


def _has_real_tensor(value: Value) -> bool:
    return any(not tensor.node for tensor in only(value, Tensor))


def _needs_converting(value: Value) -> bool:
    """Whether a value may be something that the targets do not take beside a tensor."""
    return any(
        not is_scalar(kind)
        for kind in value
        if isinstance(kind, (Array, Container, Tuple, Shape, Foreign, Unknown))
    )


def _clashes(one: Value, other: Value) -> bool:
    proved_array = any(not array.scalar for array in only(other, Array))
    return (_has_real_tensor(one) and _needs_converting(other)) or (has(one, Unknown) and proved_array)


def _operands(
    rewrite: Rewrite, left: ast.expr, op: ast.AST, right: ast.expr
) -> tuple[ast.expr, ast.expr] | None:
    """The operands as a native operator needs them, or None if that takes a support call."""
    values = rewrite.value(left), rewrite.value(right)
    if rewrite.facts.dialect.graph or is_all(values[0], Python) and Python("str") in values[0]:
        return left, right
    if (
        isinstance(op, ast.Div)
        and any(map(_has_real_tensor, values))
        and _may_divide_integers(rewrite, left, right)
    ):
        return None
    narrow = conversions.is_narrow(rewrite, left) or conversions.is_narrow(rewrite, right)
    if narrow and rewrite.target == "paddle" and isinstance(op, (ast.Sub, ast.Mult, ast.Mod, ast.Pow)):
        return None
    mixed = any(has(value, Tensor) for value in values) and not all(is_all(value, Tensor) for value in values)
    if mixed and isinstance(op, ast.FloorDiv) and rewrite.target == "paddle":
        return None  # beside a number, Paddle gives a tensor of rank 0 one axis
    if not (_clashes(*values) or _clashes(*values[::-1])):
        return left, right
    for tensor, other in ((left, right), (right, left)):
        kinds, others = only(rewrite.value(tensor), Tensor), rewrite.value(other)
        if isinstance(op, ast.Add) and any(k.nest for k in kinds) and is_all(others, Container, Tuple):
            if has(rewrite.facts.leaves(other), Tensor):
                return left, right  # two lists of tensors
        elif conversions.is_tensor(rewrite, tensor) and (dtype := conversions.dtype_beside(rewrite, tensor)):
            if isinstance(op, (ast.Eq, ast.NotEq)) and (others & NONE or has(others, Unknown, Foreign)):
                return None
            converted = conversions.as_tensor(rewrite, other, dtype)
            return (left, converted) if tensor is left else (converted, right)
    return None


def _may_divide_integers(rewrite: Rewrite, left: ast.expr, right: ast.expr) -> bool:
    """TensorFlow's quotient of integers is float64, and the targets' is float32."""
    heap, values = rewrite.facts.heap, (rewrite.value(left), rewrite.value(right))
    if any(all(map(is_floating, natural_dtypes(heap, value) or {""})) for value in values):
        return False  # integers beside floats are an error, or are converted
    if all(map(is_floating, shared_dtypes(heap, values) or {""})):
        return False
    return not any(_meets_a_float(rewrite, side) for side in (left, right))


def _meets_a_float(rewrite: Rewrite, name: ast.expr) -> bool:
    """Whether the same arithmetic puts this tensor beside a Python float, as in `0.5 * x * erf(x / c)`."""
    if not isinstance(name, ast.Name) or not conversions.is_tensor(rewrite, name):
        return False
    pending = list(itertools.takewhile(_is_unconditional, rewrite.facts.ancestors(name)))[-1:]
    while pending:
        node = pending.pop()
        match node:
            case ast.BinOp(ast.Name(name.id), _, ast.Constant(float())) | ast.BinOp(
                ast.Constant(float()), _, ast.Name(name.id)
            ):
                return True
        pending += filter(_is_unconditional, ast.iter_child_nodes(node))
    return False


def _is_unconditional(node: ast.AST) -> bool:
    return isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call))


def _through_support(rewrite: Rewrite, left: ast.expr, op: ast.AST, right: ast.expr) -> ast.expr:
    real = not any(conversions.is_node(rewrite, side) for side in (left, right))
    if (
        isinstance(op, ast.Div)
        and real
        and any(conversions.is_tensor(rewrite, side) for side in (left, right))
    ):
        return rewrite.ps("operators.divide", left, right)
    return rewrite.ps("operators.binary", left, ast.Constant(_SYMBOLS[type(op)]), right)


def _convert_in_place(
    rewrite: Rewrite, old: tuple[ast.expr, ast.expr], new: tuple[ast.expr, ast.expr]
) -> None:
    for before, after in zip(old, new):
        if after is not before:
            rewrite.wrap(before, functools.partial(_around, after, before))


def _around(conversion: ast.expr, old: ast.expr, new: ast.expr) -> ast.expr:
    assert isinstance(conversion, ast.Call)
    conversion.args = [new if argument is old else argument for argument in conversion.args]
    return conversion


@rule(ast.BinOp, ast.Compare)
def binary(rewrite: Rewrite, node: ast.BinOp | ast.Compare) -> ast.expr | None:
    op, right = (node.op, node.right) if isinstance(node, ast.BinOp) else (node.ops[0], node.comparators[0])
    if type(op) not in _SYMBOLS or len(getattr(node, "ops", ())) > 1:
        return None
    operands = _operands(rewrite, node.left, op, right)
    if operands is None:
        return _through_support(rewrite, node.left, op, right)
    _convert_in_place(rewrite, (node.left, right), operands)
    return None


@rule(ast.Compare)
def compared_dtypes(rewrite: Rewrite, node: ast.Compare) -> None:
    """TensorFlow's dtypes equal their names and numpy's dtypes; the targets' do not."""
    sides = [node.left, *node.comparators]
    sides = [
        e
        for side in sides
        for e in (side.elts if isinstance(side, (ast.List, ast.Tuple, ast.Set)) else [side])
    ]
    if any(kind.native for side in sides for kind in only(rewrite.value(side), DType)):
        for side in sides:
            value = rewrite.value(side)
            if (
                value != NONE
                and is_all(value, DType, Python)
                and not all(getattr(k, "native", False) for k in value - NONE)
            ):
                rewrite.wrap(
                    side, functools.partial(_as_dtype, rewrite, conversions.named_dtype(rewrite, side))
                )


def _as_dtype(rewrite: Rewrite, name: str | None, node: ast.expr) -> ast.expr:
    return conversions.dtype_code(rewrite, name) if name else rewrite.ps("dtypes.as_dtype", node)


@rule(ast.AugAssign)
def augmented(rewrite: Rewrite, node: ast.AugAssign) -> None:
    """`x += y` makes a new tensor in TensorFlow, where torch would change every alias of x."""
    target, operand = rewrite.value(node.target), rewrite.value(node.value)
    if (
        rewrite.facts.dialect.graph
        or type(node.op) not in _SYMBOLS
        or is_all(target, Container, Tuple, Shape)
    ):
        return
    traced = (
        has(target, Array) and rewrite.facts.scope_of(node) in rewrite.facts.traced
    )  # it was a tensor there
    if not (may_be_tensor(target) or traced or (_has_real_tensor(operand) and _needs_converting(target))):
        if _has_real_tensor(operand) and _only_accumulates(rewrite, node):
            rewrite.wrap(node.value, lambda inner: method(inner, "detach"))
        return
    if any(isinstance(inner, ast.Call) and inner in rewrite.facts.callees for inner in ast.walk(node.target)):
        rewrite.todo(
            node, "augmented assignment", "this changes a tensor in place; rewrite it as `x = x + y`"
        )
        return
    if _only_accumulates(rewrite, node):
        rewrite.wrap(node.value, lambda inner: method(inner, "detach"))
    mutable = (
        has(target, Array, Container, Foreign, Unknown)
        and not traced
        and not conversions.is_tensor(rewrite, node.value)
    )
    if mutable:
        made: ast.expr = rewrite.ps(
            "operators.augmented", node.target, ast.Constant(_SYMBOLS[type(node.op)]), node.value
        )
    elif (operands := _operands(rewrite, node.target, node.op, node.value)) is None:
        made = _through_support(rewrite, node.target, node.op, node.value)
    else:
        made = ast.BinOp(operands[0], node.op, operands[1])
    rewrite.replace_statement(node, [ast.Assign([node.target], made)])


def _only_accumulates(rewrite: Rewrite, node: ast.AugAssign) -> bool:
    """Whether this adds a tensor with a history outside any tape, which would keep its graph alive."""
    facts, operand = rewrite.facts, rewrite.value(node.value)
    if not all(isinstance(kind, Tensor) and not (kind.nest or kind.node) for kind in operand):
        return False
    scope = facts.scope_of(node)
    trains = any(inner in facts.entries for inner in scope.nodes)
    taped = facts.heap.peek(("taped", scope)) or any(
        outer in facts.entries for outer in facts.ancestors(node)
    )
    return (
        any(tensor.history for tensor in only(operand, Tensor)) and (trains or not scope.parent) and not taped
    )


@rule(ast.Subscript)
def negative_step(rewrite: Rewrite, node: ast.Subscript) -> ast.expr | None:
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    steps = {p: literal(p.step) for p in parts if isinstance(p, ast.Slice) and p.step}
    backwards = [part for part, step in steps.items() if step is NotLiteral or (step or 1) < 0]
    holder = rewrite.value(node.value)
    if not backwards or rewrite.target != "torch" or not isinstance(node.ctx, ast.Load):
        return None
    if not may_be_tensor(holder) or rewrite.facts.dialect.graph:
        return None
    whole = all(
        literal(p) is ... or (isinstance(p, ast.Slice) and not p.lower and not p.upper) for p in parts
    )
    plain = all(isinstance(kind, Tensor) and not kind.nest for kind in holder)
    if whole and plain and set(steps.values()) == {-1}:
        dots = next((place for place, part in enumerate(parts) if literal(part) is ...), len(parts))
        axes = [
            place if place < dots else place - len(parts) for place, part in enumerate(parts) if part in steps
        ]
        return method(node.value, "flip", *map(ast.Constant, axes))
    return rewrite.ps("operators.getitem", node.value, rewrite.code("np.s_[i]", i=node.slice))
