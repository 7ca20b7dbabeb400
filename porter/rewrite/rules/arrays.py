"""`x.numpy()` stays a method where the target's own is the same to every use of the array.

TensorFlow's gives a copy, and a numpy scalar for rank 0. torch's shares memory, and both targets give an
array of rank 0.
"""

from __future__ import annotations

import ast

from porter.analysis.kinds import (
    NONE,
    Array,
    Foreign,
    Function,
    Method,
    Op,
    Python,
    Tensor,
    Unknown,
    has,
    is_all,
    only,
)
from porter.analysis.libraries import ARRAY_LIBRARIES, MAKES_NEW_ARRAY
from porter.rewrite.code import method
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule

_IN_PLACE = {
    "sort",
    "fill",
    "resize",
    "put",
    "partition",
    "itemset",
    "setflags",
    "shuffle",
    "copyto",
    "fill_diagonal",
}
_SAME_FOR_RANK_0 = {
    "print",
    "float",
    "int",
    "str",
    "len",
    "abs",
    "zip",
    "enumerate",
    "list",
    "tuple",
    "sum",
    "format",
}
_READING_LIBRARIES = ("numpy", "matplotlib", "pylab", "seaborn", "sklearn")
_READERS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.FormattedValue, ast.Expr, ast.If, ast.While, ast.Assert)
_CARRIERS = (
    ast.Assign,
    ast.Return,
    ast.Tuple,
    ast.List,
    ast.ListComp,
    ast.GeneratorExp,
    ast.IfExp,
    ast.Starred,
)


@rule(ast.Call)
def numpy_method(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if getattr(node.func, "attr", "") != "numpy" or node.args or node.keywords or rewrite.facts.dialect.graph:
        return None
    receiver = node.func.value  # type: ignore[attr-defined]
    return _as_method(rewrite, node, receiver) or _through_support(rewrite, receiver)


@rule(ast.Call)
def backend_value(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """`K.get_value(x)` is `x.numpy()`, if `x` is an eager tensor."""
    row = rewrite.facts.row(node)
    if row is None or row.name != "tf.keras.backend.get_value" or len(node.args) != 1 or node.keywords:
        return None
    (subject,) = node.args
    kinds = rewrite.value(subject)
    if rewrite.facts.dialect.graph or not all(
        isinstance(k, Tensor) and not (k.node or k.nest) for k in kinds
    ):
        return None
    made = _as_method(rewrite, node, subject)
    rewrite.converted += made is not None
    return made


def _as_method(rewrite: Rewrite, node: ast.Call, receiver: ast.expr) -> ast.expr | None:
    kinds = rewrite.value(receiver) - NONE or NONE
    if not all(isinstance(kind, Tensor) and "bfloat" not in kind.dtype for kind in kinds):
        return None
    typed = all(tensor.dtype for tensor in only(kinds, Tensor))
    if typed and getattr(rewrite.parent(node), "attr", "") in ("item", "tolist"):
        return receiver
    if node in rewrite.numbers:
        return method(receiver, "item")
    uses = rewrite.program.array_uses.get(node, [])
    if rewrite.program.mixes_precision or not all(_only_reads(rewrite, use) for use in uses):
        return None
    made = numpy_of(rewrite, receiver)
    follows_updates = any(t.variable or t.view for t in only(kinds, Tensor)) and rewrite.target == "torch"
    outlives = any(isinstance(use, ast.Name) or isinstance(rewrite.parent(use), _CARRIERS) for use in uses)
    return method(made, "copy") if follows_updates and outlives else made


def numpy_of(rewrite: Rewrite, tensor: ast.expr) -> ast.expr:
    return rewrite.per_target("x.numpy(force=True)", "x.numpy()", x=tensor)


def reads_at_once(rewrite: Rewrite, call: ast.Call, argument: ast.expr) -> bool:
    """Whether a library's function only reads a tensor's memory, and is done with it when it returns."""
    kinds, callee = rewrite.value(argument), rewrite.value(call.func)
    if rewrite.program.mixes_precision or getattr(rewrite.parent(argument), "arg", "") == "out":
        return False
    if not all(isinstance(k, Tensor) and k.dtype and not (k.nest or k.node) for k in kinds):
        return False
    changes = any(tensor.variable or tensor.view for tensor in only(kinds, Tensor))
    for kind in callee:
        if not isinstance(kind, Foreign) or kind.package not in (
            ("numpy",) if changes else _READING_LIBRARIES
        ):
            return False
        name = kind.name.rpartition(".")[2]
        if name in _IN_PLACE or (kind.package == "numpy" and name not in MAKES_NEW_ARRAY):
            return False
    return not any(keyword.arg == "copy" for keyword in call.keywords)


def _through_support(rewrite: Rewrite, receiver: ast.expr) -> ast.expr | None:
    ours = has(rewrite.value(receiver), Tensor, Unknown, Array, Python)
    return rewrite.ps("tensors.numpy", receiver) if ours else None


def _only_reads(rewrite: Rewrite, use: ast.AST) -> bool:
    """Whether this use neither writes to the array nor tells a scalar from an array of rank 0."""
    parent = rewrite.parent(use)
    if isinstance(parent, (ast.keyword, ast.Starred)):
        if getattr(parent, "arg", "") == "out":
            return False
        parent = rewrite.parent(parent)
    direct = has(rewrite.value(use), Array)
    if isinstance(parent, ast.AugAssign):
        return parent.value is use
    if isinstance(parent, ast.Subscript):
        return parent.value is use and (isinstance(parent.ctx, ast.Load) or not direct)
    if isinstance(parent, ast.Attribute):
        return not direct or parent.attr not in _IN_PLACE
    if isinstance(parent, ast.Call):
        return _call_only_reads(rewrite, parent, direct)
    if isinstance(parent, (ast.For, ast.comprehension)) or isinstance(getattr(use, "ctx", None), ast.Store):
        return True
    formats = isinstance(parent, ast.FormattedValue) or isinstance(getattr(parent, "op", None), ast.Mod)
    return isinstance(parent, _READERS + _CARRIERS) and (direct or not formats or isinstance(use, ast.Tuple))


def _call_only_reads(rewrite: Rewrite, call: ast.Call, direct: bool) -> bool:
    callee = rewrite.value(call.func)
    if is_all(callee, Function, Op):
        return True  # the uses inside the user's function are looked at themselves
    if is_all(callee, Method):
        return all(
            kind.name in ("append", "extend") or (direct and kind.name != "add")
            for kind in only(callee, Method)
        )
    if not is_all(callee, Foreign):
        return False
    for kind in only(callee, Foreign):
        name = kind.name.rpartition(".")[2]
        if kind.package == "builtins":
            if name not in _SAME_FOR_RANK_0 or (name in ("print", "str", "format") and not direct):
                return False
        elif kind.package not in ARRAY_LIBRARIES - {"pandas", "csv", "wandb"} or name in _IN_PLACE:
            return False
    return True
