"""contrib's initializers and regularizers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...graph.graphs import GraphKeys, get_default_graph
from ...graph.nodes import Node
from ...keras.fans import fan
from ...keras.host import Tensor
from .. import ops
from ..calls import converted, fused


def variance_scaling_initializer(
    factor: float = 2.0,
    mode: str = "FAN_IN",
    uniform: bool = False,
    seed: int | None = None,
    dtype: Any = "float32",
) -> Any:
    if mode not in ("FAN_IN", "FAN_OUT", "FAN_AVG"):
        raise TypeError(f"mode must be FAN_IN, FAN_OUT or FAN_AVG, not {mode!r}")

    def initializer(shape: Any, dtype: Any = dtype, partition_info: None = None) -> Tensor:
        variance = factor / fan([int(size) for size in shape], mode.lower())
        if uniform:
            return ops.random_uniform(shape, -((3 * variance) ** 0.5), (3 * variance) ** 0.5, dtype, seed)
        return ops.truncated_normal(shape, 0.0, (1.3 * variance) ** 0.5, dtype, seed)

    return initializer


def xavier_initializer(uniform: bool = True, seed: int | None = None, dtype: Any = "float32") -> Any:
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)


@fused
def _penalty(weights: Tensor, scale: Any, squared: bool) -> Tensor:
    total = ops.reduce_sum(ops.square(weights)) / 2 if squared else ops.reduce_sum(ops.absolute(weights))
    return total * converted(scale, weights.dtype)


def _regularizer(scale: Any, squared: bool) -> Callable[[Any], Any]:
    if isinstance(scale, int) or (isinstance(scale, float) and scale < 0):
        raise ValueError(f"a regularizer's scale must be a float that is not negative, not {scale}")
    if isinstance(scale, float) and scale == 0:
        return lambda weights: None
    return lambda weights, name=None: _penalty(converted(weights), scale, squared)  # type: ignore[misc]


def l1_regularizer(scale: Any, scope: str | None = None) -> Callable[[Node], Node]:
    return _regularizer(scale, squared=False)


def l2_regularizer(scale: Any, scope: str | None = None) -> Callable[[Node], Node]:
    return _regularizer(scale, squared=True)


def sum_regularizer(regularizer_list: Any, scope: str | None = None) -> Callable[[Node], Node]:
    regularizers = [item for item in regularizer_list if item is not None]

    def total(weights: Node) -> Any:
        penalties = [found for item in regularizers if (found := item(weights)) is not None]
        return ops.add_n(penalties) if penalties else None

    return total


def l1_l2_regularizer(
    scale_l1: Any = 1.0, scale_l2: Any = 1.0, scope: str | None = None
) -> Callable[[Node], Node]:
    return sum_regularizer([l1_regularizer(scale_l1), l2_regularizer(scale_l2)])


def apply_regularization(regularizer: Callable[[Node], Node], weights_list: Any = None) -> Node:
    graph = get_default_graph()
    if not (weights := weights_list or graph.get_collection(GraphKeys.WEIGHTS)):
        raise ValueError("No weights to regularize.")
    total = ops.add_n(
        [converted(0.0) if penalty is None else penalty for penalty in map(regularizer, weights)]
    )
    graph.add_to_collection(GraphKeys.REGULARIZATION_LOSSES, total)
    return total
