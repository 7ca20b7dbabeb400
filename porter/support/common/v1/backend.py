"""The target as the backend of a TensorFlow 1 graph."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...plain.graph.control import trace
from ...plain.graph.layers import call_layer
from ...plain.graph.state import SHARED
from ..deferred import BACKEND
from ..draws import draw_integers
from ..gradients import gradient
from ..higher_order import differentiable_form
from ..keras.initializers_v1 import GlorotUniformV1
from ..native import Tensor, xp
from ..slices import IndexedSlices


def _gradient(ys: list[Tensor], xs: list[Tensor], seeds: list[Any], keep: bool, differentiable: bool) -> Any:
    return gradient(ys, xs, seeds, "zero", keep or differentiable, differentiable)


def _default_initializer(shape: list[int], dtype: Any) -> Tensor:
    return GlorotUniformV1()(shape, dtype)


def _draw_seed() -> int:
    return int(draw_integers([1], 0, 2**31 - 1, xp.int64)[0])


GRAPH_BACKEND = replace(
    BACKEND,
    gradient=_gradient,
    default_initializer=_default_initializer,
    draw_seed=_draw_seed,
    slices=IndexedSlices,
    trace=trace,
    call_layer=call_layer,
    package=__package__,
    differentiable_form=differentiable_form,
)


def enable_eager_execution(config: Any = None, device_policy: Any = None, execution_mode: Any = None) -> None:
    SHARED.backend, SHARED.eager = GRAPH_BACKEND, True


def disable_eager_execution() -> None:
    SHARED.backend, SHARED.eager = GRAPH_BACKEND, False
