"""Stand-ins for the target's modules, through which a call builds a node."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any

from .backend import Backend
from .nodes import Node, apply_operator, defer, unpack
from .records import holds_node
from .state import LOCAL, SHARED

_SEVERAL_RESULTS = frozenset(
    ["split", "chunk", "unbind", "unstack", "tensor_split", "topk", "meshgrid", "broadcast_tensors", "var_mean", "std_mean", "svd", "qr", "eigh", "eig", "slogdet", "lu"]
)
# These have no tensor to give, so that they are made at once unless a node is among their arguments.
_CONVERSIONS = frozenset({"binary", "augmented", "getitem", "ints", "int_list", "detach", "snapshot"})
_NATIVE_SETTINGS = re.compile(r"(is|set|get|use|enable|disable)_\w+|\w*seed|\w+_count|no_grad|[fi]info")
_NATIVE_PREDICATES = frozenset({"is_nan", "is_inf", "is_finite"})


def at_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that takes nodes as they are, so that a proxy never defers it."""
    function.runs_at_once = True  # type: ignore[attr-defined]
    return function


def _result_of(function: Any) -> str:
    return str(getattr(function, "__annotations__", {}).get("return", "Any"))


def _builds_graph(function: Any) -> bool:
    module = getattr(function, "__module__", None) or ""
    return (
        hasattr(function, "runs_at_once")
        or ".plain." in module
        or ".v1." in module
        or "Node" in _result_of(function)
    )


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
    if name in ("to_numpy", "name_of", "is_trainable", "is_variable"):
        return function(*args)
    if name == "tensor" and isinstance(first, Node) and len(args) == 1 and not kwargs:
        return first
    if name in ("assign", "assign_add", "assign_sub") and isinstance(first, Node):
        return getattr(first, name)(*args[1:], **kwargs)
    return NotImplemented


def deferring(backend: Backend, function: Callable[..., Any], name: str, always: bool, own: bool) -> Any:
    """Wrap one function. `own` tells support code, which has annotations, from the target's."""
    if own and _builds_graph(function):
        return function
    result = _result_of(function) if own else "Tensor"
    gives_tensor = re.search(r"Tensor(?!Shape|Spec|Function)|Variable", result) or result == "Any"
    if own:
        always = always and bool(gives_tensor) and name not in _CONVERSIONS | {"to_numpy", "numpy"}
        several = name not in _CONVERSIONS and result not in ("Tensor", "Variable", "None")
    else:
        always = always and (name in _NATIVE_PREDICATES or not _NATIVE_SETTINGS.fullmatch(name))
        several = name in _SEVERAL_RESULTS

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if holds_node(args) or (kwargs and holds_node(kwargs)):
            if own and (handled := _on_nodes(name, function, args, kwargs)) is not NotImplemented:
                return handled
        elif not always or LOCAL.running or SHARED.eager:
            return function(*args, **kwargs)
        node = defer(backend, function, args, kwargs, name)
        return unpack(node) if several else node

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
        elif inspect.isroutine(member):
            member = deferring(self._backend, member, name, self._always, self._own)
        if not self._always:
            setattr(self, name, member)
        return member
