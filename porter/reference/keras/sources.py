"""Keras's datasets of windows, images and texts, and the scaling of images for pretrained networks."""

from __future__ import annotations

from typing import Any

import numpy as np

from porter.support.plain.keras.images import IMAGENET, channels_first, preprocess_array
from porter.support.plain.keras.settings import floatx
from porter.support.plain.keras.sources import (
    CHANNELS,
    IMAGE_SUFFIXES,
    Folder,
    central_crop_box,
    read_bytes,
    windows_dataset,
)

from ..core import array, tensor
from ..core import primitives as P
from ..modules import namespace
from ..registry import api

tf = namespace("tensorflow")


@api("tf.keras.utils.timeseries_dataset_from_array", defer=False)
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
) -> Any:
    shape, bounds = (sequence_length, sequence_stride, sampling_rate), slice(start_index, end_index)
    labels = None if targets is None else array(targets)
    return windows_dataset(tf.data.Dataset, array(data), labels, shape, bounds, (batch_size, shuffle, seed))


@api("tf.keras.utils.image_dataset_from_directory", defer=False)
def image_dataset_from_directory(
    directory: Any,
    labels: Any = "inferred",
    label_mode: str | None = "int",
    class_names: Any = None,
    color_mode: str = "rgb",
    batch_size: int | None = 32,
    image_size: Any = (256, 256),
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
) -> Any:
    def load(path: str) -> Any:
        image = tf.io.decode_image(read_bytes(path), CHANNELS[color_mode], expand_animations=False)
        if crop_to_aspect_ratio or smart_resize:
            image = image[central_crop_box(tuple(image.shape), image_size)]
        return tf.image.resize(image, image_size, interpolation)

    split = (batch_size, shuffle, seed, validation_split, subset)
    folder = Folder(directory, labels, label_mode, class_names, *split, follow_links, verbose)
    return folder.datasets(tf.data.Dataset, IMAGE_SUFFIXES, load)


@api("tf.keras.utils.text_dataset_from_directory", defer=False)
def text_dataset_from_directory(
    directory: Any,
    labels: Any = "inferred",
    label_mode: str | None = "int",
    class_names: Any = None,
    batch_size: int | None = 32,
    max_length: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    validation_split: float | None = None,
    subset: str | None = None,
    follow_links: bool = False,
    verbose: bool = True,
) -> Any:
    split = (batch_size, shuffle, seed, validation_split, subset)
    folder = Folder(directory, labels, label_mode, class_names, *split, follow_links, verbose)
    return folder.datasets(tf.data.Dataset, (".txt",), lambda path: tensor(read_bytes(path, max_length)))


@api("tf.keras.applications.imagenet_utils.preprocess_input")
def preprocess_input(x: Any, data_format: str | None = None, mode: str = "caffe") -> Any:
    if isinstance(x, np.ndarray):
        return preprocess_array(x, data_format, mode)
    x = tensor(x)
    x = x if x.dtype.is_floating else P.cast(x, floatx())
    scale, mean, deviation = IMAGENET[mode]
    spread = (..., None, None) if channels_first(data_format) else (...,)
    x = tf.reverse(x, [-len(spread)]) if mode == "caffe" else x
    return (x / scale - np.array(mean)[spread]) / np.array(deviation)[spread]


@api("tf.keras.applications.vgg16.preprocess_input")
def preprocess_caffe(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "caffe")


@api("tf.keras.applications.inception_v3.preprocess_input")
def preprocess_tf(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "tf")


@api("tf.keras.applications.densenet.preprocess_input")
def preprocess_torch(x: Any, data_format: str | None = None) -> Any:
    return preprocess_input(x, data_format, "torch")
