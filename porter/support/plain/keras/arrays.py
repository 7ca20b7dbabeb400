"""Keras's helpers for labels and sequences, which work on numpy arrays."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from .batches import PyDataset
from .settings import is_keras3


def _labels(values: Any) -> np.ndarray:
    labels = np.array(values.tolist() if hasattr(values, "detach") else values, dtype="int64")
    return labels[..., 0] if labels.ndim > 1 and labels.shape[-1] == 1 else labels


def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = None) -> np.ndarray:
    labels = _labels(y)
    dtype = dtype or (
        "float64" if is_keras3() and isinstance(y, (np.ndarray, list, tuple, int)) else "float32"
    )
    encoded = np.zeros((labels.size, int(num_classes or labels.max() + 1)), dtype)
    encoded[np.arange(labels.size), labels.ravel()] = 1
    return encoded.reshape(*labels.shape, encoded.shape[-1])


def to_ordinal(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> np.ndarray:
    labels = _labels(y)
    return (np.arange((num_classes or labels.max() + 1) - 1) < labels[..., None]).astype(dtype)


def normalize_array(x: Any, axis: int = -1, order: int = 2) -> np.ndarray:
    lengths = np.atleast_1d(np.linalg.norm(x, order, axis))
    return x / np.expand_dims(np.where(lengths == 0, 1, lengths), axis)


def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> np.ndarray:
    if not {padding, truncating} <= {"pre", "post"}:
        raise ValueError(
            f"padding and truncating must be 'pre' or 'post', not {padding!r} and {truncating!r}"
        )
    length = max(map(len, sequences)) if maxlen is None else maxlen
    step_shape = next((np.shape(sequence)[1:] for sequence in sequences if len(sequence)), ())
    padded = np.full((len(sequences), length, *step_shape), value, dtype)
    for row, sequence in zip(padded, sequences):
        if len(sequence):
            kept = np.asarray(sequence[-length:] if truncating == "pre" else sequence[:length], dtype)
            if kept.shape[1:] != step_shape:
                raise ValueError(
                    f"the steps of the sequences differ in shape: {kept.shape[1:]} and {step_shape}"
                )
            row[slice(len(kept)) if padding == "post" else slice(length - len(kept), None)] = kept
    return padded


def make_sampling_table(size: int, sampling_factor: float = 1e-5) -> np.ndarray:
    """How likely to keep a word of each rank, if frequencies follow Zipf's law."""
    rank = np.maximum(np.arange(size), 1)
    rarity = rank * (np.log(rank) + 0.577) + 0.5 - 1 / (12 * rank)
    return np.minimum(1.0, np.sqrt(sampling_factor * rarity))


def skipgrams(
    sequence: Sequence[int],
    vocabulary_size: int,
    window_size: int = 4,
    negative_samples: float = 1.0,
    shuffle: bool = True,
    categorical: bool = False,
    sampling_table: Any = None,
    seed: int | None = None,
) -> tuple[list[list[int]], list[Any]]:
    """Draws from Python's `random` as Keras does, so a seeded program gets the same pairs."""
    pairs = []
    for place, word in enumerate(sequence):
        if word and (sampling_table is None or sampling_table[word] >= random.random()):
            around = [
                *sequence[max(place - window_size, 0) : place],
                *sequence[place + 1 : place + window_size + 1],
            ]
            pairs += [[word, other] for other in around if other]
    labels: list[Any] = [1] * len(pairs)
    if negative_samples > 0:
        words = [word for word, _ in pairs]
        random.shuffle(words)
        for number in range(int(len(words) * negative_samples)):
            pairs.append([words[number % len(words)], random.randint(1, int(vocabulary_size - 1))])
            labels.append(0)
    if shuffle:
        seed = random.randint(0, 10**7) if seed is None else seed
        for items in (pairs, labels):
            random.seed(seed)
            random.shuffle(items)
    return pairs, [[1 - label, label] for label in labels] if categorical else labels


class TimeseriesGenerator(PyDataset):
    """Windows of `length` steps, each with the target that follows it."""

    def __init__(
        self,
        data: Any,
        targets: Any,
        length: int,
        sampling_rate: int = 1,
        stride: int = 1,
        start_index: int = 0,
        end_index: int | None = None,
        shuffle: bool = False,
        reverse: bool = False,
        batch_size: int = 128,
    ) -> None:
        self.data, self.targets, self.length, self.sampling_rate = data, targets, length, sampling_rate
        self.stride, self.shuffle, self.reverse, self.batch_size = stride, shuffle, reverse, batch_size
        self.start_index = start_index + length
        self.end_index = len(data) - 1 if end_index is None else end_index
        if len(data) != len(targets) or self.start_index > self.end_index:
            raise ValueError("data and targets must be equally long, and longer than one window")

    def __len__(self) -> int:
        return len(range(self.start_index, self.end_index + 1, self.batch_size * self.stride))

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        ends: Any = range(self.start_index, self.end_index + 1, self.stride)
        ends = ends[index * self.batch_size :][: self.batch_size]
        if self.shuffle:
            ends = np.random.randint(self.start_index, self.end_index + 1, size=self.batch_size)
        windows = np.array([self.data[end - self.length : end : self.sampling_rate] for end in ends])
        return windows[:, ::-1] if self.reverse else windows, np.array([self.targets[end] for end in ends])
