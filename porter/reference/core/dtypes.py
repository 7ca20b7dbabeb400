"""TensorFlow's dtypes. There is one object for each."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

_BY_NAME: dict[str, DType] = {}
BY_NUMPY: dict[np.dtype, DType] = {}
_SYNONYMS = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


class DType:
    def __init__(self, name: str, numpy_type: Any) -> None:
        self.name = name
        self.numpy = np.dtype(numpy_type)
        self.as_numpy_dtype = object if name == "string" else self.numpy.type
        self.size = self.numpy.itemsize
        self.is_floating = "float" in name
        self.is_integer = "int" in name
        self.is_complex = "complex" in name
        self.is_unsigned = name.startswith("uint")
        self.is_bool = name == "bool"
        self.is_numeric = name not in ("bool", "string")
        self.is_quantized = False
        self.is_differentiable = self.is_floating or self.is_complex
        _BY_NAME[name] = BY_NUMPY[self.numpy] = self

    @property
    def base_dtype(self) -> DType:
        return self

    @property
    def real_dtype(self) -> DType:
        return {"complex64": float32, "complex128": float64}.get(self.name, self)

    def _limits(self) -> Any:
        if self.name == "bfloat16":
            return ml_dtypes.finfo(self.numpy)
        if not (self.is_floating or self.is_integer):
            raise TypeError(f"{self.name} has no smallest or largest value")
        return np.finfo(self.numpy) if self.is_floating else np.iinfo(self.numpy)

    @property
    def min(self) -> Any:
        return self._limits().min

    @property
    def max(self) -> Any:
        return self._limits().max

    def is_compatible_with(self, other: Any) -> builtins.bool:
        return self is as_dtype(other)

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return self is as_dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"


def as_dtype(type_value: Any) -> DType:
    if isinstance(type_value, DType):
        return type_value
    if type_value is float:
        return float32
    if isinstance(type_value, str):
        found = _BY_NAME.get(_SYNONYMS.get(type_value, type_value))
    elif type_value is None:
        found = None
    else:
        numpy_type = np.dtype(type_value)
        found = string if numpy_type.kind in "SU" else BY_NUMPY.get(numpy_type)
    if found is None:
        raise TypeError(f"{type_value!r} is not a dtype")
    return found


float16 = DType("float16", np.float16)
float32 = DType("float32", np.float32)
float64 = DType("float64", np.float64)
complex64 = DType("complex64", np.complex64)
complex128 = DType("complex128", np.complex128)
int8 = DType("int8", np.int8)
int16 = DType("int16", np.int16)
int32 = DType("int32", np.int32)
int64 = DType("int64", np.int64)
uint8 = DType("uint8", np.uint8)
uint16 = DType("uint16", np.uint16)
uint32 = DType("uint32", np.uint32)
uint64 = DType("uint64", np.uint64)
bool = DType("bool", np.bool_)
string = DType("string", object)

try:
    import ml_dtypes
except ImportError:  # numpy has no bfloat16 of its own, so without the package the reference lacks it
    pass
else:
    bfloat16 = DType("bfloat16", ml_dtypes.bfloat16)
