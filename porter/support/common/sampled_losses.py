"""Losses over a sample of the classes, and the samplers that choose it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..plain import candidates
from ..plain.streams import op_seed
from .cross_entropy import sigmoid_cross_entropy_with_logits, softmax_cross_entropy_with_logits
from .draws import host_seed
from .embedding import embedding_lookup
from .kinds import TensorLike, Tensors
from .native import Tensor, convert, xp
from .tensors import tensor, to_numpy

_LOWEST = -3.4028234e38


def _sample(
    classes: candidates.Distribution, true_classes: TensorLike, count: int, unique: bool, seed: int | None
) -> Tensors:
    with op_seed(seed):
        true = to_numpy(tensor(true_classes, xp.int64))
        return candidates.Candidates(
            *map(tensor, candidates.sample_candidates(classes, true, count, unique, host_seed()))
        )


def uniform_candidate_sampler(
    true_classes: TensorLike,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = None,
) -> Tensors:
    return _sample(candidates.uniform_classes(range_max), true_classes, num_sampled, unique, seed)


def log_uniform_candidate_sampler(
    true_classes: TensorLike,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    seed: int | None = None,
) -> Tensors:
    return _sample(candidates.log_uniform_classes(range_max), true_classes, num_sampled, unique, seed)


def fixed_unigram_candidate_sampler(
    true_classes: TensorLike,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: str = "",
    distortion: float = 1.0,
    num_reserved_ids: int = 0,
    *,
    unigrams: Sequence[float] = (),
    seed: int | None = None,
) -> Tensors:
    classes = candidates.unigram_classes(range_max, vocab_file, distortion, num_reserved_ids, unigrams)
    return _sample(classes, true_classes, num_sampled, unique, seed)


def _sampled_logits(
    weights: TensorLike,
    biases: TensorLike,
    labels: Tensor,
    inputs: Tensor,
    sampled_values: Any,
    remove_accidental_hits: bool,
    partition_strategy: str,
) -> tuple[Tensor, Tensor]:
    """The targets and the logits: first those of the true classes, then those of the sampled ones."""
    sampled, true_count, sampled_count = (tensor(part).detach() for part in sampled_values)
    sampled, (batch, num_true) = convert(sampled, xp.int64), labels.shape
    ids, split = xp.cat([labels.reshape([-1]), sampled]), batch * num_true
    w, b = (
        convert(embedding_lookup(table, ids, None, partition_strategy), inputs.dtype)
        for table in (weights, biases)
    )
    true = (w[:split].reshape([batch, num_true, -1]) * inputs.unsqueeze(1)).sum(2)
    true = true + b[:split].reshape([batch, num_true]) - xp.log(convert(true_count, inputs.dtype))
    noise = inputs @ w[split:].permute(1, 0) + b[split:] - xp.log(convert(sampled_count, inputs.dtype))
    if remove_accidental_hits:
        noise = noise + convert((labels.unsqueeze(2) == sampled).any(1), inputs.dtype) * _LOWEST
    return xp.cat([xp.ones_like(true) / num_true, xp.zeros_like(noise)], 1), xp.cat([true, noise], 1)


def nce_loss(
    weights: TensorLike,
    biases: TensorLike,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "div",
) -> Tensor:
    labels = tensor(labels, xp.int64).reshape([-1, num_true])
    sample = sampled_values or log_uniform_candidate_sampler(labels, num_true, num_sampled, True, num_classes)
    pair = _sampled_logits(
        weights, biases, labels, tensor(inputs), sample, remove_accidental_hits, partition_strategy
    )
    return sigmoid_cross_entropy_with_logits(*pair).sum(1)


def sampled_softmax_loss(
    weights: TensorLike,
    biases: TensorLike,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    seed: int | None = None,
    partition_strategy: str = "div",
) -> Tensor:
    labels = tensor(labels, xp.int64).reshape([-1, num_true])
    sample = sampled_values or log_uniform_candidate_sampler(
        labels, num_true, num_sampled, True, num_classes, seed
    )
    pair = _sampled_logits(
        weights, biases, labels, tensor(inputs), sample, remove_accidental_hits, partition_strategy
    )
    return softmax_cross_entropy_with_logits(*pair)


def nce_loss_v1(
    weights: TensorLike,
    biases: TensorLike,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "mod",
) -> Tensor:
    sampling = num_sampled, num_classes, num_true, sampled_values, remove_accidental_hits
    return nce_loss(weights, biases, labels, inputs, *sampling, partition_strategy)


def sampled_softmax_loss_v1(
    weights: TensorLike,
    biases: TensorLike,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    partition_strategy: str = "mod",
    seed: int | None = None,
) -> Tensor:
    sampling = num_sampled, num_classes, num_true, sampled_values, remove_accidental_hits
    return sampled_softmax_loss(weights, biases, labels, inputs, *sampling, seed, partition_strategy)
