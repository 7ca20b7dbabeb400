"""Calls of the side's ops: nodes while a graph is built, and values otherwise."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

from ..graph.nodes import as_node, defer
from ..graph.proxies import settled
from ..graph.records import holds_node
from ..graph.state import SHARED, is_building


def _start_eagerly() -> None:
    """A TensorFlow 2 program may use these libraries without ever naming a graph."""
    root = __name__.partition(".plain.")[0]
    sides = [f"{root}.{target}.v1" for target in ("torch", "paddle") if f"{root}.{target}" in sys.modules]
    package = sides[0] if sides else root.removesuffix("support") + "reference.graph"
    importlib.import_module(f"{package}.kernels").enable_eager_execution()


def backend() -> Any:
    if not hasattr(SHARED, "backend"):
        _start_eagerly()
    return SHARED.backend


@functools.cache
def _kernel(package: str, name: str) -> Any:
    return getattr(importlib.import_module(f"{package}.kernels"), name)


def kernel(name: str) -> Any:
    return _kernel(backend().package, name)


def _made(function: Callable[..., Any], args: Any, kwargs: Any, kind: str, result: str) -> Any:
    if is_building() or holds_node(args):
        return settled(defer(backend(), function, args, kwargs, kind), result)
    return function(*args, **kwargs)


def op(name: str, result: str = "Tensor") -> Callable[..., Any]:
    """The side's op of this name. With the result "Tensors" it gives a nest."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return _made(kernel(name), args, kwargs, name, result)

    call.__name__ = name
    return call


def definition(name: str) -> Callable[[], Any]:
    """A getter of the side's class or function of this name, which is never deferred."""
    return lambda: kernel(name)


def fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a function of ops one node, so that its body sees real values and shapes."""
    kind, result = function.__name__.lstrip("_"), function.__annotations__["return"]

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return _made(function, args, kwargs, kind, result)

    return call


def converted(value: Any, dtype: Any = None) -> Any:
    """`tf.convert_to_tensor`."""
    side = backend()
    return as_node(value, dtype) if is_building() or holds_node(value) else side.tensor(value, dtype)


def shaped_like(result: Any, model: Any) -> Any:
    """Say that `result` has the shape and dtype of `model`, which saves a trial call."""
    if holds_node(result) and holds_node(model) and not result.symbolic:
        result.like = (model,)
    return result
