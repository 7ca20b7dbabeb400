"""Datasets made of arrays and of folders of files. `Dataset` is the host's class."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .settings import is_keras3

IMAGE_SUFFIXES = (".bmp", ".gif", ".jpeg", ".jpg", ".png")
CHANNELS = {"grayscale": 1, "rgb": 3, "rgba": 4}


def _batched(dataset: Any, batch_size: int | None, shuffle: bool, seed: int | None) -> Any:
    if shuffle:
        dataset = dataset.shuffle(1024 if batch_size is None else batch_size * 8, seed=seed)
    return dataset if batch_size is None else dataset.batch(batch_size)


def windows_dataset(
    Dataset: Any,
    data: np.ndarray,
    targets: np.ndarray | None,
    shape: tuple[int, int, int],
    bounds: slice,
    batching: tuple[int | None, bool, int | None],
) -> Any:
    """`shape` is a window's length, stride and sampling rate; `batching` the batch size, shuffle and seed."""
    (length, stride, rate), (batch_size, shuffle, seed) = shape, batching
    if not (0 < rate < len(data) and 0 < stride < len(data)):
        raise ValueError(f"sampling_rate and sequence_stride must be between 1 and {len(data) - 1}")
    data = data[bounds]
    count = len(data) - (length - 1) * rate
    starts = np.arange(0, count if targets is None else min(count, len(targets)), stride)
    if shuffle:
        seed = np.random.randint(10**6) if seed is None else seed
        np.random.RandomState(seed).shuffle(starts)
    labels = None if targets is None else targets[bounds]

    def window(start: Any) -> Any:
        steps = data[int(start) :][: length * rate : rate]
        return steps if labels is None else (steps, labels[int(start)])

    return _batched(Dataset.from_tensor_slices(starts).map(window), batch_size, shuffle, seed)


@dataclass
class Folder:
    """A folder with one subfolder of files for each class."""

    directory: Any
    labels: Any
    label_mode: str | None
    class_names: list[str] | None
    batch_size: int | None
    shuffle: bool
    seed: int | None
    validation_split: float | None
    subset: str | None
    follow_links: bool
    verbose: bool

    def _files(self, subfolder: str, suffixes: tuple[str, ...]) -> list[str]:
        walk = sorted(os.walk(os.path.join(self.directory, subfolder), followlinks=self.follow_links))
        return [
            os.path.join(root, name)
            for root, _, names in walk
            for name in sorted(names)
            if name.lower().endswith(suffixes)
        ]

    def _index(self, suffixes: tuple[str, ...]) -> tuple[list[str], np.ndarray, list[Any]]:
        if self.label_mode is None:
            self.labels = None
        if not isinstance(self.labels, str):
            paths = self._files("", suffixes)
            labels = np.zeros(len(paths), "int32") if self.labels is None else np.array(self.labels, "int32")
            if len(labels) != len(paths):
                raise ValueError(
                    f"{self.directory} has {len(paths)} files, but {len(labels)} labels were given"
                )
            return paths, labels, sorted(set(labels.tolist()))
        found = sorted(
            entry.name for entry in os.scandir(self.directory) if entry.is_dir() and entry.name[0] != "."
        )
        names = self.class_names or found
        if not set(names) <= set(found):
            raise ValueError(f"class_names is {names}, but {self.directory} has the folders {found}")
        pairs = [
            (path, names.index(name))
            for name in found
            if name in names
            for path in self._files(name, suffixes)
        ]
        return [path for path, _ in pairs], np.array([label for _, label in pairs], "int32"), names

    def _encoded(self, labels: np.ndarray, classes: int) -> np.ndarray | None:
        if self.label_mode not in ("int", "binary", "categorical", None):
            raise ValueError(f"label_mode must be int, binary, categorical or None, not {self.label_mode!r}")
        if self.labels is None or self.label_mode is None:
            return None
        if self.label_mode == "binary":
            if classes != 2:
                raise ValueError(f"label_mode='binary' needs two classes, but {self.directory} has {classes}")
            return labels.astype("float32")[:, None]
        return (
            labels if self.label_mode == "int" else (labels[:, None] == np.arange(classes)).astype("float32")
        )

    def datasets(self, Dataset: Any, suffixes: tuple[str, ...], load: Callable[[str], Any]) -> Any:
        if bool(self.validation_split) != bool(self.subset) or (
            self.subset and self.shuffle and self.seed is None
        ):
            raise ValueError("validation_split and subset go together, and need a seed when shuffling")
        seed = np.random.randint(10**6) if self.seed is None else self.seed
        paths, labels, names = self._index(suffixes)
        if self.verbose:
            classes = "" if self.labels is None and is_keras3() else f" belonging to {len(names)} classes"
            print(f"Found {len(paths)} files{classes}.")
        order = np.random.RandomState(seed).permutation(len(paths)) if self.shuffle else np.arange(len(paths))
        cut = len(paths) - int((self.validation_split or 0) * len(paths))
        encoded = self._encoded(labels, len(names))

        def element(row: Any) -> Any:
            value = load(paths[int(row)])
            return value if encoded is None else (value, encoded[int(row)])

        def part(subset: str | None, shuffle: bool) -> Any:
            rows = order[cut:] if subset == "validation" else order[:cut]
            if not len(rows):
                raise ValueError(f"{self.directory} has no {subset or 'matching'} files ending in {suffixes}")
            if subset and self.verbose:
                print(f"Using {len(rows)} files for {subset}.")
            dataset = _batched(Dataset.from_tensor_slices(rows).map(element), self.batch_size, shuffle, seed)
            dataset.class_names, dataset.file_paths = names, [paths[row] for row in rows]
            return dataset

        if self.subset == "both":
            return [part("training", self.shuffle), part("validation", False)]
        return part(self.subset, self.shuffle)


def read_bytes(path: str, max_length: int | None = None) -> bytes:
    with open(path, "rb") as file:
        return file.read(max_length)


def central_crop_box(shape: tuple[int, ...], size: Any) -> tuple[slice, slice]:
    """The largest central part of an image that has the aspect ratio of `size`."""
    (height, width), (high, wide) = map(int, shape[:2]), map(int, size)
    rows, columns = min(height, width * high // wide), min(width, height * wide // high)
    top, left = (height - rows) // 2, (width - columns) // 2
    return slice(top, top + rows), slice(left, left + columns)
