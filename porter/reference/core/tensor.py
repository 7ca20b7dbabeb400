"""Tensors, and the conversion of other values to them by TensorFlow's rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from porter.support.plain.errors import InvalidArgumentError
from porter.support.plain.shapes import TensorShape

from . import dtypes
from .deferral import dispatch
from .dtypes import BY_NUMPY, DType, as_dtype

_shape = functools.lru_cache(maxsize=4096)(TensorShape)


def _operator(api: str, name: str, reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        return dispatch(api, getattr(_primitives(), name), operands[::-1] if reflected else operands)

    return method


def _both(api: str, name: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _operator(api, name), _operator(api, name, reflected=True)


@functools.cache
def _primitives() -> Any:
    from . import primitives  # they are written in terms of Tensor

    return primitives


class Operators:
    """Python's operators. They go through `dispatch`, so a graph's nodes may inherit them."""

    __array_priority__ = 100  # `array * tensor` is the tensor's business

    __add__, __radd__ = _both("tf.math.add", "add")
    __sub__, __rsub__ = _both("tf.math.subtract", "subtract")
    __mul__, __rmul__ = _both("tf.math.multiply", "multiply")
    __truediv__, __rtruediv__ = _both("tf.math.truediv", "divide")
    __floordiv__, __rfloordiv__ = _both("tf.math.floordiv", "floordiv")
    __mod__, __rmod__ = _both("tf.math.floormod", "floormod")
    __pow__, __rpow__ = _both("tf.math.pow", "power")
    __matmul__, __rmatmul__ = _both("tf.linalg.matmul", "matmul")
    __and__, __rand__ = _both("tf.math.logical_and", "bitwise_and")
    __or__, __ror__ = _both("tf.math.logical_or", "bitwise_or")
    __xor__, __rxor__ = _both("tf.math.logical_xor", "bitwise_xor")
    __lt__, __gt__ = _operator("tf.math.less", "less"), _operator("tf.math.greater", "greater")
    __le__ = _operator("tf.math.less_equal", "less_equal")
    __ge__ = _operator("tf.math.greater_equal", "greater_equal")
    __neg__ = _operator("tf.math.negative", "negative")
    __abs__ = _operator("tf.math.abs", "absolute")
    __invert__ = _operator("tf.math.logical_not", "invert")
    __getitem__ = _operator("tf.strided_slice", "getitem")


class Valued(Operators):
    """What tensors and variables share. `array` is never changed in place."""

    array: np.ndarray
    device = "/job:localhost/replica:0/task:0/device:CPU:0"

    @property
    def dtype(self) -> DType:
        return BY_NUMPY[self.array.dtype]

    @property
    def shape(self) -> Any:
        return _shape(self.array.shape)

    @property
    def ndim(self) -> int:
        return self.array.ndim

    def get_shape(self) -> TensorShape:
        return self.shape

    def set_shape(self, shape: Any) -> None:
        self.shape.assert_is_compatible_with(shape)

    def numpy(self) -> Any:
        return self.array.copy()[()]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.array, dtype)

    def __eq__(self, other: Any) -> Any:
        return self._compare(other, "equal", False)

    def __ne__(self, other: Any) -> Any:
        return self._compare(other, "not_equal", True)

    def _compare(self, other: Any, name: str, mismatch: bool) -> Any:
        if other is None:
            return mismatch
        if isinstance(other, Valued):
            sizes = zip(self.array.shape[::-1], other.array.shape[::-1])
            if any(ours != theirs and 1 not in (ours, theirs) for ours, theirs in sizes):
                return Tensor(np.array(mismatch))
        return dispatch(f"tf.math.{name}", getattr(_primitives(), name), (self, other))

    __hash__ = object.__hash__  # TensorFlow 1 programs use tensors as keys

    def __bool__(self) -> bool:
        return bool(self.array)

    def __int__(self) -> int:
        return int(self.array.item())

    def __float__(self) -> float:
        return float(self.array.item())

    def __complex__(self) -> complex:
        return complex(self.array.item())

    def __index__(self) -> int:
        return self.array.__index__()

    def __iter__(self) -> Iterator[Tensor]:
        if not self.array.ndim:
            raise TypeError("Cannot iterate over a scalar tensor")
        return (self[place] for place in range(len(self.array)))

    def ref(self) -> Reference:
        return Reference(self)

    experimental_ref = ref


class Reference:
    """A hashable stand-in for a tensor or variable."""

    def __init__(self, wrapped: Any) -> None:
        self._wrapped = wrapped

    def deref(self) -> Any:
        return self._wrapped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and other._wrapped is self._wrapped

    def __hash__(self) -> int:
        return id(self._wrapped)


class Tensor(Valued):
    """Wraps an array as it is, with no copy. `tensor()` converts other values."""

    def __init__(self, array: Any) -> None:
        if type(array) is not np.ndarray:
            array = np.array(array, object) if isinstance(array, bytes) else np.asarray(array)
        self.array = array

    def __len__(self) -> int:
        if not self.array.ndim:
            raise TypeError("Scalar tensor has no `len()`")
        return len(self.array)

    def __str__(self) -> str:
        return f"tf.Tensor({shown(self, str)}, shape={self.shape}, dtype={self.dtype.name})"

    def __repr__(self) -> str:
        return f"<tf.Tensor: shape={self.shape}, dtype={self.dtype.name}, numpy={shown(self, repr)}>"

    def __format__(self, spec: str) -> str:
        return format(self.numpy(), spec)

    def __deepcopy__(self, memo: Any) -> Tensor:
        return self


def shown(value: Valued, style: Callable[[Any], str]) -> str:
    text = style(value.numpy() if value.ndim or style is str else value.array.item())
    return f"\n{text}" if "\n" in text else text


def is_tensor(value: Any) -> bool:
    """True for a tensor or a variable."""
    return isinstance(value, Valued)


def tensor(value: Any, dtype: Any = None) -> Tensor:
    """`tf.convert_to_tensor`. A tensor of another dtype is refused, never cast."""
    if not isinstance(value, Tensor):
        if hasattr(value, "as_tensor"):
            value = value.as_tensor()
        elif (inner := _first_tensor(value)) is not None:
            items = [tensor(item, inner.dtype if dtype is None else dtype) for item in value]
            value = _primitives().stack(items)
        else:
            return Tensor(_from_data(value, None if dtype is None else as_dtype(dtype)))
    if dtype is not None and value.dtype is not as_dtype(dtype):
        raise InvalidArgumentError(f"expected a {as_dtype(dtype).name} tensor, but got {value.dtype.name}")
    return value


def tensors(*values: Any) -> list[Tensor]:
    """Convert the operands of one op. All take the dtype of the first tensor, or else of the first."""
    if not values:
        return []
    model = _first_tensor(values)
    dtype = (tensor(values[0]) if model is None else model).dtype
    return [x if type(x) is Tensor and x.array.dtype is dtype.numpy else tensor(x, dtype) for x in values]


def array(value: Any, dtype: Any = None) -> np.ndarray:
    """The numbers in any value, for an argument with no gradient. Do not change the result in place."""
    return tensor(value, dtype).array


def ints(value: Any) -> Any:
    """Return a Python int, a list of them, or None, keeping the nesting of `value`."""
    if value is None:
        return None
    if isinstance(value, (int, float, np.generic)):
        return int(value)
    if isinstance(value, (Valued, np.ndarray)):
        return ints(np.asarray(value).tolist())
    return [ints(item) for item in value]


def int_list(value: Any) -> list[int]:
    found = ints(value)
    return [found] if isinstance(found, int) else found


def _first_tensor(value: Any) -> Valued | None:
    if isinstance(value, (list, tuple)):
        for item in value:
            if isinstance(item, Valued):
                return item
            if isinstance(item, (list, tuple)) and (found := _first_tensor(item)) is not None:
                return found
    return None


def _own_dtype(value: Any) -> np.dtype | None:
    """The dtype that a value brings along. A list has one only if its first leaf is a numpy float."""
    if not isinstance(value, (list, tuple)):
        return np.asarray(value).dtype if hasattr(value, "__array__") else None
    first = _own_dtype(value[0]) if value else None
    return first if first is not None and first.kind in "fc" else None


def _from_data(value: Any, dtype: DType | None) -> np.ndarray:
    data = np.array(value)
    if data.dtype.kind == "O" and data.size and not isinstance(data.flat[0], (str, bytes)):
        data = np.array(data.tolist())
        if data.dtype.kind == "O":
            raise ValueError(f"cannot convert {type(data.flat[0]).__name__} to a tensor")
    if data.dtype.kind in "OSU" or dtype is dtypes.string:
        return _strings(value, dtype)
    own = _own_dtype(value)
    if dtype is None:
        if own is not None:
            return data.astype(own, copy=False)
        if data.dtype.kind in "iu":
            return data.astype(np.int32 if (data == data.astype(np.int32)).all() else np.int64)
        return data.astype(np.float32) if data.dtype.kind == "f" else data
    if own is None and data.size and data.dtype.kind == "f" and not dtype.is_differentiable:
        raise TypeError(f"Cannot convert {value!r} to a tensor of dtype {dtype.name}")
    with np.errstate(all="ignore"):
        return data.astype(dtype.numpy, copy=False)


def _strings(value: Any, dtype: DType | None) -> np.ndarray:
    items = np.array(value, dtype=object)
    if dtype not in (None, dtypes.string) or not all(isinstance(item, (str, bytes)) for item in items.flat):
        raise TypeError(f"Cannot convert {value!r} to a tensor of dtype {(dtype or dtypes.string).name}")
    encoded = [item.encode() if isinstance(item, str) else bytes(item) for item in items.flat]
    return np.array(encoded, dtype=object).reshape(items.shape)
