"""Tensors that leave the framework: to numpy and other libraries, to Python numbers, and to text."""

from __future__ import annotations

import ast
import re

from porter.analysis.kinds import Array, Foreign, Method, Python, Shape, Tensor, has, is_all, only
from porter.analysis.libraries import ARRAY_LIBRARIES
from porter.rewrite import conversions
from porter.rewrite.code import arguments_of, literal, method
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule
from porter.rewrite.rules.arrays import numpy_of, reads_at_once

_SIZE_KEYWORDS = {"axis", "count", "newshape", "num", "shape", "size"}
_PERCENT = re.compile(r"%(?:\([^)]*\))?[-+ #0]*[\d*]*(?:\.[\d*]+)?[hlL]?([a-zA-Z%])")
_BRACES = re.compile(r"\{(\w*)(![rsa])?(:[^{}]*)?\}")


def _to_numpy(rewrite: Rewrite, node: ast.expr) -> None:
    node = node.value if isinstance(node, ast.Starred) else node
    if conversions.may_hold_tensor(rewrite, node):
        rewrite.wrap_in(node, "tensors.to_numpy")


def _holds_tensor(rewrite: Rewrite, node: ast.expr) -> bool:
    return any(not tensor.node for tensor in only(rewrite.facts.leaves(node), Tensor))


def _to_number(rewrite: Rewrite, node: ast.expr) -> None:
    """Python takes the number out of a tensor, but torch warns if it has a history."""
    rewrite.numbers.add(node)
    kinds = rewrite.value(node)
    tracked = any(tensor.history or tensor.variable for tensor in only(kinds, Tensor))
    if tracked and all(isinstance(kind, Tensor) and not kind.node for kind in kinds):
        rewrite.wrap(node, lambda inner: method(inner, "item"))


def _to_text(rewrite: Rewrite, node: ast.expr) -> None:
    node = node.value if isinstance(node, ast.Starred) else node
    if _holds_tensor(rewrite, node):
        rewrite.wrap_in(node, "printing.printable")
    elif all(isinstance(kind, Shape) and kind.of_tensor and not kind.static for kind in rewrite.value(node)):
        rewrite.wrap(node, lambda inner: rewrite.code("tuple(x)", x=inner))


def _formatted(rewrite: Rewrite, node: ast.expr, as_number: bool) -> None:
    if as_number and not (
        _holds_tensor(rewrite, node)
        and not conversions.is_tensor(rewrite, node)
        and _has_variable(rewrite, node)
    ):
        _to_number(rewrite, node)
    else:
        _to_text(rewrite, node)


def _has_variable(rewrite: Rewrite, node: ast.expr) -> bool:
    return any(tensor.variable for tensor in only(rewrite.value(node), Tensor))


@rule(ast.Call, turn=Turn.AROUND)
def tensors_in_calls(rewrite: Rewrite, node: ast.Call) -> None:
    callee = rewrite.value(node.func)
    names = {kind.name for kind in only(callee, Foreign)}
    packages = {name.partition(".")[0] for name in names}
    receivers = [kind.receiver for kind in only(callee, Method)]
    if (packages & ARRAY_LIBRARIES and is_all(callee, Foreign)) or (
        receivers and all(isinstance(r, Array) for r in receivers)
    ):
        sizes = _sizes(node, is_method=bool(receivers))
        for argument in arguments_of(node):
            if reads_at_once(rewrite, node, argument):
                rewrite.wrap(argument, lambda inner: numpy_of(rewrite, inner))
            elif argument not in sizes or _holds_tensor(rewrite, argument):
                _to_numpy(rewrite, argument)
    elif names & {"builtins.print", "builtins.str", "builtins.repr", "builtins.format"}:
        for argument in node.args:
            _to_text(rewrite, argument)
    elif node.args and (names & {"builtins.float", "builtins.int"} or packages == {"math"}):
        if names == {"builtins.float"} or packages == {"math"}:
            _to_number(rewrite, node.args[0])
        else:
            rewrite.numbers.add(node.args[0])
    elif node.args and "builtins.round" in names:
        _to_numpy(rewrite, node.args[0])
    elif (
        getattr(node.func, "attr", "") == "format"
        and receivers
        and all(isinstance(r, Python) for r in receivers)
    ):
        _format_call(rewrite, node)


def _sizes(node: ast.Call, is_method: bool) -> list[ast.expr]:
    """The arguments that are counts or shapes. numpy reads an integer tensor there as it reads an int."""
    found = [keyword.value for keyword in node.keywords if keyword.arg in _SIZE_KEYWORDS]
    name = getattr(node.func, "attr", "")
    if name in ("reshape", "transpose"):
        found += node.args[0 if is_method else 1 :]
    return found + node.args[:1] if name in ("zeros", "ones", "empty", "eye") else found


def _format_call(rewrite: Rewrite, node: ast.Call) -> None:
    text = literal(node.func.value)  # type: ignore[attr-defined]
    fields = _BRACES.findall(text.replace("{{", "").replace("}}", "")) if isinstance(text, str) else []
    numeric: dict[str, bool] = {}
    for place, (name, conversion, spec) in enumerate(fields):
        key = name or str(place)
        numeric[key] = numeric.get(key, True) and len(spec) > 1 and not conversion
    spread = any(isinstance(argument, ast.Starred) for argument in node.args)
    for key, argument in (*enumerate(node.args), *((k.arg, k.value) for k in node.keywords)):
        _formatted(rewrite, argument, not spread and numeric.get(str(key), False))


@rule(ast.FormattedValue, turn=Turn.AROUND)
def tensors_in_f_strings(rewrite: Rewrite, node: ast.FormattedValue) -> None:
    _formatted(rewrite, node.value, node.format_spec is not None and node.conversion == -1)


@rule(ast.BinOp, turn=Turn.AROUND)
def tensors_in_percent_formats(rewrite: Rewrite, node: ast.BinOp) -> None:
    if not isinstance(node.op, ast.Mod) or not all(
        isinstance(k, Python) and k.type == "str" for k in rewrite.value(node.left)
    ):
        return
    text = literal(node.left)
    codes = [code for code in _PERCENT.findall(text) if code != "%"] if isinstance(text, str) else []
    values = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
    aligned = len(codes) == len(values) and not any(isinstance(value, ast.Starred) for value in values)
    for place, value in enumerate(values):
        if aligned and codes[place] not in "sra":
            _formatted(rewrite, value, as_number=True)
        elif (not codes or set(codes) & set("sra")) and (
            value is not node.right or not has(rewrite.value(value), Shape)
        ):
            _to_text(rewrite, value)


@rule(ast.Subscript, turn=Turn.AROUND)
def tensors_as_array_indices(rewrite: Rewrite, node: ast.Subscript) -> None:
    """numpy would read a tensor with one element as a scalar index, and drop the axis."""
    holder = rewrite.value(node.value)
    if has(holder, Array) and not has(holder, Tensor):
        for part in node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]:
            if not isinstance(part, ast.Slice) and _holds_tensor(rewrite, part):
                _to_numpy(rewrite, part)


@rule(ast.Assign, turn=Turn.AROUND)
def tensors_stored_in_arrays(rewrite: Rewrite, node: ast.Assign) -> None:
    (target, *others) = node.targets
    if isinstance(target, ast.Subscript) and not others and is_all(rewrite.value(target.value), Array):
        _to_numpy(rewrite, node.value)
