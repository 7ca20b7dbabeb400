"""Writes a functional model as a class with `__init__` and `call`."""

from __future__ import annotations

import ast
import keyword
import re
from collections import Counter
from typing import TypeVar

from porter.analysis.facts import Facts
from porter.analysis.kinds import Container, SupportObject, Tuple, has, only
from porter.analysis.scopes import parameters
from porter.functional import inlining
from porter.functional.model import Layer, Line, Loop, Network, Step, Tensor, targets_of, tensors_of
from porter.functional.moving import Handed
from porter.functional.reading import makes_model
from porter.functional.uses import input_keys
from porter.lift.errors import Refusal, shown
from porter.lift.text import WIDTH, Source, indented, untagged, wrapped
from porter.rewrite.code import argument, is_simple, literal
from porter.support.plain.keras.settings import snake_case

TF = "_porter_tf"  # the converter removes it, with its import
_OF_THE_TARGETS = {
    *("forward", "train", "eval", "training", "parameters", "modules", "children", "buffers", "apply", "to"),
    *("float", "double", "half", "type", "cpu", "cuda", "sublayers", "self", "super"),
}
_STEMS = {"max_pooling": "pool", "average_pooling": "pool", "batch_normalization": "batch_norm"}
_STEMS |= {
    "layer_normalization": "norm",
    "global_pool": "pool",
    "global_max": "global",
    "multi_head_attention": "attention",
    "p_re_lu": "prelu",
    "re_lu": "relu",
}
_WITHOUT_MODE = r"Dense|Conv.*|Embedding|Flatten|Reshape|.*Pooling.*|Activation|.*ReLU|LayerNormalization"
Named = TypeVar("Named")
_BINDS_TIGHTLY = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.Constant, ast.List)


def _stem(layer: Layer) -> str:
    code = layer.code.func if isinstance(layer.code, ast.Call) else layer.code
    written = getattr(code, "attr", None) or getattr(code, "id", "layer")
    if layer.is_named:
        return written.lstrip("_")
    if layer.keras_name.isidentifier():
        return layer.keras_name
    stem = snake_case(re.sub(r"\dD", "", layer.kind or re.sub(r"^_*(build|make|create|get)_", "", written)))
    for long, short in _STEMS.items():
        stem = stem.replace(long, short)
    return stem


def name_attributes(facts: Facts, network: Network, known: dict[Layer, str]) -> dict[Layer, str]:
    """Name each layer after its variable, its Keras name or its class. `known` has other models' names."""
    stems = {layer: known.get(layer) or _stem(layer) for layer in network.layers if not layer.loop}
    return _numbered(stems, _reserved(facts, network))


def _numbered(stems: dict[Named, str], taken: set[str]) -> dict[Named, str]:
    counts, seen, names = Counter(stems.values()), Counter[str](), {}
    for layer, stem in stems.items():
        seen[stem] += 1
        name = f"{stem}{seen[stem]}" if counts[stem] > 1 else stem
        names[layer] = _free(f"{name}_layer" if name in taken or keyword.iskeyword(name) else name, taken)
    return names


def _reserved(facts: Facts, network: Network) -> set[str]:
    row = facts.row(network.call)
    support = facts.support(row) if row else None
    return _OF_THE_TARGETS | set(support.members() if support else ())


def _free(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def class_name(facts: Facts, network: Network, taken: set[str]) -> str:
    """Name the class after the model's name, its variable or the function that builds it."""
    targets = getattr(network.line.statement, "targets", [None])
    scope = facts.scope_of(network.call)
    stems = [
        getattr(network.arguments.get("name"), "value", ""),
        getattr(targets[0], "id", None) or getattr(targets[0], "attr", ""),
        re.sub(r"^_*(build|make|create|get|define|main|init)_*", "", scope.name),
        scope.parent.name if scope.parent else "",
    ]
    names = ["".join(w[:1].upper() + w[1:] for w in re.split(r"[\W_]+", str(stem))) for stem in stems]
    names = [name for name in names if name.isidentifier() and len(name) > 2 and name != "Model"]
    names += [f"{name}Network" for name in names] + ["Network", *(f"Network{n}" for n in range(2, 99))]
    return _free(next((name for name in names if name not in taken), "Network"), taken)


class ClassWriter:
    def __init__(
        self, facts: Facts, source: Source, network: Network, handed: Handed, attributes: dict[Layer, str]
    ) -> None:
        self.facts, self.source, self.network, self.attributes = facts, source, network, attributes
        self.changes: dict[ast.AST, str] = {}
        self.stored: dict[str, str] = {}  # the attribute that keeps each argument that `call` reads
        self.inputs = list(tensors_of(network.inputs))
        members = _reserved(facts, network) | set(attributes.values())
        values = [line.statement for line in network.lines] + list(network.arguments.values())
        local = {"self", *(n.id for value in values for n in ast.walk(value) if isinstance(n, ast.Name))}
        self.globals = handed.globals
        local -= {*handed.reads, *(ast.unparse(layer.code) for layer in attributes if layer.is_named)}
        stems = {loop: "blocks" if loop.layers[1:] else "stack" for loop in network.loops}
        self.lists = _numbered(stems, members)  # the attribute that holds each loop's layers
        self.parameters: dict[str | Layer, str] = {}
        scope = facts.scope_of(network.call)
        listed = [p.arg for p in parameters(scope.node.args)] if scope.is_function else []  # type: ignore[attr-defined]
        for key in [
            *(key for key in listed if key in handed.reads),
            *(k for k in handed.reads if k not in listed),
        ]:
            reads = handed.reads[key]
            name = self.parameters[key] = _free(key.rpartition(".")[2].lstrip("_") or "value", local)
            for read in reads:
                if read in handed.in_call and name not in self.stored:
                    self.stored[name] = _free(name, members)
                self.changes[read] = f"self.{self.stored[name]}" if read in handed.in_call else name
        given = {"self", *self.parameters.values(), *self.globals}
        given |= {name for loop in network.loops for name in loop.variables}
        for layer in attributes:
            if layer.owner is not network:
                self.parameters[layer] = _free(attributes[layer], given)
        self.in_rounds: dict[Layer, str] = {}  # the variable that holds each layer of a loop
        for loop in network.loops:
            taken = {*local, *given, "inputs", "training"}
            self.in_rounds |= _numbered({layer: _stem(layer) for layer in loop.layers}, taken)

    def code(self, node: ast.AST) -> str:
        return self.changes.get(node) or self.source.code(node, self.changes)

    def lines(self, name: str) -> list[str]:
        unit, tag = self.source.unit, self.source.tag(self.network.call)
        init = wrapped("def __init__(", ["self", *self.parameters.values()], "):", len(unit))
        methods = [tag + init, *indented(self._init(), unit), "", *self._call()]
        return [f"{tag}class {name}({TF}.keras.Model):", *indented(methods, unit)]

    def _init(self) -> list[str]:
        network, source = self.network, self.source
        tag, name = source.tag(network.call), network.arguments.get("name")
        lines = [f"{tag}super().__init__({f'name={self.code(name)}' if name else ''})"]
        lines += [f"self.{attribute} = {parameter}" for parameter, attribute in self.stored.items()]
        for layer in network.layers:
            if layer.loop:
                lines += self._listed(layer.loop) if layer is layer.loop.layers[0] else []
            elif layer.owner is network:
                lines.append(
                    f"{source.tag(layer.code)}self.{self.attributes[layer]} = {self.code(layer.code)}"
                )
            else:
                lines.append(f"{tag}self.{self.attributes[layer]} = {self.parameters[layer]}")
        if names := self._output_names():
            lines.append(f"{tag}self.output_names = [{', '.join(names)}]")
        keys = [f'"{key}"' for key in input_keys(network)]
        if network.may_get_keys and network.takes == "list":
            lines.append(tag + wrapped("self.input_names = [", keys, "]", 8))
        if network.builds or network.is_fed:
            shapes = [self._shape(tensor) for tensor in self.inputs]
            head, tail = (
                ("{", "}") if network.takes == "dict" else ("[", "]") if len(shapes) > 1 else ("", "")
            )
            if network.takes == "dict":
                shapes = [f"{key}: {shape}" for key, shape in zip(keys, shapes)]
            tail += ", conform=True)" if network.is_fed else ")"
            lines.append(tag + wrapped(f"self.build({head}", shapes, tail, 8))
        return lines

    def _listed(self, loop: Loop) -> list[str]:
        """The statements that make a layer, or a tuple of them, for each round."""
        source, statement, listed = self.source, loop.statement, f"self.{self.lists[loop]}"
        tag, target, items = source.tag(statement), self.code(statement.target), self.code(statement.iter)
        is_bare = isinstance(statement.iter, ast.Tuple) and not items.endswith(")")
        items = f"({items})" if is_bare or isinstance(statement.iter, ast.IfExp) else items
        if loop.layers[1:]:
            names = [self.in_rounds[layer] for layer in loop.layers]
            body = [
                f"{source.tag(x.code)}{name} = {self.code(x.code)}" for name, x in zip(names, loop.layers)
            ]
            body.append(tag + wrapped(f"{listed}.append((", names, "))", 12))
            return [f"{tag}{listed} = []", f"{tag}for {target} in {items}:", *indented(body, source.unit)]
        code = loop.layers[0].code
        parts = [self.code(code), f"for {target} in {items}"]
        line = f"{listed} = [{' '.join(parts)}]"
        if "\n" in line or len(untagged(line)) + 8 > WIDTH:
            line = "\n".join([f"{listed} = [", *indented(parts, source.unit), "]"])
        return [source.tag(code) + line]

    def _sizes(self, tensor: Tensor) -> list[str]:
        assert tensor.step.layer
        return [
            f"*{self.code(size.value)}"
            if isinstance(size, ast.Starred)
            else self.code(size)
            if hasattr(size, "lineno")
            else "None"
            for size in inlining.declared_sizes(self.facts, tensor.step.layer)
        ]

    def _shape(self, tensor: Tensor) -> str:
        sizes = self._sizes(tensor)
        return f"({', '.join(sizes)}{',' * (len(sizes) == 1)})"

    def _output_names(self) -> list[str]:
        """Logs, and dicts of losses or targets, go by the names of the last layers."""
        network = self.network
        layers = [tensor.step.layer for tensor in tensors_of(network.outputs)]
        given = [layer.arguments.get("name") if layer else None for layer in layers]
        names = [layer.keras_name if layer else "" for layer in layers]
        is_nest = any(self._gives_several(tensor) for tensor in tensors_of(network.outputs))
        if not network.is_compiled or (given == [None] and not (is_nest or network.has_keyed_outputs)):
            return []
        if is_nest or not all(names) or len(set(names)) < len(names) or isinstance(network.outputs, dict):
            raise Refusal(network.call, "outputs without written names of their own, by which the logs go")
        texts = (module.file.text for module in self.facts.modules.values())
        as_key = re.compile(rf"""["']{re.escape(names[0])}["']\s*:|\b{re.escape(names[0])}=""")
        is_used = len(names) > 1 or network.has_keyed_outputs or any(map(as_key.search, texts))
        return [self.source.code(node) for node in given if node] if is_used else []

    def _gives_several(self, tensor: Tensor) -> bool:
        facts, step = self.facts, tensor.step
        if tensor.is_part or (step.layer and "return_state" in step.layer.arguments):
            return not tensor.is_part
        sites = (
            [kind.site for kind in only(facts.value(step.layer.code), SupportObject)] if step.layer else []
        )
        results = [argument(site, 1, "outputs") for site in sites if site and makes_model(facts, site)]  # type: ignore[arg-type]
        return any(
            has(facts.value(result), Tuple, Container) and len(getattr(result, "elts", ())) != 1
            for result in (step.node, *filter(None, results))
        )

    def _call(self) -> list[str]:
        network, source = self.network, self.source
        for step in network.steps:
            if layer := step.kept:
                holder = self.in_rounds[layer] if layer.loop else f"self.{self.attributes[layer]}"
                self.changes[step.node.func] = holder  # type: ignore[attr-defined]
            elif step.inlined:
                self.changes[step.node] = self._expression(step)
        for loop, attribute in self.lists.items():
            self.changes[loop.statement.target] = ", ".join(self.in_rounds[layer] for layer in loop.layers)
            self.changes[loop.statement.iter] = f"self.{attribute}"
        names, tag = self._input_names(), source.tag(network.call)
        body, nest = [], _free("inputs", set(self.globals))
        if network.takes == "dict":
            body.append(
                f"{', '.join(names)} = " + ", ".join(f'{nest}["{key}"]' for key in input_keys(network))
            )
        elif len(names) > 1:
            body.append(f"{', '.join(names)} = {nest}")
        signature = ["self", nest if body else names[0]]
        has_mode = any(
            not re.fullmatch(_WITHOUT_MODE, step.layer.kind)
            for step in network.steps
            if step.layer
            and not step.is_input
            and step.layer.kind not in (*inlining.OPERATORS, "Concatenate")
        )
        if self.facts.dialect.keras3 and has_mode:  # or `fit` would not say that it trains
            signature.append("training=None")
        if signature[2:] and "training" in self.globals:
            raise Refusal(network.call, "the variable `training`, whose name its method needs")
        for line in network.lines:
            body += self._line(line)
        outputs = network.arguments["outputs"]
        stays = not self.facts.dialect.keras3 and has(self.facts.value(outputs), Tuple)
        if isinstance(network.outputs, list) and len(network.outputs) == 1 and not stays:  # Keras unwraps it
            is_listed = isinstance(outputs, (ast.List, ast.Tuple))
            result = self.code(outputs.elts[0]) if is_listed else f"{self.code(outputs)}[0]"  # type: ignore[attr-defined]
        else:
            result = self.code(outputs)
        needs_brackets = "\n" in result and not isinstance(outputs, _BINDS_TIGHTLY)
        body.append(f"{tag}return ({result})" if needs_brackets else f"{tag}return {result}")
        return [f"{tag}def call({', '.join(signature)}):", *indented(body, source.unit)]

    def _input_names(self) -> list[str]:
        """The Inputs' names. Each is bound from the start of `call`, and so must be free there."""
        names: dict[Step, str] = {}
        bound = {"self", "training"}
        for line in self.network.lines:
            own = {
                n.id
                for target in targets_of(line.statement)
                for n in ast.walk(target)
                if isinstance(n, ast.Name)
            }
            if line.input_name in bound:
                raise Refusal(line.statement, f"the second use of the name `{line.input_name}`")
            if line.input_name:
                names[line.steps[0]] = line.input_name
            bound |= {line.input_name} if line.input_name else own
        return [names[tensor.step] for tensor in self.inputs]

    def _line(self, line: Line) -> list[str]:
        tensor = next((tensor for tensor in self.inputs if tensor.step in line.steps), None)
        if tensor is None:
            return self.source.statement(line.statement, self.changes)
        assert tensor.step.layer
        name = made = line.input_name
        if inlining.needs_cast(self.facts, self.network, tensor):
            made = f"{TF}.cast({made}, {TF}.{inlining.declared_dtype(self.facts, tensor.step.layer)})"
        if inlining.needs_reshape(self.facts, self.network, tensor):
            made = f"{TF}.reshape({made}, [{', '.join(self._reshaped(tensor, name))}])"
        if made == name:
            return []
        return [f"{self.source.tag(line.statement)}{name} = {made}"]

    def _reshaped(self, tensor: Tensor, name: str) -> list[str]:
        assert tensor.step.layer
        sizes = inlining.declared_sizes(self.facts, tensor.step.layer)[1:]
        is_masked = self.network.is_nested and inlining.has_masks(self.facts)
        if is_masked or not inlining.are_numbers(self.facts, sizes):
            raise Refusal(
                tensor.step.node, f"{shown(tensor.step.node)}, to which Keras may fit an axis of size 1"
            )
        written = enumerate(zip(sizes, self._sizes(tensor)[1:]), 1)
        return [
            "-1",
            *(f"{name}.shape[{axis}]" if literal(size) is None else text for axis, (size, text) in written),
        ]

    def _operand(self, node: ast.expr) -> str:
        is_tight = isinstance(node, _BINDS_TIGHTLY)
        return self.code(node) if is_tight else f"({self.code(node)})"

    def _expression(self, step: Step) -> str:
        """A merge or a Lambda, as what it computes."""
        layer, given = step.layer, inlining.merged(step)
        assert layer and given
        if layer.kind == "Concatenate":
            axis = self.code(layer.arguments["axis"]) if "axis" in layer.arguments else "-1"
            return f"{TF}.concat({self.code(given)}, axis={axis})"
        if layer.kind == "Lambda":
            text, is_tight = self._applied(layer.arguments["function"], given)
        else:
            text, is_tight = inlining.OPERATORS[layer.kind].join(map(self._operand, given.elts)), False  # type: ignore[attr-defined]
        parent = self.facts.parents[step.node]
        is_alone = isinstance(parent, (ast.Assign, ast.Call, ast.keyword)) and "\n" not in text
        return text if is_tight or is_alone else f"({text})"

    def _applied(self, function: ast.expr, given: ast.expr) -> tuple[str, bool]:
        if isinstance(function, ast.Lambda) and (parts := self._substitutes(function, given)) is not None:
            text = parts.get(function.body) or self.source.code(function.body, self.changes | parts)
            return text, isinstance(function.body, _BINDS_TIGHTLY)
        return f"{self._operand(function)}({self.code(given)})", True

    def _substitutes(self, function: ast.Lambda, given: ast.expr) -> dict[ast.AST, str] | None:
        """What stands for each use of a lambda's parameter, unless that would repeat a computation."""
        inner = list(ast.walk(function.body))
        if ast.unparse(function.args) != getattr([*function.args.args, None][0], "arg", None) or any(
            isinstance(node, (ast.Lambda, ast.comprehension, ast.NamedExpr)) for node in inner
        ):
            return None
        parts: dict[ast.AST, ast.expr] = {}
        for use in (node for node in inner if getattr(node, "id", "") == function.args.args[0].arg):
            parent = self.facts.parents[use]
            place = literal(parent.slice) if isinstance(parent, ast.Subscript) else None
            items = given.elts if isinstance(given, (ast.List, ast.Tuple)) else []
            is_item = isinstance(place, int) and -len(items) <= place < len(items)
            parts[parent if is_item else use] = items[place] if is_item else given  # type: ignore[index]
        computed = [node for node in getattr(given, "elts", [given]) if not is_simple(node)]
        if [part for part in parts.values() if not is_simple(part)] != computed:
            return None
        return {node: self._operand(part) for node, part in parts.items()}
