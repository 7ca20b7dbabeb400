"""Fourier and cosine transforms."""

from __future__ import annotations

import math

import numpy as np

from .kinds import IntsLike, TensorLike
from .native import Tensor, xp
from .shaping import pad, roll
from .tensors import int_list, ints, tensor


def resized(x: Tensor, sizes: list[int]) -> Tensor:
    """Crop the last axes to `sizes`, or fill them up with zeros."""
    x = x[(..., *(slice(size) for size in sizes))]
    lead = x.ndim - len(sizes)
    return pad(x, [[0, 0]] * lead + [[0, size - found] for size, found in zip(sizes, x.shape[lead:])])


def _forward(x: Tensor, fft_length: IntsLike, rank: int) -> Tensor:
    x = x if fft_length is None else resized(x, int_list(fft_length))
    return xp.fft.rfftn(x, dim=list(range(-rank, 0)))


def _inverse(x: Tensor, fft_length: IntsLike, rank: int) -> Tensor:
    sizes = [*x.shape[-rank:-1], 2 * x.shape[-1] - 2] if fft_length is None else int_list(fft_length)
    return xp.fft.irfftn(resized(x, [*sizes[:-1], sizes[-1] // 2 + 1]), sizes, list(range(-rank, 0)))


def rfft(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _forward(tensor(input_tensor), fft_length, 1)


def rfft2d(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _forward(tensor(input_tensor), fft_length, 2)


def rfft3d(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _forward(tensor(input_tensor), fft_length, 3)


def irfft(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _inverse(tensor(input_tensor), fft_length, 1)


def irfft2d(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _inverse(tensor(input_tensor), fft_length, 2)


def irfft3d(input_tensor: TensorLike, fft_length: IntsLike = None) -> Tensor:
    return _inverse(tensor(input_tensor), fft_length, 3)


def _shifted(x: Tensor, axes: IntsLike, sign: int) -> Tensor:
    chosen = list(range(x.ndim)) if axes is None else int_list(axes)
    return roll(x, [sign * (x.shape[axis] // 2) for axis in chosen], chosen)


def fftshift(x: TensorLike, axes: IntsLike = None) -> Tensor:
    return _shifted(tensor(x), axes, 1)


def ifftshift(x: TensorLike, axes: IntsLike = None) -> Tensor:
    return _shifted(tensor(x), axes, -1)


def _cosine_sums(x: Tensor, offset: float, out_offset: float, period: int) -> Tensor:
    """2 * sum(x[n] * cos(pi * (n + offset) * (k + out_offset) / period)) for each k, by one FFT."""
    count = x.shape[-1]
    steps, dtype = np.arange(count), "complex128" if x.dtype == xp.float64 else "complex64"
    before = tensor(np.exp(-1j * np.pi * steps * out_offset / period), dtype)
    after = tensor(2 * np.exp(-1j * np.pi * offset * (steps + out_offset) / period), dtype)
    spectrum = xp.fft.fft(resized(xp.complex(x, xp.zeros_like(x)) * before, [2 * period]))
    return xp.real(spectrum[..., :count] * after)


def dct(
    input: TensorLike, type: int = 2, n: IntsLike = None, axis: int = -1, norm: str | None = None
) -> Tensor:
    if axis != -1 or type not in (1, 2, 3, 4) or norm not in (None, "ortho") or (norm and type == 1):
        raise ValueError("dct takes the last axis, a type from 1 to 4, and norm='ortho' for all but type 1")
    x = tensor(input) if n is None else resized(tensor(input), [ints(n)])
    count = x.shape[-1]
    ends = np.ones(count)
    if type == 1:
        ends[[0, -1]] = 0.5
        return _cosine_sums(x * tensor(ends, x.dtype), 0, 0, count - 1)
    scale = math.sqrt(0.5 / count) if norm else 1
    if type == 2:
        ends[0] = math.sqrt(0.5) if norm else 1
        return _cosine_sums(x, 0.5, 0, count) * tensor(ends * scale, x.dtype)
    if type == 3:
        ends[0] = math.sqrt(0.5) if norm else 0.5
        return _cosine_sums(x * tensor(ends * scale, x.dtype), 0, 0.5, count)
    return _cosine_sums(x, 0.5, 0.5, count) * scale


def idct(
    input: TensorLike, type: int = 2, n: IntsLike = None, axis: int = -1, norm: str | None = None
) -> Tensor:
    return dct(input, {2: 3, 3: 2}.get(type, type), n, axis, norm)
