"""The table that `Model.summary` prints."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Any

from .calls import map_leaves
from .members import count_elements


def output_shape_text(layer: Any) -> str:
    state = layer._keras
    if state.calls:
        shapes = {
            str(layer.get_output_shape_at(place - len(state.calls))) for place in range(len(state.calls))
        }
        return shapes.pop() if len(shapes) == 1 else "multiple"
    if state.output_shape is None:
        return "?"
    return str(map_leaves(lambda shape: (None, *shape.as_list()[1:]) if shape else shape, state.output_shape))


def _sources(layer: Any, network: Any) -> str:
    calls = [call for call in network.calls if layer in (call.layer, call.stand_in)]
    return ", ".join(value.name for call in calls for value in call.inputs())


def _rows(
    layers: list[Any], network: Any, nested: bool, flags: bool, indent: str = ""
) -> Iterator[list[str]]:
    for layer in layers:
        count = str(layer.count_params()) if layer.built else "0 (unused)"
        kind = getattr(layer, "_native_kind", type(layer).__name__)
        row = [f"{indent}{layer.name} ({kind})", output_shape_text(layer), count]
        row += [_sources(layer, network)] if network else []
        yield row + ["Y" if layer.trainable else "N"] * flags
        if nested and hasattr(layer, "get_layer"):
            yield from _rows(layer.layers, network, nested, flags, indent + "| ")


def _size(model: Any, weights: list[Any]) -> str:
    bits = (re.sub(r"\D", "", model._host.dtype_name(weight.dtype)) or "8" for weight in weights)
    size = sum(count_elements([weight]) * int(width) / 8 for weight, width in zip(weights, bits))
    units = ["Byte", "KB", "MB", "GB", "TB"]
    while size >= 1024 and len(units) > 1:
        size, units = size / 1024, units[1:]
    return f"{count_elements(weights)} ({size:.2f} {units[0]})"


def summary_lines(
    model: Any, width: int | None, positions: Any, nested: bool, flags: bool, layer_range: Any
) -> Iterator[str]:
    network, layers = model._layer_graph, model.layers
    if network and all(len(call.inputs()) < 2 for call in network.calls) and len(network.outputs) == 1:
        network = None
    if layer_range:
        found = [
            n for pattern in layer_range for n, layer in enumerate(layers) if re.match(pattern, layer.name)
        ]
        layers = layers[min(found) : max(found) + 1]
    width = width or (98 if network else 65)
    positions = positions or ([0.3, 0.6, 0.7, 1.0] if network else [0.45, 0.85, 1.0])
    ends = [int(width * end) for end in positions] if positions[-1] <= 1 else list(positions)
    ends += [ends[-1] + 11] * flags
    widths = [end - start for start, end in itertools.pairwise([0, *ends])]

    def lines(cells: list[str]) -> Iterator[str]:
        wrapped = [re.findall(f".{{1,{max(size - 3, 1)}}}", cell) for cell, size in zip(cells, widths)]
        for parts in itertools.zip_longest(*wrapped, fillvalue=""):
            yield "".join(part.ljust(size) for part, size in zip((f" {parts[0]}", *parts[1:]), widths))

    yield from (f'Model: "{model.name}"', "_" * ends[-1])
    titles = ["Layer (type)", "Output Shape", "Param #"]
    yield from lines(titles + ["Connected to"] * bool(network) + ["Trainable"] * flags)
    yield "=" * ends[-1]
    for row in _rows(layers, network, nested, flags):
        yield from (*lines(row), " " * ends[-1])
    yield "=" * ends[-1]
    yield f"Total params: {_size(model, model.weights)}"
    yield f"Trainable params: {_size(model, model.trainable_weights)}"
    yield f"Non-trainable params: {_size(model, model.non_trainable_weights)}"
    yield "_" * ends[-1]
