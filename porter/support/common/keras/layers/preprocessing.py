"""Layers that prepare numbers and tokens."""

from __future__ import annotations

from typing import Any

from ....plain.keras.layers.lookup import IntegerLookupSpec, StringLookupSpec, TextVectorizationSpec
from ....plain.keras.layers.preprocessing import (
    CategoryEncodingSpec,
    DiscretizationSpec,
    EncodingSpec,
    NormalizationSpec,
)
from ....plain.keras.settings import epsilon, image_data_format, is_keras3
from ...kinds import TensorLike
from ...native import Tensor, convert, xp
from ...tensors import tensor
from .base import BuiltinLayer


class Rescaling(BuiltinLayer):
    def __init__(self, scale: TensorLike, offset: TensorLike = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale, self.offset, self.supports_masking = scale, offset, is_keras3()

    def forward(self, inputs: Tensor) -> Tensor:
        x = self._floating(inputs)
        scale, offset = (
            each if isinstance(each, (int, float)) else tensor(each, x.dtype)
            for each in (self.scale, self.offset)
        )
        if is_keras3() and image_data_format() == "channels_first" and isinstance(scale, xp.Tensor):
            scale = scale.reshape([*scale.shape, *[1] * (3 - scale.ndim)])
        return x * scale + offset


class Normalization(NormalizationSpec, BuiltinLayer):
    @property
    def mean(self) -> Tensor:
        return self.adapt_mean.reshape(list(self._broadcast))

    @property
    def variance(self) -> Tensor:
        return self.adapt_variance.reshape(list(self._broadcast))

    def forward(self, inputs: Tensor) -> Tensor:
        x = self._floating(inputs)
        mean, deviation = (
            convert(self.mean, x.dtype),
            convert(xp.sqrt(self.variance).clamp(min=epsilon()), x.dtype),
        )
        return x * deviation + mean if self.invert else (x - mean) / deviation


class Encoding(EncodingSpec, BuiltinLayer):
    def _encode(
        self, indices: Tensor, depth: int, scale: Tensor | None = None, weights: Tensor | None = None
    ) -> Tensor:
        """An index outside the depth is left out. `scale` is per index, `weights` per occurrence."""
        shape = self._bag_shape(indices.shape)
        bags = convert(indices, xp.int64).reshape([-1, shape[-1]])
        amounts = tensor((bags >= 0) & (bags < depth), self.compute_dtype)
        if weights is not None:
            amounts = amounts * tensor(weights, amounts.dtype).reshape(bags.shape)
        places = bags.clamp(0, depth - 1) + depth * xp.arange(len(bags)).unsqueeze(1)
        counts = xp.index_add(
            xp.zeros([len(bags) * depth], dtype=amounts.dtype),
            dim=0,
            index=places.reshape([-1]),
            source=amounts.reshape([-1]),
        )
        counts = counts.reshape([*shape[:-1], depth])
        if self.output_mode == "multi_hot":
            return counts.clamp(max=1.0)
        return counts if scale is None else counts * scale


class CategoryEncoding(CategoryEncodingSpec, Encoding):
    def forward(self, inputs: Tensor, count_weights: Tensor | None = None) -> Tensor:
        return self._encode(tensor(inputs), self.num_tokens, None, count_weights)


class Discretization(DiscretizationSpec, Encoding):
    def forward(self, inputs: Tensor) -> Tensor:
        x, boundaries = tensor(inputs, "float32"), self._boundaries()
        indices = (x.unsqueeze(-1) >= tensor(boundaries, "float32")).sum(-1)
        return (
            tensor(indices, self._index_dtype)
            if self.output_mode == "int"
            else self._encode(indices, len(boundaries) + 1)
        )


class IntegerLookup(IntegerLookupSpec, Encoding):
    def forward(self, inputs: Any) -> Tensor:
        return self._look_up(inputs)


class StringLookup(StringLookupSpec, Encoding):
    def forward(self, inputs: Any) -> Any:
        return self._look_up(inputs)


class TextVectorization(TextVectorizationSpec, Encoding):
    def forward(self, inputs: Any) -> Tensor:
        return self._look_up(inputs)
