"""Makes all that is left to chance the same on both sides: draws, unseeded generators, the clock."""

from __future__ import annotations

import datetime
import functools
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# Distributions of one family are made from the same standard draw, so either side may scale it itself.
FAMILIES = {
    "uniform": "uniform",
    "keep_mask": "uniform",
    "normal": "normal",
    "truncated_normal": "truncated_normal",
    "integers": "integers",
    "permutation": "permutation",
}
_START, _TICK = 1_700_000_000.0, 1 / 64
_ticks = itertools.count()


class Draws:
    """The n-th draw of one family and size is the same on both sides, whatever was drawn between."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self.counts: Counter[tuple[str, int]] = Counter()
        self.skipped: set[tuple[Any, ...]] = set()  # where the target's layers drew for themselves

    def next(self, name: str, shape: Sequence[int], parameters: Sequence[Any]) -> tuple[Any, np.ndarray]:
        family, size = FAMILIES[name], int(np.prod(shape))
        while ("draw", family, size, self.counts[family, size]) in self.skipped:
            self.counts[family, size] += 1
        number = self.counts[family, size]
        self.counts[family, size] += 1
        stream = np.random.RandomState([self._seed, list(FAMILIES).index(family), size, number])
        values = _scaled(name, _standard(family, stream, size).reshape(shape), *parameters)
        return ("draw", family, size, number), np.asarray(values)


def _standard(family: str, stream: np.random.RandomState, size: int) -> np.ndarray:
    if family == "uniform":  # exact in float32, and so never rounded up to 1
        return stream.randint(0, 1 << 24, size) / (1 << 24)
    if family == "integers":
        return stream.random_sample(size)
    if family == "permutation":
        return stream.permutation(size)
    values = stream.standard_normal(size)
    while family == "truncated_normal" and (np.abs(values) > 2).any():
        outside = np.abs(values) > 2
        values[outside] = stream.standard_normal(outside.sum())
    return values


def _scaled(name: str, standard: np.ndarray, first: Any = None, second: Any = None) -> np.ndarray:
    if name == "uniform":
        return standard * (second - first) + first
    if name == "keep_mask":
        return standard >= np.float32(1 - first)
    if name == "integers":
        return np.floor(standard * (second - first)).astype(np.int64) + first
    return standard if name == "permutation" else standard * second + first


def now() -> float:
    return _START + next(_ticks) * _TICK


def frozen_date(clock: Callable[..., Any]) -> Callable[..., Any]:
    def read(*args: Any, **kwargs: Any) -> Any:
        found = clock(*args, **kwargs)
        if type(found) is datetime.datetime:
            return datetime.datetime.fromtimestamp(now(), found.tzinfo)
        return found

    return read


def fix(seed: int, is_users: Callable[[Any], bool]) -> None:
    """Seed what the program leaves unseeded, and give its own code a clock that counts calls."""
    random.seed(seed)
    np.random.seed(seed)
    entropy, reseed = random.Random(seed), random.Random.seed

    def bits(count: int) -> int:
        ours = sys._getframe(1).f_globals.get("__name__", "").startswith(("porter", "port_support"))
        return seed if ours else entropy.getrandbits(count)

    def seed_python(self: random.Random, a: Any = None, version: int = 2) -> None:
        frame = sys._getframe(1)
        unseeded = a is None and (is_users(frame) or is_users(frame.f_back))
        reseed(self, entropy.getrandbits(64) if unseeded else a, version)

    for name in ("numpy.random.bit_generator", "numpy.random._bit_generator"):
        if name in sys.modules:
            sys.modules[name].randbits = bits  # type: ignore[attr-defined]
    random.Random.seed = seed_python  # type: ignore[method-assign]
    random.seed = seed_python.__get__(random._inst)  # type: ignore[attr-defined]

    def counted(real: Callable[[], Any], scale: float) -> Callable[[], Any]:
        # A partial, unlike a function, does not become a method when a class holds it.
        return functools.partial(lambda: type(scale)(now() * scale) if is_users(sys._getframe(1)) else real())

    for name in ("time", "perf_counter", "monotonic", "process_time"):
        setattr(time, name, counted(getattr(time, name), 1.0))
        setattr(time, f"{name}_ns", counted(getattr(time, f"{name}_ns"), 10**9))
    if "timeit" in sys.modules:
        sys.modules["timeit"].default_timer = time.perf_counter  # type: ignore[attr-defined]
