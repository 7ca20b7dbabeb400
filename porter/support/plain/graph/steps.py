"""The global step, and learning rates that follow it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .graphs import Graph, GraphKeys, get_default_graph
from .nodes import Node, record
from .scopes import get_variable
from .state import is_building
from .variables import VariableNode, filled


def get_global_step(graph: Graph | None = None) -> VariableNode:
    graph = graph or get_default_graph()
    found = graph.get_collection(GraphKeys.GLOBAL_STEP)
    return found[0] if found else graph.named.get("global_step:0")  # type: ignore[return-value]


def create_global_step(graph: Graph | None = None) -> VariableNode:
    graph = graph or get_default_graph()
    if get_global_step(graph) is not None:
        raise ValueError('"global_step" already exists.')
    keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP]
    if not is_building() and graph is get_default_graph():
        graph.add_to_collections(
            keys, step := get_variable("global_step", [], "int64", filled(0), trainable=False)
        )
        return step
    with graph.as_default():
        return get_variable("global_step", [], "int64", filled(0), trainable=False, collections=keys)


def get_or_create_global_step(graph: Graph | None = None) -> VariableNode:
    found = get_global_step(graph)
    return create_global_step(graph) if found is None else found


def global_step(sess: Any, global_step_tensor: Node) -> int:
    return int(global_step_tensor if sess is None else sess.run(global_step_tensor))


def scheduled(schedule: Callable[..., Any], step: Any, *args: Any, **kwargs: Any) -> Node:
    """The rate that `schedule(*args, **kwargs)` gives at `step`; in eager code, a function that gives it."""
    if step is None:
        raise ValueError("a decay needs a global_step")

    def decay(step: Any, args: Any, kwargs: Any) -> Any:
        return schedule(*args, **kwargs)(step)

    if is_building():
        return record(decay, step, args, kwargs)
    return lambda: decay(step, args, kwargs)  # type: ignore[return-value]
