"""Tensors from records, text, images and sound, and the way back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..plain.data import csv_files, decoding, examples, images
from ..plain.data.decoding import DecodedWav
from .data_host import HOST
from .kinds import Tensors
from .native import Tensor
from .sparse_tensor import SparseTensor


def parse_example(
    serialized: Any, features: Mapping[str, Any], example_names: Any = None
) -> dict[str, Tensors]:
    return examples.parse_examples(HOST, SparseTensor, serialized, features)


def parse_single_sequence_example(
    serialized: Any, context_features: Any = None, sequence_features: Any = None, example_name: Any = None
) -> tuple[dict[str, Tensors], dict[str, Tensors]]:
    return examples.parse_sequence(HOST, SparseTensor, serialized, context_features, sequence_features)


def decode_csv(
    records: Any,
    record_defaults: Sequence[Any],
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    select_cols: Sequence[int] | None = None,
) -> list[Tensor]:
    return csv_files.decode_csv(
        HOST, records, record_defaults, field_delim, use_quote_delim, na_value, select_cols
    )


def decode_raw(
    input_bytes: Any, out_type: Any, little_endian: bool = True, fixed_length: Any = None
) -> Tensor:
    return decoding.decode_raw(HOST, input_bytes, out_type, little_endian, fixed_length)


def serialize_tensor(tensor: Any) -> Tensor:
    return decoding.serialize_tensor(HOST, tensor)


def parse_tensor(serialized: Any, out_type: Any) -> Tensor:
    return decoding.parse_tensor(HOST, serialized, out_type)


def encode_base64(input: Any, pad: bool = False) -> Tensor:
    return decoding.encode_base64(HOST, input, pad)


def decode_base64(input: Any) -> Tensor:
    return decoding.decode_base64(HOST, input)


def decode_wav(contents: Any, desired_channels: int = -1, desired_samples: int = -1) -> DecodedWav:
    return decoding.decode_wav(HOST, contents, desired_channels, desired_samples)


def encode_wav(audio: Any, sample_rate: Any) -> Tensor:
    return decoding.encode_wav(HOST, audio, sample_rate)


def decode_image(
    contents: Any,
    channels: Any = None,
    dtype: Any = "uint8",
    name: Any = None,
    expand_animations: bool = True,
) -> Tensor:
    return images.decode_image(HOST, contents, channels, dtype, name, expand_animations)


def decode_png(contents: Any, channels: Any = 0, dtype: Any = "uint8") -> Tensor:
    return images.decode_png(HOST, contents, channels, dtype)


def decode_bmp(contents: Any, channels: Any = 0) -> Tensor:
    return images.decode_bmp(HOST, contents, channels)


def decode_gif(contents: Any) -> Tensor:
    return images.decode_gif(HOST, contents)


def decode_jpeg(
    contents: Any,
    channels: Any = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
) -> Tensor:
    return images.decode_jpeg(
        HOST,
        contents,
        channels,
        ratio,
        fancy_upscaling,
        try_recover_truncated,
        acceptable_fraction,
        dct_method,
    )


def decode_and_crop_jpeg(contents: Any, crop_window: Any, channels: Any = 0, dct_method: str = "") -> Tensor:
    return images.decode_and_crop_jpeg(HOST, contents, crop_window, channels, dct_method)


def extract_jpeg_shape(contents: Any, output_type: Any = "int32") -> Tensor:
    return images.extract_jpeg_shape(HOST, contents, output_type)


def is_jpeg(contents: Any) -> Tensor:
    return images.is_jpeg(HOST, contents)


def encode_png(image: Any, compression: int = -1) -> Tensor:
    return images.encode_png(HOST, image, compression)


def encode_jpeg(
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
    return images.encode_jpeg(
        HOST,
        image,
        format,
        quality,
        progressive,
        optimize_size,
        chroma_downsampling,
        density_unit,
        x_density,
        y_density,
        xmp_metadata,
    )
