"""Spells the conversion of a value to what a native call takes, as plainly as the analysis allows."""

from __future__ import annotations

import ast

from porter.analysis.dtypes import exact_dtype, named_dtypes, natural_dtypes
from porter.analysis.kinds import (
    DTYPES,
    NONE,
    UNKNOWN,
    Array,
    Container,
    DType,
    Python,
    Shape,
    Tensor,
    Tuple,
    Value,
    has,
    is_all,
    is_number,
    may_be_tensor,
    only,
)
from porter.rewrite.code import call, is_simple
from porter.rewrite.context import Rewrite

NARROW = ("int8", "uint8", "int16")
_KERAS_SETTINGS: dict[str, str | float] = {"floatx": "float32", "epsilon": 1e-7}


def is_tensor(rewrite: Rewrite, node: ast.AST) -> bool:
    return is_all(rewrite.value(node), Tensor)


def may_hold_tensor(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether a real tensor may be anywhere in a value. In graph code, the unknown is a node or an array."""
    leaves = rewrite.facts.leaves(node)
    return may_be_tensor(leaves - UNKNOWN if rewrite.facts.dialect.graph else leaves)


def is_node(rewrite: Rewrite, node: ast.AST) -> bool:
    return rewrite.facts.dialect.graph or any(t.node for t in only(rewrite.facts.leaves(node), Tensor))


def is_tensor_list(rewrite: Rewrite, node: ast.AST) -> bool:
    value = rewrite.value(node) - NONE
    sequences = all(isinstance(k, Tuple) or (isinstance(k, Container) and k.type == "list") for k in value)
    return bool(value) and sequences and all(is_all(rewrite.facts.heap.contents(k), Tensor) for k in value)


def may_be_sparse(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether a value may be a gradient that TensorFlow would hold as IndexedSlices."""
    leaves = rewrite.facts.leaves(node)
    plain = is_all(leaves, Tensor, Array, Python) and not any(
        tensor.gradient or (tensor.node and tensor.nest) for tensor in only(leaves, Tensor)
    )
    return not plain and rewrite.program.has_sparse_gradients


def dtype_of(rewrite: Rewrite, node: ast.AST) -> str | None:
    return exact_dtype(natural_dtypes(rewrite.facts.heap, rewrite.value(node)))


def dtype_code(rewrite: Rewrite, name: str) -> ast.expr:
    return rewrite.code(f"xp.{name}")


def dtype_beside(rewrite: Rewrite, tensor: ast.expr) -> str | ast.expr | None:
    """The dtype that a tensor gives to the other operands, if that can be written down."""
    return dtype_of(rewrite, tensor) or (ast.Attribute(tensor, "dtype") if is_simple(tensor) else None)


def as_dtype(rewrite: Rewrite, node: ast.expr) -> ast.expr:
    value = rewrite.value(node)
    if all(isinstance(kind, DType) and kind.native for kind in value - NONE):
        return node
    # TensorFlow's "float" is not numpy's.
    name = "float32" if getattr(node, "value", None) == "float" else named_dtype(rewrite, node)
    return dtype_code(rewrite, name) if name else rewrite.ps("dtypes.as_dtype", node)


def fixed_setting(rewrite: Rewrite, node: ast.expr) -> str | float | None:
    """What `floatx()` or `epsilon()` gives, if the program never sets it."""
    row = rewrite.facts.row(node) if isinstance(node, ast.Call) else None
    name = row.name.removeprefix("tf.keras.backend.") if row else ""
    value = _KERAS_SETTINGS.get(name)
    return None if value is None or rewrite.program.uses(f"set_{name}") else value


def named_dtype(rewrite: Rewrite, node: ast.expr) -> str | None:
    """The dtype that a literal such as "float32" or np.float32 names."""
    if isinstance(setting := fixed_setting(rewrite, node), str):
        return setting
    written = isinstance(node, ast.Constant) or (isinstance(node, ast.Attribute) and node.attr in DTYPES)
    return exact_dtype(named_dtypes(rewrite.value(node))) if written else None


def as_tensor(rewrite: Rewrite, node: ast.expr, dtype: str | ast.expr | None = None) -> ast.expr:
    """Convert as TensorFlow does. `dtype` is a dtype's name, or code that gives one of the target's."""
    if is_tensor(rewrite, node):
        return node
    if is_tensor_list(rewrite, node):
        return rewrite.code("xp.stack(x)", x=node)
    value, leaves, own = rewrite.value(node), rewrite.facts.leaves(node), dtype_of(rewrite, node)
    if is_all(value, Array) and not value & NONE:
        numeric = dtype is not None or "" not in natural_dtypes(rewrite.facts.heap, value)
        native = numeric and not (rewrite.target == "torch" and rewrite.program.reverses_arrays)
        dtype = None if dtype == own else dtype
    elif is_number(leaves, ("int", "float", "bool")) and (
        dtype or own and not (own == "int32" and _may_exceed_int32(node))
    ):
        # TensorFlow wraps an int that a narrow dtype cannot hold, and torch refuses it.
        native = not _has_iterator(value) and not (dtype in NARROW and not _fits_int8(node))
        dtype = dtype or own
        dtype = None if dtype == own and own in ("float32", "bool") and native else dtype
    else:
        native = False
    code = dtype_code(rewrite, dtype) if isinstance(dtype, str) else dtype
    if native:
        return call(rewrite.per_target("torch.tensor", "paddle.to_tensor"), node, dtype=code)
    return rewrite.ps("tensors.tensor", node, *([code] if code else []))


def _fits_int8(node: ast.expr) -> bool:
    parts = list(ast.walk(node))
    numbers = [part.value for part in parts if isinstance(part, ast.Constant)]
    written = all(isinstance(part, (ast.Constant, ast.List, ast.Tuple, ast.Load)) for part in parts)
    return written and all(number < 128 for number in numbers)  # type: ignore[operator]


def is_narrow(rewrite: Rewrite, node: ast.AST) -> bool:
    """Whether a value may have an integer dtype on which Paddle lacks most arithmetic."""
    return any(tensor.dtype in NARROW for tensor in only(rewrite.value(node), Tensor))


def _may_exceed_int32(node: ast.expr) -> bool:
    """TensorFlow makes int64 of an int that int32 cannot hold."""
    return any(
        isinstance(n, (ast.Pow, ast.LShift))
        or (isinstance(n, ast.Constant) and isinstance(n.value, int) and n.value >= 2**31)
        for n in ast.walk(node)
    )


def is_int_sequence(rewrite: Rewrite, node: ast.expr) -> bool:
    if isinstance(node, (ast.List, ast.Tuple)):
        return True  # both targets take numpy ints and tensors of rank 0 among the items
    value = rewrite.value(node) - NONE
    if not value or not is_all(value, Shape, Container, Tuple) or _has_iterator(value):
        return False
    return all(isinstance(kind, (Shape, Python)) for kind in rewrite.facts.heap.leaves(value))


def _has_iterator(value: Value) -> bool:
    return any(kind.type != "list" for kind in only(value, Container))


def as_ints(rewrite: Rewrite, node: ast.expr, sequence: bool = False) -> ast.expr:
    """Convert to a Python int or a sequence of them. With `sequence`, always the latter."""
    value = rewrite.value(node)
    if is_int_sequence(rewrite, node):
        nested = isinstance(node, (ast.List, ast.Tuple)) and has(rewrite.facts.leaves(node), Array)
        return rewrite.ps("tensors.ints", node) if nested and rewrite.target == "paddle" else node
    if is_number(value, ("int",)):
        return ast.List([node]) if sequence else node
    if is_all(value, Python) and not sequence or value == NONE:
        return node
    whole, part = node, None
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice) and node.slice.step is None:
        whole, part = node.value, node.slice
    row = rewrite.facts.row(whole) if isinstance(whole, ast.Call) else None
    if row and row.name == "tf.shape" and isinstance(whole, ast.Call) and len(whole.args) == 1:
        (subject,) = whole.args
        if is_all(rewrite.value(subject), Tensor, Array) and not is_node(rewrite, subject):
            rewrite.converted += 1
            shape = ast.Attribute(subject, "shape")
            return ast.Subscript(shape, part) if part else shape
    return rewrite.ps("tensors.int_list" if sequence else "tensors.ints", node)
