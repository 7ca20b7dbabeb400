"""tf.contrib.eager's functions that differentiate functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...data.host import TensorFunction
from ...graph.state import is_building
from ...keras.host import Tensor, Tensors, Variable
from .. import ops
from ..calls import backend, converted
from ..layer import LayerV1


def implicit_value_and_gradients(
    f: Callable[..., Any],
) -> Callable[..., tuple[Tensor, list[tuple[Tensor, Variable]]]]:
    def differentiated(*args: Any, **kwargs: Any) -> Any:
        with ops.GradientTape()() as tape:
            value = f(*args, **kwargs)
        variables = list(ops.candidate_variables()(tape))
        pairs = [pair for pair in zip(tape.gradient(value, variables), variables) if pair[0] is not None]
        if not pairs:
            raise ValueError("No trainable variables were accessed while the function was being computed.")
        return value, pairs

    return differentiated


def implicit_gradients(f: Callable[..., Any]) -> Callable[..., list[tuple[Tensor, Variable]]]:
    return lambda *args, **kwargs: implicit_value_and_gradients(f)(*args, **kwargs)[1]


def value_and_gradients_function(
    f: TensorFunction, params: Any = None
) -> Callable[..., tuple[Tensor, list[Tensor]]]:
    def differentiated(*args: Any, dy: Any = None) -> Any:
        names = list(inspect.signature(f).parameters)
        places = [names.index(p) if isinstance(p, str) else p for p in params or range(len(args))]
        values = list(args)
        with ops.GradientTape()() as tape:
            for place in places:
                values[place] = backend().copy(converted(values[place]))  # one tensor may be given twice
                tape.watch(values[place])
            value = f(*values)
        return value, tape.gradient(value, [values[place] for place in places], dy)

    return differentiated


def gradients_function(f: TensorFunction, params: Any = None) -> Callable[..., list[Tensor]]:
    return lambda *args, **kwargs: value_and_gradients_function(f, params)(*args, **kwargs)[1]


class EagerIterator:
    def __init__(self, dataset: Iterable[Any]) -> None:
        self._elements = iter(dataset)

    def __iter__(self) -> Iterator[Tensors]:
        return self._elements

    def next(self) -> Tensors:
        return next(self._elements)

    __next__ = next


class EagerNetwork(LayerV1):
    """A layer that is made of the layers that it tracks."""

    def __init__(self, name: str | None = None) -> None:
        if is_building():
            raise NotImplementedError("tfe.Network is ported only for eager code: subclass tf.layers.Layer")
        super().__init__(name=name)
        self.layers: list[LayerV1] = []

    def track_layer(self, layer: LayerV1) -> LayerV1:
        self.layers.append(layer)
        return layer
