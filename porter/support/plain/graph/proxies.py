"""Stand-ins for the target's modules, through which a call builds a node."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import partial, wraps
from types import ModuleType
from typing import Any

from .backend import Backend
from .nodes import Node, apply_operator, defer, record, unpack
from .records import holds_node
from .state import SHARED, is_building
from .statics import static_of

_SEVERAL_RESULTS = re.compile(
    r"(tensor_)?split|chunk|unbind|unstack|topk|meshgrid|broadcast_tensors|(var|std)_mean|svd|qr|eigh?|slogdet"
)
# These have no tensor to give, so that they are made at once unless a node is among their arguments.
_CONVERSIONS = frozenset(
    {"binary", "augmented", "getitem", "ints", "int_list", "detach", "snapshot", "value_of"}
)
_TENSORS = re.compile(r"Tensor(?!Shape|Spec|Function)|Variable|TopK|Unique|Qr|Lu|LogDeterminant|ListDiff")
_NATIVE_SETTINGS = re.compile(r"(is|set|get|use|enable|disable)_\w+|\w*seed|\w+_count|no_grad|[fi]info")
_NATIVE_PREDICATES = frozenset({"is_nan", "is_inf", "is_finite"})


# Eager functions that a graph has its own way to do.
TRACED = frozenset(
    {"cond", "cond_v1", "case", "switch_case", "while_loop", "while_loop_v1"}
    | {"map_fn", "vectorized_map", "scan", "foldl", "foldr"}
    | {"executing_eagerly", "group", "no_op", "synchronized", "control_dependencies", "init_scope"}
)


def at_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that takes nodes as they are, so that a proxy never defers it."""
    function.runs_at_once = True  # type: ignore[attr-defined]
    return function


def _result_of(function: Any) -> str:
    return str(getattr(function, "__annotations__", {}).get("return", "Any"))


def _builds_graph(function: Any) -> bool:
    module = getattr(function, "__module__", None) or ""
    result = _result_of(function)
    if hasattr(function, "runs_at_once") or "Node" in result or ".v1." in module or ".graph." in module:
        return True
    return ".plain." in module and not _TENSORS.search(result) and not module.endswith(".assertions")


def _on_nodes(name: str, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """The converter's helpers, applied to what holds a node. NotImplemented for other functions."""
    first = args[0] if args else None
    if name in ("binary", "augmented"):
        if isinstance(first, list) and name == "augmented":
            return function(*args)
        if not isinstance(first, Node) and not isinstance(args[2], Node):
            return function(*args)
        if args[1] in ("==", "!="):
            return first == args[2] if args[1] == "==" else first != args[2]
        return apply_operator(*args)
    if name == "getitem" and isinstance(first, (Node, list, tuple, dict)):
        return first[args[1]]
    if name in ("to_numpy", "name_of", "is_trainable", "is_variable", "value_of"):
        return function(*args)
    if name == "tensor" and isinstance(first, Node) and len(args) == 1 and not kwargs:
        return first
    if name == "assign" and isinstance(first, Node):
        return first.assign(*args[1:], **kwargs)
    return NotImplemented


def settled(node: Any, annotation: str) -> Any:
    """What the program gets for a deferred call, by the annotation of the function's result."""
    if annotation in ("Tensor", "StringTensor", "SparseTensor", "Variable", "None") or not isinstance(
        node, Node
    ):
        return node
    if annotation == "bool" and not node.symbolic:  # a question about the kind of a value
        return static_of(node).samples[0]
    return unpack(node)


def deferring(backend: Backend, function: Callable[..., Any], name: str, always: bool, own: bool) -> Any:
    """Wrap one function. `own` tells support code, which has annotations, from the target's."""
    if own and backend.trace and function.__name__ in TRACED and "linalg" not in function.__module__:
        return partial(backend.trace, function)
    if own and _builds_graph(function):
        return function
    if own and name == "custom_gradient":
        return lambda f: deferring(backend, function(f), "custom", always=False, own=True)
    if own:
        result = "Tensor" if name in _CONVERSIONS else _result_of(function)
        gives_tensor = result == "Any" or _TENSORS.search(result)
        always = always and bool(gives_tensor) and name not in _CONVERSIONS | {"to_numpy", "numpy"}
    else:
        result = "Tensors" if _SEVERAL_RESULTS.fullmatch(name) else "Tensor"
        always = always and (name in _NATIVE_PREDICATES or not _NATIVE_SETTINGS.fullmatch(name))

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if holds_node(args) or (kwargs and holds_node(kwargs)):
            if own and (handled := _on_nodes(name, function, args, kwargs)) is not NotImplemented:
                return handled
        elif not always or not is_building():
            return function(*args, **kwargs)
        return settled(defer(backend, function, args, kwargs, name), result)

    return call


class Proxy:
    """A module whose functions defer: `always`, or only when an argument holds a node."""

    def __init__(self, module: ModuleType, backend: Backend, always: bool, own: bool = False) -> None:
        self._module, self._backend, self._always, self._own = module, backend, always, own

    def __getattr__(self, name: str) -> Any:
        if self._always:
            SHARED.backend = self._backend
        member = getattr(self._module, name)
        if inspect.ismodule(member):
            member = Proxy(member, self._backend, self._always, self._own)
        elif self._always and inspect.isclass(member) and hasattr(member, "wraps_tensor") and is_building():
            member = partial(record, member)
        elif inspect.isroutine(member):
            member = deferring(self._backend, member, name, self._always, self._own)
        if not self._always:
            setattr(self, name, member)
        return member
