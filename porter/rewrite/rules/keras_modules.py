"""A Keras model that is only called and trained by hand becomes a plain module of the target."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

from porter.analysis.kinds import Array, Tensor, is_all, only
from porter.rewrite import conversions
from porter.rewrite.code import call, method
from porter.rewrite.context import Rewrite
from porter.rewrite.keras_modules.layers import Obstacle
from porter.rewrite.keras_modules.models import Model, assigned_name, class_name, read_model
from porter.rewrite.keras_modules.uses import Uses, check_program, find_uses
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule


@dataclass
class _Plan:
    models: dict[ast.AST, Model] = field(default_factory=dict)  # by each statement that builds one
    obstacles: dict[ast.AST, str] = field(default_factory=dict)  # by the call that makes the model
    uses: Uses = field(default_factory=Uses)


def _plan(program: Program) -> _Plan:
    plan = _Plan()
    for made in program.calls_of(r"^tf\.keras\.Sequential$"):
        try:
            model = read_model(program, made)
            uses = find_uses(program, model)
            check_program(program)
        except Obstacle as obstacle:
            plan.obstacles[made] = str(obstacle)
            continue
        plan.models |= dict.fromkeys([model.statement, *model.others], model)
        plan.uses.calls += uses.calls
        plan.uses.modes += uses.modes
        plan.uses.optimizers += uses.optimizers
    return plan


@rule(ast.Call, turn=Turn.AROUND)
def say_what_stood_in_the_way(rewrite: Rewrite, node: ast.Call) -> None:
    if obstacle := rewrite.program.cached(_plan).obstacles.get(node):
        message = f"this model stays a Keras model of the support code, because of {obstacle}"
        rewrite.remark(node, "tf.keras.Model", message)


@rule(ast.Call)
def module_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    """Keras converts a model's input to float32."""
    if node not in rewrite.program.cached(_plan).uses.calls:
        return None
    (given,) = node.args
    kinds = rewrite.value(given)
    if not is_all(kinds, Tensor):
        given = (
            conversions.as_tensor(rewrite, given, "float32")
            if is_all(kinds, Array)
            else rewrite.ps("tensors.tensor", given, conversions.dtype_code(rewrite, "float32"))
        )
    elif any(tensor.dtype != "float32" for tensor in only(kinds, Tensor)):
        given = rewrite.per_target("x.float()", "x.astype('float32')", x=given)
    return call(node.func, given)


@rule(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, turn=Turn.AROUND)
def modes_and_parameters(rewrite: Rewrite, node: Any) -> None:
    uses = rewrite.program.cached(_plan).uses
    for statement, name, training in uses.modes:
        if statement is node:
            rewrite.insert_before(node, [ast.Expr(method(ast.Name(name), "train" if training else "eval"))])
    for maker, name in uses.optimizers:
        if maker is node.value:
            listed = rewrite.per_target("list(x.parameters())", "x.parameters()", x=ast.Name(name))
            rewrite.wrap(maker, lambda made, listed=listed: _with_parameters(made, listed))  # type: ignore[misc]


def _with_parameters(made: Any, parameters: ast.expr) -> ast.expr:
    """The usual step has given the optimizer the model, which no longer lists its variables."""
    next(keyword for keyword in made.keywords if keyword.arg == "params").value = parameters
    return made


@rule(ast.Assign, ast.Expr, ast.Return)
def native_model(rewrite: Rewrite, node: Any) -> None:
    if (model := rewrite.program.cached(_plan).models.get(node)) is None:
        return
    rewrite.converted += sum(isinstance(n, ast.Call) and bool(rewrite.facts.row(n)) for n in ast.walk(node))
    if node is not model.statement:
        rewrite.replace_statement(node, [])
        return
    parts = {name: rewrite.code(part.code, **part.holes) for name, part in model.parts.items()}
    name = assigned_name(node) or _unused_name(rewrite, "model")
    if model.parameter:
        definition = _class(rewrite, model, parts)
        before, made, after = [definition], call(ast.Name(definition.name)), []
    else:
        before, made = [], call(rewrite.code("nn.Sequential"), *parts.values())
        after = _initialisation(rewrite, name)
        rewrite.edits.spread.add(made)
    if isinstance(node, ast.Return) and not after:
        lines: list[ast.stmt] = [ast.Return(made)]
    else:
        lines = [ast.Assign([ast.Name(name)], made), *after]
        lines += [ast.Return(ast.Name(name))] if isinstance(node, ast.Return) else []
    rewrite.replace_statement(node, [*before, *lines])


def _unused_name(rewrite: Rewrite, name: str) -> str:
    while name in rewrite.bound_names:
        name += "_"
    return name


def _initialisation(rewrite: Rewrite, owner: str) -> list[ast.stmt]:
    """Keras's initial distributions, which are Paddle's too."""
    if rewrite.target != "torch":
        return []
    layer = ast.Name("layer" if owner == "self" else _unused_name(rewrite, "layer"))
    fills = ("nn.init.xavier_uniform_(x.weight)", "nn.init.zeros_(x.bias)")
    body: list[ast.stmt] = [ast.Expr(rewrite.code(fill, x=layer)) for fill in fills]
    test = ast.If(rewrite.code("isinstance(x, nn.Linear)", x=layer), body, [])
    return [ast.For(layer, method(ast.Name(owner), "children"), [test], [])]


def _class(rewrite: Rewrite, model: Model, parts: dict[str, ast.expr]) -> ast.ClassDef:
    def function(name: str, parameters: list[str], body: list[ast.stmt]) -> ast.stmt:
        return ast.FunctionDef(
            name, ast.arguments([], list(map(ast.arg, parameters)), None, [], [], None, []), body, []
        )

    made: list[ast.stmt] = [ast.Expr(rewrite.code("super().__init__()"))]
    made += [ast.Assign([ast.Attribute(ast.Name("self"), name)], part) for name, part in parts.items()]
    run: list[ast.stmt] = [ast.Assign([ast.Name(name)], rewrite.code(code)) for name, code in model.lines]
    body = [
        function("__init__", ["self"], made + _initialisation(rewrite, "self")),
        function("forward", ["self", model.parameter], [*run, ast.Return(rewrite.code(model.result))]),
    ]
    base = rewrite.per_target("nn.Module", "nn.Layer")
    return ast.ClassDef(class_name(rewrite.program, model), [base], [], body, [])
