"""Layers that turn tokens into indices. The vocabulary lives on the host."""

from __future__ import annotations

import string
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...fingerprints import fingerprint64
from ...strings import StringTensor
from ..calls import probing
from ..settings import is_keras3
from .base import TensorFunction, one_of
from .preprocessing import EncodingSpec

_NO_INDEX = -1  # what is left out of an encoded vector


class LookupSpec(EncodingSpec):
    _encode: Any  # takes the indices, the depth, and a weight per index or None
    _key: Callable[[Any], Any]  # a token as the table holds it
    _shown: Callable[[Any], Any]
    _oov_bucket: Callable[[Any], int]

    def _set_lookup(
        self,
        max_tokens: int | None,
        num_oov_indices: int,
        mask_token: Any,
        oov_token: Any,
        vocabulary: Any,
        idf_weights: Any,
        invert: bool,
        pad_to_max_tokens: bool,
    ) -> None:
        if pad_to_max_tokens and max_tokens is None:
            raise ValueError("pad_to_max_tokens needs max_tokens")
        self.max_tokens, self.num_oov_indices, self.pad_to_max_tokens = (
            max_tokens,
            num_oov_indices,
            pad_to_max_tokens,
        )
        self.mask_token, self.oov_token, self.invert = mask_token, oov_token, invert
        self._mask_key, self._oov_key = (
            None if token is None else self._key(token) for token in (mask_token, oov_token)
        )
        masks = [self._mask_key] if mask_token is not None and self.output_mode == "int" else []
        self._special = (*masks, *[self._oov_key] * num_oov_indices)
        self._set_tokens(())
        if vocabulary is not None:
            self.set_vocabulary(vocabulary, idf_weights)

    def _set_tokens(self, tokens: Sequence[Any], idf: Any = None) -> None:
        # An array and a closure, so that the search for a layer's weights does not walk the vocabulary.
        self._tokens = np.array([*self._special, *tokens], dtype=object)
        self._index_of = {token: index for index, token in enumerate(tokens, len(self._special))}.get
        self._idf = None if idf is None else np.pad(idf, (0, self._depth - len(idf)))

    @property
    def _depth(self) -> int:
        return self.max_tokens if self.pad_to_max_tokens and self.max_tokens else len(self._tokens)

    def vocabulary_size(self) -> int:
        return len(self._tokens)

    vocab_size = vocabulary_size

    def get_vocabulary(self, include_special_tokens: bool = True) -> list[Any]:
        return [
            self._shown(token)
            for token in self._tokens[0 if include_special_tokens else len(self._special) :]
        ]

    def set_vocabulary(self, vocabulary: Any, idf_weights: Any = None) -> None:
        if isinstance(vocabulary, (str, Path)):
            vocabulary = Path(vocabulary).read_bytes().splitlines()
        tokens = [self._key(token) for token in self._as_array(vocabulary).tolist()]
        listed_special = tuple(tokens[: len(self._special)]) == self._special
        tokens = tokens[len(self._special) :] if listed_special else tokens
        if repeated := [token for token, count in Counter(tokens).items() if count > 1]:
            raise ValueError(f"the vocabulary repeats {repeated[:5]}")
        if self._mask_key is not None and self._mask_key in tokens:
            raise ValueError(
                f"the vocabulary holds the mask token {self.mask_token!r}: remove it, or change mask_token"
            )
        if self.max_tokens is not None and len(self._special) + len(tokens) > self.max_tokens:
            raise ValueError(f"{len(tokens)} tokens and {len(self._special)} special ones exceed max_tokens")
        if (idf_weights is None) == (self.output_mode == "tf_idf"):
            raise ValueError("give idf_weights if, and only if, output_mode is 'tf_idf'")
        idf = None if idf_weights is None else self._as_array(idf_weights).astype(np.float64)
        self._set_tokens(tokens, idf if idf is None or listed_special else self._with_special(idf))

    def _with_special(self, idf: np.ndarray) -> np.ndarray:
        return np.pad(idf, (len(self._special), 0), constant_values=idf.mean())

    def _documents(self, batch: np.ndarray) -> Iterable[Any]:
        return ([self._key(token) for token in np.ravel(row).tolist()] for row in np.atleast_2d(batch))

    def adapt(self, data: Any, batch_size: int | None = None, steps: int | None = None) -> None:
        """The most frequent tokens come first, and among equals the last in sort order."""
        counts: Counter[Any] = Counter()
        containing: Counter[Any] = Counter()
        documents = 0
        for batch in self._batches(data, batch_size, steps):
            for document in self._documents(batch):
                counts.update(document)
                containing.update(set(document))
                documents += 1
        found = set(counts) - {self._mask_key, self._oov_key}
        tokens = sorted(found, key=lambda token: (counts[token], token), reverse=True)
        tokens = tokens[: self.max_tokens - len(self._special)] if self.max_tokens else tokens
        idf = np.log(1 + documents / (1 + np.array([containing[token] for token in tokens])))
        self._set_tokens(tokens, self._with_special(idf) if self.output_mode == "tf_idf" else None)

    def get_config(self) -> dict[str, Any]:
        if len(self._tokens) == len(self._special):
            return super().get_config()
        idf = None if self._idf is None else self._idf[: len(self._tokens)].tolist()
        return super().get_config() | {"vocabulary": self.get_vocabulary(), "idf_weights": idf}

    def _index(self, token: Any) -> int:
        if token == self._mask_key:
            return 0 if self.output_mode == "int" else _NO_INDEX
        if (index := self._index_of(token)) is not None:
            return index
        if not self.num_oov_indices:
            if probing():
                return 0
            raise ValueError(
                f"{token!r} is not in the vocabulary of layer {self.name}, and num_oov_indices is 0"
            )
        first = len(self._special) - self.num_oov_indices
        return first + (self._oov_bucket(token) if self.num_oov_indices > 1 else 0)

    def _finish(self, indices: np.ndarray) -> Any:
        found = self._host.tensor(indices, "int64")
        if self.output_mode == "int":
            return found
        if self._idf is not None:
            return self._encode(found, self._depth, self._host.tensor(self._idf, self.compute_dtype))
        vectors = self._encode(found, self._depth, None)
        return self._host.tensor(vectors, "int64") if is_keras3() else vectors

    def _look_up(self, inputs: Any) -> Any:
        values = self._as_array(inputs)
        if self.invert:
            known = (values >= 0) & (values < len(self._tokens))
            tokens = np.append(self._tokens, np.array([self._oov_key], object))[
                np.where(known, values, -1).astype(int)
            ]
            return self._host.tensor(
                StringTensor(tokens) if isinstance(self._oov_key, bytes) else np.asarray(tokens, np.int64)
            )
        indices = [self._index(self._key(token)) for token in values.ravel().tolist()]
        return self._finish(np.array(indices, np.int64).reshape(values.shape))


class IntegerLookupSpec(LookupSpec):
    def __init__(
        self,
        max_tokens: int | None = None,
        num_oov_indices: int = 1,
        mask_token: int | None = None,
        oov_token: int = -1,
        vocabulary: Any = None,
        vocabulary_dtype: str = "int64",
        idf_weights: Any = None,
        invert: bool = False,
        output_mode: str = "int",
        sparse: bool = False,
        pad_to_max_tokens: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**_float_options(kwargs))
        self._set_output(output_mode, sparse, "int", "tf_idf")
        self._set_lookup(
            max_tokens,
            num_oov_indices,
            mask_token,
            oov_token,
            vocabulary,
            idf_weights,
            invert,
            pad_to_max_tokens,
        )

    _key = _shown = staticmethod(int)

    def _oov_bucket(self, token: Any) -> int:
        return token % self.num_oov_indices


class StringLookupSpec(LookupSpec):
    def __init__(
        self,
        max_tokens: int | None = None,
        num_oov_indices: int = 1,
        mask_token: str | None = None,
        oov_token: str = "[UNK]",
        vocabulary: Any = None,
        idf_weights: Any = None,
        *,
        encoding: str = "utf-8",
        invert: bool = False,
        output_mode: str = "int",
        sparse: bool = False,
        pad_to_max_tokens: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**_float_options(kwargs))
        self.encoding = encoding or "utf-8"
        self._set_output(output_mode, sparse, "int", "tf_idf")
        self._set_lookup(
            max_tokens,
            num_oov_indices,
            mask_token,
            oov_token,
            vocabulary,
            idf_weights,
            invert,
            pad_to_max_tokens,
        )

    def _key(self, token: Any) -> bytes:
        if isinstance(token, (int, float)) and probing():
            return b""
        return token if isinstance(token, bytes) else token.encode()

    def _shown(self, token: Any) -> str:
        return token.decode(self.encoding)

    def _oov_bucket(self, token: Any) -> int:
        return fingerprint64(token) % self.num_oov_indices


def _float_options(options: dict[str, Any]) -> dict[str, Any]:
    """Keras gives these layers the dtype of their tokens or indices. Here only that of vectors counts."""
    return {key: value for key, value in options.items() if key != "dtype" or "float" in str(value)}


class TextVectorizationSpec(StringLookupSpec):
    def __init__(
        self,
        max_tokens: int | None = None,
        standardize: TensorFunction | str | None = "lower_and_strip_punctuation",
        split: str | None = "whitespace",
        ngrams: Any = None,
        output_mode: str = "int",
        output_sequence_length: int | None = None,
        pad_to_max_tokens: bool = False,
        vocabulary: Any = None,
        idf_weights: Any = None,
        sparse: bool = False,
        ragged: bool = False,
        encoding: str = "utf-8",
        **kwargs: Any,
    ) -> None:
        super().__init__(
            max_tokens,
            1,
            "",
            "[UNK]",
            vocabulary,
            idf_weights,
            encoding=encoding,
            output_mode=output_mode,
            sparse=sparse,
            pad_to_max_tokens=pad_to_max_tokens,
            **kwargs,
        )
        self._refuse(ragged=ragged, split=callable(split) and split)
        if not callable(standardize):
            one_of(
                "standardize", standardize, "lower_and_strip_punctuation", "lower", "strip_punctuation", None
            )
        self._standardize, self._split = standardize, one_of("split", split, "whitespace", "character", None)
        self._ngrams = tuple(range(1, ngrams + 1)) if isinstance(ngrams, int) else ngrams
        self._output_sequence_length = output_sequence_length

    @property
    def dtype(self) -> str:
        return "string"

    def _token_rows(self, texts: np.ndarray) -> tuple[list[list[bytes]], tuple[int, ...]]:
        """The tokens of each text, and the shape in which the texts stand."""
        if callable(self._standardize):
            texts = self._as_array(self._standardize(self._host.tensor(StringTensor(texts))))
        flat = [self._key(text) for text in texts.ravel().tolist()]
        steps = self._standardize if isinstance(self._standardize, str) else ""
        flat = [text.lower() for text in flat] if "lower" in steps else flat
        flat = (
            [text.translate(None, string.punctuation.encode()) for text in flat] if "strip" in steps else flat
        )
        if self._split is None:
            width = texts.shape[-1] if texts.ndim else 1
            rows, shape = (
                [flat[start : start + width] for start in range(0, len(flat), width)],
                texts.shape[:-1],
            )
        elif texts.ndim > 1 and texts.shape[-1] != 1:
            raise ValueError(f"layer {self.name} splits one text per row, not texts of shape {texts.shape}")
        else:
            by_space = self._split == "whitespace"
            rows = [
                text.split() if by_space else [each.encode() for each in text.decode(errors="replace")]
                for text in flat
            ]
            shape = texts.shape[:-1] if texts.ndim > 1 else texts.shape
        if self._ngrams:
            rows = [
                [
                    b" ".join(row[start : start + size])
                    for size in self._ngrams
                    for start in range(len(row) - size + 1)
                ]
                for row in rows
            ]
        return rows, shape

    def _documents(self, batch: np.ndarray) -> Iterable[Any]:
        return self._token_rows(batch)[0]

    def _look_up(self, inputs: Any) -> Any:
        rows, shape = self._token_rows(self._as_array(inputs))
        width = self._output_sequence_length or max([int(probing()), *map(len, rows)])
        indices = np.full((len(rows), width), 0 if self.output_mode == "int" else _NO_INDEX)
        for found, row in zip(indices, rows):
            found[: len(row)] = [self._index(token) for token in row[:width]]
        return self._finish(indices.reshape(*shape, width))
