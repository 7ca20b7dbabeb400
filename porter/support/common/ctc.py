"""Connectionist temporal classification."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain.labels import best_paths, label_rows, merged
from .kinds import TensorLike
from .layout import pad_axes
from .native import TARGET, F, Tensor, convert, xp
from .nonlinear import log_softmax
from .sparse import SparseTensor
from .tensors import ints, tensor, to_numpy

_IMPOSSIBLE = -1e30  # stands for log(0), and has a finite gradient


def _forward_algorithm(
    log_p: Tensor, labels: np.ndarray, lengths: list[int], frames: list[int], blank: int
) -> Tensor:
    """Sums over the alignments of each row of `labels` with its (frames, classes) log-probabilities."""
    states = np.full((len(labels), 2 * labels.shape[1] + 1), blank)
    states[:, 1::2] = labels
    may_skip = (states != np.roll(states, 2, 1)) & (states != blank)
    places, last = np.arange(states.shape[1]), 2 * np.array(lengths)[:, None]

    def allowing(allowed: np.ndarray) -> Tensor:
        return tensor(np.where(allowed, 0, _IMPOSSIBLE), log_p.dtype)

    emitted = log_p @ tensor(np.arange(log_p.shape[2])[:, None] == states[:, None], log_p.dtype)
    alpha, skip = allowing(np.broadcast_to(places == 0, states.shape)), allowing(may_skip)
    running = tensor(np.arange(max(frames))[:, None, None] < np.array(frames)[:, None])
    for frame in range(max(frames)):
        wide = pad_axes(alpha, [(2, 0)], _IMPOSSIBLE)
        reached = xp.logsumexp(xp.stack([alpha, wide[:, 1:-1], wide[:, :-2] + skip]), 0)
        alpha = xp.where(running[frame], reached + emitted[:, frame], alpha)
    return -xp.logsumexp(alpha + allowing((places == last) | (places == last - 1)), 1)


def _needed_frames(row: list[int]) -> int:
    return 2 * len(row) - len(merged(row))


def _loss(rows: list[list[int]], logits: Tensor, frames: list[int], blank: int) -> Tensor:
    if any(_needed_frames(row) > count for row, count in zip(rows, frames)):
        raise NotImplementedError("a CTC label is too long for its input: filter such examples out")
    lengths = [len(row) for row in rows]
    labels = np.array([row + [blank] * (max(*lengths, 1) - len(row)) for row in rows])
    log_p = log_softmax(logits)
    if TARGET == "torch":
        return F.ctc_loss(log_p, tensor(labels), frames, lengths, blank, reduction="none")
    return _forward_algorithm(log_p.permute(1, 0, 2), labels, lengths, frames, blank)


def _sparse_rows(labels: Any) -> list[list[int]]:
    return label_rows(ints(labels.indices), ints(labels.values), ints(labels.dense_shape)[0])


def ctc_loss(
    labels: TensorLike,
    logits: TensorLike,
    label_length: TensorLike,
    logit_length: TensorLike,
    logits_time_major: bool = True,
    blank_index: int | None = None,
) -> Tensor:
    logits = tensor(logits) if logits_time_major else tensor(logits).permute(1, 0, 2)
    if not hasattr(labels, "dense_shape"):
        rows = [row[:length] for row, length in zip(ints(labels), ints(label_length))]
    elif blank_index is None:
        raise ValueError("sparse labels need blank_index")
    else:
        rows = _sparse_rows(labels)
    logits = convert(logits, xp.float32) if logits.dtype == xp.float16 else logits
    return _loss(rows, logits, ints(logit_length), (blank_index or 0) % logits.shape[2])


def ctc_loss_v1(
    labels: Any,
    inputs: TensorLike,
    sequence_length: TensorLike,
    preprocess_collapse_repeated: bool = False,
    ctc_merge_repeated: bool = True,
    ignore_longer_outputs_than_inputs: bool = False,
    time_major: bool = True,
) -> Tensor:
    if not ctc_merge_repeated:
        raise NotImplementedError("ctc_merge_repeated=False is not ported")
    logits = tensor(inputs) if time_major else tensor(inputs).permute(1, 0, 2)
    rows = [merged(row) if preprocess_collapse_repeated else row for row in _sparse_rows(labels)]
    frames = ints(sequence_length)
    kept = [not ignore_longer_outputs_than_inputs or len(row) <= count for row, count in zip(rows, frames)]
    rows = [row if keep else [] for row, keep in zip(rows, kept)]
    return _loss(rows, logits, frames, logits.shape[2] - 1) * tensor(kept, logits.dtype)


def ctc_greedy_decoder(
    inputs: TensorLike,
    sequence_length: TensorLike,
    merge_repeated: bool = True,
    blank_index: int | None = None,
) -> tuple[list[SparseTensor], Tensor]:
    *decoded, cost = best_paths(to_numpy(tensor(inputs)), ints(sequence_length), merge_repeated, blank_index)
    return [SparseTensor(*map(tensor, decoded))], tensor(cost)
