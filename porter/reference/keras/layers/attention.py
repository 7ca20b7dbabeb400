"""Attention layers."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from porter.support.plain.keras.calls import set_mask
from porter.support.plain.keras.layers.attention import (
    AdditiveAttentionSpec,
    AttentionSpec,
    GroupQueryAttentionSpec,
    MultiHeadAttentionSpec,
)
from porter.support.plain.keras.settings import is_keras3

from ...core import Tensor, array
from ...core import primitives as P
from ...dropout import dropout
from ...ops.products import einsum
from ...registry import api
from .activation import masked_softmax
from .base import BuiltinLayer, flags
from .core import EinsumDense


def _all_of(masks: list[np.ndarray]) -> np.ndarray | None:
    return functools.reduce(np.logical_and, masks) if masks else None


@api("tf.keras.layers.Attention")
class Attention(AttentionSpec, BuiltinLayer):
    def call(
        self,
        inputs: Any,
        mask: Any = None,
        training: Any = None,
        return_attention_scores: bool = False,
        use_causal_mask: bool = False,
    ) -> Any:
        query, value, key, query_mask, value_mask = self._operands(inputs, mask)
        scores = self._calculate_scores(query, key)
        allowed = [np.tri(scores.shape[-2], scores.shape[-1]) > 0] if use_causal_mask or self.causal else []
        if value_mask is not None:
            allowed.append(array(value_mask)[..., None, :])
        weights = masked_softmax(scores, -1, _all_of(allowed), "zero" if is_keras3() else "add")
        if training:
            weights = dropout(weights, self.dropout, None, self.seed)
        outputs = P.matmul(weights, value)
        if query_mask is not None:
            outputs = P.where(flags(query_mask, outputs.ndim), outputs, 0)
        return (outputs, weights) if return_attention_scores else outputs

    def _calculate_scores(self, query: Any, key: Any) -> Tensor:
        if self.score_mode == "dot":
            return self._scaled(P.matmul(query, P.adjoint(key)))
        return P.reduce_sum(P.tanh(self._scaled(_pair_sums(query, key))), -1) * self.concat_score_weight

    def _scaled(self, x: Tensor) -> Tensor:
        return x * self.scale if self.use_scale else x


def _pair_sums(query: Any, key: Any) -> Tensor:
    return P.expand_dims(query, -2) + P.expand_dims(key, -3)


@api("tf.keras.layers.AdditiveAttention")
class AdditiveAttention(AdditiveAttentionSpec, Attention):
    def _calculate_scores(self, query: Any, key: Any) -> Tensor:
        return P.reduce_sum(self._scaled(P.tanh(_pair_sums(query, key))), -1)


@api("tf.keras.layers.MultiHeadAttention")
class MultiHeadAttention(MultiHeadAttentionSpec, BuiltinLayer):
    _projection_class = EinsumDense

    def call(  # type: ignore[override]
        self,
        query: Any,
        value: Any,
        key: Any = None,
        attention_mask: Any = None,
        return_attention_scores: bool = False,
        training: Any = None,
        use_causal_mask: bool = False,
        query_mask: Any = None,
        value_mask: Any = None,
        key_mask: Any = None,
    ) -> Any:
        key = value if key is None else key
        self._build_from_signature(query, value, key)
        masks = self._sequence_masks((query, value, key), (query_mask, value_mask, key_mask))
        allowed = [
            np.expand_dims(array(mask), axis) for mask, axis in zip(masks, (-1, -2, -2)) if mask is not None
        ]
        lengths = query.shape[1], value.shape[1]
        if use_causal_mask:
            allowed.append(np.tri(*lengths, dtype=bool)[None])
        if (window := self.sliding_window) is not None:
            allowed.append((np.tri(*lengths, window - 1) > np.tri(*lengths, -window))[None])
        if attention_mask is not None:
            allowed.append(array(attention_mask).astype(bool) if is_keras3() else array(attention_mask))

        shared = np.arange(self.num_heads) * self._key_heads // self.num_heads
        q = self._query_dense(query)
        k, v = P.take(self._key_dense(key), shared, -2), P.take(self._value_dense(value), shared, -2)
        of_query, of_key, of_scores = self._subscripts(q.ndim)
        scores = einsum(f"{of_query},{of_key}->{of_scores}", q * self.key_dim**-0.5, k)
        count, mask = len(self.attention_axes), _all_of(allowed)
        if mask is not None:
            split = max(mask.ndim - 2 * count, 0)
            mask = mask.reshape(mask.shape[:split] + (1,) * (scores.ndim - mask.ndim) + mask.shape[split:])
        weights = masked_softmax(
            scores, tuple(range(-count, 0)), mask, self._masking(return_attention_scores, q.ndim)
        )
        set_mask(weights, None if mask is None else Tensor(mask))
        used = dropout(weights, self.dropout, None, self.seed) if training else weights
        heads = einsum(f"{of_scores},{of_key}->{of_query}", used, v)
        outputs = self._output_dense(heads * self._gate_dense(query) if self.use_gate else heads)
        set_mask(outputs, masks[0])
        return (outputs, weights) if return_attention_scores else outputs

    def _subscripts(self, rank: int) -> tuple[str, str, str]:
        query = "abcdefgh"[:rank]
        attended = "".join(query[axis] for axis in self.attention_axes)
        key = "".join(letter.upper() if letter in attended else letter for letter in query)
        return (
            query,
            key,
            "".join(letter for letter in query[:-1] if letter not in attended) + attended + attended.upper(),
        )


@api("tf.keras.layers.GroupQueryAttention")
class GroupQueryAttention(GroupQueryAttentionSpec, MultiHeadAttention):
    """Several query heads share each key head."""
