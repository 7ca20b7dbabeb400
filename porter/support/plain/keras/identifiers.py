"""Initializers, regularizers, constraints and activations, given by name, by config or as themselves."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any, Self

CUSTOM_OBJECTS: dict[str, Any] = {}


class Configured:
    """An object that keeps each constructor argument in an attribute of the same name."""

    def get_config(self) -> dict[str, Any]:
        names = list(inspect.signature(type(self).__init__).parameters)[1:]
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


def keras_name(thing: Any) -> str:
    """The name under which Keras saves a class or a function."""
    return vars(thing).get("saved_as", thing.__name__) if isinstance(thing, type) else thing.__name__


def serialize_object(instance: Any) -> Any:
    if instance is None:
        return None
    if hasattr(instance, "get_config"):
        return {"class_name": keras_name(type(instance)), "config": instance.get_config()}
    return keras_name(instance)


def _named(name: str, known: Mapping[str, Any], kind: str, custom: Mapping[str, Any] | None) -> Any:
    custom = {**CUSTOM_OBJECTS, **(custom or {})}
    for spelling in (name, name.rpartition(">")[2]):
        if spelling in custom:
            return custom[spelling]
    if (found := known.get(name.replace("_", "").lower())) is None:
        raise ValueError(f"unknown {kind} {name!r}: pass the object itself, or name it in custom_objects")
    return found


def resolve(
    identifier: Any, known: Mapping[str, Any], kind: str, custom_objects: Mapping[str, Any] | None = None
) -> Any:
    """Return the object meant. The keys of `known` are in lower case, without underscores."""
    if isinstance(identifier, Mapping):
        config = identifier.get("config") or {}
        if isinstance(config, str):
            return _named(config, known, kind, custom_objects)
        found = _named(identifier["class_name"], known, kind, custom_objects)
        return found.from_config(dict(config)) if hasattr(found, "from_config") else found(**config)
    if isinstance(identifier, str):
        identifier = _named(identifier, known, kind, custom_objects)
    if identifier is not None and not callable(identifier):
        raise ValueError(f"{identifier!r} is no {kind}: give a name, a config or a callable")
    return identifier() if isinstance(identifier, type) else identifier
