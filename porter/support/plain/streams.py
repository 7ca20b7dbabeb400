"""Random streams that have a seed of their own. Draws outside them use the global generator."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np


class _Active(threading.local):
    stream: np.random.Generator | None = None


_ACTIVE = _Active()
_GLOBAL_SEED: list[int] = []
_OP_STREAMS: dict[int, np.random.Generator] = {}


def active_stream() -> np.random.Generator | None:
    return _ACTIVE.stream


def new_stream(*seeds: Any) -> np.random.Generator:
    """A stream from ints, or from lists, arrays or tensors of them."""
    parts = [
        np.ravel(seed.tolist() if hasattr(seed, "tolist") else [*map(int, np.ravel(seed))]) for seed in seeds
    ]
    return np.random.default_rng([int(part) % 2**64 for seed in parts for part in seed])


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
        _OP_STREAMS[seed] = new_stream(seed, *_GLOBAL_SEED)
    return drawing_from(_OP_STREAMS[seed])


def stateless(seed: Any) -> AbstractContextManager[None]:
    """Draws in the block depend on `seed` alone."""
    return drawing_from(new_stream(seed))


def restart(global_seed: int | None) -> None:
    _GLOBAL_SEED[:] = [] if global_seed is None else [int(global_seed)]
    _OP_STREAMS.clear()
