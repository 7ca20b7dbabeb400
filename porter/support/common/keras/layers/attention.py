"""Attention layers."""

from __future__ import annotations

import functools
import math
import operator

from ....plain.keras.calls import set_mask
from ....plain.keras.layers.attention import (
    AdditiveAttentionSpec,
    AttentionSpec,
    GroupQueryAttentionSpec,
    MultiHeadAttentionSpec,
)
from ....plain.keras.settings import is_keras3
from ....plain.orders import recording_depth
from ...dropout import dropout
from ...kinds import Tensors
from ...native import TARGET, F, Tensor, convert, xp
from ...tensors import tensor
from .activation import masked_softmax
from .base import BuiltinLayer
from .core import EinsumDense


def _lags(queries: int, keys: int) -> Tensor:
    """How many steps each key lies before each query, for a batch of one."""
    return (xp.arange(queries).unsqueeze(1) - xp.arange(keys)).unsqueeze(0)


def _all_of(masks: list[Tensor]) -> Tensor | None:
    return functools.reduce(operator.and_, masks) if masks else None


class Attention(AttentionSpec, BuiltinLayer):
    def forward(
        self,
        inputs: list[Tensor],
        mask: Tensors = None,
        training: bool | None = None,
        return_attention_scores: bool = False,
        use_causal_mask: bool = False,
    ) -> Tensors:
        query, value, key, query_mask, value_mask = self._operands(inputs, mask)
        scores = self._calculate_scores(query, key)
        allowed = [] if value_mask is None else [value_mask.unsqueeze(-2)]
        if use_causal_mask or self.causal:
            allowed.append(_lags(*scores.shape[-2:]) >= 0)
        weights = masked_softmax(scores, -1, _all_of(allowed), "zero" if is_keras3() else "add")
        weights = dropout(weights, self.dropout, None, self.seed) if training else weights
        outputs = weights @ value
        if query_mask is not None:
            outputs = outputs * convert(query_mask, outputs.dtype).unsqueeze(-1)
        return (outputs, weights) if return_attention_scores else outputs

    def _calculate_scores(self, query: Tensor, key: Tensor) -> Tensor:
        scale = 1 if self.scale is None else self.scale
        if self.score_mode == "dot":
            return query @ xp.swapaxes(key, -1, -2) * scale
        return xp.tanh(scale * (query.unsqueeze(-2) + key.unsqueeze(-3))).sum(-1) * self.concat_score_weight


class AdditiveAttention(AdditiveAttentionSpec, Attention):
    def _calculate_scores(self, query: Tensor, key: Tensor) -> Tensor:
        features = xp.tanh(query.unsqueeze(-2) + key.unsqueeze(-3))
        return (features if self.scale is None else features * self.scale).sum(-1)


class MultiHeadAttention(MultiHeadAttentionSpec, BuiltinLayer):
    _projection_class = EinsumDense

    def forward(  # type: ignore[override]
        self,
        query: Tensor,
        value: Tensor,
        key: Tensor | None = None,
        attention_mask: Tensor | None = None,
        return_attention_scores: bool = False,
        training: bool | None = None,
        use_causal_mask: bool = False,
        query_mask: Tensor | None = None,
        value_mask: Tensor | None = None,
        key_mask: Tensor | None = None,
    ) -> Tensors:
        key = value if key is None else key
        self._build_from_signature(query, value, key)
        query_mask, *key_masks = self._sequence_masks((query, value, key), (query_mask, value_mask, key_mask))
        allowed = [each.unsqueeze(-2) for each in key_masks if each is not None]
        allowed += [] if query_mask is None else [query_mask.unsqueeze(-1)]
        if self.sliding_window is not None:
            allowed.append(_lags(query.shape[1], value.shape[1]).abs() < self.sliding_window)
        q, k, v = self._query_dense(query), self._key_dense(key), self._value_dense(value)
        if (repeats := self.num_heads // self._key_heads) > 1:
            k, v = (xp.repeat_interleave(x, repeats, 2) for x in (k, v))

        # The kernel treats a row that is masked whole in its own way, and has no second order.
        plain = (
            not (allowed or return_attention_scores or (training and self.dropout)) and attention_mask is None
        )
        if (
            plain
            and TARGET == "torch"
            and q.ndim == 4
            and self.attention_axes == (1,)
            and recording_depth() < 2
        ):
            heads = F.scaled_dot_product_attention(
                *(x.swapaxes(1, 2) for x in (q, k, v)), is_causal=bool(use_causal_mask)
            )
            heads, weights = heads.swapaxes(1, 2), None
        else:
            allowed += [_lags(query.shape[1], value.shape[1]) >= 0] if use_causal_mask else []
            if attention_mask is not None:
                allowed.append(tensor(attention_mask, "bool" if allowed or is_keras3() else None))
            masking = self._masking(return_attention_scores, q.ndim)
            heads, weights = self._attend(q, k, v, _all_of(allowed), masking, training)
        outputs = self._output_dense(heads * self._gate_dense(query) if self.use_gate else heads)
        set_mask(outputs, query_mask)
        return (outputs, weights) if return_attention_scores else outputs

    def _attend(
        self, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, masking: str, training: bool | None
    ) -> tuple[Tensor, Tensor]:
        """The attended axes are moved next to the features and merged, so that two products do the work."""
        axes = list(self.attention_axes)
        batch = [axis for axis in range(q.ndim - 1) if axis not in axes]
        order = [*batch, *axes, q.ndim - 1]
        outer, query_sizes, key_sizes = (
            [q.shape[axis] for axis in batch],
            [q.shape[axis] for axis in axes],
            [k.shape[axis] for axis in axes],
        )
        q, k, v = (x.permute(*order).reshape([*outer, -1, x.shape[-1]]) for x in (q, k, v))
        flat_scores = (q / math.sqrt(self.key_dim)) @ xp.swapaxes(k, -1, -2)
        scores = flat_scores.reshape([*outer, *query_sizes, *key_sizes])
        while mask is not None and mask.ndim < scores.ndim:
            mask = mask.unsqueeze(-2 * len(axes) - 1)
        weights = masked_softmax(scores, -1 if len(axes) == 1 else range(-len(axes), 0), mask, masking)
        set_mask(weights, mask)
        used = dropout(weights, self.dropout, None, self.seed) if training else weights
        heads = (used.reshape(flat_scores.shape) @ v).reshape([*outer, *query_sizes, v.shape[-1]])
        return heads.permute(*map(order.index, range(len(order)))), weights


class GroupQueryAttention(GroupQueryAttentionSpec, MultiHeadAttention):
    """Several query heads share each key head."""
