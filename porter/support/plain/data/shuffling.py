"""TensorFlow's shuffle buffer and its Philox generator, so that a seed gives TensorFlow's order."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..seeds import SEEDS
from .host import Host
from .specs import PEEKING

_LOW = 0xFFFFFFFF
_LARGEST_SEED = 2**31 - 1


def philox(seed: int, seed2: int) -> Iterator[int]:
    """An endless stream of 32 bit numbers: Philox 4x32 with ten rounds."""
    for start in itertools.count(0, 1024):
        counter: Any = np.arange(start, start + 1024, dtype=np.uint64)
        a, b, c, d = counter & _LOW, counter >> 32, counter * 0 + (seed2 & _LOW), counter * 0 + (seed2 >> 32)
        low, high = seed & _LOW, seed >> 32
        for _ in range(10):
            first, second = a * 0xD2511F53, c * 0xCD9E8D57
            a, b, c, d = (second >> 32) ^ b ^ low, second & _LOW, (first >> 32) ^ d ^ high, first & _LOW
            low, high = (low + 0x9E3779B9) & _LOW, (high + 0xBB67AE85) & _LOW
        yield from np.stack([a, b, c, d], axis=1).ravel().tolist()


class EpochSeeds:
    """The random numbers of each pass over a dataset. Without a seed, one is drawn now."""

    def __init__(self, host: Host, seed: Any, vary: bool) -> None:
        if seed is None:
            first, second = host.draw_seeds()
        else:
            first = (87654321 if SEEDS["global"] is None else int(SEEDS["global"])) % _LARGEST_SEED
            second = int(seed) % _LARGEST_SEED
        self._seeds = (first, second if first or second else _LARGEST_SEED)
        self._source = philox(*self._seeds) if vary else None

    def next_epoch(self) -> Iterator[int]:
        if self._source is None or PEEKING.get():
            return philox(*self._seeds)
        return philox(next(self._source), next(self._source))


def shuffled(items: Iterable[Any], buffer_size: int | None, numbers: Iterator[int]) -> Iterator[Any]:
    """Hold `buffer_size` items, or all if it is None, and give out a random one for each that comes in."""
    source = iter(items)
    ring = list(itertools.islice(source, buffer_size))
    size = left = len(ring)
    start, end = 0, object()
    while left:
        place = (start + next(numbers) % left) % size
        chosen, ring[place] = ring[place], ring[start]
        yield chosen
        ring[start] = next(source, end) if left == size else end
        left -= ring[start] is end
        start = (start + 1) % size
