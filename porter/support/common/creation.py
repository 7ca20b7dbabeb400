"""New tensors, and casts."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..plain.strings import StringTensor
from .dtypes import as_dtype, dtype_limits, is_complex, is_floating, is_integer, numpy_dtype, string
from .kinds import DTypeLike, IntsLike, TensorLike, Tensors
from .native import DType, Tensor, convert, is_variable, xp
from .tensors import int_list, ints, tensor, tensors, to_numpy


def convert_to_tensor(value: TensorLike, dtype: DTypeLike = None, dtype_hint: DTypeLike = None) -> Tensor:
    found = tensor(value, dtype)
    hinted = dtype is None and dtype_hint is not None and not isinstance(value, xp.Tensor)
    # A hint holds only if it loses no fraction.
    if hinted and (is_floating(dtype_hint) or is_complex(dtype_hint) or is_integer(found.dtype)):
        return tensor(value, dtype_hint)
    return found.clone() if is_variable(found) or hasattr(found, "dense_shape") else found  # no sparse rows


def constant(value: TensorLike, dtype: DTypeLike = None, shape: IntsLike = None) -> Tensor:
    found = convert_to_tensor(value, dtype)
    if shape is None:
        return found
    sizes, count = int_list(shape), math.prod(found.shape)
    return fill(sizes, found.reshape([])) if count == 1 else found.reshape(sizes)


def constant_v1(value: TensorLike, dtype: DTypeLike = None, shape: IntsLike = None) -> Tensor:
    """A list that is too short for `shape` is filled up with its last value."""
    found = convert_to_tensor(value, dtype)
    count = math.prod(found.shape)
    if shape is not None and 1 < count < (wanted := math.prod(int_list(shape))):
        flat = found.reshape([-1])
        found = xp.cat([flat, fill([wanted - count], flat[-1])])
    return constant(found, shape=shape)


def static_value(tensor: Any) -> Any:
    """`tf.get_static_value` without a graph, where every tensor is known and no variable is."""
    if is_variable(tensor):
        return None
    return to_numpy(tensor) if isinstance(tensor, (xp.Tensor, StringTensor)) else tensor


def identity(input: TensorLike) -> Tensor:
    if isinstance(input, xp.Tensor):
        return input.clone()
    return input if is_sparse(input) else tensor(input)


def identity_n(input: Tensors) -> list[Tensor]:
    return [identity(value) for value in input]


def is_sparse(value: Any) -> bool:
    return hasattr(value, "with_values")


def is_tensor(x: Any) -> bool:
    return isinstance(x, (xp.Tensor, StringTensor)) or is_sparse(x)


def cast(x: TensorLike, dtype: DTypeLike) -> Tensor:
    if is_sparse(x):
        return x.with_values(cast(x.values, dtype))
    x = tensor(x)
    if is_complex(x.dtype) and not is_complex(dtype):
        x = xp.real(x)
    return tensor(x, dtype)


def saturate_cast(value: TensorLike, dtype: DTypeLike) -> Tensor:
    value = tensor(value)
    source, wanted = dtype_limits(value.dtype), dtype_limits(dtype)
    kind = numpy_dtype(value.dtype)
    number = float if is_floating(value.dtype) else int
    low = max(np.asarray(source.min).item(), np.asarray(wanted.min).item())
    high = min(np.asarray(source.max).item(), np.asarray(wanted.max).item())
    if number(kind(high)) > high:
        high = np.nextafter(kind(high), kind(0))
    if (low, high) != (source.min, source.max):
        value = xp.clamp(value, number(low), number(high))
    return tensor(value, dtype)


def bitcast(input: TensorLike, type: DTypeLike) -> Tensor:
    value = tensor(input).detach()
    shape, before, after = list(value.shape), value.element_size(), np.dtype(numpy_dtype(type)).itemsize
    if before != after:
        shape = [*shape, before // after] if before > after else shape[:-1]
    return value.reshape([-1]).clone().view(as_dtype(type)).reshape(shape)


def fill(dims: IntsLike, value: TensorLike) -> Tensor:
    value = tensor(value)
    if isinstance(value, StringTensor):
        return StringTensor(np.broadcast_to(value, int_list(dims)))
    return xp.broadcast_to(value, int_list(dims)).clone()


def broadcast(*values: Tensor) -> list[Tensor]:
    shape = list(np.broadcast_shapes(*(tuple(value.shape) for value in values)))
    return [value if list(value.shape) == shape else xp.broadcast_to(value, shape) for value in values]


def zeros(shape: IntsLike, dtype: DTypeLike = None) -> Tensor:
    dtype = as_dtype("float32" if dtype is None else dtype)
    return fill(shape, "") if dtype is string else xp.zeros(int_list(shape), dtype=dtype)


def ones(shape: IntsLike, dtype: DTypeLike = None) -> Tensor:
    return xp.ones(int_list(shape), dtype=as_dtype("float32" if dtype is None else dtype))


def zeros_like(input: TensorLike, dtype: DTypeLike = None) -> Tensor:
    value = tensor(input)
    return zeros(value.shape, value.dtype if dtype is None else dtype)


def ones_like(input: TensorLike, dtype: DTypeLike = None) -> Tensor:
    value = tensor(input)
    return ones(value.shape, value.dtype if dtype is None else dtype)


def eye(
    num_rows: IntsLike, num_columns: IntsLike = None, batch_shape: IntsLike = None, dtype: DTypeLike = None
) -> Tensor:
    rows = ints(num_rows)
    columns = rows if num_columns is None else ints(num_columns)
    matrix = tensor(xp.eye(rows, columns), dtype)
    return matrix if batch_shape is None else xp.tile(matrix, [*int_list(batch_shape), 1, 1])


def _widest(values: list[TensorLike]) -> DType:
    order = [xp.int32, xp.int64, xp.float16, xp.bfloat16, xp.float32, xp.float64]
    return max((tensor(value).dtype for value in values), key=order.index)


def arange(
    start: TensorLike, limit: TensorLike = None, delta: TensorLike = 1, dtype: DTypeLike = None
) -> Tensor:
    bounds = [0, start, delta] if limit is None else [start, limit, delta]
    dtype = _widest(bounds) if dtype is None else as_dtype(dtype)
    if is_integer(dtype):
        return convert(xp.arange(*ints(bounds)), dtype)
    # The length is worked out in the result's own precision.
    first, last, step = (numpy_dtype(dtype)(to_numpy(bound)) for bound in bounds)
    count = math.ceil((last - first) / step)
    return convert(xp.arange(count), dtype) * float(step) + float(first)


def linspace(start: TensorLike, stop: TensorLike, num: IntsLike, axis: IntsLike = 0) -> Tensor:
    """Written out, because the targets' own passes no gradient to the ends."""
    start, stop = broadcast(*tensors(start, stop))
    if is_integer(start.dtype):
        start, stop = convert(start, xp.float64), convert(stop, xp.float64)
    count = ints(num)
    steps = convert(xp.arange(max(count - 1, 1)), start.dtype).reshape([-1, *[1] * start.ndim])
    values = xp.cat([start + (stop - start) / max(count - 1, 1) * steps, stop[None]])[:count]
    return xp.moveaxis(values, 0, ints(axis))


def meshgrid(*args: TensorLike, indexing: str = "xy") -> list[Tensor]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = [tensor(value).reshape([-1]) for value in args]
    axes = list(range(len(vectors)))
    if indexing == "xy" and len(axes) > 1:
        axes[:2] = 1, 0
    shape = [vectors[axis].shape[0] for axis in axes]
    return [
        xp.broadcast_to(vector.reshape([-1, *[1] * (len(axes) - 1 - axis)]), shape).clone()
        for vector, axis in zip(vectors, axes)
    ]


def one_hot(
    indices: TensorLike,
    depth: IntsLike,
    on_value: TensorLike = None,
    off_value: TensorLike = None,
    axis: IntsLike = None,
    dtype: DTypeLike = None,
) -> Tensor:
    """An index out of range gives a row of `off_value`."""
    hot = tensor(indices, "int64").unsqueeze(-1) == xp.arange(ints(depth))
    if axis is not None:
        hot = xp.moveaxis(hot, -1, ints(axis))
    given = [value for value in (on_value, off_value) if value is not None]
    if not given:
        return tensor(hot, "float32" if dtype is None else dtype)
    dtype = tensors(*given)[0].dtype if dtype is None else dtype
    on, off = 1 if on_value is None else on_value, 0 if off_value is None else off_value
    return xp.where(hot, tensor(on, dtype).detach(), tensor(off, dtype).detach())


def sequence_mask(lengths: TensorLike, maxlen: IntsLike = None, dtype: DTypeLike = None) -> Tensor:
    lengths = tensor(lengths, "int64")
    if maxlen is None:
        maxlen = max(int(lengths.max()), 0) if math.prod(lengths.shape) else 0
    return tensor(xp.arange(ints(maxlen)) < lengths.unsqueeze(-1), dtype)
