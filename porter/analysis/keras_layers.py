"""What Keras's built-in layers give and hold."""

from __future__ import annotations

import ast
import functools

from porter.analysis.dtypes import natural_dtypes
from porter.analysis.frame import Arguments, Frame
from porter.analysis.kinds import (
    BOOL,
    NONE,
    NOTHING,
    Function,
    Instance,
    Kind,
    SupportObject,
    Tensor,
    Unknown,
    Value,
    has,
    one,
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
_NOT_LAYERS = {"Input", "InputLayer", "Variable", "TensorSpec", "TensorArray"}


@functools.lru_cache(maxsize=256)
def _may_set_layer_dtype(module: Scope) -> bool:
    """Whether a file may give some layer a dtype other than a float."""
    for node in module.file.nodes:
        if isinstance(node, ast.Constant) and node.value == "dtype":
            return True
        if not isinstance(node, ast.Call):
            continue
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name in ("__init__", "dict", "partial") or (name[:1].isupper() and name not in _NOT_LAYERS):
            given = [keyword.value for keyword in node.keywords if keyword.arg == "dtype"]
            given += node.args[2:3] if name == "__init__" else []
            if any("float" not in ast.unparse(dtype) for dtype in given):
                return True
    return False


def weight_dtype(frame: Frame) -> str:
    return "" if any(map(_may_set_layer_dtype, frame.facts.modules.values())) else "float"


def note_functions(frame: Frame, definition: Definition, arguments: Arguments) -> None:
    """An activation of the user's may give any dtype."""
    if definition.inherits("BuiltinLayer") and has(union(*arguments.every()), Function, Instance, Unknown):
        frame.heap.write(("own_activation", definition), BOOL)


def output_dtype(frame: Frame, layer: Kind, inputs: Value) -> str:
    """At most the family is known: a layer casts floats to its own width."""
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


def weight(frame: Frame, site: ast.AST, definition: Definition, name: str) -> Value:
    """A weight that a built-in layer holds under its usual name, unless the program uses that name too."""
    facts = frame.facts
    if facts.dialect.graph:  # there it is a plain parameter among nodes, which no kind describes
        return NOTHING
    if name not in _WEIGHTS | _OPTIONAL_WEIGHTS or not definition.inherits("BuiltinLayer", "SomeLayer"):
        return NOTHING
    if name in facts.methods or any(name in module.assigned_attributes for module in facts.modules.values()):
        return NOTHING
    made = Tensor(weight_dtype(frame), variable=True, frozen=True, node=facts.dialect.graph)
    return one(made) | (NONE if name in _OPTIONAL_WEIGHTS else NOTHING)
