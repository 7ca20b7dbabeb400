"""TensorFlow 1's tf.summary: nodes whose values are serialized summaries, and the writer that takes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, Self

from .. import nest
from ..events import EventWriter
from ..logs import log_warning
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


class FileWriter:
    """Writes events that TensorBoard reads. It writes no graph, as a port has no GraphDef."""

    def __init__(
        self,
        logdir: Any,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
        session: Any = None,
    ) -> None:
        self._suffix = filename_suffix
        self._events = EventWriter(logdir, filename_suffix)
        self._closed = False

    def get_logdir(self) -> str:
        return self._events.logdir

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        if self._closed:
            log_warning("A summary was given to a closed FileWriter, and is dropped.")
        else:
            self._events.write(summary, global_step)

    def add_event(self, event: Any) -> None:
        self._events.write_event(event)

    def add_graph(self, graph: Any, global_step: Any = None) -> None:
        log_warning("TensorBoard will show no graph: a port has no GraphDef.")

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        log_warning("TensorBoard will show no trace of %s: use the target's profiler.", tag)

    def flush(self) -> None:
        self._events.flush()

    def close(self) -> None:
        self._events.close()
        self._closed = True

    def reopen(self) -> None:
        if self._closed:
            self._events, self._closed = EventWriter(self.get_logdir(), self._suffix), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()
