"""Optimizers, losses and metrics that are given by name or by config."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..keras.identifiers import CUSTOM_OBJECTS, keras_name

_SHORT_NAMES = {
    "mse": "mean_squared_error",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "msle": "mean_squared_logarithmic_error",
    "kld": "kl_divergence",
    "kullback_leibler_divergence": "kl_divergence",
    "logcosh": "log_cosh",
    "bce": "binary_crossentropy",
    "huber_loss": "huber",
    "acc": "accuracy",
    "cosine": "cosine_similarity",
    "cosine_proximity": "cosine_similarity",
}


def _named(name: str, known: Mapping[str, Any], kind: str, custom_objects: Mapping[str, Any] | None) -> Any:
    custom = {**CUSTOM_OBJECTS, **(custom_objects or {})}
    short = name.rpartition(">")[2]
    loose = _SHORT_NAMES.get(short.lower(), short.lower())
    for table, spelling in ((custom, name), (custom, short), (known, short), (known, loose)):
        if spelling in table:
            return table[spelling]
    raise ValueError(f"unknown {kind} {name!r}: pass the object itself, or name it in custom_objects")


def found_by(
    identifier: Any, known: Mapping[str, Any], kind: str, custom_objects: Mapping[str, Any] | None = None
) -> Any:
    """The function or the object that is meant. Case tells `Hinge` from `hinge`."""
    if isinstance(identifier, Mapping):
        config = identifier.get("config") or {}
        if isinstance(config, str):
            return _named(config, known, kind, custom_objects)
        found = _named(identifier["class_name"], known, kind, custom_objects)
        if getattr(found, "_function", None):  # Keras 2 also names the function of a built-in class.
            config = {key: value for key, value in config.items() if key != "fn"}
        elif "fn" in config:
            config = {**config, "fn": found_by(config["fn"], known, kind, custom_objects)}
        return found.from_config(dict(config)) if hasattr(found, "from_config") else found
    if isinstance(identifier, str):
        identifier = _named(identifier, known, kind, custom_objects)
    if identifier is not None and not callable(identifier):
        raise ValueError(f"{identifier!r} is no {kind}: give a name, a config or a callable")
    return identifier() if isinstance(identifier, type) else identifier


def by_name(things: Iterable[Any]) -> dict[str, Any]:
    return {keras_name(thing): thing for thing in things}


def optimizer_from(identifier: Any, known: Iterable[type], custom_objects: Mapping[str, Any] | None) -> Any:
    if hasattr(identifier, "apply_gradients"):
        return identifier
    if isinstance(identifier, str):
        identifier = {"class_name": identifier}
    if not isinstance(identifier, Mapping):
        raise ValueError(f"{identifier!r} is no optimizer: give a name, a config or an optimizer")
    classes = {kind.__name__.lower(): kind for kind in known}
    found = _named(identifier["class_name"], classes, "optimizer", custom_objects)
    return found.from_config(dict(identifier.get("config") or {}), custom_objects)
