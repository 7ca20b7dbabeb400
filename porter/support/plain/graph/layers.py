"""Keras layers inside a graph: their weights become variables of the graph, which all sessions share."""

from __future__ import annotations

from typing import Any

from .. import nest
from ..keras.calls import map_leaves
from ..keras.probes import Probe, probe_call
from .graphs import get_default_graph
from .nodes import Node, part_of
from .records import Record
from .state import current_backend, running
from .statics import declared
from .variables import VariableNode


class LayerWeight(VariableNode):
    def __init__(self, weight: Any, name: str, trainable: bool) -> None:
        self._weight = weight
        super().__init__(current_backend().to_numpy(weight), trainable, name=name)
        self.graph.adopted[id(weight)] = self

    def stored(self) -> Any:
        return self._weight

    def store(self, value: Any, resize: bool = False) -> Any:
        self.backend.assign(self._weight, value)
        return self.backend.detach(self._weight)


def call_layer(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    backend, graph, host = current_backend(), get_default_graph(), layer._host
    probes = map_leaves(lambda x: Probe.of_node(host, x) if isinstance(x, Record) else x, (args, kwargs))
    with running(probing=True):
        results = probe_call(host, layer, *probes)
    for weight in layer.weights:
        if id(weight) not in graph.adopted:
            trainable = any(weight is other for other in layer.trainable_weights)
            LayerWeight(weight, host.name_of(weight).removesuffix(":0"), trainable)
    node = Node(
        backend,
        lambda weights, args, kwargs: layer(*args, **kwargs),
        (layer.weights, args, kwargs),
        kind=layer.name,
    )
    statics = [declared(probe.shape, backend.as_dtype(probe.dtype)) for probe in nest.flatten(results)]
    return nest.pack_sequence_as(
        results, [part_of(node, place, static) for place, static in enumerate(statics)]
    )
