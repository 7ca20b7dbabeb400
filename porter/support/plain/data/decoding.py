"""Tensors from bytes, and bytes from tensors."""

from __future__ import annotations

import base64
import io
import math
import wave
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..errors import InvalidArgumentError
from ..files import as_bytes
from ..messages import parse_message, tensor_message, tensor_values
from ..summaries import wav_bytes
from .host import Host, Tensor


def decode_raw(
    host: Host, input_bytes: Any, out_type: Any, little_endian: bool = True, fixed_length: Any = None
) -> Tensor:
    strings = host.array(host.tensor(input_bytes))
    dtype = host.array(host.tensor(np.zeros(0), out_type)).dtype
    if "bfloat16" in str(host.dtype(out_type)):
        raise NotImplementedError("decode_raw to bfloat16 is not ported")
    rows = list(strings.flat)
    if fixed_length is not None:
        rows = [row[: int(fixed_length)].ljust(int(fixed_length), b"\0") for row in rows]
    if len(sizes := set(map(len, rows)) or {0}) > 1 or min(sizes) % dtype.itemsize:
        raise InvalidArgumentError(f"strings of {sorted(sizes)} bytes do not make equal rows of {dtype}")
    values = np.frombuffer(b"".join(rows), dtype.newbyteorder("<" if little_endian else ">"))
    return host.tensor(values.astype(dtype).reshape((*strings.shape, min(sizes) // dtype.itemsize)))


def serialize_tensor(host: Host, tensor: Any) -> Tensor:
    return host.tensor(tensor_message(host.array(host.tensor(tensor))).SerializeToString())


def parse_tensor(host: Host, serialized: Any, out_type: Any) -> Tensor:
    stored = parse_message("Tensor", as_bytes(serialized), "parse_tensor")
    values, shape = tensor_values(stored), [dim.size for dim in stored.tensor_shape.dim]
    if 0 < values.size < math.prod(shape):  # The last value stands for all that follow.
        values = np.pad(values, (0, math.prod(shape) - values.size), "edge")
    result = host.tensor(values.reshape(shape))
    if result.dtype != host.dtype(out_type):
        raise InvalidArgumentError(f"the stored tensor is {values.dtype}, not {out_type}")
    return result


def _each_string(host: Host, strings: Any, func: Callable[[bytes], bytes]) -> Tensor:
    array = host.array(host.tensor(strings))
    return host.tensor(np.array([func(item) for item in array.flat], object).reshape(array.shape))


def encode_base64(host: Host, input: Any, pad: bool = False) -> Tensor:
    return _each_string(host, input, lambda data: base64.urlsafe_b64encode(data).rstrip(b"" if pad else b"="))


def decode_base64(host: Host, input: Any) -> Tensor:
    def decode(text: bytes) -> bytes:
        try:
            return base64.b64decode(text + b"=" * (-len(text) % 4), b"-_", validate=True)
        except ValueError as error:
            raise InvalidArgumentError(f"{text[:40]!r} is not base64: {error}") from None

    return _each_string(host, input, decode)


class DecodedWav(NamedTuple):
    audio: Tensor
    sample_rate: Tensor


def decode_wav(
    host: Host, contents: Any, desired_channels: int = -1, desired_samples: int = -1
) -> DecodedWav:
    try:
        with wave.open(io.BytesIO(as_bytes(contents))) as file:
            if file.getsampwidth() != 2:
                raise wave.Error("only 16 bit samples can be read")
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(
                -1, file.getnchannels()
            )
            rate = file.getframerate()
    except (wave.Error, EOFError) as error:
        raise InvalidArgumentError(f"bad WAV data: {error}") from None
    if desired_channels >= 0:
        samples = samples[:, np.minimum(np.arange(desired_channels), samples.shape[1] - 1)]
    if desired_samples >= 0:
        samples = np.pad(samples, [(0, max(desired_samples - len(samples), 0)), (0, 0)])[:desired_samples]
    return DecodedWav(host.tensor(samples / np.float32(32768)), host.tensor(rate))


def encode_wav(host: Host, audio: Any, sample_rate: Any) -> Tensor:
    return host.tensor(wav_bytes(host.array(host.tensor(audio)), int(sample_rate)))
