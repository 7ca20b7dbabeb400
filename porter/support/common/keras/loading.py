"""Models from files and configs. These bring every built-in layer into a port."""

from __future__ import annotations

from typing import Any

from ...plain.keras import saving
from .layer import Layer
from .layers.table import LAYER_CLASSES
from .model import InputLayer, Model, Sequential


def _classes() -> dict[str, Any]:
    return {
        **LAYER_CLASSES,
        "InputLayer": InputLayer,
        "Model": Model,
        "Functional": Model,
        "Sequential": Sequential,
    }


def load_model(
    filepath: Any, custom_objects: dict[str, Any] | None = None, compile: bool = True, safe_mode: bool = True
) -> Model:
    """No code in the file is run, whatever `safe_mode` says."""
    return saving.load_model(_classes(), filepath, custom_objects, compile)


def model_from_json(json_string: str, custom_objects: dict[str, Any] | None = None) -> Model:
    return saving.from_description(_classes(), json_string, custom_objects)


def deserialize_layer(config: dict[str, Any], custom_objects: dict[str, Any] | None = None) -> Layer:
    return saving.from_description(_classes(), config, custom_objects)
