"""The target's own module for a Keras layer, with Keras's initial distributions."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from porter.analysis.kinds import Foreign, Python, Unknown, has, is_all, is_number
from porter.analysis.tensorflow_autograd import TensorFlowAutograd
from porter.rewrite.code import NotLiteral, argument, literal, method
from porter.rewrite.context import Rewrite
from porter.rewrite.native_layers.arguments import (
    Arguments,
    Obstacle,
    bound_arguments,
    kind_of,
    located,
    quoted,
)
from porter.rewrite.native_layers.flow import Seen, run_of, seen
from porter.rewrite.native_layers.gradients import takes_all_gradients
from porter.rewrite.native_layers.initializers import fill_of, paddle_initializer
from porter.rewrite.program import Program

# As a module, and as a function of `x`.
_ACTIVATIONS = {
    "relu": ("nn.ReLU()", "F.relu(x)"),
    "tanh": ("nn.Tanh()", "xp.tanh(x)"),
    "sigmoid": ("nn.Sigmoid()", "F.sigmoid(x)"),
    "softmax": ("nn.Softmax(-1)", "F.softmax(x, -1)"),
    "softplus": ("nn.Softplus()", "F.softplus(x)"),
    "elu": ("nn.ELU()", "F.elu(x)"),
    "gelu": ("nn.GELU()", "F.gelu(x)"),
    "silu": ("nn.SiLU()", "F.silu(x)"),
    "swish": ("nn.SiLU()", "F.silu(x)"),
    "leaky_relu": ("nn.LeakyReLU(0.2)", "F.leaky_relu(x, 0.2)"),
}
_ON_TORCH = {"F.sigmoid(x)": "torch.sigmoid(x)", "F.softmax(x, -1)": "torch.softmax(x, dim=-1)"}
_ON_PADDLE = {"nn.SiLU()": "nn.Silu()", "F.softmax(x, -1)": "F.softmax(x, axis=-1)"}
_CROSS_ENTROPY = re.compile(r"(?i)cross_?entropy$|^(ce|bce|cce|scce)$")
_FIXED = {
    "axis": -1,
    "center": True,
    "scale": True,
    "trainable": True,
    "mask_zero": False,
    "dtype": "float32",
}
_ALLOWED = {
    "Dense": ("units", "activation", "use_bias", "kernel_initializer", "bias_initializer"),
    "Embedding": ("output_dim", "embeddings_initializer", "input_length", "mask_zero"),
    "LayerNormalization": ("axis", "epsilon", "center", "scale"),
    "Dropout": ("rate",),
    "Flatten": (),
    "Activation": ("activation",),
    "ReLU": (),
    "LeakyReLU": ("alpha", "negative_slope"),
    "Softmax": ("axis",),
}
_HARMLESS = ("input_shape", "input_dim", "trainable", "dtype")
_TWICE_DIFFERENTIABLE = {"Linear", "Tanh", "Sigmoid", "ReLU"}  # on Paddle


@dataclass
class Part:
    """One module of the target: a template and what fills it."""

    code: str
    holes: Arguments = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.code.removeprefix("nn.").partition("(")[0]


@dataclass
class Activation:
    name: str
    module: str
    function: str
    keeps_logits: bool  # a Keras cross-entropy may look behind its result


@dataclass
class NativeLayer:
    call: ast.Call
    seen: Seen
    module: Part | None = None
    activation: Activation | None = None
    fills: tuple[str, ...] = ()  # statements on the module `x` that torch needs for Keras's distributions

    @property
    def parts(self) -> list[Part]:
        """The modules in a row. Outside a Keras model, the caller must heed `keeps_logits`."""
        activation = [Part(self.activation.module)] if self.activation else []
        return [self.module, *activation] if self.module else activation

    @property
    def kind(self) -> str:
        return self.module.kind if self.module else ""

    @property
    def has_weights(self) -> bool:
        return self.kind in ("Linear", "LayerNorm", "Embedding")

    @property
    def keeps_logits(self) -> bool:
        return self.activation is not None and self.activation.keeps_logits

    @property
    def assumed(self) -> str:
        """What the port says of a size that only `--trace` gave."""
        if not (self.seen.size_is_traced and self.seen.size and self.kind in ("Linear", "LayerNorm")):
            return ""
        size = ast.unparse(self.seen.size)
        return (
            f"assumed from the traced run: the input of {quoted(self.call)} always has the last size `{size}`"
        )


def has_native_kind(program: Program, call: ast.AST) -> bool:
    return kind_of(program, call) in _ALLOWED


def native_layer(program: Program, call: ast.expr, size: ast.expr | None = None) -> NativeLayer:
    """Raise an Obstacle if no module is exact for the layers that `call` makes. `size` is of their input."""
    kind = kind_of(program, call)
    if kind not in _ALLOWED:
        raise Obstacle(f"the layer {quoted(getattr(call, 'func', call))}")
    assert isinstance(call, ast.Call)
    given = bound_arguments(program, call)
    for name, node in given.items():
        if name not in (*_ALLOWED[kind], *_HARMLESS) or (name in _FIXED and literal(node) != _FIXED[name]):
            raise Obstacle(f"the argument `{name}` of {kind}")
    layer = NativeLayer(call, seen(program, call))
    if size:
        layer.seen.size, layer.seen.size_is_traced = size, False
    _choose(program, layer, kind, given)
    if layer.has_weights and layer.seen.early:
        raise Obstacle(f"{located(layer.seen.early)}, which may come before a call has made the weights")
    if call in run_of(program).exposed and program.cached(_has_cross_entropy):
        raise Obstacle("the logits of its input, which the module would hand on to a Keras cross-entropy")
    if program.target == "paddle" and program.cached(_may_differentiate_twice):
        for part in (part for part in layer.parts if part.kind not in _TWICE_DIFFERENTIABLE):
            raise Obstacle(f"higher derivatives, which Paddle may lack for nn.{part.kind}")
    return layer


def _may_differentiate_twice(program: Program) -> bool:
    return bool(program.tapes) and TensorFlowAutograd(program.facts).has_higher_orders()


def _choose(program: Program, layer: NativeLayer, kind: str, given: Arguments) -> None:
    on_torch = program.target == "torch"
    match kind:
        case "Dense":
            has_bias = literal(given.get("use_bias", ast.Constant(True)))
            if not isinstance(has_bias, bool):
                raise Obstacle("the argument `use_bias` of Dense")
            weights = {"weight": (given.get("kernel_initializer"), "glorot_uniform")}
            weights |= {"bias": (given.get("bias_initializer"), "zeros")} if has_bias else {}
            extra = "" if has_bias else ", bias=False" if on_torch else ", bias_attr=False"
            holes = {"a": _size(layer), "b": _integer(program, given.get("units"))}
            _with_weights(program, layer, f"nn.Linear(a, b{extra}", holes, weights)
            layer.activation = _activation(program, given.get("activation"))
        case "Embedding":
            holes = {
                hole: _integer(program, given.get(f"{end}put_dim")) for hole, end in zip("ab", ("in", "out"))
            }
            weights = {"weight": (given.get("embeddings_initializer"), "uniform")}
            _with_weights(program, layer, "nn.Embedding(a, b", holes, weights)
        case "LayerNormalization":
            epsilon = _number(program, given.get("epsilon", ast.Constant(1e-3)))
            if not on_torch and not (isinstance(e := literal(epsilon), float) and e <= 1e-3):
                raise Obstacle("an epsilon that may be over Paddle's limit of 0.001")
            if not on_torch and not program.cached(takes_all_gradients):
                raise Obstacle("a gradient that may leave out its scale, for which Paddle's kernel is wrong")
            code = f"nn.LayerNorm(a, {'eps' if on_torch else 'epsilon'}=b)"
            layer.module = Part(code, {"a": _size(layer), "b": epsilon})
        case "Dropout":
            layer.module = Part("nn.Dropout(a)", {"a": _number(program, given.get("rate"))})
        case "Flatten":
            layer.module = Part("nn.Flatten()")
        case "LeakyReLU":
            if not on_torch:
                raise Obstacle("Paddle's leaky ReLU, which has another slope at zero")
            slope = given.get("negative_slope") or given.get("alpha") or ast.Constant(0.3)
            layer.module = Part("nn.LeakyReLU(a)", {"a": _number(program, slope)})
        case _:
            layer.activation = _activation(program, given.get("activation", ast.Constant(kind.lower())))


def _with_weights(
    program: Program,
    layer: NativeLayer,
    opening: str,
    holes: Arguments,
    weights: dict[str, tuple[ast.expr | None, str]],
) -> None:
    for name, (given, default) in weights.items():
        if program.target == "torch":
            layer.fills += (fill_of(program, given or ast.Constant(default), name, opening),)
        elif initializer := paddle_initializer(program, given or ast.Constant(default), name, opening):
            opening += f", {name}_attr={initializer}"
    layer.module = Part(f"{opening})", holes)


def _size(layer: NativeLayer) -> ast.expr:
    if layer.seen.size is None:
        cure = "" if layer.seen.traced else " (--trace may find it)"
        raise Obstacle(f"the size of its input, which is not known where it is made{cure}")
    return layer.seen.size


def _number(program: Program, node: ast.expr | None) -> ast.expr:
    if node is None:
        raise Obstacle("a missing argument")
    if not (isinstance(node, ast.Constant) or is_all(program.facts.value(node), Python, Foreign)):
        raise Obstacle(f"the argument {quoted(node)}, which is not proved to be a number")
    return node


def _integer(program: Program, node: ast.expr | None) -> ast.expr:
    if node is None:
        raise Obstacle("a missing argument")
    whole = is_number(program.facts.value(node), ("int", "setting"))
    return node if whole else ast.Call(ast.Name("int"), [node], [])


def _has_cross_entropy(program: Program) -> bool:
    rows = (reference.row for reference in program.facts.references.values() if reference.row)
    names = [row.name for row in rows if "keras" in row.name]
    if any(
        _CROSS_ENTROPY.search(name) or name.endswith(("losses.get", "losses.deserialize")) for name in names
    ):
        return True
    for node in program.nodes():
        if isinstance(node, ast.Constant) and _CROSS_ENTROPY.search(str(node.value)):
            return True
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "compile":
            loss = argument(node, 1, "loss")  # it may be named on the command line
            named = loss is not None and has(program.facts.leaves(loss), Python, Foreign, Unknown)
            if (named and literal(loss) is NotLiteral) or any(k.arg is None for k in node.keywords):
                return True
    return False


def _activation(program: Program, node: ast.expr | None) -> Activation | None:
    if node is None or literal(node) == "linear":
        return None
    row = program.facts.row(node) if not isinstance(node, ast.Call) else None
    name = re.sub(r"^tf\.(nn|math|keras\.activations)\.", "", row.name) if row else literal(node)
    if not isinstance(name, str) or name not in _ACTIVATIONS:
        raise Obstacle(f"the activation {quoted(node)}")
    if name == "leaky_relu" and program.target == "paddle":
        raise Obstacle("Paddle's leaky ReLU, which has another slope at zero")
    keeps_logits = name in ("softmax", "sigmoid") and program.cached(_has_cross_entropy)
    if keeps_logits and row and ".keras." not in row.name:
        raise Obstacle(f"{quoted(node)} beside a Keras cross-entropy, which may use its logits")
    spellings = _ON_TORCH if program.target == "torch" else _ON_PADDLE
    module, function = (spellings.get(code, code) for code in _ACTIVATIONS[name])
    return Activation(name, module, function, keeps_logits)


def unused_name(rewrite: Rewrite, node: ast.AST, name: str) -> str:
    """A name for a new local of the function that holds `node`."""
    scopes = rewrite.facts.scope_of(node).walk()
    taken = {getattr(inner, "id", None) for scope in scopes for inner in scope.nodes}
    while name in taken or name in rewrite.facts.scope_of(node).bound:
        name += "_"
    return name


def filling(rewrite: Rewrite, modules: list[tuple[ast.expr, NativeLayer]]) -> list[ast.stmt]:
    """Give modules Keras's initial distributions. Those that start alike, or are starred, share a loop."""
    groups: dict[tuple[str, ...], list[ast.expr]] = {}
    for module, layer in modules:
        if layer.fills:
            groups.setdefault(layer.fills, []).append(module)
    lines: list[ast.stmt] = []
    for fills, group in groups.items():
        several = bool(group[1:]) or isinstance(group[0], ast.Starred)
        name = ast.Name(unused_name(rewrite, modules[0][1].call, "layer")) if several else group[0]
        body: list[ast.stmt] = [ast.Expr(rewrite.code(fill, x=name)) for fill in fills]
        items = ast.Tuple(group) if group[1:] else getattr(group[0], "value", group[0])
        lines += [ast.For(name, items, body, [])] if several else body
    return lines


def placed(owner: ast.expr, layers: list[NativeLayer]) -> list[tuple[ast.expr, NativeLayer]]:
    """Each layer's module in the nn.Sequential `owner`."""
    found, place = [], 0
    for layer in layers:
        found.append((ast.Subscript(owner, ast.Constant(place)), layer))
        place += len(layer.parts)
    return found  # type: ignore[return-value]


def initialisation(rewrite: Rewrite, owner: ast.expr, layers: list[NativeLayer]) -> list[ast.stmt]:
    """The same for `owner`, whose only modules of their kinds are those of `layers`.

    Unless it is an nn.Sequential of just these, all those of one kind must start alike.
    """
    filled = [layer for layer in layers if layer.fills]
    fills = {layer.kind: layer.fills for layer in filled}
    if any(layer.fills != fills[layer.kind] for layer in filled):
        return filling(rewrite, placed(owner, layers))
    if not filled:
        return []
    name = ast.Name(unused_name(rewrite, filled[0].call, "layer"))
    tests: list[ast.stmt] = [
        ast.If(
            rewrite.code(f"isinstance(x, nn.{kind})", x=name),
            [ast.Expr(rewrite.code(f, x=name)) for f in own],
            [],
        )
        for kind, own in fills.items()
    ]
    return [ast.For(name, method(owner, "modules"), tests, [])]
