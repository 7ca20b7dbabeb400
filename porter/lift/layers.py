"""The layers of tf.layers and slim, spelled as their variables and their ops."""

from __future__ import annotations

import ast
from typing import NoReturn

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.known import known, known_text
from porter.lift.model import Graph
from porter.lift.origins import origin
from porter.lift.sizes import Shape

_WEIGHTS = "kernel_initializer bias_initializer kernel_regularizer bias_regularizer"
_SLIM = (
    "activation_fn normalizer_fn normalizer_params "
    "weights_initializer weights_regularizer * biases_initializer"
)
_SLIM += " biases_regularizer reuse trainable scope"
_CONV = f"inputs filters kernel_size strides padding data_format * activation use_bias {_WEIGHTS}"
_CONV += " dilation_rate trainable name reuse"
_SLIM_CONV = "inputs num_outputs kernel_size stride padding data_format * rate " + _SLIM.replace("* ", "")
_NAMED_ACTIVATIONS = ("relu", "elu", "selu", "tanh", "sigmoid", "softplus", "softsign", "softmax")
_NORM_STARTS = "beta_initializer gamma_initializer"
# By layer: the default name of its scope, and its parameters.
_LAYERS = {
    "layers.dense": ("dense", f"inputs units activation use_bias {_WEIGHTS} * trainable name reuse"),
    "layers.conv2d": ("conv2d", _CONV),
    "layers.conv2d_transpose": ("conv2d_transpose", _CONV),
    "layers.batch_normalization": (
        "batch_normalization",
        f"inputs axis momentum epsilon center scale * {_NORM_STARTS} training trainable name reuse fused",
    ),
    "contrib.layers.fully_connected": ("fully_connected", f"inputs num_outputs {_SLIM}"),
    "contrib.layers.linear": ("fully_connected", f"inputs num_outputs {_SLIM}"),
    "contrib.layers.conv2d": ("Conv", _SLIM_CONV),
    "contrib.layers.conv2d_transpose": ("Conv2d_transpose", _SLIM_CONV),
    "contrib.layers.batch_norm": (
        "BatchNorm",
        "inputs decay center scale epsilon activation_fn * "
        "updates_collections is_training reuse trainable scope",
    ),
    "contrib.layers.layer_norm": (
        "LayerNorm",
        "inputs center scale activation_fn * reuse trainable begin_norm_axis scope",
    ),
}
_SAME_AS = {
    **{"num_outputs": "units", "filters": "units", "activation_fn": "activation", "stride": "strides"},
    **{
        "weights_initializer": "kernel_initializer",
        "weights_regularizer": "kernel_regularizer",
        "scope": "name",
    },
    **{"biases_initializer": "bias_initializer", "biases_regularizer": "bias_regularizer"},
    **{"decay": "momentum", "is_training": "training", "rate": "dilation_rate"},
}


def sizes_of(graph: Graph, node: ast.expr, count: int = 2) -> str:
    """The code of a size for each of `count` axes."""
    index, value = graph.index, known(graph, node)
    if isinstance(node, (ast.List, ast.Tuple)) and len(node.elts) == count:
        return ", ".join(map(index.code, node.elts))
    if isinstance(value, (list, tuple)) and len(value) == count and moves.is_simple(node):
        return ", ".join(f"{index.code(node)}[{axis}]" for axis in range(count))
    if type(value) is not int and not isinstance(node, ast.BinOp):
        raise Refusal(node, f"the size {shown(node)}, which may be one number or several")
    return ", ".join([index.code(node)] * count)


def padding_of(graph: Graph, given: dict[str, ast.expr], default: str = "valid") -> str:
    if (padding := known_text(graph, given.get("padding", ast.Constant(default)))) is None:
        raise Refusal(given["padding"], "a layer's padding that is not known")
    return f'"{padding.upper()}"'


def require_channels_last(graph: Graph, given: dict[str, ast.expr]) -> None:
    if "data_format" in given and known_text(graph, given["data_format"]) not in (
        "channels_last",
        "NHWC",
        "NWC",
    ):
        raise Refusal(given["data_format"], "a layer whose channels are not known to come last")


def spatial_rank(graph: Graph, call: ast.Call) -> int:
    """One row serves `conv1d` and `conv2d`, so the spelling decides."""
    spelled = graph.index.imported(call.func).lower()
    if "3d" in spelled:
        raise Refusal(call, shown(call.func))
    return 1 if "1d" in spelled else 2


def require_single_precision(graph: Graph, call: ast.Call) -> None:
    if names.uses(graph.index, "float64", "float16"):
        raise Refusal(call, f"{shown(call.func)}, in a program with several float dtypes")


class _Layer:
    def __init__(self, graph: Graph, call: ast.Call) -> None:
        self.graph, self.index, self.call, self.tf = graph, graph.index, call, graph.index.tf(call)
        self.api = graph.index.api(call)
        self.is_slim, (self.kind, order) = self.api.startswith("contrib."), _LAYERS[self.api]
        self.stated = {_SAME_AS.get(k, k): v for k, v in names.arguments(call, order, "", nones=True).items()}
        self.given = {name: value for name, value in self.stated.items() if known(graph, value) is not None}
        self.made: list[str] = []  # the lines that make variables
        self.stem = ""

    def code(self, name: str, default: str = "") -> str:
        return self.index.code(self.given[name]) if name in self.given else default

    def setting(self, name: str, default: object) -> object:
        if (value := known(self.graph, self.given[name]) if name in self.given else default) is ...:
            raise Refusal(self.given[name], f"a layer's `{name}`, which is not known")
        return value

    def variable(self, label: str, shape: str, first: str, role: str = "", is_trained: bool = True) -> str:
        name = self.index.fresh(f"{self.stem}_{label}", self.index.function(self.call))
        extra = f", regularizer={text}" if (text := self.code(f"{role}_regularizer")) else ""
        extra += f", trainable={text}" if (text := self.code("trainable") if is_trained else "False") else ""
        first = self.code(f"{role}_initializer", first)
        self.made.append(f'{name} = {self.tf}.get_variable("{label}", [{shape}], initializer={first}{extra})')
        return name

    def product(self) -> str:
        tf, inputs, units = self.tf, self.code("inputs"), self.code("units")
        shape, first = (
            f"{inputs}.shape[-1], {units}",
            f"{tf}.glorot_uniform_initializer()" if self.is_slim else "None",
        )
        labels = ("weights", "biases") if self.is_slim else ("kernel", "bias")
        if "kernel_size" not in self.given:
            result = f"{tf}.matmul({inputs}, {self.variable(labels[0], shape, first, 'kernel')})"
        else:
            rank, is_transposed = spatial_rank(self.graph, self.call), self.api.endswith("transpose")
            self.kind = self.kind.replace("2d", f"{rank}d")
            strides = (
                sizes_of(self.graph, self.given["strides"], rank)
                if "strides" in self.given
                else ", ".join("1" * rank)
            )
            shape = f"{units}, {inputs}.shape[-1]" if is_transposed else shape
            kernel = self.variable(
                labels[0],
                f"{sizes_of(self.graph, self.given['kernel_size'], rank)}, {shape}",
                first,
                "kernel",
            )
            op = "lifted.upsampling_conv2d" if is_transposed else f"nn.conv{rank}d"
            strides = f"[{strides}]" if is_transposed else strides if rank == 1 else f"[1, {strides}, 1]"
            padding = padding_of(self.graph, self.given, "same" if self.is_slim else "valid")
            if padding == '"CAUSAL"':
                raise Refusal(self.call, "causal padding")
            require_channels_last(self.graph, self.given)
            result = f"{tf}.{op}({inputs}, {kernel}, {strides}, {padding}{self._dilations(rank)})"
        is_left_out = self.is_slim and "bias_initializer" in self.stated.keys() - self.given.keys()
        if self.setting("use_bias", not is_left_out and "normalizer_fn" not in self.given):
            result += f" + {self.variable(labels[1], units, f'{tf}.zeros_initializer()', 'bias')}"
        return result

    def _dilations(self, rank: int) -> str:
        node = self.given.get("dilation_rate")
        if node is None or known(self.graph, node) in (1, [1] * rank, (1,) * rank):
            return ""
        if self.api.endswith("transpose") or self.setting("strides", 1) not in (1, [1] * rank, (1,) * rank):
            raise Refusal(node, "a dilated convolution that is transposed or has strides")
        return f", dilations=[1, {sizes_of(self.graph, node, rank)}, 1]"

    def normalizer(self, result: str) -> str:
        settings = self.given.get("normalizer_params", ast.Dict([], []))
        settings = origin(self.index, settings)  # type: ignore[assignment]
        labels = [known_text(self.graph, key) for key in getattr(settings, "keys", [None])]
        if None in labels or (
            settings in self.index.source_of
            and self.index.function(settings) is not self.index.function(self.call)
        ):
            raise Refusal(self.call, "`normalizer_params` that are not spelled out")
        listed = [f"{label}={self.index.code(value)}" for label, value in zip(labels, settings.values)]  # type: ignore[attr-defined]
        return f"{self.code('normalizer_fn')}({', '.join([result, *listed])})"

    def scale_and_offset(self, order: tuple[str, ...], scales: bool) -> dict[str, str]:
        size, found = f"{self.code('inputs')}.shape[-1]", {"gamma": "None", "beta": "None"}
        for label in order:
            if self.setting("scale", scales) if label == "gamma" else self.setting("center", True):
                first = f"{self.tf}.{'ones' if label == 'gamma' else 'zeros'}_initializer()"
                found[label] = self.variable(label, size, first, label)
        return found

    def batch_norm(self, rank: int | None) -> tuple[list[str], str]:
        """The lines that compute, and the result."""
        tf, index, inputs, function = self.tf, self.index, self.code("inputs"), self.index.function(self.call)
        if self.setting("axis", -1) not in (-1, (rank or 0) - 1) or (self.is_slim and rank is None):
            raise Refusal(self.call, "batch normalization along an axis that is not known to be the last")
        is_at_once = "updates_collections" in self.stated.keys() - self.given.keys()
        if "updates_collections" in self.given and not self.code("updates_collections").endswith(
            "UPDATE_OPS"
        ):
            raise Refusal(self.call, "batch normalization with a collection of its own")
        is_own = self.is_slim and (is_at_once or rank == 2)  # slim hands the other cases to tf.layers
        weights = self.scale_and_offset(("beta", "gamma") if is_own else ("gamma", "beta"), not self.is_slim)
        size = f"{inputs}.shape[-1]"
        moving = [
            self.variable(f"moving_{label}", size, f"{tf}.{first}_initializer()", is_trained=False)
            for label, first in (("mean", "zeros"), ("variance", "ones"))
        ]
        training = self.code("training", str(self.is_slim))
        extra = [f"epsilon={self.code('epsilon')}"] if "epsilon" in self.given else []
        extra += (
            ["fused_ranks=(2, 4)"]
            if self.is_slim
            else []
            if self.setting("fused", True)
            else ["fused_ranks=()"]
        )
        listed = [inputs, weights["gamma"], weights["beta"], *moving, training, *extra]
        made = f"{tf}.lifted.normalize_batch({', '.join(listed)})"
        is_training = known(self.graph, self.given["training"]) if "training" in self.given else self.is_slim
        if is_training is False or not (is_own or self.setting("trainable", True)):
            if is_training is not False:
                raise Refusal(self.call, "batch normalization that is not trainable, and may be training")
            return [], f"{made}[0]"
        y, *found = (index.fresh(f"{self.stem}_{label}", function) for label in ("out", "mean", "variance"))
        momentum = self.given.get("momentum", ast.Constant(0.999 if self.is_slim else 0.99))
        rate = moves.as_operand(momentum, self.code("momentum", ast.unparse(momentum)))
        lines, updates = [f"{y}, {', '.join(found)} = {made}"], []
        for variable, value in zip(moving, found):
            updates.append(index.fresh(f"update_{value}", function))
            lines.append(
                f"{updates[-1]} = {tf}.assign_sub({variable}, ({variable} - {value}) * (1 - {rate}))"
            )
            lines += (
                [] if is_at_once else [f"{tf}.add_to_collection({tf}.GraphKeys.UPDATE_OPS, {updates[-1]})"]
            )
        if is_at_once:
            unit = index.source_of[self.call].unit
            lines += moves.block(
                f"with {tf}.control_dependencies([{', '.join(updates)}]):",
                [f"{y} = {tf}.identity({y})"],
                unit,
            )
        return lines, y


def lower_layer(graph: Graph, call: ast.Call, shape: Shape) -> NoReturn:
    index, layer, statement = graph.index, _Layer(graph, call), graph.index.statement(call)
    source, tf = index.source_of[call], layer.tf
    require_single_precision(graph, call)
    if not moves.is_simple(layer.given["inputs"]):
        moves.hoist(index, layer.given["inputs"], "inputs")
    for name, value in layer.given.items():
        if has_effect(index, value):
            is_constant = index.api(value) == "constant_initializer" and getattr(value, "args", None)
            moves.hoist(
                index,
                value.args[0] if is_constant else value,  # type: ignore[attr-defined]
                name.replace("initializer", "values" if is_constant else "init"),
            )
        if name == "training" and not moves.is_simple(value) and moves.constant(value) is ...:
            moves.hoist(index, value, name)
    if not isinstance(statement, ast.Assign) or statement.value is not call:
        moves.hoist(index, call, "bn" if "batch_norm" in layer.api else layer.kind.lower())
    label = known_text(graph, layer.given.get("name"))
    layer.stem = names.identifier_for(label) if label else moves.target_name(index, statement) or layer.kind
    if "batch_norm" in layer.api and not label and "bn" not in layer.stem:
        layer.stem = index.fresh(f"{layer.stem}_bn", index.function(call))
    lines: list[str] = []
    if layer.api.endswith("layer_norm"):
        weights, axis = layer.scale_and_offset(("beta", "gamma"), True), layer.code("begin_norm_axis")
        listed = filter(None, [layer.code("inputs"), weights["gamma"], weights["beta"], axis])
        result = f"{tf}.lifted.normalize_layer({', '.join(listed)})"
    elif "batch_norm" in layer.api:
        lines, result = layer.batch_norm(shape.rank)
    else:
        result = layer.product()
    if "normalizer_fn" in layer.given:
        name = index.fresh(f"{layer.stem}_normalized", index.function(call))
        lines, result = [f"{name} = {layer.normalizer(result)}"], name
    has_relu = layer.is_slim and "units" in layer.given and not layer.api.endswith("linear")
    if activation := layer.code(
        "activation", f"{tf}.nn.relu" if has_relu and "activation" not in layer.stated else ""
    ):
        node = layer.given.get("activation")
        if not layer.is_slim and (title := known_text(graph, node)) in _NAMED_ACTIVATIONS:
            node, activation = None, f"{tf}.nn.{title}"
        if moves.applied(index, node, "_"):
            name = index.fresh(f"{layer.stem}_linear", index.function(call))
            lines, result = [*lines, f"{name} = {result}"], str(moves.applied(index, node, name))
        elif node and (known(graph, node) is ... or isinstance(known(graph, node), str)):
            raise Refusal(node, f"the activation {shown(node)}, which is not known to be a function")
        else:
            result = f"{moves.as_operand(node, activation) if node else activation}({result})"
    if width := (size := shape.size(-1)) and size.text(statement):
        layer.made = [line.replace(f"{layer.code('inputs')}.shape[-1]", width) for line in layer.made]
    lines = layer.made + lines
    if graph.needs_names:
        is_reused = not layer.is_slim and "name" not in layer.given and layer.setting("reuse", False)
        scope = layer.code("name", f'"{layer.kind}"' if is_reused else "None")
        lines = moves.block(f'with {tf}.variable_scope({scope}, "{layer.kind}"):', lines, source.unit)
    source.rewrite(statement, [*lines, source.code(statement, {call: result})])
    raise Restart
