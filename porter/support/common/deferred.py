"""The target as the backend of the deferred graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..plain.graph.backend import Backend
from ..plain.graph.nodes import Node, defer, input_node
from .dtypes import as_dtype, is_complex, is_floating, name_of_dtype
from .kinds import DTypeLike
from .native import Tensor, xp
from .operators import binary, getitem
from .tensors import snapshot, tensor, to_numpy
from .variables import assign, variable


def _watched(value: Tensor) -> Tensor:
    if value.requires_grad or not (is_floating(value.dtype) or is_complex(value.dtype)):
        return value
    alias = value.detach()
    alias.requires_grad = True
    return alias


@contextmanager
def _recording(order: int) -> Iterator[None]:
    with xp.set_grad_enabled(order > 0):
        yield


BACKEND = Backend(
    tensor_class=xp.Tensor,
    tensor=tensor,
    to_numpy=to_numpy,
    as_dtype=as_dtype,
    dtype_name=name_of_dtype,
    binary=binary,
    getitem=getitem,
    copy=snapshot,
    detach=xp.Tensor.detach,
    watch=_watched,
    recording=_recording,
    variable=variable,
    assign=assign,
)


def symbolic_input(shape: Any, dtype: DTypeLike, name: str | None = None) -> Node:
    """The input of a Keras model."""
    return input_node(BACKEND, shape, dtype, name, symbolic=True)


def defer_call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Node:
    """Record a call, whose arguments may hold nodes at any depth."""
    return defer(BACKEND, function, args, kwargs)
