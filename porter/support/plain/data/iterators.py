"""Iterators over a dataset."""

from __future__ import annotations

import collections
import itertools
from typing import Any, Self

from ..errors import InvalidArgumentError, OutOfRangeError
from .elements import each
from .host import Host, Tensor, Tensors
from .streams import END


class Optional:
    def __init__(self, host: Host, value: Any) -> None:
        self._host, self._value = host, value

    def has_value(self) -> Tensor:
        return self._host.tensor(self._value is not END)

    def get_value(self) -> Tensors:
        if self._value is END:
            raise InvalidArgumentError("the optional has no value")
        return self._value


class DatasetIterator:
    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset
        self._elements = dataset._elements()
        self.position: int = 0

    @property
    def element_spec(self) -> Any:
        return self._dataset.element_spec

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Tensors:
        element = next(self._elements)
        self.position += 1
        return element

    next = __next__

    def get_next(self) -> Tensors:
        if (element := next(self, END)) is END:
            raise OutOfRangeError("End of sequence")
        return element

    def get_next_as_optional(self) -> Optional:
        return Optional(self._dataset.host, next(self, END))

    def seek(self, position: int) -> None:
        """Resume from a checkpoint, by reading up to where it was saved."""
        if position < self.position:
            self._elements, self.position = self._dataset._elements(), 0
        collections.deque(itertools.islice(self, position - self.position), maxlen=0)


class NumpyIterator:
    def __init__(self, dataset: Any) -> None:
        self._host, self._elements = dataset.host, iter(dataset)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return each(lambda x: None if x is None else self._host.array(x)[()], next(self._elements))

    next = __next__
