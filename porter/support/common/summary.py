"""Summaries of the target's tensors, for TensorBoard."""

from __future__ import annotations

from typing import Any

from ..plain.data import summary_writers
from .data_host import HOST


def write_scalar(name: str, data: Any, step: Any = None, description: str | None = None) -> bool:
    return summary_writers.write_scalar(HOST, name, data, step, description)


def write_histogram(
    name: str, data: Any, step: Any = None, buckets: Any = None, description: str | None = None
) -> bool:
    return summary_writers.write_histogram(HOST, name, data, step, buckets, description)


def write_image(
    name: str, data: Any, step: Any = None, max_outputs: Any = 3, description: str | None = None
) -> bool:
    return summary_writers.write_image(HOST, name, data, step, max_outputs, description)


def write_text(name: str, data: Any, step: Any = None, description: str | None = None) -> bool:
    return summary_writers.write_text(HOST, name, data, step, description)


def write_audio(
    name: str,
    data: Any,
    sample_rate: Any,
    step: Any = None,
    max_outputs: Any = 3,
    encoding: str | None = None,
    description: str | None = None,
) -> bool:
    return summary_writers.write_audio(
        HOST, name, data, sample_rate, step, max_outputs, encoding, description
    )
