"""Optimizers by name and by config."""

from __future__ import annotations

from typing import Any

from ...plain.training.identifiers import optimizer_from
from .base import Optimizer
from .keras import SGD, Adadelta, Adafactor, Adagrad, Adam, Adamax, AdamW, Ftrl, Lamb, Lion, Nadam, RMSprop


def get_optimizer(identifier: Any, custom_objects: dict[str, Any] | None = None) -> Optimizer:
    known = (SGD, Adadelta, Adafactor, Adagrad, Adam, Adamax, AdamW, Ftrl, Lamb, Lion, Nadam, RMSprop)
    return optimizer_from(identifier, known, custom_objects)
