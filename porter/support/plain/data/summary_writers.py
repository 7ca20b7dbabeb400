"""TensorFlow 2's summaries, which go to the default writer."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import summaries
from ..events import EventWriter
from ..modules import NAME_SCOPES
from .host import Host

STATE: dict[str, Any] = {"writer": None, "step": None, "record": True}


@contextlib.contextmanager
def _changed(**settings: Any) -> Iterator[Any]:
    before = {key: STATE[key] for key in settings}
    STATE.update(settings)
    try:
        yield settings.get("writer")
    finally:
        STATE.update(before)


class SummaryWriter:
    def __init__(self, events: EventWriter | None) -> None:
        self.events = events

    def _settings(self, step: Any) -> dict[str, Any]:
        if self.events is None:
            return {}  # a writer that does nothing does not even replace the default one
        return {"writer": self} if step is None else {"writer": self, "step": step}

    def as_default(self, step: Any = None) -> Any:
        return _changed(**self._settings(step))

    def set_as_default(self, step: Any = None) -> None:
        STATE.update(self._settings(step))

    def init(self) -> None:
        """The file was opened when the writer was made."""

    def flush(self) -> None:
        if self.events:
            self.events.flush()

    def close(self) -> None:
        if self.events:
            self.events.close()


def create_file_writer(
    logdir: Any,
    max_queue: Any = None,
    flush_millis: Any = None,
    filename_suffix: str | None = None,
    name: str | None = None,
    experimental_trackable: bool = False,
) -> SummaryWriter:
    return SummaryWriter(EventWriter(logdir, ".v2" if filename_suffix is None else filename_suffix))


def create_noop_writer() -> SummaryWriter:
    return SummaryWriter(None)


def flush_summaries(writer: SummaryWriter | None = None) -> None:
    if writer := writer or STATE["writer"]:
        writer.flush()


def record_if(condition: Any) -> Any:
    return _changed(record=condition)


def should_record_summaries() -> bool:
    record = STATE["record"]
    return bool(STATE["writer"] and STATE["writer"].events and (record() if callable(record) else record))


def set_summary_step(step: Any) -> None:
    STATE["step"] = step


def get_summary_step() -> Any:
    return STATE["step"]


def _write(host: Host, make: Callable[..., Any], name: str, data: Any, step: Any, *details: Any) -> bool:
    if not should_record_summaries():
        return False
    if (step := STATE["step"] if step is None else step) is None:
        raise ValueError(f"the summary {name} has no step: pass `step`, or set one on the writer")
    array = host.array(host.tensor(data() if callable(data) else data))
    STATE["writer"].events.write(make(NAME_SCOPES[-1] + name, array, *details), step)
    return True


def write_scalar(host: Host, name: str, data: Any, step: Any = None, description: str | None = None) -> bool:
    def make(tag: str, value: np.ndarray) -> Any:
        if value.ndim:
            raise ValueError(f"the summary {name} needs a scalar, not shape {value.shape}")
        return summaries.tensor_summary(tag, value.astype(np.float32), "scalars", description)

    return _write(host, make, name, data, step)


def write_histogram(
    host: Host, name: str, data: Any, step: Any = None, buckets: Any = None, description: str | None = None
) -> bool:
    return _write(host, summaries.even_histogram_summary, name, data, step, buckets, description)


def write_image(
    host: Host, name: str, data: Any, step: Any = None, max_outputs: Any = 3, description: str | None = None
) -> bool:
    return _write(host, summaries.clipped_image_summary, name, data, step, int(max_outputs), description)


def write_text(host: Host, name: str, data: Any, step: Any = None, description: str | None = None) -> bool:
    return _write(host, summaries.text_summary, name, data, step, description)


def write_audio(
    host: Host,
    name: str,
    data: Any,
    sample_rate: Any,
    step: Any = None,
    max_outputs: Any = 3,
    encoding: str | None = None,
    description: str | None = None,
) -> bool:
    if encoding not in (None, "wav"):
        raise ValueError(f"unknown audio encoding {encoding!r}")
    return _write(host, summaries.audio_summary, name, data, step, sample_rate, int(max_outputs), description)
