"""Evaluates the `when` of a native form. Only what is proved counts."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from porter.analysis.dtypes import named_dtypes, natural_dtypes
from porter.analysis.kinds import (
    NONE,
    Array,
    DType,
    Foreign,
    Python,
    Tensor,
    Tuple,
    Unknown,
    has,
    is_all,
    is_number,
    only,
)
from porter.rewrite.code import NotLiteral, is_source, literal
from porter.rewrite.context import Rewrite
from porter.rewrite.conversions import (
    dtype_of,
    fixed_setting,
    is_narrow,
    is_tensor,
    is_tensor_list,
    may_be_sparse,
)
from porter.rewrite.recording import Recording
from porter.rewrite.rules.views import outlives_update
from porter.rewrite.selections import may_be_empty

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.is_, ast.IsNot: operator.is_not},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b},
}
_COMPLEX_SOURCES = r"complex|[fs]ft|\beig(vals)?\b|[\d.]j\b"


class Guard:
    """Three-valued logic: `NotLiteral` stands for whatever cannot be told from the source."""

    def __init__(self, rewrite: Rewrite, arguments: dict[str, ast.expr], roles: dict[str, str]) -> None:
        self.rewrite, self.arguments, self.roles = rewrite, arguments, roles

    def holds(self, node: ast.expr) -> bool:
        found = self._value(node)
        return found is not NotLiteral and bool(found)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return _folded(self.rewrite, self.arguments.get(name))
            case ast.BoolOp(op, parts):
                values = [self._value(part) for part in parts]
                decisive = isinstance(op, ast.Or)
                if any(value is not NotLiteral and bool(value) is decisive for value in values):
                    return decisive
                return NotLiteral if any(value is NotLiteral for value in values) else not decisive
            case ast.UnaryOp(ast.Not(), inner):
                return value if (value := self._value(inner)) is NotLiteral else not value
            case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
                found = self._is_none(self.arguments.get(name))
                return found if found is NotLiteral else found is isinstance(op, ast.Is)
            case ast.Compare(left, ops, others):
                sides = [self._value(side) for side in (left, *others)]
                return self._computed(
                    lambda: all(_COMPARISONS[type(o)](a, b) for o, a, b in zip(ops, sides, sides[1:])), sides
                )
            case ast.Subscript(holder, index):
                sides = [self._value(holder), self._value(index)]
                return self._computed(lambda: sides[0][sides[1]], sides)
            case ast.Call(ast.Name(test), [ast.Name(name)]) if name in self.arguments:
                return self._test(test, self.arguments[name], self.roles.get(name, ""))
        return literal(node)

    def _computed(self, compute: Callable[[], Any], sides: list[Any]) -> Any:
        try:
            return NotLiteral if any(side is NotLiteral for side in sides) else compute()
        except (TypeError, IndexError):
            return NotLiteral

    def _is_none(self, argument: ast.expr | None) -> Any:
        if argument is None or (written := literal(argument)) is not NotLiteral:
            return NotLiteral if argument is None else written is None
        if not is_source(argument):
            return False  # a default such as a dtype
        value = self.rewrite.value(argument)
        unsure = value & NONE or has(value, Unknown, Foreign) or Python("setting") in value
        return True if value == NONE and isinstance(argument, ast.Name) else NotLiteral if unsure else False

    def _test(self, test: str, argument: ast.expr, role: str) -> Any:
        written, value = literal(argument), self.rewrite.value(argument)
        if test in ("len", "is_sequence"):
            size = _length(argument, value)
            return size if test == "len" or size is NotLiteral else size > 0
        if test == "is_literal":
            return written is not NotLiteral
        if test in ("is_number", "is_index") and written is not NotLiteral:
            return type(written) in ((int,) if test == "is_index" else (int, float))
        if test in ("is_float", "is_float32", "is_int", "is_int32", "is_int64", "is_uint8", "is_bool"):
            return self._has_dtype(test.removeprefix("is_"), argument, role)
        if test == "is_constant":
            return all(is_constant(self.rewrite, item) for item in _items(argument)) or NotLiteral
        if test == "is_narrow":
            return is_narrow(self.rewrite, argument)
        if test == "may_be_complex":
            is_real = True in (self._has_dtype(family, argument, role) for family in ("float", "int"))
            return not is_real and self.rewrite.facts.mentions(_COMPLEX_SOURCES)
        if test == "is_matrix":
            return (
                all(isinstance(kind, Tensor) and kind.matrix for kind in value - NONE or value) or NotLiteral
            )
        if test == "holds_float32":
            return (
                is_tensor_list(self.rewrite, argument)
                and dtype_of(self.rewrite, argument) == "float32"
                or NotLiteral
            )
        if test == "is_keras2":
            return not self.rewrite.facts.dialect.keras3
        if test == "has_usual_settings":
            return not self.rewrite.program.uses("set_floatx|set_image_d")
        if test == "is_array":
            return is_all(value, Array) and not value & NONE or NotLiteral
        if test == "is_first_order":
            return not self.rewrite.program.orders.higher or self._test("is_constant", argument, role)
        if test == "may_be_empty":
            return is_source(argument) and may_be_empty(self.rewrite.program, argument)
        if test == "outlives_update":
            return outlives_update(self.rewrite, argument)
        if test == "needs_rows" and not self.rewrite.program.has_sparse_gradients:
            return False
        if test in ("is_variable", "needs_rows"):
            variables = [isinstance(kind, Tensor) and kind.variable for kind in value]
            # What a collection or a layer of a graph gives may be a variable.
            possible = (
                any(variables) or has(value, Unknown) or any(t.node and t.nest for t in only(value, Tensor))
            )
            return True if all(variables) else NotLiteral if possible else False
        proved = {
            "is_number": is_number(value, ("int", "float")),
            "is_index": is_number(value, ("int",)),
            "is_tensor": is_all(value, Tensor) and not value & NONE,
            "is_dense": not may_be_sparse(self.rewrite, argument),
        }[test]
        if proved or has(value, Unknown, Foreign):
            return proved or NotLiteral
        disproved = (
            not has(value, Tensor) if test == "is_tensor" else test != "is_dense" and not has(value, Python)
        )
        return False if disproved else NotLiteral

    def _has_dtype(self, family: str, argument: ast.expr, role: str) -> Any:
        value = self.rewrite.value(argument)
        if role == "tensors" and isinstance(argument, (ast.List, ast.Tuple)):
            # They share a dtype, so one tensor tells it.
            tensors = (item for item in argument.elts if is_tensor(self.rewrite, item))
            if any(self._has_dtype(family, item, "tensor") is True for item in tensors):
                return True
        if not is_source(argument):
            dtypes = {ast.unparse(argument).strip("'").rpartition(".")[2]} if role == "dtype" else {""}
        elif isinstance(argument, ast.Compare):
            dtypes = {"bool"}
        elif role == "dtype" or has(value, DType):
            dtypes = named_dtypes(value)
        else:
            dtypes = natural_dtypes(self.rewrite.facts.heap, value)
        if "" in dtypes and role == "tensor":
            sharing = (
                self.arguments[n] for n, other in self.roles.items() if other == role and n in self.arguments
            )
            told = (
                natural_dtypes(self.rewrite.facts.heap, self.rewrite.value(n))
                for n in sharing
                if is_tensor(self.rewrite, n)
            )
            dtypes = next((found for found in told if "" not in found), dtypes)
        if not dtypes or "" in dtypes or "None" in dtypes:
            return NotLiteral
        if family == "float32" and "float" in dtypes:
            return NotLiteral
        matching = [family in dtype for dtype in dtypes]
        return True if all(matching) else NotLiteral if any(matching) else False


def is_constant(rewrite: Rewrite, node: ast.expr) -> bool:
    """Whether no gradient flows through an argument: it has no history, or no tape sees its use."""
    leaves, program = rewrite.facts.leaves(node), rewrite.program
    tensors, unknown = only(leaves, Tensor), has(leaves, Unknown)
    if any(tensor.node for tensor in tensors) or (unknown and rewrite.facts.has_nodes):
        return False
    if is_all(leaves, Python, Array):
        return True
    tracked = unknown or program.watches_tensors or any(t.history or t.variable for t in tensors)
    return not tracked or program.cached(Recording).is_off_at(node)


def _folded(rewrite: Rewrite, node: ast.expr | None) -> Any:
    """A literal's value, or that of a sum or difference of literals and Keras's fixed settings."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        left, right = _folded(rewrite, node.left), _folded(rewrite, node.right)
        if not all(type(side) in (int, float) for side in (left, right)):
            return NotLiteral
        return left + right if isinstance(node.op, ast.Add) else left - right
    setting = fixed_setting(rewrite, node) if isinstance(node, ast.Call) else None
    return literal(node) if setting is None else setting


def _items(argument: ast.expr) -> list[ast.expr]:
    """The arguments that `*args` stands for, or else the argument itself."""
    return argument.elts if isinstance(argument, ast.List) and not is_source(argument) else [argument]


def _length(argument: ast.expr, value: frozenset[Any]) -> Any:
    if isinstance(argument, (ast.List, ast.Tuple)) and not any(
        isinstance(e, ast.Starred) for e in argument.elts
    ):
        return len(argument.elts)
    sizes = {kind.size for kind in only(value, Tuple)}
    return sizes.pop() if len(sizes) == 1 and is_all(value, Tuple) and not value & NONE else NotLiteral
