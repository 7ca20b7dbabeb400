"""A Sequential gets the target's own modules for its layers, and is a plain one if Keras is not needed."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

from porter.analysis.kinds import Array, Tensor, is_all, only
from porter.rewrite import conversions
from porter.rewrite.code import call, method, substitute, template
from porter.rewrite.context import Rewrite
from porter.rewrite.keras_subclasses.plan import takes
from porter.rewrite.native_layers import proofs
from porter.rewrite.native_layers.arguments import Obstacle
from porter.rewrite.native_layers.modules import filling, initialisation, unused_name
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule
from porter.rewrite.sequential.hosted import Hosted, check_hosted
from porter.rewrite.sequential.plain import Uses, find_uses
from porter.rewrite.sequential.reading import Entry, Model, read_model


@dataclass
class _Plan:
    models: dict[ast.AST, Model] = field(default_factory=dict)  # by each statement that builds one
    hosted: dict[ast.AST, Hosted] = field(default_factory=dict)  # by the call that makes the model
    remarks: dict[ast.AST, str] = field(default_factory=dict)
    uses: Uses = field(default_factory=Uses)


def _plan(program: Program) -> _Plan:
    plan = _Plan()
    for made in program.calls_of(r"^tf\.keras\.Sequential$"):
        if takes(program, made):
            continue  # it goes with the other layers of its class
        try:
            proofs.check_program(program)
            model = read_model(program, made)
            try:
                plan.uses.add(find_uses(program, model))
            except Obstacle as obstacle:
                plan.hosted[made] = check_hosted(program, model)
                plan.remarks[made] = (
                    f"this model stays a Keras model around the target's layers, because of {obstacle}"
                )
        except Obstacle as obstacle:
            plan.remarks[made] = f"this model stays a Keras model of the support code, because of {obstacle}"
        else:
            plan.models |= dict.fromkeys([model.statement, *model.others], model)
    return plan


def lists_parameters(program: Program, node: ast.expr) -> bool:
    """Whether `node` lists the variables of a model that becomes a plain module."""
    return node in program.cached(_plan).uses.weight_lists


def calls_plain_module(program: Program, node: ast.Call) -> bool:
    return node in program.cached(_plan).uses.calls


@rule(ast.Call, turn=Turn.AROUND)
def say_what_stood_in_the_way(rewrite: Rewrite, node: ast.Call) -> None:
    if remark := rewrite.program.cached(_plan).remarks.get(node):
        rewrite.remark(node, "tf.keras.Model", remark)


@rule(ast.Call, ast.Subscript)
def layer_by_place(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    for hosted in rewrite.program.cached(_plan).hosted.values():
        if node in hosted.places:
            model, place = hosted.places[node]
            return ast.Subscript(ast.Attribute(model, "layers"), ast.Constant(place))
    return None


@rule(ast.Call)
def module_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """Keras converts a model's input."""
    if (dtype := rewrite.program.cached(_plan).uses.calls.get(node)) is None:
        return None
    (given,) = node.args
    kinds = rewrite.value(given)
    if not is_all(kinds, Tensor):
        given = (
            conversions.as_tensor(rewrite, given, dtype)
            if is_all(kinds, Array)
            else rewrite.ps("tensors.tensor", given, conversions.dtype_code(rewrite, dtype))
        )
    elif any(tensor.dtype != dtype for tensor in only(kinds, Tensor)):
        short = "float" if dtype == "float32" else "long"
        given = rewrite.per_target(f"x.{short}()", f"x.astype('{dtype}')", x=given)
    return call(node.func, given)


@rule(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, turn=Turn.AROUND)
def modes(rewrite: Rewrite, node: Any) -> None:
    uses = rewrite.program.cached(_plan).uses
    for statement, name, training in uses.modes:
        if statement is node:
            rewrite.insert_before(node, [ast.Expr(method(ast.Name(name), "train" if training else "eval"))])


@rule(ast.Assign, ast.Expr, ast.Return)
def native_model(rewrite: Rewrite, node: Any) -> None:
    plan = rewrite.program.cached(_plan)
    if (model := plan.models.get(node)) is None:
        return
    hosted = plan.hosted.get(model.call)
    own = [entry for entry in model.entries if (entry.added_by or model.statement) is node]
    for layer in (entry.native for entry in own if entry.native and entry.native.assumed):
        rewrite.note(layer.call, "--trace", layer.assumed)
    owner = _owner(rewrite, model)
    lines: list[ast.stmt] = []
    if node is model.statement:
        made = model.call if hosted else _plain(rewrite, model)
        lines = [ast.Assign([_copy(owner)], made)]
    elif hosted:
        lines = [ast.Expr(method(_copy(owner), "add", part)) for part in _row(rewrite, model, own[0], hosted)]
    if node is [model.statement, *(model.others if hosted else ())][-1]:
        lines += _initialisation(rewrite, model, owner)
    if isinstance(node, ast.Return):
        lines = [*lines, ast.Return(_copy(owner))] if lines[1:] else [ast.Return(made)]
    rewrite.replace_statement(node, lines)


def _copy(node: ast.expr) -> Any:
    return substitute(template(ast.unparse(node)), lambda _: None)


def _owner(rewrite: Rewrite, model: Model) -> ast.expr:
    if isinstance(model.statement, ast.Assign):
        return _copy(model.statement.targets[0])  # type: ignore[no-any-return]
    return ast.Name(unused_name(rewrite, model.call, "model"))


def _row(rewrite: Rewrite, model: Model, entry: Entry, hosted: Hosted | None) -> list[ast.expr]:
    """What stands in the port for one layer."""
    keeps_input = bool(hosted and hosted.keeps_input and model.shape)
    if not entry.native and (keeps_input or not entry.is_input):
        return [entry.code]
    rewrite.converted += 1
    row = [rewrite.code(part.code, **part.holes) for part in entry.native.parts] if entry.native else []
    if entry is model.entries[0] and keeps_input and model.shape:
        row.insert(0, rewrite.ps("keras.model.Input", _copy(model.shape)))
    return row


def _plain(rewrite: Rewrite, model: Model) -> ast.expr:
    rows = [_row(rewrite, model, entry, None) for entry in model.entries]
    made = call(rewrite.code("nn.Sequential"), *(part for row in rows for part in row))
    rewrite.edits.rows[made] = (None if model.others else model.listed, [len(row) for row in rows])
    rewrite.converted += 1
    return made


@rule(ast.List, ast.Tuple)
def hosted_layers(rewrite: Rewrite, node: ast.expr) -> ast.expr | None:
    plan = rewrite.program.cached(_plan)
    model = plan.models.get(rewrite.statement(node)) if plan.hosted else None
    if model is None or node is not model.listed or model.call not in plan.hosted:
        return None
    entries = [entry for entry in model.entries if not entry.added_by]
    rows = [_row(rewrite, model, entry, plan.hosted[model.call]) for entry in entries]
    listed = ast.List([part for row in rows for part in row])
    rewrite.edits.rows[listed] = (node, [len(row) for row in rows])
    if entries[1:] and not rows[0]:
        rewrite.edits.lost_lines[model.statement] = entries[1].code.lineno - entries[0].code.lineno
    return listed


def _initialisation(rewrite: Rewrite, model: Model, owner: ast.expr) -> list[ast.stmt]:
    layers = model.natives
    is_alike = len({(layer.kind, layer.fills) for layer in layers}) == len({layer.kind for layer in layers})
    if is_alike or model.call not in rewrite.program.cached(_plan).hosted:
        return initialisation(rewrite, owner, layers)
    modules, place = [], 0
    for entry in model.layers:
        if entry.native:
            modules.append((rewrite.code(f"x.layers[{place}].module", x=owner), entry.native))
        place += entry.size
    return filling(rewrite, modules)
