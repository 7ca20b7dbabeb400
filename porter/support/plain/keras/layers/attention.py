"""Attention layers."""

from __future__ import annotations

import string
from typing import Any

from ...shapes import TensorShape
from ..calls import mask_of, set_mask, static_shape
from ..identifiers import Configured
from ..settings import is_keras3, unique_name
from .base import Spec, one_of


class AttentionSpec(Spec):
    def __init__(
        self,
        use_scale: bool = False,
        score_mode: str = "dot",
        dropout: float = 0.0,
        seed: int | None = None,
        causal: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.score_mode = one_of("score_mode", score_mode, "dot", "concat")
        self.use_scale, self.dropout, self.seed, self.causal = use_scale, dropout, seed, causal

    def build(self, input_shape: Any) -> None:
        self.scale = self.concat_score_weight = None
        if self.use_scale:
            self.scale = self.add_weight(name="scale", shape=(), initializer="ones")
        if self.score_mode == "concat":
            self.concat_score_weight = self.add_weight(
                name="concat_score_weight", shape=(), initializer="ones"
            )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask[0] if mask else None

    def _operands(self, inputs: Any, mask: Any) -> tuple[Any, ...]:
        """The query, the value, the key, and the masks of the first two."""
        if not isinstance(inputs, (list, tuple)) or len(inputs) not in (2, 3):
            raise ValueError(f"layer {self.name} takes [query, value] or [query, value, key]")
        masks = [
            None if each is None else self._host.tensor(each, "bool") for each in (mask or (None, None))[:2]
        ]
        return inputs[0], inputs[1], inputs[-1], *masks


class AdditiveAttentionSpec(AttentionSpec):
    def __init__(self, use_scale: bool = True, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(use_scale, dropout=dropout, **kwargs)

    def build(self, input_shape: Any) -> None:
        size = input_shape[0 if is_keras3() else 1][-1]
        self.scale = self.add_weight(name="scale", shape=(size,)) if self.use_scale else None


class MultiHeadAttentionSpec(Spec):
    _projection_class: Any
    _clears_masks = True

    def __init__(
        self,
        num_heads: int,
        key_dim: int,
        value_dim: int | None = None,
        dropout: float = 0.0,
        use_bias: bool = True,
        output_shape: Any = None,
        attention_axes: Any = None,
        *,
        sliding_window: int | None = None,
        flash_attention: bool | None = None,
        kernel_initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        use_gate: bool = False,
        softmax_robust_masking: bool = False,
        seed: int | None = None,
        query_shape: Any = None,
        key_shape: Any = None,
        value_shape: Any = None,
        **kwargs: Any,
    ) -> None:
        """The three shapes are those that Keras 2 saves in a config."""
        super().__init__(activity_regularizer=None if is_keras3() else activity_regularizer, **kwargs)
        self.num_heads, self.key_dim, self.value_dim = num_heads, key_dim, value_dim or key_dim
        self.dropout, self.use_bias, self.use_gate, self.seed = dropout, use_bias, use_gate, seed
        self.attention_axes = (attention_axes,) if isinstance(attention_axes, int) else attention_axes
        self.sliding_window, self.softmax_robust_masking = sliding_window, softmax_robust_masking
        self._key_heads = num_heads
        self._output_sizes = (output_shape,) if isinstance(output_shape, int) else output_shape
        self._projection_penalty = activity_regularizer
        self._describe("kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
        self._describe("bias", bias_initializer, bias_regularizer, bias_constraint)
        self.supports_masking = True
        if query_shape is not None and value_shape is not None:
            self._build_from_signature(query_shape, value_shape, key_shape)

    def build(self, query_shape: Any, value_shape: Any = None, key_shape: Any = None) -> None:
        """Keras 2 gives only the query's shape here, so the weights wait for the first call."""
        if value_shape is not None:
            self._build_from_signature(query_shape, value_shape, key_shape)

    def _build_from_signature(self, query: Any, value: Any, key: Any = None) -> None:
        if hasattr(self, "_output_dense"):
            return
        query, value, key = (
            static_shape(x) if hasattr(x, "shape") else TensorShape(x)
            for x in (query, value, value if key is None else key)
        )
        self._query_dense = self._projection("query", query, 1, (self.num_heads, self.key_dim))
        self._key_dense = self._projection("key", key, 1, (self._key_heads, self.key_dim))
        if self.use_gate:
            self._gate_dense = self._projection("gate", query, 1, (self.num_heads, self.value_dim), "sigmoid")
        self._value_dense = self._projection("value", value, 1, (self._key_heads, self.value_dim))
        heads = (*query[:-1], self.num_heads, self.value_dim)
        self._output_dense = self._projection("attention_output", heads, 2, self._output_sizes or query[-1:])
        axes = range(1, len(query) - 1) if self.attention_axes is None else self.attention_axes
        self.attention_axes = tuple(axis % len(query) for axis in axes)

    def _projection(self, name: str, shape: Any, summed: int, sizes: Any, activation: Any = None) -> Any:
        kept = len(shape) - summed
        letters = string.ascii_lowercase[: len(shape) + len(sizes)]
        free, bound, new = letters[:kept], letters[kept : len(shape)], letters[len(shape) :]
        kernel_initializer, bias_initializer = (
            type(each).from_config(each.get_config()) if isinstance(each, Configured) else each
            for each in (self.kernel_initializer, self.bias_initializer)
        )
        layer = self._projection_class(
            f"{free}{bound},{bound}{new}->{free}{new}",
            (*[None] * (kept - 1), *sizes),
            activation,
            new if self.use_bias else None,
            kernel_initializer,
            bias_initializer,
            self.kernel_regularizer,
            self.bias_regularizer,
            self._projection_penalty,
            self.kernel_constraint,
            self.bias_constraint,
            name=name,
            dtype=self.dtype_policy,
            trainable=self.trainable,
        )
        layer.build(TensorShape(shape))
        return layer

    def _sequence_masks(self, operands: tuple[Any, ...], given: tuple[Any, ...]) -> list[Any]:
        """The masks of the query, the value and the key. Keras 3 then takes them off those tensors."""
        masks = [mask_of(x) if mask is None else mask for x, mask in zip(operands, given)]
        if is_keras3() and self._clears_masks:
            for x in operands:
                set_mask(x, None)
        return [None if mask is None else self._host.tensor(mask, "bool") for mask in masks]

    def _masking(self, returns_scores: bool, rank: int) -> str:
        """What a mask does to a score: `add` a large negative number, `replace` it by one, or that and
        then `zero` its weight. The three differ where a whole row is masked."""
        if not is_keras3():
            return "replace" if self.softmax_robust_masking else "add"
        return "zero" if self.dropout > 0 or returns_scores or rank != 4 else "replace"


class GroupQueryAttentionSpec(MultiHeadAttentionSpec):
    _clears_masks = False

    def __init__(
        self,
        head_dim: int,
        num_query_heads: int,
        num_key_value_heads: int,
        dropout: float = 0.0,
        use_bias: bool = True,
        **kwargs: Any,
    ) -> None:
        if num_query_heads % num_key_value_heads:
            raise ValueError(f"{num_query_heads} query heads cannot share {num_key_value_heads} key heads")
        kwargs.setdefault("name", unique_name("grouped_query_attention"))
        super().__init__(num_query_heads, head_dim, None, dropout, use_bias, **kwargs)
        self.head_dim, self.num_query_heads = head_dim, num_query_heads
        self.num_key_value_heads = self._key_heads = num_key_value_heads
