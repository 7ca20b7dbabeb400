"""Placeholders, operations without a value, and the default graph's methods as functions."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from .. import nest
from .graphs import get_default_graph
from .nodes import Node, as_node, input_node, static_value
from .state import LOCAL, current_backend, is_building
from .statics import declared


def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Node:
    if not is_building():
        raise RuntimeError("tf.placeholder() is not compatible with eager execution")
    return input_node(current_backend(), shape, dtype, name)


def _same(value: Any) -> Any:
    return value


def placeholder_with_default(input: Any, shape: Any, name: str | None = None) -> Node:
    default = as_node(input)
    if not is_building():
        return default
    node = Node(default.backend, _same, (default,), kind="PlaceholderWithDefault")
    node.is_placeholder, node.like = True, (default,)
    node.derive = lambda static: declared(shape, static.dtype)
    node.take_name(name or node.kind)
    return node


def named(node: Any, name: str | None) -> Node:
    """Give a node the name that the program later finds it by."""
    if name and isinstance(node, Node):
        if node._name is not None:  # the op returned its argument
            node = Node(node.backend, _same, (node,), kind="Identity")
        node.take_name(name)
    elif name and isinstance(node, (list, tuple)) and node and isinstance(node[0], Node):
        full = node[0].graph.unique_name(name)
        for place, part in enumerate(node):
            part._name = f"{full}:{place}"
            part.graph.named[part._name] = part
    return node


def as_operation(node: Node, name: str | None = None) -> Node:
    node.is_operation, node.differentiable, node.static = True, False, declared(None, None)
    if name:
        node.take_name(name)
    return node


def _nothing() -> None:
    return None


def group(*inputs: Any, name: str | None = None) -> Node:
    if not is_building():
        return None  # type: ignore[return-value]
    parts = [item for item in nest.flatten(inputs) if item is not None]
    node = Node(current_backend(), _nothing, kind="group_deps")
    if parts:
        node.graph = getattr(parts[0], "graph", node.graph)
    node.wait_for([*node.controls, *map(node.graph.as_graph_element, parts)])
    return as_operation(node, name)


def no_op(name: str | None = None) -> Node:
    return group(name=name)


def with_dependencies(dependencies: Iterable[Any], output_tensor: Any, name: str | None = None) -> Node:
    if not is_building():
        return output_tensor
    value = as_node(output_tensor)
    with control_dependencies(dependencies):
        return named(Node(value.backend, value.backend.copy, (value,), kind="Identity"), name)


def synchronized(tensors: Iterable[Any], *, name: str | None = None, control_inputs: Any = None) -> list[Any]:
    """`tf.tuple`."""
    values = list(tensors)
    done = group(values, control_inputs)
    return [value if value is None else with_dependencies([done], value) for value in values]


def control_dependencies(control_inputs: Iterable[Any] | None) -> AbstractContextManager[None]:
    if not is_building():
        return nullcontext()
    return get_default_graph().control_dependencies(control_inputs)


def name_scope_v1(
    name: str | None, default_name: str | None = None, values: Any = None
) -> AbstractContextManager[str]:
    return get_default_graph().name_scope(default_name if name is None else name)


def op_scope(values: Any, name: str | None, default_name: str | None = None) -> AbstractContextManager[str]:
    return name_scope_v1(name, default_name)


def colocate_with(op: Any, ignore_existing: bool = False) -> AbstractContextManager[Any]:
    """A port computes on one device, so everything is colocated."""
    return nullcontext()


def add_to_collection(name: Any, value: Any) -> None:
    get_default_graph().add_to_collection(name, value)


def add_to_collections(names: Any, value: Any) -> None:
    get_default_graph().add_to_collections(names, value)


def get_collection(key: Any, scope: str | None = None) -> list[Node]:
    return get_default_graph().get_collection(key, scope)


def get_collection_ref(key: Any) -> list[Node]:
    return get_default_graph().get_collection_ref(key)


def get_default_session() -> Any:
    return LOCAL.sessions[-1] if LOCAL.sessions else None


def constant_value(tensor: Any, partial: bool = False) -> Any:
    if partial:
        raise NotImplementedError("partial=True is not ported: read the static shape instead")
    return static_value(tensor) if is_building() else current_backend().to_numpy(tensor)
