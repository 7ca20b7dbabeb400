"""The functions of `keras.backend` that differ from TensorFlow's ops of the same name."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...plain.graph.proxies import at_once
from ...plain.keras.backend import batch_dot_equation
from ...plain.keras.images import channels_first
from ...plain.keras.settings import floatx
from .. import convolution, creation, pooling, reductions, shaping
from ..dtypes import name_of_dtype
from ..elementwise import clip_by_value, maximum
from ..indexing import where
from ..kinds import DTypeLike, IntsLike, TensorLike
from ..native import Tensor, Variable, xp
from ..normalization import batch_normalization
from ..products import einsum, tensordot
from ..random_ops import random_normal, random_uniform, truncated_normal
from ..tensors import int_list, numpy, tensor, tensors
from ..variables import assign, variable


@at_once
def keras_variable(
    value: TensorLike, dtype: DTypeLike = None, name: str | None = None, constraint: Any = None
) -> Variable:
    return variable(value, True, name, dtype or floatx(), constraint=constraint)


def keras_constant(value: TensorLike, dtype: DTypeLike = None, shape: IntsLike = None) -> Tensor:
    return creation.constant(value, dtype or floatx(), shape)


@at_once
def zeros_variable(shape: IntsLike, dtype: DTypeLike = None, name: str | None = None) -> Variable:
    return keras_variable(creation.zeros(shape), dtype, name)


@at_once
def ones_variable(shape: IntsLike, dtype: DTypeLike = None, name: str | None = None) -> Variable:
    return keras_variable(creation.ones(shape), dtype, name)


@at_once
def eye_variable(size: int, dtype: DTypeLike = None, name: str | None = None) -> Variable:
    return keras_variable(creation.eye(size), dtype, name)


@at_once
def get_value(x: Any) -> np.ndarray:
    if hasattr(x, "as_tensor"):
        x = x.as_tensor()
    return numpy(x) if isinstance(x, xp.Tensor) else x


@at_once
def set_value(x: Variable, value: TensorLike) -> None:
    assign(x, value)


def batch_get_value(tensors: Sequence[Any]) -> list[np.ndarray]:
    return [get_value(value) for value in tensors]


def batch_set_value(tuples: Sequence[tuple[Variable, Any]]) -> None:
    for target, value in tuples:
        assign(target, value)


def moving_average_update(x: Variable, value: TensorLike, momentum: float) -> Variable:
    return assign(x, x - (x - tensor(value, x.dtype)) * (1 - momentum))


def dtype_string(x: Tensor) -> str:
    return name_of_dtype(x.dtype)


def count_params(x: Tensor) -> int:
    return math.prod(x.shape)


def cast_to_floatx(x: Any) -> Any:
    return tensor(x, floatx()) if isinstance(x, xp.Tensor) else np.asarray(x, floatx())


def _numeric(x: TensorLike) -> Tensor:
    x = tensor(x)
    return tensor(x, floatx()) if x.dtype == xp.bool else x


def keras_mean(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_mean(_numeric(x), axis, keepdims)


def keras_var(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_variance(_numeric(x), axis, keepdims)


def keras_std(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_std(_numeric(x), axis, keepdims)


def keras_any(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_any(tensor(x, "bool"), axis, keepdims)


def keras_all(x: TensorLike, axis: IntsLike = None, keepdims: bool = False) -> Tensor:
    return reductions.reduce_all(tensor(x, "bool"), axis, keepdims)


def keras_argmax(x: TensorLike, axis: int = -1) -> Tensor:
    return reductions.argmax(x, axis)


def keras_argmin(x: TensorLike, axis: int = -1) -> Tensor:
    return reductions.argmin(x, axis)


def clipped_sqrt(x: TensorLike) -> Tensor:
    return xp.sqrt(maximum(x, 0.0))


def keras_clip(x: TensorLike, min_value: TensorLike, max_value: TensorLike) -> Tensor:
    if isinstance(min_value, (int, float)) and isinstance(max_value, (int, float)):
        max_value = max(min_value, max_value)
    low, high = -math.inf if min_value is None else min_value, math.inf if max_value is None else max_value
    return clip_by_value(x, low, high)


def keras_dot(x: TensorLike, y: TensorLike) -> Tensor:
    x, y = tensors(x, y)
    return xp.matmul(x, y) if y.ndim <= 2 else tensordot(x, y, [[x.ndim - 1], [y.ndim - 2]])


def batch_dot(x: TensorLike, y: TensorLike, axes: IntsLike = None) -> Tensor:
    x, y = tensors(x, y)
    product = einsum(batch_dot_equation(x.ndim, y.ndim, axes), x, y)
    return product[:, None] if product.ndim == 1 else product


def concatenate_tensors(tensors: Sequence[TensorLike], axis: int = -1) -> Tensor:
    return shaping.concat(tensors, axis)


def keras_expand_dims(x: TensorLike, axis: int = -1) -> Tensor:
    return shaping.expand_dims(x, axis)


def permute_dimensions(x: TensorLike, pattern: IntsLike) -> Tensor:
    return shaping.transpose(x, pattern)


def repeat_elements(x: TensorLike, rep: int, axis: int) -> Tensor:
    return shaping.repeat(x, rep, axis)


def repeat_rows(x: TensorLike, n: int) -> Tensor:
    return shaping.tile(tensor(x)[:, None], [1, n, 1])


def keras_tile(x: TensorLike, n: IntsLike) -> Tensor:
    return shaping.tile(x, int_list(n))


def keras_reverse(x: TensorLike, axes: IntsLike) -> Tensor:
    return shaping.reverse(x, int_list(axes))


def keras_flatten(x: TensorLike) -> Tensor:
    return shaping.reshape(x, [-1])


def batch_flatten(x: TensorLike) -> Tensor:
    x = tensor(x)
    return x.reshape([-1, math.prod(x.shape[1:])])


def keras_arange(
    start: TensorLike, stop: TensorLike = None, step: TensorLike = 1, dtype: DTypeLike = "int32"
) -> Tensor:
    values = creation.arange(max(start, 0) if stop is None else start, stop, step)
    return values if name_of_dtype(dtype) == "int32" else tensor(values, dtype)


def keras_one_hot(indices: TensorLike, num_classes: int) -> Tensor:
    return creation.one_hot(indices, num_classes)


def temporal_padding(x: TensorLike, padding: IntsLike = (1, 1)) -> Tensor:
    return shaping.pad(x, [(0, 0), padding, (0, 0)])


def spatial_2d_padding(
    x: TensorLike, padding: Any = ((1, 1), (1, 1)), data_format: str | None = None
) -> Tensor:
    return shaping.pad(
        x, [(0, 0), (0, 0), *padding] if channels_first(data_format) else [(0, 0), *padding, (0, 0)]
    )


def keras_switch(condition: TensorLike, then_expression: Any, else_expression: Any) -> Tensor:
    condition = tensor(condition, "bool")
    branches = [then_expression if condition else else_expression] if not condition.ndim else None
    values = [each() if callable(each) else each for each in branches or (then_expression, else_expression)]
    if branches:
        return tensor(values[0])
    first, second = tensors(*values)
    if condition.ndim > 1:
        condition = condition.reshape([*condition.shape, *[1] * (first.ndim - condition.ndim)])
    return where(condition, first, second)


def keras_bias_add(x: TensorLike, bias: TensorLike, data_format: str | None = None) -> Tensor:
    x, bias = tensors(x, bias)
    if channels_first(data_format):
        bias = bias.reshape([bias.shape[-1], *bias.shape[:-1], *[1] * (x.ndim - bias.ndim - 1)])
    return x + bias


def keras_batch_normalization(
    x: TensorLike,
    mean: TensorLike,
    var: TensorLike,
    beta: TensorLike,
    gamma: TensorLike,
    axis: int = -1,
    epsilon: float = 1e-3,
) -> Tensor:
    x, given = tensor(x), [mean, var, beta, gamma]
    if x.ndim == 4 and axis in (1, -3):
        given = [each if each is None else tensor(each).reshape([-1, 1, 1]) for each in given]
    return batch_normalization(x, *given, epsilon)  # type: ignore[call-arg]


def _layout(data_format: str | None) -> str:
    return "channels_first" if channels_first(data_format) else "channels_last"


def keras_conv(
    x: TensorLike,
    kernel: TensorLike,
    strides: IntsLike = 1,
    padding: str = "valid",
    data_format: str | None = None,
    dilation_rate: IntsLike = 1,
) -> Tensor:
    return convolution.convolution(x, kernel, strides, padding, _layout(data_format), dilation_rate)


def keras_depthwise_conv(
    x: TensorLike,
    depthwise_kernel: TensorLike,
    strides: IntsLike = 1,
    padding: str = "valid",
    data_format: str | None = None,
    dilation_rate: IntsLike = 1,
) -> Tensor:
    return convolution.depthwise_conv(
        x, depthwise_kernel, strides, padding, _layout(data_format), dilation_rate
    )


def keras_pool(
    x: TensorLike,
    pool_size: IntsLike,
    strides: IntsLike = 1,
    padding: str = "valid",
    data_format: str | None = None,
    pool_mode: str = "max",
) -> Tensor:
    pool = {"max": pooling.max_pool, "avg": pooling.avg_pool}[pool_mode]
    return pool(x, pool_size, strides, padding, _layout(data_format))


def keras_random_normal(
    shape: IntsLike, mean: float = 0.0, stddev: float = 1.0, dtype: DTypeLike = None, seed: int | None = None
) -> Tensor:
    return random_normal(shape, mean, stddev, dtype or floatx(), seed)


def keras_truncated_normal(
    shape: IntsLike, mean: float = 0.0, stddev: float = 1.0, dtype: DTypeLike = None, seed: int | None = None
) -> Tensor:
    return truncated_normal(shape, mean, stddev, dtype or floatx(), seed)


def keras_random_uniform(
    shape: IntsLike,
    minval: float = 0.0,
    maxval: float = 1.0,
    dtype: DTypeLike = None,
    seed: int | None = None,
) -> Tensor:
    return random_uniform(shape, minval, maxval, dtype or floatx(), seed)


def random_bernoulli(
    shape: IntsLike, p: float = 0.0, dtype: DTypeLike = None, seed: int | None = None
) -> Tensor:
    return tensor(random_uniform(shape, seed=seed) <= p, dtype or floatx())
