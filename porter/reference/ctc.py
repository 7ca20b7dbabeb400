"""Connectionist temporal classification, by the forward algorithm on one example at a time."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.labels import best_paths, label_rows, merged

from .core import (
    InvalidArgumentError,
    Tensor,
    array,
    ints,
)
from .core import primitives as P
from .nonlinear import log_softmax
from .ops.sparse_tensor import SparseTensor
from .registry import api


def _example_loss(log_p: Tensor, row: list[int], blank: int) -> Tensor:
    if 2 * len(row) - len(merged(row)) > len(log_p):
        raise InvalidArgumentError("a CTC label is too long for its input")
    states = np.array([blank, *(state for label in row for state in (label, blank))])
    moves = np.eye(len(states)) + np.eye(len(states), k=1)
    moves += np.eye(len(states), k=2) * (states != np.roll(states, 2))
    emitted = P.exp(P.cast(P.take(log_p, states, 1), "float64"))
    alpha, loss = Tensor(np.eye(1, len(states))), Tensor(np.zeros(()))
    for frame in range(len(log_p)):
        alpha = P.matmul(alpha, moves) * emitted[frame]
        total = alpha.array.sum()
        alpha, loss = alpha / total, loss - np.log(total)
    return P.cast(loss - P.log(P.reduce_sum(alpha[:, -2:])), log_p.dtype)


def _log_probabilities(logits: Any, time_major: bool) -> Tensor:
    return log_softmax(P.transpose(logits, (1, 0, 2)) if time_major else logits)


def _sparse_rows(labels: Any) -> list[list[int]]:
    return label_rows(ints(labels.indices), ints(labels.values), ints(labels.dense_shape)[0])


@api("tf.nn.ctc_loss")
def ctc_loss(
    labels: Any,
    logits: Any,
    label_length: Any,
    logit_length: Any,
    logits_time_major: bool = True,
    blank_index: int | None = None,
) -> Tensor:
    log_p = _log_probabilities(logits, logits_time_major)
    sparse, blank = hasattr(labels, "dense_shape"), (blank_index or 0) % log_p.shape[2]
    rows = _sparse_rows(labels) if sparse else [row[:n] for row, n in zip(ints(labels), ints(label_length))]
    return P.stack([_example_loss(p[:n], row, blank) for p, row, n in zip(log_p, rows, ints(logit_length))])


@api("tf.compat.v1.nn.ctc_loss")
def ctc_loss_v1(
    labels: Any,
    inputs: Any,
    sequence_length: Any,
    preprocess_collapse_repeated: bool = False,
    ctc_merge_repeated: bool = True,
    ignore_longer_outputs_than_inputs: bool = False,
    time_major: bool = True,
) -> Tensor:
    if not ctc_merge_repeated:
        raise NotImplementedError("the reference has no ctc_merge_repeated=False")
    log_p, losses = _log_probabilities(inputs, time_major), []
    for p, row, frames in zip(log_p, _sparse_rows(labels), ints(sequence_length)):
        row = merged(row) if preprocess_collapse_repeated else row
        ignored = ignore_longer_outputs_than_inputs and len(row) > frames
        losses.append(0.0 if ignored else _example_loss(p[:frames], row, log_p.shape[2] - 1))
    return P.stack(losses)


@api("tf.nn.ctc_greedy_decoder")
def ctc_greedy_decoder(
    inputs: Any, sequence_length: Any, merge_repeated: bool = True, blank_index: int | None = None
) -> tuple[list[Any], Tensor]:
    *decoded, cost = best_paths(array(inputs), ints(sequence_length), merge_repeated, blank_index)
    return [SparseTensor(*decoded)], Tensor(cost)
