"""Turns the nodes that some outputs need into a flat list of calls.

A run goes phase by phase. In each it computes all that it can, gradients included, and only then
applies the updates; what depends on an update belongs to the next phase.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .records import Record, Slot, between, upstream
from .state import LOCAL, SHARED

# TensorFlow computes these ops' gradients from their results, which a feed replaces.
_GRADIENT_READS_RESULT = re.compile(
    r"(re|e|se)lu|tanh|sigmoid|(log_)?softmax|exp|r?sqrt|reciprocal|(a|reduce_)(max|min)|max_pool\w*"
)


class Plan:
    """Computes `outputs` from values of `inputs`.

    `export` converts each output as soon as it exists. An `inner` plan runs inside a node of another.
    """

    def __init__(
        self,
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        export: Callable[[Any], Any] | None = None,
        inner: bool = False,
    ) -> None:
        self._inner = inner
        self._given = {node: place for place, node in enumerate(inputs)}
        self._blank: list[Any] = [None] * len(inputs)
        self._steps: list[tuple[Callable[..., Any], list[int], int, Record | None]] = []
        self._slots: dict[Any, int] = {}
        self._copies: dict[tuple[Record, int], int] = {}
        self.nodes = self._schedule(outputs)
        self.order = self._study_gradients()
        self._copied = self._variables_to_copy()
        wanted, exported = set(outputs), {}
        for node in self.nodes:
            self._slots[node] = self._add_node(node)
            if export and node in wanted and not node.is_variable:
                exported[node] = self._add(export, [self._slots[node]])
        for node in wanted:
            if export and node.is_variable:  # fetched beside its update, a variable shows the new value
                exported[node] = self._add(export, [self._slots[node]])
        self._outputs = [(exported or self._slots)[node] for node in outputs]
        self._program = self._with_releases()

    def _schedule(self, outputs: Sequence[Any]) -> list[Any]:
        stop = set(self._given)
        while True:
            nodes = upstream(outputs, stop)
            # A gradient goes on through a fed inner tensor, so what that was made from is needed too.
            passed = {
                fed
                for node in nodes
                if node.sources and not self._inner and any(fed.inputs for fed in stop)
                for fed in stop & between(node.sources, node.inputs[: -len(node.sources)])
                if between(node.sources, fed.inputs)
            }
            if not passed:
                self._stop = stop
                return sorted(nodes, key=lambda node: (node.phase, node.is_update, node.serial))
            stop -= passed

    def _study_gradients(self) -> int:
        """Find the gradients that another one differentiates, and the highest order of all."""
        computed = [node for node in self.nodes if node not in self._stop]
        self._gradients = [node for node in computed if node.sources or node.inner_order]
        self._watched = {source for node in self._gradients for source in node.sources}
        self._orders = {node: node.inner_order or 1 for node in self._gradients}
        for node in reversed(self._gradients[1:]):
            for inner in self._orders.keys() & between(node.sources, node.inputs, self._stop):
                if inner.inner_order:
                    raise NotImplementedError("a gradient of a gradient in cond or a loop is not ported")
                self._orders[inner] = max(self._orders[inner], self._orders[node] + 1)
        self._twice_differentiated = {
            passed
            for node, order in self._orders.items()
            if order > 1
            for passed in between(node.sources, node.inputs, self._stop)
        }
        return max(self._orders.values(), default=0)

    def _variables_to_copy(self) -> set[Record]:
        """Updates are in place, so a variable that is written before a gradient is taken is read by copy."""
        end = self.nodes.index(self._gradients[-1]) if self._gradients else 0
        return {variable for node in self.nodes[: None if self._inner else end] for variable in node.writes}

    def _constant(self, value: Any) -> int:
        self._blank.append(value)
        return len(self._blank) - 1

    def _add(self, function: Callable[..., Any], slots: list[int], node: Record | None = None) -> int:
        self._steps.append((function, slots, result := self._constant(None), node))
        return result

    def _read(self, source: Record, reader: Record) -> int:
        if source not in self._copied or reader.sources or source in reader.writes:
            return self._slots[source]
        if (source, reader.phase) not in self._copies:
            self._copies[source, reader.phase] = self._add(source.backend.copy, [self._slots[source]])
        return self._copies[source, reader.phase]

    def _add_node(self, node: Record) -> int:
        slot = self._given[node] if node in self._stop else self._add_call(node)
        if node in self._given and node not in self._stop:
            if _GRADIENT_READS_RESULT.fullmatch(node.kind):
                raise NotImplementedError(f"a gradient through a fed result of {node.kind} is not ported")
            slot = self._add(partial(_with_gradient_of, node), [slot, self._given[node]])
        if node in self._watched:
            # A copy, as ops may return their argument, whose other uses are not this node's.
            slot = slot if node.is_variable else self._add(node.backend.copy, [slot])
            slot = self._add(node.backend.watch, [slot])
        return slot

    def _add_call(self, node: Record) -> int:
        slots = [self._read(source, node) for source in node.inputs]
        function, values = node.function, [*node.args, *node.kwargs.values()]
        if node.sources:
            keep = self._inner or node is not self._gradients[-1]
            function = partial(function, keep=keep, differentiable=self._orders[node] > 1)
        if node in self._twice_differentiated and node.backend.differentiable_form and not node.sources:
            function = node.backend.differentiable_form(function)
        if sum(type(value) is Slot for value in values) < len(slots):
            return self._add(lambda *given: node.call(given, function), slots, node)
        if node.is_constant:
            function = _once(function)
        if any(type(value) is Slot for value in node.kwargs.values()):
            function = partial(_with_keywords, function, len(node.args), list(node.kwargs))
        elif node.kwargs:
            function, values = partial(function, **node.kwargs), node.args
        places = [slots[value.index] if type(value) is Slot else self._constant(value) for value in values]
        return self._add(function, places, node)

    def _with_releases(self) -> list[tuple[Any, ...]]:
        """Give each step the slots that nothing reads after it."""
        needed, program = set(self._outputs), []
        for function, slots, result, node in reversed(self._steps):
            released = [slot for slot in {*slots, result} if slot not in needed]
            needed.update(slots)
            program.append((function, slots, result, released, node))
        return program[::-1]

    def __call__(self, given: Sequence[Any]) -> list[Any]:
        values = self._blank.copy()
        values[: len(self._given)] = given
        observer, node = None if LOCAL.probing else SHARED.observer, None
        try:
            for function, slots, result, released, node in self._program:
                values[result] = function(*[values[slot] for slot in slots])
                if observer and node is not None:
                    observer(node, values[result])
                for slot in released:
                    values[slot] = None
        except Exception as error:
            if node is not None:
                node.blame(error)
            raise
        return [values[slot] for slot in self._outputs]


def _with_keywords(function: Callable[..., Any], count: int, names: list[str], *values: Any) -> Any:
    return function(*values[:count], **dict(zip(names, values[count:])))


def _with_gradient_of(node: Record, computed: Any, fed: Any) -> Any:
    return fed + (computed - node.backend.detach(computed))


def _once(function: Callable[..., Any]) -> Callable[..., Any]:
    results: list[Any] = []

    def remembered(*args: Any, **kwargs: Any) -> Any:
        if not results:
            results.append(function(*args, **kwargs))
        return results[0]

    return remembered
