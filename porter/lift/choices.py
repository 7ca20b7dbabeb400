"""Branches in the code that builds a graph: a choice of optimizers stays, and others may be decided."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from porter.lift import moves, names
from porter.lift.effects import Effects, effects_of
from porter.lift.errors import Refusal, Restart
from porter.lift.model import DISSOLVED, Kind, Value
from porter.lift.text import walk

if TYPE_CHECKING:
    from porter.lift.building import Builder
    from porter.lift.simplifying import Simplifier


def _ways(choice: ast.If) -> list[list[ast.stmt]]:
    is_chained = len(choice.orelse) == 1 and isinstance(choice.orelse[0], ast.If)
    return [choice.body, *(_ways(choice.orelse[0]) if is_chained else [choice.orelse])]  # type: ignore[arg-type]


def choose_optimizer(builder: Builder, choice: ast.If) -> bool:
    """Note an `if` whose branches each give one name an optimizer."""
    graph, index, source = builder.graph, builder.index, builder.index.source_of[choice]
    statements = [s for way in _ways(choice) for s in way if not isinstance(s, ast.Raise)]
    made = [s for s in statements if isinstance(s, ast.Assign) and isinstance(s.value, ast.Call)]
    if len(made) < max(2, len(statements)) or len({ast.dump(s.targets[0]) for s in made}) > 1:
        return False
    calls: list[ast.Call] = [s.value for s in made]  # type: ignore[misc]
    if all(
        names.method_name(c) == "minimize" and names.is_optimizer(index.api(names.receiver(c))) for c in calls
    ):
        name = index.fresh("chosen_optimizer", index.function(choice))
        lines = {source.code(s, {names.receiver(s.value): name}).partition("#")[0].strip() for s in made}
        if len({" ".join(line.split()) for line in lines}) == 1:
            for statement in made:
                source.rewrite(statement, [f"{name} = {source.code(names.receiver(statement.value))}"])
            source.insert(choice, [source.tag(made[0]) + lines.pop()], after=True)
            raise Restart
    if not all(names.is_optimizer(index.api(call)) for call in calls):
        return False
    rates = [builder.updates.rate_of(call) for call in calls]
    if len({rate and tuple(rate.reads.values()) for rate in rates}) > 1:
        raise Refusal(choice, "a choice of optimizers whose learning rates are different nodes")
    builder.bind(
        made[0].targets[0],
        Value(Kind.OPTIMIZER, index.key(made[0].targets[0]), choice, rate=rates[0]),  # type: ignore[arg-type]
    )
    graph.accounted.add(choice)
    return True


def fold_branches(simplifier: Simplifier, statement: ast.stmt, found: Effects) -> None:
    """Decide the branches whose tests are literal, and those that do more than compute."""
    graph = simplifier.graph
    for branch in (
        node for node in walk(statement) if isinstance(node, ast.If) and node not in graph.removed
    ):
        inner = found if branch is statement else effects_of(graph, branch, graph.accounted)
        is_about_graph = any(value.kind in DISSOLVED for value in effects_of(graph, branch.test).values)
        jumps = any(isinstance(node, ast.Return) for node in walk(branch))
        is_whole = any(value.kind in (Kind.GROUP, Kind.UPDATE) for value in inner.values) or graph.is_thorough
        is_needed = simplifier.structure(inner) or is_about_graph or jumps or is_whole or inner.impure
        moves.fold(graph, branch, bool(is_needed))
        graph.kept_loops = True
