"""TensorFlow 1's writer of summaries."""

from __future__ import annotations

from typing import Any, Self

from .events import EventWriter
from .logs import log_warning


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
