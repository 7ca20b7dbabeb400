"""Sessions, which hold the variables' values and run plans."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np

from .. import nest
from ..errors import CancelledError
from .backend import Backend
from .graphs import Graph, get_default_graph
from .nodes import Node, Operation
from .plans import Plan
from .state import LOCAL, leave, running

_MOST_PLANS = 256  # a program that adds ops in its loop would otherwise keep a plan for each step


class SparseTensorValue(NamedTuple):
    indices: Any
    values: Any
    dense_shape: Any


class IndexedSlicesValue(NamedTuple):
    values: Any
    indices: Any
    dense_shape: Any


def _fetched(backend: Backend, value: Any) -> Any:
    if hasattr(value, "with_values"):
        return SparseTensorValue(*map(backend.to_numpy, (value.indices, value.values, value.dense_shape)))
    if hasattr(value, "dense_shape"):
        shape = np.array(backend.to_numpy(value.dense_shape), np.int32)
        return IndexedSlicesValue(backend.to_numpy(value.values), backend.to_numpy(value.indices), shape)
    return backend.to_numpy(backend.tensor(value, None) if isinstance(value, (int, float)) else value)


def _fed(node: Node, value: Any) -> Any:
    if convert := vars(node).get("convert_feed"):
        return convert(value)
    if isinstance(value, Node):
        raise TypeError(f"the value fed to {node.name} is a tensor of the graph: feed an array")
    backend, dtype = node.backend, node.dtype
    name = backend.dtype_name(dtype)
    array = np.asarray(value, {"string": object, "bfloat16": np.float32}.get(name, name))
    if (node.is_placeholder or node.is_variable) and not _fits(array.shape, node.shape):
        raise ValueError(
            f"Cannot feed value of shape {array.shape} for Tensor {node.name!r}, which has shape {node.shape}"
        )
    return backend.tensor(array, dtype)


def _fits(shape: tuple[int, ...], static: Any) -> bool:
    if static.rank is None:
        return True
    return len(shape) == len(static) and all(
        known is None or known == size for size, known in zip(shape, static)
    )


class Session:
    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        if target:
            raise NotImplementedError("a session on a server is not ported: use the target's distributed API")
        self.graph: Graph = graph or get_default_graph()
        self.graph_def = self.graph  # old programs hand this to a FileWriter
        self.values: dict[Any, Any] = {}  # of variables
        self.resources: dict[Any, Any] = {}  # the state of optimizers, iterators and queues
        self._plans: dict[Any, Plan] = {}
        self._closed = False
        self._lock = threading.Condition()

    def run(self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        if self._closed:
            raise RuntimeError("Attempted to use a closed Session.")
        asked: list[Any] = []
        nest.replace_leaves(lambda fetch: asked.append(self._element(fetch)), fetches)
        feeds = {node: _fed(node, value) for node, value in self._feeds(feed_dict or {})}
        results = self._evaluate([item.as_node() for item in asked], feeds, export=True)
        shown = (
            None if type(item) is Operation or item.is_operation else result
            for item, result in zip(asked, results)
        )
        return _replaced(fetches, shown)

    def _element(self, item: Any) -> Any:
        if isinstance(item, str):
            graph = self.graph
            return graph.get_tensor_by_name(item) if ":" in item else graph.get_operation_by_name(item)
        if item is None:
            raise TypeError(
                "Fetch argument None has invalid type: was it the gradient of something unconnected?"
            )
        element = item if type(item) is Operation else self.graph.as_graph_element(item)
        if element.graph is not self.graph:
            raise ValueError(f"{element.name} is not an element of this session's graph")
        return element

    def _feeds(self, feed_dict: Any) -> Iterator[tuple[Node, Any]]:
        for key, value in feed_dict.items() if hasattr(feed_dict, "items") else feed_dict:
            if isinstance(key, tuple):
                yield from self._feeds(list(zip(key, value, strict=True)))
            else:
                yield self._element(key), value

    def _evaluate(self, nodes: Sequence[Node], feeds: dict[Node, Any], export: bool) -> list[Any]:
        if not nodes:
            return []
        backend, key = nodes[0].backend, (tuple(nodes), tuple(feeds), export)
        with self._lock, running(self):
            if (plan := self._plans.get(key)) is None:
                if len(self._plans) >= _MOST_PLANS:
                    del self._plans[next(iter(self._plans))]
                convert = (lambda value: _fetched(backend, value)) if export else None
                plan = self._plans[key] = Plan(key[1], nodes, convert)
            if not export:
                return plan(list(feeds.values()))
            outer, LOCAL.feeds = LOCAL.feeds, feeds
            try:
                with backend.recording(plan.order):
                    return plan(list(feeds.values()))
            finally:
                LOCAL.feeds = outer
                self._lock.notify_all()

    def value_of(self, node: Node) -> Any:
        """For a callback of a running node: the value of another node, under the same feeds."""
        return self._evaluate([node], LOCAL.feeds, export=False)[0]

    def load(self, values: dict[Any, Any]) -> None:
        """Set variables, whether or not they are initialized."""
        with self._lock, running(self):
            for variable, value in values.items():
                variable.store(_fed(variable, value))

    def wait_for(self, condition: Callable[[], bool]) -> None:
        """For a running node: let other threads run until `condition` holds."""
        self._lock.notify_all()
        while not self._lock.wait_for(condition, timeout=0.1):
            if self._closed:
                raise CancelledError("the session was closed")

    def make_callable(self, fetches: Any, feed_list: Sequence[Any] | None = None) -> Callable[..., Any]:
        return lambda *values: self.run(fetches, list(zip(feed_list or (), values, strict=True)))

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        LOCAL.sessions.append(self)
        try:
            yield self
        finally:
            leave(LOCAL.sessions, self)

    def close(self) -> None:
        self._closed = True
        for held in (self.values, self.resources, self._plans):
            held.clear()

    def __enter__(self) -> Self:
        LOCAL.sessions.append(self)
        LOCAL.graphs.append(self.graph)
        return self

    def __exit__(self, *error: Any) -> None:
        leave(LOCAL.sessions, self)
        leave(LOCAL.graphs, self.graph)
        self.close()


class InteractiveSession(Session):
    """The default session from its creation until it is closed."""

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        self._given_graph = graph
        LOCAL.sessions.append(self)
        if graph is not None:
            LOCAL.graphs.append(graph)

    def close(self) -> None:
        if not self._closed:
            leave(LOCAL.sessions, self)
            leave(LOCAL.graphs, self._given_graph)
        super().close()


def _replaced(fetches: Any, results: Iterator[Any]) -> Any:
    if isinstance(fetches, dict):
        copy = fetches.copy()
        copy.update({key: _replaced(item, results) for key, item in fetches.items()})
        return copy
    if not nest.is_nested(fetches):
        return next(results)
    items = [_replaced(item, results) for item in fetches]
    if hasattr(fetches, "_fields"):
        return type(fetches)(*items)
    return tuple(items) if isinstance(fetches, tuple) else items


class SessionOptions:
    """Threads, memory and placement are the target's business, so these settings only keep their values."""

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return vars(self).setdefault(name, {} if name == "device_count" else SessionOptions())


class OptimizerOptions(SessionOptions):
    L1, L0 = 0, -1
    DEFAULT, OFF, ON_1, ON_2 = 0, -1, 1, 2


class RunOptions(SessionOptions):
    NO_TRACE, SOFTWARE_TRACE, HARDWARE_TRACE, FULL_TRACE = range(4)
