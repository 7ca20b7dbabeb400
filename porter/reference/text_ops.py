"""tf.strings and tf.lookup. They hold no arithmetic, so the support code's bookkeeping serves."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain import lookup_tables, text

from .core import Tensor, array, as_dtype
from .ops.sparse_tensor import SparseTensor
from .registry import api


def _giving_tensor(function: Callable[..., np.ndarray]) -> Callable[..., Tensor]:
    @functools.wraps(function)
    def op(*args: Any, **kwargs: Any) -> Tensor:
        return Tensor(function(*args, **kwargs))

    return op


for _name in ("lower", "upper", "strip", "join", "reduce_join", "substr", "regex_replace", "unicode_split"):
    api(f"tf.strings.{_name}")(_giving_tensor(getattr(text, _name)))
api("tf.compat.v1.strings.reduce_join")(_giving_tensor(text.reduce_join))
api("tf.strings.split")(_giving_tensor(text.split_string))
api("tf.strings.regex_full_match")(_giving_tensor(text.full_matches))
api("tf.strings.to_hash_bucket_fast")(_giving_tensor(text.hash_buckets))
api("tf.lookup.TextFileIndex")(lookup_tables.TextFileIndex)
api("tf.lookup.TextFileInitializer")(lookup_tables.TextFileInitializer)
api("tf.lookup.KeyValueTensorInitializer")(lookup_tables.KeyValueTensorInitializer)


@api("tf.strings.length")
def string_length(input: Any, unit: str = "BYTE") -> Tensor:
    return Tensor(text.lengths(input, unit))


@api("tf.strings.to_number")
def to_number(input: Any, out_type: Any = "float32") -> Tensor:
    return Tensor(text.numbers(input, as_dtype(out_type).numpy))


@api("tf.strings.as_string")
def as_string(
    input: Any,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
) -> Tensor:
    return Tensor(text.formatted(array(input), precision, scientific, shortest, width, fill))


@api("tf.compat.v1.string_split")
def string_split(source: Any, sep: Any = " ", skip_empty: bool = True) -> SparseTensor:
    indices, values, shape = text.sparse_tokens(source, sep, skip_empty)
    return SparseTensor(indices, Tensor(values), shape)


class _Table(lookup_tables.BaseTable):
    def _array(self, value: Any, dtype: Any) -> np.ndarray:
        return array(value, dtype)

    def _tensor(self, values: np.ndarray) -> Tensor:
        return Tensor(values)


@api("tf.lookup.StaticHashTable")
class StaticHashTable(_Table):
    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__(initializer, default_value)


@api("tf.lookup.StaticVocabularyTable")
class StaticVocabularyTable(_Table):
    def __init__(
        self, initializer: Any, num_oov_buckets: int, lookup_key_dtype: Any = None, name: str | None = None
    ) -> None:
        super().__init__(initializer, -1, num_oov_buckets)
