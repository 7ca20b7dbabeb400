"""Label sequences of different lengths, as CTC takes and gives them."""

from __future__ import annotations

from itertools import groupby

import numpy as np


def merged(row: list[int]) -> list[int]:
    return [label for label, _ in groupby(row)]


def label_rows(indices: list[list[int]], values: list[int], count: int) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in range(count)]
    for (row, _), value in zip(indices, values):
        rows[row].append(value)
    return rows


def best_paths(
    scores: np.ndarray, lengths: list[int], merge_repeated: bool, blank_index: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The indices, values and shape of the sparse best labels, and each path's negated score."""
    blank = (-1 if blank_index is None else blank_index) % scores.shape[2]
    paths = [scores[:length, row].argmax(1).tolist() for row, length in enumerate(lengths)]
    rows = [
        [label for label in (merged(path) if merge_repeated else path) if label != blank] for path in paths
    ]
    indices = [(row, place) for row, labels in enumerate(rows) for place in range(len(labels))]
    return (
        np.array(indices, np.int64).reshape(-1, 2),
        np.array([label for row in rows for label in row], np.int64),
        np.array([len(rows), max(map(len, rows))], np.int64),
        np.array([[-scores[:length, row].max(1).sum()] for row, length in enumerate(lengths)]),
    )
