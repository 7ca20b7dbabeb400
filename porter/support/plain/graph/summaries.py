"""TensorFlow 1's tf.summary: nodes whose values are serialized summaries."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from .. import nest
from ..summaries import audio_summary, histogram_summary, image_summary, scalar_summary, text_summary
from .graphs import GraphKeys, get_default_graph
from .nodes import Node
from .state import current_backend
from .statics import declared


def _string_node(function: Callable[..., bytes], *args: Any) -> Node:
    node = Node(current_backend(), function, args, kind="summary")
    node.static, node.differentiable = declared((), node.backend.as_dtype("string")), False
    return node


def _summary(make: Callable[..., Any], name: str, family: str | None, collections: Any, *values: Any) -> Node:
    graph, backend = get_default_graph(), current_backend()
    name = re.sub(r"[^-/\w.]", "_", name).lstrip("/")
    scope = graph.unique_name(f"{family}/{name}" if family else name)
    tag = f"{family}/{scope}" if family else scope
    node = _string_node(lambda *given: make(tag, *map(backend.to_numpy, given)).SerializeToString(), *values)
    node.take_name(f"{scope}/")
    graph.add_to_collections([GraphKeys.SUMMARIES] if collections is None else collections, node)
    return node


def scalar_node(name: str, tensor: Any, collections: Any = None, family: str | None = None) -> Node:
    return _summary(scalar_summary, name, family, collections, tensor)


def histogram_node(name: str, values: Any, collections: Any = None, family: str | None = None) -> Node:
    return _summary(histogram_summary, name, family, collections, values)


def image_node(
    name: str, tensor: Any, max_outputs: int = 3, collections: Any = None, family: str | None = None
) -> Node:
    return _summary(image_summary, name, family, collections, tensor, max_outputs)


def audio_node(
    name: str,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Any = None,
    family: str | None = None,
) -> Node:
    return _summary(audio_summary, name, family, collections, tensor, sample_rate, max_outputs)


def text_node(name: str, tensor: Any, collections: Any = None) -> Node:
    return _summary(text_summary, name, None, collections, tensor)


def merge_summaries(inputs: Iterable[Any], collections: Any = None, name: str | None = None) -> Node:
    backend = current_backend()
    node = _string_node(lambda parts: b"".join(map(backend.to_numpy, parts)), nest.flatten(list(inputs)))
    node.graph.add_to_collections(collections or [], node)
    return node


def merge_all(key: str = "summaries", scope: str | None = None, name: str | None = None) -> Node:
    found = get_default_graph().get_collection(key, scope)
    return merge_summaries(found) if found else None  # type: ignore[return-value]
