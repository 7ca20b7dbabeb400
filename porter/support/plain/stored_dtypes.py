"""The numbers by which TensorFlow's files name dtypes."""

from __future__ import annotations

import numpy as np

DTYPE_NAMES = {
    1: "float32",
    2: "float64",
    3: "int32",
    4: "uint8",
    5: "int16",
    6: "int8",
    7: "string",
    8: "complex64",
    9: "int64",
    10: "bool",
    14: "bfloat16",
    17: "uint16",
    18: "complex128",
    19: "float16",
    21: "variant",
    22: "uint32",
    23: "uint64",
}


def dtype_number(name: str) -> int:
    return next(number for number, known in DTYPE_NAMES.items() if known == name)


def name_of_array_dtype(array: np.ndarray) -> str:
    return "string" if array.dtype.kind in "OSU" else array.dtype.name


def storage_dtype(name: str) -> np.dtype:
    """numpy has no bfloat16, so its bits are held as uint16."""
    return np.dtype({"bfloat16": "uint16", "string": "object"}.get(name, name))


def from_storage(array: np.ndarray, name: str) -> np.ndarray:
    if name != "bfloat16":
        return array
    return (array.astype(np.uint32).reshape(-1) << 16).view(np.float32).reshape(array.shape)


def to_bfloat16_bits(array: np.ndarray) -> np.ndarray:
    """The bits of float32 values that came from bfloat16."""
    return (np.ravel(array).view(np.uint32) >> 16).astype(np.uint16).reshape(array.shape)
