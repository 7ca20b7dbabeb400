"""A recorded call: the part of a node that plans and shape inference read."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .backend import Backend
from .graphs import Graph, get_default_graph
from .state import LOCAL

SERIALS = itertools.count()
_OWN_MODULES = (__name__.partition(".plain.")[0].removesuffix(".support") + ".", "contextlib")


@dataclass(frozen=True)
class Slot:
    """Stands, in a call's arguments, for the value of one of its inputs."""

    index: int


def _rebuilt(value: Any, change: Callable[[Any], Any]) -> Any:
    """Copy the containers in `value`, and change what they hold."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind([_rebuilt(item, change) for item in value])
    if isinstance(value, dict):
        return {key: _rebuilt(item, change) for key, item in value.items()}
    if kind is slice:
        return slice(change(value.start), change(value.stop), change(value.step))
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return kind(*[_rebuilt(item, change) for item in value])
    if isinstance(value, (list, type({}.values()))):
        return [_rebuilt(item, change) for item in value]
    return change(value)


def fill(template: Any, values: Sequence[Any]) -> Any:
    return _rebuilt(template, lambda item: values[item.index] if type(item) is Slot else item)


def records_in(value: Any) -> list[Any]:
    found: list[Any] = []
    _rebuilt(value, lambda item: found.append(item) if isinstance(item, Record) else None)
    return found


def holds_node(value: Any) -> bool:
    """Whether `value` is a node, or a list, tuple, dict or slice with one anywhere inside."""
    if isinstance(value, (list, tuple)):
        return any(not isinstance(item, (int, float)) and holds_node(item) for item in value)
    if isinstance(value, dict):
        return any(map(holds_node, value.values()))
    return bool(records_in(value)) if type(value) is slice else isinstance(value, Record)


def call_named(value: Any, method: str, /, *args: Any, **kwargs: Any) -> Any:
    return getattr(value, method)(*args, **kwargs)


def _users_line() -> tuple[str, int]:
    frame: Any = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OWN_MODULES):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class Record:
    graph: Graph
    symbolic = False  # belongs to a Keras model, not to a TensorFlow 1 graph
    is_variable = False
    is_placeholder = False
    is_constant = False  # has the same value in every run
    differentiable = True
    writes: tuple[Record, ...] = ()  # the variables that it changes
    is_update = False
    sources: tuple[Record, ...] = ()  # for a gradient, what it is taken by
    inner_order = 0  # for cond or a loop, the order of the gradients that are taken inside
    static: Any = None  # what is known of the value before a run
    like: tuple[Record, ...] = ()  # if given, `static` comes from these, and the call is never probed
    derive: Callable[..., Any] | None = None  # makes `static` of theirs

    def __init__(
        self,
        backend: Backend,
        function: Callable[..., Any],
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
        kind: str | None = None,
    ) -> None:
        self.backend, self.function = backend, function
        self.kind: str = kind or getattr(function, "__name__", type(function).__name__)
        self.inputs: list[Any] = []
        self.graph = get_default_graph()
        self.args, self.kwargs = _rebuilt((tuple(args), kwargs or {}), self._hold)
        if self.inputs:
            self.graph = self.inputs[0].graph
        if any(item.symbolic for item in self.inputs):
            self.symbolic = True
        self.serial = next(SERIALS)
        self.site = _users_line()
        self.scope = self.graph.scope
        self.wait_for(self.graph.controls)

    def _hold(self, item: Any) -> Any:
        item = self.graph.adopted.get(id(item), item)
        if isinstance(item, Record):
            self.inputs.append(item)
            return Slot(len(self.inputs) - 1)
        if self.graph.adopted and not LOCAL.running and not getattr(item, "is_leaf", True):
            raise NotImplementedError(
                "an operator on a Keras weight ran outside the graph: use tf.identity(weight)"
            )
        # The caller may change its array before the run.
        return item.copy() if isinstance(item, np.ndarray) else item

    def wait_for(self, controls: Iterable[Record]) -> None:
        """Set the control inputs. A node's phase counts the updates that must come before it."""
        self.controls = tuple(controls)
        self.phase: int = max((item.phase + item.is_update for item in self.needs()), default=0)

    def needs(self) -> list[Any]:
        return [*self.inputs, *self.controls]

    def call(self, values: Sequence[Any], function: Callable[..., Any] | None = None) -> Any:
        """Make the call, with these values of the inputs."""
        return (function or self.function)(*fill(self.args, values), **fill(self.kwargs, values))

    def blame(self, error: BaseException) -> None:
        note = f'The failing node ({self.kind}) was built at File "{self.site[0]}", line {self.site[1]}'
        if not any(line.startswith("The failing node") for line in getattr(error, "__notes__", ())):
            error.add_note(note)


def upstream(
    outputs: Iterable[Any], stop: Container[Any] = (), edges: Callable[[Any], Iterable[Any]] = Record.needs
) -> list[Any]:
    """The nodes that `outputs` need, themselves included, oldest first. Those in `stop` are not entered."""
    found = set(outputs)
    pending = list(found)
    while pending:
        if (node := pending.pop()) not in stop:
            for earlier in edges(node):
                if earlier not in found:
                    found.add(earlier)
                    pending.append(earlier)
    return sorted(found, key=lambda node: node.serial)


def gradient_edges(node: Record) -> list[Any]:
    return node.inputs if node.differentiable else []


def between(sources: Iterable[Any], targets: Iterable[Any], stop: Container[Any] = ()) -> set[Any]:
    """The nodes that a gradient passes on its way from `targets` back to `sources`."""
    wanted = set(sources)
    passed: set[Any] = set()
    for node in upstream(targets, stop, gradient_edges):
        if node in wanted or (node not in stop and not passed.isdisjoint(gradient_edges(node))):
            passed.add(node)
    return passed


def is_own(function: Any) -> bool:
    """Whether a function or an object is the library's, and not the user's."""
    return str(getattr(function, "__module__", "")).startswith(_OWN_MODULES[0])
