"""Turning graph building on and off."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from porter.support.plain import dialect
from porter.support.plain.graph.control import trace
from porter.support.plain.graph.graphs import Graph
from porter.support.plain.graph.layers import call_layer
from porter.support.plain.graph.state import SHARED
from porter.support.plain.shapes import TensorShape

from ..core import IndexedSlices, Tensor, Variable, dtypes, gradients, paused, tensor
from ..core.recording import OPEN
from ..draws import draw_integers
from ..keras.initializers_v1 import GlorotUniformV1
from ..registry import api
from .backend import BACKEND


def _gradient(ys: list[Tensor], xs: list[Any], seeds: list[Any], keep: bool, differentiable: bool) -> Any:
    tape = OPEN[-1]
    with contextlib.nullcontext() if differentiable else paused():
        found = gradients(tape, [y if isinstance(y, Variable) else tensor(y) for y in ys], xs, seeds)
    return [
        Tensor(np.zeros_like(x.array)) if gradient is None else gradient for x, gradient in zip(xs, found)
    ]


class UnknownDimension:
    value = None

    def __eq__(self, other: object) -> bool:
        return other is None

    def __str__(self) -> str:
        return "?"


class ShapeV1(TensorShape):
    """Shows the program an unknown size as TensorFlow 1 does, and the reference's own code None."""

    def __getitem__(self, index: Any) -> Any:
        size = super().__getitem__(index)
        is_program = not sys._getframe(1).f_globals.get("__name__", "").startswith("porter.")
        return UnknownDimension() if size is None and is_program else size


GRAPH_BACKEND = replace(
    BACKEND,
    gradient=_gradient,
    default_initializer=GlorotUniformV1(),
    draw_seed=lambda: int(draw_integers([1], 0, 2**31 - 1, dtypes.int64)),
    slices=IndexedSlices,
    trace=trace,
    call_layer=call_layer,
    package=__package__,
)


@api("tf.compat.v1.enable_eager_execution", defer=False)
def enable_eager_execution(config: Any = None, device_policy: Any = None, execution_mode: Any = None) -> None:
    SHARED.backend, SHARED.eager = GRAPH_BACKEND, True


@api("tf.compat.v1.disable_eager_execution", defer=False)
def disable_eager_execution() -> None:
    SHARED.backend, SHARED.eager = GRAPH_BACKEND, False
    if dialect.TENSORFLOW < (2,):
        disable_v2_behavior()


@api("tf.compat.v1.disable_v2_behavior", defer=False)
def disable_v2_behavior() -> None:
    SHARED.backend, SHARED.eager = replace(GRAPH_BACKEND, shape_class=ShapeV1), False


@api("tf.Graph", computed=True)
def graph_class() -> type[Graph]:
    """An eager program builds too, while a graph is the default."""
    if not hasattr(SHARED, "backend"):
        enable_eager_execution()
    return Graph
