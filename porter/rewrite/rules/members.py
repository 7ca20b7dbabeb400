"""The attributes and methods of tensors, shapes, dtypes and support objects."""

from __future__ import annotations

import ast

from porter.analysis.kinds import (
    NONE,
    Array,
    DType,
    Instance,
    Op,
    Python,
    Shape,
    SupportMethod,
    SupportObject,
    Tensor,
    Unknown,
    has,
    is_all,
    only,
)
from porter.analysis.support_code import method_signature
from porter.rewrite import conversions
from porter.rewrite.code import method
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import Turn, rule
from porter.tables.signatures import BindingError

_SAME_ON_TARGETS = {"shape", "dtype", "ndim", "device"}
_OF_DTYPE = {
    "name": "ps.dtypes.name_of_dtype(x)",
    "as_numpy_dtype": "ps.dtypes.numpy_dtype(x)",
    "is_floating": "ps.dtypes.is_floating(x)",
    "is_integer": "ps.dtypes.is_integer(x)",
    "is_complex": "ps.dtypes.is_complex(x)",
    "is_bool": "x == xp.bool",
    "base_dtype": "x",
    "max": "ps.dtypes.dtype_limits(x).max",
    "min": "ps.dtypes.dtype_limits(x).min",
    "size": "np.dtype(ps.dtypes.numpy_dtype(x)).itemsize",
}


@rule(ast.Call)
def tensor_method(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if not isinstance(node.func, ast.Attribute) or node.func in rewrite.facts.references:
        return None
    receiver, name = node.func.value, node.func.attr
    kinds = rewrite.value(receiver)
    if name == "as_list" and _is_plain_shape(rewrite, receiver):
        outer = getattr(rewrite.parent(node), "func", None)
        is_listed = getattr(outer, "id", "") in {"tuple", "list"} - rewrite.bound_names
        return receiver if is_listed else rewrite.code("list(x)", x=receiver)
    real = has(kinds, Tensor, Unknown) and conversions.may_hold_tensor(rewrite, receiver)
    if name in rewrite.facts.methods and has(kinds, Instance, Unknown):
        return None
    if name == "get_shape" and (real or has(kinds, Array)):
        return ast.Attribute(receiver, "shape")
    if real and name == "set_shape" and node.args:
        return rewrite.ps("shaping.ensure_shape", receiver, node.args[0])
    if real and (name == "read_value" or (name == "value" and has(kinds, Tensor))) and not node.args:
        return method(receiver, "clone")
    return None


def _is_plain_shape(rewrite: Rewrite, node: ast.expr) -> bool:
    """Whether a value may be a shape of the target, which lacks TensorShape's methods."""
    kinds = rewrite.value(node)
    return any(not shape.static for shape in only(kinds, Shape)) or (
        has(kinds, Unknown) and not rewrite.facts.dialect.graph
    )


@rule(ast.Attribute)
def attribute(rewrite: Rewrite, node: ast.Attribute) -> ast.expr | None:
    if node in rewrite.facts.references or not isinstance(node.ctx, ast.Load):
        return None
    kinds, name = rewrite.value(node.value), node.attr
    if name == "value" and not rewrite.facts.call_of(node) and _is_dimension(rewrite, node.value):
        return (
            rewrite.ps("plain.shapes.dimension_value", node.value)
            if conversions.is_node(rewrite, node)
            else node.value
        )
    if any(dtype.native for dtype in only(kinds, DType)) or (
        has(kinds, Unknown) and getattr(node.value, "attr", "") == "dtype"
    ):
        if name in _OF_DTYPE:
            return rewrite.code(_OF_DTYPE[name], x=node.value)
        if has(kinds, DType):
            rewrite.todo(
                node, f"tf.DType.{name}", f"a dtype's `{name}` is not ported; compare dtypes instead"
            )
    elif any(not shape.static for shape in only(kinds, Shape)):
        if name in ("rank", "ndims"):
            return rewrite.code("len(x)", x=node.value)
        if name not in ("index", "count"):
            rewrite.wrap_in(node.value, "plain.shapes.TensorShape")
    elif has(kinds, Tensor) and conversions.may_hold_tensor(rewrite, node.value):
        return _of_tensor(rewrite, node)
    elif (
        has(kinds, Unknown)
        and name == "name"
        and not rewrite.facts.dialect.graph
        and _may_be_variable(rewrite, node.value)
    ):
        return rewrite.ps("variables.name_of", node.value)
    return None


def _may_be_variable(rewrite: Rewrite, node: ast.expr) -> bool:
    """torch answers None for a tensor's name, so an unknown value must not be asked directly."""
    weights = ("variables", "weights", "kernel", "bias", "gamma", "beta", "embeddings")
    return any(isinstance(n, ast.Attribute) and n.attr.endswith(weights) for n in rewrite.file.nodes)


def _is_dimension(rewrite: Rewrite, node: ast.expr) -> bool:
    kinds = rewrite.value(node)
    return Python("int") in kinds and is_all(kinds, Python, Shape)


def _of_tensor(rewrite: Rewrite, node: ast.Attribute) -> ast.expr | None:
    kinds, name = rewrite.value(node.value), node.attr
    if name in ("name", "path", "trainable"):
        return rewrite.ps(
            "variables.is_trainable" if name == "trainable" else "variables.name_of", node.value
        )
    plain = all(
        isinstance(kind, Tensor) and not (kind.nest or kind.gradient or kind.node) for kind in kinds - NONE
    )
    if name == "value" and plain:  # Keras 3
        return node.value
    if plain and name not in _SAME_ON_TARGETS and not name.startswith("_"):
        rewrite.todo(
            node, f"tf.Tensor.{name}", f"a tensor's `{name}` is not ported; rewrite this for {rewrite.target}"
        )
        return rewrite.ps("plain.marks.Unported", ast.Constant(f"tf.Tensor.{name}"))
    return None


@rule(ast.Compare, ast.BinOp, turn=Turn.AROUND)
def shape_as_sequence(rewrite: Rewrite, node: ast.Compare | ast.BinOp) -> None:
    """A TensorShape equals, and adds to, both lists and tuples."""
    op, right = (node.op, node.right) if isinstance(node, ast.BinOp) else (node.ops[0], node.comparators[0])
    if not isinstance(op, (ast.Eq, ast.NotEq, ast.Add)):
        return
    for shape, other in ((node.left, right), (right, node.left)):
        if not _is_tensor_shape(rewrite, shape) or is_all(rewrite.value(other), Shape):
            continue
        if isinstance(other, (ast.List, ast.Tuple)) and not isinstance(op, ast.Add):
            if isinstance(other, ast.List):
                rewrite.wrap(shape, lambda inner: rewrite.code("list(x)", x=inner))
        elif not isinstance(other, ast.Tuple):
            rewrite.wrap_in(shape, "plain.shapes.TensorShape")


def _is_tensor_shape(rewrite: Rewrite, node: ast.expr) -> bool:
    return any(shape.of_tensor and not shape.static for shape in only(rewrite.value(node), Shape))


@rule(ast.Subscript)
def shape_entry(rewrite: Rewrite, node: ast.Subscript) -> ast.expr | None:
    row = rewrite.facts.row(node.value) if isinstance(node.value, ast.Call) else None
    if row is None or row.name != "tf.shape" or not is_all(rewrite.value(node), Python):
        return None
    rewrite.converted += 1
    return rewrite.code("x.shape[i]", x=node.value.args[0], i=node.slice)  # type: ignore[attr-defined]


@rule(ast.Attribute, turn=Turn.AROUND)
def missing_member(rewrite: Rewrite, node: ast.Attribute) -> None:
    kinds = rewrite.value(node.value) - NONE
    if (
        node in rewrite.facts.references
        or not isinstance(node.ctx, ast.Load)
        or not is_all(kinds, SupportObject, Op)
    ):
        return
    found = [k.definition if isinstance(k, SupportObject) else rewrite.facts.support(k.row) for k in kinds]  # type: ignore[attr-defined]
    classes = [definition for definition in found if definition and isinstance(definition.node, ast.ClassDef)]
    if not classes or node.attr.startswith("__") or node.attr in rewrite.program.assigned_attributes:
        return
    if any(isinstance(kind, SupportObject) and not kind.exact for kind in kinds):
        return  # it may be of a subclass
    if not any(c.is_open or node.attr in c.members() or node.attr == "call" for c in classes):
        name = f"{min(c.name for c in classes)}.{node.attr}"
        rewrite.todo(node, name, f"{name} is not ported; rewrite this for {rewrite.target}")


@rule(ast.Call, turn=Turn.AROUND)
def unknown_argument(rewrite: Rewrite, node: ast.Call) -> None:
    kinds = rewrite.value(node.func)
    name = getattr(node.func, "attr", "call")
    if not is_all(kinds, SupportMethod) or name in ("__init__", "call", "__call__"):
        return
    errors = []
    for kind in only(kinds, SupportMethod):
        try:
            method_signature(kind).bind(node)
            return
        except BindingError as error:
            errors.append((f"{kind.member.owner.name}.{name}", str(error)))
    name, problem = min(errors)
    rewrite.todo(node, name, f"{name} {problem}; rewrite this call for {rewrite.target}")
