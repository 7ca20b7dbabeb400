"""Reductions and running totals. Integers keep their dtype, and an empty list of axes reduces nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from .autograd import with_backward
from .dtypes import as_dtype, dtype_limits, is_complex, is_floating, is_integer
from .elementwise import conj, fill_where, maximum, real
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import TARGET, DType, Tensor, convert, xp
from .tensors import int_list, ints, tensor


def axes_of(x: Tensor, axis: IntsLike) -> list[int]:
    if axis is None:
        return list(range(x.ndim))
    found = int_list(axis)
    if any(not -x.ndim <= each < x.ndim for each in found):
        raise ValueError(f"axis {found} is out of range for a tensor of rank {x.ndim}")
    return sorted({each % x.ndim for each in found})


def reduced_shape(x: Tensor, axes: list[int], keepdims: bool | None) -> list[int]:
    return [1 if axis in axes else size for axis, size in enumerate(x.shape) if keepdims or axis not in axes]


def _reduce(
    kernel: Callable[..., Tensor], x: Tensor, axis: IntsLike, keepdims: bool | None, empty: float
) -> Tensor:
    axes = axes_of(x, axis)
    if not axes:
        return x.clone()
    if 0 in x.shape:
        return xp.full(reduced_shape(x, axes, keepdims), empty, dtype=x.dtype)
    if TARGET == "paddle" and x.ndim > 4 and 1 < len(axes) < x.ndim:
        # With several of five axes or more, Paddle's gradients of the extremes are wrong.
        kept = [each for each in range(x.ndim) if each not in axes]
        rows = x.permute(*kept, *axes).reshape([*reduced_shape(x, axes, False), -1])
        return convert(kernel(rows, dim=[len(kept)]), x.dtype).reshape(reduced_shape(x, axes, keepdims))
    return convert(kernel(x, dim=axes, keepdim=bool(keepdims)), x.dtype)


def _extreme(dtype: DType, sign: int) -> float:
    if is_floating(dtype):
        return sign * math.inf
    return int(dtype_limits(dtype).max if sign > 0 else dtype_limits(dtype).min)


def reduce_sum(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    x = tensor(input_tensor)
    axes = axes_of(x, axis)
    return convert(xp.sum(x, dim=axes, keepdim=bool(keepdims)), x.dtype) if axes else x.clone()


def reduce_mean(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    x = tensor(input_tensor)
    if not is_integer(x.dtype):
        return _reduce(xp.mean, x, axis, keepdims, math.nan)
    total = reduce_sum(convert(x, xp.int64), axis, keepdims)
    count = max(math.prod(x.shape[each] for each in axes_of(x, axis)), 1)
    return convert(xp.sign(total) * (xp.abs(total) // count), x.dtype).reshape(total.shape)


def _extremes(kernel: Callable[..., Tensor], x: Tensor, dim: list[int], keepdim: bool = False) -> Tensor:
    """Paddle's gradient counts the ties anew for each entry, which takes seconds on a long axis."""
    counted = math.prod(x.shape) * math.prod(x.shape[axis] for axis in dim)
    if TARGET == "torch" or counted < 100_000 or not (x.requires_grad and xp.is_grad_enabled()):
        return kernel(x, dim=dim, keepdim=keepdim)
    found = kernel(x.detach(), dim=dim, keepdim=True)
    chosen = convert(x.detach() == found, x.dtype)
    ties = chosen.sum(dim, keepdim=True)
    (found,) = with_backward([found], [x], lambda upstream: [chosen * (upstream / ties)])
    return found if keepdim else found.reshape(reduced_shape(x, dim, False))


def reduce_max(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    x = tensor(input_tensor)
    return convert(
        _reduce(partial(_extremes, xp.amax), _widened(x), axis, keepdims, _extreme(x.dtype, -1)), x.dtype
    )


def reduce_min(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    x = tensor(input_tensor)
    return convert(
        _reduce(partial(_extremes, xp.amin), _widened(x), axis, keepdims, _extreme(x.dtype, 1)), x.dtype
    )


def _widened(x: Tensor) -> Tensor:
    """Paddle has few kernels for small dtypes."""
    if TARGET == "torch" or x.element_size() >= 4:
        return x
    return convert(x, xp.float32 if is_floating(x.dtype) else xp.int32)


def _product(x: Tensor, dim: list[int], keepdim: bool) -> Tensor:
    kept = [axis for axis in range(x.ndim) if axis not in dim]
    rows = xp.permute(x, kept + dim).reshape([*reduced_shape(x, dim, False), -1])
    # The gradient of Paddle's prod is NaN at a zero.
    product = xp.prod(rows, -1) if TARGET == "torch" else xp.cumprod(rows, -1)[..., -1]
    return product.reshape(reduced_shape(x, dim, keepdim))


def reduce_prod(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    return _reduce(_product, tensor(input_tensor), axis, keepdims, 1)


def reduce_all(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    return _reduce(xp.all, tensor(input_tensor, "bool"), axis, keepdims, True)


def reduce_any(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    return _reduce(xp.any, tensor(input_tensor, "bool"), axis, keepdims, False)


def reduce_logsumexp(
    input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False
) -> Tensor:
    x = tensor(input_tensor)
    peak = reduce_max(x.detach(), axis, True)
    peak = fill_where(~xp.isfinite(peak), 0, peak)
    total = xp.log(reduce_sum(xp.exp(x - peak), axis, keepdims))
    return total + peak.reshape(total.shape)


def _squared_size(x: Tensor) -> Tensor:
    return real(x * conj(x)) if is_complex(x.dtype) else x**2


def reduce_variance(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    x = tensor(input_tensor)
    return reduce_mean(_squared_size(x - reduce_mean(x, axis, True)), axis, keepdims)


def reduce_std(input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False) -> Tensor:
    return xp.sqrt(reduce_variance(input_tensor, axis, keepdims))


def reduce_euclidean_norm(
    input_tensor: TensorLike, axis: IntsLike = None, keepdims: bool | None = False
) -> Tensor:
    x = tensor(input_tensor)
    total = reduce_sum(_squared_size(x), axis, keepdims)
    return convert(xp.sqrt(convert(total, xp.float64) if is_integer(x.dtype) else total), x.dtype)


def count_nonzero(
    input: TensorLike, axis: IntsLike = None, keepdims: bool | None = None, dtype: DTypeLike = None
) -> Tensor:
    return tensor(reduce_sum(convert(tensor(input, "bool"), xp.int64), axis, keepdims), dtype)


def l2_normalize(x: TensorLike, axis: IntsLike = None, epsilon: float = 1e-12) -> Tensor:
    """`epsilon` bounds the squared norm, where the targets' bounds the norm."""
    x = tensor(x)
    return x * xp.rsqrt(maximum(reduce_sum(_squared_size(x), axis, True), epsilon))


def _position(kernel: Callable[..., Tensor], x: Tensor, axis: IntsLike, dtype: DTypeLike) -> Tensor:
    x = convert(x, xp.int32) if x.dtype == xp.bool else _widened(x)
    return tensor(kernel(x, dim=0 if axis is None else ints(axis)), as_dtype(dtype))


def argmax(input: TensorLike, axis: IntsLike = None, output_type: DTypeLike = None) -> Tensor:
    return _position(xp.argmax, tensor(input), axis, output_type)


def argmin(input: TensorLike, axis: IntsLike = None, output_type: DTypeLike = None) -> Tensor:
    return _position(xp.argmin, tensor(input), axis, output_type)


def _running(
    kernel: Callable[..., Tensor], start: float, x: Tensor, axis: int, exclusive: bool, reverse: bool
) -> Tensor:
    axis %= x.ndim
    if reverse:
        x = xp.flip(x, [axis])
    totals = convert(kernel(x, axis), x.dtype)
    if exclusive and x.shape[axis]:
        first = xp.full(reduced_shape(x, [axis], True), start, dtype=x.dtype)
        totals = xp.narrow(xp.cat([first, totals], axis), axis, 0, x.shape[axis])
    return xp.flip(totals, [axis]) if reverse else totals


def cumsum(x: TensorLike, axis: IntsLike = 0, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _running(xp.cumsum, 0, tensor(x), ints(axis), exclusive, reverse)


def cumprod(x: TensorLike, axis: IntsLike = 0, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _running(xp.cumprod, 1, tensor(x), ints(axis), exclusive, reverse)


def cumulative_logsumexp(
    x: TensorLike, axis: IntsLike = 0, exclusive: bool = False, reverse: bool = False
) -> Tensor:
    return _running(xp.logcumsumexp, -math.inf, tensor(x), ints(axis), exclusive, reverse)
