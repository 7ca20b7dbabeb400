"""Keras's datasets of windows, images and texts, and the scaling of images for pretrained networks."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...plain.keras.images import IMAGENET, channels_first, preprocess_array
from ...plain.keras.settings import floatx
from ...plain.keras.sources import (
    CHANNELS,
    IMAGE_SUFFIXES,
    Folder,
    central_crop_box,
    read_bytes,
    windows_dataset,
)
from ..data import Dataset
from ..dtypes import is_floating
from ..kinds import IntsLike
from ..native import xp
from ..parsing import decode_image
from ..resize import resize
from ..tensors import tensor, to_numpy


def timeseries_dataset_from_array(
    data: Any,
    targets: Any,
    sequence_length: int,
    sequence_stride: int = 1,
    sampling_rate: int = 1,
    batch_size: int | None = 128,
    shuffle: bool = False,
    seed: int | None = None,
    start_index: int | None = None,
    end_index: int | None = None,
) -> Dataset:
    data, targets = (x if x is None else to_numpy(tensor(x)) for x in (data, targets))
    shape, bounds = (sequence_length, sequence_stride, sampling_rate), slice(start_index, end_index)
    return windows_dataset(Dataset, data, targets, shape, bounds, (batch_size, shuffle, seed))


def image_dataset_from_directory(
    directory: Any,
    labels: Any = "inferred",
    label_mode: str | None = "int",
    class_names: list[str] | None = None,
    color_mode: str = "rgb",
    batch_size: int | None = 32,
    image_size: IntsLike = (256, 256),
    shuffle: bool = True,
    seed: int | None = None,
    validation_split: float | None = None,
    subset: str | None = None,
    interpolation: str = "bilinear",
    follow_links: bool = False,
    crop_to_aspect_ratio: bool = False,
    *,
    smart_resize: bool = False,
    verbose: bool = True,
) -> Dataset | list[Dataset]:
    def load(path: str) -> Any:
        image = decode_image(read_bytes(path), CHANNELS[color_mode], expand_animations=False)
        if crop_to_aspect_ratio or smart_resize:
            image = image[central_crop_box(tuple(image.shape), image_size)]
        return resize(image, image_size, interpolation)

    split = (batch_size, shuffle, seed, validation_split, subset)
    folder = Folder(directory, labels, label_mode, class_names, *split, follow_links, verbose)
    return folder.datasets(Dataset, IMAGE_SUFFIXES, load)


def text_dataset_from_directory(
    directory: Any,
    labels: Any = "inferred",
    label_mode: str | None = "int",
    class_names: list[str] | None = None,
    batch_size: int | None = 32,
    max_length: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    validation_split: float | None = None,
    subset: str | None = None,
    follow_links: bool = False,
    verbose: bool = True,
) -> Dataset | list[Dataset]:
    split = (batch_size, shuffle, seed, validation_split, subset)
    folder = Folder(directory, labels, label_mode, class_names, *split, follow_links, verbose)
    return folder.datasets(Dataset, (".txt",), lambda path: tensor(read_bytes(path, max_length)))


def preprocess_input(x: Any, data_format: str | None = None, mode: str = "caffe") -> Any:
    if isinstance(x, np.ndarray):
        return preprocess_array(x, data_format, mode)
    x = tensor(x)
    x = x if is_floating(x.dtype) else tensor(x, floatx())
    scale, mean, deviation = IMAGENET[mode]
    axis, sizes = (-3, [-1, 1, 1]) if channels_first(data_format) else (-1, [-1])
    x = xp.flip(x, [axis]) if mode == "caffe" else x
    return (x / scale - tensor(mean, x.dtype).reshape(sizes)) / tensor(deviation, x.dtype).reshape(sizes)


def preprocess_caffe(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "caffe")


def preprocess_tf(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "tf")


def preprocess_torch(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "torch")
