"""Gradients, as TensorFlow returns them."""

from __future__ import annotations

from enum import StrEnum
from typing import Any

from ..plain import nest
from .autograd import differentiate, readers
from .kinds import TensorLike, Tensors
from .native import Tensor, xp
from .slices import ROW_COLLECTORS, attach_rows, scattered
from .tensors import tensor
from .variables import is_trainable


class UnconnectedGradients(StrEnum):
    NONE = "none"
    ZERO = "zero"


def gradient(
    target: Tensors,
    sources: Tensors,
    output_gradients: Tensors = None,
    unconnected_gradients: str = "none",
    retain_graph: bool = False,
    create_graph: bool = False,
) -> Tensors:
    """The gradient of the sum of `target` for each source: None if it is unconnected or not trainable."""
    flat = tensors_of(sources)
    handles = {id(source): [source] for source in flat if source.requires_grad and is_trainable(source)}
    found = backpropagate(seeded(target, output_gradients), handles, flat, retain_graph, create_graph)
    return packed(sources, flat, found, unconnected_gradients)


def tensors_of(sources: Tensors) -> list[Tensor]:
    if type(sources) is list and all(isinstance(source, xp.Tensor) for source in sources):
        return sources  # the usual case, which spares walking a nest twice at each step
    flat = nest.flatten(sources)
    for source in flat:
        if not isinstance(source, xp.Tensor):
            raise TypeError(f"a gradient needs tensors or variables as sources, not {type(source).__name__}")
    return flat


def seeded(target: Tensors, output_gradients: Tensors) -> list[tuple[Tensor, Tensor | None]]:
    """Each distinct target that has a history, with the gradient that it starts from. None means ones."""
    if target is None:
        raise TypeError("the target of a gradient is None")
    targets = nest.flatten(target)
    seeds = [None] * len(targets) if output_gradients is None else nest.flatten(output_gradients)
    if len(seeds) != len(targets):
        raise ValueError(f"there are {len(targets)} targets, but {len(seeds)} output gradients")
    found: dict[int, tuple[Tensor, Tensor | None]] = {}
    for output, seed in zip(targets, seeds):
        if not (isinstance(output, xp.Tensor) and output.requires_grad):
            continue
        if seed is not None:
            seed = xp.broadcast_to(tensor(seed, output.dtype), output.shape).contiguous()
        if id(output) in found:
            first, second = (xp.ones_like(output) if s is None else s for s in (found[id(output)][1], seed))
            seed = first + second
        found[id(output)] = (output, seed)
    return list(found.values())


def backpropagate(
    starts: list[tuple[Tensor, Tensor | None]],
    handles: dict[int, list[Any]],
    sources: list[Tensor],
    retain: bool,
    create: bool,
) -> dict[int, Tensor]:
    """The gradient of each connected source, by its id: the sum over its handles."""
    if not starts or not handles:
        return {}
    outputs, seeds = [start[0] for start in starts], [start[1] for start in starts]
    owners = [key for key, group in handles.items() for _ in group]
    inputs = [handle for group in handles.values() for handle in group]
    rows: dict[int, list[tuple[Tensor, Tensor]]] = {key: [] for key in handles}
    ROW_COLLECTORS.append(rows)
    try:
        parts = differentiate(outputs, inputs, seeds, retain, create)
    finally:
        ROW_COLLECTORS.pop()
    found: dict[int, Tensor] = {}
    for key, part in zip(owners, parts):
        if part is not None:
            found[key] = found[key] + part if key in found else part
    if gathered := {id(source): source for source in sources if rows.get(id(source))}:
        counts = readers(outputs, inputs)
        for key, source in gathered.items():
            reads = counts and sum(count for owner, count in zip(owners, counts) if owner == key)
            found[key] = _with_rows(found.get(key), rows[key], source.shape[0], reads)
    return found


def _with_rows(dense: Any, rows: list[tuple[Tensor, Tensor]], count: int, reads: Any) -> Tensor:
    """Join a variable's gathered rows to the rest. If `reads` were counted, `dense` holds the rows too."""
    indices, values = (parts[0] if len(parts) == 1 else xp.cat(list(parts)) for parts in zip(*rows))
    if reads is not None:
        return attach_rows(dense, values, indices) if reads == len(rows) else dense
    summed = scattered(values, indices, count)
    return attach_rows(summed, values, indices) if dense is None else dense + summed


def packed(sources: Tensors, flat: list[Tensor], found: dict[int, Tensor], unconnected: str) -> Tensors:
    zeros = UnconnectedGradients(unconnected) == "zero"
    results, addresses = [], set()
    for source in flat:
        result = found.get(id(source))
        if result is None:
            result = xp.zeros_like(source) if zeros else None
        else:
            # Autograd hands one tensor to both operands of a sum, and a broadcast view to a reduction's.
            if result.data_ptr() in addresses or not result.is_contiguous():
                result = _copied(result)
            addresses.add(result.data_ptr())
        results.append(result)
    return results if flat is sources else nest.pack_sequence_as(sources, results)


def _copied(value: Tensor) -> Tensor:
    copy = value.clone() if value.is_contiguous() else value.contiguous()
    return attach_rows(copy, value.values, value.indices) if hasattr(value, "dense_shape") else copy


def stop_gradient(input: TensorLike) -> Tensor:
    return tensor(input).detach().clone()
