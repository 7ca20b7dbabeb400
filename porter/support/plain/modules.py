"""What tf.Module does with no arithmetic: names, and finding variables in TensorFlow's order."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import dialect
from .keras.host import Variable
from .tracking import restore_deferred

NAME_SCOPES = [""]  # the last one is the prefix of a variable's name


class NameScope:
    """While it is open, variables are named with its prefix."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> str:
        whole = self.name.endswith("/") or not self.name
        NAME_SCOPES.append(self.name if whole else f"{NAME_SCOPES[-1]}{self.name}/")
        return NAME_SCOPES[-1]

    def __exit__(self, *exception: Any) -> None:
        NAME_SCOPES.pop()


def held_in(value: Any) -> Iterator[Any]:
    """The leaves of an attribute. A dict is walked by sorted key, where its keys can be sorted."""
    if isinstance(value, Mapping):
        try:
            value = [value[key] for key in sorted(value)]
        except TypeError:
            value = list(value.values())
    if not isinstance(value, (list, tuple)):
        yield value
        return
    for item in value:
        if not isinstance(item, (int, float, str)):
            yield from held_in(item)


def _is_layer(value: Any) -> bool:
    return hasattr(type(value), "non_trainable_weights")


def _held_by_layer(layer: Any) -> list[Any]:
    """In the order of Keras 2's private attributes, which puts a graph's last layers before the others."""
    if not hasattr(layer, "_own_weights"):
        return [*layer.non_trainable_weights, *layer.trainable_weights]
    graph = getattr(layer, "_layer_graph", None)
    last = [value.origin.layer for value in graph.outputs] if graph else getattr(layer, "_layers", [])[-1:]
    ends = last if getattr(layer, "_lists_layers", False) else []
    return [*layer._own_weights(False), *layer._own_weights(True), *ends, *layer._members()]


class ModuleLogic:
    _untracked: frozenset[str] = frozenset()
    name: str

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not re.fullmatch(r"[a-zA-Z_]\w*", name):
            raise ValueError(f"{name!r} cannot name a module: use a Python identifier")
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<!^)(?=[A-Z][a-z])", "_", type(self).__name__)
        vars(self)["name"] = name or words.lower()
        vars(self)["_name_prefix"] = f"{NAME_SCOPES[-1]}{vars(self)['name']}/"

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        restore_deferred(self)

    def _is_variable(self, value: Any) -> bool:
        raise NotImplementedError

    def _is_trainable(self, variable: Variable) -> bool:
        raise NotImplementedError

    def _members(self) -> list[Any]:
        """Variables and modules: those of each module by attribute name, before those of its submodules."""
        found: dict[int, Any] = {id(self): self}

        def visit(owner: Any) -> None:
            if _is_layer(owner):
                held = _held_by_layer(owner)
            else:
                held = list(held_in({k: v for k, v in vars(owner).items() if k not in owner._untracked}))
            inner = []
            for item in held:
                if dialect.KERAS >= (3, 0) and (
                    _is_layer(item) or (self._is_variable(item) and hasattr(item, "path"))
                ):
                    continue  # Keras 3's layers are no modules, and its variables are not TensorFlow's
                is_module = isinstance(item, ModuleLogic) or _is_layer(item)
                if id(item) not in found and (is_module or self._is_variable(item)):
                    found[id(item)] = item
                    inner += [item] if is_module else []
            for module in inner:
                visit(module)

        visit(self)
        return list(found.values())[1:]

    @property
    def variables(self) -> tuple[Variable, ...] | list[Variable]:
        return tuple(item for item in self._members() if self._is_variable(item))

    @property
    def trainable_variables(self) -> tuple[Variable, ...] | list[Variable]:
        return tuple(item for item in self._members() if self._is_variable(item) and self._is_trainable(item))

    @property
    def non_trainable_variables(self) -> tuple[Variable, ...] | list[Variable]:
        return tuple(item for item in self.variables if not self._is_trainable(item))

    @property
    def submodules(self) -> tuple[Any, ...]:
        return tuple(item for item in self._members() if not self._is_variable(item))

    @property
    def name_scope(self) -> NameScope:
        return NameScope(vars(self)["_name_prefix"])

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Any:
        @functools.wraps(method)
        def scoped(self: ModuleLogic, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return method(self, *args, **kwargs)

        return scoped


class VariableAggregation:
    """How replicas combine their updates of a variable. Each process of a port has one replica."""

    NONE, SUM, MEAN, ONLY_FIRST_REPLICA = range(4)


class VariableSynchronization:
    AUTO, NONE, ON_WRITE, ON_READ = range(4)
