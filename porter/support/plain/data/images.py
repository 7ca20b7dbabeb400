"""Image files, through Pillow."""

from __future__ import annotations

import io
from typing import Any

import numpy as np

from ..damage import missing_package
from ..errors import InvalidArgumentError
from ..files import as_bytes
from ..summaries import png_bytes
from .host import Host, Tensor


def _pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise missing_package("Pillow", "reading and writing images") from None
    return Image


def _opened(data: bytes) -> Any:
    try:
        return _pillow().open(io.BytesIO(data), formats=("JPEG", "PNG", "GIF", "BMP", "WEBP"))
    except OSError:
        raise InvalidArgumentError("the data is not a JPEG, PNG, GIF, BMP or WebP image") from None


def _with_channels(pixels: np.ndarray, channels: int, depth: int = 8) -> np.ndarray:
    """Add or drop colour and alpha, with libpng's weights for grey."""
    if channels in (0, pixels.shape[-1]):
        return pixels
    colour = pixels[..., : 1 if pixels.shape[-1] < 3 else 3]
    opaque = np.full_like(pixels[..., :1], (1 << depth) - 1)  # as TensorFlow does, even for a depth under 8
    alpha = opaque if pixels.shape[-1] % 2 else pixels[..., -1:]
    if channels < 3 and colour.shape[-1] == 3:
        colour = (colour @ np.array([[9797], [19234], [3737]]) >> 15).astype(pixels.dtype)
    elif channels >= 3 and colour.shape[-1] == 1:
        colour = colour.repeat(3, axis=-1)
    return colour if channels % 2 else np.concatenate([colour, alpha], axis=-1)


def _jpeg(image: Any, channels: int, ratio: int = 1, rough: bool = False) -> np.ndarray:
    if channels not in (0, 1, 3) or ratio not in (1, 2, 4, 8):
        raise InvalidArgumentError("a JPEG has 0, 1 or 3 channels, and a ratio of 1, 2, 4 or 8")
    wanted = tuple(-(-side // ratio) for side in image.size)
    image.draft("L" if channels == 1 else None, tuple(max(side // ratio, 1) for side in image.size))
    if image.size != wanted:
        raise NotImplementedError(f"Pillow cannot decode this JPEG at ratio {ratio}")
    image.decoderconfig = (ratio, int(rough))  # libjpeg's fast transform, with plain upsampling
    if image.mode == "CMYK" or channels == 3:
        image = image.convert("L" if channels == 1 else "RGB")
    return np.atleast_3d(image)


def _png(image: Any, data: bytes, channels: int, wide: bool) -> np.ndarray:
    if image.mode.startswith("I"):
        pixels = _with_channels(np.atleast_3d(np.asarray(image, np.uint16)), channels, 16)
        return pixels if wide else (pixels >> 8).astype(np.uint8)
    if wide and data[24] == 16:
        raise NotImplementedError("Pillow reads only 8 of the 16 bits of a colour PNG")
    grey, clear = data[25] in (0, 4), data[25] in (4, 6) or "transparency" in image.info
    pixels = np.atleast_3d(image.convert(("L" if grey else "RGB") + "A" * clear))
    if not channels and image.mode != "P":
        channels = (1, 0, 3, 0, 2, 0, 4)[data[25]]
    return _with_channels(pixels, channels, min(data[24], 8))


def _frames(image: Any) -> np.ndarray:
    frames = []
    for number in range(getattr(image, "n_frames", 1)):
        image.seek(number)
        frames.append(np.asarray(image.convert("RGB")))
    return np.stack(frames)


def _decode(
    contents: Any, channels: Any, wide: bool = False, animate: bool = False, **jpeg: Any
) -> np.ndarray:
    """As in TensorFlow, the data decides the format, whichever function was called."""
    data, channels = as_bytes(contents), int(channels or 0)
    image = _opened(data)
    try:
        if image.format in ("JPEG", "MPO"):
            return _jpeg(image, channels, **jpeg)
        if image.format == "PNG":
            return _png(image, data, channels, wide)
        if image.format == "GIF":
            return _frames(image) if animate else _frames(image)[0]
        pixels = np.atleast_3d(image if image.mode in ("L", "RGBA") else image.convert("RGB"))
        return _with_channels(pixels, channels)
    except (OSError, SyntaxError, ValueError) as error:
        raise InvalidArgumentError(f"the {image.format} data is corrupt: {error}") from None


def _typed(host: Host, pixels: np.ndarray, dtype: Any) -> Tensor:
    wanted = host.array(host.tensor(np.zeros(0), dtype)).dtype
    if wanted.kind == "f":
        return host.tensor(pixels / wanted.type(np.iinfo(pixels.dtype).max), dtype)
    if wanted not in (np.uint8, np.uint16):
        raise NotImplementedError(
            f"decoding an image as {wanted} is not ported: decode as uint8, then convert"
        )
    return host.tensor(pixels if pixels.dtype == wanted else pixels.astype(wanted) * 257)


def decode_image(
    host: Host,
    contents: Any,
    channels: Any = None,
    dtype: Any = "uint8",
    name: Any = None,
    expand_animations: bool = True,
) -> Tensor:
    wide = host.dtype(dtype) != host.dtype("uint8")
    return _typed(host, _decode(contents, channels, wide, expand_animations), dtype)


def decode_png(host: Host, contents: Any, channels: Any = 0, dtype: Any = "uint8") -> Tensor:
    return decode_image(host, contents, channels, dtype, expand_animations=False)


def decode_bmp(host: Host, contents: Any, channels: Any = 0) -> Tensor:
    return host.tensor(_decode(contents, channels))


def decode_gif(host: Host, contents: Any) -> Tensor:
    pixels = _decode(contents, 3, animate=True)
    return host.tensor(pixels if pixels.ndim == 4 else pixels[None])


def decode_jpeg(
    host: Host,
    contents: Any,
    channels: Any = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
) -> Tensor:
    if not fancy_upscaling and dct_method == "INTEGER_ACCURATE":
        raise NotImplementedError("Pillow has the accurate transform only with fancy_upscaling=True")
    try:
        return host.tensor(_decode(contents, channels, ratio=ratio, rough=not fancy_upscaling))
    except InvalidArgumentError as error:
        if try_recover_truncated and "truncated" in str(error):
            raise NotImplementedError(
                "recovering a truncated JPEG is not ported: mend or remove the file"
            ) from None
        raise


def decode_and_crop_jpeg(
    host: Host, contents: Any, crop_window: Any, channels: Any = 0, dct_method: str = ""
) -> Tensor:
    pixels, (top, left, height, width) = _decode(contents, channels), map(int, crop_window)
    if (
        min(top, left, height - 1, width - 1) < 0
        or top + height > len(pixels)
        or left + width > pixels.shape[1]
    ):
        raise InvalidArgumentError(f"the crop window lies outside the image of shape {pixels.shape}")
    return host.tensor(pixels[top : top + height, left : left + width])


def extract_jpeg_shape(host: Host, contents: Any, output_type: Any = "int32") -> Tensor:
    image = _opened(as_bytes(contents))
    return host.tensor([image.height, image.width, len(image.getbands())], output_type)


def is_jpeg(host: Host, contents: Any) -> Tensor:
    return host.tensor(as_bytes(contents).startswith(b"\xff\xd8\xff"))


def encode_png(host: Host, image: Any, compression: int = -1) -> Tensor:
    pixels = host.array(host.tensor(image))
    if pixels.dtype not in (np.uint8, np.uint16) or pixels.ndim < 3:
        raise InvalidArgumentError(f"cannot encode {pixels.dtype} of shape {pixels.shape} as PNG")
    files = [png_bytes(one) for one in pixels.reshape(-1, *pixels.shape[-3:])]
    return host.tensor(np.array(files, object).reshape(pixels.shape[:-3]))


def encode_jpeg(
    host: Host,
    image: Any,
    format: str = "",
    quality: int = 95,
    progressive: bool = False,
    optimize_size: bool = False,
    chroma_downsampling: bool = True,
    density_unit: str = "in",
    x_density: int = 300,
    y_density: int = 300,
    xmp_metadata: str = "",
) -> Tensor:
    pixels = host.array(host.tensor(image))
    channels = {"": (1, 3), "grayscale": (1,), "rgb": (3,)}[format]
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[-1] not in channels:
        raise InvalidArgumentError(f"cannot encode {pixels.dtype} of shape {pixels.shape} as JPEG")
    per_inch = 1 if density_unit == "in" else 2.54
    _pillow().fromarray(pixels[..., 0] if pixels.shape[-1] == 1 else pixels).save(
        buffer := io.BytesIO(),
        "JPEG",
        quality=int(quality),
        progressive=progressive,
        optimize=optimize_size,
        subsampling=2 if chroma_downsampling and pixels.shape[-1] == 3 else 0,
        dpi=(x_density * per_inch, y_density * per_inch),
        xmp=as_bytes(xmp_metadata),
    )
    return host.tensor(buffer.getvalue())
