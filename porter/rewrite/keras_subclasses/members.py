"""The layers that a class makes in `__init__`, and the proof that each is only called."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.kinds import NONE, Array, Class, SupportObject, Tensor, Unknown, has, is_all, only
from porter.analysis.scopes import Scope
from porter.rewrite.code import is_simple, literal
from porter.rewrite.keras_subclasses.stacks import Stack, chained_size, stack_of, suits_module_list
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, bound_arguments, kind_of, located, quoted
from porter.rewrite.native_layers.flow import seen
from porter.rewrite.native_layers.modules import NativeLayer, has_native_kind, native_layer
from porter.rewrite.native_layers.proofs import check_masks, check_program, check_rows

# Keras's names for a layer's weights, and the target's.
WEIGHT_NAMES = {"kernel": "weight", "embeddings": "weight", "gamma": "weight", "beta": "bias", "bias": "bias"}
_TAKE_FLAGS = ("Dropout", "Sequential")  # `training` is their second argument
_MEAN = "GlobalAveragePooling1D"


@dataclass(eq=False)
class Member:
    """`self.name = Layer(...)`, or a Sequential or a list of such layers."""

    owner: Scope
    statement: ast.Assign
    call: ast.Call
    name: str
    layers: list[NativeLayer] = field(default_factory=list)
    additions: list[ast.stmt] = field(default_factory=list)  # the `add` calls that follow a Sequential
    is_sequence: bool = False
    stack: Stack | None = None
    calls: list[ast.Call] = field(default_factory=list)
    weight_reads: list[ast.Attribute] = field(default_factory=list)  # of one weight
    lists: list[ast.Attribute] = field(default_factory=list)  # of all its weights

    def has(self, *kinds: str) -> bool:
        return any(layer.kind in kinds for layer in self.layers)

    @property
    def has_weights(self) -> bool:
        return any(layer.has_weights for layer in self.layers)


def candidates(survey: Survey, scope: Scope) -> list[Member]:
    """The assignments in a class's `__init__` of layers that the target may have."""
    init = next((child for child in scope.children if child.name == "__init__"), None)
    found = []
    for node in init.nodes if init else ():
        match node:
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], ast.Call() as call):
                is_sequence = kind_of(survey.program, call) == "Sequential"
                if is_sequence or has_native_kind(survey.program, call) or _is_mean(survey, call):
                    found.append(Member(scope, node, call, name, is_sequence=is_sequence))
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], value) if init:
                made = stack_of(survey, init, name, value)
                if made and has_native_kind(survey.program, made[0]):
                    found.append(Member(scope, node, made[0], name, stack=made[1]))
    return sorted(found, key=lambda member: member.statement.lineno)


def _is_mean(survey: Survey, call: ast.Call) -> bool:
    """It needs no module: the port takes the mean where the layer was called."""
    return kind_of(survey.program, call) == _MEAN and not (call.args or call.keywords)


def read_member(survey: Survey, member: Member) -> None:
    """Fill in a member's uses and modules, or raise an Obstacle. The slow run on shapes comes last."""
    program = survey.program
    check_program(program)
    check_masks(program)
    if not any(survey.mentions(Class(scope)) for scope in survey.family(member.owner)):
        raise Obstacle("the lack of a call in this program")
    listed = _listed_layers(survey, member) if member.is_sequence else []
    for node in survey.mentions(member.call):
        if node is not member.call and not any(s in member.additions for s in survey.facts.ancestors(node)):
            _read_use(survey, member, node)
    for twin in survey.facts.named(member.name):
        if isinstance(twin, ast.Attribute) and has(survey.facts.value(twin.value), Unknown):
            raise Obstacle(f"{located(twin)}, which may be this layer")
    if _is_mean(survey, member.call):
        if seen(program, member.call).dtypes != {"float32"}:
            raise Obstacle("an input that is not proved to be float32")
        return
    chains = member.stack and seen(program, member.call).size is None
    size = chained_size(survey, member.call, member.stack) if member.stack and chains else None
    calls = listed if member.is_sequence else [member.call]
    member.layers = [native_layer(program, call, size) for call in calls]
    for layer in member.layers:
        if layer.keeps_logits and (member.is_sequence or not layer.module):
            raise Obstacle(f"{located(layer.call)}, whose logits a Keras cross-entropy would use")
    if not any(layer.parts for layer in member.layers):
        raise Obstacle("the lack of anything to compute")
    if member.has("Embedding"):
        if any(layer.kind == "Embedding" for layer in member.layers[1:]):
            raise Obstacle("an Embedding that is not the first layer")
        check_rows(program)


def _listed_layers(survey: Survey, member: Member) -> list[ast.expr]:
    given = bound_arguments(survey.program, member.call)
    listed = given.get("layers", ast.List([]))
    if set(given) - {"layers"} or not isinstance(listed, (ast.List, ast.Tuple)):
        raise Obstacle(f"the arguments of {quoted(member.call)}")
    layers, block = list(listed.elts), survey.facts.block_of(member.statement)
    for statement in block[block.index(member.statement) + 1 :]:
        match statement:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Attribute(ast.Name("self"), member.name), "add"), [layer], [])
            ):
                layers.append(layer)
                member.additions.append(statement)
            case _:
                break
    if layers and isinstance(first := layers[0], ast.Call):
        declared = bound_arguments(survey.program, first) if kind_of(survey.program, first) else {}
        shape = declared.get("shape") or declared.get("input_shape")
        last = (
            shape.elts[-1]
            if isinstance(shape, (ast.Tuple, ast.List)) and shape.elts
            else declared.get("input_dim")
        )
        if literal(last) == 1:
            raise Obstacle("an input whose last size is 1, to which Keras adds a missing axis")
        if kind_of(survey.program, first) in ("Input", "InputLayer") and set(declared) <= {
            "shape",
            "input_shape",
        }:
            return layers[1:]
    return layers


def _read_use(survey: Survey, member: Member, node: ast.expr) -> None:
    facts, kind = survey.facts, kind_of(survey.program, member.call)
    parent, alone = facts.parents[node], len(facts.value(node) - NONE) == 1
    if member.stack and not only(facts.value(node), SupportObject):
        if parent is member.statement or suits_module_list(survey, node):
            return None
    elif alone and (member.stack or isinstance(node, ast.Attribute)):
        match parent:
            case ast.Call(function, [given], keywords) if function is node and _is_plain_call(
                given, keywords
            ):
                return _read_call(survey, member, parent)
            case ast.Call(function, [given, flag], []) if function is node and kind in _TAKE_FLAGS:
                if _is_plain_call(given, []) and is_simple(flag):
                    return _read_call(survey, member, parent)
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]) if kind != _MEAN:
                return None
            case ast.Attribute(_, "trainable_variables" | "trainable_weights", ast.Load()) if kind != _MEAN:
                return member.lists.append(parent)
            case ast.Attribute(_, name, ast.Load()) if name in WEIGHT_NAMES and not member.is_sequence:
                if getattr(facts.parents[parent], "attr", "") in ("numpy", "shape"):
                    return member.weight_reads.append(parent)
    shown = parent if isinstance(parent, ast.expr) else node
    raise Obstacle(f"{located(shown)}, which needs a Keras layer")


def _read_call(survey: Survey, member: Member, call: ast.Call) -> None:
    dense = is_all(survey.facts.value(call.args[0]), Tensor, Array)
    if not dense and survey.program.uses(r"\.sparse\.|SparseTensor|[rR]agged"):
        raise Obstacle(f"the input of {located(call)}, which may be sparse or ragged")
    member.calls.append(call)


def _is_plain_call(given: ast.expr, keywords: list[ast.keyword]) -> bool:
    flags = all(keyword.arg == "training" and is_simple(keyword.value) for keyword in keywords)
    return flags and not isinstance(given, ast.Starred)
