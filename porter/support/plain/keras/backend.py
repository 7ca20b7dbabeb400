"""The parts of `keras.backend` and `keras.ops` that compute nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import nest
from ..graph.plans import Plan
from ..graph.state import running
from .calls import CONTEXT, static_shape
from .host import Tensor
from .settings import SETTINGS, floatx
from .symbolic import KerasTensor


def int_shape(x: Any) -> tuple[int, ...]:
    shape = static_shape(x if hasattr(x, "shape") else np.asarray(x))
    return tuple(shape.as_list()) if shape else None  # type: ignore[arg-type,return-value]


def rank_of(x: Any) -> int:
    return len(x.shape)


def in_train_phase(x: Any, alt: Any, training: Any = None) -> Tensor:
    flags = (training, CONTEXT.training, SETTINGS.learning_phase)
    chosen = x if next((flag for flag in flags if flag is not None), False) else alt
    return chosen() if callable(chosen) else chosen


def in_test_phase(x: Any, alt: Any, training: Any = None) -> Tensor:
    return in_train_phase(alt, x, training)


def is_keras_tensor(x: Any) -> bool:
    return isinstance(x, KerasTensor)


def graph_function(inputs: Any, outputs: Any, updates: Any = None) -> Callable[[Any], Any]:
    """A function from arrays for some symbolic tensors to arrays for others."""
    given, wanted = nest.flatten(inputs), nest.flatten(outputs)
    if updates or not all(isinstance(value, KerasTensor) for value in given + wanted):
        raise NotImplementedError("K.function is ported for symbolic Keras tensors, with no updates or phase")
    plan, host = Plan(given, wanted), wanted[0].host

    def run(values: Any) -> Any:
        fed = [
            host.tensor(value, host.dtype_name(node.dtype))
            for value, node in zip(nest.flatten(values), given)
        ]
        with running(), host.no_gradient():
            return nest.pack_sequence_as(outputs, map(host.numpy, plan(fed)))

    return run


def promoted(typed: Sequence[str], numbers: Sequence[Any], floating: bool = False) -> str:
    """The dtype of a `keras.ops` result, from the operands that have a dtype and the Python numbers."""
    floats = [name for name in typed if "float" in name or "complex" in name]
    if floats:
        return (
            floats[0]
            if len(set(floats)) == 1
            else np.result_type(*(n.replace("bfloat16", "float32") for n in floats)).name
        )
    if floating or any(isinstance(number, float) for number in numbers):
        return floatx()
    whole = [name for name in typed if name != "bool"]
    if whole:
        return np.result_type(*whole).name
    return "bool" if all(isinstance(number, bool) for number in numbers) else "int32"


def batch_dot_equation(x_rank: int, y_rank: int, axes: Any) -> str:
    if axes is None:
        axes = (x_rank - 1, max(y_rank - 2, 1))
    first, second = (axes, axes) if isinstance(axes, int) else axes
    left, right = list("abcdefgh"[:x_rank]), list("aijklmno"[:y_rank])
    if min(x_rank, y_rank) < 2 or 0 in (first % x_rank, second % y_rank):
        raise ValueError("batch_dot needs inputs of two axes or more, and cannot sum over the batch axis")
    left[first] = right[second] = "z"
    return f"{''.join(left)},{''.join(right)}->{''.join(left + right[1:]).replace('z', '')}"


def split_sizes(length: int, places: Any) -> Any:
    if isinstance(places, int):
        return places
    return np.diff([0, *(slice(int(place)).indices(length)[1] for place in places), length]).tolist()
