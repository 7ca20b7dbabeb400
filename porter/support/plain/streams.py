"""Random streams that have a seed of their own. Draws outside them use the global generator."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np

from .seeds import SEEDS


class _Active(threading.local):
    stream: np.random.Generator | None = None


_ACTIVE = _Active()
_OP_STREAMS: dict[int, np.random.Generator] = {}


def active_stream() -> np.random.Generator | None:
    return _ACTIVE.stream


def _seed_words(seed: Any) -> list[int]:
    seed = seed.tolist() if hasattr(seed, "tolist") else seed
    if isinstance(seed, (list, tuple)):
        return [word for part in seed for word in _seed_words(part)]
    return [int(seed) % 2**32, int(seed) // 2**32 % 2**32]


def new_stream(*seeds: Any) -> np.random.Generator:
    """A stream from ints, or from lists, arrays or tensors of them."""
    return np.random.default_rng(_seed_words(seeds))


@contextmanager
def drawing_from(stream: np.random.Generator) -> Iterator[None]:
    outer, _ACTIVE.stream = _ACTIVE.stream, stream
    try:
        yield
    finally:
        _ACTIVE.stream = outer


def op_seed(seed: int | None) -> AbstractContextManager[None]:
    """An op's `seed=`: calls that share it continue one stream, which `restart` rewinds."""
    if seed is None:
        return nullcontext()
    if (seed := int(seed)) not in _OP_STREAMS:
        _OP_STREAMS[seed] = new_stream(seed, SEEDS["global"] or 0)
    return drawing_from(_OP_STREAMS[seed])


def stateless(seed: Any) -> AbstractContextManager[None]:
    """Draws in the block depend on `seed` alone."""
    return drawing_from(new_stream(seed))


def restart(global_seed: int | None) -> None:
    SEEDS["global"] = global_seed
    _OP_STREAMS.clear()
