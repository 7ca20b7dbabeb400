"""TensorFlow 1's summaries of tensors. Each is a serialized message, and `+` merges them."""

from __future__ import annotations

from ...plain.summaries import histogram_summary, image_summary, scalar_summary
from ..kinds import TensorLike
from ..native import to_array
from ..tensors import tensor


def summarize_scalar(tag: str, value: TensorLike) -> bytes:
    return bytes(scalar_summary(tag, to_array(tensor(value))).SerializeToString())


def summarize_histogram(tag: str, values: TensorLike) -> bytes:
    return bytes(histogram_summary(tag, to_array(tensor(values))).SerializeToString())


def summarize_images(tag: str, images: TensorLike, max_outputs: int = 3) -> bytes:
    return bytes(image_summary(tag, to_array(tensor(images)), max_outputs).SerializeToString())
