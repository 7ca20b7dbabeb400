"""The seeds of `keras.random`."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from ..streams import stateless
from .calls import probing


class SeedGenerator:
    """A stream of its own, which each draw moves on."""

    def __init__(self, seed: int | None = None, name: str | None = None) -> None:
        self.seed, self.name, self.count = seed, name, 0

    def get_config(self) -> dict[str, Any]:
        return {"seed": self.seed, "name": self.name}


def drawing_with(seed: SeedGenerator | int | None) -> AbstractContextManager[None]:
    """An int gives the same numbers at each draw."""
    if not isinstance(seed, SeedGenerator):
        return nullcontext() if seed is None else stateless(seed)
    seed.count += not probing()
    return nullcontext() if seed.seed is None else stateless([seed.seed, seed.count])
