"""Reads the code that builds a Sequential or a functional model."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from porter.analysis.kinds import Tensor, only
from porter.rewrite.keras_modules.layers import (
    Obstacle,
    Part,
    Shape,
    bound_arguments,
    combined,
    declared_shape,
    kind_of,
    layer_arguments,
    native_layer,
    quoted,
)
from porter.rewrite.program import Program

# Names that the class itself needs.
_RESERVED = {"self", "super", "nn", "xp", "torch", "paddle", "F", "np", "math", "ps"}


@dataclass
class Model:
    statement: ast.Assign | ast.Return
    others: list[ast.stmt] = field(default_factory=list)  # the rest of the code that builds it
    parts: dict[str, Part] = field(default_factory=dict)  # by attribute name, in order of creation
    # Of a functional model: the parameter of `forward`, its assignments and its result, as templates.
    parameter: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)
    result: str = ""

    def add(self, part: Part) -> str:
        stem = part.kind.lower().replace("layernorm", "norm").replace("leaky", "leaky_")
        name = f"{stem}{1 + sum(other.kind == part.kind for other in self.parts.values())}"
        self.parts[name] = part
        return name

    def has(self, kind: str) -> bool:
        return any(part.kind == kind for part in self.parts.values())


def block_of(program: Program, statement: ast.stmt) -> list[ast.stmt]:
    fields = ast.iter_fields(program.facts.parents[statement])
    return next(block for _, block in fields if isinstance(block, list) and statement in block)


def assigned_name(statement: ast.AST | None) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return name
    return ""


def read_model(program: Program, call: ast.Call) -> Model:
    statement = program.facts.parents[call]
    if not (isinstance(statement, ast.Return) or assigned_name(statement)):
        raise Obstacle("its use inside an expression or as an attribute")
    assert isinstance(statement, (ast.Assign, ast.Return))
    scope = program.facts.scope_of(call)
    if scope.parent and (scope.is_class or scope.parent.parent):
        raise Obstacle("its place in a class or an inner function")
    model, given = Model(statement), bound_arguments(program, call)
    if kind_of(program, call) == "Sequential" and set(given) <= {"layers"}:
        _read_sequence(program, model, given.get("layers", ast.List([])))
    elif set(given) == {"inputs", "outputs"}:
        _Graph(program, model).read(given["inputs"], given["outputs"])
    else:
        raise Obstacle(f"the arguments of {quoted(call)}")
    if not model.has("Linear"):
        raise Obstacle("the lack of a Dense layer, which would check the input's shape")
    return model


def _read_sequence(program: Program, model: Model, listed: ast.expr) -> None:
    if not isinstance(listed, (ast.List, ast.Tuple)):
        raise Obstacle(f"the list {quoted(listed)}, which is not written out")
    layers, block = list(listed.elts), block_of(program, model.statement)
    for statement in block[block.index(model.statement) + 1 :]:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "add"), [layer], [])) if (
                name == assigned_name(model.statement)
            ):
                layers.append(layer)
                model.others.append(statement)
            case _:
                break
    shape: Shape = []
    for place, layer in enumerate(layers):
        kind, given = layer_arguments(program, layer)
        if place == 0:
            shape = declared_shape(program, given)
        if place or kind not in ("Input", "InputLayer"):
            parts, shape = native_layer(program, kind, given, shape)
            for part in parts:
                model.add(part)


class _Graph:
    """Follows the assignments from an `Input` to the `Model` that comes right after them."""

    def __init__(self, program: Program, model: Model) -> None:
        self.program, self.model = program, model
        self.shapes: dict[str, Shape] = {}
        self.unused: set[str] = set()

    def read(self, inputs: ast.expr, outputs: ast.expr) -> None:
        program, model = self.program, self.model
        block = block_of(program, model.statement)
        earlier = block[: block.index(model.statement)]
        name = getattr(inputs, "id", None)
        start = next((s for s in reversed(earlier) if assigned_name(s) == name), None)
        if not (isinstance(start, ast.Assign) and kind_of(program, start.value) == "Input"):
            raise Obstacle(f"the inputs {quoted(inputs)}, which are not one Input of the same block")
        model.others, model.parameter = earlier[earlier.index(start) :], assigned_name(start)
        self.shapes[model.parameter] = declared_shape(program, layer_arguments(program, start.value)[1])
        for statement in model.others[1:]:
            if not (isinstance(statement, ast.Assign) and (name := assigned_name(statement))):
                raise Obstacle(f"the statement {quoted(statement)} among its layers")
            code, shape = self._tensor(statement.value)
            if name in self.unused:
                raise Obstacle(f"the unused tensor `{name}`")
            self.shapes[name] = shape
            self.unused.add(name)
            model.lines.append((name, code))
        if isinstance(outputs, (ast.List, ast.Tuple)) and len(outputs.elts) > 1:
            listed = ", ".join(self._tensor(output)[0] for output in outputs.elts)
            model.result = f"[{listed}]" if isinstance(outputs, ast.List) else f"({listed})"
        else:
            model.result = self._tensor(outputs)[0]
        if self.unused:
            raise Obstacle(f"the unused tensor `{min(self.unused)}`")
        self._check_names()

    def _check_names(self) -> None:
        facts, model = self.program.facts, self.model
        if taken := set(self.shapes) & _RESERVED:
            raise Obstacle(f"the name `{min(taken)}`")
        scope = facts.scope_of(model.statement)
        inside = {node for statement in (*model.others, model.statement) for node in ast.walk(statement)}
        if scope.outer or (scope.parent is None and scope.file.path in self.program.imported):
            raise Obstacle("symbolic tensors that other code can read")
        for node in (node for inner in scope.walk() for node in inner.nodes if node not in inside):
            if isinstance(node, ast.Name) and node.id in self.shapes and not isinstance(node.ctx, ast.Store):
                symbolic = any(tensor.node for tensor in only(facts.value(node), Tensor))
                if symbolic or isinstance(node.ctx, ast.Del):
                    raise Obstacle(f"the use of the symbolic tensor `{node.id}` on line {node.lineno}")

    def _tensor(self, node: ast.expr) -> tuple[str, Shape]:
        match node:
            case ast.Name(name) if name in self.shapes:
                self.unused.discard(name)
                return name, self.shapes[name]
            case ast.BinOp(left, ast.Add(), right):
                return self._merged("Add", [left, right])
            case ast.Call(ast.Call() as layer, [argument], []):
                kind, given = layer_arguments(self.program, layer)
                if kind in ("Add", "Concatenate") and isinstance(argument, ast.List) and argument.elts[1:]:
                    return self._merged(kind, argument.elts)
                code, shape = self._tensor(argument)
                parts, shape = native_layer(self.program, kind, given, shape)
                for part in parts:
                    code = f"self.{self.model.add(part)}({code})"
                return code, shape
        raise Obstacle(f"the expression {quoted(node)}")

    def _merged(self, kind: str, operands: list[ast.expr]) -> tuple[str, Shape]:
        codes, shapes = zip(*map(self._tensor, operands))
        compared = [shape if kind == "Add" else shape[:-1] for shape in shapes]
        if len({tuple(size and ast.unparse(size) for size in shape) for shape in compared}) > 1:
            raise Obstacle(f"{kind} on shapes that may differ")
        if kind == "Add":
            return f"({' + '.join(codes)})", shapes[0]
        join = "torch.cat([{}], dim=-1)" if self.program.target == "torch" else "paddle.concat([{}], axis=-1)"
        width = combined([shape[-1] for shape in shapes], ast.Add())
        return join.format(", ".join(codes)), [*shapes[0][:-1], width]


def class_name(program: Program, model: Model) -> str:
    """Name the class after the model's variable, or after the function that builds it."""
    scope = program.facts.scope_of(model.statement)
    stem = re.sub(r"^_*(build|make|create|get)_", "", scope.name) if scope.parent else ""
    words = (assigned_name(model.statement) if stem in ("", "main") else stem).split("_")
    name = "".join(word.capitalize() for word in words)
    name = name if name.isidentifier() and len(name) > 1 else "Network"
    taken = {getattr(node, key, None) for node in program.nodes() for key in ("id", "name", "asname")}
    while name in taken:
        name += "Module"
    return name
