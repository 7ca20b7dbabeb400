"""The hook through which a checkpoint reaches variables that are created after it was restored."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

WAITING: dict[int, Callable[[Any], None]] = {}  # by the id of the object that may still grow


def restore_deferred(owner: Any) -> None:
    """Call this when `owner` has gained variables, or objects that hold some."""
    if (resume := WAITING.get(id(owner))) is not None:
        resume(owner)
