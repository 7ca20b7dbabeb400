"""The reference as the backend of the deferred graph. Importing this makes calls on nodes defer."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from porter.support.plain import nest
from porter.support.plain.graph.backend import Backend
from porter.support.plain.graph.nodes import Node, defer, input_node
from porter.support.plain.graph.ops import named
from porter.support.plain.graph.proxies import TRACED, settled
from porter.support.plain.graph.records import holds_node
from porter.support.plain.graph.state import SHARED, is_building
from porter.support.plain.graph.variables import VariableNode

from ..core import (
    DEFERRERS,
    Call,
    IndexedSlices,
    Tape,
    Tensor,
    Variable,
    as_dtype,
    is_tensor,
    paused,
    record,
    tensor,
)
from ..core import primitives as P
from ..core.recording import OPEN
from ..core.tensor import Valued

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": P.add,
    "-": P.subtract,
    "*": P.multiply,
    "/": P.divide,
    "//": P.floordiv,
    "%": P.floormod,
    "**": P.power,
    "@": P.matmul,
    "&": P.bitwise_and,
    "|": P.bitwise_or,
    "^": P.bitwise_xor,
    "<": P.less,
    "<=": P.less_equal,
    ">": P.greater,
    ">=": P.greater_equal,
    "==": P.equal,
    "!=": P.not_equal,
}


def _binary(x: Any, symbol: str, y: Any) -> Any:
    if hasattr(x, "with_values") and symbol in ("*", "/"):  # a sparse tensor has operators of its own
        return x * y if symbol == "*" else x / y
    return _OPERATORS[symbol](x, y)


def _tensor(value: Any, dtype: Any) -> Tensor:
    return tensor(value, dtype)


def _to_numpy(value: Any) -> Any:
    def convert(leaf: Any) -> Any:
        return tensor(leaf).numpy() if is_tensor(leaf) or isinstance(leaf, IndexedSlices) else leaf

    return nest.replace_leaves(convert, value)


def _copy(value: Any) -> Any:
    if not is_tensor(value):
        return value
    source = tensor(value)
    result = Tensor(source.array)
    record((result,), (source,), lambda incoming, wanted: incoming, takes_slices=True)
    return result


def _watch(value: Any) -> Any:
    OPEN[-1].watch(value)
    return value


@contextlib.contextmanager
def _recording(order: int) -> Iterator[None]:
    with paused(), np.errstate(all="ignore"), Tape() if order else contextlib.nullcontext():
        yield


BACKEND = Backend(
    tensor_class=Valued,
    tensor=_tensor,
    to_numpy=_to_numpy,
    as_dtype=as_dtype,
    dtype_name=lambda dtype: as_dtype(dtype).name,
    binary=_binary,
    getitem=operator.getitem,
    copy=_copy,
    detach=P.stop_gradient,
    watch=_watch,
    recording=_recording,
    variable=lambda value, trainable, name: Variable.create(value, trainable, name=name),
    assign=Variable.store,
)


def symbolic_input(shape: Any, dtype: Any, name: str | None = None) -> Node:
    return input_node(BACKEND, shape, dtype, name, symbolic=True)


def _acts_at_once(call: Call) -> bool:
    """The reference's own classes compute on real tensors and variables while a graph is built."""
    is_method = call.api.startswith("tf.Variable.") or call.function.__module__ == P.__name__
    return is_method and any(type(value) is Tensor or isinstance(value, Variable) for value in call.args)


def _defer(call: Call) -> Any:
    building = is_building() and SHARED.backend.tensor_class is Valued
    if not holds_node((call.args, call.kwargs)) and (not building or _acts_at_once(call)):
        return NotImplemented
    backend, kind = SHARED.backend if building else BACKEND, call.api.rpartition(".")[2]
    if building and call.function.__name__ in TRACED and "linalg" not in call.api:
        return backend.trace(call.function, *call.args, **call.kwargs)
    if building and call.api == "tf.Variable":
        return VariableNode(*call.args, **call.kwargs)
    result = str(getattr(call.function, "__annotations__", {}).get("return"))
    node = settled(
        defer(backend, call.function, call.args, call.kwargs, kind), result.replace("np.ndarray", "Tensor")
    )
    return named(node, call.name) if building else node


DEFERRERS.append(_defer)
