"""Layers that prepare numbers and tokens."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.layers.lookup import (
    IntegerLookupSpec,
    StringLookupSpec,
    TextVectorizationSpec,
)
from porter.support.plain.keras.layers.preprocessing import (
    CategoryEncodingSpec,
    DiscretizationSpec,
    EncodingSpec,
    NormalizationSpec,
)
from porter.support.plain.keras.settings import epsilon, image_data_format, is_keras3

from ...core import Tensor, array, tensor
from ...core import primitives as P
from ...registry import api
from .base import BuiltinLayer


@api("tf.keras.layers.Rescaling")
class Rescaling(BuiltinLayer):
    def __init__(self, scale: Any, offset: Any = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale, self.offset, self.supports_masking = scale, offset, is_keras3()

    def call(self, inputs: Any) -> Tensor:
        x = self._floating(inputs)
        scale, offset = (np.asarray(each, x.array.dtype) for each in (self.scale, self.offset))
        if is_keras3() and image_data_format() == "channels_first" and scale.ndim:
            scale = scale.reshape((*scale.shape, 1, 1)[:3])
        return x * scale + offset


@api("tf.keras.layers.Normalization")
class Normalization(NormalizationSpec, BuiltinLayer):
    @property
    def mean(self) -> Tensor:
        return P.reshape(self.adapt_mean, self._broadcast)

    @property
    def variance(self) -> Tensor:
        return P.reshape(self.adapt_variance, self._broadcast)

    def call(self, inputs: Any) -> Tensor:
        x, deviation = self._floating(inputs), P.maximum(P.sqrt(self.variance), epsilon())
        return self.mean + x * deviation if self.invert else (x - self.mean) / deviation


class Encoding(EncodingSpec, BuiltinLayer):
    def _encode(self, indices: Any, depth: int, scale: Any = None, weights: Any = None) -> Tensor:
        bags = array(indices).astype(np.int64).reshape(self._bag_shape(indices.shape))
        vectors = np.zeros((*bags.shape[:-1], depth), self.compute_dtype)
        places = np.nonzero((bags >= 0) & (bags < depth))
        np.add.at(
            vectors,
            (*places[:-1], bags[places]),
            1 if weights is None else array(weights).reshape(bags.shape)[places],
        )
        if self.output_mode == "multi_hot":
            vectors = np.sign(vectors)
        return Tensor(vectors if scale is None else vectors * array(scale))


@api("tf.keras.layers.CategoryEncoding")
class CategoryEncoding(CategoryEncodingSpec, Encoding):
    def call(self, inputs: Any, count_weights: Any = None) -> Tensor:
        return self._encode(tensor(inputs), self.num_tokens, None, count_weights)


@api("tf.keras.layers.Discretization")
class Discretization(DiscretizationSpec, Encoding):
    def call(self, inputs: Any) -> Tensor:
        boundaries = np.array(self._boundaries(), np.float32)
        indices = Tensor(np.asarray(np.searchsorted(boundaries, array(inputs).astype(np.float32), "right")))
        return (
            P.cast(indices, self._index_dtype)
            if self.output_mode == "int"
            else self._encode(indices, len(boundaries) + 1)
        )


@api("tf.keras.layers.IntegerLookup")
class IntegerLookup(IntegerLookupSpec, Encoding):
    def call(self, inputs: Any) -> Tensor:
        return self._look_up(inputs)


@api("tf.keras.layers.StringLookup")
class StringLookup(StringLookupSpec, Encoding):
    def call(self, inputs: Any) -> Any:
        return self._look_up(inputs)


@api("tf.keras.layers.TextVectorization")
class TextVectorization(TextVectorizationSpec, Encoding):
    def call(self, inputs: Any) -> Tensor:
        return self._look_up(inputs)
