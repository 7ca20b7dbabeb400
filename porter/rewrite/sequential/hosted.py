"""Proves that a Keras Sequential of the support code may hold the target's modules in place of layers."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from porter.analysis.kinds import Container, Tuple, has
from porter.analysis.layer_loops import ignores_weightless_layers
from porter.analysis.model_uses import (
    ALIKE,
    FEEDING,
    WEIGHT_LISTS,
    graph_readers,
    holds,
    passed_away,
    uses_of,
)
from porter.rewrite.code import argument, literal
from porter.rewrite.native_layers import proofs
from porter.rewrite.native_layers.arguments import Obstacle, kind_of, located
from porter.rewrite.program import Program
from porter.rewrite.sequential.reading import Entry, Model, fits_without_input

_OF_A_NATIVE_LAYER = {"get_weights", "set_weights", "count_params", "trainable"}
_ACTIVATIONS = "Activation|ReLU|LeakyReLU|ELU|Softmax"


@dataclass
class Hosted:
    keeps_input: bool = False
    places: dict[ast.expr, tuple[ast.expr, int]] = field(default_factory=dict)  # of the layers looked up


def _seer(program: Program) -> str:
    """What could see a layer's weights or its graph through any model that holds it."""
    reads = [n for n in program.nodes() if isinstance(n, ast.Attribute) and WEIGHT_LISTS.fullmatch(n.attr)]
    try:
        proofs.check_weights(program, [n for n in reads if n not in program.facts.references])
    except Obstacle as obstacle:
        return str(obstacle)
    return next((located(n) for n in graph_readers(program.facts) if not _reads_shape(program, n)), "")


def _reads_shape(program: Program, node: ast.AST) -> bool:
    name, outer = getattr(node, "attr", ""), getattr(program.facts.parents.get(node), "attr", "")
    return name in ("input_shape", "output_shape") or (name in ("input", "output") and outer == "shape")


def check_hosted(program: Program, model: Model) -> Hosted:
    if seer := program.cached(_seer):
        raise Obstacle(seer)
    facts = program.facts
    hosted = Hosted(not fits_without_input(program, model) or any(not entry.native for entry in model.layers))
    shapes = facts.named("input_shape", "output_shape", "input", "output")
    hosted.keeps_input |= any(
        _reads_shape(program, node) for node in shapes if isinstance(node, ast.Attribute)
    )
    for node in uses_of(facts, model.call):
        if isinstance(node, ast.Call):
            if holds(facts.value(node.func), model.call):
                hosted.keeps_input |= _may_be_nest(program, node)
            if passed_away(facts, node, model.call):
                is_added = getattr(node.func, "attr", "") == "add" or kind_of(program, node) == "Sequential"
                if not is_added:
                    raise Obstacle(located(node))
                hosted.keeps_input = True  # the outer model takes its shape from it
        elif isinstance(node, ast.Attribute) and holds(facts.value(node.value), model.call):
            call = facts.call_of(node)
            if node.attr in ("layers", "get_layer"):
                _look_up(program, model, node, hosted)
            elif call and node.attr == "build":
                hosted.keeps_input = True
            elif call and FEEDING.fullmatch(node.attr):
                hosted.keeps_input |= _may_be_nest(program, call)
            elif not (
                ALIKE.fullmatch(node.attr)
                or _reads_shape(program, node)
                or (call and facts.parents[call] in model.others)
            ):
                raise Obstacle(located(node))
            hosted.keeps_input |= node.attr == "summary"
    is_named = any(_name_of(entry) is not None for entry in (model.entries[0], model.entries[-1]))
    if is_named and any(_is_key(program, model, node) for node in program.nodes()):
        raise Obstacle("a dict that goes by the name of one of its layers")
    return hosted


def _name_of(entry: Entry) -> object:
    return next((literal(k.value) for k in getattr(entry.code, "keywords", ()) if k.arg == "name"), None)


def _is_key(program: Program, model: Model, node: ast.AST) -> bool:
    """Whether a node may name the model's input or output in a dict."""
    name = (
        node.arg if isinstance(node, ast.keyword) else node.value if isinstance(node, ast.Constant) else None
    )
    ends = (model.entries[0], model.entries[-1])
    if not isinstance(name, str) or name.removesuffix("_input") not in map(_name_of, ends):
        return False
    parent = program.facts.parents[node]
    if isinstance(node, ast.keyword):
        return getattr(parent.func, "id", "") == "dict"  # type: ignore[attr-defined]
    return (
        getattr(parent, "arg", "") != "name"
        and getattr(getattr(parent, "func", None), "attr", "") != "get_layer"
    )


def _may_be_nest(program: Program, call: ast.Call) -> bool:
    """A model that has an Input takes it in a list or a dict too."""
    data = argument(call, 0, "x")
    return data is not None and has(program.facts.value(data), Container, Tuple)


def _look_up(program: Program, model: Model, node: ast.Attribute, hosted: Hosted) -> None:
    facts, whole = program.facts, program.facts.parents[node]
    if node.attr == "layers" and isinstance(whole, (ast.For, ast.comprehension)):
        return _check_loop(program, model, node, whole)
    key = None
    if node.attr == "layers" and isinstance(whole, ast.Subscript):
        key = literal(whole.slice)
    elif (
        node.attr == "get_layer"
        and isinstance(whole, ast.Call)
        and len(whole.args) + len(whole.keywords) == 1
    ):
        key = literal([*whole.args, *(keyword.value for keyword in whole.keywords)][0])
    layers = model.layers
    found = next((entry for entry in layers if isinstance(key, str) and _name_of(entry) == key), None)
    found = layers[key] if isinstance(key, int) and -len(layers) <= key < len(layers) else found
    if found is None or len(facts.value(node.value)) > 1:
        raise Obstacle(located(whole if isinstance(whole, ast.expr) else node))
    use = facts.parents[whole]
    if found.native and getattr(use, "attr", "") not in _OF_A_NATIVE_LAYER and not _reads_shape(program, use):
        raise Obstacle(located(use))
    if found.native or isinstance(key, int):
        place = sum(entry.size for entry in layers[: layers.index(found)])
        is_from_end = isinstance(key, int) and key < 0
        hosted.places[whole] = (node.value, place - is_from_end * sum(entry.size for entry in layers))  # type: ignore[index]
    return None


def _check_loop(
    program: Program, model: Model, node: ast.Attribute, loop: ast.For | ast.comprehension
) -> None:
    """The loop meets the activations as layers of their own, and the native layers under other classes."""
    facts = program.facts
    kinds = "|".join([_ACTIVATIONS, *(entry.kind for entry in model.layers if entry.native)])
    if not ignores_weightless_layers(facts, node, kinds):
        raise Obstacle(f"the loop over {located(node)}")
    whole = loop if isinstance(loop, ast.For) else facts.parents[loop]
    name = ast.unparse(loop.target)
    for use in (n for n in ast.walk(whole) if getattr(n, "id", "") == name and n is not loop.target):
        parent = facts.parents[use]
        tests = [n for outer in facts.ancestors(use) for n in _tests_passed(outer, use)]
        classes = [_tested_classes(program, test, use) for test in (parent, *tests)]
        is_other = any(found and not found & set(kinds.split("|")) for found in classes)
        if not is_other and getattr(parent, "attr", "") not in _OF_A_NATIVE_LAYER:
            raise Obstacle(located(parent))


def _tests_passed(outer: ast.AST, node: ast.AST) -> list[ast.expr]:
    is_inside = isinstance(outer, ast.If) and any(node is n for s in outer.body for n in ast.walk(s))
    return [outer.test] if is_inside else []  # type: ignore[attr-defined]


def _tested_classes(program: Program, test: ast.AST, layer: ast.AST) -> set[str]:
    """The Keras classes of `isinstance(layer, ...)`."""
    match test:
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), classes]) if name == layer.id:  # type: ignore[attr-defined]
            rows = [program.facts.row(each) for each in getattr(classes, "elts", [classes])]
            names = {row.name.rpartition(".")[2] if row else "Layer" for row in rows}
            return set() if "Layer" in names else names
    return set()
