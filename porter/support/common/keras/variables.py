"""Keras 3's own variables, which its layers track."""

from __future__ import annotations

from typing import Any

from ...plain.keras.settings import floatx, unique_name
from ..kinds import DTypeLike, IntsLike
from ..native import Variable
from ..variables import variable
from .initializers import get_initializer


def tracked_variable(
    initializer: Any,
    shape: IntsLike = None,
    dtype: DTypeLike = None,
    trainable: bool = True,
    autocast: bool = True,
    aggregation: str = "none",
    name: str | None = None,
) -> Variable:
    if isinstance(initializer, str) or callable(initializer):
        initializer = get_initializer(initializer)(shape, dtype=dtype or floatx())
    created = variable(initializer, trainable, dtype=dtype)
    created.tf_name = created.path = name or unique_name("variable")
    return created
