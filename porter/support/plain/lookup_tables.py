"""The fixed hash tables of tf.lookup, as dicts on the host."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from .errors import FailedPreconditionError
from .fingerprints import fingerprint64
from .strings import StringTensor


class TextFileIndex:
    WHOLE_LINE = -2
    LINE_NUMBER = -1


class KeyValueTensorInitializer:
    def __init__(
        self, keys: Any, values: Any, key_dtype: Any = None, value_dtype: Any = None, name: str | None = None
    ) -> None:
        self._keys, self._values = keys, values
        self.key_dtype, self.value_dtype = key_dtype, value_dtype


class TextFileInitializer(KeyValueTensorInitializer):
    def __init__(
        self,
        filename: str,
        key_dtype: Any,
        key_index: int,
        value_dtype: Any,
        value_index: int,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: str | None = None,
        value_index_offset: int = 0,
    ) -> None:
        lines = Path(filename).read_bytes().replace(b"\r", b"").removesuffix(b"\n").split(b"\n")[:vocab_size]

        def column(index: int, dtype: Any) -> list[Any]:
            if index == TextFileIndex.LINE_NUMBER:
                return list(range(value_index_offset, value_index_offset + len(lines)))
            cells = (
                lines
                if index == TextFileIndex.WHOLE_LINE
                else [line.split(delimiter.encode())[index] for line in lines]
            )
            if "float" in str(dtype):
                return [float(cell) for cell in cells]
            return [int(cell) + value_index_offset for cell in cells] if "int" in str(dtype) else cells

        super().__init__(
            column(key_index, key_dtype), column(value_index, value_dtype), key_dtype, value_dtype
        )


class BaseTable:
    """A subclass says how tensors become arrays, and arrays tensors."""

    def __init__(self, initializer: KeyValueTensorInitializer, default_value: Any, buckets: int = 0) -> None:
        keys, values = (
            self._array(initializer._keys, None),
            self._array(initializer._values, initializer.value_dtype),
        )
        self._dtype, self._buckets, self._entries = (
            values.dtype,
            buckets,
            dict(zip(keys.tolist(), values.tolist())),
        )
        if any(self._entries[key] != value for key, value in zip(keys.tolist(), values.tolist())):
            raise FailedPreconditionError("the table has two values for one key")
        self._default = self._array(default_value, None).item()

    def _array(self, value: Any, dtype: Any) -> np.ndarray:
        raise NotImplementedError

    def _tensor(self, values: np.ndarray) -> Any:
        raise NotImplementedError

    def _missing(self, key: Any) -> Any:
        if not self._buckets:
            return self._default
        return (
            len(self._entries) + fingerprint64(key if isinstance(key, bytes) else b"%d" % key) % self._buckets
        )

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        if hasattr(keys, "defer"):
            return keys.defer(self.lookup, (keys,), {})
        if hasattr(keys, "with_values"):
            return keys.with_values(self.lookup(keys.values))
        wanted = self._array(keys, None)
        found = [
            self._entries[key] if key in self._entries else self._missing(key)
            for key in wanted.ravel().tolist()
        ]
        values = np.array(found, self._dtype).reshape(wanted.shape)
        return self._tensor(StringTensor(values) if values.dtype == object else values)

    def __getitem__(self, keys: Any) -> Any:
        return self.lookup(keys)

    def size(self, name: str | None = None) -> Any:
        return self._tensor(np.array(len(self._entries) + self._buckets, np.int64))
