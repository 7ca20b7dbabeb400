"""`keras.ops` and `keras.random`, in TensorFlow's own ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain.keras import settings
from porter.support.plain.keras.backend import promoted, split_sizes
from porter.support.plain.keras.seeding import drawing_with

from ..core import Tensor, array, int_list, ints, is_tensor, tensor
from ..core import primitives as P
from ..modules import namespace
from ..registry import api
from . import backend

tf = namespace("tensorflow")


def _op(function: Any, name: str | None = None) -> Any:
    return api(f"tf.keras.ops.{name or function.__name__.rstrip('_')}")(function)


def _random(function: Any) -> Any:
    return api(f"tf.keras.random.{function.__name__}")(function)


def _common(*values: Any, floating: bool = False) -> list[Tensor]:
    numbers = [value for value in values if isinstance(value, (int, float))]
    typed = [tensor(value).dtype.name for value in values if not isinstance(value, (int, float))]
    dtype = promoted(typed, numbers, floating)
    return [
        tensor(value, dtype) if isinstance(value, float) else P.cast(tensor(value), dtype) for value in values
    ]


def _float(x: Any) -> Tensor:
    return _common(x, floating=True)[0]


def _unary(name: str, op: str) -> None:
    def apply(x: Any) -> Tensor:
        return getattr(tf.math, op)(_float(x))

    _op(apply, name)


def _binary(name: str, op: str) -> None:
    def apply(x1: Any, x2: Any) -> Tensor:
        if op.startswith("logical"):
            return getattr(tf.math, op)(*(P.cast(tensor(x), "bool") for x in (x1, x2)))
        return getattr(tf.math, op)(*_common(x1, x2, floating=op.startswith("divide")))

    _op(apply, name)


def _reduction(name: str, op: str, prepare: Callable[[Any], Tensor]) -> None:
    def apply(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
        return getattr(tf.math, op)(prepare(x), axis, keepdims)

    _op(apply, name)


def _countable(x: Any) -> Tensor:
    x = tensor(x)
    return P.cast(x, "int32") if x.array.dtype.kind in "biu" and x.array.itemsize < 4 else x


for _name in ("sqrt", "exp", "log", "sin", "cos"):
    _unary(_name, _name)
for _name in (
    *("add", "subtract", "multiply", "divide", "divide_no_nan", "maximum", "minimum"),
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
    *("logical_and", "logical_or", "logical_xor"),
):
    _binary(_name, _name)
for _name, _tf_name in (("power", "pow"), ("mod", "floormod"), ("floor_divide", "floordiv")):
    _binary(_name, _tf_name)
_reduction("sum", "reduce_sum", _countable)
for _name, _tf_name in (("mean", "reduce_mean"), ("std", "reduce_std"), ("var", "reduce_variance")):
    _reduction(_name, _tf_name, _float)


@_op
def logical_not(x: Any) -> Tensor:
    return Tensor(~array(x).astype(bool))


@_op
def where(condition: Any, x1: Any = None, x2: Any = None) -> Tensor:
    if x1 is None:
        return Tensor(np.array(np.nonzero(array(condition)), np.int32))
    return P.where(array(condition).astype(bool), *_common(x1, x2))


@_op
def clip(x: Any, x_min: Any, x_max: Any) -> Tensor:
    return tf.clip_by_value(x, x_min, x_max)


@_op
def dot(x1: Any, x2: Any) -> Tensor:
    x, y = _common(x1, x2)
    return tf.tensordot(x, y, [[-1], [-2 if y.ndim > 1 else -1]]) if x.ndim and y.ndim else x * y


@_op
def matmul(x1: Any, x2: Any) -> Tensor:
    x, y = _common(x1, x2)
    return P.matmul(x, y) if x.ndim > 1 and y.ndim > 1 else dot(x, y)


@_op
def outer(x1: Any, x2: Any) -> Tensor:
    return tf.tensordot(*(P.reshape(x, [-1]) for x in _common(x1, x2)), 0)


@_op
def tensordot(x1: Any, x2: Any, axes: Any = 2) -> Tensor:
    return tf.tensordot(*_common(x1, x2), axes)


@_op
def array_(x: Any, dtype: Any = None) -> Tensor:
    return P.cast(x, dtype) if dtype and is_tensor(x) else tensor(np.asarray(x) if dtype else x, dtype)


@_op
def convert_to_numpy(x: Any) -> Any:
    return np.array(x)


@_op
def shape(x: Any) -> Any:
    return array(x).shape


def _along(x: Any, axis: int | None) -> tuple[Tensor, int]:
    return (P.reshape(x, [-1]), 0) if axis is None else (tensor(x), axis)


@_op
def argmax(x: Any, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return Tensor(np.argmax(array(x), axis, keepdims=keepdims).astype(np.int32))


@_op
def argmin(x: Any, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return Tensor(np.argmin(array(x), axis, keepdims=keepdims).astype(np.int32))


@_op
def argsort(x: Any, axis: int | None = -1) -> Tensor:
    return Tensor(np.argsort(array(x), axis, stable=True).astype(np.int32))


@_op
def cumsum(x: Any, axis: int | None = None, dtype: Any = None) -> Tensor:
    return tf.math.cumsum(*_along(_countable(array_(x, dtype)), axis))


@_op
def cumprod(x: Any, axis: int | None = None, dtype: Any = None) -> Tensor:
    return tf.math.cumprod(*_along(_countable(array_(x, dtype)), axis))


@_op
def concatenate(xs: Any, axis: int = 0) -> Tensor:
    return tf.concat(_common(*xs), axis)


@_op
def stack(x: Any, axis: int = 0) -> Tensor:
    return tf.stack(_common(*x), axis)


@_op
def split(x: Any, indices_or_sections: Any, axis: int = 0) -> list[Tensor]:
    return tf.split(x, split_sizes(tensor(x).shape[axis], ints(indices_or_sections)), axis)


def _moved(x: Any, move: Callable[[np.ndarray], np.ndarray]) -> Tensor:
    """Rearrange the elements as `move` rearranges an array of their positions."""
    x = tensor(x)
    return P.take(P.reshape(x, [-1]), move(np.arange(x.array.size).reshape(x.array.shape)))


@_op
def expand_dims(x: Any, axis: Any) -> Tensor:
    return P.reshape(x, np.expand_dims(array(x), tuple(int_list(axis))).shape)


@_op
def reshape(x: Any, newshape: Any) -> Tensor:
    return tf.reshape(x, int_list(newshape))


@_op
def transpose(x: Any, axes: Any = None) -> Tensor:
    return _moved(x, lambda places: places.transpose(ints(axes)))


@_op
def swapaxes(x: Any, axis1: int, axis2: int) -> Tensor:
    return _moved(x, lambda places: places.swapaxes(axis1, axis2))


@_op
def tile(x: Any, repeats: Any) -> Tensor:
    return _moved(x, lambda places: np.tile(places, ints(repeats)))


@_op
def flip(x: Any, axis: Any = None) -> Tensor:
    return _moved(x, lambda places: np.flip(places, ints(axis)))


@_op
def roll(x: Any, shift: Any, axis: Any = None) -> Tensor:
    return _moved(x, lambda places: np.roll(places, ints(shift), ints(axis)))


@_op
def take(x: Any, indices: Any, axis: int | None = None) -> Tensor:
    x, axis = (x, 0) if axis == 0 else _along(x, axis)
    return tf.gather(
        x, np.where(array(indices) < 0, array(indices) + np.shape(x)[axis], array(indices)), axis=axis
    )


@_op
def take_along_axis(x: Any, indices: Any, axis: int | None = None) -> Tensor:
    return _moved(x, lambda places: np.take_along_axis(places, array(indices), axis))


@_op
def pad(x: Any, pad_width: Any, mode: str = "constant", constant_values: Any = None) -> Tensor:
    widths = np.broadcast_to(ints(pad_width), (tensor(x).ndim, 2))
    return tf.pad(x, widths, mode.upper(), 0 if constant_values is None else constant_values)


@_op
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Tensor:
    return tf.broadcast_to(array_(fill_value, dtype or settings.floatx()), int_list(shape))


@_op
def full_like(x: Any, fill_value: Any, dtype: Any = None) -> Tensor:
    return full(array(x).shape, fill_value, dtype or tensor(x).dtype)


@_op
def zeros(shape: Any, dtype: Any = None) -> Tensor:
    return full(shape, 0, dtype)


@_op
def ones(shape: Any, dtype: Any = None) -> Tensor:
    return full(shape, 1, dtype)


@_op
def arange(start: Any, stop: Any = None, step: Any = None, dtype: Any = None) -> Tensor:
    return tf.range(start, stop, 1 if step is None else step, dtype)


@_op
def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Tensor:
    return tensor(np.eye(ints(N), ints(M), ints(k)), dtype or settings.floatx())


@_op
def tril(x: Any, k: int = 0) -> Tensor:
    return P.where(np.tril(np.ones(np.shape(x), bool), k), x, tf.zeros_like(x))


@_op
def triu(x: Any, k: int = 0) -> Tensor:
    return P.where(np.triu(np.ones(np.shape(x), bool), k), x, tf.zeros_like(x))


@_op
def one_hot(x: Any, num_classes: int, axis: int = -1, dtype: Any = None) -> Tensor:
    return tf.one_hot(array(x).astype(np.int64), num_classes, axis=axis, dtype=dtype or settings.floatx())


@_op
def softmax(x: Any, axis: int | None = -1) -> Tensor:
    result: Any = P.reshape(tf.nn.softmax(*_along(x, axis)), np.shape(x))
    result._keras_logits = x
    return result


@_op
def gelu(x: Any, approximate: bool = True) -> Tensor:
    return tf.nn.gelu(x, approximate)


@_op
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Tensor:
    whole_matrix = axis is None and np.ndim(x) == 2
    return tf.norm(_float(x), "euclidean" if ord is None else ord, (0, 1) if whole_matrix else axis, keepdims)


@_op
def normalize(x: Any, axis: int = -1, order: int = 2, epsilon: float | None = None) -> Tensor:
    x, least = _float(x), settings.epsilon() if epsilon is None else epsilon
    if order == 2:
        return x / P.sqrt(P.maximum(P.reduce_sum(x * x, axis, True), least**2))
    return x / P.maximum(tf.norm(x, order, axis, True), least)


@_op
def max_pool(
    inputs: Any, pool_size: Any, strides: Any = None, padding: str = "valid", data_format: Any = None
) -> Tensor:
    return backend.pool(inputs, pool_size, strides or pool_size, padding, data_format, "max")


@_op
def average_pool(
    inputs: Any, pool_size: Any, strides: Any = None, padding: str = "valid", data_format: Any = None
) -> Tensor:
    return backend.pool(inputs, pool_size, strides or pool_size, padding, data_format, "avg")


@api("tf.keras.ops.image.resize")
def resize(images: Any, size: Any, interpolation: str = "bilinear", antialias: bool = False) -> Tensor:
    return tf.image.resize(images, size, interpolation, antialias=antialias)


@_random
def normal(shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return backend.random_normal(shape, mean, stddev, dtype)


@_random
def truncated_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    with drawing_with(seed):
        return backend.truncated_normal(shape, mean, stddev, dtype)


@_random
def uniform(shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return backend.random_uniform(shape, minval, maxval, dtype)


@_random
def randint(shape: Any, minval: int, maxval: int, dtype: Any = "int32", seed: Any = None) -> Tensor:
    return uniform(shape, minval, maxval, dtype, seed)


@_random
def categorical(logits: Any, num_samples: int, dtype: Any = "int32", seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return tf.random.categorical(logits, num_samples, dtype)


@_random
def dropout(inputs: Any, rate: float, noise_shape: Any = None, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return tf.nn.dropout(inputs, rate, noise_shape)


@_random
def shuffle(x: Any, axis: int = 0, seed: Any = None) -> Tensor:
    with drawing_with(seed):
        return swapaxes(tf.random.shuffle(swapaxes(x, 0, axis)), 0, axis)
