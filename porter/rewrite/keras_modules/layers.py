"""The target's own module for a Keras layer, and the shape of its output."""

from __future__ import annotations

import ast
import functools
import re
from dataclasses import dataclass, field

from porter.analysis.kinds import is_number
from porter.rewrite.code import is_simple, literal
from porter.rewrite.program import Program
from porter.tables.signatures import BindingError

Shape = list[ast.expr | None]  # without the batch axis; None is an unknown size
Arguments = dict[str, ast.expr]

_ACTIVATIONS = {
    **{"relu": "nn.ReLU()", "tanh": "nn.Tanh()", "sigmoid": "nn.Sigmoid()", "softmax": "nn.Softmax(-1)"},
    **{"elu": "nn.ELU()", "gelu": "nn.GELU()", "silu": "nn.SiLU()", "swish": "nn.SiLU()"},
}
_ON_PADDLE = {"nn.SiLU()": "nn.Silu()"}
_DEFAULTS = {
    "kernel_initializer": "glorot_uniform",
    "bias_initializer": "zeros",
    "use_bias": True,
    "axis": -1,
}
# The arguments that each layer may be given. Those in _DEFAULTS must have that value.
_ALLOWED = {
    "Dense": ("units", "activation", "use_bias", "kernel_initializer", "bias_initializer"),
    "Activation": ("activation",),
    "ReLU": (),
    "LeakyReLU": ("alpha", "negative_slope"),
    "Softmax": ("axis",),
    "Dropout": ("rate",),
    "Flatten": (),
    "LayerNormalization": ("axis", "epsilon"),
    "Add": (),
    "Concatenate": ("axis",),
    "Input": ("shape",),
    "InputLayer": ("input_shape", "shape"),
}


class Obstacle(Exception):
    """A construct that would see the difference between a Keras model and a plain module."""


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text[:47]}...`" if len(text) > 50 else f"`{text}`"


@dataclass
class Part:
    """One module of the target: a template and what fills it."""

    code: str
    holes: Arguments = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.code.removeprefix("nn.").partition("(")[0]


def kind_of(program: Program, node: ast.AST) -> str:
    """The name of the Keras class or function that a call calls, or ""."""
    row = program.facts.row(node) if isinstance(node, ast.Call) else None
    stem, _, name = row.name.rpartition(".") if row else ("", "", "")
    return name if stem in ("tf.keras", "tf.keras.layers", "tf.keras.models") else ""


def bound_arguments(program: Program, call: ast.Call) -> Arguments:
    row = program.facts.row(call)
    signature = program.facts.signature(row) if row else None
    try:
        binding = signature.bind(call, {}) if signature else None
    except BindingError:
        binding = None
    if binding is None or binding.unpacks or binding.rest:
        raise Obstacle(f"the arguments of {quoted(call)}")
    given = binding.named | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return {
        name: node
        for name, node in given.items()
        if literal(node) is not None and not (name == "name" and is_simple(node))
    }


def layer_arguments(program: Program, call: ast.expr) -> tuple[str, Arguments]:
    kind = kind_of(program, call)
    if kind not in _ALLOWED:
        raise Obstacle(f"the layer {quoted(getattr(call, 'func', call))}")
    assert isinstance(call, ast.Call)
    given = bound_arguments(program, call)
    for name, node in given.items():
        allowed = name in (*_ALLOWED[kind], "input_shape", "input_dim")
        if not allowed or (name in _DEFAULTS and literal(node) != _DEFAULTS[name]):
            raise Obstacle(f"the argument `{name}` of {kind}")
    return kind, given


def _is_pure(node: ast.expr) -> bool:
    return _is_pure(node.left) and _is_pure(node.right) if isinstance(node, ast.BinOp) else is_simple(node)


def _number(program: Program, node: ast.expr | None, *types: str) -> ast.expr:
    """A Python number that may be written twice."""
    if node is None or not (_is_pure(node) and is_number(program.facts.value(node), types)):
        raise Obstacle(f"the computed argument {quoted(node)}" if node else "a missing argument")
    return node


def declared_shape(program: Program, given: Arguments) -> Shape:
    written = given.get("shape") or given.get("input_shape")
    if written is None and "input_dim" not in given:
        raise Obstacle("an input without a declared shape")
    if written is not None and not (isinstance(written, (ast.Tuple, ast.List)) and written.elts):
        raise Obstacle(f"the shape {quoted(written)}, which is not written out")
    sizes = written.elts if written else [given["input_dim"]]
    if literal(sizes[-1]) == 1:
        raise Obstacle("an input whose last size is 1, to which Keras adds a missing axis")
    return [None if literal(size) is None else _number(program, size, "int") for size in sizes]


def combined(sizes: Shape, op: ast.operator) -> ast.expr:
    known = [size for size in sizes if size is not None]
    if len(known) < len(sizes):
        raise Obstacle("a size that is not known before the first call")
    return functools.reduce(lambda left, right: ast.BinOp(left, op, right), known)


def _activation(program: Program, node: ast.expr | None) -> list[Part]:
    if node is None or literal(node) == "linear":
        return []
    row = program.facts.row(node) if not isinstance(node, ast.Call) else None
    name = re.sub(r"^tf\.(nn|math|keras\.activations)\.", "", row.name) if row else literal(node)
    if not isinstance(name, str) or name not in _ACTIVATIONS:
        raise Obstacle(f"the activation {quoted(node)}")
    if name in ("softmax", "sigmoid") and program.uses("(?i)crossentropy|losses.get|losses.bce"):
        raise Obstacle(f"a {name} beside a Keras cross-entropy, which would use its logits")
    code = _ACTIVATIONS[name]
    return [Part(_ON_PADDLE.get(code, code) if program.target == "paddle" else code)]


def native_layer(program: Program, kind: str, given: Arguments, shape: Shape) -> tuple[list[Part], Shape]:
    """The modules that stand for a layer with one input."""
    last = shape[-1:]
    match kind:
        case "Dense":
            units = _number(program, given.get("units"), "int")
            linear = Part("nn.Linear(a, b)", {"a": combined(last, ast.Mult()), "b": units})
            return [linear, *_activation(program, given.get("activation"))], [*shape[:-1], units]
        case "Activation":
            return _activation(program, given.get("activation")), shape
        case "ReLU" | "Softmax":
            return _activation(program, ast.Constant(kind.lower())), shape
        case "LeakyReLU" if program.target == "torch":  # Paddle's has slope 1 at zero
            slope = given.get("negative_slope") or given.get("alpha")
            slope = _number(program, slope, "float") if slope else ast.Constant(0.3)
            return [Part("nn.LeakyReLU(a)", {"a": slope})], shape
        case "Dropout":
            return [Part("nn.Dropout(a)", {"a": _number(program, given.get("rate"), "int", "float")})], shape
        case "Flatten":
            return [Part("nn.Flatten()")], [combined(shape, ast.Mult())]
        case "LayerNormalization":
            epsilon = (
                _number(program, given["epsilon"], "float") if "epsilon" in given else ast.Constant(1e-3)
            )
            if program.target == "paddle" and not (isinstance(e := literal(epsilon), float) and e <= 1e-3):
                raise Obstacle("an epsilon that may be over Paddle's limit of 0.001")
            keyword = "eps" if program.target == "torch" else "epsilon"
            holes = {"a": combined(last, ast.Mult()), "b": epsilon}
            return [Part(f"nn.LayerNorm(a, {keyword}=b)", holes)], shape
    raise Obstacle(f"the layer `{kind}`")
