"""tf.distributions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..graph.nodes import Node
from ..graph.records import holds_node
from ..keras.host import Tensor
from . import ops
from .calls import backend, converted, fused

_HALF_LOG_TWO_PI = 0.5 * math.log(2 * math.pi)


def _together(*values: Any) -> list[Any]:
    """Tensors with the dtype of the first that has one."""
    typed = [value for value in values if hasattr(value, "dtype") or holds_node(value)]
    dtype = converted(typed[0]).dtype if typed else "float32"
    return [converted(value, dtype) for value in values]


def _counts(sample_shape: Any) -> list[int]:
    return np.ravel(backend().to_numpy(sample_shape)).astype(int).tolist()


@fused
def _noise(draw: Any, sample_shape: Any, model: Tensor, seed: int | None) -> Tensor:
    """Standard draws for each element of `model`."""
    return draw([*_counts(sample_shape), *model.shape], 0.0, 1.0, model.dtype, seed)


class Distribution:
    dtype: Any

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        raise NotImplementedError

    def prob(self, value: Any, name: str | None = None) -> Node:
        return ops.exp(self.log_prob(value))

    def entropy(self, name: str | None = None) -> Node:
        raise NotImplementedError

    def _divergence(self, other: Any) -> Node:
        raise NotImplementedError(f"the KL divergence of {type(self).__name__} is not ported")

    def kl_divergence(self, other: Distribution, name: str | None = None) -> Node:
        if type(other) is not type(self):
            raise NotImplementedError("a KL divergence needs two distributions of one kind")
        return self._divergence(other)

    def cross_entropy(self, other: Distribution, name: str | None = None) -> Node:
        return self.entropy() + self.kl_divergence(other)


def distribution_divergence(
    distribution_a: Distribution, distribution_b: Distribution, allow_nan_stats: bool = True
) -> Node:
    return distribution_a.kl_divergence(distribution_b)


class Normal(Distribution):
    def __init__(
        self,
        loc: Any,
        scale: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        parameters = _together(loc, scale)
        self.loc: Node = parameters[0]
        self.scale: Node = parameters[1]
        self.dtype = self.loc.dtype

    def _each(self, value: Any) -> Node:
        return value * ops.ones_like(self.loc + self.scale)

    def _standard(self, value: Any) -> Node:
        return (converted(value, self.dtype) - self.loc) / self.scale

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str | None = None) -> Node:
        return _noise(ops.random_normal, sample_shape, self.mean(), seed) * self.scale + self.loc

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        return -0.5 * ops.square(self._standard(value)) - (_HALF_LOG_TWO_PI + ops.log(self.scale))

    def cdf(self, value: Any, name: str | None = None) -> Node:
        return 0.5 * ops.erfc(self._standard(value) * -math.sqrt(0.5))

    def quantile(self, value: Any, name: str | None = None) -> Node:
        return ops.ndtri(converted(value, self.dtype)) * self.scale + self.loc

    def entropy(self, name: str | None = None) -> Node:
        return 0.5 + _HALF_LOG_TWO_PI + ops.log(self._each(self.scale))

    def mean(self, name: str | None = None) -> Node:
        return self._each(self.loc)

    mode = mean

    def stddev(self, name: str | None = None) -> Node:
        return self._each(self.scale)

    def variance(self, name: str | None = None) -> Node:
        return ops.square(self.stddev())

    def _divergence(self, other: Any) -> Node:
        ratio = ops.square(self.scale) / ops.square(other.scale)
        return 0.5 * (ops.square(other._standard(self.loc)) + ratio - 1 - ops.log(ratio))


class MultivariateNormalDiag(Normal):
    def __init__(
        self,
        loc: Any = None,
        scale_diag: Any = None,
        scale_identity_multiplier: None = None,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        if scale_identity_multiplier is not None:
            raise NotImplementedError("scale_identity_multiplier is not ported: add it to scale_diag")
        super().__init__(0.0 if loc is None else loc, 1.0 if scale_diag is None else scale_diag)

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        return ops.reduce_sum(super().log_prob(value), -1)

    def entropy(self, name: str | None = None) -> Node:
        return ops.reduce_sum(super().entropy(), -1)

    def cdf(self, value: Any, name: str | None = None) -> Node:
        raise NotImplementedError("MultivariateNormalDiag has no cdf or quantile")

    quantile = cdf

    def _divergence(self, other: Any) -> Node:
        return ops.reduce_sum(super()._divergence(other), -1)


class Uniform(Distribution):
    def __init__(
        self,
        low: Any = 0.0,
        high: Any = 1.0,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        self.low, self.high = _together(low, high)
        self.dtype = self.low.dtype

    def range(self, name: str | None = None) -> Node:
        return self.high - self.low

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str | None = None) -> Node:
        return self.low + self.range() * _noise(ops.random_uniform, sample_shape, self.range(), seed)

    def prob(self, value: Any, name: str | None = None) -> Node:
        value = converted(value, self.dtype)
        return ops.cast((value >= self.low) & (value < self.high), self.dtype) / self.range()

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        return ops.log(self.prob(value))

    def cdf(self, value: Any, name: str | None = None) -> Node:
        return ops.clip_by_value((converted(value, self.dtype) - self.low) / self.range(), 0.0, 1.0)

    def entropy(self, name: str | None = None) -> Node:
        return ops.log(self.range())

    def mean(self, name: str | None = None) -> Node:
        return (self.low + self.high) / 2

    def variance(self, name: str | None = None) -> Node:
        return ops.square(self.range()) / 12

    def stddev(self, name: str | None = None) -> Node:
        return self.range() / math.sqrt(12)


class Bernoulli(Distribution):
    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = "int32",
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str | None = None,
    ) -> None:
        if (logits is None) == (probs is None):
            raise ValueError("Must pass probs or logits, but not both.")
        given = converted(probs if logits is None else logits)
        self.logits: Node = self._logits_of(given) if logits is None else given
        self.probs: Node = given if logits is None else self._probs_of(given)
        self.dtype = dtype

    def _logits_of(self, probs: Any) -> Node:
        return ops.log(probs) - ops.log1p(-probs)

    def _probs_of(self, logits: Any) -> Node:
        return ops.sigmoid(logits)

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str | None = None) -> Node:
        return ops.cast(_noise(ops.random_uniform, sample_shape, self.probs, seed) < self.probs, self.dtype)

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        event = ops.cast(value, self.logits.dtype) * ops.ones_like(self.logits)
        return -ops.sigmoid_cross_entropy_with_logits(event, self.logits * ops.ones_like(event))

    def entropy(self, name: str | None = None) -> Node:
        return -self.logits * (ops.sigmoid(self.logits) - 1) + ops.softplus(-self.logits)

    def mean(self, name: str | None = None) -> Node:
        return ops.identity(self.probs)

    def variance(self, name: str | None = None) -> Node:
        return self.probs * (1 - self.probs)

    def mode(self, name: str | None = None) -> Node:
        return ops.cast(self.probs > 0.5, self.dtype)

    def _divergence(self, other: Any) -> Node:
        def term(ours: Any, theirs: Any) -> Any:
            return ops.sigmoid(ours) * (ops.softplus(-theirs) - ops.softplus(-ours))

        return term(self.logits, other.logits) + term(-self.logits, -other.logits)


@fused
def _drawn_classes(logits: Tensor, sample_shape: Any, dtype: Any, seed: int | None) -> Tensor:
    counts = _counts(sample_shape)
    draws = ops.random_categorical(ops.reshape(logits, [-1, logits.shape[-1]]), math.prod(counts), None, seed)
    return ops.cast(ops.reshape(ops.transpose(draws), [*counts, *logits.shape[:-1]]), dtype)


@fused
def _class_log_prob(logits: Tensor, value: Any) -> Tensor:
    classes = ops.cast(value, "int64") + ops.zeros(logits.shape[:-1], "int64")
    logits = logits + ops.zeros([*classes.shape, 1], logits.dtype)
    return -ops.sparse_softmax_cross_entropy_with_logits(classes, logits)


class Categorical(Bernoulli):
    def _logits_of(self, probs: Any) -> Node:
        return ops.log(probs)

    def _probs_of(self, logits: Any) -> Node:
        return ops.softmax(logits)

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str | None = None) -> Node:
        return _drawn_classes(self.logits, sample_shape, self.dtype, seed)

    def log_prob(self, value: Any, name: str | None = None) -> Node:
        return _class_log_prob(self.logits, value)

    def entropy(self, name: str | None = None) -> Node:
        return -ops.reduce_sum(ops.log_softmax(self.logits) * self.probs, -1)

    def mean(self, name: str | None = None) -> Node:
        raise NotImplementedError("Categorical has no mean or variance")

    variance = mean

    def mode(self, name: str | None = None) -> Node:
        return ops.cast(ops.argmax(self.logits, -1), self.dtype)

    def _divergence(self, other: Any) -> Node:
        difference = ops.log_softmax(self.logits) - ops.log_softmax(other.logits)
        return ops.reduce_sum(ops.softmax(self.logits) * difference, -1)
