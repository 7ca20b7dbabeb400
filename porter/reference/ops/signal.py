"""Fourier transforms, windows and spectrograms."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core import (
    Tensor,
    array,
    int_list,
    ints,
    primitive,
    tensor,
)
from ..core import primitives as P
from ..registry import api
from .elementwise import divide_no_nan, real
from .shaping import pad, rearranged

Array = np.ndarray


@primitive(lambda g, r, x, rank: _backward(g, rank) * math.prod(x.shape[-rank:]))
def _forward(x: Array, rank: int) -> Array:
    return np.fft.fftn(x, axes=range(-rank, 0)).astype(x.dtype)


@primitive(lambda g, r, x, rank: _forward(g, rank) / math.prod(x.shape[-rank:]))
def _backward(x: Array, rank: int) -> Array:
    return np.fft.ifftn(x, axes=range(-rank, 0)).astype(x.dtype)


def _resized(x: Tensor, sizes: Sequence[int]) -> Tensor:
    shape = (*x.shape[: x.ndim - len(sizes)], *sizes)
    common = tuple(slice(min(pair)) for pair in zip(shape, x.shape))
    return P.unindex(P.index(x, common), common, shape)


def _real_forward(x: Tensor, fft_length: Any, rank: int) -> Tensor:
    x = x if fft_length is None else _resized(x, int_list(fft_length))
    spectrum = _forward(P.cast(x, np.promote_types(x.array.dtype, np.complex64)), rank)
    return spectrum[..., : x.shape[-1] // 2 + 1]


def _real_backward(x: Tensor, fft_length: Any, rank: int) -> Tensor:
    """Each frequency that has a mirror image counts twice."""
    sizes = [*x.shape[-rank:-1], 2 * (x.shape[-1] - 1)] if fft_length is None else int_list(fft_length)
    doubled = 2 * np.arange(sizes[-1])
    weights = np.where((doubled == 0) | (doubled == sizes[-1]), 1, 2 * (doubled < sizes[-1]))
    return real(_backward(_resized(x, sizes) * weights, rank))


@api("tf.signal.fft")
def fft(input: Any) -> Tensor:
    return _forward(input, 1)


@api("tf.signal.ifft")
def ifft(input: Any) -> Tensor:
    return _backward(input, 1)


@api("tf.signal.rfft")
def rfft(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_forward(tensor(input_tensor), fft_length, 1)


@api("tf.signal.irfft")
def irfft(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_backward(tensor(input_tensor), fft_length, 1)


@api("tf.signal.fft2d")
def fft2d(input: Any) -> Tensor:
    return _forward(input, 2)


@api("tf.signal.ifft2d")
def ifft2d(input: Any) -> Tensor:
    return _backward(input, 2)


@api("tf.signal.rfft2d")
def rfft2d(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_forward(tensor(input_tensor), fft_length, 2)


@api("tf.signal.irfft2d")
def irfft2d(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_backward(tensor(input_tensor), fft_length, 2)


@api("tf.signal.fft3d")
def fft3d(input: Any) -> Tensor:
    return _forward(input, 3)


@api("tf.signal.ifft3d")
def ifft3d(input: Any) -> Tensor:
    return _backward(input, 3)


@api("tf.signal.rfft3d")
def rfft3d(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_forward(tensor(input_tensor), fft_length, 3)


@api("tf.signal.irfft3d")
def irfft3d(input_tensor: Any, fft_length: Any = None) -> Tensor:
    return _real_backward(tensor(input_tensor), fft_length, 3)


@api("tf.signal.fftshift")
def fftshift(x: Any, axes: Any = None) -> Tensor:
    return rearranged(x, lambda places: np.fft.fftshift(places, ints(axes)))


@api("tf.signal.ifftshift")
def ifftshift(x: Any, axes: Any = None) -> Tensor:
    return rearranged(x, lambda places: np.fft.ifftshift(places, ints(axes)))


@api("tf.signal.dct")
def dct(input: Any, type: int = 2, n: Any = None, axis: int = -1, norm: str | None = None) -> Tensor:
    if axis != -1:
        raise NotImplementedError("dct takes only the last axis")
    x = tensor(input) if n is None else _resized(tensor(input), [ints(n)])
    count = x.shape[-1]
    rows, columns = np.ogrid[:count, :count]
    angles = (
        (rows + 0.5 * (type in (2, 4))) * (columns + 0.5 * (type in (3, 4))) * np.pi / (count - (type == 1))
    )
    basis = 2 * np.cos(angles)
    basis[{1: [0, -1], 3: [0]}.get(type, [])] /= 2
    if norm == "ortho":
        basis /= np.linalg.norm(basis, axis=1 if type == 3 else 0, keepdims=True)
    return P.reshape(P.matmul(P.reshape(x, (-1, count)), basis), x.shape)


@api("tf.signal.idct")
def idct(input: Any, type: int = 2, n: Any = None, axis: int = -1, norm: str | None = None) -> Tensor:
    return dct(input, 5 - type if type in (2, 3) else type, n, axis, norm)


def _window(symmetric: Callable[[int], Array], length: int, periodic: bool, dtype: Any) -> Tensor:
    return tensor(symmetric(length + (periodic and length % 2 == 0))[:length], dtype)


@api("tf.signal.hann_window")
def hann_window(window_length: Any, periodic: bool = True, dtype: Any = "float32") -> Tensor:
    return _window(np.hanning, ints(window_length), periodic, dtype)


@api("tf.signal.hamming_window")
def hamming_window(window_length: Any, periodic: bool = True, dtype: Any = "float32") -> Tensor:
    return _window(np.hamming, ints(window_length), periodic, dtype)


@api("tf.signal.kaiser_window")
def kaiser_window(window_length: Any, beta: Any = 12.0, dtype: Any = "float32") -> Tensor:
    places = np.linspace(-1, 1, ints(window_length)) * (ints(window_length) > 1)
    return tensor(np.i0(float(beta) * np.sqrt(1 - places**2)) / np.i0(float(beta)), dtype)


@api("tf.signal.kaiser_bessel_derived_window")
def kaiser_bessel_derived_window(window_length: Any, beta: Any = 12.0, dtype: Any = "float32") -> Tensor:
    kaiser = kaiser_window(ints(window_length) // 2 + 1, beta, "float64").array
    rising = np.sqrt(kaiser[:-1].cumsum() / kaiser.sum())
    return tensor(np.pad(rising, (0, len(rising)), "symmetric"), dtype)


@api("tf.signal.vorbis_window")
def vorbis_window(window_length: Any, dtype: Any = "float32") -> Tensor:
    angles = np.linspace(0, 2 * np.pi, 2 * ints(window_length) + 1)[1::2]
    return tensor(np.sin(np.pi / 4 * (1 - np.cos(angles))), dtype)


@api("tf.signal.frame")
def frame(
    signal: Any, frame_length: Any, frame_step: Any, pad_end: bool = False, pad_value: Any = 0, axis: int = -1
) -> Tensor:
    x, length = tensor(signal), ints(frame_length)
    starts = np.arange(0, x.shape[axis] - (0 if pad_end else length - 1), ints(frame_step))
    widths = np.zeros((x.ndim, 2), int)
    widths[axis, 1] = length
    return P.take(pad(x, widths, constant_values=pad_value), np.add.outer(starts, np.arange(length)), axis)


@api("tf.signal.overlap_and_add")
def overlap_and_add(signal: Any, frame_step: Any) -> Tensor:
    x = tensor(signal)
    places = np.add.outer(np.arange(x.shape[-2]) * ints(frame_step), np.arange(x.shape[-1]))
    return P.scatter_add(x, places, (*x.shape[:-2], places.max() + 1), -1)


def _padded_length(frame_length: Any, fft_length: Any) -> list[int]:
    return [ints(fft_length) or 2 ** math.ceil(math.log2(ints(frame_length)))]


@api("tf.signal.stft")
def stft(
    signals: Any,
    frame_length: Any,
    frame_step: Any,
    fft_length: Any = None,
    window_fn: Any = hann_window,
    pad_end: bool = False,
) -> Tensor:
    frames = frame(signals, frame_length, frame_step, pad_end)
    frames = frames if window_fn is None else frames * window_fn(frame_length, dtype=frames.dtype)
    return rfft(frames, _padded_length(frame_length, fft_length))


@api("tf.signal.inverse_stft")
def inverse_stft(
    stfts: Any, frame_length: Any, frame_step: Any, fft_length: Any = None, window_fn: Any = hann_window
) -> Tensor:
    frames = _resized(irfft(stfts, _padded_length(frame_length, fft_length)), [ints(frame_length)])
    frames = frames if window_fn is None else frames * window_fn(frame_length, dtype=frames.dtype)
    return overlap_and_add(frames, frame_step)


@api("tf.signal.inverse_stft_window_fn", defer=False)
def inverse_stft_window_fn(frame_step: Any, forward_window_fn: Any = hann_window) -> Callable[..., Tensor]:
    def inverse_window(frame_length: Any, dtype: Any) -> Tensor:
        window, step = array(forward_window_fn(frame_length, dtype=dtype)), ints(frame_step)
        return divide_no_nan(
            window, [np.sum(window[place % step :: step] ** 2) for place in range(len(window))]
        )

    return inverse_window


@api("tf.signal.linear_to_mel_weight_matrix")
def linear_to_mel_weight_matrix(
    num_mel_bins: Any = 20,
    num_spectrogram_bins: Any = 129,
    sample_rate: Any = 8000,
    lower_edge_hertz: Any = 125.0,
    upper_edge_hertz: Any = 3800.0,
    dtype: Any = "float32",
) -> Tensor:
    def mel(hertz: Any) -> Array:
        return 1127 * np.log(1 + np.asarray(hertz, float) / 700)

    bins = mel(np.linspace(0, float(sample_rate) / 2, ints(num_spectrogram_bins)))
    edges = np.linspace(mel(lower_edge_hertz), mel(upper_edge_hertz), ints(num_mel_bins) + 2)
    bands = [np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(ints(num_mel_bins))]
    return tensor(np.stack(bands, 1), dtype)


@api("tf.signal.mfccs_from_log_mel_spectrograms")
def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: Any) -> Tensor:
    cosines = dct(log_mel_spectrograms)
    return cosines * (2 * cosines.shape[-1]) ** -0.5
