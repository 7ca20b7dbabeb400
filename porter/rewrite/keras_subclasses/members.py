"""The layers that a class makes in `__init__`, and the proof that each is only called."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.kinds import NONE, Unknown, has
from porter.analysis.scopes import Scope
from porter.rewrite.code import is_simple, literal
from porter.rewrite.keras_subclasses.survey import Survey
from porter.rewrite.native_layers.arguments import Obstacle, bound_arguments, kind_of, located, quoted
from porter.rewrite.native_layers.modules import NativeLayer, has_native_kind, native_layer
from porter.rewrite.native_layers.proofs import check_masks, check_program, check_rows

# Keras's names for a layer's weights, and the target's.
WEIGHT_NAMES = {"kernel": "weight", "embeddings": "weight", "gamma": "weight", "beta": "bias", "bias": "bias"}


@dataclass(eq=False)
class Member:
    """`self.name = Layer(...)`, or a Sequential of such layers."""

    owner: Scope
    statement: ast.Assign
    call: ast.Call
    name: str
    layers: list[NativeLayer] = field(default_factory=list)
    additions: list[ast.stmt] = field(default_factory=list)  # the `add` calls that follow a Sequential
    is_sequence: bool = False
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
                if is_sequence or has_native_kind(survey.program, call):
                    found.append(Member(scope, node, call, name, is_sequence=is_sequence))
    return sorted(found, key=lambda member: member.statement.lineno)


def block_of(survey: Survey, statement: ast.stmt) -> list[ast.stmt]:
    fields = ast.iter_fields(survey.facts.parents[statement])
    return next(block for _, block in fields if isinstance(block, list) and statement in block)


def read_member(survey: Survey, member: Member) -> None:
    """Fill in a member's modules and uses, or raise an Obstacle."""
    program = survey.program
    check_program(program)
    calls = _listed_layers(survey, member) if member.is_sequence else [member.call]
    member.layers = [native_layer(program, call) for call in calls]
    check_masks(program)
    for layer in member.layers:
        if layer.keeps_logits and (member.is_sequence or not layer.module):
            raise Obstacle(f"{located(layer.call)}, whose logits a Keras cross-entropy would use")
    if not any(layer.parts for layer in member.layers):
        raise Obstacle("the lack of anything to compute")
    if member.has("Embedding"):
        if any(layer.kind == "Embedding" for layer in member.layers[1:]):
            raise Obstacle("an Embedding that is not the first layer")
        check_rows(program)
    for node in survey.mentions(member.call):
        if node is not member.call and not any(s in member.additions for s in survey.facts.ancestors(node)):
            _read_use(survey, member, node)
    for node in survey.attributes:
        if node.attr == member.name and has(survey.facts.value(node.value), Unknown):
            raise Obstacle(f"{located(node)}, which may be this layer")


def _listed_layers(survey: Survey, member: Member) -> list[ast.expr]:
    given = bound_arguments(survey.program, member.call)
    listed = given.get("layers", ast.List([]))
    if set(given) - {"layers"} or not isinstance(listed, (ast.List, ast.Tuple)):
        raise Obstacle(f"the arguments of {quoted(member.call)}")
    layers, block = list(listed.elts), block_of(survey, member.statement)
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
    facts = survey.facts
    parent, alone = facts.parents[node], len(facts.value(node) - NONE) == 1
    if alone and isinstance(node, ast.Attribute):
        match parent:
            case ast.Call(function, [given], keywords) if function is node and _is_plain_call(
                given, keywords
            ):
                return member.calls.append(parent)
            case ast.Call(function, [given, flag], []) if function is node and member.has("Dropout"):
                if _is_plain_call(given, []) and is_simple(flag):
                    return member.calls.append(parent)
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return None
            case ast.Attribute(_, "trainable_variables" | "trainable_weights", ast.Load()):
                return member.lists.append(parent)
            case ast.Attribute(_, name, ast.Load()) if name in WEIGHT_NAMES and not member.is_sequence:
                if getattr(facts.parents[parent], "attr", "") in ("numpy", "shape"):
                    return member.weight_reads.append(parent)
    shown = parent if isinstance(parent, ast.expr) else node
    raise Obstacle(f"{located(shown)}, which needs a Keras layer")


def _is_plain_call(given: ast.expr, keywords: list[ast.keyword]) -> bool:
    flags = all(keyword.arg == "training" and is_simple(keyword.value) for keyword in keywords)
    return flags and not isinstance(given, ast.Starred)
