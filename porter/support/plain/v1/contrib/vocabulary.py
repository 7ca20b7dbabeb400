"""tf.contrib.learn's VocabularyProcessor, which turns documents into rows of word ids."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ...files import atomic_path

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|['\w-]+")
_FORMAT_VERSION = 1


def word_tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    return map(_WORD.findall, iterator)


class CategoricalVocabulary:
    def __init__(self, unknown_token: str = "<UNK>", support_reverse: bool = True) -> None:
        self._freq: Counter[str] = Counter()
        self._freeze = False
        self._number([unknown_token])

    def _number(self, words: list[str]) -> None:
        self._reverse_mapping: list[str] = words
        self._mapping: dict[str, int] = {word: place for place, word in enumerate(words)}

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: str) -> int:
        if category not in self._mapping and not self._freeze:
            self._mapping[category] = len(self._mapping)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: str, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep the words whose count lies strictly between the limits, the most frequent first."""
        ranked = sorted(sorted(self._freq.items()), key=lambda pair: -pair[1])
        kept = [word for word, count in ranked if count > min_frequency and not 0 < max_frequency <= count]
        self._number([self._reverse_mapping[0], *kept])

    def reverse(self, class_id: int) -> str:
        return self._reverse_mapping[class_id]


class VocabularyProcessor:
    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: Any = None,
        tokenizer_fn: Callable[[Any], Any] | None = None,
    ) -> None:
        self.max_document_length: int = max_document_length
        self.min_frequency: int = min_frequency
        self.vocabulary_: CategoricalVocabulary = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or word_tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> VocabularyProcessor:
        for tokens in self._tokenizer(raw_documents):
            for token in tokens:
                self.vocabulary_.add(token)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def fit_transform(self, raw_documents: Iterable[str], unused_y: Any = None) -> Iterator[np.ndarray]:
        return self.fit(raw_documents).transform(raw_documents)

    def transform(self, raw_documents: Iterable[str]) -> Iterator[np.ndarray]:
        for tokens in self._tokenizer(raw_documents):
            row = np.zeros(self.max_document_length, np.int64)
            for place, token in zip(range(len(row)), tokens):
                row[place] = self.vocabulary_.get(token)
            yield row

    def reverse(self, documents: Iterable[Any]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, row)) for row in documents)

    def save(self, filename: Any) -> None:
        """Write JSON. TensorFlow writes a pickle, which only TensorFlow can load."""
        stored = {
            "version": _FORMAT_VERSION,
            "length": int(self.max_document_length),
            "words": self.vocabulary_._reverse_mapping,
            "own_tokenizer": self._tokenizer is not word_tokenizer,
        }
        with atomic_path(filename) as temporary, open(temporary, "w", encoding="utf-8") as file:
            json.dump(stored, file)

    @classmethod
    def restore(cls, filename: Any, tokenizer_fn: Callable[[Any], Any] | None = None) -> VocabularyProcessor:
        try:
            with open(filename, encoding="utf-8") as file:
                stored = json.load(file)
        except ValueError:
            raise ValueError(
                f"{filename} was not saved by a port: fit the vocabulary again, and save it"
            ) from None
        if stored.get("version") != _FORMAT_VERSION:
            raise ValueError(f"{filename} has an unknown version: fit the vocabulary again, and save it")
        if stored["own_tokenizer"] and tokenizer_fn is None:
            raise ValueError(f"{filename} was made with a tokenizer_fn: pass it to restore as well")
        processor = cls(stored["length"], tokenizer_fn=tokenizer_fn)
        processor.vocabulary_._number(stored["words"])
        processor.vocabulary_.freeze()
        return processor
