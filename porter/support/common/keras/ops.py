"""The functions of `keras.ops` that differ from TensorFlow's: they follow numpy, and promote dtypes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...plain.keras import settings
from ...plain.keras.backend import promoted, split_sizes
from .. import creation, elementwise, indexing, nonlinear, norms, products, reductions, shaping, sorting
from ..dtypes import name_of_dtype
from ..kinds import DTypeLike, IntsLike, TensorLike
from ..native import Tensor, xp
from ..operators import binary
from ..tensors import int_list, ints, numpy, tensor
from .backend import keras_pool


def _common(*values: TensorLike, floating: bool = False) -> list[Tensor]:
    given = [value if isinstance(value, (int, float)) else tensor(value) for value in values]
    typed = [name_of_dtype(value.dtype) for value in given if isinstance(value, xp.Tensor)]
    dtype = promoted(typed, [value for value in given if isinstance(value, (int, float))], floating)
    return [tensor(value, dtype) for value in given]


def as_float(x: TensorLike) -> Tensor:
    return _common(x, floating=True)[0]


def promoting(x1: TensorLike, symbol: str, x2: TensorLike) -> Tensor:
    """An operator between operands of any two dtypes."""
    x1, x2 = _common(x1, x2, floating=symbol == "/")
    return binary(x1, symbol, x2)


def ops_power(x1: TensorLike, x2: TensorLike) -> Tensor:
    x, y = _common(x1, x2)
    return elementwise.power(x, x2 if isinstance(x2, (int, float)) else y)


def ops_maximum(x1: TensorLike, x2: TensorLike) -> Tensor:
    return elementwise.maximum(*_common(x1, x2))


def ops_minimum(x1: TensorLike, x2: TensorLike) -> Tensor:
    return elementwise.minimum(*_common(x1, x2))


def ops_divide_no_nan(x1: TensorLike, x2: TensorLike) -> Tensor:
    return elementwise.divide_no_nan(*_common(x1, x2, floating=True))


def ops_logical(x1: TensorLike, symbol: str, x2: TensorLike) -> Tensor:
    return binary(tensor(x1, "bool"), symbol, tensor(x2, "bool"))


def ops_where(condition: TensorLike, x1: TensorLike = None, x2: TensorLike = None) -> Tensor:
    if x1 is None and x2 is None:
        return tensor(indexing.where(tensor(condition, "bool")).T, "int32")
    return indexing.where(tensor(condition, "bool"), *_common(x1, x2))


def ops_matmul(x1: TensorLike, x2: TensorLike) -> Tensor:
    x, y = _common(x1, x2)
    return ops_dot(x, y) if min(x.ndim, y.ndim) == 1 else products.matmul(x, y)


def ops_dot(x1: TensorLike, x2: TensorLike) -> Tensor:
    x, y = _common(x1, x2)
    return products.tensordot(x, y, [[x.ndim - 1], [max(y.ndim - 2, 0)]]) if x.ndim and y.ndim else x * y


def ops_outer(x1: TensorLike, x2: TensorLike) -> Tensor:
    x, y = _common(x1, x2)
    return x.reshape([-1, 1]) * y.reshape([1, -1])


def ops_tensordot(x1: TensorLike, x2: TensorLike, axes: Any = 2) -> Tensor:
    x, y = _common(x1, x2)
    return products.tensordot(x, y, axes)


def ops_array(x: TensorLike, dtype: DTypeLike = None) -> Tensor:
    return tensor(x, dtype)


def convert_to_numpy(x: Any) -> np.ndarray:
    return np.asarray(numpy(x) if hasattr(x, "numpy") else x)


def static_sizes(x: TensorLike) -> tuple[int, ...]:
    return tuple(tensor(x).shape)


def _countable(x: TensorLike) -> Tensor:
    x = tensor(x)
    return tensor(x, "int32") if x.dtype in (xp.bool, xp.int8, xp.int16, xp.uint8) else x


def ops_sum(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_sum(_countable(x), axis, keepdims)


def ops_mean(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_mean(as_float(x), axis, keepdims)


def ops_std(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_std(as_float(x), axis, keepdims)


def ops_var(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_variance(as_float(x), axis, keepdims)


def _along(x: TensorLike, axis: int | None) -> tuple[Tensor, int]:
    """With no axis, numpy works on the flattened array."""
    return (tensor(x).reshape([-1]), 0) if axis is None else (tensor(x), axis)


def _position(find: Callable[..., Tensor], x: TensorLike, axis: int | None, keepdims: bool) -> Tensor:
    found = find(*_along(x, axis), "int32")
    if not keepdims:
        return found
    return found.reshape([1] * tensor(x).ndim) if axis is None else found.unsqueeze(axis)


def ops_argmax(x: TensorLike, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return _position(reductions.argmax, x, axis, keepdims)


def ops_argmin(x: TensorLike, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return _position(reductions.argmin, x, axis, keepdims)


def ops_cumsum(x: TensorLike, axis: int | None = None, dtype: DTypeLike = None) -> Tensor:
    return reductions.cumsum(*_along(_countable(tensor(x, dtype)), axis))


def ops_cumprod(x: TensorLike, axis: int | None = None, dtype: DTypeLike = None) -> Tensor:
    return reductions.cumprod(*_along(_countable(tensor(x, dtype)), axis))


def ops_concatenate(xs: Sequence[TensorLike], axis: int = 0) -> Tensor:
    return shaping.concat(_common(*xs), axis)


def ops_stack(x: Sequence[TensorLike], axis: int = 0) -> Tensor:
    return shaping.stack(_common(*x), axis)


def ops_split(x: TensorLike, indices_or_sections: IntsLike, axis: int = 0) -> list[Tensor]:
    x = tensor(x)
    return shaping.split(x, split_sizes(x.shape[axis], ints(indices_or_sections)), axis)


def ops_expand_dims(x: TensorLike, axis: IntsLike) -> Tensor:
    x, axes = tensor(x), int_list(axis)
    for each in sorted(each % (x.ndim + len(axes)) for each in axes):
        x = x.unsqueeze(each)
    return x


def ops_reshape(x: TensorLike, newshape: IntsLike) -> Tensor:
    return shaping.reshape(x, int_list(newshape))


def ops_transpose(x: TensorLike, axes: IntsLike = None) -> Tensor:
    x = tensor(x)
    return shaping.transpose(x, axes if axes is None else [axis % x.ndim for axis in ints(axes)])


def ops_swapaxes(x: TensorLike, axis1: int, axis2: int) -> Tensor:
    x = tensor(x)
    order = list(range(x.ndim))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return shaping.transpose(x, order)


def ops_tile(x: TensorLike, repeats: IntsLike) -> Tensor:
    x, counts = tensor(x), int_list(repeats)
    x = x.reshape([*[1] * (len(counts) - x.ndim), *x.shape])
    return shaping.tile(x, [1] * (x.ndim - len(counts)) + counts)


def ops_flip(x: TensorLike, axis: IntsLike = None) -> Tensor:
    x = tensor(x)
    return shaping.reverse(x, list(range(x.ndim)) if axis is None else int_list(axis))


def ops_roll(x: TensorLike, shift: IntsLike, axis: IntsLike = None) -> Tensor:
    values, along = _along(x, axis)
    return shaping.roll(values, shift, along).reshape(list(tensor(x).shape))


def ops_pad(
    x: TensorLike, pad_width: Any, mode: str = "constant", constant_values: TensorLike = None
) -> Tensor:
    x, widths = tensor(x), ints(pad_width)
    widths = np.broadcast_to(widths, (x.ndim, 2)).tolist()
    return shaping.pad(x, widths, mode, 0 if constant_values is None else constant_values)


def ops_take(x: TensorLike, indices: TensorLike, axis: int | None = None) -> Tensor:
    x, axis = _along(x, axis)
    indices = tensor(indices)
    return indexing.gather(x, xp.where(indices < 0, indices + x.shape[axis], indices), axis=axis)


def take_along_axis(x: TensorLike, indices: TensorLike, axis: int | None = None) -> Tensor:
    x, axis = _along(x, axis)
    x, indices = ops_swapaxes(x, axis, -1), ops_swapaxes(indices, axis, -1)
    batch = np.broadcast_shapes(tuple(x.shape[:-1]), tuple(indices.shape[:-1]))
    x, indices = (shaping.broadcast_to(each, [*batch, each.shape[-1]]) for each in (x, indices))
    indices = xp.where(indices < 0, indices + x.shape[-1], indices)
    return ops_swapaxes(indexing.gather(x, indices, axis=len(batch), batch_dims=len(batch)), axis, -1)


def ops_zeros(shape: IntsLike, dtype: DTypeLike = None) -> Tensor:
    return creation.zeros(int_list(shape), dtype or settings.floatx())


def ops_ones(shape: IntsLike, dtype: DTypeLike = None) -> Tensor:
    return creation.ones(int_list(shape), dtype or settings.floatx())


def ops_full(shape: IntsLike, fill_value: TensorLike, dtype: DTypeLike = None) -> Tensor:
    return shaping.broadcast_to(tensor(fill_value, dtype or settings.floatx()), int_list(shape))


def ops_full_like(x: TensorLike, fill_value: TensorLike, dtype: DTypeLike = None) -> Tensor:
    x = tensor(x)
    return ops_full(list(x.shape), fill_value, dtype or x.dtype)


def ops_arange(
    start: TensorLike, stop: TensorLike = None, step: TensorLike = None, dtype: DTypeLike = None
) -> Tensor:
    return creation.arange(start, stop, 1 if step is None else step, dtype)


def ops_eye(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = None) -> Tensor:
    return tensor(np.eye(ints(N), ints(M), ints(k)), dtype or settings.floatx())


def ops_tril(x: TensorLike, k: int = 0) -> Tensor:
    return xp.tril(tensor(x), k)


def ops_triu(x: TensorLike, k: int = 0) -> Tensor:
    return xp.triu(tensor(x), k)


def ops_one_hot(x: TensorLike, num_classes: int, axis: int = -1, dtype: DTypeLike = None) -> Tensor:
    return creation.one_hot(tensor(x, "int64"), num_classes, axis=axis, dtype=dtype or settings.floatx())


def ops_softmax(x: TensorLike, axis: int | None = -1) -> Tensor:
    logits = tensor(x)
    result = nonlinear.softmax(*_along(logits, axis)).reshape(list(logits.shape))
    result._keras_logits = logits
    return result


def ops_gelu(x: TensorLike, approximate: bool = True) -> Tensor:
    return nonlinear.gelu(x, approximate)


def ops_norm(x: TensorLike, ord: Any = None, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    x = as_float(x)
    axis = (0, 1) if axis is None and x.ndim == 2 else axis
    return norms.norm(x, "euclidean" if ord is None else ord, axis, keepdims)


def ops_normalize(x: TensorLike, axis: int = -1, order: int = 2, epsilon: float | None = None) -> Tensor:
    x, least = as_float(x), settings.epsilon() if epsilon is None else epsilon
    if order == 2:
        return reductions.l2_normalize(x, axis, least * least)
    return x / elementwise.maximum(norms.norm(x, order, axis, True), least)


def ops_argsort(x: TensorLike, axis: int | None = -1) -> Tensor:
    return sorting.argsort(*_along(x, axis))


def ops_max_pool(
    inputs: TensorLike,
    pool_size: IntsLike,
    strides: IntsLike = None,
    padding: str = "valid",
    data_format: str | None = None,
) -> Tensor:
    return keras_pool(inputs, pool_size, strides or pool_size, padding, data_format, "max")


def ops_average_pool(
    inputs: TensorLike,
    pool_size: IntsLike,
    strides: IntsLike = None,
    padding: str = "valid",
    data_format: str | None = None,
) -> Tensor:
    return keras_pool(inputs, pool_size, strides or pool_size, padding, data_format, "avg")
