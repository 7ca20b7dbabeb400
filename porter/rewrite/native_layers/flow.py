"""What reaches each Keras layer: by a run of the program on shapes, or else by `--trace`."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from porter.analysis.classes import forward_name
from porter.analysis.facts import TracedLayer, span_of
from porter.analysis.kinds import NOTHING, Class, is_number, only
from porter.rewrite.code import substitute, template
from porter.rewrite.native_layers.arguments import Obstacle
from porter.rewrite.native_layers.running.calls import Run
from porter.rewrite.native_layers.running.statements import TooLong
from porter.rewrite.native_layers.running.values import Layer, Symbol, as_size, same_size
from porter.rewrite.program import Program

_LONGEST_SIZE = 40  # characters


@dataclass
class Seen:
    """What all the layers that one call makes are given."""

    size: ast.expr | None  # of the last axis, as code that is valid at that call
    dtypes: set[str]  # "" is an unknown one
    early: ast.AST | None  # reads their weights when a call may not have made them yet
    traced: TracedLayer | None
    size_is_traced: bool = False


def _after(run: Run, part: Callable[[Run], None]) -> Run | None:
    try:
        part(run)
    except Exception as error:  # Keras's layers are always there to fall back on
        if os.environ.get("PORTER_DEBUG") and not isinstance(error, TooLong):
            raise
        return None
    return run


def _scripts(program: Program) -> Run | None:
    return _after(Run(program), Run.run_scripts)


def _whole(program: Program) -> Run | None:
    run = program.cached(_scripts)
    return run and _after(run, Run.run_the_rest)


def run_of(program: Program, part: Callable[[Program], Run | None] = _whole) -> Run:
    if (run := program.cached(part)) is None:
        raise Obstacle("the size of the program, through which shapes could not be followed")
    return run


def seen(program: Program, call: ast.Call) -> Seen:
    key = (program.facts.scope_of(call).file.path, *span_of(call), "layer")
    traced = next(iter(only(program.facts.observed.get(key, NOTHING), TracedLayer)), None)
    # In a library, no script reaches the layer, and the rest need not run.
    is_reached = call in run_of(program, _scripts).reached
    layers = [layer for layer in run_of(program).layers if layer.site is call] if is_reached or traced else []
    if not layers:
        raise Obstacle("the lack of a call in this program")
    run = run_of(program)
    choices = [_spellings(program, layer, _last_size(run, layer)) for layer in layers]
    text = _common(choices)
    is_traced = text is None and traced is not None
    if text is None and traced:
        text = _traced_size(traced)
    return Seen(
        None if text is None else substitute(template(text), lambda _: None),
        {data.dtype for layer in layers for data in layer.inputs},
        next((layer.early for layer in layers if layer.early), None),
        traced,
        is_traced,
    )


def chain_start(program: Program, call: ast.Call, avoided: set[str]) -> str | None:
    """If the Dense layers that a loop makes feed one another: the first one's size, without these names."""
    run = run_of(program)
    layers = {layer.context: layer for layer in run.layers if layer.site is call}
    choices = []
    for context, layer in layers.items():
        if layer.many or not (context and isinstance(place := context[-1], int)):
            return None
        size, before = _last_size(run, layer), layers.get((*context[:-1], place - 1))
        if place == 0:
            texts = _spellings(program, layer, size)
            choices.append([text for text in texts if avoided.isdisjoint(re.findall(r"\w+", text))])
        elif not (before and same_size(size, as_size(before.arguments.get("units")))):
            return None
    return _common(choices)


def _common(choices: list[list[str]]) -> str | None:
    return next(
        (text for own in choices[:1] for text in own if all(text in other for other in choices)), None
    )


def _traced_size(traced: TracedLayer) -> str | None:
    if len(traced.names) == 1 or (traced.names and len(traced.sizes) > 1):
        return traced.names[0]
    return str(traced.sizes[0]) if len(traced.sizes) == 1 else None


def _last_size(run: Run, layer: Layer) -> Symbol | None:
    """A built layer refuses any other size. So one call that is sure to happen tells it."""
    sizes = [data.last for data in layer.inputs]
    if layer not in run.unsized and not layer.many:
        sizes = [size for size in sizes if size]
        known: list[Symbol | None] = [size for size in sizes if size and size.value is not None]
        sizes = known or sizes
    size = sizes[0] if sizes else None
    for other in sizes[1:]:
        size = same_size(size, other)
    return size


def _spellings(program: Program, layer: Layer, size: Symbol | None) -> list[str]:
    """The ways to write a size where a layer is made, best first."""
    if size is None:
        return []
    at_hand = [(_as_integer(program, node, value), value) for node, value in layer.spellings]
    found = [text for text, value in at_hand if value == size]
    found += [text for text, value in at_hand if value in size.also]
    if not found and _rests_on_setting(program, layer, at_hand, size):
        return []
    composed = _composed(at_hand, size)
    found += [composed] if composed and len(composed) <= _LONGEST_SIZE else []
    if size.value is not None:
        found += [str(size.value), *(text for text, value in at_hand if value.value == size.value)]
    return found


def _rests_on_setting(
    program: Program, layer: Layer, at_hand: list[tuple[str, Symbol]], size: Symbol
) -> bool:
    """Whether an argument of another constructor chose a size. A copy of that number would go stale."""
    facts = program.facts
    match size.key:
        case _ if any(value == size for _, value in at_hand):
            return False
        case (str(), Symbol() as left, Symbol() as right):
            return any(_rests_on_setting(program, layer, at_hand, side) for side in (left, right))
        case ast.Constant() as written if facts.scope_of(written) is not facts.scope_of(layer.site):
            parent = facts.parents[written]
            call = facts.parents[parent] if isinstance(parent, ast.keyword) else parent
            classes = only(facts.value(call.func), Class) if isinstance(call, ast.Call) else []
            return any(forward_name(facts, kind) for kind in classes)
    return False


def _as_integer(program: Program, node: ast.expr, value: Symbol) -> str:
    """Keras takes a whole float for a number of units."""
    text = ast.unparse(node)
    if value.value is not None:
        return text
    twins = (n for n in program.facts.named(text) if isinstance(n, ast.Name) and n in program.facts.values)
    kinds = program.facts.values.get(node) or frozenset().union(*map(program.facts.value, twins))
    return text if is_number(kinds, ("int", "setting")) else f"int({text})"


def _composed(at_hand: list[tuple[str, Symbol]], size: Any) -> str | None:
    if text := next((text for text, value in at_hand if value == size), None):
        return text
    match size.key:
        case ("+" | "*" | "//" as sign, left, right):
            sides = [_composed(at_hand, side) for side in (left, right)]
            return ast.unparse(template(f"({sides[0]}) {sign} ({sides[1]})")) if all(sides) else None
    return None if size.value is None else str(size.value)
