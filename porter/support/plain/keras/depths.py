"""The order in which a functional model lists its layers: the farthest from the outputs first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

C = TypeVar("C", bound=Hashable)


def by_depth(
    ends: Iterable[C], before: Callable[[C], Iterable[C]], layer_of: Callable[[C], Hashable]
) -> tuple[list[C], dict[C, int]]:
    """Return the calls in the order that Keras runs them, and the first call of each layer with its depth.

    `ends` are the calls that give the outputs, and `before` gives those that feed a call.
    """
    finished: dict[C, None] = {}  # each after those it needs
    visits: dict[Hashable, int] = {}
    stack: list[tuple[C | None, Iterator[C]]] = [(None, iter(ends))]
    while stack:
        if (call := next(stack[-1][1], None)) is None:
            if (done := stack.pop()[0]) is not None:
                finished[done] = None
        elif call not in finished:
            visits.setdefault(layer_of(call), len(visits))
            stack.append((call, iter(before(call))))
    depths: dict[C, int] = {}
    deepest: dict[Hashable, int] = {}
    for call in reversed(finished):
        depth = depths[call] = deepest[layer_of(call)] = max(
            depths.get(call, 0), deepest.get(layer_of(call), 0)
        )
        for earlier in before(call):
            depths[earlier] = max(depth + 1, depths.get(earlier, 0))
    firsts = {layer_of(call): call for call in reversed(finished)}
    order = sorted(firsts, key=lambda layer: (-deepest[layer], visits[layer]))
    return sorted(depths, key=lambda call: -depths[call]), {firsts[layer]: deepest[layer] for layer in order}
