"""Embedding lookups, and the losses over a sample of an embedding's rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from porter.support.plain import candidates
from porter.support.plain.streams import op_seed

from .core import (
    Tensor,
    array,
    gather_rows,
    tensor,
)
from .core import primitives as P
from .cross_entropy import sigmoid_cross_entropy_with_logits, softmax_cross_entropy_with_logits
from .draws import host_seed
from .registry import api


@api("tf.nn.embedding_lookup")
def embedding_lookup(params: Any, ids: Any, max_norm: Any = None, partition_strategy: str = "div") -> Tensor:
    shards, ids = [tensor(part) for part in (params if isinstance(params, list) else [params])], array(ids)
    if len(shards) == 1:
        rows = gather_rows(shards[0], ids)
    else:
        sizes = [len(shard) for shard in shards]
        places, shape = (
            candidates.shard_order(sizes, partition_strategy)[ids],
            (*ids.shape, *shards[0].shape[1:]),
        )
        rows = Tensor(np.zeros(shape, shards[0].array.dtype))
        for shard, start in zip(shards, np.cumsum([0, *sizes])):
            owned = (places >= start) & (places < start + len(shard))
            rows = rows + P.unindex(gather_rows(shard, places[owned] - start), owned, shape)
    if max_norm is None:
        return rows
    squares = P.reduce_sum(rows * rows, list(range(ids.ndim, rows.ndim)), True)
    return rows / P.sqrt(P.maximum(squares / float(max_norm) ** 2, 1))


@api("tf.compat.v1.nn.embedding_lookup")
def embedding_lookup_v1(
    params: Any, ids: Any, partition_strategy: str = "mod", max_norm: Any = None
) -> Tensor:
    return embedding_lookup(params, ids, max_norm, partition_strategy)


@api("tf.nn.embedding_lookup_sparse")
def embedding_lookup_sparse(
    params: Any,
    sp_ids: Any,
    sp_weights: Any,
    combiner: str | None = None,
    max_norm: Any = None,
    partition_strategy: str = "div",
) -> Tensor:
    rows, owners = (
        embedding_lookup(params, sp_ids.values, max_norm, partition_strategy),
        array(sp_ids.indices)[:, 0],
    )
    weights = P.cast(np.ones(len(owners)) if sp_weights is None else sp_weights.values, rows.dtype)
    weights = weights[:, *[None] * (rows.ndim - 1)]

    def summed(values: Tensor) -> Tensor:
        return P.scatter_add(values, owners, (owners.max() + 1, *values.shape[1:]))

    if combiner == "sum":
        return summed(rows * weights)
    divisor = summed(weights * weights if combiner == "sqrtn" else weights)
    divisor = P.where(divisor.array == 0, np.inf, divisor)
    return summed(rows * weights) / (P.sqrt(divisor) if combiner == "sqrtn" else divisor)


@api("tf.compat.v1.nn.embedding_lookup_sparse")
def embedding_lookup_sparse_v1(
    params: Any,
    sp_ids: Any,
    sp_weights: Any,
    partition_strategy: str = "mod",
    combiner: str | None = None,
    max_norm: Any = None,
) -> Tensor:
    return embedding_lookup_sparse(params, sp_ids, sp_weights, combiner, max_norm, partition_strategy)


def _sample(classes: candidates.Distribution, true_classes: Any, count: int, unique: bool, seed: Any) -> Any:
    with op_seed(seed):
        found = candidates.sample_candidates(classes, array(true_classes), count, unique, host_seed())
    return candidates.Candidates(*map(Tensor, found))


@api("tf.random.uniform_candidate_sampler")
def uniform_candidate_sampler(
    true_classes: Any, num_true: int, num_sampled: int, unique: bool, range_max: int, seed: Any = None
) -> Any:
    return _sample(candidates.uniform_classes(range_max), true_classes, num_sampled, unique, seed)


@api("tf.random.log_uniform_candidate_sampler")
def log_uniform_candidate_sampler(
    true_classes: Any, num_true: int, num_sampled: int, unique: bool, range_max: int, seed: Any = None
) -> Any:
    return _sample(candidates.log_uniform_classes(range_max), true_classes, num_sampled, unique, seed)


@api("tf.random.fixed_unigram_candidate_sampler")
def fixed_unigram_candidate_sampler(
    true_classes: Any,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: str = "",
    distortion: float = 1.0,
    num_reserved_ids: int = 0,
    *,
    unigrams: Sequence[float] = (),
    seed: Any = None,
) -> Any:
    classes = candidates.unigram_classes(range_max, vocab_file, distortion, num_reserved_ids, unigrams)
    return _sample(classes, true_classes, num_sampled, unique, seed)


def _targets_and_logits(
    weights: Any, biases: Any, labels: np.ndarray, inputs: Any, sample: Any, remove_hits: bool, strategy: str
) -> tuple[Tensor, Tensor]:
    x, (sampled, true_count, sampled_count) = tensor(inputs), map(array, sample)
    ids = np.concatenate([labels.ravel(), sampled])
    w, b = (P.cast(embedding_lookup(table, ids, None, strategy), x.dtype) for table in (weights, biases))
    true, noise = np.arange(labels.size).reshape(labels.shape), slice(labels.size, None)
    true_logits = P.reduce_sum(P.take(w, true) * x[:, None], 2) + P.take(b, true) - np.log(true_count)
    noise_logits = P.matmul(x, P.transpose(w[noise])) + b[noise] - np.log(sampled_count)
    if remove_hits:
        noise_logits = noise_logits + (labels[..., None] == sampled).any(1) * np.finfo(np.float32).min
    targets = np.pad(np.full(labels.shape, 1 / labels.shape[1]), [(0, 0), (0, len(sampled))])
    return tensor(targets, x.dtype), P.concat([true_logits, noise_logits], 1)


@api("tf.nn.nce_loss")
def nce_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "div",
) -> Tensor:
    ids = array(labels).astype(np.int64).reshape(-1, num_true)
    sample = sampled_values or log_uniform_candidate_sampler(ids, num_true, num_sampled, True, num_classes)
    pair = _targets_and_logits(
        weights, biases, ids, inputs, sample, remove_accidental_hits, partition_strategy
    )
    return P.reduce_sum(sigmoid_cross_entropy_with_logits(*pair), 1)


@api("tf.nn.sampled_softmax_loss")
def sampled_softmax_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    seed: Any = None,
    partition_strategy: str = "div",
) -> Tensor:
    ids = array(labels).astype(np.int64).reshape(-1, num_true)
    sample = sampled_values or log_uniform_candidate_sampler(
        ids, num_true, num_sampled, True, num_classes, seed
    )
    pair = _targets_and_logits(
        weights, biases, ids, inputs, sample, remove_accidental_hits, partition_strategy
    )
    return softmax_cross_entropy_with_logits(*pair)


@api("tf.compat.v1.nn.nce_loss")
def nce_loss_v1(*args: Any, **kwargs: Any) -> Tensor:
    kwargs.setdefault("partition_strategy", "mod")
    return nce_loss(*args, **kwargs)


@api("tf.compat.v1.nn.sampled_softmax_loss")
def sampled_softmax_loss_v1(*args: Any, **kwargs: Any) -> Tensor:
    kwargs.setdefault("partition_strategy", "mod")
    return sampled_softmax_loss(*args, **kwargs)
