"""Chooses the negative classes of a sampled loss."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Candidates(NamedTuple):
    sampled_candidates: Any
    true_expected_count: Any
    sampled_expected_count: Any


class Distribution(NamedTuple):
    size: int  # how many classes can be drawn
    quantile: Callable[[np.ndarray], np.ndarray]
    probability: Callable[[np.ndarray], np.ndarray]


def uniform_classes(count: int) -> Distribution:
    return Distribution(count, lambda u: u * count, lambda ids: np.full(ids.shape, 1 / count))


def log_uniform_classes(count: int) -> Distribution:
    total = np.log1p(count)
    return Distribution(
        count, lambda u: np.expm1(u * total) % count, lambda ids: np.log((ids + 2) / (ids + 1)) / total
    )


@lru_cache(maxsize=4)
def _counts_in(vocab_file: str) -> list[float]:
    return [float(line.rpartition(",")[2]) for line in Path(vocab_file).read_text().splitlines() if line]


def unigram_classes(
    count: int, vocab_file: str, distortion: float, reserved: int, unigrams: Sequence[float]
) -> Distribution:
    counts = np.asarray(_counts_in(vocab_file) if vocab_file else unigrams, float)
    weights = np.concatenate([np.zeros(reserved), counts**distortion])
    if len(weights) != count:
        raise ValueError(f"range_max is {count}, but there are {len(weights)} classes")
    weights /= weights.sum()
    bounds = np.cumsum(weights)[:-1]
    return Distribution(
        int(np.count_nonzero(weights)), lambda u: np.searchsorted(bounds, u, "right"), weights.take
    )


def sample_candidates(
    classes: Distribution, true_classes: np.ndarray, num_sampled: int, unique: bool, seed: int
) -> Candidates:
    if unique and num_sampled > classes.size:
        raise ValueError(f"cannot draw {num_sampled} different classes out of {classes.size}")
    stream, tries = np.random.default_rng(seed), 0
    chosen: list[int] = []
    while len(chosen) < num_sampled:
        # Drawing only as many as are missing keeps the count of tries exact.
        drawn = classes.quantile(stream.random(num_sampled - len(chosen))).astype(np.int64).tolist()
        tries += len(drawn)
        chosen = list(dict.fromkeys(chosen + drawn)) if unique else drawn

    def expected(ids: np.ndarray) -> np.ndarray:
        chance = classes.probability(ids)
        count = chance * tries if tries == num_sampled else -np.expm1(tries * np.log1p(-chance))
        return count.astype(np.float32)

    sampled = np.array(chosen, np.int64)
    return Candidates(sampled, expected(true_classes), expected(sampled))


def shard_order(sizes: Sequence[int], partition_strategy: str) -> np.ndarray:
    """For each id, its row in the shards laid end to end."""
    ids = np.arange(sum(sizes))
    if partition_strategy == "div":
        return ids
    if partition_strategy != "mod":
        raise ValueError(f"partition_strategy is 'mod' or 'div', not {partition_strategy!r}")
    return np.cumsum([0, *sizes])[ids % len(sizes)] + ids // len(sizes)
