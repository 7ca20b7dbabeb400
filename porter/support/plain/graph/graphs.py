"""A graph's names, collections and control dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from .state import LOCAL, SHARED, leave


class GraphKeys:
    GLOBAL_VARIABLES = VARIABLES = "variables"
    LOCAL_VARIABLES = "local_variables"
    METRIC_VARIABLES = "metric_variables"
    MODEL_VARIABLES = "model_variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    TRAINABLE_RESOURCE_VARIABLES = "trainable_resource_variables"
    MOVING_AVERAGE_VARIABLES = "moving_average_variables"
    SUMMARIES = "summaries"
    QUEUE_RUNNERS = "queue_runners"
    TABLE_INITIALIZERS = "table_initializer"
    ASSET_FILEPATHS = "asset_filepaths"
    REGULARIZATION_LOSSES = "regularization_losses"
    SAVERS = "savers"
    SAVEABLE_OBJECTS = "saveable_objects"
    WEIGHTS = "weights"
    BIASES = "biases"
    ACTIVATIONS = "activations"
    UPDATE_OPS = "update_ops"
    LOSSES = "losses"
    INIT_OP = "init_op"
    LOCAL_INIT_OP = "local_init_op"
    READY_OP = "ready_op"
    SUMMARY_OP = "summary_op"
    GLOBAL_STEP = "global_step"
    EVAL_STEP = "eval_step"
    TRAIN_OP = "train_op"


class Graph:
    def __init__(self) -> None:
        self.seed: int | None = None
        self.finalized = False
        self.scope = ""  # the name scope, ending in a slash
        self.controls: tuple[Any, ...] = ()
        self.named: dict[str, Any] = {}
        self.adopted: dict[int, Any] = {}  # the nodes of Keras layers' weights, by the weight's id
        self.stores: dict[Any, Any] = {}  # what other modules keep per graph
        self._name_counts: dict[str, int] = {}
        self._collections: dict[Any, list[Any]] = {}

    @contextmanager
    def as_default(self) -> Iterator[Graph]:
        LOCAL.graphs.append(self)
        try:
            yield self
        finally:
            leave(LOCAL.graphs, self)

    def finalize(self) -> None:
        self.finalized = True

    def device(self, device_name_or_function: Any) -> AbstractContextManager[None]:
        """A port computes on the target's default device."""
        return nullcontext()

    def unique_name(self, name: str, mark_as_used: bool = True) -> str:
        return self.claim(self.scope + name, mark_as_used)

    def claim(self, name: str, mark_as_used: bool = True) -> str:
        """Number a full name if it is taken. Case does not tell names apart."""
        counts, key = self._name_counts, name.lower()
        number = counts.get(key, 0)
        if mark_as_used:
            counts[key] = number + 1
        if not number:
            return name
        while f"{key}_{number}" in counts:
            number += 1
        if mark_as_used:
            counts[f"{key}_{number}"] = 1
        return f"{name}_{number}"

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        before = self.scope
        self.scope = "" if not name else name if name.endswith("/") else self.unique_name(name) + "/"
        try:
            yield self.scope
        finally:
            self.scope = before

    def get_name_scope(self) -> str:
        return self.scope.removesuffix("/")

    @contextmanager
    def control_dependencies(self, control_inputs: Iterable[Any] | None) -> Iterator[None]:
        before = self.controls
        if control_inputs is None:
            self.controls = ()
        else:
            given = (item for item in control_inputs if item is not None)  # an assertion on plain numbers
            self.controls = (*before, *map(self.as_graph_element, given))
        try:
            yield
        finally:
            self.controls = before

    def as_graph_element(self, obj: Any) -> Any:
        if isinstance(obj, (str, bytes)):
            name = obj.decode() if isinstance(obj, bytes) else obj
            return self.get_tensor_by_name(name) if ":" in name else self.get_operation_by_name(name)
        obj = self.adopted.get(id(obj), obj)
        if not hasattr(obj, "as_node"):
            raise TypeError(f"{obj!r} is not a tensor or an operation of a graph")
        return obj.as_node()

    def get_tensor_by_name(self, name: str) -> Any:
        if ":" not in name:
            raise ValueError(f"{name!r} names an operation: a tensor's name ends in an index, as '{name}:0'")
        if name not in self.named:
            raise KeyError(f"the graph has no tensor {name!r}; a port knows only names given with name=")
        return self.named[name]

    def get_operation_by_name(self, name: str) -> Any:
        return self.get_tensor_by_name(f"{name}:0").op

    def add_to_collection(self, name: Any, value: Any) -> None:
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, [])
        if scope is None:
            return list(items)
        return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

    def clear_collection(self, name: Any) -> None:
        self._collections.pop(name, None)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]


def get_default_graph() -> Graph:
    if LOCAL.graphs:
        return LOCAL.graphs[-1]
    if SHARED.graph is None:
        SHARED.graph = Graph()
    return SHARED.graph


def reset_default_graph() -> None:
    if LOCAL.graphs:
        raise AssertionError("reset_default_graph() cannot be called inside `with graph.as_default()`")
    SHARED.graph = None
