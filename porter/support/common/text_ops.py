"""The string ops and tables that take or give numeric tensors."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain import text
from ..plain.lookup_tables import BaseTable, KeyValueTensorInitializer
from ..plain.strings import StringTensor
from .dtypes import numpy_dtype
from .kinds import DTypeLike, TensorLike
from .native import Tensor
from .sparse_tensor import SparseTensor
from .tensors import tensor, to_numpy


def string_length(input: Any, unit: str = "BYTE") -> Tensor:
    return tensor(text.lengths(input, unit))


def regex_full_match(input: Any, pattern: Any) -> Tensor:
    return tensor(text.full_matches(input, pattern))


def to_number(input: Any, out_type: DTypeLike = "float32") -> Tensor:
    return tensor(text.numbers(input, numpy_dtype(out_type)))


def to_hash_bucket_fast(input: Any, num_buckets: int) -> Tensor:
    return tensor(text.hash_buckets(input, num_buckets))


def as_string(
    input: TensorLike,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
) -> StringTensor:
    values = tensor(input)
    array = np.asarray(values if isinstance(values, StringTensor) else to_numpy(values))
    return text.formatted(array, precision, scientific, shortest, width, fill)


def string_split(source: Any, sep: Any = " ", skip_empty: bool = True) -> SparseTensor:
    return SparseTensor(*text.sparse_tokens(source, sep, skip_empty))


class _Table(BaseTable):
    def _array(self, value: Any, dtype: Any) -> np.ndarray:
        found = tensor(value, dtype)
        return np.asarray(found if isinstance(found, StringTensor) else to_numpy(found))

    def _tensor(self, values: np.ndarray) -> Tensor:
        return tensor(values)


class StaticHashTable(_Table):
    def __init__(
        self, initializer: KeyValueTensorInitializer, default_value: Any, name: str | None = None
    ) -> None:
        super().__init__(initializer, default_value)


class StaticVocabularyTable(_Table):
    def __init__(
        self,
        initializer: KeyValueTensorInitializer,
        num_oov_buckets: int,
        lookup_key_dtype: DTypeLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(initializer, -1, num_oov_buckets)
