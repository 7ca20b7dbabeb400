"""No op that a port calls needs another form for PyTorch to differentiate it again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

FORMS: dict[int, Callable[..., Any]] = {}
