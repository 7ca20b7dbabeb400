"""Calls whose native spelling depends on what stands around them, or on a literal's layout."""

from __future__ import annotations

import ast

from porter.analysis.kinds import Tensor, is_number, only
from porter.rewrite import conversions
from porter.rewrite.code import arguments_of, call, is_simple, literal
from porter.rewrite.context import Rewrite
from porter.rewrite.rules import rule
from porter.tables.signatures import BindingError

_REDUCTIONS = {"tf.math.reduce_mean": None, "tf.math.reduce_sum": ast.Constant("sum")}


def _bound(rewrite: Rewrite, node: ast.AST, *names: str) -> dict[str, ast.expr]:
    """The arguments of an eager call of one of these rows. Empty for anything else."""
    row = rewrite.facts.row(node)
    if not (isinstance(node, ast.Call) and row and row.name in names):
        return {}
    signature = rewrite.facts.signature(row)
    if signature is None or any(conversions.is_node(rewrite, given) for given in arguments_of(node)):
        return {}
    try:
        binding = signature.bind(node, row.renamed)
    except BindingError:
        return {}
    return {} if binding.unpacks else {name: given for name, given in binding.named.items() if name != "name"}


def _is_plain_tensor(rewrite: Rewrite, node: ast.expr) -> bool:
    """A tensor of the target's own: a known dtype rules out strings, and `nest` sparse tensors."""
    tensors = only(rewrite.value(node), Tensor)
    return conversions.is_tensor(rewrite, node) and all(
        (tensor.dtype or tensor.variable) and not tensor.nest for tensor in tensors
    )


@rule(ast.Call)
def size_as_number(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """`int(tf.size(x))` needs no tensor in between."""
    if getattr(node.func, "id", "") != "int" or "int" in rewrite.bound_names or len(node.args) != 1:
        return None
    given = _bound(rewrite, node.args[0], "tf.size")
    if given.keys() != {"input"} or not _is_plain_tensor(rewrite, given["input"]):
        return None
    rewrite.converted += 1
    return rewrite.per_target("x.numel()", "int(x.size)", x=given["input"])


@rule(ast.Call)
def eager_static_value(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if not (given := _bound(rewrite, node, "tf.compat.v1.get_static_value")):
        return None
    rewrite.converted += 1
    return rewrite.ps("creation.static_value", given["tensor"])


@rule(ast.Call)
def reduced_cross_entropy(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """Paddle's own stops at a loss of 64, so this is for torch alone."""
    row = rewrite.facts.row(node)
    outer = _bound(rewrite, node, *_REDUCTIONS) if rewrite.target == "torch" else {}
    if not row or outer.keys() != {"input_tensor"}:
        return None
    given = _bound(rewrite, outer["input_tensor"], "tf.nn.sparse_softmax_cross_entropy_with_logits")
    if given.keys() != {"labels", "logits"} or not is_simple(logits := given["logits"]):
        return None
    labels = conversions.as_tensor(rewrite, given["labels"])
    if not conversions.is_tensor(rewrite, logits):
        return None
    rewrite.converted += 2
    # torch wants the classes on the second axis, whatever the rank.
    rows = rewrite.code("x.reshape(-1, x.shape[-1])", x=logits)
    is_long = conversions.dtype_of(rewrite, given["labels"]) == "int64"
    flat = rewrite.code("x.flatten()" if is_long else "x.flatten().long()", x=labels)
    return call(rewrite.code("F.cross_entropy"), rows, flat, reduction=_REDUCTIONS[row.name])


@rule(ast.Call)
def constant_padding(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """The targets take the pairs as one flat list: Paddle from the first axis, and torch from the last."""
    given = _bound(rewrite, node, "tf.pad", "tf.compat.v1.pad")
    if not given or str(literal(given.get("mode", ast.Constant("CONSTANT")))).upper() != "CONSTANT":
        return None
    pairs, fill = _pairs(rewrite, given["paddings"]), given.get("constant_values")
    if not pairs or not _is_plain_tensor(rewrite, subject := given["tensor"]):
        return None
    dtypes = {tensor.dtype for tensor in only(rewrite.value(subject), Tensor)}
    # The fill goes through a float, which on Paddle has 32 bits.
    if fill and not (
        type(literal(fill)) in (int, float) and (dtypes == {"float32"} or literal(fill) in (-1, 0, 1))
    ):
        return None
    if rewrite.target == "torch":
        pairs.reverse()
        while len(pairs) > 1 and [*map(literal, pairs[-1])] == [0, 0]:
            pairs.pop()
    elif rewrite.program.orders.higher or not dtypes <= {"float", "float32", "float64", "int32", "int64"}:
        return None
    rewrite.converted += 1
    return call(
        rewrite.code("F.pad"), subject, ast.List([size for pair in pairs for size in pair]), value=fill
    )


def _pairs(rewrite: Rewrite, node: ast.expr) -> list[list[ast.expr]]:
    """The paddings, if they are written out as pairs of Python ints."""
    pairs = [getattr(pair, "elts", []) for pair in getattr(node, "elts", [])]
    sizes = [size for pair in pairs for size in pair]
    calls = (inner for size in sizes for inner in ast.walk(size) if isinstance(inner, ast.Call))
    plain = all(is_number(rewrite.value(size), ("int",)) for size in sizes) and not any(calls)
    return pairs if plain and all(len(pair) == 2 for pair in pairs) else []
