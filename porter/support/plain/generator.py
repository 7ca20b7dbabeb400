"""The state of a tf.random.Generator, which is a key and a count of the draws made from it."""

from __future__ import annotations

import secrets
from contextlib import AbstractContextManager
from typing import Any, Self

from .streams import new_stream, stateless


class BaseGenerator:
    _key: int
    _count: int

    def __init__(self, copy_from: BaseGenerator | None = None, state: Any = None, alg: Any = None) -> None:
        if copy_from is None and state is None:
            raise ValueError("a Generator needs copy_from or state: use Generator.from_seed")
        self.reset(state)
        if copy_from is not None:
            self._key, self._count = copy_from._key, copy_from._count

    @classmethod
    def from_seed(cls, seed: Any, alg: Any = None) -> Self:
        return cls(state=seed)

    @classmethod
    def from_state(cls, state: Any, alg: Any) -> Self:
        return cls(state=state)

    @classmethod
    def from_non_deterministic_state(cls, alg: Any = None) -> Self:
        return cls(state=secrets.randbits(63))

    def reset(self, state: Any) -> None:
        self._key = int(new_stream(0 if state is None else state).integers(2**63))
        self._count = 0

    def reset_from_seed(self, seed: Any) -> None:
        self.reset(seed)

    def split(self, count: int = 1) -> list[Self]:
        return [type(self)(state=self._next_seed()) for _ in range(count)]

    def _next_seed(self) -> list[int]:
        self._count += 1
        return [self._key, self._count]

    def _drawing(self) -> AbstractContextManager[None]:
        return stateless(self._next_seed())
