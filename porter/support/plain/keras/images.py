"""Images as Pillow objects and as arrays."""

from __future__ import annotations

import io
import os
from typing import Any

import numpy as np

from ..damage import missing_package
from .settings import floatx, image_data_format

# How each family of pretrained networks scales pixels: a divisor, then each channel's mean and deviation.
IMAGENET: dict[str, tuple[float, list[float], list[float]]] = {
    "caffe": (1.0, [103.939, 116.779, 123.68], [1.0]),
    "tf": (127.5, [1.0], [1.0]),
    "torch": (255.0, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
}


def _pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise missing_package("Pillow", "reading and writing images") from None
    return Image


def channels_first(data_format: str | None) -> bool:
    if (chosen := data_format or image_data_format()) not in ("channels_first", "channels_last"):
        raise ValueError(f"the data format must be channels_first or channels_last, not {chosen!r}")
    return chosen == "channels_first"


def img_to_array(img: Any, data_format: str | None = None, dtype: Any = None) -> np.ndarray:
    pixels = np.asarray(img, dtype or floatx())
    if pixels.ndim not in (2, 3):
        raise ValueError(f"an image has 2 or 3 axes, not shape {pixels.shape}")
    pixels = np.atleast_3d(pixels)
    return pixels.transpose(2, 0, 1) if channels_first(data_format) else pixels


def array_to_img(x: Any, data_format: str | None = None, scale: bool = True, dtype: Any = None) -> Any:
    pixels = np.asarray(x.tolist() if hasattr(x, "detach") else x, dtype or floatx())
    if pixels.ndim == 3 and channels_first(data_format):
        pixels = pixels.transpose(1, 2, 0)
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise ValueError(f"an image has 3 axes, and 1, 3 or 4 channels, not shape {pixels.shape}")
    if scale:
        pixels = pixels - pixels.min()
        pixels = pixels / (pixels.max() or 1) * 255
    if pixels.shape[2] > 1:
        return _pillow().fromarray(pixels.astype("uint8"))
    return _pillow().fromarray(pixels[..., 0].astype("int32" if pixels.max() > 255 else "uint8"))


def save_img(
    path: Any,
    x: Any,
    data_format: str | None = None,
    file_format: str | None = None,
    scale: bool = True,
    **kwargs: Any,
) -> None:
    image = array_to_img(x, data_format, scale)
    if file_format in ("jpg", "jpeg"):
        image, file_format = image.convert("RGB") if image.mode == "RGBA" else image, "jpeg"
    image.save(path, format=file_format, **kwargs)


def load_img(
    path: Any,
    *,
    grayscale: bool = False,
    color_mode: str = "rgb",
    target_size: Any = None,
    interpolation: str = "nearest",
    keep_aspect_ratio: bool = False,
) -> Any:
    pillow = _pillow()
    if not isinstance(path, io.BytesIO):
        with open(os.fspath(path), "rb") as file:
            path = io.BytesIO(file.read())
    image = pillow.open(path)
    modes = {"grayscale": ("L", "I;16", "I"), "rgb": ("RGB",), "rgba": ("RGBA",)}
    if (wanted := modes.get("grayscale" if grayscale else color_mode)) is None:
        raise ValueError(f"color_mode must be grayscale, rgb or rgba, not {color_mode!r}")
    image = image if image.mode in wanted else image.convert(wanted[0])
    if target_size is None or image.size == (size := (target_size[1], target_size[0])):
        return image
    (width, height), box = image.size, None
    if keep_aspect_ratio:
        across, down = min(width, height * size[0] // size[1]), min(height, width * size[1] // size[0])
        left, top = (width - across) // 2, (height - down) // 2
        box = (left, top, left + across, top + down)
    return image.resize(size, pillow.Resampling[interpolation.upper()], box=box)


def preprocess_array(x: np.ndarray, data_format: str | None, mode: str) -> np.ndarray:
    """Scale an image for a pretrained network. As in Keras, an array of floats is changed in place."""
    scale, mean, deviation = IMAGENET[mode]
    x = x if x.dtype.kind == "f" else x.astype(floatx())
    axis, sizes = (-3, (-1, 1, 1)) if channels_first(data_format) else (-1, (-1,))
    x = np.flip(x, axis) if mode == "caffe" else x
    x /= scale
    x -= np.reshape(mean, sizes).astype(x.dtype)
    x /= np.reshape(deviation, sizes).astype(x.dtype)
    return x
