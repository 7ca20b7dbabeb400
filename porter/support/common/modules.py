"""tf.Module as a module of the target.

Attributes are plain attributes, so that any name may hold any value and a list may grow later. The
target's tables of parameters and submodules are worked out from them whenever it asks.
"""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator, Mapping
from typing import Any, Self

from ..plain.modules import ModuleLogic, held_in
from .native import BaseModule, Variable, is_variable
from .variables import is_trainable, name_of, variable

_SERIALS = itertools.count()


def _is_module(value: Any) -> bool:
    return isinstance(value, BaseModule)  # type: ignore[misc]


def _is_member(value: Any) -> bool:
    return is_variable(value) or _is_module(value)


def _discard(module: Any, table: Any) -> None:
    """The target's constructor sets its tables to empty dicts."""
    if "_serial" in vars(module):
        raise NotImplementedError("the target reserves _parameters, _modules and _sub_layers: rename it")


class Module(ModuleLogic, BaseModule):
    """Subclasses define `forward`. They need not call `__init__`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        module = super().__new__(cls)
        BaseModule.__init__(module)
        vars(module)["_serial"] = next(_SERIALS)
        ModuleLogic.__init__(module)
        return module

    def __init__(self, name: str | None = None) -> None:
        ModuleLogic.__init__(self, name)

    def __delattr__(self, name: str) -> None:
        object.__delattr__(self, name)

    def _is_variable(self, value: Any) -> bool:
        return is_variable(value)

    def _is_trainable(self, variable: Variable) -> bool:
        return is_trainable(variable)

    def _tracked(self) -> Iterator[tuple[str, Any]]:
        """Each variable and module that an attribute holds, with the attribute's name."""
        for name, value in list(vars(self).items()):
            if name not in self._untracked:
                yield from ((name, item) for item in held_in(value) if _is_member(item))

    def _own_parameters(self) -> dict[str, Variable]:
        return {
            k: value for k, value in vars(self).items() if is_variable(value) and k not in self._untracked
        }

    def _own_modules(self) -> dict[str, Any]:
        found = {}
        for name in dict.fromkeys(name for name, _ in self._tracked()):
            if not is_variable(value := vars(self)[name]) and (child := self._as_child(value)) is not None:
                found[name] = child
        return found

    def _as_child(self, value: Any) -> Any:
        if _is_module(value):
            return None if self._is_held_by(value) else value
        if is_variable(value):
            return value
        if not any(map(_is_member, held_in(value))):
            return None
        group = Group()
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            group.__dict__[str(key).replace(".", "_")] = self._as_child(item)
        return group

    def _is_held_by(self, other: Any) -> bool:
        """Whether `other` is an owner that this module refers back to. The target allows no cycles."""
        if not isinstance(other, Module) or other._serial > self._serial:
            return False
        pending, seen = [other], {id(other)}
        while pending and id(self) not in seen:
            for _, item in pending.pop()._tracked():
                if isinstance(item, Module) and id(item) not in seen:
                    seen.add(id(item))
                    pending.append(item)
        return id(self) in seen

    _parameters = property(_own_parameters, _discard)
    _modules = property(_own_modules, _discard)
    _sub_layers = property(_own_modules, _discard)

    def register_parameter(self, name: str, param: Any) -> Any:
        setattr(self, name, param)
        return param

    add_parameter = add_module = add_sublayer = register_parameter

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        memo[id(self)] = twin = type(self).__new__(type(self))
        for found in self.variables:
            if id(found) not in memo:
                memo[id(found)] = variable(
                    found, is_trainable(found), constraint=getattr(found, "constraint", None)
                )
                memo[id(found)].tf_name = name_of(found)
                memo[id(found)].tf_transposed = getattr(found, "tf_transposed", False)
        twin.__dict__.update(copy.deepcopy(vars(self), memo))
        return twin


class Group(Module):
    """A list, tuple or dict of a module, as the target sees it."""
