"""The second layer of the autograd: the backward pass. Its own ops are recorded, so any order works."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .recording import Node, Tape
from .slices import IndexedSlices, accumulate
from .tensor import Tensor, tensor


def gradients(
    tape: Tape, targets: Sequence[Any], sources: Sequence[Any], seeds: Sequence[Any] | None = None
) -> list[Any]:
    """Differentiate the sum of the targets. A source that they do not depend on gets None."""
    kept = {id(source) for source in sources if id(source) in tape.tracked}
    nodes, reached = _downstream(tape, kept)
    pending: dict[int, Any] = {}
    for target, seed in zip(targets, [None] * len(targets) if seeds is None else seeds):
        if id(target) in reached:
            start = Tensor(np.ones_like(target.array)) if seed is None else tensor(seed, target.dtype)
            pending[id(target)] = accumulate(pending.get(id(target)), start)

    for node in reversed(nodes):
        incoming = [pending.get(id(y)) if id(y) in kept else pending.pop(id(y), None) for y in node.outputs]
        if all(gradient is None for gradient in incoming):
            continue
        incoming = [_usable(gradient, y, node) for gradient, y in zip(incoming, node.outputs)]
        wanted = [id(x) in reached for x in node.inputs]
        for x, needed, gradient in zip(node.inputs, wanted, node.backward(incoming, wanted)):
            if needed and gradient is not None:
                pending[id(x)] = accumulate(pending.get(id(x)), gradient)
    return [pending.get(id(source)) if source.dtype.is_differentiable else None for source in sources]


def _downstream(tape: Tape, sources: set[int]) -> tuple[list[Node], set[int]]:
    """Find the nodes and values that depend on a source, so that no other rule runs."""
    nodes, reached = [], set(sources)
    for node in tape.nodes:
        if not reached.isdisjoint(map(id, node.inputs)):
            nodes.append(node)
            reached.update(id(y) for y in node.outputs if y.dtype.is_differentiable)
    return nodes, reached


def _usable(gradient: Any, output: Tensor, node: Node) -> Any:
    if gradient is None:
        return Tensor(np.zeros_like(output.array))
    if isinstance(gradient, IndexedSlices) and not node.takes_slices:
        return gradient.as_tensor()
    return gradient
