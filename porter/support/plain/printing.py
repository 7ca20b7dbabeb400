"""The text that tf.print writes."""

from __future__ import annotations

import pprint
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import nest
from .shapes import TensorShape


class _Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def _element(value: Any) -> str:
    if isinstance(value, bytes):
        return '"' + repr(value)[2:-1].replace('"', '\\"') + '"'
    if not isinstance(value, (np.floating, np.complexfloating)):
        return str(int(value))
    if isinstance(value, np.complexfloating):
        return f"({value.real:g},{value.imag:g})"
    kind, few, many = (np.float64, 15, 17) if value.dtype == np.float64 else (np.float32, 6, 9)
    short = f"{float(value):.{few}g}"
    return short if kind(short) == kind(value) else f"{float(value):.{many}g}"


def _array_text(array: np.ndarray, edge: int, depth: int = 1) -> str:
    if array.ndim == 0:
        return _element(array[()])
    gap = " " if array.ndim == 1 else "\n" * (array.ndim - 1) + " " * depth
    count = len(array)
    shown = range(count) if edge < 0 or count <= 2 * edge else [*range(edge), -1, *range(count - edge, count)]
    return (
        "["
        + gap.join("..." if at < 0 else _array_text(array[at, ...], edge, depth + 1) for at in shown)
        + "]"
    )


def write_values(
    inputs: Sequence[Any],
    read: Callable[[Any], np.ndarray | None],
    output_stream: Any = None,
    summarize: int | None = 3,
    sep: str = " ",
    end: str = "\n",
) -> None:
    """`read` gives the array of a tensor, and None for any other value."""

    def shown(value: Any) -> Any:
        array = read(value)
        return (
            value if array is None else _Verbatim(_array_text(array, 3 if summarize is None else summarize))
        )

    parts = [each if isinstance(each, TensorShape) else nest.replace_leaves(shown, each) for each in inputs]
    text = sep.join(part if isinstance(part, str) else pprint.pformat(part) for part in parts) + end
    if len(inputs) == 1 and (lone := read(inputs[0])) is not None and isinstance(lone[()], bytes):
        text = lone[()].decode(errors="replace") + end
    if isinstance(output_stream, str):
        with open(output_stream.removeprefix("file://"), "a", encoding="utf-8") as file:
            file.write(text)
    elif callable(output_stream):
        output_stream(text.removesuffix("\n"))
    else:
        (output_stream or sys.stderr).write(text)
