"""The MNIST reader of TensorFlow 1's tutorials."""

from __future__ import annotations

import gzip
import os
from typing import Any, NamedTuple

import numpy as np

from ...keras.downloads import get_file

_SOURCE = "https://storage.googleapis.com/cvdf-datasets/mnist/"


class MnistDataSet:
    def __init__(
        self,
        images: np.ndarray,
        labels: np.ndarray,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = "float32",
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        if fake_data:
            raise NotImplementedError("fake_data is not ported")
        np.random.seed(seed)  # as TensorFlow does, which undoes an earlier seed of the program's
        images = images.reshape(len(images), images.shape[1] * images.shape[2]) if reshape else images
        self.images: np.ndarray = (
            images.astype(np.float32) * (1.0 / 255.0) if "float32" in str(dtype) else images
        )
        self.labels: np.ndarray = labels
        self.num_examples: int = len(images)
        self.epochs_completed: int = 0
        self._index_in_epoch = 0

    def _shuffle(self) -> None:
        order = np.random.permutation(self.num_examples)
        self.images, self.labels = self.images[order], self.labels[order]

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        if fake_data:
            raise NotImplementedError("fake_data is not ported")
        start = self._index_in_epoch
        if shuffle and not start and not self.epochs_completed:
            self._shuffle()
        end = self._index_in_epoch = start + batch_size
        images, labels = self.images[start:end], self.labels[start:end]
        if end <= self.num_examples:
            return images, labels
        self.epochs_completed += 1
        if shuffle:
            self._shuffle()
        end = self._index_in_epoch = end - self.num_examples
        return np.concatenate([images, self.images[:end]]), np.concatenate([labels, self.labels[:end]])


class MnistDatasets(NamedTuple):
    train: MnistDataSet
    validation: MnistDataSet
    test: MnistDataSet


def _read(folder: Any, name: str, rank: int, source_url: str) -> np.ndarray:
    path = os.path.join(folder, name := f"{name}-idx{rank}-ubyte.gz")
    if not os.path.exists(path):
        get_file(name, source_url + name, cache_subdir=os.path.abspath(folder))
    print("Extracting", path)
    with gzip.open(path) as file:
        content = file.read()
    if content[:4] != bytes([0, 0, 8, rank]):
        raise ValueError(f"{path} is not an MNIST file: delete it, and it will be downloaded again")
    return np.frombuffer(content, np.uint8, offset=4 + 4 * rank).reshape(
        np.frombuffer(content, ">u4", rank, 4)
    )


def read_data_sets(
    train_dir: Any,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = "float32",
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = _SOURCE,
) -> MnistDatasets:
    if fake_data:
        raise NotImplementedError("fake_data is not ported")

    def examples(part: str) -> tuple[np.ndarray, np.ndarray]:
        images = _read(train_dir, f"{part}-images", 3, source_url or _SOURCE)[..., None]
        labels = _read(train_dir, f"{part}-labels", 1, source_url or _SOURCE)
        return images, np.eye(10)[labels] if one_hot else labels

    (images, labels), test, cut = examples("train"), examples("t10k"), validation_size
    if not 0 <= cut <= len(images):
        raise ValueError(f"validation_size must be between 0 and {len(images)}, not {cut}")
    parts = [(images[cut:], labels[cut:]), (images[:cut], labels[:cut]), test]
    return MnistDatasets(*(MnistDataSet(*part, dtype=dtype, reshape=reshape, seed=seed) for part in parts))
