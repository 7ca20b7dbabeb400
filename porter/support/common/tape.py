"""GradientTape, over an autograd that records all the time.

What a tape watches is given a new gradient accumulator when the watching starts. Older history leads to
the old accumulator, so the tape's gradient never enters it, while an outer tape still holds a handle of it.
"""

from __future__ import annotations

import math
import sys
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, Self

from ..plain.orders import RECORDING
from .autograd import (
    HAS_CLOCK,
    clock,
    confined,
    handle_of,
    key_of,
    made_during,
    next_nodes,
    node_of,
    recorded_late,
    renew_inner,
    renew_leaf,
    saving_copies,
    was_read,
)
from .dtypes import is_complex, is_floating
from .gradients import backpropagate, packed, seeded, tensors_of
from .kinds import Tensors
from .native import Tensor, Variable, is_variable, xp
from .variables import LIVE_VARIABLES, is_trainable

_UNSPENT: weakref.WeakSet[GradientTape] = weakref.WeakSet()


def nodes_behind(values: Iterable[Tensor], stop: Iterable[Any] = ()) -> Iterator[Any]:
    """The key of each node in the history of `values`, not going past the keys in `stop`."""
    return map(key_of, _history(values, stop))


def _history(values: Iterable[Tensor], stop: Iterable[Any] = ()) -> Iterator[Any]:
    pending, seen = [node_of(value) for value in values], set(stop)
    while pending:
        node = pending.pop()
        if (key := key_of(node)) not in seen:
            seen.add(key)
            yield node
            pending += next_nodes(node)


def _trainable_variables() -> list[Variable]:
    return [found for found in LIVE_VARIABLES.values() if found.requires_grad]


def _renew(leaves: list[Tensor]) -> None:
    for tape in list(_UNSPENT):
        for leaf in leaves:
            if id(leaf) not in tape._lapsed and tape._watches(leaf):
                tape._keep(leaf, handle_of(leaf), last=tape not in RECORDING)
    for leaf in leaves:
        renew_leaf(leaf)


class GradientTape:
    """Records its block. With `snapshot`, a variable may change between the block and the gradient."""

    def __init__(
        self, persistent: bool = False, watch_accessed_variables: bool = True, *, snapshot: bool = False
    ) -> None:
        self._persistent = persistent
        self._automatic = watch_accessed_variables
        self._snapshot = snapshot
        self._contexts = ExitStack()
        self._watched: dict[int, tuple[Tensor, int]] = {}  # each with the time that watching began
        self._borrowed: list[Tensor] = []  # leaves that require a gradient only because they are watched
        self._handles: dict[int, tuple[Tensor, list[Any]]] = {}  # of accumulators since replaced
        self._lapsed: set[int] = set()  # tensors whose present accumulator is not this tape's
        self._spans: list[range] = []
        self._overlapping: weakref.WeakSet[GradientTape] = weakref.WeakSet()
        self._before_gap: list[Any] = []
        self._enclosing: weakref.WeakSet[GradientTape] | tuple[()] = ()

    def __enter__(self) -> Self:
        if self in RECORDING:
            raise ValueError("this tape is already recording")
        self._start()
        self._contexts.enter_context(xp.enable_grad())
        if self._snapshot:
            self._contexts.enter_context(saving_copies())
        return self

    def __exit__(self, *exception: Any) -> None:
        self._contexts.close()
        self._stop()

    def __del__(self) -> None:
        if getattr(self, "_borrowed", None) and not sys.is_finalizing():
            self._release()

    def _start(self) -> None:
        if self._spans and not HAS_CLOCK:
            self._before_gap = self._all_handles()
        leaves = {id(leaf): leaf for leaf in _trainable_variables()} if self._automatic else {}
        leaves |= {key: value for key, (value, _) in self._watched.items() if value.is_leaf}
        _renew(list(leaves.values()))
        self._lapsed -= leaves.keys()
        self._spans.append(range(clock(), sys.maxsize))
        self._enclosing = weakref.WeakSet(RECORDING) if RECORDING else ()
        for other in RECORDING:
            other._overlapping.add(self)
            self._overlapping.add(other)
        RECORDING.append(self)
        _UNSPENT.add(self)

    def _stop(self) -> None:
        if self in RECORDING:
            RECORDING.remove(self)
            self._spans[-1] = range(self._spans[-1].start, clock())

    def _release(self) -> None:
        _UNSPENT.discard(self)
        for leaf in self._borrowed:
            if heirs := [tape for tape in list(_UNSPENT) if id(leaf) in tape._watched]:
                heirs[0]._borrowed.append(leaf)
            else:
                leaf.requires_grad = False
        for held in (self._watched, self._borrowed, self._handles, self._lapsed, self._spans):
            held.clear()
        self._before_gap = []

    def _watches(self, value: Tensor) -> bool:
        return id(value) in self._watched or (self._automatic and is_variable(value) and is_trainable(value))

    def _keep(self, value: Tensor, handle: Any, last: bool) -> None:
        self._handles.setdefault(id(value), (value, []))[1].append(handle)
        if last:
            self._lapsed.add(id(value))

    def _handles_of(self, value: Tensor) -> list[Any]:
        earlier = self._handles[id(value)][1] if id(value) in self._handles else []
        return earlier if id(value) in self._lapsed or not value.requires_grad else [*earlier, value]

    def _all_handles(self) -> list[Any]:
        watched = [*_trainable_variables(), *(value for value, _ in self._watched.values())]
        return [
            handle_of(handle) if handle is value else handle
            for value in watched
            if self._watches(value)
            for handle in self._handles_of(value)
        ]

    def _recorded(self, value: Tensor) -> bool:
        """Whether `value` is watched, or was computed in the block from something that is."""
        if self._watches(value):
            return True
        if value.is_leaf or not made_during(value, self._spans):
            return False
        if self._automatic and not LIVE_VARIABLES:
            return True
        return _reaches([value], self._all_handles())

    def watch(self, tensor: Tensors) -> None:
        for value in tensors_of(tensor):
            if not (is_floating(value.dtype) or is_complex(value.dtype)) or self._watches(value):
                continue
            if not value.requires_grad:
                value.requires_grad = True
                self._borrowed.append(value)
            if value.is_leaf:
                _renew([value])
            elif self._recorded(value):
                continue
            elif (former := renew_inner(value)) is not None:
                for other in list(_UNSPENT):
                    if other is not self and id(value) not in other._lapsed:
                        other._keep(value, former, last=True)
            self._handles.pop(id(value), None)
            self._lapsed.discard(id(value))
            self._watched[id(value)] = (value, clock())

    @contextmanager
    def stop_recording(self) -> Iterator[None]:
        if self not in RECORDING:
            raise RuntimeError("this tape is not recording")
        if len(RECORDING) > 1:
            self._stop()
            try:
                yield
            finally:
                self._start()
            return
        # No other tape needs the history, so there need be none. A tape opened meanwhile turns it on again.
        self._stop()
        lapsed = len(self._lapsed)
        try:
            with xp.no_grad():
                yield
        finally:
            if len(self._lapsed) > lapsed:
                self._start()
            else:
                self._spans[-1] = range(self._spans[-1].start, sys.maxsize)
                RECORDING.append(self)

    def reset(self) -> None:
        self._stop()
        self._release()
        self._start()

    def watched_variables(self) -> tuple[Variable, ...]:
        named = [value for value, _ in self._watched.values() if is_variable(value)]
        others = [found for found in _trainable_variables() if id(found) not in self._watched]
        read = [found for found in others if self._watches(found) and self._was_read(found)]
        order = {key: place for place, key in enumerate(LIVE_VARIABLES)}
        return tuple(sorted(named + read, key=lambda found: order.get(id(found), len(order))))

    def _was_read(self, found: Variable) -> bool:
        if id(found) in self._handles:
            raise NotImplementedError("watched_variables() must be called before another tape starts")
        return was_read(found)

    def gradient(
        self,
        target: Tensors,
        sources: Tensors,
        output_gradients: Tensors = None,
        unconnected_gradients: str = "none",
    ) -> Tensors:
        flat = tensors_of(sources)
        (found,) = self._differentiate([seeded(target, output_gradients)], flat)
        return packed(sources, flat, found, unconnected_gradients)

    def _differentiate(
        self, passes: list[list[tuple[Tensor, Tensor | None]]], sources: list[Tensor]
    ) -> list[dict[int, Tensor]]:
        if self not in _UNSPENT:
            raise RuntimeError("a tape gives one gradient, after its block, unless it is persistent")
        if not self._persistent:
            self._stop()
        handles = {id(source): self._handles_of(source) for source in sources if self._recorded(source)}
        handles = {key: group for key, group in handles.items() if group}
        retain = self._persistent or len(passes) > 1 or any(tape in _UNSPENT for tape in self._overlapping)
        passes = [[start for start in starts if made_during(start[0], self._spans)] for starts in passes]
        outputs = [output for output, _ in passes[0]] if passes else []
        if self._before_gap and _reaches(outputs, self._before_gap):
            raise NotImplementedError(
                "Paddle cannot tell what was computed while this tape was paused: record in one block"
            )
        computed = [entry for entry in self._watched.values() if not entry[0].is_leaf]
        # Unless another tape was open all through the block, its ops did not expect a higher order.
        late = not self._persistent and any(tape not in self._enclosing for tape in RECORDING)
        inspect = computed or len(self._spans) > 1
        with confined(outputs, self._spans, computed) if inspect else nullcontext():
            found = [backpropagate(starts, handles, sources, retain, bool(RECORDING)) for starts in passes]
        if late:
            found = [recorded_late(each, starts, _history(outputs)) for each, starts in zip(found, passes)]
        if not self._persistent:
            self._release()
        return found

    def jacobian(
        self,
        target: Tensor,
        sources: Tensors,
        unconnected_gradients: str = "none",
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Tensors:
        flat = tensors_of(sources)
        size = math.prod(target.shape)
        seeds = xp.eye(size, dtype=target.dtype).reshape([size, *target.shape])
        rows = self._differentiate([seeded(target, seed) for seed in seeds], flat)
        found = {
            id(source): _stacked(rows, source, 0, [*target.shape, *source.shape], unconnected_gradients)
            for source in flat
        }
        return packed(sources, flat, found, "none")

    def batch_jacobian(
        self,
        target: Tensor,
        source: Tensor,
        unconnected_gradients: str = "none",
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Tensor:
        if target.ndim < 2 or source.ndim < 2 or target.shape[0] != source.shape[0]:
            raise ValueError(
                f"batch_jacobian needs two batches of one size, not {tuple(target.shape)} "
                f"and {tuple(source.shape)}"
            )
        size = math.prod(target.shape[1:])
        seeds = xp.eye(size, dtype=target.dtype).reshape([size, *target.shape[1:]])
        rows = self._differentiate([seeded(target, seed) for seed in seeds], [source])
        # Unlike jacobian, this gives zeros for an unconnected source whatever is asked.
        return _stacked(rows, source, 1, [*target.shape, *source.shape[1:]], "zero")


def _reaches(values: list[Tensor], handles: list[Any]) -> bool:
    wanted = {key_of(node_of(handle)) for handle in handles}
    return not wanted.isdisjoint(nodes_behind(values))


def _stacked(
    rows: list[dict[int, Tensor]], source: Tensor, axis: int, shape: list[int], unconnected: str
) -> Tensor | None:
    if rows and id(source) in rows[0]:
        return xp.stack([row[id(source)] for row in rows], axis).reshape(shape)
    return xp.zeros(shape, dtype=source.dtype) if unconnected == "zero" or not rows else None
