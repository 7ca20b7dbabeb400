"""What stands for tf.function where it is held as a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def untraced(func: Callable[..., Any] | None = None, **options: Any) -> Any:
    """The function runs as plain Python, so the options of tracing have nothing to act on."""
    return untraced if func is None else func
