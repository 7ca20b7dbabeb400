"""`get_variable`, its scopes and the layers that call it, spelled as plain `tf.Variable` calls."""

from __future__ import annotations

import ast
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NoReturn

from porter.lift import moves, names
from porter.lift.effects import has_effect
from porter.lift.errors import Refusal, Restart, shown
from porter.lift.index import Index
from porter.lift.model import Value

_BUILT_IN_COLLECTION = re.compile("variables|_ops?$|global_step|iterators|context|regularization|summar")
_DENSE = "inputs units activation use_bias kernel_initializer bias_initializer"
_CONV = "inputs filters kernel_size strides padding"
_CONV_KEYWORDS = "activation use_bias kernel_initializer bias_initializer"
_FULLY_CONNECTED = {
    "num_outputs": "units",
    "activation_fn": "activation",
    "weights_initializer": "kernel_initializer",
    "biases_initializer": "bias_initializer",
    "scope": "name",
}


def names_matter(index: Index) -> bool:
    """Whether a variable may be found again by its name."""
    for node in (*index.all(ast.keyword), *index.all(ast.Attribute)):
        if isinstance(node, ast.keyword) and node.arg == "reuse" and index.api(index.parents[node]):
            return True
        if isinstance(node, ast.Attribute) and (
            node.attr == "reuse_variables" or index.api(node) in names.LISTINGS
        ):
            if own_collection(index, index.parents[node]):
                continue
            is_plain_list = index.api(node) == "trainable_variables" and not _has_arguments(
                index.parents[node]
            )
            if not is_plain_list or any(name.attr == "name" for name in index.all(ast.Attribute)):
                return True
    return False


def _has_arguments(call: ast.AST) -> bool:
    return not isinstance(call, ast.Call) or bool(call.args or call.keywords)


@dataclass
class Scope:
    path: str | None = ""  # None if it is not a literal
    reuse: object = False  # False, True or "auto"

    def child(self, name: object) -> str | None:
        return None if self.path is None or not isinstance(name, str) else f"{self.path}/{name}".lstrip("/")


@dataclass
class Scopes:
    index: Index
    stack: list[Scope] = field(default_factory=lambda: [Scope()])
    opened: Counter[str | None] = field(default_factory=Counter)
    by_name: dict[str, Value] = field(default_factory=dict)

    def enter(self, call: ast.Call) -> None:
        given, outer = scope_arguments(call), self.stack[-1]
        path = outer.child(moves.constant(given.get("name_or_scope")))
        if "name_or_scope" not in given:
            path = stem = outer.child(moves.constant(given.get("default_name")))
            count = 0
            while path and self.opened[path]:
                count += 1
                path = f"{stem}_{count}"
        reuse = given.get("reuse", ast.Constant(False))
        wanted = "auto" if self.index.api(reuse) == "AUTO_REUSE" else moves.constant(reuse)
        if wanted is ... or path is None:
            raise Refusal(call, "a variable scope whose name or `reuse` is not a literal")
        self.opened[path] += 1
        self.stack.append(Scope(path, wanted or outer.reuse))

    def leave(self) -> None:
        closed = self.stack.pop().path
        for path in self.opened:
            if path and path.startswith(f"{closed}/"):
                self.opened[path] = 0

    def full_name(self, call: ast.Call) -> str:
        name = self.stack[-1].child(moves.constant(_variable_arguments(call).get("name")))
        if name is None:
            raise Refusal(call, "a variable whose name is not a literal, in a program that looks names up")
        if self.stack[-1].reuse != "auto" and (name in self.by_name) != bool(self.stack[-1].reuse):
            raise Refusal(call, f"the variable {name!r}, which seems to be made twice, or never")
        return name


def scope_arguments(call: ast.Call) -> dict[str, ast.expr]:
    if len(call.args) > 3:
        raise Refusal(call, "a variable scope with an initializer")
    return names.arguments(call, "name_or_scope default_name values reuse")


def _variable_arguments(call: ast.Call) -> dict[str, ast.expr]:
    if len(call.args) > 4:
        raise Refusal(call, "a regularizer")
    return names.arguments(call, "name shape dtype initializer trainable", "use_resource")


def plain_variable(index: Index, call: ast.Call, name: str = "") -> str:
    """The `tf.Variable` call that makes what a `get_variable` call does."""
    given, tf = _variable_arguments(call), index.tf(call)
    code = {parameter: index.code(value) for parameter, value in given.items()}
    initializer, dtype = given.get("initializer"), code.get("dtype")
    is_single = not dtype or index.api(given["dtype"]) == "float32"
    if any(has_effect(index, value) for value in given.values() if value is not initializer):
        raise Refusal(call, "`get_variable` with arguments that have an effect")
    if "shape" not in given:
        if initializer is None or "nitializer" in index.api(initializer):
            raise Refusal(call, "`get_variable` with no shape")
        value = code["initializer"]
    elif initializer is None and not is_single:
        raise Refusal(call, "a variable of another dtype with no initializer")
    else:
        shape = f"[{code['shape']}]" if isinstance(given["shape"], ast.Constant) else code["shape"]
        has_dtype = any(keyword.arg == "dtype" for keyword in getattr(initializer, "keywords", ()))
        typed = f"{shape}, dtype={dtype or tf + '.float32'}" if has_dtype or not is_single else shape
        value = (
            _first_value(index, initializer, typed)
            if initializer
            else f"{tf}.glorot_uniform_initializer()({typed})"
        )
    rest = (
        [f"trainable={code['trainable']}"]
        if moves.constant(given.get("trainable"), "trainable" not in given) is not True
        else []
    )
    return f"{tf}.Variable({', '.join([value, *rest, *([f'name={name!r}'] if name else [])])})"


def _first_value(index: Index, initializer: ast.expr, typed: str) -> str:
    name, tf = index.api(initializer), index.tf(initializer)
    if name in ("keras.initializers.Zeros", "keras.initializers.Ones"):
        return f"{tf}.{name.rpartition('.')[2].lower()}({typed})"
    match initializer:
        case ast.Call(_, [ast.Constant(value)], []) if name == "constant_initializer" and value == 0:
            return f"{tf}.zeros({typed})"
    if name and not isinstance(initializer, ast.Call):
        return f"{index.code(initializer)}()({typed})"
    if not _is_initializer(index, initializer):
        raise Refusal(initializer, f"the initializer {shown(initializer)}, which may be of any kind")
    return f"{index.code(initializer)}({typed})"


def _is_initializer(index: Index, node: ast.AST, depth: int = 0) -> bool:
    if depth > 5:
        return False
    if key := index.key(node):
        origins = index.values_of(key)
    elif isinstance(node, ast.Call) and (function := index.callee(node)):
        origins = [part.value for part in ast.walk(function) if isinstance(part, ast.Return) and part.value]
    else:
        return isinstance(node, ast.Call) and "nitializer" in index.api(node)
    return bool(origins) and all(_is_initializer(index, origin, depth + 1) for origin in origins)


def identifier_for(name: str) -> str:
    return re.sub(r"\W+", "_", name if name[0].isalpha() else f"v_{name}")


def size_pair(index: Index, node: ast.expr) -> str:
    if isinstance(node, (ast.List, ast.Tuple)) and len(node.elts) == 2:
        return ", ".join(map(index.code, node.elts))
    key = index.key(node)
    origins = index.values_of(key) if key else [node]
    if not origins or not all(isinstance(moves.constant(origin), int) for origin in origins):
        raise Refusal(node, f"the size {shown(node)}, which may be one number or two")
    return f"{index.code(node)}, {index.code(node)}"


def padding_of(given: dict[str, ast.expr]) -> str:
    padding = moves.constant(given.get("padding", ast.Constant("valid")))
    if not isinstance(padding, str):
        raise Refusal(given["padding"], "a layer's padding that is not a literal")
    return f'"{padding.upper()}"'


def _layer_arguments(index: Index, call: ast.Call) -> dict[str, ast.expr]:
    name, common = index.api(call), " trainable name reuse"
    if len(call.args) > {"layers.dense": 6, "layers.conv2d": 5}.get(name, 3):
        raise Refusal(call, f"the arguments of {shown(call.func)}")
    if name != "contrib.layers.fully_connected":
        return names.arguments(
            call, (_DENSE if name == "layers.dense" else f"{_CONV} {_CONV_KEYWORDS}") + common
        )
    found = names.arguments(call, f"inputs {' '.join(_FULLY_CONNECTED)} trainable reuse")
    given = {_FULLY_CONNECTED.get(parameter, parameter): value for parameter, value in found.items()}
    stated = {keyword.arg for keyword in call.keywords} | ({"activation_fn"} if len(call.args) > 2 else set())
    if "biases_initializer" in stated and "bias_initializer" not in given:
        given["use_bias"] = ast.Constant(False)
    if "activation_fn" not in stated:
        moves.replace(
            index,
            call,
            f"{index.code(call)[:-1].rstrip().removesuffix(',')}, activation_fn={index.tf(call)}.nn.relu)",
        )
    return given


def lower_layer(index: Index, call: ast.Call, scoped: bool) -> NoReturn:
    """Write a dense or convolutional layer as its variables and its ops."""
    statement, source, tf = index.statement(call), index.source_of[call], index.tf(call)
    given, kind = _layer_arguments(index, call), index.api(call).rpartition(".")[2]
    if any(index.api(node) in ("float64", "float16") for node in names.whole_names(index)):
        raise Refusal(call, "a layer in a program with several float dtypes")
    for value in (*call.args, *(keyword.value for keyword in call.keywords)):
        if has_effect(index, value):
            moves.hoist(index, value, "initializer" if "nitializer" in index.api(value) else "values")
    if not moves.is_simple(given["inputs"]):
        moves.hoist(index, given["inputs"], "inputs")
    if not isinstance(statement, ast.Assign) or statement.value is not call:
        moves.hoist(index, call, kind)
    activation, has_bias = given.get("activation"), moves.constant(given.get("use_bias", ast.Constant(True)))
    is_function = activation is None or index.api(activation) or index.key(activation) in index.definitions
    if has_bias is ... or not is_function:
        raise Refusal(call, "a layer whose activation or `use_bias` is not a literal")
    code = {parameter: index.code(value) for parameter, value in given.items() if value in index.source_of}
    label, function = moves.constant(given.get("name")), index.function(call)
    stem = (
        identifier_for(label)
        if isinstance(label, str) and label
        else moves.target_name(index, statement) or kind
    )
    kernel, bias = (index.fresh(f"{stem}_{part}", function) for part in ("kernel", "bias"))
    inputs, units = code["inputs"], code.get("units") or code["filters"]
    shape, result = f"{inputs}.shape[-1], {units}", f"{tf}.matmul({inputs}, {kernel})"
    if kind == "conv2d":
        strides = size_pair(index, given["strides"]) if "strides" in given else "1, 1"
        shape = f"{size_pair(index, given['kernel_size'])}, {shape}"
        result = f"{tf}.nn.conv2d({inputs}, {kernel}, [1, {strides}, 1], {padding_of(given)})"
    rest = f", trainable={code['trainable']}" if "trainable" in code else ""
    labels = ("weights", "biases") if kind == "fully_connected" else ("kernel", "bias")
    first = code.get("kernel_initializer", "None")
    lines = [f'{kernel} = {tf}.get_variable("{labels[0]}", [{shape}], initializer={first}{rest})']
    if has_bias:
        first = code.get("bias_initializer", f"{tf}.zeros_initializer()")
        lines.append(f'{bias} = {tf}.get_variable("{labels[1]}", [{units}], initializer={first}{rest})')
        result += f" + {bias}"
    if scoped:
        reuse = f", reuse={code['reuse']}" if "reuse" in code else ""
        lines = moves.block(
            f'with {tf}.variable_scope({code.get("name")}, "{kind}"{reuse}):', lines, source.unit
        )
    result = f"{code['activation']}({result})" if activation else result
    source.rewrite(statement, [*lines, source.code(statement, {call: result})])
    raise Restart


def own_collection(index: Index, call: ast.AST) -> str:
    """The name of the program's own collection that a call adds to, or reads whole."""
    if not isinstance(call, ast.Call) or call.keywords or not call.args:
        return ""
    label = moves.constant(call.args[0])
    is_plain = len(call.args) == {"get_collection": 1, "add_to_collection": 2}.get(index.api(call))
    return label if is_plain and isinstance(label, str) and not _BUILT_IN_COLLECTION.search(label) else ""


def listed(index: Index, call: ast.Call, variables: list[Value]) -> list[Value]:
    """What `trainable_variables` or `get_collection` returns, from the variables made so far."""
    is_collection = index.api(call) == "get_collection"
    given = names.arguments(call, "key scope" if is_collection else "scope")
    collection = index.imported(given["key"]).rpartition(".")[2] if is_collection else "TRAINABLE_VARIABLES"
    if collection not in ("TRAINABLE_VARIABLES", "GLOBAL_VARIABLES"):
        raise Refusal(call, "a collection")
    found = [variable for variable in variables if variable.trainable or collection == "GLOBAL_VARIABLES"]
    if any(variable.form != "tensor" for variable in found):
        raise Refusal(call, f"{shown(call.func)}, in a program that keeps variables in containers")
    if "scope" not in given:
        return found
    pattern = moves.constant(given["scope"])
    if not isinstance(pattern, str) or not all(variable.name for variable in found):
        raise Refusal(call, "a search for variables by a name that is not known")
    return [variable for variable in found if re.match(pattern, f"{variable.name}:0")]


def filtered(index: Index, comprehension: ast.ListComp, variables: list[Value]) -> list[Value] | None:
    """What `[v for v in variables if "x" in v.name]` keeps."""
    (loop,) = comprehension.generators
    if ast.unparse(comprehension.elt) != ast.unparse(loop.target) or not all(v.name for v in variables):
        return None
    item, kept = ast.unparse(loop.target), []
    for variable in variables:
        test = " and ".join(f"({ast.unparse(condition)})" for condition in loop.ifs) or "True"
        for spelling, name in ((f"{item}.op.name", variable.name), (f"{item}.name", f"{variable.name}:0")):
            test = re.sub(rf"\b{re.escape(spelling)}\b", repr(name), test)
        if (verdict := moves.constant(ast.parse(test, mode="eval").body)) is ...:
            return None
        kept += [variable] if verdict else []
    return kept
