"""Dtypes, however they are spelled."""

from __future__ import annotations

import numpy as np

from .kinds import DTypeLike
from .native import DType, dtype_name, xp

string = np.dtype(object)
_SYNONYMS = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


def as_dtype(type_value: DTypeLike) -> DType:
    if type_value is None or isinstance(type_value, xp.dtype):
        return type_value
    if type_value is float or type_value is int:
        type_value = type_value.__name__
    if isinstance(type_value, str):
        name = _SYNONYMS.get(type_value, type_value)
    else:
        name = "string" if np.dtype(type_value).kind in "OSU" else np.dtype(type_value).name
    if name == "string":
        return string
    if not isinstance(found := getattr(xp, name, None), xp.dtype):
        raise TypeError(f"{type_value!r} is not a dtype that {xp.__name__} has")
    return found


def name_of_dtype(dtype: DTypeLike) -> str:
    found = as_dtype(dtype)
    # Paddle's to_static cannot trace `found is string`.
    return "string" if isinstance(found, np.dtype) else dtype_name(found)


def numpy_dtype(dtype: DTypeLike) -> type:
    name = name_of_dtype(dtype)
    return {"string": object, "bfloat16": np.float32}.get(name) or np.dtype(name).type


def is_floating(dtype: DTypeLike) -> bool:
    return "float" in name_of_dtype(dtype)


def is_integer(dtype: DTypeLike) -> bool:
    return "int" in name_of_dtype(dtype)


def is_complex(dtype: DTypeLike) -> bool:
    return "complex" in name_of_dtype(dtype)


def dtype_limits(dtype: DTypeLike) -> np.finfo | np.iinfo:
    return np.finfo(numpy_dtype(dtype)) if is_floating(dtype) else np.iinfo(numpy_dtype(dtype))
