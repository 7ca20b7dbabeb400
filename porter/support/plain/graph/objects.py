"""Values that are not dense tensors, as nodes: sparse tensors, slices and tensor arrays."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .nodes import Node, as_node, record
from .ops import constant_value, placeholder
from .state import current_backend, is_building
from .statics import declared, sample_of


class Deferring(type):
    """Makes a class stand for its base, or `stands_for`. In a graph, a call gives an instance's node."""

    def _stood_for(cls) -> Any:
        return vars(cls).get("stands_for") or cls.__bases__[0]

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        kind = cls._stood_for()
        return record(kind, *args, **kwargs) if is_building() else kind(*args, **kwargs)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(sample_of(value) if isinstance(value, Node) else value, cls._stood_for())


class EitherVariable(type):
    """Makes a class stand for the variables of graphs and of eager code alike."""

    eager: Any
    is_eager_variable: Any

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if is_building():
            return super().__call__(*args, **kwargs)
        given = dict(zip(("initial_value", "trainable"), args)) | kwargs
        return cls.eager(
            **{
                key: given[key]
                for key in given.keys() & {"initial_value", "trainable", "name", "dtype", "constraint"}
            }
        )

    def __instancecheck__(cls, value: Any) -> bool:
        return value.is_variable if isinstance(value, Node) else cls.is_eager_variable(value)


def sparse_input(make: Callable[..., Any], dtype: Any, shape: Any, name: str | None) -> Node:
    """`make(indices, values, dense_shape)` is the side's sparse tensor."""
    backend = current_backend()
    if isinstance(shape, Node):
        known = constant_value(shape)
        shape = [None] * shape.shape[0] if known is None else known.tolist()
    node = placeholder(dtype, [None, None] if shape is None else shape, name)

    def convert_feed(value: Any) -> Any:
        indices, values, dense_shape = value
        kind = backend.dtype_name(dtype).replace("string", "object")
        indices = np.asarray(indices, np.int64).reshape(-1, len(dense_shape))
        return make(
            indices, backend.tensor(np.asarray(values, kind), dtype), np.asarray(dense_shape, np.int64)
        )

    def sparse_sample(dense: Any, side: int) -> Any:
        array = np.asarray(backend.to_numpy(dense))
        return convert_feed(
            (np.argwhere(np.ones(array.shape))[: array.size // 2], array.flat[: array.size // 2], array.shape)
        )

    node.static = declared(node.shape, node.dtype, sparse_sample)
    vars(node)["convert_feed"] = convert_feed
    return node


def print_through(
    input_: Any,
    data: list[Any],
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
) -> Node:
    """`tf.Print`: the input, which prints `data` to standard error when it is computed."""
    backend, printed = current_backend(), [0]

    def show(value: Any, shown: list[Any]) -> Any:
        printed[0] += 1
        if first_n is None or first_n < 0 or printed[0] <= first_n:
            count = 3 if summarize is None else summarize if summarize >= 0 else sys.maxsize
            flat = [np.ravel(backend.to_numpy(item)) for item in shown]
            parts = (f"[{' '.join(map(str, x[:count]))}{'...' * (len(x) > count)}]" for x in flat)
            print((message or "") + "".join(parts), file=sys.stderr)
        return value

    node = record(show, value := as_node(input_), list(data))
    if isinstance(node, Node):
        node.like = (value,)
    return node
