"""Summary messages of the kinds that TensorBoard shows, made from arrays."""

from __future__ import annotations

import io
import struct
import wave
import zlib
from typing import Any

import numpy as np

from .messages import message, tensor_message


def tensor_summary(tag: str, value: Any, plugin: str = "", description: str | None = None) -> Any:
    """The form of every TensorFlow 2 summary: a tensor, and the name of the plugin that shows it."""
    metadata = {"plugin_data": {"plugin_name": plugin}, "summary_description": description}
    return message("Summary", value=[{"tag": tag, "tensor": tensor_message(value), "metadata": metadata}])


def scalar_summary(tag: str, value: Any) -> Any:
    return message("Summary", value=[{"tag": tag, "simple_value": float(np.asarray(value).item())}])


def text_summary(tag: str, value: Any, description: str | None = None) -> Any:
    return tensor_summary(tag, np.asarray(value, object), "text", description)


def histogram_summary(tag: str, values: Any) -> Any:
    """TensorFlow 1's histogram: buckets that grow by a tenth, with runs of empty ones joined."""
    values = np.asarray(values, np.float64).ravel()
    if not np.isfinite(values).all():
        raise ValueError(f"the histogram {tag} has a NaN or an infinity")
    growing = np.append(np.cumprod([1e-12] + [1.1] * 773), np.finfo(np.float64).max)
    limits = np.concatenate([-growing[::-1], [0.0], growing])
    counts = np.bincount(np.searchsorted(limits[:-1], values, side="right"), minlength=len(limits))
    kept = (counts > 0) | np.append(counts[1:] > 0, True)
    histogram = {
        "min": values.min(initial=limits[-1]),
        "max": values.max(initial=limits[0]),
        "num": values.size,
        "sum": values.sum(),
        "sum_squares": values @ values,
        "bucket_limit": limits[kept].tolist(),
        "bucket": counts[kept].tolist(),
    }
    return message("Summary", value=[{"tag": tag, "histo": histogram}])


def even_histogram_summary(
    tag: str, values: Any, buckets: int | None = None, description: str | None = None
) -> Any:
    """TensorFlow 2's histogram: rows of left edge, right edge and count."""
    values, buckets = np.asarray(values, np.float64).ravel(), 30 if buckets is None else max(buckets, 0)
    rows = np.zeros((buckets, 3))
    if values.size and buckets:
        low, high = values.min(), values.max()
        edges = np.linspace(low, high, buckets + 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            places = np.nan_to_num((values - low) / ((high - low) / buckets), nan=buckets)
        counts = np.bincount(np.clip(places, 0, buckets - 1).astype(int), minlength=buckets)
        rows = np.stack([edges[:-1], edges[1:], counts], axis=1)
    return tensor_summary(tag, rows, "histograms", description)


def png_bytes(image: np.ndarray) -> bytes:
    """An 8 or 16 bit image of 1 to 4 channels. Writing a PNG is too small a job to need Pillow."""
    height, width, channels = image.shape
    rows = image.astype(image.dtype.newbyteorder(">"), order="C").reshape(height, -1).view(np.uint8)
    header = struct.pack(">IIBBBBB", width, height, 8 * image.itemsize, (0, 4, 2, 6)[channels - 1], 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(np.pad(rows, [(0, 0), (1, 0)]).tobytes()), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _stretched(image: np.ndarray) -> np.ndarray:
    """Fill the range of a byte, with zero at 128 if any value is negative. Bad pixels turn red."""
    good = np.isfinite(image).all(axis=-1, keepdims=True)
    image = np.where(good, image, 0).astype(np.float32)
    largest = np.abs(image).max(initial=0)
    top, offset = (127, 128) if image.min(initial=0) < 0 else (255, 0)
    scaled = image * (np.float32(top) / largest if largest >= 1e-6 else 0) + offset
    return np.where(good, scaled, (255, 0, 0, 255)[: image.shape[-1]]).astype(np.uint8)


def image_summary(tag: str, images: Any, max_outputs: int = 3) -> Any:
    """TensorFlow 1's images: each float image is stretched on its own."""
    summary = message("Summary")
    for number, image in enumerate(np.asarray(images)[:max_outputs]):
        height, width, channels = image.shape
        encoded = png_bytes(image if image.dtype == np.uint8 else _stretched(image))
        summary.value.add(
            tag=f"{tag}/image/{number}" if max_outputs > 1 else f"{tag}/image",
            image={"height": height, "width": width, "colorspace": channels, "encoded_image_string": encoded},
        )
    return summary


def clipped_image_summary(tag: str, images: Any, max_outputs: int = 3, description: str | None = None) -> Any:
    """TensorFlow 2's images: floats are clipped to the range from 0 to 1."""
    images = np.asarray(images)[:max_outputs]
    if images.ndim != 4:
        raise ValueError(
            f"{tag}: images must have shape (count, height, width, channels), not {images.shape}"
        )
    if images.dtype.kind == "f":
        images = np.clip(np.nan_to_num(images) * 255.5, 0, 255)
    elif images.dtype != np.uint8:
        images = np.clip(images // ((np.iinfo(images.dtype).max + 1) // 256 or 1), 0, 255)
    items = [str(images.shape[2]), str(images.shape[1]), *map(png_bytes, images.astype(np.uint8))]
    return tensor_summary(tag, np.array(items, object), "images", description)


def wav_bytes(sound: np.ndarray, sample_rate: int) -> bytes:
    """16 bit audio, from floats of shape (frames, channels)."""
    scaled = sound.astype(np.float64) * 32768
    samples = np.clip(np.trunc(scaled + np.copysign(0.5, scaled)), -32768, 32767).astype("<i2")
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((sound.shape[1], 2, sample_rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return buffer.getvalue()


def audio_summary(
    tag: str, sounds: Any, sample_rate: int, max_outputs: int = 3, description: str | None = None
) -> Any:
    sounds = np.asarray(sounds)[:max_outputs]
    rows = [[wav_bytes(sound.reshape(len(sound), -1), int(sample_rate)), b""] for sound in sounds]
    summary = tensor_summary(tag, np.array(rows, object).reshape(-1, 2), "audio", description)
    summary.value[0].metadata.plugin_data.content = b"\x10\x0b"  # the field `encoding`, set to WAV
    return summary
