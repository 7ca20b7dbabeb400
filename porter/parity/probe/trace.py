"""The original's records on disk: an index of JSON lines, and the arrays' bytes in one file beside it."""

from __future__ import annotations

import json
import os
from typing import Any

import numpy as np

LARGEST = 1 << 15  # elements kept of an assigned value


def sampled(array: np.ndarray) -> np.ndarray:
    """All of a small array, or the same scattered elements of any large array of this size."""
    if array.size <= LARGEST:
        return array
    return array.reshape(-1)[np.arange(LARGEST, dtype=np.int64) * 2654435761 % array.size]


class TraceWriter:
    def __init__(self, path: str) -> None:
        self._index = os.open(f"{path}.index", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        self._data = open(f"{path}.data", "wb", buffering=0)  # noqa: SIM115
        self.size = 0

    def write(self, record: dict[str, Any], array: np.ndarray | None) -> None:
        if array is not None:
            record["array"] = [self.size, array.dtype.str, array.shape]
            data = memoryview(array.tobytes())
            self.size += len(data)
            while data:
                data = data[self._data.write(data) :]
        os.write(self._index, json.dumps(record).encode() + b"\n")


class TraceReader:
    """Holds the index in memory, and reads an array only when it is compared."""

    def __init__(self, path: str) -> None:
        with open(f"{path}.index", encoding="utf-8") as index:
            records = [json.loads(line) for line in index if line.endswith("\n")]
        self.records = {tuple(record["key"]): record for record in records}
        self._data = open(f"{path}.data", "rb")  # noqa: SIM115

    def array(self, record: dict[str, Any]) -> Any:
        if "array" not in record:
            return None
        offset, dtype, shape = record["array"]
        array = np.empty(shape, dtype)
        self._data.seek(offset)
        self._data.readinto(array.reshape(-1).view(np.uint8))  # type: ignore[arg-type]
        return array
