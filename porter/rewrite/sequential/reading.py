"""Reads the code that builds a Sequential, and chooses a module of the target for each layer that has one."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.constants import written_values
from porter.rewrite.code import is_simple, literal
from porter.rewrite.native_layers import proofs
from porter.rewrite.native_layers.arguments import Obstacle, bound_arguments, kind_of, quoted
from porter.rewrite.native_layers.modules import NativeLayer, native_layer
from porter.rewrite.program import Program

_INPUTS = ("Input", "InputLayer")
_OF_AN_INPUT = {"shape", "input_shape", "dtype"}
_HOLD_LAYERS = ("", "Sequential", "Model", "TimeDistributed", "RNN")


@dataclass
class Entry:
    """One layer, as the source has it and as the port does."""

    code: ast.expr
    kind: str
    added_by: ast.stmt | None
    native: NativeLayer | None = None
    obstacle: str = ""

    @property
    def is_input(self) -> bool:
        return self.kind in _INPUTS

    @property
    def size(self) -> int:
        """How many of the port's layers stand for it."""
        return len(self.native.parts) if self.native else int(not self.is_input)


@dataclass
class Model:
    call: ast.Call
    statement: ast.Assign | ast.Return
    listed: ast.List | ast.Tuple | None
    entries: list[Entry] = field(default_factory=list)
    shape: ast.expr | None = None  # of its input, without the batch
    dtype: str = "float32"

    @property
    def others(self) -> list[ast.stmt]:
        return [entry.added_by for entry in self.entries if entry.added_by]

    @property
    def layers(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_input]

    @property
    def natives(self) -> list[NativeLayer]:
        return [entry.native for entry in self.entries if entry.native]

    def has(self, kind: str) -> bool:
        return any(layer.kind == kind for layer in self.natives)


def assigned_name(statement: ast.AST | None) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return name
    return ""


def read_model(program: Program, call: ast.Call) -> Model:
    statement, given = program.facts.parents[call], bound_arguments(program, call)
    is_kept = (
        isinstance(statement, ast.Assign) and len(statement.targets) == 1 and is_simple(statement.targets[0])
    )
    if not (is_kept or isinstance(statement, ast.Return)) or program.facts.scope_of(call).is_class:
        raise Obstacle("its use inside an expression")
    listed = given.get("layers")
    if set(given) - {"layers"}:
        raise Obstacle(f"the arguments of {quoted(call)}")
    if listed is not None and not isinstance(listed, (ast.List, ast.Tuple)):
        raise Obstacle(f"the list {quoted(listed)}, which is not written out")
    model = Model(call, statement, listed)  # type: ignore[arg-type]
    layers = [*((code, None) for code in getattr(listed, "elts", ())), *_added(program, model.statement)]
    model.entries = [Entry(code, kind_of(program, code), added_by) for code, added_by in layers]
    for entry in model.layers:
        if entry.kind in _HOLD_LAYERS:  # the loop that initialises would reach them
            raise Obstacle(f"the layer {quoted(getattr(entry.code, 'func', entry.code))}")
        _choose(program, entry)
    for entry in model.layers:  # a mix of nn.Linear and Keras's Dense reads worse than either
        if entry.kind == "Dense" and not entry.native:
            raise Obstacle(entry.obstacle)
    if not any(layer.has_weights for layer in model.natives):
        raise Obstacle("the lack of a layer with weights that the target has too")
    _read_input(program, model)
    return model


def _added(program: Program, statement: ast.stmt) -> list[tuple[ast.expr, ast.stmt]]:
    """The layers of the `add` calls that follow in a row."""
    block = program.facts.block_of(statement)
    owner = [ast.unparse(target) for target in getattr(statement, "targets", ())]
    found: list[tuple[ast.expr, ast.stmt]] = []
    for later in block[block.index(statement) + 1 :]:
        match later:
            case ast.Expr(ast.Call(ast.Attribute(holder, "add"), [layer], [])) if [
                ast.unparse(holder)
            ] == owner:
                found.append((layer, later))
            case _:
                break
    return found


def _choose(program: Program, entry: Entry) -> None:
    try:
        layer = native_layer(program, entry.code)
        if layer.kind == "Embedding":
            proofs.check_rows(program)
        if entry.kind == "Softmax":  # unlike the activation, it reads masks and keeps no logits
            proofs.check_masks(program)
            if layer.keeps_logits:
                raise Obstacle("a Softmax layer beside a Keras cross-entropy")
        if not layer.parts:
            raise Obstacle(f"the layer {quoted(entry.code)}, which does nothing")
        entry.native = layer
    except Obstacle as obstacle:
        entry.obstacle = str(obstacle)


def _read_input(program: Program, model: Model) -> None:
    first = model.entries[0]
    assert isinstance(first.code, ast.Call)
    given = bound_arguments(program, first.code)
    if first.is_input and not set(given) <= _OF_AN_INPUT:
        raise Obstacle(f"the arguments of {quoted(first.code)}")
    model.shape = given.get("shape") or given.get("input_shape")
    if first.is_input and "dtype" in given:
        model.dtype = ast.unparse(given["dtype"]).strip("'").rpartition(".")[2]
    if model.shape is None and first.kind != "Embedding" and "input_dim" in given:
        model.shape = ast.Tuple([given["input_dim"]])
    if model.shape is None and first.kind == "Embedding" and not program.facts.dialect.keras3:
        length = given.get("input_length", ast.Constant(None))
        model.shape = length if isinstance(length, (ast.Tuple, ast.List)) else ast.Tuple([length])
    truncates = first.native and first.kind != "Embedding" and not program.facts.dialect.keras3
    if model.shape is None and truncates and not all("float" in dtype for dtype in first.native.seen.dtypes):  # type: ignore[union-attr]
        raise Obstacle("an input without a declared shape, whose first dtype Keras 2 would keep")


def fits_without_input(program: Program, model: Model) -> bool:
    """Whether the layers need no Input to cast their data, or to add or drop a last axis of size 1."""
    kinds = [layer.kind for layer in model.layers if layer.kind not in ("Dropout", "Activation")]
    if model.shape is None:
        return True
    sizes = getattr(model.shape, "elts", None)
    if model.layers[0].kind == "Embedding":
        return kinds[1:2] == ["Flatten"] and bool(sizes) and literal(sizes[-1]) != 1  # type: ignore[index]
    if model.dtype != "float32" or model.layers[0].kind not in ("Dense", "Flatten", "LayerNormalization"):
        return False
    if kinds[0] == "Flatten":
        return kinds[1:2] == ["Dense"] and bool(sizes) and any(literal(size) != 1 for size in sizes)  # type: ignore[union-attr]
    size = model.natives[0].seen.size
    return (
        size is not None
        and literal(size) != 1
        and not any(
            literal(v) == 1 for v in written_values(program.facts, sizes[-1] if sizes else model.shape)
        )
    )
