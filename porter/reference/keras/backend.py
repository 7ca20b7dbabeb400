"""`keras.backend`, in TensorFlow's own ops."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from porter.support.plain.keras import backend as plain
from porter.support.plain.keras.images import channels_first
from porter.support.plain.keras.settings import floatx

from .. import convolution, pooling
from ..core import Tensor, Variable, array, as_dtype, int_list, is_tensor, tensor, tensors
from ..core import primitives as P
from ..modules import namespace
from ..registry import api
from ..training.losses import functions as losses

tf = namespace("tensorflow")


def _backend(*names: str, defer: bool = True) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        for name in names or (function.__name__.rstrip("_"),):
            api(f"tf.keras.backend.{name}", defer=defer)(function)
        return function

    return register


for _function in (plain.int_shape, plain.is_keras_tensor, plain.in_train_phase, plain.in_test_phase):
    _backend(defer=False)(_function)
_backend("ndim", defer=False)(plain.rank_of)
_backend("function", defer=False)(plain.graph_function)


@_backend(defer=False)
def variable(value: Any, dtype: Any = None, name: str | None = None, constraint: Any = None) -> Variable:
    return Variable.create(value, dtype=dtype or floatx(), name=name, constraint=constraint)


@_backend()
def constant(value: Any, dtype: Any = None, shape: Any = None) -> Tensor:
    return tf.constant(value, dtype or floatx(), shape)


@_backend(defer=False)
def zeros(shape: Any, dtype: Any = None, name: str | None = None) -> Variable:
    return variable(np.zeros(int_list(shape)), dtype, name)


@_backend(defer=False)
def ones(shape: Any, dtype: Any = None, name: str | None = None) -> Variable:
    return variable(np.ones(int_list(shape)), dtype, name)


@_backend(defer=False)
def eye(size: int, dtype: Any = None, name: str | None = None) -> Variable:
    return variable(np.eye(size), dtype, name)


@_backend(defer=False)
def get_value(x: Any) -> Any:
    return tensor(x).numpy() if is_tensor(x) or hasattr(x, "as_tensor") else x


@_backend(defer=False)
def set_value(x: Variable, value: Any) -> None:
    x.store(np.asarray(value, x.dtype.numpy))


@_backend(defer=False)
def batch_get_value(tensors: Any) -> list[Any]:
    return [get_value(value) for value in tensors]


@_backend(defer=False)
def batch_set_value(tuples: Any) -> None:
    for target, value in tuples:
        set_value(target, value)


@_backend()
def moving_average_update(x: Variable, value: Any, momentum: float) -> Variable:
    return x.assign(momentum * x.array + (1 - momentum) * array(value))


@_backend(defer=False)
def dtype(x: Any) -> str:
    return x.dtype.name


@_backend(defer=False)
def count_params(x: Any) -> int:
    return math.prod(x.shape)


@_backend()
def cast_to_floatx(x: Any) -> Any:
    return P.cast(x, floatx()) if is_tensor(x) else np.asarray(x, floatx())


def _reduction(name: str, op: str, cast: Callable[[Tensor], Any]) -> None:
    @_backend(name)
    def reduce(x: Any, axis: Any = None, keepdims: bool = False) -> Tensor:
        return getattr(tf.math, op)(P.cast(x := tensor(x), cast(x)), axis, keepdims)


for _name, _op in (("mean", "reduce_mean"), ("var", "reduce_variance"), ("std", "reduce_std")):
    _reduction(_name, _op, lambda x: floatx() if x.dtype.name == "bool" else x.dtype)
for _name in ("any", "all"):
    _reduction(_name, f"reduce_{_name}", lambda x: "bool")


@_backend()
def argmax(x: Any, axis: int = -1) -> Tensor:
    return tf.argmax(x, axis)


@_backend()
def argmin(x: Any, axis: int = -1) -> Tensor:
    return tf.argmin(x, axis)


@_backend()
def sqrt(x: Any) -> Tensor:
    return P.sqrt(P.maximum(x, 0.0))


@_backend()
def clip(x: Any, min_value: Any, max_value: Any) -> Tensor:
    x = x if max_value is None else P.minimum(x, max_value)
    return tensor(x) if min_value is None else P.maximum(x, min_value)


@_backend()
def dot(x: Any, y: Any) -> Tensor:
    x, y = tensors(x, y)
    return tf.tensordot(x, y, [[x.ndim - 1], [y.ndim - 2]])


@_backend()
def batch_dot(x: Any, y: Any, axes: Any = None) -> Tensor:
    x, y = tensors(x, y)
    product = tf.einsum(plain.batch_dot_equation(x.ndim, y.ndim, axes), x, y)
    return P.expand_dims(product, 1) if product.ndim == 1 else product


@_backend()
def concatenate(tensors: Any, axis: int = -1) -> Tensor:
    return tf.concat(tensors, axis)


@_backend()
def expand_dims(x: Any, axis: int = -1) -> Tensor:
    return tf.expand_dims(x, axis)


@_backend()
def permute_dimensions(x: Any, pattern: Any) -> Tensor:
    return tf.transpose(x, pattern)


@_backend()
def repeat_elements(x: Any, rep: int, axis: int) -> Tensor:
    return tf.repeat(x, rep, axis)


@_backend()
def repeat(x: Any, n: int) -> Tensor:
    return P.stack([x] * int(n), 1)


@_backend()
def tile(x: Any, n: Any) -> Tensor:
    return tf.tile(x, int_list(n))


@_backend()
def reverse(x: Any, axes: Any) -> Tensor:
    return tf.reverse(x, int_list(axes))


@_backend()
def flatten(x: Any) -> Tensor:
    return tf.reshape(x, [-1])


@_backend()
def batch_flatten(x: Any) -> Tensor:
    return tf.reshape(x, [len(tensor(x)), -1])


@_backend()
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> Tensor:
    values = tf.range(0 if stop is None and start < 0 else start, stop, step)
    return values if as_dtype(dtype).name == "int32" else P.cast(values, dtype)


@_backend()
def one_hot(indices: Any, num_classes: int) -> Tensor:
    return tf.one_hot(indices, num_classes)


@_backend()
def temporal_padding(x: Any, padding: Any = (1, 1)) -> Tensor:
    return P.pad(x, [(0, 0), padding, (0, 0)])


@_backend()
def spatial_2d_padding(x: Any, padding: Any = ((1, 1), (1, 1)), data_format: str | None = None) -> Tensor:
    widths = [(0, 0), *padding]
    widths.insert(1 if channels_first(data_format) else 3, (0, 0))
    return P.pad(x, widths)


@_backend()
def switch(condition: Any, then_expression: Any, else_expression: Any) -> Tensor:
    def value(branch: Any) -> Any:
        return branch() if callable(branch) else branch

    chosen = array(condition).astype(bool)
    if not chosen.ndim:
        return tensor(value(then_expression if chosen else else_expression))
    first, second = tensors(value(then_expression), value(else_expression))
    extra = range(chosen.ndim, first.ndim) if chosen.ndim > 1 else ()
    return P.where(np.expand_dims(chosen, tuple(extra)), first, second)


@_backend()
def bias_add(x: Any, bias: Any, data_format: str | None = None) -> Tensor:
    x, bias = tensors(x, bias)
    if not channels_first(data_format):
        return x + bias
    return x + P.reshape(bias, [bias.shape[-1], *bias.shape[:-1], *[1] * x.ndim][: x.ndim - 1])


@_backend()
def batch_normalization(
    x: Any, mean: Any, var: Any, beta: Any, gamma: Any, axis: int = -1, epsilon: float = 1e-3
) -> Tensor:
    given = [mean, var, beta, gamma]
    if tensor(x).ndim == 4 and axis % 4 == 1:
        given = [None if each is None else P.reshape(each, [-1, 1, 1]) for each in given]
    return tf.nn.batch_normalization(x, *given, epsilon)


def _layout(data_format: str | None) -> str:
    return "channels_first" if channels_first(data_format) else "channels_last"


@_backend("conv2d")
def conv(
    x: Any,
    kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Tensor:
    return convolution.convolution(x, kernel, strides, padding, _layout(data_format), dilation_rate)


@_backend()
def depthwise_conv2d(
    x: Any,
    depthwise_kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Tensor:
    return convolution.depthwise_conv(
        x, depthwise_kernel, strides, padding, _layout(data_format), dilation_rate
    )


@_backend("pool2d")
def pool(
    x: Any,
    pool_size: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    pool_mode: str = "max",
) -> Tensor:
    return getattr(pooling, f"{pool_mode}_pool")(x, pool_size, strides, padding, _layout(data_format))


@_backend()
def random_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    return tf.random.normal(shape, mean, stddev, dtype or floatx(), seed)


@_backend()
def truncated_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    return tf.random.truncated_normal(shape, mean, stddev, dtype or floatx(), seed)


@_backend()
def random_uniform(
    shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Tensor:
    return tf.random.uniform(shape, minval, maxval, dtype or floatx(), seed)


@_backend()
def random_bernoulli(shape: Any, p: float = 0.0, dtype: Any = None, seed: Any = None) -> Tensor:
    return P.cast(tf.random.uniform(shape, seed=seed) <= p, dtype or floatx())


@_backend()
def dropout(x: Any, level: float, noise_shape: Any = None, seed: Any = None) -> Tensor:
    return tf.nn.dropout(x, level, noise_shape, seed)


@_backend()
def categorical_crossentropy(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> Tensor:
    return losses.categorical_crossentropy(target, output, from_logits, axis=axis)


@_backend()
def sparse_categorical_crossentropy(
    target: Any, output: Any, from_logits: bool = False, axis: int = -1
) -> Tensor:
    return losses.sparse_categorical_crossentropy(target, output, from_logits, axis=axis)


_backend("binary_crossentropy")(losses.elementwise_crossentropy)
