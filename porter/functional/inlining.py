"""The layers that a class writes as plain expressions: inputs, lambdas and merges."""

from __future__ import annotations

import ast

from porter.analysis.constants import written_values
from porter.analysis.facts import Facts
from porter.analysis.kinds import Container, Function, Op, Shape, Tuple, is_all, is_number, only
from porter.analysis.scopes import parameters
from porter.functional.model import Layer, Network, Step, Tensor, tensors_of
from porter.functional.ranks import passes_axes_on, refuses_extra_axis
from porter.lift.errors import Refusal, shown
from porter.rewrite.code import literal

OPERATORS = {"Add": " + ", "Subtract": " - ", "Multiply": " * "}
_OF_AN_INPUT = {"shape", "batch_size", "batch_shape", "name", "dtype"}
_INPUT_DTYPES = {"float32", "int32", "int64", "bool"}


def has_masks(facts: Facts) -> bool:
    words = ("mask_zero", "Masking", "compute_mask", "_keras_mask", "mask=", "load_model")
    return any(word in module.file.text for module in facts.modules.values() for word in words)


def _has_other_floats(facts: Facts) -> bool:
    """A layer casts floats to its own width, which an expression does not."""
    for node, reference in facts.references.items():
        call = facts.call_of(node)
        if reference.name.endswith(("float16", "float64", "half", "double")):
            return True
        if call and any(
            str(getattr(n, "value", "")).startswith(("float16", "float64")) for n in ast.walk(call)
        ):
            return True
    return False


def merged(step: Step) -> ast.expr | None:
    """The first argument of a merge layer's call, or of a merge function."""
    assert isinstance(step.node, ast.Call) and step.layer
    return step.layer.arguments.get("inputs") if step.layer.code is step.node else step.node.args[0]


def is_inlined(facts: Facts, step: Step) -> bool:
    layer, call = step.layer, step.node
    assert layer and isinstance(call, ast.Call)
    if layer.kind not in ("Lambda", "Concatenate", *OPERATORS) or facts.cached(_has_other_floats):
        return False
    if layer.code is not call and (call.keywords or len(call.args) != 1 or not facts.row(layer.code)):
        return False
    given = set(layer.arguments) - {"name", "inputs"}
    if layer.kind == "Lambda":
        return given <= {"function", "output_shape"} and _is_plain_function(
            facts, layer.arguments["function"]
        )
    if has_masks(facts):  # a merge layer merges them too
        return False
    if facts.dialect.keras3 and not all(_may_be_float(facts, tensor) for tensor in step.before):
        return False  # Keras 3 promotes integers there
    if layer.kind == "Concatenate":
        return given <= {"axis"}
    # Keras gives an input of lower rank new axes after the first, not before it.
    ranks, operands = {tensor.rank for tensor in step.before}, merged(step)
    is_listed = isinstance(operands, (ast.List, ast.Tuple)) and len(operands.elts) == len(step.before) > 1
    return not given and is_listed and len(ranks) == 1 and None not in ranks


def _may_be_float(facts: Facts, tensor: Tensor) -> bool:
    step = tensor.step
    if step.layer and step.is_input:
        return declared_dtype(facts, step.layer) == "float32"
    dtypes = [getattr(kind, "dtype", "") for kind in facts.value(step.node)]
    return not any("int" in dtype or dtype == "bool" for dtype in map(str, dtypes))


def _is_plain_function(facts: Facts, node: ast.expr) -> bool:
    kinds = facts.value(node)
    names = {p.arg for f in only(kinds, Function) for p in parameters(f.scope.node.args)}  # type: ignore[attr-defined]
    names |= {n for op in only(kinds, Op) for n in getattr(facts.signature(op.row), "parameters", ())}
    is_written = isinstance(node, (ast.Lambda, ast.Name, ast.Attribute))
    return is_written and is_all(kinds, Function, Op) and not names & {"mask", "training"}


def _shape(layer: Layer) -> ast.expr:
    shape = layer.arguments.get("shape") or layer.arguments.get("batch_shape")
    if shape is None or not set(layer.arguments) <= _OF_AN_INPUT:
        raise Refusal(layer.code, f"the arguments of {shown(layer.code)}")
    return shape


def _sizes(shape: ast.expr) -> list[ast.expr] | None:
    is_written = isinstance(shape, (ast.Tuple, ast.List))
    return shape.elts if is_written and not any(isinstance(s, ast.Starred) for s in shape.elts) else None  # type: ignore[attr-defined]


def declared_rank(layer: Layer) -> int | None:
    sizes = _sizes(_shape(layer))
    return None if sizes is None else len(sizes) + ("shape" in layer.arguments)


def declared_sizes(facts: Facts, layer: Layer) -> list[ast.expr]:
    """The sizes of an input, the batch's first. A starred one stands for several."""
    shape = _shape(layer)
    sizes = shape.elts if isinstance(shape, (ast.Tuple, ast.List)) else [shape]
    if sizes == [shape] and not is_number(facts.value(shape), ("int",)):
        if not is_all(facts.value(shape), Tuple, Container, Shape):
            raise Refusal(shape, f"the shape {shown(shape)}, which is not proved to be a sequence")
        sizes = [ast.Starred(shape)]
    if not sizes:
        raise Refusal(shape, "an input of scalars")
    return (
        [layer.arguments.get("batch_size", ast.Constant(None)), *sizes]
        if "shape" in layer.arguments
        else sizes
    )


def are_numbers(facts: Facts, sizes: list[ast.expr]) -> bool:
    """Whether each size is an integer, or a written None that has no starred sizes before it."""
    if any(isinstance(size, ast.Starred) for size in sizes):
        return len(sizes) == 1 and is_number(facts.leaves(sizes[0].value), ("int", "setting"))  # type: ignore[attr-defined]
    return all(literal(size) is None or is_number(facts.value(size), ("int", "setting")) for size in sizes)


def declared_dtype(facts: Facts, layer: Layer) -> str:
    given = layer.arguments.get("dtype", ast.Constant("float32"))
    name = literal(given) if isinstance(given, ast.Constant) else ast.unparse(given).rpartition(".")[2]
    if name not in _INPUT_DTYPES or isinstance(given, ast.Name):
        raise Refusal(given, f"an input of dtype {shown(given)}")
    return name


def _readers(network: Network, tensor: Tensor) -> list[Step]:
    return [step for step in network.steps if tensor in step.before]


def needs_cast(facts: Facts, network: Network, tensor: Tensor) -> bool:
    """Keras casts data to the input's dtype. An embedding and an inner model do so again."""
    assert tensor.step.layer
    is_float = declared_dtype(facts, tensor.step.layer) == "float32"
    kinds = {step.kept.kind if step.kept else "" for step in _readers(network, tensor)}
    return tensor in tensors_of(network.outputs) or not kinds <= {
        "Embedding",
        "Model" if is_float else "Embedding",
    }


def needs_reshape(facts: Facts, network: Network, tensor: Tensor) -> bool:
    """Keras adds or drops a last axis of size 1 to fit data to the input's shape."""
    assert tensor.step.layer
    *others, last = declared_sizes(facts, tensor.step.layer)
    if network.is_fed:  # the model does so itself, and only the size of a native layer's input needs proof
        return len(others) == 1 and literal(last) == 1 and not has_masks(facts)
    return _is_one(facts, last) or not _refuses_extra_axis(network, tensor, is_last=True)


def _is_one(facts: Facts, last: ast.expr) -> bool:
    options = written_values(facts, last.value if isinstance(last, ast.Starred) else last)
    options = [o.elts[-1] if isinstance(o, (ast.Tuple, ast.List)) and o.elts else o for o in options]
    return any(literal(size) == 1 for option in options for size in written_values(facts, option))


def _refuses_extra_axis(network: Network, tensor: Tensor, is_last: bool) -> bool:
    """One layer that raises is enough. An extra axis that only goes unnoticed must do so in all."""
    verdicts = []
    for step in _readers(network, tensor):
        layer = step.layer
        if layer and passes_axes_on(layer):
            results = {t for s in network.steps for t in s.before if t.step is step}
            still_last = is_last and layer.kind != "Embedding"
            verdicts.append(any(_refuses_extra_axis(network, t, still_last) for t in results))
        elif layer and refuses_extra_axis(layer, is_last):
            if layer.kind not in ("Flatten", "Reshape", "Model"):
                return True
            verdicts.append(True)
        else:
            verdicts.append(False)
    return bool(verdicts) and all(verdicts)
