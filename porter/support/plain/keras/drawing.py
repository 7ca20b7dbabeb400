"""Pictures of a model's layers, drawn by Graphviz."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import Any

from ..damage import missing_package
from .summary import output_shape_text


def _connections(model: Any) -> Iterator[tuple[Any, Any]]:
    for call in model._layer_graph.calls if model._layer_graph else ():
        for origin in (value.origin for value in call.inputs()):
            yield origin.layer or origin.stand_in, call.layer or call.stand_in


def model_to_dot(
    model: Any,
    show_shapes: bool = False,
    show_dtype: bool = False,
    show_layer_names: bool = True,
    rankdir: str = "TB",
    expand_nested: bool = False,
    dpi: int = 96,
    *,
    show_layer_activations: bool = False,
    show_trainable: bool = False,
) -> Any:
    try:
        import pydot
    except ImportError:
        raise missing_package("pydot", "drawing a model") from None

    def label(layer: Any) -> str:
        activation = getattr(getattr(layer, "activation", None), "__name__", "")
        lines = [
            f"{layer.name}: {type(layer).__name__}" if show_layer_names else type(layer).__name__,
            show_layer_activations and activation,
            show_dtype and str(layer.dtype),
            show_shapes and f"output: {output_shape_text(layer)}",
            show_trainable and ("trainable" if layer.trainable else "frozen"),
        ]
        return "\n".join(line for line in lines if line)

    def draw(graph: Any, owner: Any) -> None:
        for layer in owner.layers:
            graph.add_node(pydot.Node(str(id(layer)), label=f'"{label(layer)}"', shape="box"))
            if expand_nested and hasattr(layer, "get_layer"):
                draw(inner := pydot.Cluster(str(id(layer)), label=f'"{layer.name}"', style="dashed"), layer)
                graph.add_subgraph(inner)
        drawn = set(map(id, owner.layers))
        for source, target in dict.fromkeys((id(a), id(b)) for a, b in _connections(owner)):
            if {source, target} <= drawn:
                graph.add_edge(pydot.Edge(str(source), str(target)))

    draw(picture := pydot.Dot(rankdir=rankdir, dpi=dpi), model)
    return picture


def plot_model(
    model: Any,
    to_file: Any = "model.png",
    show_shapes: bool = False,
    show_dtype: bool = False,
    show_layer_names: bool = True,
    rankdir: str = "TB",
    expand_nested: bool = False,
    dpi: int = 96,
    *,
    show_layer_activations: bool = False,
    show_trainable: bool = False,
) -> Any:
    """As in Keras, a missing pydot or Graphviz is reported, and the program goes on."""
    kind = os.path.splitext(to_file)[1][1:] or "png"
    options = (show_shapes, show_dtype, show_layer_names, rankdir, expand_nested, dpi)
    try:
        graph = model_to_dot(
            model, *options, show_layer_activations=show_layer_activations, show_trainable=show_trainable
        )
        picture = graph.create(format=kind)
    except (ImportError, FileNotFoundError):
        print("plot_model needs pydot (pip install pydot) and Graphviz's dot program")
        return None
    with open(to_file, "wb") as file:
        file.write(picture)
    display = sys.modules.get("IPython.display")
    return display.Image(filename=to_file) if display and kind in ("png", "jpg", "jpeg") else None
