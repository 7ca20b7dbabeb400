"""Proves that a `for` which stacks layers can be a list of them, whatever its number of rounds."""

from __future__ import annotations

import ast
import re

from porter.analysis.facts import Facts
from porter.analysis.kinds import Tensor, only
from porter.analysis.layer_loops import is_read_later
from porter.functional.effects import has_effect
from porter.functional.inlining import OPERATORS
from porter.functional.model import Layer, Loop, Network, ancestors, is_chain, targets_of, tensors_of
from porter.lift.errors import Refusal, shown

_WITHOUT_STATE = r"Dropout|Activation|(Leaky)?ReLU|ELU|Softmax|(Max|Average)Pooling\dD|UpSampling\dD"


def _names(nodes: list[ast.expr]) -> set[str]:
    return {inner.id for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def stacks_layers(facts: Facts, statement: ast.For) -> bool:
    """Whether a loop does nothing but assign symbolic tensors."""
    return not statement.orelse and all(
        isinstance(inner, (ast.Assign, ast.AugAssign))
        and any(tensor.node for node in ast.walk(inner) for tensor in only(facts.value(node), Tensor))
        for inner in statement.body
    )


def assigned_names(statement: ast.For) -> tuple[set[str], set[str]]:
    """The names that a round takes over from the one before, and those that only it uses."""
    taken, assigned = set[str](), set[str]()
    for inner in statement.body:
        updated = targets_of(inner) if isinstance(inner, ast.AugAssign) else []
        taken |= _names([inner.value, *updated]) - assigned  # type: ignore[attr-defined]
        assigned |= _names(targets_of(inner))
    return taken & assigned, assigned - taken


def settle_layers(facts: Facts, loop: Loop) -> None:
    """Say which layers each round makes anew. The rest are the same in all rounds, and so are made once."""
    statement = loop.statement
    for layer in (step.kept for step in loop.steps if step.kept):
        if layer.is_named:
            raise Refusal(layer.code, f"the layer {shown(layer.code)}, which a loop calls")
        layer.loop = None if _serves_all_rounds(layer, loop) else loop
    made = {node for layer in loop.layers for node in ast.walk(layer.code)}
    late = {n for node in made if isinstance(node, ast.Lambda) for n in ast.walk(node)}
    for node in (node for inner in statement.body for node in ast.walk(inner)):
        if isinstance(node, ast.Name) and node.id in loop.variables and (node not in made or node in late):
            raise Refusal(node, f"the use of the loop's variable `{node.id}` on line {node.lineno}")
    stored = [node for node in ast.walk(statement.target) if isinstance(node, (ast.Attribute, ast.Subscript))]
    needs_ranks = any(step.inlined and step.layer and step.layer.kind in OPERATORS for step in loop.steps)
    if loop.start.rank != loop.end.rank:
        loop.end.rank = None
    is_unsure = needs_ranks and loop.end.rank is None  # the first round's ranks may not be the next one's
    if not loop.layers or stored or is_unsure or has_effect(facts, statement.iter):
        raise Refusal(statement, f"{shown(statement)}, which does not just stack layers")
    for name in sorted(loop.variables):
        if is_read_later(facts, statement, name):
            raise Refusal(statement, f"the use of `{name}` outside {shown(statement)}")


def _serves_all_rounds(layer: Layer, loop: Loop) -> bool:
    given = list(layer.arguments.values())
    return (
        bool(re.fullmatch(_WITHOUT_STATE, layer.kind))
        and not {"seed", "name", "activity_regularizer"} & set(layer.arguments)
        and not _names(given) & loop.variables
        and not any(isinstance(node, ast.Call) for value in given for node in ast.walk(value))
    )


def check_loop(network: Network, loop: Loop) -> None:
    """Keras must list the layers before the loop, then those of each round, then those after it."""
    start, end = loop.start.step, loop.end.step
    earlier = {start, *ancestors(start)}
    kept = [step for step in network.steps if step.kept]
    own = [step for step in loop.steps if step.kept and step.kept.loop]
    others = [step for step in network.steps if step not in earlier and step not in loop.steps]
    # A path around the loop would move its layers up or down the list as the loop gets longer.
    reads = [*tensors_of(network.outputs), *(t for step in (*loop.steps, *others) for t in step.before)]
    has_bypass = any(t.step in earlier and t.step is not start and not t.step.is_input for t in reads)
    if not (
        len({step.kept for step in kept}) == len(kept)
        and is_chain([start, *own])
        and own[-1] in {end, *ancestors(end)}
        and all(end in ancestors(step) for step in others if step.kept)
        and (not has_bypass or is_chain([step for step in kept if step in earlier]))
    ):
        raise Refusal(loop.statement, f"{shown(loop.statement)}, which leaves the order of its layers open")
