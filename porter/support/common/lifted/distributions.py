"""tf.distributions on tensors."""

from __future__ import annotations

import math

from ..cross_entropy import sigmoid_cross_entropy_with_logits
from ..kinds import IntsLike, TensorLike
from ..native import F, Tensor, convert, xp
from ..random_ops import random_categorical, random_normal, random_uniform
from ..tensors import int_list, tensor, tensors

_HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


class _Distribution:
    def log_prob(self, value: TensorLike) -> Tensor:
        raise NotImplementedError

    def prob(self, value: TensorLike) -> Tensor:
        return xp.exp(self.log_prob(value))


class NormalDistribution(_Distribution):
    def __init__(self, loc: TensorLike, scale: TensorLike) -> None:
        loc, scale = tensors(loc, scale)
        self.loc: Tensor = loc + xp.zeros_like(scale)
        self.scale: Tensor = scale + xp.zeros_like(loc)

    def sample(self, sample_shape: IntsLike = (), seed: int | None = None) -> Tensor:
        shape = [*int_list(sample_shape), *self.loc.shape]
        return random_normal(shape, 0.0, 1.0, self.loc.dtype, seed) * self.scale + self.loc

    def log_prob(self, value: TensorLike) -> Tensor:
        standard = (tensor(value, self.loc.dtype) - self.loc) / self.scale
        return -0.5 * xp.square(standard) - (_HALF_LOG_TWO_PI + xp.log(self.scale))

    def entropy(self) -> Tensor:
        return 0.5 + _HALF_LOG_TWO_PI + xp.log(self.scale)

    def mean(self) -> Tensor:
        return self.loc

    def stddev(self) -> Tensor:
        return self.scale

    def kl_divergence(self, other: NormalDistribution) -> Tensor:
        ratio = xp.square(self.scale / other.scale)
        return 0.5 * (xp.square((self.loc - other.loc) / other.scale) + ratio - 1 - xp.log(ratio))


class CategoricalDistribution(_Distribution):
    def __init__(self, logits: TensorLike = None, probs: TensorLike = None) -> None:
        self._log_probs = F.log_softmax(xp.log(tensor(probs)) if logits is None else tensor(logits), -1)

    def sample(self, sample_shape: IntsLike = (), seed: int | None = None) -> Tensor:
        counts, (*batch, classes) = int_list(sample_shape), self._log_probs.shape
        draws = random_categorical(self._log_probs.reshape([-1, classes]), math.prod(counts), "int32", seed)
        return draws.T.reshape([*counts, *batch])

    def log_prob(self, value: TensorLike) -> Tensor:
        chosen = tensor(value, "int64").unsqueeze(-1) == xp.arange(self._log_probs.shape[-1])
        chosen, log_probs = convert(chosen, self._log_probs.dtype), self._log_probs
        return xp.where(chosen + xp.zeros_like(log_probs) > 0, log_probs, xp.zeros_like(log_probs)).sum(-1)

    def entropy(self) -> Tensor:
        return -(self._log_probs * xp.exp(self._log_probs)).sum(-1)

    def kl_divergence(self, other: CategoricalDistribution) -> Tensor:
        return (xp.exp(self._log_probs) * (self._log_probs - other._log_probs)).sum(-1)


class BernoulliDistribution(_Distribution):
    def __init__(self, logits: TensorLike = None, probs: TensorLike = None) -> None:
        given = tensor(probs if logits is None else logits)
        self.logits: Tensor = xp.log(given) - xp.log1p(-given) if logits is None else given
        self.probs: Tensor = given if logits is None else xp.sigmoid(given)

    def sample(self, sample_shape: IntsLike = (), seed: int | None = None) -> Tensor:
        noise = random_uniform([*int_list(sample_shape), *self.probs.shape], 0, 1, self.probs.dtype, seed)
        return convert(noise < self.probs, xp.int32)

    def log_prob(self, value: TensorLike) -> Tensor:
        events = convert(tensor(value), self.logits.dtype) + xp.zeros_like(self.logits)
        return -sigmoid_cross_entropy_with_logits(events, self.logits + xp.zeros_like(events))

    def entropy(self) -> Tensor:
        return -self.logits * (xp.sigmoid(self.logits) - 1) + F.softplus(-self.logits)

    def mean(self) -> Tensor:
        return self.probs
