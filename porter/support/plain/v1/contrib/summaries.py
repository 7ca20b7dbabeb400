"""tf.contrib.summary, whose ops write to the default writer themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ...data.summary_writers import STATE, flush_summaries
from ...graph.graphs import get_default_graph
from ...graph.nodes import Node, record
from ...graph.ops import as_operation, no_op
from ...graph.state import is_building
from ...graph.steps import get_or_create_global_step
from ...summaries import histogram_summary, image_summary, scalar_summary
from ..calls import backend

_COLLECTION = "_SUMMARY_V2"
_PERIODS: list[tuple[int, Any]] = [(0, None)]  # every how many steps, and which step counts


@contextmanager
def record_summaries_every_n_global_steps(n: int, global_step: Any = None) -> Iterator[None]:
    _PERIODS.append((n, global_step))
    try:
        yield
    finally:
        _PERIODS.pop()


def always_record_summaries() -> AbstractContextManager[None]:
    return record_summaries_every_n_global_steps(1, 0)


def never_record_summaries() -> AbstractContextManager[None]:
    return record_summaries_every_n_global_steps(0)


def _written(make: Callable[..., Any], name: str, family: str | None, step: Any, *values: Any) -> Node:
    side, graph, writer, (period, counter) = backend(), get_default_graph(), STATE["writer"], _PERIODS[-1]
    if writer is None or not period:
        return no_op()
    tag = graph.unique_name(f"{family}/{name}" if family else name) if is_building() else name
    tag = f"{family}/{tag}" if family else tag

    def write(step: Any, counter: Any, values: Any) -> None:
        if int(counter) % period == 0:
            writer.events.write(make(tag, *side.to_numpy(values)), int(step))

    step, counter = (get_or_create_global_step() if given is None else given for given in (step, counter))
    if not is_building():
        return write(step, counter, values)  # type: ignore[func-returns-value, return-value]
    graph.add_to_collection(_COLLECTION, node := as_operation(record(write, step, counter, values)))
    return node


def contrib_scalar(name: str, tensor: Any, family: str | None = None, step: Any = None) -> Node:
    return _written(scalar_summary, name, family, step, tensor)


def contrib_histogram(name: str, tensor: Any, family: str | None = None, step: Any = None) -> Node:
    return _written(histogram_summary, name, family, step, tensor)


def contrib_image(
    name: str,
    tensor: Any,
    bad_color: None = None,
    max_images: int = 3,
    family: str | None = None,
    step: Any = None,
) -> Node:
    if bad_color is not None:
        raise NotImplementedError("bad_color is not ported")
    return _written(image_summary, name, family, step, tensor, max_images)


def all_summary_ops() -> list[Node]:
    return get_default_graph().get_collection(_COLLECTION)


def contrib_flush(writer: Any = None) -> Node:
    writer = writer or STATE["writer"]
    return as_operation(record(flush_summaries, writer)) if is_building() else flush_summaries(writer)  # type: ignore[func-returns-value, return-value]


def summary_writer_initializer_op() -> list[Node]:
    """A writer opens its file when it is made."""
    return []


def initialize_summaries(graph: Any = None, session: Any = None) -> None:
    """A writer opens its file when it is made, and event files hold no graph."""
