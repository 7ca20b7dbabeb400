"""The results of Python's operators."""

from __future__ import annotations

import ast

from porter.analysis import classes, containers
from porter.analysis.dtypes import as_floating, shared_dtypes
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    BOOL,
    FLOAT,
    FOREIGN,
    INT,
    NONE,
    NOTHING,
    SETTING,
    STR,
    UNKNOWN,
    Array,
    Container,
    Foreign,
    Instance,
    Kind,
    Python,
    Shape,
    SupportObject,
    Tensor,
    Tuple,
    Unknown,
    Value,
    has,
    is_all,
    is_scalar,
    one,
    only,
    union,
)

_SEQUENCES = (Container, Tuple, Shape)
_METHODS = {"Mult": "mul", "Div": "truediv", "MatMult": "matmul", "BitAnd": "and", "BitOr": "or"}


def binary(frame: Frame, site: ast.AST, op: ast.operator, left: Value, right: Value) -> Value:
    if not (left and right):
        return NOTHING
    if isinstance(op, ast.Div) and frame.scope.file.classic_division:
        op = ast.FloorDiv()  # which gives the same kinds
    result = NOTHING
    for mine, other in ((left, right), (right, left)):
        tensors = frozenset(only(mine, Tensor))
        if mine is right:  # a string formats a tensor
            other = frozenset(k for k in other if not (isinstance(k, Python) and k.type == "str"))
        own_operators = frozenset(k for k in other if isinstance(k, (Instance, SupportObject)))
        for kind in own_operators if tensors else ():  # such as a sparse tensor's
            name = _method_name(op, reflected=mine is left)
            if (found := classes.call_special(frame, site, kind, name, Arguments([tensors]))) is not None:
                result, other = result | found, other - {kind}
        if tensors and other:
            dtypes = shared_dtypes(frame.heap, [tensors, other])
            if isinstance(op, ast.Div):
                dtypes = as_floating({"float64" if d in ("int32", "int64") else d for d in dtypes})
            nest = isinstance(op, ast.Add) and has(other, Container) and any(t.nest for t in tensors)  # type: ignore[attr-defined]
            result |= frame.derive(dtypes, [tensors, other], nest=nest, scalar=_of_rank_0(tensors | other))
    firsts, seconds = ([k for k in side if not isinstance(k, Tensor)] for side in (left, right))
    if isinstance(op, ast.Mod) and any(isinstance(k, Python) and k.type == "str" for k in firsts):
        result |= STR
    return union(result, *(_plain(frame, site, op, a, b) for a in firsts for b in seconds))


def _of_rank_0(value: Value) -> bool:
    return all(is_scalar(kind) or (isinstance(kind, Tensor) and kind.scalar) for kind in value)


def _method_name(op: ast.operator, reflected: bool) -> str:
    return f"__{'r' * reflected}{_METHODS.get(type(op).__name__, type(op).__name__.lower())}__"


def _plain(frame: Frame, site: ast.AST, op: ast.operator, left: Kind, right: Kind) -> Value:
    pair = frozenset((left, right))
    if pair & NONE:
        return NOTHING
    if isinstance(left, Python) and left.type == "str":
        return STR
    for kind, other, reflected in ((left, right, False), (right, left, True)):
        method = _method_name(op, reflected)
        if isinstance(kind, (Instance, SupportObject)):
            found = classes.call_special(frame, site, kind, method, Arguments([one(other)]))
            return UNKNOWN if found is None else found
    if has(pair, Unknown):
        return UNKNOWN
    if has(pair, Array):
        return one(Array(_array_dtype(op, left, right), all(map(is_scalar, pair))))
    if isinstance(op, ast.Add) and is_all(pair, Shape, Tuple) and any(s.of_tensor for s in only(pair, Shape)):
        return one(Shape(of_tensor=True))
    if has(pair, *_SEQUENCES):
        sequences = frozenset(k for k in pair if isinstance(k, _SEQUENCES))
        extra = FOREIGN if has(pair, Foreign) and isinstance(op, ast.Add) else NOTHING
        return frame.heap.container(site, containers.iterate(frame, site, sequences) | extra)
    if not (isinstance(left, Python) and isinstance(right, Python)):
        return FOREIGN
    types = {left.type, right.type}
    if "str" in types:
        return STR
    if "float" in types or isinstance(op, ast.Div):
        return FLOAT
    return INT if types <= {"int", "bool"} else SETTING if "setting" in types else FOREIGN


def _array_dtype(op: ast.operator, left: Kind, right: Kind) -> str:
    dtypes = {k.dtype if isinstance(k, Array) else "" for k in (left, right) if not isinstance(k, Python)}
    if dtypes <= {"float32"} or "float64" in dtypes:
        return max(dtypes)
    floating = (
        isinstance(op, ast.Div) or Python("float") in (left, right) or any("float" in d for d in dtypes)
    )
    return (
        "float"
        if floating
        else "int64"
        if dtypes == {"int64"} and Python("setting") not in (left, right)
        else ""
    )


def unary(frame: Frame, node: ast.UnaryOp, operand: Value) -> Value:
    if isinstance(node.op, ast.Not):
        return BOOL
    tensors = frozenset(only(operand, Tensor))
    return operand - tensors | frame.derive(
        {t.dtype for t in only(operand, Tensor)}, [tensors], scalar=_of_rank_0(tensors)
    )


def compare(frame: Frame, site: ast.AST, op: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(op, (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
        return BOOL
    if not (left and right):
        return NOTHING
    result = frame.derive(["bool"], [left, right]) if has(left | right, Tensor) else NOTHING
    plain = [frozenset(k for k in side if not isinstance(k, Tensor)) for side in (left, right)]
    if not all(plain):
        return result
    both = union(*plain)
    if has(both, Unknown):
        return result | UNKNOWN
    if has(both, Array):
        result |= one(Array("bool", all(map(is_scalar, both))))
    return result | (
        FOREIGN if has(both, Foreign) else BOOL if both - frozenset(only(both, Array)) == both else NOTHING
    )
