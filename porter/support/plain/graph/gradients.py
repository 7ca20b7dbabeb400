"""tf.gradients. The graph decides what is connected, and the backend differentiates during the run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from .backend import Backend
from .graphs import get_default_graph
from .nodes import Node, as_node, part_of
from .records import between, gradient_edges
from .state import is_building
from .statics import Static, declared


class AggregationMethod:
    """The order in which gradients are summed changes only the memory that it takes."""

    ADD_N = DEFAULT = 0
    EXPERIMENTAL_TREE = 1
    EXPERIMENTAL_ACCUMULATE_N = 2


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _differentiate(backend: Backend, count: int, *values: Any, keep: bool, differentiable: bool) -> Any:
    ys, seeds, xs = values[:count], values[count : 2 * count], values[2 * count :]
    return backend.gradient(list(ys), list(xs), list(seeds), keep, differentiable)


def _is_real(node: Node) -> bool:
    """Whether a gradient can exist, as far as is known without trying ops."""
    if not (node.is_variable or node.is_placeholder):
        return True
    name = node.backend.dtype_name(node.dtype)
    return "float" in name or "complex" in name


def _gathers_rows(node: Node) -> bool:
    if node.kind.removesuffix("_v1") == "embedding_lookup":
        return True
    axes = (*node.args[2:], node.kwargs.get("axis"), node.kwargs.get("batch_dims"))
    return node.kind == "gather" and not any(axes)


def _as_slices(backend: Backend, static: Static) -> Static:
    def slices(dense: Any, side: int) -> Any:
        rows = np.zeros(2 + side, np.int64)
        return backend.slices(np.asarray(backend.to_numpy(dense[:1]))[rows], rows, list(dense.shape))

    return declared(static.shape, static.dtype, slices)


def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Sequence[Any] | None = None,
    unconnected_gradients: str = "none",
) -> list[Node]:
    if not is_building():
        raise RuntimeError("tf.gradients needs a graph: use tf.GradientTape in eager code")
    targets = [as_node(y) for y in _listed(ys)]
    wanted = [get_default_graph().as_graph_element(x) for x in _listed(xs)]
    seeds = [None] * len(targets) if grad_ys is None else _listed(grad_ys)
    if len(seeds) != len(targets):
        raise ValueError(f"there are {len(targets)} ys, but {len(seeds)} grad_ys")
    passed = between(wanted, targets)
    for stop in _listed(stop_gradients or []):
        if stop in passed and between(wanted, stop.inputs):
            raise NotImplementedError("stop_gradients= is not ported: wrap the tensor in tf.stop_gradient")
    sources = [x for x in dict.fromkeys(wanted) if x in passed and _is_real(x)]
    found = {}
    if sources:
        pairs = [
            (y, seed if seed is None else as_node(seed, y.dtype))
            for y, seed in zip(targets, seeds)
            if y in passed
        ]
        backend, (connected, starts) = targets[0].backend, zip(*pairs)
        node = Node(backend, _differentiate, (backend, len(pairs), *connected, *starts, *sources), kind=name)
        node.sources = tuple(sources)
        readers = defaultdict(list)
        for reader in passed:
            for read in gradient_edges(reader):
                readers[read].append(reader)
        for place, source in enumerate(sources):
            found[source] = part_of(node, place, flat=True)
            found[source].like = (source,)
            if source.is_variable and readers[source] and all(map(_gathers_rows, readers[source])):
                found[source].derive = partial(_as_slices, backend)
    if unconnected_gradients == "zero":
        return [found[x] if x in found else Node(x.backend, _zeros, (x.backend, x)) for x in wanted]
    return [found.get(x) for x in wanted]  # type: ignore[misc]


def _zeros(backend: Backend, value: Any) -> Any:
    return backend.tensor(np.zeros(tuple(value.shape)), value.dtype)
