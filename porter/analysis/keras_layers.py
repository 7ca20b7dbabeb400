"""What Keras's built-in layers give and hold."""

from __future__ import annotations

import ast

from porter.analysis.dtypes import named_dtypes, natural_dtypes
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    BOOL,
    NONE,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Kind,
    SupportObject,
    Tensor,
    Unknown,
    Value,
    has,
    one,
    only,
    union,
)
from porter.analysis.scopes import Scope
from porter.bundle.catalog import Definition

_COMPUTE_IN_FLOATS = (
    *("Dense", "EinsumDense", "Embedding", "Conv", "ConvTranspose", "DepthwiseConv", "SeparableConv"),
    *("BatchNormalization", "LayerNormalization", "GroupNormalization", "RMSNormalization"),
    *("MultiHeadAttention", "BuiltinRNN", "PReLU"),
)
_KEEP_FLOATS = (
    *("Flatten", "Reshape", "Permute", "RepeatVector", "ZeroPadding", "Cropping", "UpSampling"),
    *("MaxPooling", "AveragePooling", "GlobalMaxPooling", "GlobalAveragePooling", "Merge", "Concatenate"),
    *("Dropout", "SpatialDropout", "GaussianNoise", "Activation", "ReLU", "LeakyReLU", "ELU", "Softmax"),
)
_WEIGHTS = {"kernel", "recurrent_kernel", "embeddings", "moving_mean", "moving_variance"}
_OPTIONAL_WEIGHTS = {"bias", "gamma", "beta"}
WEIGHT_NAMES = _WEIGHTS | _OPTIONAL_WEIGHTS
_OF_OPTIMIZERS = ("learning_rate", "lr", "iterations")
_SCHEDULES = r"schedules|LearningRateSchedule\b|Decay\b"  # an older optimizer's `lr` is then the schedule
_NOT_LAYERS = {"Input", "InputLayer", "Variable", "TensorSpec", "TensorArray"}
_OTHER_WIDTHS = (
    "set_floatx|mixed_precision|dtype_policy|DTypePolicy|dtype_behavior|autocast|load_model|from_json"
)


def _layer_dtype(module: Scope) -> str:
    """What a file's layers are sure to compute in: "float32", "float", or "" if it may be no float."""
    found = "float32"
    for node in module.file.nodes:
        if isinstance(node, ast.Constant) and node.value == "dtype":
            return ""
        if not isinstance(node, ast.Call):
            continue
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name in ("__init__", "dict", "partial") or (name[:1].isupper() and name not in _NOT_LAYERS):
            given = [keyword.value for keyword in node.keywords if keyword.arg == "dtype"]
            given += node.args[2:3] if name == "__init__" else []
            if any("float" not in ast.unparse(dtype) for dtype in given):
                return ""
            if any("float32" not in ast.unparse(dtype) for dtype in given):
                found = "float"
    return found


def weight_dtype(frame: Frame) -> str:
    facts = frame.facts
    if facts.layer_dtype is None:
        found = min(map(_layer_dtype, facts.modules.values()))
        varies = facts.dialect.v1 or facts.dialect.graph or facts.mentions(_OTHER_WIDTHS)
        facts.layer_dtype = "float" if found and varies else found
    return facts.layer_dtype


def input_dtypes(frame: Frame, arguments: Arguments) -> set[str]:
    """The dtypes of `keras.Input`, to which a model casts what it is given."""
    if len(arguments.positional) > 1 or arguments.starred or arguments.double_starred:
        return {""}
    if arguments.keywords.keys() & {"tensor", "sparse", "ragged"}:
        return {""}
    given = arguments.keywords.get("dtype", NONE)
    default = "float" if frame.facts.mentions("set_floatx") else "float32"
    return named_dtypes(given) | ({default} if given & NONE else set())


def note_functions(frame: Frame, definition: Definition, arguments: Arguments) -> None:
    """An activation of the user's may give any dtype."""
    if definition.inherits("BuiltinLayer") and has(union(*arguments.every()), Function, Instance, Unknown):
        frame.heap.write(("own_activation", definition), BOOL)


def output_dtype(frame: Frame, layer: Kind, inputs: Value) -> str:
    """A layer casts floats to its own width."""
    if not (isinstance(layer, SupportObject) and layer.exact and layer.definition.inherits("BuiltinLayer")):
        return ""
    if frame.heap.read(("own_activation", layer.definition)):
        return ""
    floats = all("float" in dtype for dtype in natural_dtypes(frame.heap, frame.heap.leaves(inputs)) or {""})
    if layer.definition.inherits(*_COMPUTE_IN_FLOATS) or (
        floats and layer.definition.inherits(*_KEEP_FLOATS)
    ):
        return weight_dtype(frame)
    return ""


def note_loss(frame: Frame, losses: Value) -> None:
    dtypes = natural_dtypes(frame.heap, frame.heap.leaves(losses))
    frame.heap.write(("added_losses",), frozenset(Tensor("float" if "float" in d else "") for d in dtypes))


def training_state(frame: Frame, site: ast.AST, definition: Definition, name: str) -> Value | None:
    """A model's losses and its optimizer, and that one's scalars, which annotations describe less well."""
    facts = frame.facts
    if name not in ("losses", "optimizer", *_OF_OPTIMIZERS) or facts.dialect.graph:
        return None
    if name == "losses" and definition.inherits("Members"):
        dtypes = {"float"} | {t.dtype for t in only(frame.heap.read(("added_losses",)), Tensor)}
        return frame.heap.container(site, frame.derive(dtypes, history=True))
    if name == "optimizer" and definition.inherits("StepLogic"):
        # Only for what every optimizer has: it may be a wrapper, or of the user's class.
        if getattr(facts.parents.get(site), "attr", "") not in _OF_OPTIMIZERS or facts.mentions(_SCHEDULES):
            return None
        base = facts.support(facts.table.find("tf.keras.optimizers.Optimizer"))  # type: ignore[arg-type]
        return one(SupportObject(base)) if base else None
    if name in _OF_OPTIMIZERS and definition.inherits("OptimizerLogic") and not facts.mentions(_SCHEDULES):
        dtype = "int" if name == "iterations" else "float"
        return one(Tensor(dtype, variable=True, frozen=True, scalar=True))
    return None


def weight(frame: Frame, site: ast.AST, definition: Definition, name: str) -> Value:
    """A weight that a built-in layer holds under its usual name, unless the program uses that name too."""
    facts = frame.facts
    if name not in WEIGHT_NAMES or not definition.inherits("BuiltinLayer", "SomeLayer"):
        return NOTHING
    if name in facts.methods or any(name in module.assigned_attributes for module in facts.modules.values()):
        return NOTHING
    if facts.dialect.graph:
        return UNKNOWN | one(Tensor(variable=True, frozen=True, node=True, weight=True))
    made = Tensor(weight_dtype(frame), variable=True, frozen=True)
    return one(made) | (NONE if name in _OPTIONAL_WEIGHTS else NOTHING)
