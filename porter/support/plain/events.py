"""Event files, which TensorBoard reads."""

from __future__ import annotations

import itertools
import os
import socket
import time
import weakref
from collections.abc import Iterator
from typing import Any

from .files import as_bytes, local_path, make_directories
from .messages import message, parse_message
from .records import framed, tf_record_iterator
from .replicas import is_chief

_SERIAL = itertools.count()


class EventWriter:
    """Each event reaches the file at once, so TensorBoard is never behind and a crash loses nothing."""

    def __init__(self, logdir: Any, filename_suffix: str | None = "") -> None:
        self.logdir: str = local_path(logdir)
        make_directories(self.logdir)
        name = f"events.out.tfevents.{int(time.time())}.{socket.gethostname()}.{os.getpid()}.{next(_SERIAL)}"
        self.path: str = os.path.join(self.logdir, name + (filename_suffix or ""))
        self._file = open(self.path if is_chief() else os.devnull, "ab", buffering=0)  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.close)
        self.write_event(message("Event", wall_time=time.time(), file_version="brain.Event:2"))

    def write(self, summary: Any, step: Any = None) -> None:
        """Write a Summary message, or its bytes."""
        event = message("Event", wall_time=time.time(), step=0 if step is None else int(step))
        serialize = getattr(summary, "SerializeToString", None)
        event.summary.ParseFromString(serialize() if serialize else as_bytes(summary))
        self.write_event(event)

    def write_event(self, event: Any) -> None:
        self._file.write(framed(event.SerializeToString()))

    def flush(self) -> None:
        if not self._file.closed and is_chief():
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._close()


def summary_iterator(path: Any) -> Iterator[Any]:
    return (parse_message("Event", record, path) for record in tf_record_iterator(path))
