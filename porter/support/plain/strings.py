"""String tensors, which neither target has."""

from __future__ import annotations

from typing import Any

import numpy as np


class StringTensor(np.ndarray):
    """An array of bytes objects. Indexing and iterating give string tensors, as in TensorFlow."""

    def __new__(cls, value: Any) -> StringTensor:
        items = np.asarray(value, dtype=object)
        encoded = np.empty(items.shape, dtype=object)
        for place, item in np.ndenumerate(items):
            item = item.item() if isinstance(item, (np.ndarray, np.generic)) else item
            encoded[place] = item.encode() if isinstance(item, str) else item
        return encoded.view(cls)

    def __getitem__(self, index: Any) -> Any:
        return StringTensor(np.asarray(self)[index])

    def __iter__(self) -> Any:
        return (self[place] for place in range(len(self)))

    def __eq__(self, other: Any) -> Any:
        return np.asarray(self) == np.asarray(StringTensor(other))

    def __ne__(self, other: Any) -> Any:
        return np.logical_not(self == other)

    def __add__(self, other: Any) -> Any:
        return StringTensor(np.asarray(self) + np.asarray(StringTensor(other)))

    def __radd__(self, other: Any) -> Any:
        return StringTensor(other) + self

    def numpy(self, force: bool = False) -> Any:
        return np.array(self)[()]
