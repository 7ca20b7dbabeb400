"""Proves that a program cannot tell the target's modules from Keras's layers, or raises an Obstacle."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable

from porter.analysis.classes import forward_name, support_base
from porter.analysis.kinds import Class, SupportObject, only
from porter.rewrite.code import arguments_of, literal
from porter.rewrite.native_layers.arguments import Obstacle, kind_of, located, quoted
from porter.rewrite.native_layers.weights import WeightUses
from porter.rewrite.program import Program
from porter.rewrite.sparse_rows import rows_matter

_GLOBAL_EFFECTS = re.compile(
    r"mixed_precision|dtype_policy|set_floatx|learning_phase|set_image_data_format|\.distribute\."
    r"|in_train_phase|in_test_phase|recompute_grad|vectorized_map|experimental_enable_numpy|enable_numpy_behavior"
)
_SEE_LAYOUTS = re.compile(
    r"Checkpoint|Saver|saved_model|save_model|clone_model|BackupAndRestore|TensorBoard|TFLite"
    r"|Adafactor|Muon|optimizers\.Optimizer$|custom_gradient|SpectralNormalization"
)
_AUTOMATIC_NAME = re.compile(
    r"(dense|dropout|flatten|embedding|activation|re_lu|leaky_re_lu|softmax|layer_normalization|sequential)"
    r"(_\d*|_\{.*|_%d)?(/.*|_input)?"
)
_OPTIMIZER_STATE = {
    "variables",
    "weights",
    "get_weights",
    "set_weights",
    "get_slot",
    "exclude_from_weight_decay",
}
_BY_NAME = ("get_layer", "name", "path")
_MASKS = {"compute_mask", "_keras_mask", "supports_masking"}


def _remembered(find: Callable[[Program], str]) -> Callable[[Program], None]:
    def check(program: Program) -> None:
        if found := program.cached(find):
            raise Obstacle(found)

    return check


def _use_of(program: Program, pattern: re.Pattern[str]) -> str:
    names = (
        reference.row.name if reference.row else reference.name
        for reference in program.facts.references.values()
    )
    return next((f"the program's use of {name}" for name in names if pattern.search(name)), "")


def _makes_layer(program: Program, call: ast.Call) -> bool:
    classes = only(program.facts.value(call.func), Class)
    return (
        kind_of(program, call) not in ("", "Input", "InputLayer")
        or getattr(call.func, "attr", "") == "__init__"
        or any(forward_name(program.facts, kind) == "call" for kind in classes)
    )


def _global_effect(program: Program) -> str:
    if program.facts.dialect.graph:
        return "the TensorFlow 1 graph"
    for node in program.nodes():
        match node:
            case ast.Name("eval" | "exec" | "globals" | "locals" | "vars") if program.facts.call_of(node):
                return f"the program's use of {quoted(node)}"
            case ast.keyword("dtype" | "autocast", value) if "float32" not in ast.unparse(value):
                call = program.facts.parents[node]
                if isinstance(call, ast.Call) and literal(value) is not None and _makes_layer(program, call):
                    return f"a layer's {located(node)}"
            case ast.keyword("by_name"):
                return f"{located(node)}, which may rely on automatic names"
            case ast.Constant(str(text)) if _AUTOMATIC_NAME.fullmatch(text) and _looks_up(program, node):
                return f"the automatic layer name {located(node)}"
    return _use_of(program, _GLOBAL_EFFECTS)


def _looks_up(program: Program, node: ast.Constant) -> bool:
    """Whether a text may be used to find a layer, rather than to name one, an activation or a setting."""
    parent = program.facts.parents[node]
    if isinstance(parent, ast.keyword):
        outer = program.facts.parents[parent]
        return getattr(getattr(outer, "func", None), "attr", "") == "get_layer"
    if isinstance(parent, (ast.Call, ast.Compare)):
        near = ast.walk(parent.func if isinstance(parent, ast.Call) else parent)
        return any(getattr(other, "attr", "") in _BY_NAME for other in near)
    # Kept for later, it is a name only if it is numbered, or if something is looked up by a computed name.
    lookups = (n for n in program.nodes() if getattr(n, "attr", "") in _BY_NAME)
    numbered = re.search(r"_(\d|$|\{|%)", str(node.value))
    return any(numbered or _is_computed_lookup(program, lookup) for lookup in lookups)


def _is_computed_lookup(program: Program, node: ast.AST) -> bool:
    call = program.facts.call_of(node)
    return call is not None and not all(isinstance(given, ast.Constant) for given in arguments_of(call))


def _mask(program: Program) -> str:
    for node in program.nodes():
        masks = isinstance(node, ast.keyword) and node.arg == "mask_zero" and literal(node.value) is not False
        unpacked = kind_of(program, node) == "Embedding" and (
            len(node.args) > 3 or any(keyword.arg is None for keyword in node.keywords)  # type: ignore[attr-defined]
        )
        if masks or unpacked or kind_of(program, node) == "Masking":
            return f"the mask of {located(node)}"
        if getattr(node, "attr", None) in _MASKS or (
            isinstance(node, ast.FunctionDef) and node.name in _MASKS
        ):
            return f"the mask of {located(node)}"
        if isinstance(node, ast.keyword) and node.arg == "mask" and _may_pass_mask_on(program, node):
            return f"the mask of {located(node)}"
    return ""


def _may_pass_mask_on(program: Program, node: ast.keyword) -> bool:
    """A built-in layer that is given a mask hangs it on its output."""
    call = program.facts.parents[node]
    return isinstance(call, ast.Call) and bool(only(program.facts.value(call.func), SupportObject))


def _layout_seer(program: Program) -> str:
    facts = program.facts
    for node in program.nodes():
        if isinstance(node, ast.Attribute) and node.attr == "watched_variables":
            return located(node)
        if isinstance(node, ast.Attribute) and node.attr in _OPTIMIZER_STATE:
            holders = only(facts.value(node.value), SupportObject)
            if getattr(node.value, "attr", "") == "optimizer" or any(
                holder.definition.inherits("OptimizerLogic") for holder in holders
            ):
                return located(node)
        if isinstance(node, ast.Constant) and str(node.value).lower() in ("adafactor", "muon"):
            return f"the optimizer {located(node)}"
        base = support_base(facts, facts.scopes[node]) if isinstance(node, ast.ClassDef) else None
        if base and base.inherits("OptimizerLogic"):
            return f"the optimizer {located(node)}"
    return _use_of(program, _SEE_LAYOUTS)


check_program = _remembered(_global_effect)
check_masks = _remembered(_mask)
_check_layouts = _remembered(_layout_seer)


def check_weights(program: Program, reads: Iterable[ast.expr], in_order: bool = True) -> None:
    """Nothing sees the layout or the names of the weights that `reads` list, or of their gradients.

    Without `in_order`, nothing sees their order either.
    """
    _check_layouts(program)
    uses = WeightUses(program, in_order)
    for read in reads:
        uses.follow(read)
    uses.check_pairs()


def check_rows(program: Program) -> None:
    """An embedding's gradient is sparse in TensorFlow, and dense on the target."""
    trains = program.tapes or any(getattr(n, "attr", "") in ("compile", "minimize") for n in program.nodes())
    if trains and rows_matter(program):
        raise Obstacle("an optimizer or a clipping that treats an embedding's sparse gradient differently")
