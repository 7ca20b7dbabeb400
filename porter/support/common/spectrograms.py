"""Frames, windows and the short-time transforms built on them."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .elementwise import divide_no_nan
from .fourier import dct, irfft, resized, rfft
from .indexing import take
from .kinds import DTypeLike, IntsLike, TensorLike
from .native import DType, Tensor, xp
from .segments import unsorted_segment_sum
from .shaping import pad
from .tensors import ints, tensor

WindowFunction = Callable[..., Tensor]


def _raised_cosine(length: int, periodic: bool, level: float, dtype: DTypeLike) -> Tensor:
    if length == 1:
        return tensor([1], dtype)
    # TensorFlow's periodic window of an odd length is the symmetric one.
    period = length if periodic and length % 2 == 0 else length - 1
    return tensor(level - (1 - level) * np.cos(2 * np.pi * np.arange(length) / period), dtype)


def hann_window(window_length: IntsLike, periodic: bool = True, dtype: DTypeLike = "float32") -> Tensor:
    return _raised_cosine(ints(window_length), periodic, 0.5, dtype)


def hamming_window(window_length: IntsLike, periodic: bool = True, dtype: DTypeLike = "float32") -> Tensor:
    return _raised_cosine(ints(window_length), periodic, 0.54, dtype)


def kaiser_window(window_length: IntsLike, beta: float = 12.0, dtype: DTypeLike = "float32") -> Tensor:
    return tensor(np.kaiser(ints(window_length), float(beta)), dtype)


def kaiser_bessel_derived_window(
    window_length: IntsLike, beta: float = 12.0, dtype: DTypeLike = "float32"
) -> Tensor:
    totals = np.kaiser(ints(window_length) // 2 + 1, float(beta)).cumsum()
    half = np.sqrt(totals[:-1] / totals[-1])
    return tensor(np.concatenate([half, half[::-1]]), dtype)


def vorbis_window(window_length: IntsLike, dtype: DTypeLike = "float32") -> Tensor:
    angles = (np.arange(ints(window_length)) + 0.5) * np.pi / ints(window_length)
    return tensor(np.sin(np.sin(angles) ** 2 * np.pi / 2), dtype)


def _frame_positions(count: int, length: int, step: int) -> Tensor:
    return xp.arange(count)[:, None] * step + xp.arange(length)


def frame(
    signal: TensorLike,
    frame_length: IntsLike,
    frame_step: IntsLike,
    pad_end: bool = False,
    pad_value: TensorLike = 0,
    axis: int = -1,
) -> Tensor:
    x, length, step = tensor(signal), ints(frame_length), ints(frame_step)
    axis %= x.ndim
    count = math.ceil(x.shape[axis] / step) if pad_end else max(1 + (x.shape[axis] - length) // step, 0)
    if pad_end:
        x = pad(x, [[0, 0]] * axis + [[0, length]], constant_values=pad_value)
    return take(x, _frame_positions(count, length, step), axis)


def overlap_and_add(signal: TensorLike, frame_step: IntsLike) -> Tensor:
    x, step = tensor(signal), ints(frame_step)
    count, length = x.shape[-2:]
    positions = _frame_positions(count, length, step)
    total = unsorted_segment_sum(xp.moveaxis(x, [-2, -1], [0, 1]), positions, (count - 1) * step + length)
    return xp.moveaxis(total, 0, -1)


def _windowed(frames: Tensor, window_fn: WindowFunction | None) -> Tensor:
    if window_fn is None:
        return frames
    return frames * tensor(window_fn(frames.shape[-1], dtype=frames.dtype), frames.dtype)


def _fft_length(frame_length: IntsLike, fft_length: IntsLike) -> list[int]:
    return [1 << (ints(frame_length) - 1).bit_length() if fft_length is None else ints(fft_length)]


def stft(
    signals: TensorLike,
    frame_length: IntsLike,
    frame_step: IntsLike,
    fft_length: IntsLike = None,
    window_fn: WindowFunction | None = hann_window,
    pad_end: bool = False,
) -> Tensor:
    frames = _windowed(frame(signals, frame_length, frame_step, pad_end), window_fn)
    return rfft(frames, _fft_length(frame_length, fft_length))


def inverse_stft(
    stfts: TensorLike,
    frame_length: IntsLike,
    frame_step: IntsLike,
    fft_length: IntsLike = None,
    window_fn: WindowFunction | None = hann_window,
) -> Tensor:
    frames = resized(irfft(stfts, _fft_length(frame_length, fft_length)), [ints(frame_length)])
    return overlap_and_add(_windowed(frames, window_fn), frame_step)


def inverse_stft_window_fn(
    frame_step: IntsLike, forward_window_fn: WindowFunction = hann_window
) -> WindowFunction:
    def inverse_window(frame_length: IntsLike, dtype: DType) -> Tensor:
        window, step = tensor(forward_window_fn(frame_length, dtype=dtype)), ints(frame_step)
        phases = xp.arange(ints(frame_length)) % step
        return divide_no_nan(window, take(unsorted_segment_sum(window**2, phases, step), phases))

    return inverse_window


def linear_to_mel_weight_matrix(
    num_mel_bins: IntsLike = 20,
    num_spectrogram_bins: IntsLike = 129,
    sample_rate: TensorLike = 8000,
    lower_edge_hertz: float = 125.0,
    upper_edge_hertz: float = 3800.0,
    dtype: DTypeLike = "float32",
) -> Tensor:
    if not 0 <= lower_edge_hertz < upper_edge_hertz <= float(sample_rate) / 2:
        raise ValueError("the mel bands must lie between 0 and half of the sample rate")
    bins = np.log1p(np.linspace(0, float(sample_rate) / 2, ints(num_spectrogram_bins)) / 700)[:, None]
    low, high = (math.log1p(float(hertz) / 700) for hertz in (lower_edge_hertz, upper_edge_hertz))
    edges, width = np.linspace(low, high, ints(num_mel_bins) + 2, retstep=True)
    weights = np.maximum(1 - np.abs(bins - edges[1:-1]) / width, 0)
    weights[0] = 0
    return tensor(weights, dtype)


def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: TensorLike) -> Tensor:
    x = tensor(log_mel_spectrograms)
    return dct(x) / math.sqrt(2 * x.shape[-1])
