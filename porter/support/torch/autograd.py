"""What gradients and tapes need of PyTorch's autograd."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import torch
from torch.autograd.graph import get_gradient_edge

from .native import Tensor

HAS_CLOCK = True


def differentiate(
    outputs: list[Tensor], inputs: list[Any], seeds: list[Tensor | None], retain: bool, create: bool
) -> list[Tensor | None]:
    seeds = [torch.ones_like(output) if seed is None else seed for output, seed in zip(outputs, seeds)]
    # The clock is per thread, so a graph that a tape will inspect must be built on this one.
    with torch.autograd.set_multithreading_enabled(not create):
        return list(torch.autograd.grad(outputs, inputs, seeds, retain or create, create, allow_unused=True))


def recorded_late(found: dict[int, Tensor], starts: list[Any], nodes: Iterable[Any]) -> dict[int, Tensor]:
    """Nothing to do here: no op needs to know beforehand that its gradient will be differentiated."""
    return found


def handle_of(value: Tensor) -> Any:
    """What stands for the present uses of `value` in `differentiate`, even after it is renewed."""
    return get_gradient_edge(value)


def node_of(handle: Any) -> Any:
    return get_gradient_edge(handle).node if isinstance(handle, torch.Tensor) else handle.node


def key_of(node: Any) -> Any:
    return node


def next_nodes(node: Any) -> list[Any]:
    return [following for following, _ in node.next_functions if following is not None]


def renew_leaf(leaf: Tensor) -> None:
    """Give a leaf a new gradient accumulator, so that its earlier uses no longer lead to it."""
    data = leaf.data
    leaf.data = data.new_empty(0, dtype=torch.float32 if data.dtype == torch.float64 else torch.float64)
    leaf.data = data


def renew_inner(value: Tensor) -> Any:
    """Nothing to do here: `confined` tells the earlier uses of a computed tensor by the clock."""
    return None


def was_read(leaf: Tensor) -> bool:
    """An accumulator, and so a mark on it, lasts only while some graph refers to it."""
    get_gradient_edge(leaf).node.metadata["read"] = True
    return "read" in get_gradient_edge(leaf).node.metadata


def clock() -> int:
    return torch._C._autograd._get_sequence_nr()


def made_during(value: Tensor, spans: Sequence[range]) -> bool:
    return value.grad_fn is None or any(value.grad_fn._sequence_nr() in span for span in spans)


@contextmanager
def confined(
    outputs: list[Tensor], spans: Sequence[range], watched: list[tuple[Tensor, int]]
) -> Iterator[None]:
    """Let no gradient pass an op made outside `spans`, or one that read a tensor before it was watched."""
    since = {(value.grad_fn, value.output_nr): time for value, time in watched}
    pending = [output.grad_fn for output in outputs if output.grad_fn is not None]
    seen = set(pending)
    with ExitStack() as hooks:
        while pending:
            node = pending.pop()
            if not (edges := node.next_functions):
                continue
            made = node._sequence_nr()
            if not any(made in span for span in spans):
                hooks.enter_context(node.register_prehook(_no_gradients))
                continue
            if early := {place for place, edge in enumerate(edges) if made < since.get(edge, 0)}:
                hooks.enter_context(node.register_hook(_dropping(early)))
            fresh = {following for following, _ in edges if following is not None} - seen
            seen |= fresh
            pending += fresh
        yield


def _no_gradients(gradients: tuple[Any, ...]) -> tuple[None, ...]:
    return (None,) * len(gradients)


def _dropping(places: set[int]) -> Callable[..., Any]:
    return lambda found, _: tuple(None if place in places else item for place, item in enumerate(found))


def saving_copies() -> AbstractContextManager[Any]:
    """Make ops keep copies for their gradients, which a later update of a variable leaves alone."""
    return torch.autograd.graph.saved_tensors_hooks(lambda value: value.detach().clone(), lambda value: value)


def take_rows(params: Tensor, indices: Tensor, notify: Callable[[Tensor], bool] | None) -> Tensor:
    """`params[indices]` for a vector of indices. A gradient that `notify` accepts goes no further."""
    rows = torch.index_select(params, 0, indices)
    if notify is not None and rows.requires_grad:
        rows.grad_fn.register_prehook(
            lambda found: (None,) if found[0] is not None and notify(found[0]) else None
        )
    return rows


def readers(outputs: list[Tensor], inputs: list[Any]) -> list[int] | None:
    """Not needed here: accepted rows are held back, so any other reader shows as a dense gradient."""
    return None


class _CustomGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, backward: Callable[..., Any], outputs: list[Tensor], *inputs: Tensor) -> Any:
        ctx.rule = backward
        return tuple(output.detach().clone() for output in outputs)

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> Any:
        return (None, None, *ctx.rule(*upstream))


def with_backward(outputs: list[Tensor], inputs: list[Tensor], backward: Callable[..., Any]) -> list[Tensor]:
    """Copies of `outputs`, whose gradient for `inputs` is what `backward` returns."""
    return list(_CustomGradient.apply(backward, outputs, *inputs))


def recomputed(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    from torch.utils.checkpoint import checkpoint

    return checkpoint(function, *args, use_reentrant=False, **kwargs)
