"""What a training loop needs to know of a dataset."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

INFINITE = -1
UNKNOWN = -2


class Elements:
    """The base of every dataset. `size` is a count, INFINITE or UNKNOWN."""

    size: int

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError
