"""The layers in a subclass, and then the class itself, become the target's own modules."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

from porter.analysis.kinds import is_number
from porter.rewrite.code import call, literal, method, substitute
from porter.rewrite.context import Rewrite, SupportReference
from porter.rewrite.keras_subclasses.inputs import layer_input, member_input
from porter.rewrite.keras_subclasses.members import WEIGHT_NAMES, Member
from porter.rewrite.keras_subclasses.modes import Switch
from porter.rewrite.keras_subclasses.plan import Plan, plan_subclasses
from porter.rewrite.native_layers.modules import NativeLayer, filling, placed
from porter.rewrite.program import Program
from porter.rewrite.rules import Turn, rule
from porter.tables.signatures import Binding


@dataclass
class _Index:
    """The plan, by the nodes that it changes."""

    members: dict[ast.AST, Member] = field(default_factory=dict)  # by its making, its calls and its weights
    calls: dict[ast.AST, tuple[Binding, bool]] = field(default_factory=dict)  # and whether Keras converts
    stripped: dict[ast.AST, list[ast.expr]] = field(default_factory=dict)
    expressions: dict[ast.AST, tuple[str, str]] = field(default_factory=dict)  # templates for each target
    changes: dict[ast.AST, ast.expr] = field(default_factory=dict)
    lists: set[ast.AST] = field(default_factory=set)
    removed: set[ast.AST] = field(default_factory=set)
    fills: dict[ast.AST, list[Member]] = field(default_factory=dict)  # by the statement that they follow
    switches: dict[ast.AST, list[Switch]] = field(default_factory=dict)


def _index(program: Program) -> _Index:
    plan, index = program.cached(plan_subclasses), _Index()
    for member in plan.members:
        index.members |= dict.fromkeys((member.call, *member.calls, *member.weight_reads), member)
        index.lists |= set(member.lists)
        index.removed |= set(member.additions)
        index.removed |= set() if member.layers else {member.statement}
        index.changes |= member.stack.changes if member.stack else {}
        index.fills.setdefault(_end_of_run(plan, member), []).append(member)
    for plain in plan.classes.values():
        is_keras = plan.survey.is_keras(plain.scope)
        index.calls |= {node: (binding, is_keras) for node, binding in plain.calls.items()}
        index.stripped |= {node: gone for node, gone in plain.stripped.items() if gone}
        index.expressions[plain.scope.node.bases[0]] = ("nn.Module", "nn.Layer")  # type: ignore[attr-defined]
        index.expressions |= dict.fromkeys(plain.tests, ("self.training", "self.training"))
        index.lists |= set(plain.lists)
        index.removed |= set(plain.builds)
    index.removed |= set(plan.builds)
    for switch in plan.switches:
        index.switches.setdefault(switch.statement, []).append(switch)
    return index


def _end_of_run(plan: Plan, member: Member) -> ast.stmt:
    """The last statement to make a module in the same run of assignments. They are initialised together."""
    making: set[ast.AST] = {_making(other) for other in plan.members if other.layers}
    adding = {statement for other in plan.members for statement in other.additions}
    last = _making(member)
    block = plan.survey.facts.block_of(last)
    for statement in block[block.index(last) + 1 :]:
        if not (isinstance(statement, ast.Assign) or statement in making or statement in adding):
            break
        last = statement if statement in making else last
    return last


def _making(member: Member) -> ast.stmt:
    return member.stack.loop if member.stack and isinstance(member.stack.loop, ast.For) else member.statement


def _copy(node: ast.expr) -> Any:
    return substitute(node, lambda _: None)


@rule(ast.Call, ast.ClassDef, turn=Turn.AROUND)
def say_what_stood_in_the_way(rewrite: Rewrite, node: ast.AST) -> None:
    if obstacle := rewrite.program.cached(plan_subclasses).obstacles.get(node):
        what = "class" if isinstance(node, ast.ClassDef) else "layer"
        message = f"this {what} is built on the support code, not a plain module, because of {obstacle}"
        rewrite.remark(node, "tf.keras.layers.Layer", message)


@rule(ast.ClassDef, turn=Turn.AROUND)
def plain_class(rewrite: Rewrite, node: ast.ClassDef) -> None:
    for member in rewrite.program.cached(plan_subclasses).members:
        if member.stack and member.owner.node is node:
            rewrite.wrap(member.statement.value, lambda made: _module_list(rewrite, made))
    if plain := rewrite.program.cached(plan_subclasses).classes.get(rewrite.facts.scopes[node]):
        rewrite.converted += 1
        for parameter in plain.dropped:
            rewrite.edits.dropped.add(parameter)
            rewrite.touch(parameter)
        for listed in plain.module_lists:
            rewrite.wrap(listed, lambda made: _module_list(rewrite, made))


def _module_list(rewrite: Rewrite, items: ast.expr) -> ast.expr:
    given = [] if isinstance(items, ast.List) and not items.elts else [items]
    return call(rewrite.per_target("nn.ModuleList", "nn.LayerList"), *given)


@rule(ast.Name, ast.Attribute, ast.Subscript)
def native_member(rewrite: Rewrite, node: Any) -> ast.expr | None:
    index = rewrite.program.cached(_index)
    if node in index.changes:
        return index.changes[node]
    if node in index.expressions:
        return rewrite.per_target(*index.expressions[node])
    if node in index.lists:
        return rewrite.per_target("list(x.parameters())", "x.parameters()", x=node.value)
    if node in index.members:
        weight = ast.Attribute(node.value, WEIGHT_NAMES[node.attr])
        return ast.Attribute(weight, "T") if (node.attr, rewrite.target) == ("kernel", "torch") else weight
    return None


@rule(ast.Call)
def native_call(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    index = rewrite.program.cached(_index)
    if member := index.members.get(node):
        return _module(rewrite, member) if node is member.call else _member_call(rewrite, member, node)
    if node in index.stripped:
        return _with_arguments(rewrite, node, dict.fromkeys(index.stripped[node]))
    if node not in index.calls:
        return None
    binding, is_keras = index.calls[node]
    changes: dict[ast.expr, ast.expr | None] = {}
    for name, given in (binding.named | binding.extra).items():
        if name == "training":
            changes[given] = None
        elif is_keras and (given is node.args[0] or rewrite.facts.dialect.keras3):
            changes[given] = layer_input(rewrite, given, first=given is node.args[0])
    return _with_arguments(rewrite, node, changes)


def _with_arguments(
    rewrite: Rewrite, node: ast.Call, changes: dict[ast.expr, ast.expr | None]
) -> ast.expr | None:
    """Replace some of a call's arguments, or with None leave them out."""
    if all(old is new for old, new in changes.items()):
        return None
    args = [new for given in node.args if (new := changes.get(given, given))]
    keywords = [ast.keyword(k.arg, new) for k in node.keywords if (new := changes.get(k.value, k.value))]
    rewrite.edits.layouts[made := ast.Call(node.func, args, keywords)] = node
    return made


def _module(rewrite: Rewrite, member: Member) -> ast.expr:
    rewrite.converted += len(member.layers) + member.is_sequence
    for layer in (layer for layer in member.layers if layer.assumed):
        rewrite.note(member.call, "--trace", layer.assumed)
    parts = [rewrite.code(part.code, **part.holes) for layer in member.layers for part in layer.parts]
    if not member.is_sequence:
        return parts[0]
    made = call(rewrite.code("nn.Sequential"), *parts)
    if member.additions or member.call.lineno != member.call.end_lineno or len(parts) > 3:
        rewrite.edits.spread.add(made)
    return made


def _member_call(rewrite: Rewrite, member: Member, node: ast.Call) -> ast.expr | None:
    """A Dense layer's activation moves here."""
    if not member.layers:
        return rewrite.per_target(
            "x.mean(dim=1)", "x.mean(axis=1)", x=member_input(rewrite, member, node.args[0])
        )
    changes: dict[ast.expr, ast.expr | None] = dict.fromkeys([*node.args, *(k.value for k in node.keywords)])
    changes[node.args[0]] = member_input(rewrite, member, node.args[0])
    made, layer = _with_arguments(rewrite, node, changes), member.layers[0]
    if member.is_sequence or not (layer.module and layer.activation):
        return made
    if not layer.keeps_logits:
        return rewrite.code(layer.activation.function, x=made or node)
    row = rewrite.facts.table.find(f"tf.keras.activations.{layer.activation.name}")
    assert row and row.support
    return call(SupportReference(row.support), made or node)


@rule(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.For, turn=Turn.AROUND)
def statements_around_modules(rewrite: Rewrite, node: Any) -> None:
    index = rewrite.program.cached(_index)
    if node in index.removed:
        rewrite.converted += isinstance(node, ast.Assign)
        rewrite.replace_statement(node, [])
    if lines := filling(rewrite, [pair for member in index.fills.get(node, ()) for pair in _modules(member)]):
        rewrite.replace_statement(node, [node, *lines])
    for switch in {ast.dump(switch.call.func): switch for switch in index.switches.get(node, ())}.values():
        rewrite.insert_before(node, [_mode(rewrite, switch)])


def _modules(member: Member) -> list[tuple[ast.expr, NativeLayer]]:
    own = ast.Attribute(ast.Name("self"), member.name)
    if member.is_sequence:
        return placed(own, member.layers)
    return [(ast.Starred(own) if member.stack else own, layer) for layer in member.layers]


def _mode(rewrite: Rewrite, switch: Switch) -> ast.stmt:
    module, flag = switch.call.func, _copy(switch.flag)
    train, evaluate = (ast.Expr(method(_copy(module), name)) for name in ("train", "eval"))
    if isinstance(flag, ast.Constant):
        return train if literal(flag) else evaluate
    if rewrite.target == "paddle":
        return ast.Expr(ast.IfExp(flag, train.value, evaluate.value))
    is_bool = is_number(rewrite.value(switch.flag), ("bool",))
    return ast.Expr(method(_copy(module), "train", flag if is_bool else call(ast.Name("bool"), flag)))


def lists_parameters(program: Program, node: ast.expr) -> bool:
    """Whether `node` lists the variables of a model that becomes a plain module."""
    return node in program.cached(_index).lists
