"""Conversions between Python values, arrays and tensors, by TensorFlow's rules."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..plain.nest import replace_leaves
from ..plain.strings import StringTensor
from .dtypes import as_dtype, numpy_dtype, string
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import Tensor, convert, from_array, is_variable, to_array, xp


def tensor(value: TensorLike, dtype: DTypeLike = None) -> Tensor:
    """Make a tensor of any value. Python floats become float32, and ints int32."""
    if isinstance(value, xp.Tensor):
        return value if dtype is None else convert(value, as_dtype(dtype))
    if hasattr(value, "as_tensor"):
        return tensor(value.as_tensor(), dtype)
    if (inner := _first_tensor(value)) is not None:
        return xp.stack([tensor(item, inner.dtype if dtype is None else dtype) for item in value])
    array, dtype = np.asarray(value), as_dtype(dtype)
    if array.dtype.kind == "O" and array.size and not isinstance(array.flat[0], (str, bytes, StringTensor)):
        if array.flat[0] is None:
            raise ValueError("None cannot become a tensor")
        array = np.array(array.tolist())
    if dtype is string or array.dtype.kind in "OSU":
        return StringTensor(value)
    if dtype is not None:
        return convert(from_array(array.astype(numpy_dtype(dtype), copy=False)), dtype)
    return from_array(array if _has_dtype(value) else _narrowed(array))


def _first_tensor(value: Any) -> Tensor | None:
    if isinstance(value, xp.Tensor):
        return value
    if isinstance(value, (list, tuple)):
        for item in value:
            if not isinstance(item, (int, float)) and (found := _first_tensor(item)) is not None:
                return found
    return None


def _has_dtype(value: Any) -> bool:
    """In a list, only a numpy float in the first place keeps its width."""
    if not isinstance(value, (list, tuple)):
        return hasattr(value, "__array__")
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    return hasattr(value, "__array__") and np.asarray(value).dtype.kind not in "iu"


def _narrowed(array: np.ndarray) -> np.ndarray:
    if array.dtype == np.float64:
        return array.astype(np.float32)
    if array.dtype.kind in "iu" and (array == array.astype(np.int32)).all():
        return array.astype(np.int32)
    return array


def tensors(*values: TensorLike) -> list[Tensor]:
    """Convert the operands of one op: those that are not tensors take the dtype of one that is."""
    if not values:
        return []
    if (model := _first_tensor(values)) is None:
        model = tensor(values[0])
    return [value if isinstance(value, xp.Tensor) else tensor(value, model.dtype) for value in values]


def ints(value: IntsLike) -> Any:
    """Return a Python int, a list of them, or None, keeping the nesting of `value`."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, (xp.Tensor, np.ndarray, np.generic)):
        return ints(value.tolist())
    return int(value) if isinstance(value, float) else [ints(item) for item in value]


def int_list(value: IntsLike) -> list[int]:
    found = ints(value)
    return [found] if isinstance(found, int) else found


def _leaf_to_numpy(value: Any) -> Any:
    if isinstance(value, xp.Tensor):
        return to_array(value)[()]
    return value.numpy() if isinstance(value, StringTensor) else value


def to_numpy(value: Any) -> Any:
    """Copy every tensor in `value` to numpy. A tensor of rank 0 becomes a numpy scalar."""
    return replace_leaves(_leaf_to_numpy, value)


def numpy(value: Any) -> Any:
    """`value.numpy()`, for a value that may also be a number that stands for a tensor."""
    if isinstance(value, xp.Tensor):
        return to_array(value)[()]
    if hasattr(value, "numpy"):
        return value.numpy()
    if isinstance(value, (str, bytes)):
        return value.encode() if isinstance(value, str) else value
    return (np.array(value) if hasattr(value, "__array__") else _narrowed(np.array(value)))[()]


def detach(value: Any) -> Any:
    """Cut every tensor in `value` from its history. Variables stay themselves."""
    return replace_leaves(
        lambda x: x.detach() if isinstance(x, xp.Tensor) and not is_variable(x) else x, value
    )


def snapshot(value: Any) -> Any:
    """Copy every tensor in `value`, so that a later update of a variable does not show in it."""
    return replace_leaves(lambda x: x.clone() if isinstance(x, xp.Tensor) else x, value)


def value_of(value: Any) -> Any:
    """A variable's present value, whose rows no later update changes. Anything else stays as it is."""
    return value.clone() if is_variable(value) else value
